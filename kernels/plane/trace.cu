// Tracing a path on the device. A path is a chain, so each link must be cheap. One kernel first
// works out every cell's optimal directions, all at once. One thread then walks the path through
// windows of those in shared memory, which the rest of its block loads.
#include "trace.h"

#include "engine/rules/any_angle.h"
#include "plane.cuh"

namespace {

// ---- Parents

template <class Cost>
__device__ unsigned optimal_directions(const gwi_planes &planes, const Cost *costs, int at,
                                       Cost cost) {
    const gwi_cell cell = planes.cells[at];
    unsigned optimal = 0;
#pragma unroll
    for (int d = 0; d < GWI_DIRECTIONS; d++) {
        // An illegal move looks at the cell itself, so that no load needs a branch.
        const int from = gwi_can_move(cell, d) ? at + index_in(planes, gwi_dx(d), gwi_dy(d)) : at;
        const auto step = static_cast<Cost>(
            gwi_any_step_cost(&planes.steps, planes.cells, from, at, d, planes.backward));
        optimal |= static_cast<unsigned>(from != at && costs[from] + step == cost) << d;
    }
    return optimal;
}

template <class Cost>
__device__ unsigned way_at_any_angle(const gwi_planes &planes, const Cost *costs, int at,
                                     Cost cost) {
    uint64_t around[GWI_DIRECTIONS];
#pragma unroll
    for (int d = 0; d < GWI_DIRECTIONS; d++) {
        const bool legal = gwi_can_move(planes.cells[at], d);
        const Cost theirs = costs[legal ? at + index_in(planes, gwi_dx(d), gwi_dy(d)) : at];
        around[d] = theirs < UNREACHED<Cost> ? theirs : GWI_NO_COST;
    }
    const gwi_offers offers =
        gwi_offers_to(&planes.steps, planes.cells, planes.pitch, at, planes.backward, around);
    if (planes.target_count)
        return gwi_bearing(&offers, cost);
    const uint8_t best = gwi_cheapest_step(&offers, around, cost);
    return best == GW_NO_DIRECTION ? 0 : 1U << best;
}

// A block takes a tile.
template <class Cost, unsigned (*WAY)(const gwi_planes &, const Cost *, int, Cost)>
__device__ void find_parents(const gwi_parent_search &arguments) {
    const gwi_planes &planes = arguments.planes;
    const Plane<Cost> plane(planes);
    uint8_t *parents = arguments.parents + blockIdx.y * gwi_planes_area(&planes);
    const unsigned across = static_cast<unsigned>(planes.pitch) / WARP;
    const unsigned tile = arguments.first_block + blockIdx.x;
    const int x = static_cast<int>(tile % across * WARP + threadIdx.x % WARP);
    const int top = static_cast<int>(tile / across * WARP + threadIdx.x / WARP * GWI_PARENT_ROWS);
    const Wide bound = plane.tally->bound;
    const gwi_heuristic heuristic = plane.tally->heuristic;
    Cost costs[GWI_PARENT_ROWS];
#pragma unroll
    for (int row = 0; row < GWI_PARENT_ROWS; row++)
        costs[row] = plane.costs[index_in(planes, x, top + row)];
#pragma unroll
    for (int row = 0; row < GWI_PARENT_ROWS; row++) {
        const int at = index_in(planes, x, top + row);
        const bool matters = Wide{costs[row]} + gwi_estimate(&heuristic, x, top + row) <= bound;
        parents[at] = static_cast<uint8_t>(matters ? WAY(planes, plane.costs, at, costs[row]) : 0);
    }
}

// ---- The walk

constexpr int CHUNK = sizeof(uint4);
constexpr int WINDOW = 7 * CHUNK;
constexpr int WINDOW_PITCH = WINDOW + CHUNK / 2; // So that a step's offset fits a signed byte.
constexpr int WINDOW_START = WINDOW_PITCH + CHUNK / 2;
constexpr uint32_t LINK_WAYPOINTS = 128; // The most that are written between two windows.
constexpr int STRIDE = 8;                // Steps between tests for the end.

// A cell's code holds its optimal directions in the low byte, and the offset of the first of them
// in the high byte, or at any angle just its bearing. It is 0 at the source and all round the
// window, where the walk then stays put.
using Code = int16_t;

struct Window {
    alignas(uint4) Code codes[WINDOW_START + (WINDOW + 1) * WINDOW_PITCH];
    Code code_for[256];
    uint16_t turns[GWI_TURNS_PER_WINDOW];
    uint32_t turn_count;
    gw_point corner;

    __device__ int slot_of(gw_point cell) const {
        return WINDOW_START + (cell.y - corner.y) * WINDOW_PITCH + cell.x - corner.x;
    }

