// Region labels say which open cells can reach each other, without a search.
#ifndef GWI_MAP_REGIONS_H
#define GWI_MAP_REGIONS_H

#include "layer.h"

typedef struct gwi_regions gwi_regions;

// Labels the layer, unless it has labels. `regions` may be null.
gw_status gwi_layer_label(gwi_layer *layer, const gwi_regions **regions);
bool gwi_layer_has_labels(gwi_layer *layer);

// A large layer starts without labels, and an edit discards them. They are made once the time
// wasted since then, on searches that they would have saved, reaches their price.
void gwi_layer_relabel_if_repaid(gwi_layer *layer, double wasted_us, double price_us);

// The outcome that needs no search, or GW_FOUND if the pair needs one. It gives GW_NO_PATH only if
// region labels are at hand.
gw_outcome gwi_layer_screen(gwi_layer *layer, gw_pair pair);

size_t gwi_region_count(const gwi_regions *regions);
uint32_t gwi_region_of(const gwi_regions *regions, gw_point open_cell);

// Going along a row from `from` by `step` (1 or -1), the x of the region's first cell, or -1.
int32_t gwi_region_scan(const gwi_regions *regions, uint32_t region, gw_point from, int step);

#endif
