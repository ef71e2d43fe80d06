// A batch on any map, with a warp to each query. The warp runs the search of tile_search.h: it
// visits the tile that has been offered the lowest f, and offers what its edges gain to its
// neighbours. Only the rims are stored, and a visit works the tile's inside out again from its rim.
// That takes a quarter of the memory, and the trace gets each tile in shared memory the same way.
// Costs only fall, so idle warps can make visits for a neighbour's search in any order.
//
// A search that outgrows 32 bits stops, and keeps its rims. A warp of the wide kernel then copies
// them, and goes on from the tiles in which costs were dropped.
#include "warps.h"

#include "warp_trace.cuh"

namespace {

constexpr unsigned WARPS = GWI_WARPS_PER_BLOCK, THREADS = WARPS * WARP;

// One warp's work on one search, which is its own or a neighbour's.
template <class Cell, bool HELPED>
struct Solver {
    using Cost = typename Cell::Cost;
    static constexpr bool IS_WIDE = sizeof(Cost) == sizeof(Wide),
                          BLENDS = Cell::RULE == Rule::ANGLES;
    WarpMemory<Cost, HELPED> memory;
    WarpShared<Cell> &shared;
    const gwi_warp_work &work = memory.work;
    Search &search = memory.search;

    // ---- Targets: the open cells within reach of the goal

    __device__ bool is_within_reach(gwi_position cell) const {
        const int across = gwi_position_x(cell) - gwi_position_x(search.ends.goal);
        const int down = gwi_position_y(cell) - gwi_position_y(search.ends.goal);
        return across * across + down * down <= work.reach;
    }

    __device__ bool may_hold_targets(gwi_position tile) const {
        const gwi_heuristic &box = search.heuristic;
        const int x = gwi_position_x(tile), y = gwi_position_y(tile);
        return x >= box.left / SMALL && x <= box.right / SMALL && y >= box.top / SMALL &&
               y <= box.bottom / SMALL;
    }

    // The best is the cheapest, and then the first by y and x.
    __device__ void note_targets(gwi_position tile) {
        gwi_warp_answer &answer = search.answer;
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
        const Cost lowest = warp_min(best);
        end = warp_min(best == lowest ? end : GWI_NOWHERE);
        if (lane_index() == 0) {
            answer.cost = lowest;
            answer.end = end;
        }
        __syncwarp();
    }

    // ---- Choosing landmarks, as landmark_choice.c does. Each lane weighs up one table.

