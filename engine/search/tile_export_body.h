// Reads a row of a field out of a tile search's costs. It is part of tile_sweeps_body.h, whose
// vectors the compiler uses for these plain loops.
#include "engine/platform/vectors.h"
#include "tile_sweeps.h"

#include <math.h>

#define UNREACHED ((gwi_lane)0x3F3F3F3F3F3F3F3FULL)

GWI_VECTOR_INLINE void export_directions(const gwi_row_export *row, gwi_lane limit, bool fine,
                                         bool backward) {
    const gwi_lane *restrict costs = row->costs;
    const gwi_cell *restrict cells = row->cells;
    const float *restrict weights = row->steps.weights;
    uint8_t *restrict directions = row->directions;
    // A length of 0 leaves a cell unpaid for, with no branch.
    const float lengths[2] = {row->steps.straight, row->steps.diagonal};
    const float left = row->backward || row->steps.mean ? 1 : 0;
    const float entered = !row->backward || row->steps.mean ? 1 : 0;
    for (int32_t x = 0, count = row->count; x < count; x++) {
        const gwi_lane cost = costs[x];
        gwi_lane first = GW_NO_DIRECTION;
        GWI_UNROLL(8)
        for (int d = GWI_DIRECTIONS - 1; d >= 0; d--) {
            const int32_t from = x + gwi_dy(d) * GWI_EXPORT_PITCH + gwi_dx(d);
            const gwi_lane offer =
                costs[from] + (fine ? gwi_rounded_cost(weights[from], left * lengths[d % 2]) +
                                          gwi_rounded_cost(weights[x], entered * lengths[d % 2])
                                    : gwi_step_cost(cells[from], cells[x], d, backward));
            const gwi_lane barred = ~(gwi_lane)cells[x] & gwi_move_bit(d);
            first = ((offer ^ cost) | barred) == 0 ? (gwi_lane)d : first;
        }
        directions[x] = (uint8_t)(cost <= limit ? first : GW_NO_DIRECTION);
    }
}

// A narrow cost in the usual unit is multiplied by the reciprocal in two parts, which is quicker
// than dividing. The first product is exact, so the sum is off by far less than any quotient's
// distance from a tie in rounding, and it equals the quotient that other strategies give.
GWI_VECTOR_INLINE double real_cost(gwi_lane cost, gwi_lane limit, bool usual, double unit,
                                   double base) {
    const double unreached = cost <= limit ? 0 : INFINITY;
    if (sizeof cost > sizeof(int32_t))
        return (double)cost / unit + base + unreached;
    if (!usual)
        return (int32_t)cost / unit + base + unreached;
    const int32_t quotient = (1 << 30) / GWI_STRAIGHT;
    const double high = (double)quotient / (1 << 30);
    const double low = (double)((1 << 30) % GWI_STRAIGHT) / GWI_STRAIGHT / (1 << 30);
    return (int32_t)cost * high + (int32_t)cost * low + unreached;
}

GWI_VECTOR_INLINE void export_costs(const gwi_row_export *row, gwi_lane limit, bool usual) {
    const gwi_lane *restrict costs = row->costs;
    const double unit = row->unit, base = row->base;
    double *restrict doubles = row->doubles;
    float *restrict floats = row->floats;
    for (int32_t x = 0, count = doubles ? row->count : 0; x < count; x++)
        doubles[x] = real_cost(costs[x], limit, usual, unit, base);
    for (int32_t x = 0, count = floats ? row->count : 0; x < count; x++)
        floats[x] = (float)real_cost(costs[x], limit, usual, unit, base);
}

GWI_VECTOR_FUNCTION void export_row(const gwi_row_export *row) {
    const gwi_lane limit = (gwi_lane)GWI_MIN(row->limit, UNREACHED - 1);
    if (row->unit == GWI_STRAIGHT && row->base == 0)
        export_costs(row, limit, true);
    else
        export_costs(row, limit, false);
    if (!row->directions)
        return;
    if (row->steps.weights)
        export_directions(row, limit, true, false);
    else if (row->backward)
        export_directions(row, limit, false, true);
    else
        export_directions(row, limit, false, false);
}
