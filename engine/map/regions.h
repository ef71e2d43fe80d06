// Region labels say which cells can reach which, without a search. They survive edits: the parts
// that an edit has touched are labelled again when they are next wanted.
#ifndef GWI_MAP_REGIONS_H
#define GWI_MAP_REGIONS_H

#include "engine/core/pace.h"
#include "layer.h"

typedef struct gwi_regions gwi_regions;

// Labels whatever part of the layer is not labelled. It may be paused. `regions` may be null.
gw_status gwi_layer_label(gwi_layer *layer, const gwi_pace *pace, const gwi_regions **regions);

// Null unless the whole layer is labelled.
const gwi_regions *gwi_layer_labels(gwi_layer *layer);

// Whether labelling has been begun, on it or before some edit.
bool gwi_layer_has_had_labels(gwi_layer *layer);

// Labels are made once searches that they might have saved have taken as long as labelling would.
// This adds to that wasted time, and says whether it is now long enough. It gives false if the
// layer has labels. `price_us` gets how much more would have to be wasted.
bool gwi_labels_are_repaid(gwi_layer *layer, double wasted_us, double *price_us);

// The same, and makes them if so. A failure is ignored, since answers are only slower without.
void gwi_layer_relabel_if_repaid(gwi_layer *layer, const gwi_pace *pace, double wasted_us);

// The outcome that needs no search, or GW_FOUND if the pair needs one. It gives GW_NO_PATH only if
// the layer is labelled, and among many one-way borders only if that is quick to prove.
gw_outcome gwi_layer_screen(gwi_layer *layer, gw_pair pair);

size_t gwi_region_count(const gwi_regions *regions);
// A region is named by its first cell.
gwi_position gwi_region_of(const gwi_regions *regions, gw_point open_cell);
gw_status gwi_can_reach(const gwi_regions *regions, gw_pair open_cells, bool *reachable);

// The cells that can be reached from one. Close it even after a failure.
typedef struct gwi_reachable {
    const gwi_regions *regions;
    gwi_position start;        // Its component.
    uint32_t *marks, *members; // The graph's vertices that it leads to, as bits and as a list.
    size_t count;
} gwi_reachable;

gw_status gwi_reachable_open(gwi_reachable *set, const gwi_regions *regions, gw_point open_cell);
void gwi_reachable_close(gwi_reachable *set);
bool gwi_reachable_holds(const gwi_reachable *set, gw_point open_cell);

// False only if it holds no cell of a square that is aligned to its side, a power of two.
bool gwi_reachable_may_meet(const gwi_reachable *set, gw_rect square);

#endif
