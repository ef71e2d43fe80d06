// A batch on any map, with a warp to each query. The warp runs the search of tile_search.h alone:
// it visits the tile that has been offered the lowest f, and offers what its edges gain to its
// neighbours. Only the rims are stored, and a visit works the tile's inside out again from its rim.
// That takes a quarter of the memory, and the trace gets each tile in shared memory the same way.
#include "warps.h"

#include "warp_memory.cuh"
#include "warp_tile.cuh"

namespace {

constexpr unsigned WARPS = GWI_WARPS_PER_BLOCK, THREADS = WARPS * WARP;
constexpr unsigned BLOCKS_PER_MULTIPROCESSOR = 8;
constexpr int NEIGHBOURHOOD = 9, ITSELF = 4; // A tile and its neighbours, row by row.

struct Shared {
    SmallTile tile;
    gwi_chosen_landmarks landmarks;
    uint32_t halo[GWI_RIM + NEIGHBOURHOOD]; // For the trace: beyond each edge, and each corner.
};

// The cells just outside a tile are shared out in three parts. In the first two, each lane has the
// one beyond its cell of an edge. In the third, four lanes have one beyond a corner: those whose
// numbers are the diagonal neighbours'.
constexpr int PARTS = 3, CORNERS = 2;

struct alignas(16) Outside {
    int neighbour;     // Or NEIGHBOURHOOD, for a lane with no corner.
    int rim_index;     // In that neighbour.
    int offset;        // From our tile's top left, in the layer's cells.
    gwi_position step; // The same, to be added to a position.
};

// What each lane does with the edges of any tile, worked out once for the block.
struct LaneTable {
    SweepTable sweeps;
    Outside outside[PARTS][WARP];
    // The moves from that cell into the tile. A corner has only `before`, as a plain mask.
    Pulls offers[PARTS][WARP];
    int own_rim[CORNERS][WARP];