    __device__ void load_for_landmarks(gwi_position tile, bool backward) const {
        shared.tile.load(ground_of(work, work.landmarks.steps, backward),
                         first_cell_of(work, tile));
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
        const gwi_position source = search.ends.source;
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
                search.landmarks.tables[turn] = table;
                search.landmarks.offsets[turn] = best < INT32_MAX ? offset : GWI_NO_NARROW_COST;
                shortfall = best < INT32_MAX ? INT32_MAX : shortfall;
            }
        }
        __syncwarp();
    }

    // False if there are no targets.
    __device__ bool survey_targets() const {
        const gwi_heuristic &box = search.heuristic;
        const uint32_t row = search.ends.link_row;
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

    // ---- Queries

    // One lane puts the query in hand into shared memory.
    __device__ __forceinline__ void read_query() const {
        const gwi_warp_query ends = search.ends = work.queries[search.query];
        const gw_point goal = gwi_point_of(ends.goal);
        search.heuristic = {max(goal.x - work.radius, 0),
                            max(goal.y - work.radius, 0),
                            min(goal.x + work.radius, work.width - 1),
                            min(goal.y + work.radius, work.height - 1),
                            work.straight,
                            work.saving,
                            ends.cap};
    }

    // It is `work.count` or more if none is left for this warp in this launch. More may come for
    // the next.
    __device__ __forceinline__ uint32_t take_ticket() const {
        uint32_t ticket = work.count;
        if (lane_index() == 0 && memory.warp < min(work.takers, work.warps) &&
            !memory.is_crowded()) {
            ticket = atomicAdd(&memory.counts().tickets, 1U);
            if (ticket >= work.count)
                atomicSub(&memory.counts().tickets, 1U);
        }
        return from_lane(ticket, 0);
    }

    // False if there is none.
    __device__ __forceinline__ bool take_query() {
        const uint32_t ticket = take_ticket();
        if (ticket >= work.count)
            return false;
        const bool widens = IS_WIDE && work.narrow;
        if (lane_index() == 0) {
            search.narrow_warp = widens ? work.outgrown[ticket] : 0;
            search.query = widens ? work.narrow->states[search.narrow_warp].query : ticket;
            search.widened = 0;
            search.drift = 0;
            search.near_horizon = work.brim == 0;
            search.heading = GWI_NORTH;
            search.run_steps = 0;
            search.answer = {work.limit, GWI_WARP_NO_PATH, GWI_NOWHERE, 0, 0, 1, 0};
            read_query();
        }
        __syncwarp();
        const bool has_targets = survey_targets();
        if constexpr (BLENDS)
            draw_near_lines({&work.steps, work.entries, work.width, work.height, work.pitch, false,
                             gwi_point_of(search.ends.source), &work.near_costs[memory.warp]});
        memory.lock();
        // At any angle, the cells near the source lie in the tiles round its own.
        static_assert(GWI_NEAR_SOURCE <= SMALL);
        const gwi_position tile = tile_beside(work, tile_of(search.ends.source));
        const bool starts = has_targets && (BLENDS ? tile != GWI_NOWHERE : lane_index() == ITSELF);
        uint32_t entry = 0;
        memory.add_tiles(starts, tile, entry);
        memory.offer(starts ? 0 : NO_KEY, tile, entry);
        if (lane_index() == 0) {
            search.phase = widens ? GWI_WARP_WIDENING : GWI_WARP_SEARCHING;
            search.answer.outcome = has_targets ? GWI_WARP_NO_PATH : GWI_WARP_GOAL_BLOCKED;
        }
        memory.unlock(0);
        return true;
    }

    // Takes over some more of a narrow search's rims. After the last it sets that warp free.
    __device__ void widen() {
        gwi_warp_state &theirs = work.narrow->states[search.narrow_warp];
        WarpMemory<Narrow, false> narrow = {*work.narrow, search, search.narrow_warp, theirs.tiles};
        memory.lock();
        const uint32_t first = search.widened;
        const bool has_room = memory.widen_from(narrow, first);
        const bool is_last = !has_room || first + WARP >= narrow.tiles;
        if (is_last)
            narrow.clear();
        __syncwarp();
        if (lane_index() == 0) {
            search.widened = first + WARP;
            search.answer.outcome = has_room ? GWI_WARP_NO_PATH : GWI_WARP_UNFINISHED;
        }
        if (lane_index() == 0 && is_last) {
            theirs = {};
            search.phase = GWI_WARP_SEARCHING;
            atomicAdd(&work.tally->widened, 1U);
        }
        memory.unlock(0);
        __syncwarp();
    }

    __device__ __forceinline__ bool goes_on() const {
        return search.phase == GWI_WARP_SEARCHING && search.answer.outcome == GWI_WARP_NO_PATH;
    }

    // The owner's lane 0 calls this when nothing is left to visit.
    __device__ __forceinline__ void end_search() const {
        gwi_warp_answer &answer = search.answer;
        if (goes_on() && answer.end != GWI_NOWHERE)
            answer.outcome = GWI_WARP_FOUND;
        else if (goes_on() && search.near_horizon)
            answer.outcome = GWI_WARP_TOO_DEAR;
        search.traced = answer.end;
        search.phase = GWI_WARP_TRACING;
    }

    // The tile to visit next, for the search or the trace, or GWI_NOWHERE. It counts as a visitor.
    __device__ __forceinline__ gwi_position choose_tile(bool owns, bool &tracing) {
        memory.lock();
        gwi_position tile = goes_on() ? memory.take_best(key_for(memory.bound())) : GWI_NOWHERE;
        tracing = owns && tile == GWI_NOWHERE && search.visitors == 0;
        if (tracing) {
            __syncwarp();
            if (lane_index() == 0 && search.phase == GWI_WARP_SEARCHING)
                end_search();
            __syncwarp();
            if (search.answer.outcome == GWI_WARP_FOUND && work.runs)
                tile = tile_of(search.traced);
        }
        memory.unlock(tile != GWI_NOWHERE && !tracing);
        return tile;
    }

    // Returns whether the path is whole.
    __device__ __forceinline__ bool trace() {
        Trace<Cell, HELPED> trace = {memory, shared};
        trace.trace_tile();
        const bool is_whole = trace.traced == search.ends.source;
        if (is_whole && !trace.deliver_path())
            trace.answer.outcome = GWI_WARP_UNFINISHED;
        trace.keep_progress();
        return is_whole;
    }

    __device__ __forceinline__ void end_query() {
        memory.lock();
        const bool waits = !IS_WIDE && search.answer.outcome == GWI_WARP_TOO_DEAR;
        if (!waits)
            memory.clear();
        if (lane_index() == 0 && waits) {
            work.outgrown[atomicAdd(&work.tally->outgrown, 1U)] = memory.warp;
            search.phase = GWI_WARP_OUTGROWN;
        } else if (lane_index() == 0) {
            work.answers[search.query] = search.answer;
            search.phase = GWI_WARP_IDLE;
            atomicAdd(&memory.counts().answered, 1U);
        }
        memory.unlock(0);
        __syncwarp();
    }

    // Makes one visit if it can, and returns whether it did.
    __device__ __forceinline__ bool advance(bool owns) {
        if constexpr (IS_WIDE)
            if (owns && search.phase == GWI_WARP_WIDENING) {
                widen();
                return true;
            }
        bool tracing = false;
        const gwi_position tile = choose_tile(owns, tracing);
        if (tile != GWI_NOWHERE) {
            Visit<Cell, HELPED> visit(memory, shared, tile);
            if (tracing) {
                visit.keep_halo();
            } else {
                visit.find_gains();
                memory.lock();
                if (may_hold_targets(tile))
                    note_targets(tile);
                if (goes_on() && !visit.offer_gains() && lane_index() == 0)
                    search.answer.outcome = GWI_WARP_UNFINISHED;
                memory.unlock(-1);
            }
        }
        if (tracing && (tile == GWI_NOWHERE || trace()))
            end_query();
        return tile != GWI_NOWHERE;
    }
};

