// A warp's tile at any angle. A blend may take its two neighbours from two tiles, so the rims hold
// no offers. Instead the sweeps start from the neighbours' rims, and read those at both ends of
// each line, as tile_angles_body.h does on the CPU.
#pragma once

#include "engine/rules/near_lines.h"
#include "warp_tile.cuh"

template <class Cost>
struct BlendCell : CostedCell<Cost> {
    static constexpr Rule RULE = Rule::ANGLES;

    static __device__ BlendCell of(uint32_t cell, float weight, const gwi_steps &steps) {
        return {CostedCell<Cost>::of(cell, weight, steps)};
    }

    // With the least that any blend pays of each step.
    __device__ BlendCell least() const {
        const Cost ahead = this->cost(false), across = this->cost(true);
        return {{this->straight - ahead + GWI_LEAST_OF(ahead),
                 this->slanting - across + GWI_LEAST_OF(across)}};
    }
};

// The warp works out the costs of the lines from a source.
static __device__ void draw_near_lines(const gwi_near_lines &lines) {
    if (lane_index() == 0)
        *gwi_near_cost(lines.costs, {0, 0}) = 0;
    for (int ring = 1; ring <= GWI_NEAR_SOURCE; ring++) {
        __syncwarp();
        for (int i = static_cast<int>(lane_index()); i < 8 * ring; i += WARP) {
            const int side = i % GWI_EDGES * 2, along = i / GWI_EDGES - ring, aside = abs(along);
            const gw_point offset = {ring * gwi_dx(side) + along * gwi_dy(side),
                                     ring * gwi_dy(side) - along * gwi_dx(side)};
            if (gwi_is_near(offset, GWI_NEAR_SOURCE))
                *gwi_near_cost(lines.costs, offset) =
                    gwi_line_cost(&lines, offset, ring, aside, gwi_line_saving(ring, aside));
        }
    }
    __syncwarp();
}

// A lane's cells just outside a tile.
template <class Cost>
struct Frame {
    Cost costs[PARTS];
    BlendCell<Cost> cells[PARTS];
};

// What a warp keeps beside its tile. It is nothing under the other rules.
template <class Cell>
struct Blends {};

template <class Cost>
struct Blends<BlendCell<Cost>> {
    using Cell = BlendCell<Cost>;
    using Offer = std::make_signed_t<Cost>;
    Offer lightest[SMALL * SMALL]; // As in gwi_offers.
    // The cells beyond each edge, with the corners at both ends: their costs, and any part of a
    // diagonal step that they pay.
    Cost leaving[GWI_EDGES][SMALL + 2];

    __device__ __forceinline__ void find_lightest(const Ground &ground, int first) {
#pragma unroll 2
        for (int y = static_cast<int>(lane_index() / SMALL); y < SMALL; y += 2)
            lightest[small_slot(lane_in_half(), y)] =
                static_cast<Offer>(gwi_lightest_step(&ground.steps, ground.arrivals, ground.pitch,
                                                     first + y * ground.pitch + lane_in_half()));
    }

    // As SmallTile::pass(), from the line that lies beyond the edge. A root is slow, so it is taken
    // only if some blend might gain.
    __device__ __forceinline__ bool pass(SmallTile<Cell> &tile, Shares pays, bool by_columns,
                                         Cost last, Cell last_cell) const {
        constexpr auto NONE = static_cast<Offer>(GWI_NO_OFFER >> (64 - 8 * sizeof(Cost)));
        const int edge = edge_of_half(by_columns);
        const Pulls pulls = Pulls::from_beyond<Cell>(edge, edge_slot(edge), true);
        const int stride = by_columns ? 1 : SMALL + 1, onward = lane_index() < SMALL ? 1 : -1;
        const bool is_first = lane_in_half() == 0, is_last = lane_in_half() == SMALL - 1;
        const Cost *end = leaving[by_columns ? (is_last ? 2 : 0) : (is_last ? 1 : 3)] +
                          (onward > 0 ? 0 : SMALL + 1);
        bool changed = false;
#pragma unroll 4
        for (int step = 0; step < SMALL; step++, end += onward) {
            if (step == SMALL / 2)
                __syncwarp();
            const int slot = pulls.slot ^ (step * stride);
            const Cost old = tile.costs[slot], from_end = *end;
            const Cell cell = tile.cells.at(slot, pulls);
            const Offer lightest_step = lightest[slot];
            const auto offer = [&](Cost so_far, bool diagonal, uint32_t lift) {
                return cell.flags(diagonal) * lift >> 31
                           ? static_cast<Offer>(so_far + cell.cost(diagonal) * pays.entered)
                           : NONE;
            };
            const Cost left = last + last_cell.cost(true) * pays.left;
            const Cost before = __shfl_up_sync(ALL_LANES, left, 1);
            const Cost after = __shfl_down_sync(ALL_LANES, left, 1);
            const Offer straight =
                offer(last + last_cell.cost(false) * pays.left, false, pulls.ahead);
            const Offer diagonal = min(offer(is_first ? from_end : before, true, pulls.before),
                                       offer(is_last ? from_end : after, true, pulls.after));
            Offer cost = min(static_cast<Offer>(old), min(straight, diagonal));
            if (__any_sync(ALL_LANES,
                           max(straight, diagonal) - GWI_MOST_SAVING(lightest_step) < cost))
                cost = min(cost, blend(straight, diagonal, static_cast<float>(lightest_step)));
            last = static_cast<Cost>(cost);
            last_cell = cell;
            if (last != old) {
                tile.costs[slot] = last;
                changed = true;
            }
        }
        __syncwarp();
        return __any_sync(ALL_LANES, changed);
    }

    // The tile starts at index `first`. What falls in one sweep may matter to each of the other
    // three, as on an irregular layer.
    __device__ __forceinline__ void settle(SmallTile<Cell> &tile, const Ground &ground, int first,
                                           const Frame<Cost> &frame) {
        const Shares pays = Shares::of<Cell>(ground.steps, ground.backward);
        find_lightest(ground, first);
        const auto left = [&](int part) {
            return frame.costs[part] + frame.cells[part].cost(true) * pays.left;
        };
        for (int part = 0; part < CORNERS; part++)
            leaving[edge_of_half(part == 1)][lane_in_half() + 1] = left(part);
        if (has_corner()) {
            const gw_point corner = outside_cell(CORNERS);
            leaving[corner.y < 0 ? 0 : 2][corner.x + 1] =
                leaving[corner.x < 0 ? 3 : 1][corner.y + 1] = left(CORNERS);
        }
        __syncwarp();
        pass_until_settled(
            [&](bool turned) {
                return pass(tile, pays, turned, turned ? frame.costs[1] : frame.costs[0],
                            turned ? frame.cells[1] : frame.cells[0]);
            },
            warp_min(frame.costs[1]) < warp_min(frame.costs[0]), true);
    }
};
