// A tile in shared memory, and the sweeps that lower its costs.
//
// Each of eight warps sweeps away from one compass direction, and pulls costs from the three
// neighbours on that side, as in the fast sweeping method (Zhao, 2005). So one sweep carries a cost
// across the whole tile along any path that stays within 45 degrees of its heading.
//
// Warps read costs while others lower them by atomics. It is harmless: any value read is the cost
// of a real path, and a tile is settled only by a round that lowered nothing.
#pragma once

#include "kernels/common.cuh"

#include <type_traits>

constexpr int TILE = GWI_TILE;
constexpr int SIDE = TILE + 2; // With the halo. Being even, it spreads a diagonal over all banks.
constexpr int SWEEPERS = GWI_DIRECTIONS * WARP;
constexpr int NEIGHBOURHOOD = 9; // The tile and its neighbours, row by row.
constexpr int ITSELF = 4;

// Above its gwi_cell, a cell has a bit for each move that is illegal or leaves the tile.
constexpr int FIRST_BARRED = 16;

// The code is compiled for each way of paying for a step. On a plain layer it pays for the byte of
// the cell that the search enters, or leaves. On a fine one, it may pay for either cell or both.
// With step costs it pays for neither, and the tile keeps a cost for each way into each cell.
// At any angle it pays as on a fine layer, and blends the steps too.
enum class Pays { ENTERING, LEAVING, FINE, STEP, ANGLE };

template <Pays PAYS>
constexpr bool IS_FINE = PAYS == Pays::FINE || PAYS == Pays::ANGLE;

struct PlainCell {
    uint32_t bits;

    __device__ uint32_t cost(bool diagonal) const {
        return gwi_weight(bits) * (diagonal ? GWI_DIAGONAL : GWI_STRAIGHT);
    }
};

template <class Cost>
struct FineCell {
    uint32_t bits;
    Cost straight, slanting;

    __device__ Cost cost(bool diagonal) const {
        return diagonal ? slanting : straight;
    }
};

template <class Cost, Pays PAYS>
struct Payment {
    using Cell = std::conditional_t<IS_FINE<PAYS>, FineCell<Cost>, PlainCell>;
    Cost left, entered; // Masks, which only a fine layer needs.

    __device__ explicit Payment(gwi_payer payer)
        : left(payer & GWI_PAYS_LEFT ? ~Cost{0} : 0),
          entered(payer & GWI_PAYS_ENTERED ? ~Cost{0} : 0) {}

    __device__ Cost leaving(Cell cell, bool diagonal) const {
        return PAYS == Pays::ENTERING || PAYS == Pays::STEP
                   ? 0
                   : cell.cost(diagonal) & (IS_FINE<PAYS> ? left : ~Cost{0});
    }

    __device__ Cost entering(Cell cell, bool diagonal) const {
        return PAYS == Pays::LEAVING ? 0
                                     : cell.cost(diagonal) & (IS_FINE<PAYS> ? entered : ~Cost{0});
    }
};

// Shared memory is too small for wide step costs, so they stay floats until they are added.
template <class Cost>
using StepCost = std::conditional_t<sizeof(Cost) == sizeof(Narrow), Narrow, float>;

template <class Cost, Pays PAYS>
struct Tile {
    // By the direction that the search comes from, and by slot from the tile's first row on.
    StepCost<Cost> arrivals[PAYS == Pays::STEP ? GWI_DIRECTIONS : 1]
                           [PAYS == Pays::STEP ? TILE * SIDE : 1];
    Cost costs[SIDE * SIDE];
    typename Payment<Cost, PAYS>::Cell cells[SIDE * SIDE];
    float lightest[PAYS == Pays::ANGLE ? SIDE * SIDE : 1]; // As in gwi_offers.
    Cost offers[NEIGHBOURHOOD]; // For each that would gain: the lowest f of a cell that offers it.
};

