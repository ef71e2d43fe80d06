// A block's view of the item that it has in hand.
#pragma once

#include "stack_work.h"

#include "warp_tile.cuh"

template <class Cell>
struct StackItem {
    using Cost = typename Cell::Cost;
    static constexpr bool BLENDS = Cell::RULE == Rule::ANGLES;
    const gwi_stack_work &work;
    gwi_stack_place
        &place; // In shared memory. Between two barriers, the first thread may write it.

    template <class T>
    __device__ T *own(T *all) const {
        return all + blockIdx.x * gwi_stack_area(&work);
    }

    __device__ Cost *costs() const {
        return own(static_cast<Cost *>(work.own_costs));
    }

    __device__ unsigned warps() const {
        return blockDim.x / WARP;
    }

    __device__ Cost *keys() const {
        return static_cast<Cost *>(work.own_keys) + size_t{blockIdx.x} * warps() * work.keys_each;
    }

    __device__ Cost *cost_at(gw_point cell) const {
        const auto x = static_cast<unsigned>(cell.x), y = static_cast<unsigned>(cell.y);
        return costs() + (y / SMALL * work.across + x / SMALL) * GWI_STACK_TILE_CELLS +
               y % SMALL * SMALL + x % SMALL;
    }

    // The lowest cost that the cell's tile has been offered since its last visit. The warps are a
    // power of two in number.
    __device__ Cost *key_at(gw_point cell) const {
        const unsigned tile = static_cast<unsigned>(cell.y) / SMALL * gwi_stack_key_pitch(&work) +
                              static_cast<unsigned>(cell.x) / SMALL;
        return keys() + (tile & (warps() - 1)) * work.keys_each + (tile >> __popc(warps() - 1));
    }

    // Has a cell's tile visited, and at any angle those that have the cell in their frames.
    __device__ void wake(gw_point cell, Cost cost) const {
        atomicMin(key_at(cell), cost);
        for (int d = 0; BLENDS && d < GWI_DIRECTIONS; d++)
            if (contains(gwi_step(cell, d)) && key_at(gwi_step(cell, d)) != key_at(cell))
                atomicMin(key_at(gwi_step(cell, d)), cost);
    }

    __device__ int index_of(gw_point cell) const {
        return cell.y * work.pitch + cell.x;
    }

    __device__ bool contains(gw_point cell) const {
        return static_cast<unsigned>(cell.x) < static_cast<unsigned>(work.width) &&
               static_cast<unsigned>(cell.y) < static_cast<unsigned>(work.height);
    }

    __device__ uint32_t cell_at(gw_point cell) const {
        return place.map.cells[index_of(cell)];
    }

    __device__ float weight_at(gw_point cell) const {
        const float *weights = place.map.steps.weights;
        return weights ? weights[index_of(cell)] : static_cast<float>(gwi_weight(cell_at(cell)));
    }

    // What the search pays to come to a cell from its neighbour in that direction.
    __device__ Cost arrival_cost(gw_point to, int direction) const {
        if constexpr (Cell::RULE == Rule::STEPS)
            return rounded<Cost>(gwi_arrival_cost(&place.map.steps, work.pitch, index_of(to),
                                                  direction, work.backward),
                                 place.map.steps.straight);
        const gw_point from = gwi_step(to, direction);
        const gwi_length length =
            direction & 1 ? place.map.steps.diagonal : place.map.steps.straight;
        return (payer() & GWI_PAYS_LEFT ? rounded<Cost>(weight_at(from), length) : 0) +
               (payer() & GWI_PAYS_ENTERED ? rounded<Cost>(weight_at(to), length) : 0);
    }

    __device__ gwi_payer payer() const {
        return gwi_payer_of(place.map.steps.mean, work.backward);
    }

    __device__ Wide dearest_step() const {
        return gwi_fine_step_cost(&place.map.steps, place.map.heaviest, place.map.heaviest, 1,
                                  false);
    }

    // Whether a best way from a reached cell to a source starts in that direction.
    __device__ bool is_optimal(gw_point cell, Cost cost, int direction) const {
        const gw_point next = gwi_step(cell, direction);
        return gwi_can_move(cell_at(cell), direction) &&
               load_fresh(cost_at(next)) + arrival_cost(cell, direction) == cost;
    }

    __device__ bool is_within_limit(Cost cost) const {
        return cost < NO_COST<Cost> && cost <= place.map.limit;
    }

    __device__ const gw_point *points() const {
        return work.points + size_t{place.item} * work.points_each;
    }

    __device__ uint32_t cell_count() const {
        return static_cast<uint32_t>(work.width * work.height);
    }
};
