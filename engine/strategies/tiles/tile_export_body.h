// Reads a row of a field out of a tile search's costs. It is part of tile_sweeps_body.h, whose
// vectors the compiler also uses for the plain loops.
#include "engine/platform/vectors.h"
#include "engine/rules/any_angle.h"
#include "tile_sweeps.h"

#include <math.h>

#define UNREACHED ((gwi_lane)0x3F3F3F3F3F3F3F3FULL)
enum { NARROW = sizeof(gwi_lane) == sizeof(uint32_t) };

GWI_VECTOR_INLINE gwi_lane rounded(float weight, gwi_length length) {
    return NARROW ? gwi_narrow_cost(weight, length) : (gwi_lane)gwi_rounded_cost(weight, length);
}

// The cheapest step that leads on, and then the first. On the grid that is one with an exact offer.
GWI_VECTOR_INLINE void export_fine_directions(const gwi_row_export *row, gwi_lane limit,
                                              gwi_payer payer) {
    const gwi_lane *restrict costs = row->costs;
    const gwi_cell *restrict cells = row->cells;
    const float *restrict weights = row->steps.weights;
    const gwi_length lengths[2] = {row->steps.straight, row->steps.diagonal};
    const gwi_lane blends = row->steps.any_angle ? ~(gwi_lane)0 : 0;
    const int32_t count = row->count;
    gwi_lane found[GWI_EXPORT_COLUMNS];
    for (int32_t x = 0; x < count; x++) {
        const gwi_lane cost = costs[x], moves = cells[x];
        gwi_lane first = GW_NO_DIRECTION, least = ~(gwi_lane)0;
        GWI_UNROLL(8)
        for (int d = 0; d < GWI_DIRECTIONS; d++) {
            const int32_t from = x + gwi_dy(d) * GWI_EXPORT_PITCH + gwi_dx(d);
            const gwi_lane step =
                (payer & GWI_PAYS_LEFT ? rounded(weights[from], lengths[d % 2]) : 0) +
                (payer & GWI_PAYS_ENTERED ? rounded(weights[x], lengths[d % 2]) : 0);
            const gwi_lane offer = costs[from] + step;
            const bool better = ((moves & gwi_move_bit(d)) != 0) & (offer < least) &
                                (offer - (GWI_ALLOWANCE(step) & blends) <= cost);
            first = better ? (gwi_lane)d : first;
            least = better ? offer : least;
        }
        found[x] = cost <= limit ? first : GW_NO_DIRECTION;
    }
    uint8_t *restrict directions = row->directions;
    for (int32_t x = 0; x < count; x++)
        directions[x] = (uint8_t)found[x];
}

// With equal diagonals a cell pays the same whichever way it is left or entered.
GWI_VECTOR_INLINE void export_choices(const gwi_row_export *row, gwi_lane limit) {
    const gwi_lane *restrict costs = row->costs;
    const gwi_cell *restrict cells = row->cells;
    const float *restrict weights = row->steps.weights;
    const gwi_length length = row->steps.straight;
    const gwi_lane left = row->payer & GWI_PAYS_LEFT ? ~(gwi_lane)0 : 0;
    const gwi_lane entered = row->payer & GWI_PAYS_ENTERED ? ~(gwi_lane)0 : 0;
    const int32_t count = row->count;
    gwi_lane offers[3][GWI_EXPORT_COLUMNS + 2], found[GWI_EXPORT_COLUMNS];
    for (int dy = -1; dy <= 1; dy++)
        for (int32_t x = 0, from = dy * GWI_EXPORT_PITCH - 1; x < count + 2; x++, from++)
            offers[dy + 1][x] = costs[from] + (rounded(weights[from], length) & left);
    for (int32_t x = 0; x < count; x++) {
        const gwi_lane needed = costs[x] - (rounded(weights[x], length) & entered);
        gwi_lane bits = 0;
        GWI_UNROLL(8)
        for (int d = 0; d < GWI_DIRECTIONS; d++)
            bits |= 1U << d & -(gwi_lane)(offers[gwi_dy(d) + 1][x + gwi_dx(d) + 1] == needed);
        found[x] = bits & -(gwi_lane)(costs[x] <= limit);
    }
    uint8_t *restrict choices = row->directions;
    for (int32_t x = 0; x < count; x++)
        choices[x] = (uint8_t)(found[x] & cells[x] >> 8);
}

