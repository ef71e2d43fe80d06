// Follows a warp's path back through the tile that it has just settled, and writes it down as runs
// of steps.
#pragma once

#include "warp_visit.cuh"

template <class Cell, bool HELPED>
struct Trace {
    using Cost = typename Cell::Cost;
    const WarpMemory<Cost, HELPED> &memory;
    const WarpShared<Cell> &shared;
    const gwi_warp_work &work = memory.work;
    // Every lane has a copy of these until keep_progress().
    gwi_position traced = memory.search.traced;
    int32_t heading = memory.search.heading, drift = memory.search.drift;
    uint32_t run_steps = memory.search.run_steps;
    gwi_warp_answer answer = memory.search.answer;

    // Of a cell of the tile, or one just outside it.
    __device__ __forceinline__ Cost cost_at(int x, int y) const {
        const int column = int{x >= 0} + int{x >= SMALL}, row = int{y >= 0} + int{y >= SMALL};
        if (column == 1 && row == 1)
            return shared.tile.costs[small_slot(x, y)];
        return shared.halo[column == 1 ? row * SMALL + x
                           : row == 1  ? (3 - column) * SMALL + y
                                       : GWI_RIM + 3 * row + column];
    }

    __device__ __forceinline__ int index_of_traced() const {
        return gwi_position_y(traced) * work.pitch + gwi_position_x(traced);
    }

    // Whether a best way to the traced cell comes from its neighbour in that direction. Only the
    // cells of the tile are in shared memory, and only what their own steps cost.
    __device__ __forceinline__ bool is_optimal(int x, int y, int direction) const {
        const int at = index_of_traced(), dx = gwi_dx(direction), dy = gwi_dy(direction);
        const Cost step = shared.tile.costs[small_slot(x, y)] - cost_at(x + dx, y + dy);
        if constexpr (Cell::RULE == Rule::STEPS) {
            const float own = gwi_arrival_cost(&work.steps, work.pitch, at, direction, false);
            return gwi_can_move(__ldg(work.entries + at), direction) &
                   (step == rounded<Cost>(own, work.steps.straight));
        } else {
            const bool diagonal = direction % 2 != 0;
            const Cell cell = shared.tile.cells.items[small_slot(x, y)];
            if (if_legal(Cost{0}, cell, diagonal, Cell::lift(direction)) != 0)
                return false;
            if (!Shares::of<Cell>(work.steps, false).left)
                return step == cell.cost(diagonal);
            const Cost left =
                static_cast<unsigned>((x + dx) | (y + dy)) < SMALL
                    ? shared.tile.cells.items[small_slot(x + dx, y + dy)].cost(diagonal)
                    : rounded<Cost>(__ldg(work.steps.weights + at + dy * work.pitch + dx),
                                    diagonal ? work.steps.diagonal : work.steps.straight);
            return step == left + cell.cost(diagonal);
        }
    }

    // The step back from the traced cell, or -1 if it was come to by a link. On the grid, eight
    // lanes each try one direction.
    __device__ __forceinline__ int step_back(int x, int y) {
        if constexpr (Cell::RULE == Rule::ANGLES) {
            uint64_t around[GWI_DIRECTIONS];
#pragma unroll
            for (int d = 0; d < GWI_DIRECTIONS; d++) {
                const Cost cost = cost_at(x + gwi_dx(d), y + gwi_dy(d));
                around[d] = cost < NO_COST<Cost> ? cost : GWI_NO_COST;
            }
            const gwi_offers offers = gwi_offers_to(&work.steps, work.entries, work.pitch,
                                                    index_of_traced(), false, around);
            const uint8_t bearing = gwi_bearing(&offers, cost_at(x, y));
            return bearing ? gwi_follow_bearing(bearing, &drift) : -1;
        } else {
            const uint32_t optimal = __ballot_sync(
                ALL_LANES, is_optimal(x, y, static_cast<int>(lane_index() % GWI_DIRECTIONS)));
            return optimal ? gwi_canonical_direction(optimal, heading) : -1;
        }
    }

    __device__ __forceinline__ uint8_t *path() const {
        return reinterpret_cast<uint8_t *>(work.paths + size_t{memory.warp} * work.path_words);
    }

    __device__ __forceinline__ void add_byte(uint32_t byte) {
        if (lane_index() == 0 && answer.runs < work.path_words * 4)
            path()[answer.runs] = static_cast<uint8_t>(byte);
        answer.runs++;
    }

    __device__ __forceinline__ void end_run() {
        if (run_steps > 0)
            add_byte((run_steps - 1) << 3 | static_cast<uint32_t>(heading));
        run_steps = 0;
    }

    // Goes back along the first link that offered the traced cell its cost.
    __device__ void trace_link(Cost cost) {
        const gwi_link *const all = work.links.lists[1].items;
        const gwi_link *link = gwi_links_at(&work.links, true, gwi_point_of(traced)).first;
        while (memory.offer_of_link(static_cast<uint32_t>(link - all)) != cost)
            link++;
        end_run();
        add_byte(GWI_LINK_RUN);
        for (int shift = 0; shift < 32; shift += 8)
            add_byte(link->there >> shift);
        answer.waypoints++;
        heading = GWI_NORTH;
        traced = link->there;
    }

    // Follows the path back until it leaves the tile.
    __device__ __forceinline__ void trace_tile() {
        const gwi_position tile = tile_of(traced), source = memory.search.ends.source;
        while (traced != source && tile_of(traced) == tile) {
            const int x = gwi_position_x(traced) % SMALL, y = gwi_position_y(traced) % SMALL;
            const int direction = step_back(x, y);
            if (direction < 0) {
                trace_link(cost_at(x, y));
                continue;
            }
            const bool turns = direction != heading;
            answer.waypoints += turns || run_steps == 0;
            if (turns || run_steps == GWI_LONGEST_RUN)
                end_run();
            heading = direction;
            run_steps++;
            if constexpr (!Cell::IS_FINE)
                answer.diagonal_weight +=
                    direction % 2 ? gwi_weight(shared.tile.cells.items[small_slot(x, y)].bits) : 0;
            else if (!has_weights<Cell>(work.steps.weights) && direction % 2)
                answer.diagonal_weight += gwi_weight(__ldg(work.cells + index_of_traced()));
            traced = gwi_position_step(traced, direction, 1);
        }
    }

    // Moves the finished path to the list of all the runs. False if either list is too short.
    __device__ __forceinline__ bool deliver_path() {
        end_run();
        const uint32_t words = (answer.runs + 3) / 4;
        if (words > work.path_words)
            return false;
        Wide first = 0;
        if (lane_index() == 0) {
            first = atomicAdd(&work.tally->run_words, Wide{words});
            for (uint32_t i = answer.runs; i < 4 * words; i++)
                path()[i] = 0;
        }
        first = from_lane(first, 0);
        __syncwarp();
        if (first + words > work.run_words)
            return false;
        for (uint32_t i = lane_index(); i < words; i += WARP)
            work.runs[first + i] = reinterpret_cast<const uint32_t *>(path())[i];
        answer.first_word = static_cast<uint32_t>(first);
        return true;
    }

    __device__ __forceinline__ void keep_progress() const {
        __syncwarp();
        if (lane_index() == 0) {
            memory.search.traced = traced;
            memory.search.heading = heading;
            memory.search.drift = drift;
            memory.search.run_steps = run_steps;
            memory.search.answer = answer;
        }
        __syncwarp();
    }
};
