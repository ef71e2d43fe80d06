// One warp's visit to a tile of a stack's item. It sweeps as warp_tile.cuh does, but keeps what
// each cell's steps cost, so that it serves any weights and costs of either width.
#pragma once

#include "stack_item.cuh"

template <class Cost>
struct StackTile {
    Cost costs[GWI_STACK_TILE_CELLS];
    Cost straight[GWI_STACK_TILE_CELLS], diagonal[GWI_STACK_TILE_CELLS];
    gwi_cell cells[GWI_STACK_TILE_CELLS];

    // 1 if a step pays for the cell that the search leaves, or enters; else 0.
    struct Payment {
        uint32_t leaving, entering;
    };

    // Returns whether any cost fell. The halves keep to their own lines until they pass each other.
    template <bool DIAGONALS>
    __device__ __forceinline__ bool pass(bool by_columns, Payment pays) {
        const int edge = edge_of_half(by_columns), side = 2 * edge, turn = edge < 2 ? -1 : 1;
        const uint32_t ahead = gwi_move_bit(side);
        const uint32_t before = lane_in_half() > 0 ? gwi_move_bit((side + turn) & 7) : 0;
        const uint32_t after = lane_in_half() < SMALL - 1 ? gwi_move_bit((side - turn) & 7) : 0;
        const int first = edge_slot(edge), stride = by_columns ? 1 : SMALL + 1;
        Cost last = costs[first];
        Cost last_straight = straight[first], last_diagonal = diagonal[first];
        bool fell = false;
#pragma unroll
        for (int step = 1; step < SMALL; step++) {
            if (step == SMALL / 2)
                __syncwarp();
            const int slot = first ^ (step * stride);
            const uint32_t cell = cells[slot];
            const Cost old = costs[slot], own_straight = straight[slot];
            Cost cost = old;
            if (cell & ahead)
                cost =
                    min(cost, last + (last_straight * pays.leaving + own_straight * pays.entering));
            if constexpr (DIAGONALS) {
                const Cost leaving = last + last_diagonal * pays.leaving;
                last_diagonal = diagonal[slot];
                const Cost entering = last_diagonal * pays.entering;
                const Cost from_before = __shfl_up_sync(ALL_LANES, leaving, 1) + entering;
                const Cost from_after = __shfl_down_sync(ALL_LANES, leaving, 1) + entering;
                cost = cell & before ? min(cost, from_before) : cost;
                cost = cell & after ? min(cost, from_after) : cost;
            }
            costs[slot] = last = cost;
            last_straight = own_straight;
            fell |= cost != old;
        }
        __syncwarp();
        return __any_sync(ALL_LANES, fell);
    }

    // It ends as SmallTile::settle() does.
    template <bool DIAGONALS>
    __device__ __forceinline__ void settle(Payment pays, bool irregular) {
        for (bool may_end = false, by_columns = false;; by_columns = !by_columns) {
            const bool fell = pass<DIAGONALS>(by_columns, pays);
            if (!fell && may_end)
                return;
            may_end = !fell || !irregular;
        }
    }
};

// Lowers the costs just beyond the tile's edges, and the keys of the tiles that gain. The cost goes
// first, so a warp that has cleared its tile's key either sees the cost or is woken again.
template <class Cost>
static __device__ __forceinline__ void
offer_to_neighbours(const StackItem<Cost> &item, const StackTile<Cost> &tile, gw_point origin) {
#pragma unroll 1
    for (unsigned index = lane_index(); index < GWI_RIM; index += WARP) {
        const gw_point inner = gwi_rim_cell(static_cast<int>(index));
        const gw_point cell = {origin.x + inner.x, origin.y + inner.y};
        const int slot = small_slot(inner.x, inner.y);
        const Cost cost = tile.costs[slot];
        const uint32_t moves =
            cost < UNREACHED<Cost> ? item.place.map.exits[item.index_of(cell)] : 0;
        const int side = static_cast<int>(index / SMALL * 2);
        Cost offers[3] = {}, known[3] = {};
#pragma unroll
        for (int i = 0; i < 3; i++) {
            const int direction = (side + i - 1) & 7;
            if (!gwi_can_move(moves, direction))
                continue;
            const gw_point next = gwi_step(cell, direction);
            offers[i] = cost + item.step_cost(cell, next, direction);
            known[i] = atomicMin(item.cost_at(next), offers[i]);
        }
#pragma unroll
        for (int i = 0; i < 3; i++)
            if (offers[i] < known[i])
                atomicMin(item.key_at(gwi_step(cell, (side + i - 1) & 7)), offers[i]);
    }
}

template <class Cost>
static __device__ __forceinline__ void visit_stack_tile(const StackItem<Cost> &item,
                                                        gw_point origin) {
    constexpr int EACH = GWI_STACK_TILE_CELLS / WARP;
    StackTile<Cost> &tile = dynamic_shared<StackTile<Cost>>()[threadIdx.x / WARP];
    const gwi_steps steps = item.place.map.steps;
    Cost *const costs = item.cost_at(origin) + lane_index();
    const int x = lane_in_half(), first_row = static_cast<int>(lane_index() / SMALL);
    Cost loaded[EACH];
#pragma unroll
    for (int i = 0; i < EACH; i++)
        loaded[i] = load_fresh(costs + i * WARP);
#pragma unroll
    for (int i = 0; i < EACH; i++) {
        const int y = first_row + 2 * i, slot = small_slot(x, y);
        const gw_point cell = {origin.x + x, origin.y + y};
        const float weight = item.weight_at(cell);
        tile.cells[slot] = static_cast<gwi_cell>(item.cell_at(cell));
        tile.straight[slot] = rounded<Cost>(weight, steps.straight);
        tile.diagonal[slot] = rounded<Cost>(weight, steps.diagonal);
        tile.costs[slot] = loaded[i];
    }
    __syncwarp();
    const typename StackTile<Cost>::Payment pays = {(item.payer() & GWI_PAYS_LEFT) != 0,
                                                    (item.payer() & GWI_PAYS_ENTERED) != 0};
    if (item.work.moves == GW_MOVES_FOUR)
        tile.template settle<false>(pays, item.work.irregular);
    else
        tile.template settle<true>(pays, item.work.irregular);

    // A step from a cell as dear as this may have been dropped as unreached.
    const Cost ceiling = UNREACHED<Cost> - static_cast<Cost>(item.dearest_step());
    bool overflowed = false;
#pragma unroll
    for (int i = 0; i < EACH; i++) {
        const Cost cost = tile.costs[small_slot(x, first_row + 2 * i)];
        if (cost < loaded[i])
            atomicMin(costs + i * WARP, cost);
        overflowed |= cost >= ceiling && item.is_within_limit(cost);
    }
    if (overflowed)
        atomicOr(&item.place.overflowed, 1U);
    offer_to_neighbours(item, tile, origin);
    __syncwarp();
}
