// Makes a map of an item's plain weights, as engine/map does on the host. A block calls these
// functions, each for some of the cells.
#pragma once

#include "stack_work.h"

#include "kernels/lanes.cuh"

// The weight of one of the item's cells, counted row by row. A wall is 0.
static __device__ __forceinline__ float given_weight(const gwi_stack_work &work, uint32_t item,
                                                     uint32_t cell) {
    const gwi_stack_weights &weights = work.weights;
    const size_t index = size_t{item} * static_cast<uint32_t>(work.width * work.height) + cell;
    if (weights.real) {
        const float weight = static_cast<const float *>(weights.items)[index];
        return weight == INFINITY ? 0 : weight;
    }
    const uint8_t byte = static_cast<const uint8_t *>(weights.items)[index];
    return weights.table ? weights.table[byte] : static_cast<float>(byte);
}

static __device__ void survey_weights(const gwi_stack_work &work, uint32_t item, uint32_t first,
                                      uint32_t end, gwi_weight_survey &survey) {
    uint32_t lightest = UINT32_MAX, lightest_paid = UINT32_MAX, heaviest = 0;
#pragma unroll 4
    for (uint32_t cell = first + threadIdx.x; cell < end; cell += blockDim.x) {
        const float weight = given_weight(work, item, cell);
        uint32_t bits = 0;
        memcpy(&bits, &weight, sizeof bits);
        lightest = weight == 0 ? lightest : min(lightest, bits);
        lightest_paid = weight == 0 || weight == GW_FREE ? lightest_paid : min(lightest_paid, bits);
        heaviest = weight == 0 ? heaviest : max(heaviest, bits);
    }
    const auto raise = [](uint32_t &highest, uint32_t complement) {
        const uint32_t own = ~warp_min(complement);
        if (lane_index() == 0)
            atomicMax(&highest, own);
    };
    raise(survey.lightest, lightest);
    raise(survey.lightest_paid, lightest_paid);
    raise(survey.heaviest, ~heaviest);
}

// These cells are counted row by row with their padding. `weights` may be null.
static __device__ void derive_cells(const gwi_stack_work &work, uint32_t item, uint32_t first,
                                    uint32_t end, gwi_cell *cells, float *weights) {
    const auto weight_of = [&](gw_point cell) {
        const bool on_map = static_cast<unsigned>(cell.x) < static_cast<unsigned>(work.width) &&
                            static_cast<unsigned>(cell.y) < static_cast<unsigned>(work.height);
        return on_map ? given_weight(work, item, cell.y * work.width + cell.x) : 0;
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
        const uint32_t byte = weights ? 1 : static_cast<uint32_t>(weight);
        cells[index] = static_cast<gwi_cell>(weight != 0 ? moves << 8 | byte : 0);
        if (weights)
            weights[index] = weight;
    }
}