    __device__ void fill(int pitch) {
        const int lane = static_cast<int>(lane_index());
        for (int part = 0; part < CORNERS; part++) {
            const int edge = edge_of_half(part == 1), dx = gwi_dx(2 * edge), dy = gwi_dy(2 * edge);
            const gw_point inside = gwi_rim_cell(edge * SMALL + lane_in_half());
            const int slot = SmallTile::slot_of(inside.x, inside.y), x = inside.x + dx,
                      y = inside.y + dy;
            sweeps[part][lane] = Pulls::from_beyond(edge, slot);
            offers[part][lane] = Pulls::from_beyond(edge ^ 2, slot);
            own_rim[part][lane] = edge * SMALL + lane_in_half();
            outside[part][lane] = {ITSELF + 3 * dy + dx, (edge ^ 2) * SMALL + lane_in_half(),
                                   y * pitch + x, static_cast<gwi_position>(y * 0x10000 + x)};
        }
        const bool has_corner = lane < NEIGHBOURHOOD && lane % 2 == 0 && lane != ITSELF;
        const int dx = lane % 3 ? 1 : -1, dy = lane > ITSELF ? 1 : -1;
        const int x = dx > 0 ? SMALL : -1, y = dy > 0 ? SMALL : -1;
        offers[CORNERS][lane] = {0, gwi_move_bit(gwi_direction(-dx, -dy)), 0,
                                 SmallTile::slot_of(x - dx, y - dy)};
        outside[CORNERS][lane] = {has_corner ? lane : NEIGHBOURHOOD,
                                  (dy > 0 ? 0 : 2 * SMALL) + (dx > 0 ? 0 : SMALL - 1),
                                  y * pitch + x, static_cast<gwi_position>(y * 0x10000 + x)};
    }
};

__shared__ LaneTable lanes;

__device__ __forceinline__ gwi_position tile_of(gwi_position cell) {
    return cell >> 4 & 0x0FFF0FFF;
}

__device__ __forceinline__ int slot_of(gwi_position cell) {
    return SmallTile::slot_of(gwi_position_x(cell) % SMALL, gwi_position_y(cell) % SMALL);
}

__device__ __forceinline__ const gwi_cell *top_left(const gwi_warp_work &work, gwi_position tile) {
    return work.cells + (gwi_position_y(tile) * work.pitch + gwi_position_x(tile)) * SMALL;
}

// ---- Choosing landmarks, as landmark_choice.c does

// Settles a cell's tile from that cell alone. Returns the index in a table of the rim's cheapest
// cell.
template <bool BACKWARD>
__device__ size_t measure(const gwi_warp_work &work, SmallTile &tile, gwi_position cell) {
    tile.load(top_left(work, tile_of(cell)), work.pitch);
    if (lane_index() == 0)
        tile.costs[slot_of(cell)] = 0;
    __syncwarp();
    tile.settle<BACKWARD>(lanes.sweeps, false, work.irregular);
    const int row = edge_of_half(false), column = edge_of_half(true);
    const uint32_t in_row = tile.costs[SmallTile::edge_slot(row)];
    const uint32_t in_column = tile.costs[SmallTile::edge_slot(column)];
    const uint32_t lowest = min(in_row, in_column);
    const int index = (in_row == lowest ? row : column) * SMALL + lane_in_half();
    return gwi_rim_index(work.width, gwi_point_of(cell)) +
           from_lane(index, first_lane(lowest == warp_min(lowest)));
}

// Each lane weighs up the table of its own number. So that a visit needs no branch, every turn gets
// a table of its own kind, or else any table with an offset that makes it say nothing.
__device__ void choose_landmarks(const gwi_warp_work &work, Shared &shared, gwi_warp_query ends) {
    static_assert(GWI_MOST_GRID_LANDMARKS == WARP);
    const size_t near_source = measure<false>(work, shared.tile, ends.source);
    const size_t near_target = measure<true>(work, shared.tile, ends.target);
    const int own = static_cast<int>(lane_index());
    const uint32_t *table = work.landmarks.items[own];
    int32_t rise =
        table ? gwi_potential(table[near_target], own) - gwi_potential(table[near_source], own)
              : INT32_MAX;
    const int any = first_lane(table != nullptr);
    for (int turn = 0; turn < GWI_CHOSEN_LANDMARKS; turn++) {
        const int32_t bid = own % 2 == turn % 2 ? rise : INT32_MAX, best = warp_min(bid);
        const int number = best < INT32_MAX ? first_lane(bid == best) : any;
        rise = own == number ? INT32_MAX : rise;
        const uint32_t *rim = work.landmarks.items[number] + near_target / GWI_RIM * GWI_RIM;
        int32_t least = GWI_NO_NARROW_COST;
        for (int part = 0; part < 2; part++) {
            const int edge = edge_of_half(part == 1);
            const auto cost = static_cast<int32_t>(shared.tile.costs[SmallTile::edge_slot(edge)]);
            least = min(least, cost - gwi_potential(rim[edge * SMALL + lane_in_half()], number));
        }
        least = warp_min(least);
        if (own == 0) {
            shared.landmarks.tables[turn] = work.landmarks.items[number];
            shared.landmarks.offsets[turn] = best < INT32_MAX ? -least : GWI_NO_NARROW_COST;
        }
    }
    __syncwarp();
}

// ---- Visits

class Visit {
  public:
    // Loads a tile and what lies round it, and settles it.
    __device__ __forceinline__ Visit(WarpMemory &own, Shared &in, gwi_position at)
        : memory(own), work(own.work), shared(in), tile(at) {
        const int lane = static_cast<int>(lane_index());
        const int x = gwi_position_x(tile) + lane % 3 - 1, y = gwi_position_y(tile) + lane / 3 - 1;
        const bool on_map =
            lane < NEIGHBOURHOOD && x >= 0 && x < work.across && y >= 0 && y < work.down;
        beside = on_map ? gwi_position_at(x, y) : GWI_NOWHERE;
        entry = on_map ? memory.entry_of(beside) : 0;
        const gwi_cell *cells = top_left(work, tile);
        shared.tile.load(cells, work.pitch);
        rim = entry ? memory.rim_of(entry) : NO_RIM;
        const unsigned neighbours = __ballot_sync(ALL_LANES, on_map);
#pragma unroll
        for (int part = 0; part < PARTS; part++) {
            const Outside outside = lanes.outside[part][lane_index()];
            const uint32_t theirs = from_lane(rim, outside.neighbour);
            const bool exists = neighbours >> outside.neighbour & 1;
            known[part] =
                exists && theirs != NO_RIM ? work.pages[theirs + outside.rim_index] : NO_COST;
            outer_cells[part] = exists ? __ldg(cells + outside.offset) : 0;
        }
        settle();
    }

