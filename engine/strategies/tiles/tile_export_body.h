// Reads a row of a field out of a tile search's costs. It is part of tile_sweeps_body.h, whose
// vectors the compiler also uses for the plain loops.
#include "engine/platform/vectors.h"
#include "engine/rules/any_angle.h"
#include "tile_sweeps.h"

#include <math.h>

#define UNREACHED ((gwi_lane)0x3F3F3F3F3F3F3F3FULL)
enum { NARROW = sizeof(gwi_lane) == sizeof(uint32_t) };

// Few vectors can turn a float into 64 bits, so a wide cost is made of two exact parts.
GWI_VECTOR_INLINE gwi_lane rounded(float weight, gwi_length length) {
    if (NARROW)
        return gwi_narrow_cost(weight, length);
    const float cost = gwi_unrounded_cost(weight, length);
    const int32_t high = (int32_t)(cost * 0x1p-30F), low = (int32_t)(cost - (float)high * 0x1p30F);
    return (gwi_lane)((uint64_t)(uint32_t)high << 30 | (uint32_t)low);
}

// What the cells of a row pay to be come to from direction d is `by_direction[d][x]`, plus
// `own[d % 2][x]`. Those point into the rows of `space`.
typedef struct row_steps {
    const gwi_lane *by_direction[GWI_DIRECTIONS], *own[2];
    gwi_lane space[GWI_DIRECTIONS][GWI_EXPORT_PITCH];
} row_steps;

// Each cell's part of a step, in the row that lies `dy` from this one, with a cell to either side.
GWI_VECTOR_FUNCTION const gwi_lane *find_parts(const gwi_row_export *row, int dy, gwi_length length,
                                               gwi_lane *restrict parts) {
    const ptrdiff_t first = dy * GWI_EXPORT_PITCH - 1;
    const int32_t count = row->count + 2;
    if (row->steps.weights) {
        const float *restrict weights = row->steps.weights + first;
        for (int32_t x = 0; x < count; x++)
            parts[x] = rounded(weights[x], length);
        return parts + 1;
    }
    for (int32_t x = 0; x < count; x += GWI_LANES)
        gwi_store(parts + x,
                  gwi_times(gwi_and(gwi_load_halves(row->cells + first + x), gwi_splat(255)),
                            (int)length.units));
    return parts + 1;
}

GWI_VECTOR_INLINE void find_steps_by_cells(const gwi_row_export *row, const gwi_lane *zeros,
                                           row_steps *paid) {
    const gwi_length lengths[2] = {row->steps.straight, row->steps.diagonal};
    const gwi_lane *parts[3][2];
    for (int dy = -1; dy <= 1; dy++)
        for (int i = 0; i < 2; i++) {
            const bool as_left = (row->payer & GWI_PAYS_LEFT) && (dy || !i);
            const bool as_entered = (row->payer & GWI_PAYS_ENTERED) && !dy;
            parts[dy + 1][i] = i && row->choices ? parts[dy + 1][0] // Both lengths are the same.
                               : as_left || as_entered
                                   ? find_parts(row, dy, lengths[i], paid->space[2 * dy + 2 + i])
                                   : zeros;
        }
    for (int d = 0; d < GWI_DIRECTIONS; d++)
        paid->by_direction[d] =
            row->payer & GWI_PAYS_LEFT ? parts[gwi_dy(d) + 1][d % 2] + gwi_dx(d) : zeros;
    for (int i = 0; i < 2; i++)
        paid->own[i] = row->payer & GWI_PAYS_ENTERED ? parts[1][i] : zeros;
}

