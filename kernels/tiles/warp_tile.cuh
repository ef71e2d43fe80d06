// A tile of 16 by 16 cells in shared memory, which one warp settles. Each half of the warp sweeps
// from one of two opposite edges, with a lane to each line, as tile_sweeps_body.h does on the CPU.
#pragma once

#include "engine/rules/rims.h"
#include "kernels/lanes.cuh"

#include <type_traits>

constexpr int SMALL = GWI_SMALL_TILE;

template <class Cost>
constexpr Cost NO_COST = static_cast<Cost>(0x0101010101010101ULL * GWI_NO_COST_BYTE);

static __device__ __forceinline__ int lane_in_half() {
    return static_cast<int>(threadIdx.x % SMALL);
}

// The edge that this lane's half of the warp keeps to: north or south, or else west or east.
static __device__ __forceinline__ int edge_of_half(bool by_columns) {
    const bool second = lane_index() >= SMALL;
    return by_columns ? (second ? 1 : 3) : (second ? 2 : 0);
}

// Each row is permuted, so that neither a pair of rows nor a pair of columns shares a bank.
static __device__ __forceinline__ int small_slot(int x, int y) {
    return (y * (SMALL + 1)) ^ x;
}

// The slot of this lane's cell in an edge.
static __device__ __forceinline__ int edge_slot(int edge) {
    const gw_point cell = gwi_rim_cell(edge * SMALL + lane_in_half());
    return small_slot(cell.x, cell.y);
}

// The cells just outside a tile are shared out in three parts. In the first two, each lane has the
// one beyond its cell of an edge. In the third, four lanes have one beyond a corner: those whose
// numbers are the diagonal neighbours'.
constexpr int PARTS = 3, CORNERS = 2;
constexpr int NEIGHBOURHOOD = 9, ITSELF = 4; // A tile and its neighbours, row by row.

static __device__ __forceinline__ bool has_corner() {
    return lane_index() < NEIGHBOURHOOD && lane_index() % 2 == 0 && lane_index() != ITSELF;
}

// This lane's, from the tile's top left.
static __device__ __forceinline__ gw_point outside_cell(int part) {
    if (part == CORNERS)
        return {lane_index() % 3 ? SMALL : -1, lane_index() > ITSELF ? SMALL : -1};
    const int edge = edge_of_half(part == 1);
    return gwi_step(gwi_rim_cell(edge * SMALL + lane_in_half()), 2 * edge);
}

// ---- Cells
//
// A cell gives its part of a step's cost, and a word of flags that has that step's move bit.
// Multiplying the flags by a direction's `lift` takes its bit to the top.

// Steps pay for cells, or have costs of their own (warp_steps.cuh), or are blended too
// (warp_angles.cuh).
enum class Rule { CELLS, STEPS, ANGLES };

// The cell of a plain layer, as it is.
struct ByteCell {
    using Cost = Narrow;
    static constexpr Rule RULE = Rule::CELLS;
    static constexpr bool IS_FINE = false, MAY_BE_PLAIN = true;
    uint32_t bits;

    static __device__ ByteCell of(uint32_t cell, float /*weight*/, const gwi_steps & /*steps*/) {
        return {cell};
    }

    static __device__ uint32_t lift(int direction) {
        return 1U << (23 - direction);
    }

    __device__ uint32_t flags(bool /*diagonal*/) const {
        return bits;
    }

    __device__ Cost cost(bool diagonal) const {
        return gwi_weight(bits) * (diagonal ? GWI_DIAGONAL : GWI_STRAIGHT);
    }
};

// The cell of any layer. It has a word for straight steps and one for diagonal ones, each of which
// holds a cost under its four move bits. So a sweep gets all that it needs in one load. Only wide
// costs and stacks bring it a plain layer.
template <class CostType, bool PLAIN_TOO = sizeof(CostType) == sizeof(Wide)>
struct alignas(2 * sizeof(CostType)) CostedCell {
    using Cost = CostType;
    static constexpr Rule RULE = Rule::CELLS;
    static constexpr bool IS_FINE = true, MAY_BE_PLAIN = PLAIN_TOO;
    static constexpr int BELOW_FLAGS = 8 * sizeof(Cost) - 32;
    Cost straight, slanting;

    // The products gather every other move bit, in the order that `lift` expects.
    static __device__ CostedCell of(uint32_t cell, float weight, const gwi_steps &steps) {
        const auto flags = [](uint32_t moves) {
            return Cost{moves * 0x120000U & 0xF0000000U} << BELOW_FLAGS;
        };
        return {flags(cell & 0x5500) | rounded<Cost>(weight, steps.straight),
                flags(cell >> 1 & 0x5500) | rounded<Cost>(weight, steps.diagonal)};
    }

    static __device__ uint32_t lift(int direction) {
        return 0x1428U >> direction / 2 * 4 & 15;
    }

