// A warp's tile on a layer with step costs. It keeps what each of a cell's eight steps costs as the
// search leaves it, so the offers to its neighbours need nothing of their ground.
#pragma once

#include "warp_tile.cuh"

// What the three steps away from one side cost: those that the next line's cells pull as `ahead`,
// `before` and `after`. An illegal one costs more than an unreached cell.
template <class CostType>
struct StepCell {
    using Cost = CostType;
    static constexpr Rule RULE = Rule::STEPS;
    static constexpr bool IS_FINE = true, MAY_BE_PLAIN = false;
    Cost ahead, before, after;

    // Where the steps that are pulled from that direction start, among a tile's.
    static __device__ uint32_t lift(int direction) {
        return static_cast<uint32_t>((direction ^ 4) * SMALL * SMALL);
    }
};

template <class Cost>
struct TileCells<StepCell<Cost>> {
    static constexpr bool IS_NARROW = sizeof(Cost) == sizeof(Narrow);
    // Shared memory is too small for wide step costs, so they stay floats until they are added.
    std::conditional_t<IS_NARROW, Narrow, float> steps[GWI_DIRECTIONS * SMALL * SMALL];

    __device__ __forceinline__ void load(const Ground &ground, int first) {
        constexpr int EACH = SMALL * SMALL / WARP;
        const int x = lane_in_half(), top = static_cast<int>(lane_index() / SMALL);
        uint32_t moves[EACH];
        float given[EACH][GWI_DIRECTIONS];
#pragma unroll
        for (int i = 0; i < EACH; i++) {
            const int at = first + (top + 2 * i) * ground.pitch + x;
            moves[i] = ground.read(ground.departures + at);
            // Leaving a cell costs what a search that goes the other way pays to come to it.
#pragma unroll
            for (int d = 0; d < GWI_DIRECTIONS; d++)
                given[i][d] =
                    gwi_arrival_cost(&ground.steps, ground.pitch, at, d, !ground.backward);
        }
        __syncwarp();
#pragma unroll
        for (int i = 0; i < EACH; i++)
#pragma unroll
            for (int d = 0; d < GWI_DIRECTIONS; d++) {
                const bool legal = gwi_can_move(moves[i], d);
                const gwi_length length = ground.lengths.straight;
                auto &step = steps[d * SMALL * SMALL + small_slot(x, top + 2 * i)];
                if constexpr (IS_NARROW)
                    step = legal ? gwi_narrow_cost(given[i][d], length) : 1U << 31;
                else
                    step = legal ? gwi_unrounded_cost(given[i][d], length) : 0x1p62F;
            }
    }

    __device__ __forceinline__ StepCell<Cost> at(int slot, const Pulls &pulls) const {
        return {static_cast<Cost>(steps[pulls.ahead + slot]),
                static_cast<Cost>(steps[pulls.before + slot]),
                static_cast<Cost>(steps[pulls.after + slot])};
    }
};