// What a step pays as it enters the tile's cell in some slot, from that direction.
template <class Cost, Pays PAYS, class Cell>
static __device__ __forceinline__ Cost cost_of_entering(const Tile<Cost, PAYS> &tile,
                                                        Payment<Cost, PAYS> payment, Cell cell,
                                                        int slot, int direction, bool diagonal) {
    if constexpr (PAYS == Pays::STEP)
        return static_cast<Cost>(tile.arrivals[direction][slot - SIDE]);
    else
        return payment.entering(cell, diagonal);
}

// x and y run from -1 to TILE.
static __device__ __forceinline__ int slot_of(gw_point cell) {
    return (cell.y + 1) * SIDE + cell.x + 1;
}

static __device__ __forceinline__ int slot_offset(int direction) {
    return gwi_dy(direction) * SIDE + gwi_dx(direction);
}

static __device__ __forceinline__ int turned(int direction, int eighths) {
    return (direction + eighths) & (GWI_DIRECTIONS - 1);
}

static __device__ __forceinline__ uint32_t with_barred_moves(uint32_t cell, gw_point at) {
    const auto through = [](int side, bool touches) {
        return touches ? 1U << turned(side, -1) | 1U << side | 1U << turned(side, 1) : 0;
    };
    const uint32_t barred = ~cell >> 8 | through(GWI_NORTH, at.y == 0) |
                            through(GWI_EAST, at.x == TILE - 1) |
                            through(GWI_SOUTH, at.y == TILE - 1) | through(GWI_WEST, at.x == 0);
    return cell | barred << FIRST_BARRED;
}

// One of the three moves that a sweep pulls along.
template <class Cost, Pays PAYS>
struct Pull {
    using Cell = typename Payment<Cost, PAYS>::Cell;
    Payment<Cost, PAYS> payment;
    int direction;
    bool diagonal;
    uint32_t lift; // Multiplying by it takes the move's barred bit to the top.

    __device__ Pull(Payment<Cost, PAYS> paying, int towards, bool is_diagonal)
        : payment(paying), direction(towards), diagonal(is_diagonal),
          lift(1U << (31 - FIRST_BARRED - towards)) {}

    __device__ Cost leaving(Cost cost, Cell cell) const {
        return cost + payment.leaving(cell, diagonal);
    }

    // A barred move costs more than an unreached cell does, so a sweep needs no branch.
    __device__ Cost entering(const Tile<Cost, PAYS> &tile, Cell cell, int slot) const {
        const Cost penalty = Cost{cell.bits * lift & 1U << 31} << (8 * sizeof(Cost) - 32);
        const Cost step = cost_of_entering(tile, payment, cell, slot, direction, diagonal);
        return PAYS == Pays::STEP ? max(penalty, step) : penalty | step;
    }
};

// Where a lane's line of cells starts, in a sweep away from that side.
static __device__ __forceinline__ int first_slot(int side, int lane) {
    const gw_point start = {side == GWI_NORTH || side == GWI_EAST ? TILE - 1 : 0,
                            side == GWI_EAST || side == GWI_SOUTH ? TILE - 1 : 0};
    return slot_of(start) - lane * slot_offset(turned(side, 2));
}