    // Stores the rim, and passes the gains on. False if the query must be given up.
    __device__ __forceinline__ bool offer(uint32_t bound) {
        uint32_t *own_rim = work.pages + from_lane(rim, ITSELF);
        uint32_t offers[PARTS], keys[PARTS];
#pragma unroll
        for (int part = 0; part < CORNERS; part++) {
            const Pulls pulls = lanes.offers[part][lane_index()];
            const uint32_t ours = shared.tile.costs[pulls.slot];
            own_rim[lanes.own_rim[part][lane_index()]] = ours;
            offers[part] = pulls.lower<false>(known[part], outer_cells[part], ours, 0);
        }
        offers[CORNERS] = corner_offer();
        bool overflowed = false;
#pragma unroll
        for (int part = 0; part < PARTS; part++) {
            keys[part] = NO_COST;
            if (offers[part] < known[part]) {
                const uint32_t f = offers[part] + estimate(lanes.outside[part][lane_index()]);
                keys[part] = f <= bound ? f : NO_COST;
                overflowed |= offers[part] >= NO_COST - 257 * GWI_DEAREST_STEP ||
                              (f >= NO_COST && bound == NO_COST - 1);
            }
        }
        uint32_t key = keys[CORNERS];
#pragma unroll
        for (int neighbour = 1; neighbour < NEIGHBOURHOOD; neighbour += 2) {
            const int part = neighbour / 3 == 1 ? 1 : 0;
            const uint32_t lowest =
                warp_min((lane_index() >= SMALL) == (neighbour > ITSELF) ? keys[part] : NO_COST);
            key = static_cast<int>(lane_index()) == neighbour ? lowest : key;
        }
        const bool is_new = key < NO_COST && entry == 0;
        if (__any_sync(ALL_LANES, overflowed) || !memory.add_tiles(is_new, beside, entry))
            return false;
        rim = is_new ? memory.rim_of(entry) : rim;
#pragma unroll
        for (int part = 0; part < PARTS; part++) {
            const Outside outside = lanes.outside[part][lane_index()];
            const uint32_t theirs = from_lane(rim, outside.neighbour);
            if (keys[part] < NO_COST)
                work.pages[theirs + outside.rim_index] = offers[part];
        }
        return memory.offer(key, beside, entry);
    }

    // Leaves the costs just outside the tile in shared memory.
    __device__ __forceinline__ void keep_halo() const {
        for (int part = 0; part < CORNERS; part++)
            shared.halo[edge_of_half(part == 1) * SMALL + lane_in_half()] = known[part];
        if (lane_index() < NEIGHBOURHOOD)
            shared.halo[GWI_RIM + lane_index()] = known[CORNERS];
        __syncwarp();
    }

  private:
    static constexpr uint32_t NO_RIM = UINT32_MAX;

    WarpMemory &memory;
    const gwi_warp_work &work;
    Shared &shared;
    const gwi_position tile;
    // Each of the first nine lanes keeps one tile of the neighbourhood.
    gwi_position beside;
    uint32_t entry, rim;
    uint32_t known[PARTS], outer_cells[PARTS];

    // It sweeps first from the pair of edges that has the lowest cost.
    __device__ __forceinline__ void settle() const {
        const uint32_t *own_rim = work.pages + from_lane(rim, ITSELF);
        const int row = lanes.sweeps[0][lane_index()].slot,
                  column = lanes.sweeps[1][lane_index()].slot;
        const uint32_t in_row = own_rim[lanes.own_rim[0][lane_index()]];
        const uint32_t in_column = own_rim[lanes.own_rim[1][lane_index()]];
        uint32_t *costs = shared.tile.costs;
        costs[row] = in_row;
        __syncwarp();
        costs[column] = min(costs[column], in_column);
        __syncwarp();
        if (lane_index() == 0 && tile == tile_of(memory.ends.source))
            costs[slot_of(memory.ends.source)] = 0;
        __syncwarp();
        shared.tile.settle<false>(lanes.sweeps, warp_min(in_column) < warp_min(in_row),
                                  work.irregular);
    }

    __device__ __forceinline__ uint32_t corner_offer() const {
        const Pulls pulls = lanes.offers[CORNERS][lane_index()];
        const uint32_t cell = outer_cells[CORNERS];
        return cell & pulls.before ? shared.tile.costs[pulls.slot] + gwi_weight(cell) * GWI_DIAGONAL
                                   : NO_COST;
    }