// Step costs are rounded in whole runs.
GWI_VECTOR_INLINE void find_own_steps(const gwi_row_export *row, const gwi_lane *zeros,
                                      row_steps *paid) {
    const gwi_steps steps = row->steps;
    paid->own[0] = paid->own[1] = zeros;
    for (int d = 0; d < GWI_DIRECTIONS; d++) {
        const ptrdiff_t from =
            row->first + (row->backward ? 0 : gwi_dy(d) * row->layer->pitch + gwi_dx(d));
        const ptrdiff_t first = from & -GWI_STEP_RUN;
        paid->by_direction[d] = paid->space[d] + (from - first);
        for (ptrdiff_t at = first; at < from + row->count; at += GWI_STEP_RUN) {
            // No legal step comes from off the map, so any cost will do for one.
            const float *restrict given =
                steps.each +
                gwi_step_index((size_t)at < steps.area ? at : 0, row->backward ? d : d ^ 4);
            gwi_lane *restrict run = paid->space[d] + (at - first);
            if ((size_t)(at + row->layer->pitch) < steps.area)
                gwi_prefetch_for_later(given + GWI_DIRECTIONS * row->layer->pitch);
            GWI_UNROLL(1)
            for (int i = 0; i < GWI_STEP_RUN; i++)
                run[i] = rounded(given[i], steps.straight);
        }
    }
}

GWI_VECTOR_INLINE gwi_lane step_from(const row_steps *paid, int32_t x, int direction) {
    return paid->by_direction[direction][x] + paid->own[direction % 2][x];
}

GWI_VECTOR_INLINE gwi_lane cost_beside(const gwi_lane *costs, int32_t x, int direction) {
    return costs[x + gwi_dy(direction) * GWI_EXPORT_PITCH + gwi_dx(direction)];
}

// A cell's choices are a bit for each step whose offer is exact, and its direction is the first.
GWI_VECTOR_INLINE void choose_exact_steps(const gwi_row_export *row, const row_steps *paid,
                                          gwi_lane limit) {
    const gwi_lane *restrict costs = row->costs;
    const gwi_cell *restrict cells = row->cells;
    const int32_t count = row->count;
    uint32_t found[GWI_EXPORT_COLUMNS];
    for (int32_t x = 0; x < count; x++) {
        gwi_lane exact = 0;
        GWI_UNROLL(8)
        for (int d = 0; d < GWI_DIRECTIONS; d++)
            exact |=
                1U << d & -(gwi_lane)(cost_beside(costs, x, d) + step_from(paid, x, d) == costs[x]);
        found[x] = (uint32_t)(exact & -(gwi_lane)(costs[x] <= limit));
    }
    uint8_t *restrict directions = row->directions;
    const bool choices = row->choices;
    for (int32_t x = 0; x < count; x++) {
        const uint8_t all = (uint8_t)(found[x] & (uint32_t)cells[x] >> 8),
                      first = all & (uint8_t)-all;
        const uint8_t direction = (first & 0xF0 ? 4 : 0) | (first & 0xCC ? 2 : 0) |
                                  (first & 0xAA ? 1 : 0) | (first ? 0 : GW_NO_DIRECTION);
        directions[x] = choices ? all : direction;
    }
}

// At any angle, a cell's direction is the first step with the cheapest offer, if that leads on.
GWI_VECTOR_INLINE void choose_cheapest_steps(const gwi_row_export *row, const row_steps *paid,
                                             gwi_lane limit) {
    enum { TOP = NARROW ? 31 : 62 }; // No offer has this bit. Wide lanes compare best as signed.
    const gwi_lane *restrict costs = row->costs;
    const gwi_cell *restrict cells = row->cells;
    const int32_t count = row->count;
    gwi_lane found[GWI_EXPORT_COLUMNS];
    for (int32_t x = 0; x < count; x++) {
        const gwi_lane cost = costs[x], moves = (gwi_lane)cells[x] >> 8;
        gwi_lane least = (gwi_lane)1 << TOP, first = 0, its_step = 0;
        GWI_UNROLL(8)
        for (int d = 0; d < GWI_DIRECTIONS; d++) {
            const gwi_lane step = step_from(paid, x, d);
            const gwi_lane if_legal =
                (cost_beside(costs, x, d) + step) | (~moves << (TOP - d) & (gwi_lane)1 << TOP);
            const bool keeps = NARROW ? least <= if_legal : (int64_t)least <= (int64_t)if_legal;
            const gwi_lane lower = NARROW ? GWI_MIN(least, if_legal) : keeps ? least : if_legal;
            first = keeps ? first : (gwi_lane)d;
            its_step = keeps ? its_step : step;
            least = lower;
        }
        const bool leads_on = least - GWI_ALLOWANCE(its_step) <= cost;
        found[x] = ((cost <= limit) & leads_on) ? first : GW_NO_DIRECTION;
    }
    uint8_t *restrict directions = row->directions;
    for (int32_t x = 0; x < count; x++)
        directions[x] = (uint8_t)found[x];
}