    __device__ uint32_t flags(bool diagonal) const {
        return static_cast<uint32_t>((diagonal ? slanting : straight) >> BELOW_FLAGS);
    }

    __device__ Cost cost(bool diagonal) const {
        return (diagonal ? slanting : straight) & ~Cost{0} >> 4;
    }
};

template <class Cell>
static __device__ __forceinline__ bool has_weights(const float *weights) {
    return Cell::IS_FINE && (!Cell::MAY_BE_PLAIN || weights);
}

// One of a layer's cells, with its weight if a sweep will want that.
struct RawCell {
    uint32_t bits;
    float weight;

    template <class Cell>
    static __device__ __forceinline__ RawCell load(const gwi_cell *cells, const float *weights,
                                                   int at) {
        return {__ldg(cells + at), has_weights<Cell>(weights) ? __ldg(weights + at) : 0};
    }

    template <class Cell>
    __device__ __forceinline__ Cell costed(const float *weights, const gwi_steps &lengths) const {
        return Cell::of(bits,
                        has_weights<Cell>(weights) ? weight : static_cast<float>(gwi_weight(bits)),
                        lengths);
    }
};

// What a step pays of each of its cells: all, or nothing.
struct Shares {
    uint32_t left, entered;

    template <class Cell>
    static __device__ __forceinline__ Shares of(const gwi_steps &steps, bool backward) {
        const gwi_payer payer = gwi_payer_of(Cell::IS_FINE && steps.mean, backward);
        return {payer & GWI_PAYS_LEFT ? 1U : 0U, payer & GWI_PAYS_ENTERED ? 1U : 0U};
    }
};

// An offer that is higher than any cost, unless the cell has the move of that lift.
template <class Cell, class Cost>
static __device__ __forceinline__ Cost if_legal(Cost offer, Cell cell, bool diagonal,
                                                uint32_t lift) {
    return offer | Cost{~(cell.flags(diagonal) * lift) & 1U << 31} << (8 * sizeof(Cost) - 32);
}

// ---- Sweeps

// The lifts of the three moves from a cell of a line to the line that lies beyond an edge. Those
// that would leave the ends of the line are 0, unless they are all wanted.
struct alignas(16) Pulls {
    uint32_t ahead, before, after;
    int slot; // Of this lane's cell in an edge of the tile.

    template <class Cell>
    static __device__ Pulls from_beyond(int edge, int slot, bool all) {
        const int side = 2 * edge, turn = edge < 2 ? -1 : 1;
        return {Cell::lift(side), all || lane_in_half() > 0 ? Cell::lift((side + turn) & 7) : 0,
                all || lane_in_half() < SMALL - 1 ? Cell::lift((side - turn) & 7) : 0, slot};
    }

    // Of a pass by rows, or by columns.
    template <class Cell>
    static __device__ Pulls of_sweep(bool by_columns) {
        const int edge = edge_of_half(by_columns);
        return from_beyond<Cell>(edge, edge_slot(edge), Cell::RULE == Rule::STEPS);
    }

    // Lowers the cost of a cell by the straight step from the last line.
    template <class Cell, class Cost>
    __device__ __forceinline__ Cost lower_ahead(Cost cost, Cell cell, Cost last, Cell last_cell,
                                                Shares pays) const {
        if constexpr (Cell::RULE == Rule::STEPS)
            return min(cost, last + last_cell.ahead);
        else
            return min(cost, if_legal(last + last_cell.cost(false) * pays.left +
                                          cell.cost(false) * pays.entered,
                                      cell, false, ahead));
    }

    // The same by all three steps. Each lane holds one cell of that line.
    template <class Cell, class Cost>
        requires(Cell::RULE == Rule::STEPS)
    __device__ __forceinline__ Cost lower(Cost cost, Cell cell, Cost last, Cell last_cell,
                                          Shares pays) const {
        const Cost from_before = __shfl_up_sync(ALL_LANES, last + last_cell.before, 1);
        const Cost from_after = __shfl_down_sync(ALL_LANES, last + last_cell.after, 1);
        cost = lower_ahead(cost, cell, last, last_cell, pays);
        cost = lane_in_half() > 0 ? min(cost, from_before) : cost;
        return lane_in_half() < SMALL - 1 ? min(cost, from_after) : cost;
    }

    template <class Cell, class Cost>
    __device__ __forceinline__ Cost lower(Cost cost, Cell cell, Cost last, Cell last_cell,
                                          Shares pays) const {
        const Cost leaving = last + last_cell.cost(true) * pays.left;
        const Cost entering = cell.cost(true) * pays.entered;
        const Cost from_before = __shfl_up_sync(ALL_LANES, leaving, 1) + entering;
        const Cost from_after = __shfl_down_sync(ALL_LANES, leaving, 1) + entering;
        return min(lower_ahead(cost, cell, last, last_cell, pays),
                   min(if_legal(from_before, cell, true, before),
                       if_legal(from_after, cell, true, after)));
    }
};