// The warps of a block are far apart in the work's order, so that the first few are in many blocks.
static __device__ __forceinline__ uint32_t warp_at(unsigned place) {
    return place * gridDim.x + blockIdx.x;
}

// The next bit that is set after this one, going round.
static __device__ __forceinline__ unsigned next_in_turn(uint32_t bits, unsigned place) {
    const uint32_t later = bits & ~1U << place;
    return static_cast<unsigned>(__ffs(static_cast<int>(later ? later : bits))) - 1;
}

// If searches are HELPED, a warp that can get no query helps those of its block, each in turn.
template <class Cell, bool HELPED>
__device__ __forceinline__ void answer_by_tiles(const gwi_warp_work &work) {
    __shared__ WarpShared<Cell> all[WARPS];
    __shared__ Search searches[WARPS];
    __shared__ uint32_t owners; // A bit for each warp that has a query, or may yet take one.
    const unsigned own = threadIdx.x / WARP;
    const auto solver_for = [&](unsigned place) -> Solver<Cell, HELPED> {
        return {{work, searches[place], warp_at(place)}, all[own]};
    };
    if (threadIdx.x == 0)
        owners = (1U << WARPS) - 1;
    if (own == 0)
        lane_table().fill<Cell>(work.pitch);
    if (lane_index() == 0) {
        searches[own] = {warp_at(own) < work.warps ? work.states[warp_at(own)] : gwi_warp_state{}};
        if (searches[own].phase != GWI_WARP_IDLE)
            solver_for(own).read_query();
    }
    __syncthreads();
    const uint64_t deadline = deadline_of(work.time);
    uint32_t visits = 0;
    unsigned place = own;
    do {
        const gwi_warp_phase phase = searches[own].phase;
        if (place == own && (phase == GWI_WARP_OUTGROWN ||
                             (phase == GWI_WARP_IDLE && !solver_for(own).take_query()))) {
            if (!HELPED)
                break;
            if (lane_index() == 0)
                atomicAnd(&owners, ~(1U << own));
            place = WARPS;
        }
        if (place != own) {
            const uint32_t busy = from_lane(load_fresh(&owners), 0);
            if (busy == 0)
                break;
            place = next_in_turn(busy, place);
        }
        if (solver_for(place).advance(place == own))
            visits++;
        else
            __nanosleep(500);
    } while (!__any_sync(ALL_LANES, clock_ns() > deadline));
    __syncthreads();
    if (lane_index() == 0 && warp_at(own) < work.warps)
        work.states[warp_at(own)] = searches[own];
    if (lane_index() == 0)
        atomicAdd(&work.tally->visits, Wide{visits});
}

} // namespace

KERNEL(gwi_answer_by_tiles, (THREADS, 8), answer_by_tiles<ByteCell, false>)
KERNEL(gwi_answer_by_fine_tiles, (THREADS, 8), answer_by_tiles<CostedCell<Narrow>, false>)
KERNEL(gwi_share_tiles, (THREADS, 8), answer_by_tiles<ByteCell, true>)
KERNEL(gwi_share_fine_tiles, (THREADS, 8), answer_by_tiles<CostedCell<Narrow>, true>)
KERNEL(gwi_share_wide_tiles, (THREADS, 5), answer_by_tiles<CostedCell<Wide>, true>)
KERNEL(gwi_share_step_tiles, (THREADS, 5), answer_by_tiles<StepCell<Narrow>, true>)
KERNEL(gwi_share_wide_step_tiles, (THREADS, 4), answer_by_tiles<StepCell<Wide>, true>)
KERNEL(gwi_share_angle_tiles, (THREADS, 6), answer_by_tiles<BlendCell<Narrow>, true>)
KERNEL(gwi_share_wide_angle_tiles, (THREADS, 4), answer_by_tiles<BlendCell<Wide>, true>)
