// A route is the list of moves that a unit has left to make. It always starts where the unit
// stands: when the unit steps aside, the near part of the route is shifted with it, and one step
// joins that part to the rest. Often the join takes the place of a step that the unit would have
// made later, and the route is no dearer than before. So a unit learns what each neighbouring cell
// would cost it, with no table of costs and no search.
#ifndef GWI_CROWD_ROUTE_H
#define GWI_CROWD_ROUTE_H

#include "ground.h"

// A zeroed route is empty.
typedef struct gwi_route {
    gwi_move *moves; // The next is the last.
    uint32_t count, capacity;
} gwi_route;

// How a route is mended after a step aside.
typedef struct gwi_shift {
    uint8_t shifted; // So many of its moves are shifted.
    uint8_t dropped; // 1 if the join takes the place of the move after those, and else 0.
    uint8_t join;    // A heading, or GWI_STAYING if no step is needed.
} gwi_shift;

static inline uint32_t gwi_count_after_shift(const gwi_route *route, gwi_shift shift) {
    return route->count - shift.dropped + (shift.join != GWI_STAYING);
}

// How much dearer the whole way becomes if it starts with a legal step aside from `cell`. Infinite
// if the route cannot be joined from there.
float gwi_weigh_shift(const gwi_ground *ground, const gwi_route *route, uint32_t cell, int heading,
                      gwi_shift *shift);

// Mends the route of a unit that has stepped aside to `cell`. A failure changes nothing.
gw_status gwi_shift_route(const gwi_ground *ground, gwi_route *route, uint32_t cell,
                          gwi_shift shift);

// Puts a path, given as its cells with both ends, in place of up to `replaced` of the next moves.
// A failure changes nothing.
gw_status gwi_splice_route(const gwi_ground *ground, gwi_route *route, uint32_t replaced,
                           const gw_point *cells, size_t count);

bool gwi_route_meets(const gwi_ground *ground, const gwi_route *route, const gwi_rects *rects);
void gwi_clear_route(gwi_route *route);

#endif