// Each lane's pulls in a pass by rows, and by columns. Looking them up takes far fewer instructions
// than working them out, and there are no registers to keep them in.
using SweepTable = Pulls[2][WARP];

// A layer as one search sees it.
struct Ground {
    // A cell's bits say from which neighbours the search may come to it, and to which it may go on.
    const gwi_cell *arrivals, *departures;
    const gwi_steps &steps, &lengths; // Landmarks have lengths of their own.
    int pitch;
    bool backward;
    bool is_constant; // The kernel has not written it.

    template <class T>
    __device__ __forceinline__ T read(const T *address) const {
        return is_constant ? __ldg(address) : *address;
    }
};

template <class Cell>
struct TileCells {
    Cell items[SMALL * SMALL];

    __device__ __forceinline__ void load(const Ground &ground, int first) {
        const float *weights = ground.steps.weights;
        const int x = static_cast<int>(lane_index() % 2 * 8),
                  y = static_cast<int>(lane_index() / 2);
        first += y * ground.pitch + x;
        const uint4 eight = ground.read(reinterpret_cast<const uint4 *>(ground.arrivals + first));
        const uint32_t pairs[4] = {eight.x, eight.y, eight.z, eight.w};
        float4 halves[2] = {};
        if (has_weights<Cell>(weights)) {
            halves[0] = ground.read(reinterpret_cast<const float4 *>(weights + first));
            halves[1] = ground.read(reinterpret_cast<const float4 *>(weights + first + 4));
        }
        const float given[8] = {halves[0].x, halves[0].y, halves[0].z, halves[0].w,
                                halves[1].x, halves[1].y, halves[1].z, halves[1].w};
        __syncwarp();
#pragma unroll
        for (int i = 0; i < 8; i++) {
            const RawCell raw = {pairs[i / 2] >> (i % 2 * 16), given[i]};
            items[small_slot(x + i, y)] = raw.costed<Cell>(weights, ground.lengths);
        }
    }

    __device__ __forceinline__ Cell at(int slot, const Pulls & /*pulls*/) const {
        return items[slot];
    }
};

// Passes go by rows and by columns in turn, until one after the first changes nothing. On an
// irregular layer it takes two such in a row: see settle() in tile_sweeps_body.h.
template <class Pass>
static __device__ __forceinline__ void pass_until_settled(Pass pass, bool by_columns,
                                                          bool irregular) {
    for (bool may_end = false;; by_columns = !by_columns) {
        const bool fell = pass(by_columns);
        if (!fell && may_end)
            return;
        may_end = !fell || !irregular;
    }
}

template <class Cell>
struct SmallTile {
    using Cost = typename Cell::Cost;
    TileCells<Cell> cells;
    Cost costs[SMALL * SMALL];

    // Loads the cells from index `first` on, and leaves them all unreached.
    __device__ __forceinline__ void load(const Ground &ground, int first) {
        cells.load(ground, first);
#pragma unroll
        for (unsigned i = 0; i < SMALL * SMALL; i += WARP)
            costs[i + lane_index()] = NO_COST<Cost>;
        __syncwarp();
    }

    // Returns whether any cost fell. The halves keep to their own lines until they pass each other.
    // Rows and columns share this code, which the instruction cache repays.
    template <bool DIAGONALS>
    __device__ __forceinline__ bool pass(const Pulls pulls, Shares pays, bool by_columns) {
        const int stride = by_columns ? 1 : SMALL + 1;
        int slot = pulls.slot;
        Cost last = costs[slot];
        Cell last_cell = cells.at(slot, pulls);
        bool changed = false;
#pragma unroll
        for (int step = 1; step < SMALL; step++) {
            if (step == SMALL / 2)
                __syncwarp();
            slot ^= (step ^ (step - 1)) * stride;
            const Cost old = costs[slot];
            const Cell cell = cells.at(slot, pulls);
            last = DIAGONALS ? pulls.lower(old, cell, last, last_cell, pays)
                             : pulls.lower_ahead(old, cell, last, last_cell, pays);
            last_cell = cell;
            if (last != old) { // Shared memory is the bottleneck, and many lines gain nothing.
                costs[slot] = last;
                changed = true;
            }
        }
        __syncwarp();
        return __any_sync(ALL_LANES, changed);
    }

    __device__ __forceinline__ void settle(const SweepTable &table, Shares pays, bool by_columns,
                                           bool irregular) {
        pass_until_settled(
            [&](bool turned) {
                return pass<true>(table[turned ? 1 : 0][lane_index()], pays, turned);
            },
            by_columns, irregular);
    }
};
