// Makes a map of an item's plain weights, as engine/map does on the host.
#pragma once

#include "engine/rules/units.h"
#include "stack_item.cuh"

#include <cstring>

// The weight of one of the item's cells, counted row by row. A wall is 0.
template <class Cost>
static __device__ __forceinline__ float given_weight(const StackItem<Cost> &item, uint32_t cell) {
    const gwi_stack_weights &weights = item.work.weights;
    const size_t index = size_t{item.place.item} * item.cell_count() + cell;
    if (weights.real) {
        const float weight = static_cast<const float *>(weights.items)[index];
        return weight == INFINITY ? 0 : weight;
    }
    const uint8_t byte = static_cast<const uint8_t *>(weights.items)[index];
    return weights.table ? weights.table[byte] : static_cast<float>(byte);
}

// Positive floats are in the same order as their bits. Negative ones and NaNs come after them all.
template <class Cost>
static __device__ void survey_weights(const StackItem<Cost> &item, uint32_t first, uint32_t end) {
    uint32_t lightest = UINT32_MAX, lightest_paid = UINT32_MAX, heaviest = 0;
#pragma unroll 4
    for (uint32_t cell = first + threadIdx.x; cell < end; cell += blockDim.x) {
        const float weight = given_weight(item, cell);
        uint32_t bits = 0;
        memcpy(&bits, &weight, sizeof bits);
        lightest = weight == 0 ? lightest : min(lightest, bits);
        lightest_paid = weight == 0 || weight == GW_FREE ? lightest_paid : min(lightest_paid, bits);
        heaviest = weight == 0 ? heaviest : max(heaviest, bits);
    }
    lightest = warp_min(lightest);
    lightest_paid = warp_min(lightest_paid);
    heaviest = ~warp_min(~heaviest);
    if (lane_index() == 0) {
        atomicMin(&item.place.lightest, lightest);
        atomicMin(&item.place.lightest_paid, lightest_paid);
        atomicMax(&item.place.heaviest, heaviest);
    }
}

// One thread does this after the survey. It returns whether the weights are allowed.
template <class Cost>
static __device__ bool choose_units(const StackItem<Cost> &item) {
    const gwi_stack_work &work = item.work;
    const gwi_stack_weights &weights = work.weights;
    const auto weight_of = [](uint32_t bits) { return __int_as_float(static_cast<int>(bits)); };
    const auto least_of = [&](uint32_t bits) { return bits == UINT32_MAX ? 0 : weight_of(bits); };
    const gwi_weight_range found = {least_of(item.place.lightest), weight_of(item.place.heaviest),
                                    least_of(item.place.lightest_paid)};
    const gwi_weight_range range = gwi_range_for_units(found);
    if (!(found.heaviest >= 0 && found.heaviest <= GWI_HEAVIEST_WEIGHT &&
          range.lightest_paid >= GWI_LIGHTEST_WEIGHT && gwi_range_is_allowed(range)))
        return false;
    double unit = gwi_exact_unit(range, weights.denominator, weights.mean_step);
    if (unit == 0)
        unit = gwi_rounded_unit(range, weights.real, weights.mean_step);
    const bool fine = work.own_weights || weights.mean_step || work.equal_diagonals;
    item.place.map = {item.own(work.own_cells),
                      item.own(work.own_cells),
                      gwi_steps_in(unit, range, weights.mean_step, work.equal_diagonals),
                      unit,
                      gwi_limit_in(unit, weights.max_cost, range, fine, weights.denominator != 0),
                      range.lightest_paid,
                      range.heaviest};
    item.place.map.steps.weights = work.own_weights ? item.own(work.own_weights) : nullptr;
    return true;
}

// Writes some of the cells, which are counted row by row with their padding.
template <class Cost>
static __device__ void derive_cells(const StackItem<Cost> &item, uint32_t first, uint32_t end) {
    const gwi_stack_work &work = item.work;
    const auto weight_of = [&](gw_point cell) {
        return item.contains(cell) ? given_weight(item, cell.y * work.width + cell.x) : 0;
    };
    const gw_moves square_rule = gwi_is_hex(work.moves) ? GW_MOVES_ALL : work.moves;
    for (uint32_t index = first + threadIdx.x; index < end; index += blockDim.x) {
        const gw_point cell = {static_cast<int>(index % work.pitch),
                               static_cast<int>(index / work.pitch)};
        const float weight = weight_of(cell);
        uint32_t open = 0;
#pragma unroll
        for (int d = 0; d < GWI_DIRECTIONS; d++)
            if (d % 2 == 0 || work.moves != GW_MOVES_FOUR)
                open |= weight_of(gwi_step(cell, d)) != 0 ? 1U << d : 0;
        const uint32_t moves = gwi_legal_moves(square_rule, static_cast<uint8_t>(open)) &
                               gwi_neighbours(work.moves, cell.x, cell.y);
        const uint32_t byte = work.own_weights ? 1 : static_cast<uint32_t>(weight);
        item.own(work.own_cells)[index] =
            static_cast<gwi_cell>(weight != 0 ? moves << 8 | byte : 0);
        if (work.own_weights)
            item.own(work.own_weights)[index] = weight;
    }
}
