// Tracing a path on the device. A path is a chain, so each link must be cheap. One kernel first
// works out every cell's optimal directions, all at once. A warp then walks the path through
// windows of those in shared memory, taking a whole straight run in each turn.
#include "plane.cuh"

namespace {

// ---- Parents

constexpr int PARENT_THREADS = 256;
constexpr int PARENT_ROWS = 4; // For each thread, so that it has several loads in flight.

struct Parents {
    gwi_planes planes;
    uint8_t *parents;
};

template <class Cost>
__device__ unsigned optimal_directions(const gwi_planes &planes, const Cost *costs, int at,
                                       Cost cost) {
    const gwi_cell cell = planes.cells[at];
    unsigned optimal = 0;
#pragma unroll
    for (int d = 0; d < GWI_DIRECTIONS; d++) {
        // An illegal move looks at the cell itself, which never matches.
        const int from = gwi_can_move(cell, d) ? at + index_in(planes, gwi_dx(d), gwi_dy(d)) : at;
        const uint32_t step =
            gwi_step_cost(planes.backward ? planes.cells[from] : 0, cell, d, planes.backward);
        optimal |= static_cast<unsigned>(costs[from] + step == cost) << d;
    }
    return optimal;
}

// A block takes a tile.
template <class Cost>
__global__ void __launch_bounds__(PARENT_THREADS) find_parents(Parents arguments) {
    const gwi_planes &planes = arguments.planes;
    const Plane<Cost> plane(planes);
    uint8_t *parents = arguments.parents + blockIdx.y * gwi_planes_area(&planes);
    const unsigned across = static_cast<unsigned>(planes.pitch) / WARP;
    const int x = static_cast<int>(blockIdx.x % across * WARP + threadIdx.x % WARP);
    const int top = static_cast<int>(blockIdx.x / across * WARP + threadIdx.x / WARP * PARENT_ROWS);
    const Wide bound = plane.tally->bound;
    const gwi_heuristic heuristic = plane.tally->heuristic;
    Cost costs[PARENT_ROWS];
#pragma unroll
    for (int row = 0; row < PARENT_ROWS; row++)
        costs[row] = plane.costs[index_in(planes, x, top + row)];
#pragma unroll
    for (int row = 0; row < PARENT_ROWS; row++) {
        const int at = index_in(planes, x, top + row);
        const bool matters = Wide{costs[row]} + gwi_estimate(&heuristic, x, top + row) <= bound;
        parents[at] = static_cast<uint8_t>(
            matters ? optimal_directions(planes, plane.costs, at, costs[row]) : 0);
    }
}

// ---- The walk

constexpr int WINDOW = 128;
constexpr int CHUNK = sizeof(uint4);
constexpr int WINDOW_PITCH = WINDOW + CHUNK;
constexpr int WALK_THREADS = 512;

struct Walk {
    gwi_planes planes;
    gwi_tracing tracing;
};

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

__device__ void load_window(const gwi_planes &planes, const uint8_t *parents, gw_point corner,
                            uint8_t *window) {
#pragma unroll
    for (int first = 0; first < WINDOW * WINDOW; first += WALK_THREADS * CHUNK) {
        const int i = first + static_cast<int>(threadIdx.x) * CHUNK;
        const int x = corner.x + i % WINDOW;
        const int y = corner.y + i / WINDOW;
        *reinterpret_cast<uint4 *>(window + i / WINDOW * WINDOW_PITCH + i % WINDOW) =
            is_in(planes, x, y) ? *reinterpret_cast<const uint4 *>(parents + index_in(planes, x, y))
                                : uint4{0, 0, 0, 0};
    }
}

// The warp walks until it leaves the window, fills the room or finds the source, which alone has no
// parents. Each lane looks one step further along the heading, and the first that cannot go on
// says where the run ends, and why.
__device__ void walk_window(const uint8_t *window, gw_point corner, gwi_trace &trace,
                            gw_point *waypoints, uint32_t room) {
    constexpr unsigned GOES_ON = 256, OUTSIDE = 257, REASONS = 512;
    const int lane = static_cast<int>(threadIdx.x);
    int x = trace.at.x - corner.x;
    int y = trace.at.y - corner.y;
    while (trace.written < room) {
        const int dx = gwi_dx(trace.heading);
        const int dy = gwi_dy(trace.heading);
        const int ahead_x = x + lane * dx;
        const int ahead_y = y + lane * dy;
        const bool inside = static_cast<unsigned>(ahead_x | ahead_y) < WINDOW;
        const unsigned optimal = window[inside ? ahead_y * WINDOW_PITCH + ahead_x : 0];
        const bool keeps = inside && (optimal >> trace.heading & 1);
        const unsigned reason = !inside ? OUTSIDE : keeps ? GOES_ON : optimal;
        const unsigned stop =
            warp_min(keeps && lane < static_cast<int>(WARP) - 1 ? UINT32_MAX
                                                                : threadIdx.x * REASONS + reason);
        x += static_cast<int>(stop / REASONS) * dx;
        y += static_cast<int>(stop / REASONS) * dy;
        if (stop % REASONS == OUTSIDE)
            break;
        if (stop % REASONS == GOES_ON)
            continue;
        if (lane == 0)
            waypoints[trace.written] = {corner.x + x, corner.y + y};
        trace.written++;
        if (stop % REASONS == 0) {
            trace.done = true;
            break;
        }
        trace.heading = gwi_canonical_direction(stop % REASONS, trace.heading);
    }
    trace.at = {corner.x + x, corner.y + y};
}

// Writes the cells where the heading changes, and the source. The host adds the target.
template <class Cost>
__global__ void __launch_bounds__(WALK_THREADS) walk(Walk arguments) {
    __shared__ uint4 window[WINDOW * WINDOW_PITCH / CHUNK];
    __shared__ gw_point corner;
    __shared__ bool stopping;
    const gwi_planes &planes = arguments.planes;
    const gwi_tracing &tracing = arguments.tracing;
    const bool walker = threadIdx.x < WARP;
    const uint64_t deadline = clock_ns() + tracing.budget_ns;
    const gw_point source = *Plane<Cost>(planes).sources;
    gwi_trace trace = {};
    if (walker) {
        trace = tracing.traces[blockIdx.y];
        if (!trace.begun)
            trace = begin_trace<Cost>(planes, tracing.limit);
        trace.done = trace.done || !tracing.parents;
        trace.written = 0;
    }
    for (bool first = true;; first = false) {
        if (walker)
            __syncwarp(); // Its lanes have finished with the corner.
        if (threadIdx.x == 0) {
            corner = window_corner(trace.at, source);
            stopping =
                trace.done || trace.written == tracing.room || (!first && clock_ns() > deadline);
        }
        __syncthreads();
        if (stopping)
            break;
        load_window(planes, tracing.parents + blockIdx.y * gwi_planes_area(&planes), corner,
                    reinterpret_cast<uint8_t *>(window));
        __syncthreads();
        if (walker)
            walk_window(reinterpret_cast<const uint8_t *>(window), corner, trace,
                        tracing.waypoints + static_cast<size_t>(blockIdx.y) * tracing.room,
                        tracing.room);
    }
    if (threadIdx.x == 0)
        tracing.traces[blockIdx.y] = trace;
}

} // namespace

void gwi_launch_parents(gwi_stream *stream, const gwi_planes *planes, uint8_t *parents) {
    const unsigned tiles = blocks_for(gwi_planes_area(planes), PARENT_THREADS * PARENT_ROWS);
    launch(stream, planes->wide ? find_parents<Wide> : find_parents<Narrow>,
           {tiles, planes->count, PARENT_THREADS, 0, false}, {*planes, parents});
}

void gwi_launch_trace(gwi_stream *stream, const gwi_planes *planes, const gwi_tracing *tracing) {
    launch(stream, planes->wide ? walk<Wide> : walk<Narrow>,
           {1, planes->count, WALK_THREADS, 0, false}, {*planes, *tracing});
}
