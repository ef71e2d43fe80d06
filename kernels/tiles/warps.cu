// A batch on any map, with a warp to each query. The warp runs the search of tile_search.h alone:
// it visits the tile that has been offered the lowest f, and offers what its edges gain to its
// neighbours. Only the rims are stored, and a visit works the tile's inside out again from its rim.
// That takes a quarter of the memory, and the trace gets each tile in shared memory the same way.
#include "warps.h"

#include "warp_visit.cuh"

namespace {

constexpr unsigned WARPS = GWI_WARPS_PER_BLOCK, THREADS = WARPS * WARP;

// One warp's queries, one after another.
template <class Cell>
struct Solver {
    using Cost = typename Cell::Cost;
    WarpMemory<Cost> memory;
    WarpShared<Cell> &shared;
    const gwi_warp_work &work;

    // ---- Targets: the open cells within reach of the goal

    // Each lane has eight of a tile's cells.
    static __device__ gwi_position own_cell(gwi_position tile, int i) {
        return tile * SMALL +
               gwi_position_at(lane_in_half(), static_cast<int>(lane_index() / SMALL) + 2 * i);
    }

    __device__ bool is_within_reach(gwi_position cell) const {
        const int across = gwi_position_x(cell) - gwi_position_x(shared.ends.goal);
        const int down = gwi_position_y(cell) - gwi_position_y(shared.ends.goal);
        return across * across + down * down <= work.reach;
    }

    __device__ bool may_hold_targets(gwi_position tile) const {
        const gwi_heuristic &box = shared.heuristic;
        const int x = gwi_position_x(tile), y = gwi_position_y(tile);
        return x >= box.left / SMALL && x <= box.right / SMALL && y >= box.top / SMALL &&
               y <= box.bottom / SMALL;
    }

    // The best is the cheapest, and then the first by y and x.
    __device__ void note_targets(gwi_position tile) {
        gwi_warp_answer &answer = memory.answer;
        Cost best = static_cast<Cost>(answer.cost);
        gwi_position end = answer.end;
#pragma unroll 1
        for (int i = 0; i < SMALL / 2; i++) {
            const gwi_position cell = own_cell(tile, i);
            const Cost cost = shared.tile.costs[slot_of(cell)];
            if (is_within_reach(cell) && (cost < best || (cost == best && cell < end))) {
                best = cost;
                end = cell;
            }
        }
        answer.cost = warp_min(best);
        answer.end = warp_min(best == answer.cost ? end : GWI_NOWHERE);
    }

    // ---- Choosing landmarks, as landmark_choice.c does. Each lane weighs up one table.

    __device__ void load_for_landmarks(gwi_position tile, bool backward) const {
        shared.tile.load(backward ? work.cells : work.entries, work.steps.weights,
                         work.landmarks.steps, first_cell_of(work, tile), work.pitch);
    }

    __device__ int32_t narrow_cost_at(int slot) const {
        return static_cast<int32_t>(min(shared.tile.costs[slot], Cost{GWI_NO_NARROW_COST}));
    }

    // Raises this lane's offset for the targets in one tile. False if it has none.
    __device__ bool add_target_tile(gwi_position tile, int32_t &offset) const {
        load_for_landmarks(tile, true);
        bool any = false;
#pragma unroll 1
        for (int i = 0; i < SMALL / 2; i++) {
            const gwi_position cell = own_cell(tile, i);
            if (is_within_reach(cell) &&
                work.cells[gwi_position_y(cell) * work.pitch + gwi_position_x(cell)]) {
                shared.tile.costs[slot_of(cell)] = 0;
                any = true;
            }
        }
        __syncwarp();
        any = __any_sync(ALL_LANES, any);
        if (!any || !work.has_landmarks)
            return any;
        shared.tile.settle(lane_table().sweeps, Shares::of<Cell>(work.steps, true), false,
                           work.irregular);
        const int own = static_cast<int>(lane_index());
        const uint32_t *table = work.landmarks.items[own];
        const size_t first = gwi_rim_index(work.width, gwi_point_of(tile * SMALL));
#pragma unroll 4
        for (int i = 0; table && i < GWI_RIM; i += 4) {
            const uint4 loaded = __ldg(reinterpret_cast<const uint4 *>(table + first + i));
            const uint32_t four[4] = {loaded.x, loaded.y, loaded.z, loaded.w};
            for (int k = 0; k < 4; k++) {
                const gw_point cell = gwi_rim_cell(i + k);
                offset = max(offset, gwi_potential(four[k], own) -
                                         narrow_cost_at(small_slot(cell.x, cell.y)));
            }
        }
        return true;
    }

