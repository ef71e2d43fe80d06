// With equal diagonals, and on hexes, a great many paths across open ground cost the same, and the
// first that a search finds is a V or an elbow. These choose the straight one afterwards, so that
// no strategy need know of it.
#ifndef GWI_SEARCH_TIES_H
#define GWI_SEARCH_TIES_H

#include "strategy.h"

// What is kept for each step of a path that is being redrawn.
typedef struct gwi_stitch {
    gw_point cell;
    uint64_t dead_ends; // A bit for each cell this many steps along, or for some that share it.
} gwi_stitch;

// Whether `steps` legal steps that each cost `step_cost` lead from one cell to the other, all less
// than a cell from the straight line. `cells` gets those after the first, as far as it got.
bool gwi_step_along_line(const gwi_layer *layer, gw_point from, gw_point to, size_t steps,
                         uint64_t step_cost, gwi_stitch *cells);

// Redraws a path of `most` such steps for as long as each takes it farther from its first cell. The
// new path heads straight for its end, and steps round what is in its way. If that takes too long,
// the old one stays. Returns after how many steps it is worth calling again. `space` must hold one
// more than `most`.
size_t gwi_weave(const gwi_layer *layer, gw_point *cells, size_t most, uint64_t step_cost,
                 gwi_stitch *space);

#endif