// The warp sweeps away from the straight direction `side` or, if DIAGONAL, from the next one
// clockwise. A lane keeps to one line of cells, and hands its last cost to the lanes beside it. In
// a diagonal sweep each lane is a step behind the last, and wraps round, so that two sweeps in a
// row are one pass from corner to corner.
template <bool DIAGONAL, Pays PAYS, class Cost>
static __device__ __forceinline__ void sweep(Tile<Cost, PAYS> &tile, Payment<Cost, PAYS> payment,
                                             int side) {
    const int lane = static_cast<int>(threadIdx.x % WARP);
    const int line = first_slot(side, lane);
    const int forward = -slot_offset(side);
    const auto slot_at = [&](int step) {
        return line + (DIAGONAL ? (step - lane) & (TILE - 1) : step) * forward;
    };
    const Pull<Cost, PAYS> behind(payment, side, false);
    const Pull<Cost, PAYS> slanting(payment, turned(side, 1), true);
    const Pull<Cost, PAYS> third(payment, turned(side, DIAGONAL ? 2 : -1), !DIAGONAL);
    const auto from_lane_before = [](Cost cost) { return __shfl_up_sync(ALL_LANES, cost, 1); };

    Cost last = tile.costs[slot_at(-1)];
    auto last_cell = tile.cells[slot_at(-1)];
    Cost delayed = 0; // What the lane before offered a step ago.
    if (DIAGONAL)
        delayed =
            from_lane_before(slanting.leaving(tile.costs[slot_at(-2)], tile.cells[slot_at(-2)]));
    Cost cost = tile.costs[slot_at(0)];
    auto cell = tile.cells[slot_at(0)];
#pragma unroll
    for (int step = 0; step < TILE; step++) {
        const Cost before = from_lane_before(slanting.leaving(last, last_cell));
        const Cost other = !DIAGONAL
                               ? __shfl_down_sync(ALL_LANES, third.leaving(last, last_cell), 1)
                           : PAYS == Pays::LEAVING || IS_FINE<PAYS>
                               ? from_lane_before(third.leaving(last, last_cell))
                               : before;
        const Cost next_cost = tile.costs[slot_at(step + 1)];
        const auto next_cell = tile.cells[slot_at(step + 1)];
        cost =
            min(cost, behind.leaving(last, last_cell) + behind.entering(tile, cell, slot_at(step)));
        cost =
            min(cost, (DIAGONAL ? delayed : before) + slanting.entering(tile, cell, slot_at(step)));
        cost = min(cost, other + third.entering(tile, cell, slot_at(step)));
        atomicMin(&tile.costs[slot_at(step)], cost);
        delayed = before;
        last = cost;
        last_cell = cell;
        cost = next_cost;
        cell = next_cell;
    }
}

// The straight sweep at any angle. A blend may take one of its two neighbours from the halo, so the
// sweep starts there, and its outer lanes read it at each step.
template <class Cost>
static __device__ __forceinline__ void blend_from(Tile<Cost, Pays::ANGLE> &tile,
                                                  Payment<Cost, Pays::ANGLE> payment, int side) {
    using Offer = std::make_signed_t<Cost>;
    constexpr Offer NONE = static_cast<Offer>(~Cost{0} >> 1) - 1; // A wall's blend adds 1 to it.
    const int lane = static_cast<int>(threadIdx.x % WARP);
    const int back = slot_offset(side), outward = slot_offset(turned(side, lane == 0 ? 2 : -2));
    int slot = first_slot(side, lane);
    Cost last = tile.costs[slot + back];
    auto last_cell = tile.cells[slot + back];
#pragma unroll 8
    for (int step = 0; step < TILE; step++, slot -= back) {
        const auto cell = tile.cells[slot];
        const Cost known = tile.costs[slot];
        const int end = slot + back + outward;
        const Cost from_halo = tile.costs[end] + payment.leaving(tile.cells[end], true);
        const Cost leaving = last + payment.leaving(last_cell, true);
        const Cost before = __shfl_up_sync(ALL_LANES, leaving, 1);
        const Cost after = __shfl_down_sync(ALL_LANES, leaving, 1);
        const auto offer = [&](int turn, Cost so_far) {
            return gwi_can_move(cell.bits, turned(side, turn))
                       ? static_cast<Offer>(so_far + payment.entering(cell, turn != 0))
                       : NONE;
        };
        const Offer straight = offer(0, last + payment.leaving(last_cell, false));
        const Offer diagonal = min(offer(1, lane == 0 ? from_halo : before),
                                   offer(-1, lane == TILE - 1 ? from_halo : after));
        const Offer blended = blend(straight, diagonal, tile.lightest[slot]);
        last =
            min(min(known, static_cast<Cost>(min(straight, diagonal))), static_cast<Cost>(blended));
        last_cell = cell;
        atomicMin(&tile.costs[slot], last);
    }
}