    __device__ gw_point cell_of(int slot) const {
        const int from_margin = slot - WINDOW_START + WINDOW_PITCH + 1;
        return {corner.x + from_margin % WINDOW_PITCH - 1,
                corner.y + from_margin / WINDOW_PITCH - 1};
    }
};

__device__ int window_offset(int direction) {
    return gwi_dy(direction) * WINDOW_PITCH + gwi_dx(direction);
}

// The warp finds the cheapest target, and then the first.
template <class Cost>
__device__ gwi_trace begin_trace(const gwi_planes &planes, uint64_t limit) {
    const Plane<Cost> plane(planes);
    Cost best = UNREACHED<Cost>;
    uint32_t target = 0;
    for (uint32_t i = threadIdx.x; i < planes.target_count; i += WARP) {
        const Cost cost = plane.costs[index_in(planes, plane.targets[i].x, plane.targets[i].y)];
        target = cost < best ? i : target;
        best = min(best, cost);
    }
    const Cost lowest = warp_min(best);
    gwi_trace trace = {};
    trace.target = warp_min(best == lowest ? target : UINT32_MAX);
    trace.at = plane.targets[trace.target];
    trace.begun = true;
    trace.done = lowest >= UNREACHED<Cost> || lowest > limit;
    trace.cost = trace.done ? GWI_NO_COST : lowest;
    return trace;
}

// Most of the window lies towards the source, which is where most paths go.
__device__ gw_point window_corner(gw_point at, gw_point source) {
    constexpr int LEAN = WINDOW / 2 - 12;
    const int x = at.x + max(-LEAN + CHUNK / 2, min(LEAN - CHUNK / 2, source.x - at.x));
    const int y = at.y + max(-LEAN, min(LEAN, source.y - at.y));
    return {(x - WINDOW / 2 + CHUNK / 2) & ~(CHUNK - 1), y - WINDOW / 2};
}

__device__ void clear_window(Window &window, bool bearings) {
    auto *chunks = reinterpret_cast<uint4 *>(window.codes);
    for (unsigned i = threadIdx.x; i < sizeof window.codes / CHUNK; i += GWI_WALK_THREADS)
        chunks[i] = {0, 0, 0, 0};
    const int optimal = static_cast<int>(threadIdx.x);
    if (optimal < 256)
        window.code_for[optimal] =
            static_cast<Code>(bearings  ? optimal
                              : optimal ? window_offset(__ffs(optimal) - 1) * 256 + optimal
                                        : 0);
}

__device__ void load_window(const gwi_planes &planes, const uint8_t *parents, Window &window) {
    constexpr int EACH = (WINDOW * WINDOW / CHUNK + GWI_WALK_THREADS - 1) / GWI_WALK_THREADS;
    uint4 loaded[EACH];
    gw_point first[EACH];
#pragma unroll
    for (int k = 0; k < EACH; k++) {
        const int i = (k * GWI_WALK_THREADS + static_cast<int>(threadIdx.x)) * CHUNK;
        first[k] = {window.corner.x + i % WINDOW, window.corner.y + i / WINDOW};
        loaded[k] = i < WINDOW * WINDOW && is_in(planes, first[k].x, first[k].y)
                        ? *reinterpret_cast<const uint4 *>(parents +
                                                           index_in(planes, first[k].x, first[k].y))
                        : uint4{0, 0, 0, 0};
    }
    const auto two_codes = [&](uint32_t bytes) {
        return static_cast<uint16_t>(window.code_for[bytes & 255]) |
               static_cast<uint32_t>(window.code_for[bytes >> 8 & 255]) << 16;
    };
    const auto eight_codes = [&](uint32_t low, uint32_t high) {
        return uint4{two_codes(low), two_codes(low >> 16), two_codes(high), two_codes(high >> 16)};
    };
#pragma unroll
    for (int k = 0; k < EACH && first[k].y < window.corner.y + WINDOW; k++) {
        auto *codes = reinterpret_cast<uint4 *>(&window.codes[window.slot_of(first[k])]);
        codes[0] = eight_codes(loaded[k].x, loaded[k].y);
        codes[1] = eight_codes(loaded[k].z, loaded[k].w);
    }
}

__device__ void end_window(Window &window, gw_point source, int slot, uint32_t turns,
                           gwi_trace &trace) {
    trace.at = window.cell_of(slot);
    trace.done = trace.at.x == source.x && trace.at.y == source.y;
    window.turns[turns] = static_cast<uint16_t>(slot);
    window.turn_count = turns + trace.done;
}

// One thread walks until it leaves the window, fills the list of turns or finds the source. The
// steps have no branch, and only a load and three instructions separate one from the next.
__device__ void walk_window(Window &window, gw_point source, gwi_trace &trace) {
    int slot = window.slot_of(trace.at);
    int heading = 1 << trace.heading;
    int offset = window_offset(trace.heading);
    uint32_t count = 0;
    while (offset != 0 && count + STRIDE < GWI_TURNS_PER_WINDOW) {
#pragma unroll
        for (int step = 0; step < STRIDE; step++) {
            const int code = window.codes[slot];
            const bool keeps = (code & heading) != 0;
            const bool turns = !keeps && code != 0;
            window.turns[count] = static_cast<uint16_t>(slot);
            count += turns;
            heading = turns ? code & -code : heading;
            offset = keeps ? offset : code >> 8;
            slot += offset;
        }
    }
    trace.heading = __ffs(heading) - 1;
    end_window(window, source, slot, count, trace);
}

// The same at any angle.
__device__ void follow_bearings(Window &window, gw_point source, gwi_trace &trace) {
    int slot = window.slot_of(trace.at);
    uint32_t count = 0;
    for (; window.codes[slot] && count + 1 < GWI_TURNS_PER_WINDOW;
         slot += window_offset(trace.heading)) {
        const int direction =
            gwi_follow_bearing(static_cast<uint8_t>(window.codes[slot]), &trace.drift);
        window.turns[count] = static_cast<uint16_t>(slot);
        count += direction != trace.heading;
        trace.heading = direction;
    }
    end_window(window, source, slot, count, trace);
}

// One thread goes back along links, for as long as no step is optimal. It writes both ends of each,
// and returns how many waypoints that made.
template <class Cost>
__device__ uint32_t walk_links(const gwi_planes &planes, const uint8_t *parents, gwi_trace &trace,
                               gw_point *waypoints) {
    const Plane<Cost> plane(planes);
    const auto cost_of = [&](gw_point cell) {
        return Wide{plane.costs[index_in(planes, cell.x, cell.y)]};
    };
    uint32_t count = 0;
    while (count < LINK_WAYPOINTS && !trace.done &&
           !parents[index_in(planes, trace.at.x, trace.at.y)]) {
        gwi_link_range range = gwi_links_at(&planes.links, true, trace.at);
        while (range.first < range.end &&
               cost_of(gwi_point_of(range.first->there)) + range.first->cost != cost_of(trace.at))
            range.first++;
        if (range.first == range.end)
            break;
        waypoints[count++] = {trace.at.x | GWI_JUMP, trace.at.y};
        waypoints[count++] = trace.at = gwi_point_of(range.first->there);
        trace.heading = GWI_NORTH;
        trace.done = trace.at.x == plane.sources->x && trace.at.y == plane.sources->y;
    }
    return count;
}

// Writes the cells where the heading changes, and the source. The host adds the target, and drops
// any cell that is written twice running.
template <class Cost>
__device__ void walk(const gwi_walk &arguments) {
    static_assert(int{GWI_TURNS_PER_WINDOW} <= GWI_WALK_THREADS, "a thread writes out each turn");
    __shared__ Window window;
    __shared__ bool stopping;
    const gwi_planes &planes = arguments.planes;
    const gwi_tracing &tracing = arguments.tracing;
    const uint64_t deadline = deadline_of(tracing.time);
    const gw_point source = *Plane<Cost>(planes).sources;
    gw_point *waypoints = tracing.waypoints + static_cast<size_t>(blockIdx.y) * tracing.capacity;
    gwi_trace trace = {};
    if (threadIdx.x < WARP) {
        trace = tracing.traces[blockIdx.y];
        if (!trace.begun)
            trace = begin_trace<Cost>(planes, tracing.limit);
        trace.done = trace.done || !tracing.parents;
    }
    clear_window(window, planes.steps.any_angle);
    uint32_t written = 0;
    const uint8_t *parents =
        tracing.parents ? tracing.parents + blockIdx.y * gwi_planes_area(&planes) : nullptr;
    for (bool first = true;; first = false) {
        if (threadIdx.x == 0) {
            const bool goes_on =
                written + GWI_TURNS_PER_WINDOW + LINK_WAYPOINTS <= tracing.capacity &&
                (first || clock_ns() <= deadline);
            window.turn_count = goes_on && parents && planes.links.count
                                    ? walk_links<Cost>(planes, parents, trace, waypoints + written)
                                    : 0;
            window.corner = window_corner(trace.at, source);
            stopping = trace.done || !goes_on;
        }
        __syncthreads();
        written += window.turn_count;
        if (stopping || !parents)
            break;
        load_window(planes, parents, window);
        __syncthreads();
        if (threadIdx.x == 0 && planes.steps.any_angle)
            follow_bearings(window, source, trace);
        else if (threadIdx.x == 0)
            walk_window(window, source, trace);
        __syncthreads();
        if (threadIdx.x < window.turn_count)
            waypoints[written + threadIdx.x] = window.cell_of(window.turns[threadIdx.x]);
        written += window.turn_count;
        __syncthreads();
    }
    trace.written = written;
    if (threadIdx.x == 0)
        tracing.traces[blockIdx.y] = trace;
}

} // namespace

KERNEL(gwi_find_parents_narrow, (GWI_PARENT_THREADS),
       find_parents<Narrow, optimal_directions<Narrow>>)
KERNEL(gwi_find_parents_wide, (GWI_PARENT_THREADS), find_parents<Wide, optimal_directions<Wide>>)
KERNEL(gwi_find_ways_narrow, (GWI_PARENT_THREADS), find_parents<Narrow, way_at_any_angle<Narrow>>)
KERNEL(gwi_find_ways_wide, (GWI_PARENT_THREADS), find_parents<Wide, way_at_any_angle<Wide>>)
KERNEL(gwi_walk_narrow, (GWI_WALK_THREADS), walk<Narrow>)
KERNEL(gwi_walk_wide, (GWI_WALK_THREADS), walk<Wide>)