    // The index in a table of the cell of the source's rim that is cheapest to reach.
    __device__ size_t nearest_rim_cell() const {
        const gwi_position source = shared.ends.source;
        load_for_landmarks(tile_of(source), false);
        if (lane_index() == 0)
            shared.tile.costs[slot_of(source)] = 0;
        __syncwarp();
        shared.tile.settle(lane_table().sweeps, Shares::of<Cell>(work.steps, false), false,
                           work.irregular);
        const int row = edge_of_half(false), column = edge_of_half(true);
        const int32_t in_row = narrow_cost_at(edge_slot(row));
        const int32_t lowest = min(in_row, narrow_cost_at(edge_slot(column)));
        const int index = (in_row == lowest ? row : column) * SMALL + lane_in_half();
        return gwi_rim_index(work.width, gwi_point_of(source)) +
               from_lane(index, first_lane(lowest == warp_min(lowest)));
    }

    // So that a visit needs no branch, every turn gets a table of its own kind, or else any table
    // with an offset that makes it say nothing.
    __device__ void choose_landmarks(int32_t offset) const {
        static_assert(GWI_MOST_GRID_LANDMARKS == WARP);
        const size_t near_source = nearest_rim_cell();
        const int own = static_cast<int>(lane_index());
        const uint32_t *table = work.landmarks.items[own];
        int32_t shortfall = table ? offset - gwi_potential(table[near_source], own) : INT32_MAX;
        const int any = first_lane(table != nullptr);
        for (int turn = 0; turn < GWI_CHOSEN_LANDMARKS; turn++) {
            const int32_t bid = own % 2 == turn % 2 ? shortfall : INT32_MAX, best = warp_min(bid);
            const int winner = first_lane(bid == best);
            if (own == (best < INT32_MAX ? winner : any)) {
                shared.landmarks.tables[turn] = table;
                shared.landmarks.offsets[turn] = best < INT32_MAX ? offset : GWI_NO_NARROW_COST;
                shortfall = best < INT32_MAX ? INT32_MAX : shortfall;
            }
        }
        __syncwarp();
    }

    // False if there are no targets.
    __device__ bool survey_targets() const {
        const gwi_heuristic &box = shared.heuristic;
        const uint32_t row = shared.ends.link_row;
        int32_t offset =
            row ? work.link_potentials[(row - 1) * WARP + lane_index()] : -GWI_NO_NARROW_COST;
        bool any = false;
        for (int y = box.top / SMALL; y <= box.bottom / SMALL; y++)
            for (int x = box.left / SMALL; x <= box.right / SMALL; x++)
                any |= add_target_tile(gwi_position_at(x, y), offset);
        if (any && work.has_landmarks)
            choose_landmarks(offset);
        return any;
    }

    // ---- The trace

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
        const float weight = __ldg(
            work.steps.weights + first_cell_of(work, tile_of(memory.traced)) + y * work.pitch + x);
        return cost + rounded<Cost>(weight, diagonal ? work.steps.diagonal : work.steps.straight);
    }

    __device__ __forceinline__ uint8_t *path() const {
        return reinterpret_cast<uint8_t *>(work.paths + size_t{memory.warp} * work.path_words);
    }

    __device__ __forceinline__ void add_byte(uint32_t byte) {
        if (lane_index() == 0 && memory.answer.runs < work.path_words * 4)
            path()[memory.answer.runs] = static_cast<uint8_t>(byte);
        memory.answer.runs++;
    }

