// Redraws stretches of a path along the straightest of their ties: see tie_lines.h.
#ifndef GWI_SEARCH_TIES_H
#define GWI_SEARCH_TIES_H

#include "engine/map/layer.h"

// What is kept for each step of a path that is being redrawn.
typedef struct gwi_stitch {
    gw_point cell;
    uint64_t dead_ends; // A bit for each cell this many steps along, or for some that share it.
} gwi_stitch;

// A step's price is its own cost if it has one, and else the weight of the cell that it enters.
// Steps of one price can be exchanged for as many others between the same two cells.
static inline float gwi_price_of_step(const gwi_layer *layer, gw_point from, gw_point to) {
    return layer->steps.each ? gwi_own_step_cost(&layer->steps, gwi_layer_offset(layer, from),
                                                 gwi_direction(to.x - from.x, to.y - from.y))
                             : layer->steps.weights[gwi_layer_offset(layer, to)];
}

// Redraws a path of `steps` steps of one price so that its cells are all less than a cell from the
// straight line, if it can. `space` must hold that many.
bool gwi_redraw_line(const gwi_layer *layer, gw_point *cells, size_t steps, float price,
                     gwi_stitch *space);

// Redraws a path of `most` such steps for as long as each takes it farther from its first cell. The
// new path heads straight for its end, and steps round what is in its way. If that takes too long,
// the old one stays. Returns after how many steps it is worth calling again. `space` must hold one
// more than `most`.
size_t gwi_weave(const gwi_layer *layer, gw_point *cells, size_t most, float price,
                 gwi_stitch *space);

#endif
