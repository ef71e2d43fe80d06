// Region labels say which open cells can reach each other, without a search.
#ifndef GWI_REGIONS_H
#define GWI_REGIONS_H

#include "layer.h"

typedef struct gwi_regions gwi_regions;

// Labels the layer, unless it has labels. `regions` may be null.
gw_status gwi_layer_label(gwi_layer *layer, const gwi_regions **regions);
bool gwi_layer_has_labels(gwi_layer *layer);

// An edit discards the labels, and the next query does not wait for new ones. They are made again
// once this much has been spent on searches that they would have saved, or is about to be.
void gwi_layer_relabel_if_repaid(gwi_layer *layer, double microseconds);

size_t gwi_region_count(const gwi_regions *regions);
uint32_t gwi_region_of(const gwi_regions *regions, gw_point open_cell);

// Going along a row from `from` by `step` (1 or -1), the x of the region's first cell, or -1.
int32_t gwi_region_scan(const gwi_regions *regions, uint32_t region, gw_point from, int step);

#endif