GWI_VECTOR_FUNCTION void export_fine_directions(const gwi_row_export *row, gwi_lane limit) {
    static const gwi_lane zeros[GWI_EXPORT_COLUMNS];
    row_steps paid;
    for (int32_t x = 0; row->doubles && x < row->count; x += 8)
        gwi_prefetch_for_later(row->doubles + row->pitch + x);
    for (int32_t x = 0; row->floats && x < row->count; x += 16)
        gwi_prefetch_for_later(row->floats + row->pitch + x);
    if (row->payer == GWI_PAYS_BY_DIRECTION)
        find_own_steps(row, zeros, &paid);
    else
        find_steps_by_cells(row, zeros, &paid);
    if (row->steps.any_angle)
        choose_cheapest_steps(row, &paid, limit);
    else
        choose_exact_steps(row, &paid, limit);
}

// 1 in each lane that has any of these bits, and else 0.
GWI_VECTOR_INLINE gwi_vector has_any(gwi_vector lanes, gwi_lane bits) {
    return gwi_min(gwi_and(lanes, gwi_splat(bits)), gwi_splat(1));
}

// The directions of one vector of cells on a plain layer. Each offer that is not optimal sets its
// direction's bit, and the answer is the number of the lowest legal move that is left.
GWI_VECTOR_INLINE gwi_vector plain_directions(const gwi_lane *costs, const gwi_cell *cells,
                                              gwi_payer payer) {
    const gwi_vector cost = gwi_load(costs), own = gwi_load_halves(cells);
    gwi_vector missed = gwi_splat(0);
    GWI_UNROLL(8)
    for (int d = GWI_DIRECTIONS - 1; d >= 0; d--) {
        const int from = gwi_dy(d) * GWI_EXPORT_PITCH + gwi_dx(d);
        const gwi_vector paid = payer == GWI_PAYS_LEFT ? gwi_load_halves(cells + from) : own;
        const gwi_vector offer =
            gwi_add(gwi_load(costs + from),
                    gwi_times(gwi_and(paid, gwi_splat(255)), (int)gwi_step_length(d)));
        missed = gwi_add(gwi_add(missed, missed), gwi_min(gwi_xor(offer, cost), gwi_splat(1)));
    }
    // These have the moves in their second bytes, as cells do. Adding one carries into the lowest.
    const gwi_vector unfit =
        gwi_or(gwi_times(missed, 256), gwi_xor(gwi_or(own, gwi_splat(255)), gwi_splat(0xFF00)));
    const gwi_vector first =
        gwi_and(gwi_add(unfit, gwi_splat(1)), gwi_xor(unfit, gwi_splat(0x1FFFF)));
    const gwi_vector fours = has_any(first, 0xF000);
    const gwi_vector twos = gwi_add(gwi_add(fours, fours), has_any(first, 0xCC00));
    return gwi_add(gwi_add(gwi_add(twos, twos), has_any(first, 0xAA00)),
                   gwi_times(has_any(first, 0x10000), GW_NO_DIRECTION));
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
    if (row->layer->scale.fine)
        export_fine_directions(row, limit);
    else if (row->payer == GWI_PAYS_LEFT)
        export_plain_directions(row, limit, GWI_PAYS_LEFT);
    else
        export_plain_directions(row, limit, GWI_PAYS_ENTERED);
}
