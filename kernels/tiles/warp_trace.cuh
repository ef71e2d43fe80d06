// Follows a warp's canonical path back through the tile that it has just settled, and writes it
// down as runs of steps.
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
    int32_t heading = memory.search.heading;
    uint32_t run_steps = memory.search.run_steps;
    gwi_warp_answer answer = memory.search.answer;

    // What a step from a cell of the tile, or just outside it, has cost by the time that it leaves.
    __device__ __forceinline__ Cost cost_leaving(int x, int y, bool diagonal, bool legal) const {
        const int column = int{x >= 0} + int{x >= SMALL}, row = int{y >= 0} + int{y >= SMALL};
        const bool pays = Shares::of<Cell>(work.steps, false).left != 0;
        if (column == 1 && row == 1)
            return shared.tile.costs[small_slot(x, y)] +
                   (pays ? shared.tile.cells[small_slot(x, y)].cost(diagonal) : 0);
        const Cost cost = shared.halo[column == 1 ? row * SMALL + x
                                      : row == 1  ? (3 - column) * SMALL + y
                                                  : GWI_RIM + 3 * row + column];
        if (!pays || !legal)
            return cost;
        const float weight =
            __ldg(work.steps.weights + first_cell_of(work, tile_of(traced)) + y * work.pitch + x);
        return cost + rounded<Cost>(weight, diagonal ? work.steps.diagonal : work.steps.straight);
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

    // Follows the canonical path back until it leaves the tile. Eight lanes each try one direction.
    __device__ __forceinline__ void trace_tile() {
        const gwi_position tile = tile_of(traced), source = memory.search.ends.source;
        const int own = static_cast<int>(lane_index() % GWI_DIRECTIONS);
        const bool diagonal = own % 2 != 0;
        while (traced != source && tile_of(traced) == tile) {
            const int x = gwi_position_x(traced) % SMALL, y = gwi_position_y(traced) % SMALL;
            const Cell cell = shared.tile.cells[small_slot(x, y)];
            const Cost cost = shared.tile.costs[small_slot(x, y)];
            const bool legal = if_legal(Cost{0}, cell, diagonal, Cell::lift(own)) == 0;
            const Cost offer = cost_leaving(x + gwi_dx(own), y + gwi_dy(own), diagonal, legal) +
                               cell.cost(diagonal);
            const uint32_t optimal = __ballot_sync(ALL_LANES, legal && offer == cost);
            if (!optimal) {
                trace_link(cost);
                continue;
            }
            const int direction = gwi_canonical_direction(optimal, heading);
            const bool turns = direction != heading;
            answer.waypoints += turns || run_steps == 0;
            if (turns || run_steps == GWI_LONGEST_RUN)
                end_run();
            heading = direction;
            run_steps++;
            if constexpr (!Cell::IS_FINE)
                answer.diagonal_weight += direction % 2 ? gwi_weight(cell.bits) : 0;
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
            memory.search.run_steps = run_steps;
            memory.search.answer = answer;
        }
        __syncwarp();
    }
};