    __device__ __forceinline__ void end_run() {
        if (memory.run_steps > 0)
            add_byte((memory.run_steps - 1) << 3 | static_cast<uint32_t>(memory.heading));
        memory.run_steps = 0;
    }

    // Goes back along the first link that offered the traced cell its cost.
    __device__ void trace_link(Cost cost) {
        const gwi_link *const all = work.links.lists[1].items;
        const gwi_link *link = gwi_links_at(&work.links, true, gwi_point_of(memory.traced)).first;
        while (memory.offer_of_link(static_cast<uint32_t>(link - all)) != cost)
            link++;
        end_run();
        add_byte(GWI_LINK_RUN);
        for (int shift = 0; shift < 32; shift += 8)
            add_byte(link->there >> shift);
        memory.answer.waypoints++;
        memory.heading = GWI_NORTH;
        memory.traced = link->there;
    }

    // Follows the canonical path back until it leaves the tile. Eight lanes each try one direction.
    __device__ __forceinline__ void trace_tile() {
        const gwi_position tile = tile_of(memory.traced), source = shared.ends.source;
        const int own = static_cast<int>(lane_index() % GWI_DIRECTIONS);
        const bool diagonal = own % 2 != 0;
        while (memory.traced != source && tile_of(memory.traced) == tile) {
            const int x = gwi_position_x(memory.traced) % SMALL,
                      y = gwi_position_y(memory.traced) % SMALL;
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
            const int direction = gwi_canonical_direction(optimal, memory.heading);
            const bool turns = direction != memory.heading;
            memory.answer.waypoints += turns || memory.run_steps == 0;
            if (turns || memory.run_steps == GWI_LONGEST_RUN)
                end_run();
            memory.heading = direction;
            memory.run_steps++;
            if constexpr (!Cell::IS_FINE)
                memory.answer.diagonal_weight += direction % 2 ? gwi_weight(cell.bits) : 0;
            memory.traced = gwi_position_step(memory.traced, direction, 1);
        }
    }

    // Moves the finished path to the list of all the runs. False if either list is too short.
    __device__ __forceinline__ bool deliver_path() {
        end_run();
        const uint32_t words = (memory.answer.runs + 3) / 4;
        if (words > work.path_words)
            return false;
        Wide first = 0;
        if (lane_index() == 0) {
            first = atomicAdd(&work.tally->run_words, Wide{words});
            for (uint32_t i = memory.answer.runs; i < 4 * words; i++)
                path()[i] = 0;
        }
        first = from_lane(first, 0);
        __syncwarp();
        if (first + words > work.run_words)
            return false;
        for (uint32_t i = lane_index(); i < words; i += WARP)
            work.runs[first + i] = reinterpret_cast<const uint32_t *>(path())[i];
        memory.answer.first_word = static_cast<uint32_t>(first);
        return true;
    }

    // ---- Queries

    // Puts the query in hand into shared memory.
    __device__ __forceinline__ void read_query() const {
        __syncwarp();
        if (lane_index() == 0) {
            const gwi_warp_query ends = shared.ends = work.queries[memory.query];
            const gw_point goal = gwi_point_of(ends.goal);
            shared.heuristic = {max(goal.x - work.radius, 0),
                                max(goal.y - work.radius, 0),
                                min(goal.x + work.radius, work.width - 1),
                                min(goal.y + work.radius, work.height - 1),
                                work.straight,
                                work.saving,
                                ends.cap};
        }
        __syncwarp();
    }