    __device__ __forceinline__ uint32_t estimate(const Outside &outside) const {
        const gwi_position position = tile * SMALL + outside.step;
        const gw_point cell = gwi_point_of(position);
        const gw_point target = gwi_point_of(memory.ends.target);
        const gwi_heuristic heuristic = {target.x,      target.y,    target.x,  target.y,
                                         work.straight, work.saving, UINT32_MAX};
        auto best = static_cast<int32_t>(min(gwi_estimate(&heuristic, cell.x, cell.y), NO_COST));
        if (!work.has_landmarks || tile_of(position) == tile_of(memory.ends.target))
            return static_cast<uint32_t>(best);
        const gwi_chosen_landmarks &chosen = shared.landmarks;
        const uint32_t at =
            (cell.y / SMALL * work.across + cell.x / SMALL) * GWI_RIM + outside.rim_index;
#pragma unroll
        for (int k = 0; k < GWI_CHOSEN_LANDMARKS; k++)
            best = max(best, gwi_potential(__ldg(chosen.tables[k] + at), k) - chosen.offsets[k]);

        return static_cast<uint32_t>(best);
    }
};

// ---- The trace

// The cost of a cell of the tile, or just outside it.
__device__ __forceinline__ uint32_t cost_near(const Shared &shared, int x, int y) {
    const int column = int{x >= 0} + int{x >= SMALL}, row = int{y >= 0} + int{y >= SMALL};
    if (column == 1 && row == 1)
        return shared.tile.costs[SmallTile::slot_of(x, y)];
    return shared.halo[column == 1 ? row * SMALL + x
                       : row == 1  ? (3 - column) * SMALL + y
                                   : GWI_RIM + 3 * row + column];
}

__device__ __forceinline__ uint8_t *path_of(const WarpMemory &memory) {
    return reinterpret_cast<uint8_t *>(memory.work.paths +
                                       size_t{memory.warp} * memory.work.path_words);
}

__device__ __forceinline__ void end_run(WarpMemory &memory) {
    if (memory.run_steps == 0)
        return;
    if (lane_index() == 0 && memory.answer.runs < memory.work.path_words * 4)
        path_of(memory)[memory.answer.runs] =
            static_cast<uint8_t>((memory.run_steps - 1) << 3 | memory.heading);
    memory.answer.runs++;
    memory.run_steps = 0;
}

// Follows the canonical path back until it leaves the tile. Eight lanes each try one direction.
__device__ __forceinline__ void trace_tile(WarpMemory &memory, const Shared &shared) {
    const gwi_position tile = tile_of(memory.traced);
    const int own = static_cast<int>(lane_index() % GWI_DIRECTIONS);
    while (memory.traced != memory.ends.source && tile_of(memory.traced) == tile) {
        const int x = gwi_position_x(memory.traced) % SMALL,
                  y = gwi_position_y(memory.traced) % SMALL;
        const uint32_t cell = shared.tile.cells[SmallTile::slot_of(x, y)];
        const uint32_t offer = cost_near(shared, x + gwi_dx(own), y + gwi_dy(own)) +
                               gwi_step_cost(0, cell, own, false);
        const bool optimal =
            gwi_can_move(cell, own) && offer == shared.tile.costs[SmallTile::slot_of(x, y)];
        const int direction =
            gwi_canonical_direction(__ballot_sync(ALL_LANES, optimal), memory.heading);
        const bool turns = direction != memory.heading;
        memory.answer.waypoints += turns || memory.traced == memory.ends.target;
        if (turns || memory.run_steps == GWI_LONGEST_RUN)
            end_run(memory);
        memory.heading = direction;
        memory.run_steps++;
        memory.answer.diagonal_weight += direction % 2 ? gwi_weight(cell) : 0;
        memory.traced = gwi_position_step(memory.traced, direction, 1);
    }
}

// Moves the finished path to the list of all the runs. False if either list is too short.
__device__ __forceinline__ bool deliver_path(WarpMemory &memory) {
    const gwi_warp_work &work = memory.work;
    end_run(memory);
    const uint32_t words = (memory.answer.runs + 3) / 4;
    if (words > work.path_words)
        return false;
    Wide first = 0;
    if (lane_index() == 0) {
        first = atomicAdd(&work.tally->run_words, Wide{words});
        for (uint32_t i = memory.answer.runs; i < 4 * words; i++)
            path_of(memory)[i] = 0;
    }
    first = from_lane(first, 0);
    __syncwarp();
    if (first + words > work.run_words)
        return false;
    for (uint32_t i = lane_index(); i < words; i += WARP)
        work.runs[first + i] = reinterpret_cast<const uint32_t *>(path_of(memory))[i];
    memory.answer.first_word = static_cast<uint32_t>(first);
    return true;
}

// ---- A warp's queries

// False if none is left for this warp.
__device__ __forceinline__ bool take_query(WarpMemory &memory, Shared &shared) {
    const gwi_warp_work &work = memory.work;
    uint32_t ticket = work.count;
    if (lane_index() == 0 && memory.warp < work.takers)
        ticket = atomicAdd(&work.tally->tickets, 1U);
    memory.query = from_lane(ticket, 0);
    if (memory.query >= work.count)
        return false;
    memory.phase = GWI_WARP_SEARCHING;
    memory.ends = work.queries[memory.query];
    memory.traced = memory.ends.target;
    memory.heading = GWI_NORTH;
    memory.run_steps = 0;
    memory.answer = {GWI_WARP_NO_PATH, 0, 0, 1, 0};
    if (work.has_landmarks)
        choose_landmarks(work, shared, memory.ends);
    uint32_t entry = 0;
    memory.add_tiles(lane_index() == 0, tile_of(memory.ends.source), entry);
    memory.offer(lane_index() == 0 ? 0 : NO_COST, tile_of(memory.ends.source), entry);
    return true;
}

// Makes one visit, for the search or the trace. Returns whether the query has its answer.
__device__ __forceinline__ bool advance(WarpMemory &memory, Shared &shared) {
    const gwi_warp_work &work = memory.work;
    gwi_warp_answer &answer = memory.answer;
    gwi_position tile = GWI_NOWHERE;
    if (memory.phase == GWI_WARP_SEARCHING)
        tile = memory.take_best(min(answer.cost, work.limit));
    if (tile == GWI_NOWHERE) {
        if (answer.cost == GWI_WARP_NO_PATH || !work.runs)
            return true;
        memory.phase = GWI_WARP_TRACING;
        tile = tile_of(memory.traced);
    }
    Visit visit(memory, shared, tile);
    bool sound = true;
    if (memory.phase == GWI_WARP_SEARCHING) {
        if (tile == tile_of(memory.ends.target) &&
            shared.tile.costs[slot_of(memory.ends.target)] <= work.limit)
            answer.cost = shared.tile.costs[slot_of(memory.ends.target)];
        if (visit.offer(min(answer.cost, work.limit)))
            return false;
        sound = false;
    } else {
        visit.keep_halo();
        trace_tile(memory, shared);
        if (memory.traced != memory.ends.source)
            return false;
        sound = deliver_path(memory);
    }
    answer.cost = sound ? answer.cost : uint32_t{GWI_WARP_GAVE_UP};
    return true;
}

__device__ __forceinline__ void answer_by_tiles(const gwi_warp_work &work) {
    __shared__ Shared all[WARPS];
    Shared &shared = all[threadIdx.x / WARP];
    if (threadIdx.x < WARP)
        lanes.fill(work.pitch);
    __syncthreads();
    const uint32_t warp = (blockIdx.x * THREADS + threadIdx.x) / WARP;
    if (warp >= work.warps)
        return;
    WarpMemory memory = {work.states[warp], work, warp};
    if (lane_index() == 0)
        shared.landmarks = work.chosen[warp];
    __syncwarp();
    const uint64_t deadline = deadline_of(work.time);
    uint32_t visits = 0, answered = 0;
    while (memory.phase != GWI_WARP_IDLE || take_query(memory, shared)) {
        if (advance(memory, shared)) {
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
        work.chosen[warp] = shared.landmarks;
        atomicAdd(&work.tally->answered, answered);
        atomicAdd(&work.tally->visits, Wide{visits});
    }
}

} // namespace

KERNEL(gwi_answer_by_tiles, (THREADS, BLOCKS_PER_MULTIPROCESSOR), answer_by_tiles)
