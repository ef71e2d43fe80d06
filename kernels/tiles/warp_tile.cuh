// A tile of 16 by 16 cells in shared memory, which one warp settles. Each half of the warp sweeps
// from one of two opposite edges, with a lane to each line, as tile_sweeps_body.h does on the CPU.
#pragma once

#include "engine/rules/rims.h"
#include "kernels/lanes.cuh"

constexpr int SMALL = GWI_SMALL_TILE;
constexpr uint32_t NO_COST = GWI_NO_NARROW_COST;

static __device__ __forceinline__ int lane_in_half() {
    return static_cast<int>(threadIdx.x % SMALL);
}

// The edge that this lane's half of the warp keeps to: north or south, or else west or east.
static __device__ __forceinline__ int edge_of_half(bool by_columns) {
    const bool second = lane_index() >= SMALL;
    return by_columns ? (second ? 1 : 3) : (second ? 2 : 0);
}

// The three moves from a cell of a line to the line that lies beyond an edge. Multiplying a cell by
// one of these takes that move's bit to the top. Those that would leave the ends of the line are 0.
struct alignas(16) Pulls {
    uint32_t ahead, before, after;
    int slot; // Of this lane's cell in an edge of the tile.

    static __device__ Pulls from_beyond(int edge, int slot) {
        const int side = 2 * edge, turn = edge < 2 ? -1 : 1;
        const auto lift = [](int direction) { return 1U << (23 - (direction & 7)); };
        return {lift(side), lane_in_half() > 0 ? lift(side + turn) : 0,
                lane_in_half() < SMALL - 1 ? lift(side - turn) : 0, slot};
    }

    // Lowers the cost of a cell by the steps from the last line, of which each lane holds one cell.
    template <bool BACKWARD>
    __device__ __forceinline__ uint32_t lower(uint32_t cost, uint32_t cell, uint32_t last,
                                              uint32_t last_cell) const {
        const uint32_t weight = gwi_weight(BACKWARD ? last_cell : cell);
        const uint32_t leaving = last + (BACKWARD ? weight * GWI_DIAGONAL : 0);
        const uint32_t entering = BACKWARD ? 0 : weight * GWI_DIAGONAL;
        const uint32_t from_before = __shfl_up_sync(ALL_LANES, leaving, 1) + entering;
        const uint32_t from_after = __shfl_down_sync(ALL_LANES, leaving, 1) + entering;
        const auto if_legal = [cell](uint32_t offer, uint32_t lift) {
            return offer | (~(cell * lift) & 1U << 31);
        };
        return min(min(cost, if_legal(last + weight * GWI_STRAIGHT, ahead)),
                   min(if_legal(from_before, before), if_legal(from_after, after)));
    }
};

// Each lane's pulls in a pass by rows, and by columns. Looking them up takes far fewer instructions
// than working them out, and there are no registers to keep them in.
using SweepTable = Pulls[2][WARP];

struct SmallTile {
    uint32_t costs[SMALL * SMALL];
    uint32_t cells[SMALL * SMALL];

    // Each row is permuted, so that neither a pair of rows nor a pair of columns shares a bank.
    static __device__ __forceinline__ int slot_of(int x, int y) {
        return (y * (SMALL + 1)) ^ x;
    }

    // The slot of this lane's cell in an edge.
    static __device__ __forceinline__ int edge_slot(int edge) {
        const gw_point cell = gwi_rim_cell(edge * SMALL + lane_in_half());
        return slot_of(cell.x, cell.y);
    }

    // Loads the cells, and leaves them all unreached.
    __device__ __forceinline__ void load(const gwi_cell *top_left, int pitch) {
        const int x = static_cast<int>(lane_index() % 2 * 8),
                  y = static_cast<int>(lane_index() / 2);
        const uint4 eight = __ldg(reinterpret_cast<const uint4 *>(top_left + y * pitch + x));
        const uint32_t pairs[4] = {eight.x, eight.y, eight.z, eight.w};
        __syncwarp();
#pragma unroll
        for (int i = 0; i < 8; i++) {
            cells[slot_of(x + i, y)] = pairs[i / 2] >> (i % 2 * 16);
            costs[i * WARP + lane_index()] = NO_COST;
        }
        __syncwarp();
    }

    // Returns whether any cost fell. The halves keep to their own lines until they pass each other.
    template <bool BY_COLUMNS, bool BACKWARD>
    __device__ __forceinline__ bool pass(const Pulls pulls) {
        const int first = pulls.slot;
        uint32_t last = costs[first], last_cell = cells[first], changed = 0;
#pragma unroll
        for (int step = 1; step < SMALL; step++) {
            if (step == SMALL / 2)
                __syncwarp();
            const int slot = first ^ (BY_COLUMNS ? step : step * (SMALL + 1));
            const uint32_t old = costs[slot], cell = cells[slot];
            last = pulls.lower<BACKWARD>(old, cell, last, last_cell);
            last_cell = cell;
            costs[slot] = last;
            changed |= old ^ last;
        }
        __syncwarp();
        return __any_sync(ALL_LANES, changed != 0);
    }

    // Passes go by rows and by columns in turn, until one after the first changes nothing. On an
    // irregular layer it takes two such in a row: see settle() in tile_sweeps_body.h.
    template <bool BACKWARD>
    __device__ __forceinline__ void settle(const SweepTable &table, bool by_columns,
                                           bool irregular) {
        for (bool may_end = false;; by_columns = !by_columns) {
            const bool fell = by_columns ? pass<true, BACKWARD>(table[1][lane_index()])
                                         : pass<false, BACKWARD>(table[0][lane_index()]);
            if (!fell && may_end)
                return;
            may_end = !fell || !irregular;
        }
    }
};
