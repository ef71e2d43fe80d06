// The straight lines that start a search at any angle, for host and device alike.
//
// That rule's error is largest where the front curves most, which is round a source. So the cells
// there start with the costs of lines from it. They are worked out ring by ring, since each line
// leaves the ring before its cell between two neighbours.
#ifndef GWI_RULES_NEAR_LINES_H
#define GWI_RULES_NEAR_LINES_H

#include "any_angle.h"

#include <stdlib.h>

// In cells. The worst error on open ground is about 3% over this radius.
enum { GWI_NEAR_SOURCE = 16, GWI_NEAR_SIDE = 2 * GWI_NEAR_SOURCE + 1 };

// The costs of one source's lines. Each is GWI_NO_OFFER if its line may not be clear.
typedef struct gwi_near_costs {
    int64_t at[GWI_NEAR_SIDE][GWI_NEAR_SIDE];
} gwi_near_costs;

typedef struct gwi_near_lines {
    const gwi_steps *steps;
    const gwi_cell *cells; // Their bits say from which neighbours the search may come to each.
    int32_t width, height, pitch;
    bool backward;
    gw_point source;
    gwi_near_costs *costs;
} gwi_near_lines;

// The device must not fuse it with a sum, or it would round otherwise than the host.
GWI_INLINE double gwi_unfused_product(double a, double b) {
#ifdef __CUDA_ARCH__
    return __dmul_rn(a, b);
#else
    return a * b;
#endif
}

GWI_INLINE double gwi_line_length(int32_t across, int32_t down) {
    return sqrt((double)(across * across + down * down));
}

// How much shorter a line is than a blend of the ways through its two neighbours, given its cell's
// greater and lesser offset from the source.
GWI_INLINE double gwi_line_saving(int32_t ring, int32_t aside) {
    const double share = (double)aside / ring;
    return gwi_unfused_product(1 - share, gwi_line_length(ring - 1, aside) + 1) +
           gwi_unfused_product(share, gwi_line_length(ring - 1, aside - 1) + GWI_ROOT_TWO) -
           gwi_line_length(ring, aside);
}

GWI_INLINE bool gwi_is_near(gw_point offset, int32_t radius) {
    return offset.x * offset.x + offset.y * offset.y <= radius * radius;
}

GWI_INLINE int64_t *gwi_near_cost(gwi_near_costs *costs, gw_point offset) {
    return &costs->at[offset.y + GWI_NEAR_SOURCE][offset.x + GWI_NEAR_SOURCE];
}

// That of each cell of the square round a source, row by row.
GWI_INLINE gw_point gwi_near_offset(int32_t index) {
    const gw_point offset = {index % GWI_NEAR_SIDE - GWI_NEAR_SOURCE,
                             index / GWI_NEAR_SIDE - GWI_NEAR_SOURCE};
    return offset;
}

// Once all the lines have been drawn. It is GWI_NO_OFFER past their radius.
GWI_INLINE int64_t gwi_cost_if_near(gwi_near_costs *costs, gw_point offset) {
    return gwi_is_near(offset, GWI_NEAR_SOURCE) ? *gwi_near_cost(costs, offset) : GWI_NO_OFFER;
}

GWI_INLINE int64_t gwi_offer_on_line(const gwi_near_lines *lines, gw_point offset, ptrdiff_t at,
                                     int direction) {
    const int64_t cost = *gwi_near_cost(lines->costs, gwi_step(offset, direction));
    if (cost == GWI_NO_OFFER || !gwi_can_move(lines->cells[at], direction))
        return GWI_NO_OFFER;
    const ptrdiff_t from = at + gwi_dy(direction) * lines->pitch + gwi_dx(direction);
    return cost + (int64_t)gwi_any_step_cost(lines->steps, lines->cells, from, at, direction,
                                             lines->backward);
}

// The cost of the line to a cell of some ring, once those of the ring before are known.
GWI_INLINE int64_t gwi_line_cost(const gwi_near_lines *lines, gw_point offset, int32_t ring,
                                 int32_t aside, double saving) {
    const int32_t x = lines->source.x + offset.x, y = lines->source.y + offset.y;
    if ((uint32_t)x >= (uint32_t)lines->width || (uint32_t)y >= (uint32_t)lines->height)
        return GWI_NO_OFFER;
    const ptrdiff_t at = (ptrdiff_t)y * lines->pitch + x;
    const int dx = offset.x < 0 ? 1 : -1, dy = offset.y < 0 ? 1 : -1;
    const int back = abs(offset.x) == ring ? gwi_direction(dx, 0) : gwi_direction(0, dy);
    if (aside == 0 || aside == ring)
        return gwi_offer_on_line(lines, offset, at, aside ? gwi_direction(dx, dy) : back);
    const int64_t straight = gwi_offer_on_line(lines, offset, at, back),
                  diagonal = gwi_offer_on_line(lines, offset, at, gwi_direction(dx, dy));
    if (straight == GWI_NO_OFFER || diagonal == GWI_NO_OFFER)
        return GWI_NO_OFFER;
    const int64_t lightest = gwi_lightest_step(lines->steps, lines->cells, lines->pitch, at);
    return straight + (int64_t)ceil((double)(diagonal - straight) * aside / ring -
                                    gwi_unfused_product((double)lightest, saving));
}

#endif
