// One warp's visit to a tile of a stack's item. It settles the tile as a batch's warp does, but all
// the item's costs are kept, and not only the rims.
#pragma once

#include "stack_item.cuh"
#include "warp_angles.cuh"
#include "warp_steps.cuh"

template <class Cell>
struct StackTile : Blends<Cell> {
    SmallTile<Cell> tile;
};

// Lowers the costs just beyond the tile's edges, and the keys of the tiles that gain. The cost goes
// first, so a warp that has cleared its tile's key either sees the cost or is woken again. At any
// angle a neighbour must work out its own gains, so it is woken if the best of blends would gain.
template <class Cell>
static __device__ __forceinline__ void
offer_to_neighbours(const StackItem<Cell> &item, const SmallTile<Cell> &tile, gw_point origin) {
    using Cost = typename Cell::Cost;
#pragma unroll 1
    for (unsigned index = lane_index(); index < GWI_RIM; index += WARP) {
        const gw_point inner = gwi_rim_cell(static_cast<int>(index));
        const gw_point cell = {origin.x + inner.x, origin.y + inner.y};
        const Cost cost = tile.costs[small_slot(inner.x, inner.y)];
        const uint32_t moves = cost < NO_COST<Cost> ? item.place.map.exits[item.index_of(cell)] : 0;
        const int side = static_cast<int>(index / SMALL * 2);
        Cost offers[3] = {}, known[3] = {};
#pragma unroll
        for (int i = 0; i < 3; i++) {
            const int direction = (side + i - 1) & 7;
            if (!gwi_can_move(moves, direction))
                continue;
            const gw_point next = gwi_step(cell, direction);
            const Cost step = item.arrival_cost(next, direction ^ 4);
            offers[i] = cost + (item.BLENDS ? GWI_LEAST_OF(step) : step);
            known[i] = item.BLENDS ? load_fresh(item.cost_at(next))
                                   : atomicMin(item.cost_at(next), offers[i]);
        }
#pragma unroll
        for (int i = 0; i < 3; i++)
            if (offers[i] < known[i])
                atomicMin(item.key_at(gwi_step(cell, (side + i - 1) & 7)), offers[i]);
    }
}

template <class Cell>
static __device__ __forceinline__ void settle_stack_tile(const StackItem<Cell> &item,
                                                         StackTile<Cell> &shared,
                                                         const Ground &ground, gw_point origin) {
    using Cost = typename Cell::Cost;
    const Shares pays = Shares::of<Cell>(ground.steps, ground.backward);
    if constexpr (Cell::RULE == Rule::ANGLES) {
        Frame<Cost> frame = {};
#pragma unroll
        for (int part = 0; part < PARTS; part++) {
            const gw_point outside = outside_cell(part);
            const gw_point cell = {origin.x + outside.x, origin.y + outside.y};
            const bool exists = item.contains(cell);
            frame.costs[part] = exists ? load_fresh(item.cost_at(cell)) : NO_COST<Cost>;
            frame.cells[part] = Cell::of(0, exists ? item.weight_at(cell) : 0, ground.steps);
        }
        shared.settle(shared.tile, ground, item.index_of(origin), frame);
    } else {
        const bool is_straight = Cell::RULE == Rule::CELLS && item.work.moves == GW_MOVES_FOUR;
        pass_until_settled(
            [&](bool turned) {
                const Pulls pulls = Pulls::of_sweep<Cell>(turned);
                return is_straight ? shared.tile.template pass<false>(pulls, pays, turned)
                                   : shared.tile.template pass<true>(pulls, pays, turned);
            },
            false, item.work.irregular);
    }
}

template <class Cell>
static __device__ __forceinline__ void visit_stack_tile(const StackItem<Cell> &item,
                                                        gw_point origin) {
    using Cost = typename Cell::Cost;
    constexpr int EACH = GWI_STACK_TILE_CELLS / WARP;
    StackTile<Cell> &shared = dynamic_shared<StackTile<Cell>>()[threadIdx.x / WARP];
    SmallTile<Cell> &tile = shared.tile;
    const gwi_steps steps = item.place.map.steps;
    const Ground ground = {item.place.map.cells, item.place.map.exits, steps, steps,
                           item.work.pitch,      item.work.backward,   false};
    Cost *const costs = item.cost_at(origin) + lane_index();
    const int x = lane_in_half(), first_row = static_cast<int>(lane_index() / SMALL);
    Cost loaded[EACH];
#pragma unroll
    for (int i = 0; i < EACH; i++)
        loaded[i] = load_fresh(costs + i * WARP);
    tile.cells.load(ground, item.index_of(origin));
#pragma unroll
    for (int i = 0; i < EACH; i++)
        tile.costs[small_slot(x, first_row + 2 * i)] = loaded[i];
    __syncwarp();
    settle_stack_tile(item, shared, ground, origin);

    // A step from a cell as dear as this may have been dropped as unreached.
    const Cost ceiling = NO_COST<Cost> - static_cast<Cost>(item.dearest_step());
    bool overflowed = false;
#pragma unroll
    for (int i = 0; i < EACH; i++) {
        Cost &cost = tile.costs[small_slot(x, first_row + 2 * i)];
        overflowed |= cost >= ceiling && item.is_within_limit(cost);
        if (cost < loaded[i])
            atomicMin(costs + i * WARP, cost);
        else if (item.BLENDS) // Only a cell that has fallen wakes a neighbour.
            cost = NO_COST<Cost>;
    }
    if (overflowed)
        atomicOr(&item.place.overflowed, 1U);
    if (item.BLENDS) {
        __threadfence_block();
        __syncwarp();
    }
    offer_to_neighbours(item, tile, origin);
    __syncwarp();
}