    // False if none is left for this warp in this launch. Until a target is met, the answer's cost
    // is the limit.
    __device__ __forceinline__ bool take_query() {
        uint32_t ticket = work.count;
        if (lane_index() == 0 && memory.warp < work.takers && !memory.is_crowded())
            ticket = atomicAdd(&work.tally->tickets, 1U);
        memory.query = from_lane(ticket, 0);
        if (memory.query >= work.count)
            return false;
        read_query();
        memory.phase = GWI_WARP_SEARCHING;
        memory.near_horizon = work.brim == 0;
        memory.heading = GWI_NORTH;
        memory.run_steps = 0;
        memory.answer = {work.limit, GWI_WARP_NO_PATH, GWI_NOWHERE, 0, 0, 1, 0};
        if (!survey_targets()) {
            memory.answer.outcome = GWI_WARP_GOAL_BLOCKED;
            return true;
        }
        uint32_t entry = 0;
        memory.add_tiles(lane_index() == 0, tile_of(shared.ends.source), entry);
        memory.offer(lane_index() == 0 ? 0 : NO_KEY, tile_of(shared.ends.source), entry);
        return true;
    }

    // Makes one visit, for the search or the trace. Returns whether the query has its answer.
    __device__ __forceinline__ bool advance() {
        gwi_warp_answer &answer = memory.answer;
        gwi_position tile = GWI_NOWHERE;
        if (memory.phase == GWI_WARP_SEARCHING)
            tile = memory.take_best(key_for(static_cast<Cost>(answer.cost)));
        if (tile == GWI_NOWHERE) {
            if (answer.end == GWI_NOWHERE) {
                if (memory.near_horizon && answer.outcome == GWI_WARP_NO_PATH)
                    answer.outcome = GWI_WARP_TOO_DEAR;
                return true;
            }
            answer.outcome = GWI_WARP_FOUND;
            if (!work.runs)
                return true;
            memory.traced = memory.phase == GWI_WARP_SEARCHING ? answer.end : memory.traced;
            memory.phase = GWI_WARP_TRACING;
            tile = tile_of(memory.traced);
        }
        Visit<Cell> visit(memory, shared, tile);
        if (memory.phase == GWI_WARP_SEARCHING) {
            if (may_hold_targets(tile))
                note_targets(tile);
            if (visit.offer(static_cast<Cost>(answer.cost)))
                return false;
        } else {
            visit.keep_halo();
            trace_tile();
            if (memory.traced != shared.ends.source)
                return false;
            if (deliver_path())
                return true;
        }
        answer.outcome = GWI_WARP_UNFINISHED;
        return true;
    }
};

template <class Cell>
__device__ __forceinline__ void answer_by_tiles(const gwi_warp_work &work) {
    __shared__ WarpShared<Cell> all[WARPS];
    if (threadIdx.x < WARP)
        lane_table().fill<Cell>(work.pitch);
    __syncthreads();
    const uint32_t warp = (blockIdx.x * THREADS + threadIdx.x) / WARP;
    if (warp >= work.warps)
        return;
    Solver<Cell> solver = {{work.states[warp], work, warp}, all[threadIdx.x / WARP], work};
    auto &memory = solver.memory;
    if (lane_index() == 0)
        solver.shared.landmarks = work.chosen[warp];
    if (memory.phase != GWI_WARP_IDLE)
        solver.read_query();
    const uint64_t deadline = deadline_of(work.time);
    uint32_t visits = 0, answered = 0;
    while (memory.phase != GWI_WARP_IDLE || solver.take_query()) {
        if (solver.advance()) {
            if (lane_index() == 0)
                work.answers[memory.query] = memory.answer;
            memory.clear();
            memory.phase = GWI_WARP_IDLE;
            answered++;
        }
        visits++;
        if (__any_sync(ALL_LANES, clock_ns() > deadline))
            break;
    }
    __syncwarp();
    if (lane_index() == 0) {
        work.states[warp] = static_cast<const gwi_warp_state &>(memory);
        work.chosen[warp] = solver.shared.landmarks;
        atomicAdd(&work.tally->answered, answered);
        atomicAdd(&work.tally->visits, Wide{visits});
    }
}

} // namespace

KERNEL(gwi_answer_by_tiles, (THREADS, 8), answer_by_tiles<ByteCell>)
KERNEL(gwi_answer_by_fine_tiles, (THREADS, 8), answer_by_tiles<CostedCell<Narrow>>)
KERNEL(gwi_answer_by_wide_tiles, (THREADS, 5), answer_by_tiles<CostedCell<Wide>>)