GWI_VECTOR_INLINE void export_directions_by_steps(const gwi_row_export *row, gwi_lane limit) {
    const gwi_lane *restrict costs = row->costs;
    const gwi_cell *restrict cells = row->cells;
    const gwi_length length = row->steps.straight;
    const int32_t count = row->count;
    const gwi_lane none = row->choices ? 0 : GW_NO_DIRECTION;
    gwi_lane found[GWI_EXPORT_COLUMNS];
    for (int32_t x = 0; x < count; x++)
        found[x] = none;
    for (int d = GWI_DIRECTIONS - 1; d >= 0; d--) {
        const float *restrict arrivals = row->arrivals[d];
        const gwi_lane *restrict from = costs + gwi_dy(d) * GWI_EXPORT_PITCH + gwi_dx(d);
        const gwi_lane kept = ~none, own = row->choices ? 1U << d : (gwi_lane)d;
        gwi_lane paid[GWI_EXPORT_COLUMNS];
        for (int32_t x = 0; x < count; x++)
            paid[x] = rounded(arrivals[x], length);
        for (int32_t x = 0; x < count; x++) {
            const gwi_lane missed =
                ((from[x] + paid[x]) ^ costs[x]) | (~(gwi_lane)cells[x] & gwi_move_bit(d));
            found[x] = missed ? found[x] : (found[x] & kept) | own;
        }
    }
    uint8_t *restrict directions = row->directions;
    for (int32_t x = 0; x < count; x++)
        directions[x] = (uint8_t)(costs[x] <= limit ? found[x] : none);
}

// The directions of one vector of cells on a plain layer. An offer that is optimal ranks by its
// direction, and any other ranks after them all.
GWI_VECTOR_INLINE gwi_vector plain_directions(const gwi_lane *costs, const gwi_cell *cells,
                                              gwi_payer payer) {
    const gwi_vector cost = gwi_load(costs), own = gwi_load_halves(cells);
    gwi_vector first = gwi_splat(GW_NO_DIRECTION);
    GWI_UNROLL(8)
    for (int d = 0; d < GWI_DIRECTIONS; d++) {
        const int from = gwi_dy(d) * GWI_EXPORT_PITCH + gwi_dx(d);
        const gwi_vector paid = payer == GWI_PAYS_LEFT ? gwi_load_halves(cells + from) : own;
        const gwi_vector offer =
            gwi_add(gwi_load(costs + from),
                    gwi_times(gwi_and(paid, gwi_splat(255)), (int)gwi_step_length(d)));
        const gwi_vector missed = gwi_min(gwi_xor(offer, cost), gwi_splat(1));
        first =
            gwi_min_if(first, gwi_or(gwi_times(missed, 256), gwi_splat((gwi_lane)d)), own, 8 + d);
    }
    return first;
}

// Meanwhile it fetches the memory of the next row's costs, which the processor would not foresee.
GWI_VECTOR_INLINE void export_plain_directions(const gwi_row_export *row, gwi_lane limit,
                                               gwi_payer payer) {
    const gwi_lane *restrict costs = row->costs;
    uint8_t *restrict directions = row->directions;
    const int32_t count = row->count;
    gwi_lane found[GWI_EXPORT_PITCH];
    for (int32_t x = 0; x < count; x += GWI_LANES) {
        for (int i = 0; i < GWI_LANES && row->doubles; i += 8)
            gwi_prefetch(row->doubles + row->pitch + x + i);
        if (row->floats)
            gwi_prefetch(row->floats + row->pitch + x);
        gwi_store(found + x, gwi_less(gwi_load(costs + x), gwi_splat(limit + 1))
                                 ? plain_directions(costs + x, row->cells + x, payer)
                                 : gwi_splat(GW_NO_DIRECTION));
    }
    for (int32_t x = 0; x < count; x++)
        directions[x] = (uint8_t)(costs[x] <= limit ? found[x] : GW_NO_DIRECTION);
}

// A narrow cost in the usual unit is multiplied by the reciprocal in two parts, which is quicker
// than dividing. The first product is exact, so the sum is off by far less than any quotient's
// distance from a tie in rounding, and it equals the quotient that other strategies give.
GWI_VECTOR_INLINE double real_cost(gwi_lane cost, gwi_lane limit, bool usual, double unit,
                                   double base) {
    const double unreached = cost <= limit ? 0 : INFINITY;
    if (!NARROW)
        return (double)(int64_t)cost / unit + base + unreached;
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
    if (row->payer == GWI_PAYS_BY_DIRECTION)
        export_directions_by_steps(row, limit);
    else if (row->choices)
        export_choices(row, limit);
    else if (row->payer == GWI_PAYS_BOTH)
        export_fine_directions(row, limit, GWI_PAYS_BOTH);
    else if (row->steps.weights && row->payer == GWI_PAYS_LEFT)
        export_fine_directions(row, limit, GWI_PAYS_LEFT);
    else if (row->steps.weights)
        export_fine_directions(row, limit, GWI_PAYS_ENTERED);
    else if (row->payer == GWI_PAYS_LEFT)
        export_plain_directions(row, limit, GWI_PAYS_LEFT);
    else
        export_plain_directions(row, limit, GWI_PAYS_ENTERED);
}
