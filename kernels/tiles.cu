// `tiles`: A* over 32x32 tiles. A team of resident blocks runs one search, with no barrier between
// them and no shared queue. Each block owns a scattered set of tiles, and visits whichever has been
// offered the lowest f. A visit (tiles_visit.cuh) makes offers to the tile's neighbours in turn.
// The search is over when no tile waits.
#include "tiles.h"

#include "tiles_visit.cuh"

namespace {

constexpr unsigned THREADS = 256;
constexpr int TILE_THREADS = SWEEPERS + WARP;
constexpr int NO_TILE = -1;

// The tiles of one search that are waiting for a visit.
template <class Cost>
class Waiting {
  public:
    __device__ explicit Waiting(const gwi_tile_search &search)
        : keys(static_cast<Cost *>(search.keys) +
               static_cast<size_t>(blockIdx.y) * search.team * search.owned),
          pending(search.pending + static_cast<size_t>(blockIdx.y) * GWI_PENDING_STRIDE),
          team(search.team), owned(search.owned) {}

    __device__ Cost *key_of(int tile) const {
        const unsigned number = static_cast<unsigned>(tile);
        return keys + number % team * owned + number / team;
    }

    // True if the tile was not waiting before.
    __device__ bool offer(int tile, Cost f) const {
        return atomicMin(key_of(tile), f) == UNREACHED<Cost>;
    }

    // The warp finds this block's waiting tile with the lowest key, or NO_TILE.
    __device__ int best_owned() const {
        const Cost *mine = keys + blockIdx.x * owned;
        Cost best = UNREACHED<Cost>;
        unsigned place = 0;
#pragma unroll 4
        for (unsigned i = threadIdx.x % WARP; i < owned; i += WARP) {
            const Cost key = load_fresh(&mine[i]);
            place = key < best ? i : place;
            best = min(best, key);
        }
        const Cost lowest = warp_min(best);
        if (lowest == UNREACHED<Cost>)
            return NO_TILE;
        return static_cast<int>(warp_min(best == lowest ? place : UINT32_MAX) * team + blockIdx.x);
    }

    Cost *const keys;
    uint32_t *const pending;

  private:
    const unsigned team, owned;
};

__device__ int tile_at(const gwi_planes &planes, int x, int y) {
    return y / TILE * (planes.pitch / TILE) + x / TILE;
}

// What the first warp tells the block to do next.
template <class Cost>
struct Order {
    int tile;
    Cost key;
    Wide bound;
};

// The warp waits for a tile, until the search is over or the time is up.
template <class Cost>
__device__ int await_tile(const gwi_tile_search &search, const Waiting<Cost> &waiting,
                          uint64_t deadline) {
    constexpr unsigned POLLS_PER_CHECK = 8; // Every block reads the count, so it must not be often.
    for (unsigned polls = 1;; polls++) {
        const int tile = waiting.best_owned();
        if (tile != NO_TILE || search.one_round)
            return tile;
        if (polls % POLLS_PER_CHECK == 0 &&
            __any_sync(ALL_LANES, load_fresh(waiting.pending) == 0 || clock_ns() > deadline))
            return NO_TILE;
    }
}

// The key is cleared before the halo is loaded: a neighbour that gains after this offers again.
// The count is raised in advance for every tile that the visit might wake, so that it cannot touch
// zero while an offer is on its way.
template <class Cost>
__device__ Order<Cost> take(const Waiting<Cost> &waiting, const gwi_tally *tally, int tile,
                            int fence) {
    if (tile == NO_TILE)
        return {tile, 0, 0};
    const Wide bound = load_fresh(&tally->bound);
    const Cost key = atomicExch(waiting.key_of(tile), UNREACHED<Cost>);
    if (fence)
        __threadfence();
    atomicAdd(waiting.pending, NEIGHBOURHOOD);
    return {tile, key, bound};
}

// The warp passes a round's offers on, once its costs can be seen. It returns the tiles woken.
template <class Cost>
__device__ unsigned wake(const Waiting<Cost> &waiting, Cost *offers, int tile, int across) {
    const int lane = static_cast<int>(threadIdx.x % WARP);
    const Cost f = lane < NEIGHBOURHOOD ? offers[lane] : UNREACHED<Cost>;
    if (!__any_sync(ALL_LANES, f < UNREACHED<Cost>))
        return 0;
    __threadfence();
    const bool woke =
        f < UNREACHED<Cost> && waiting.offer(tile + (lane / 3 - 1) * across + lane % 3 - 1, f);
    if (lane < NEIGHBOURHOOD)
        offers[lane] = UNREACHED<Cost>;
    return static_cast<unsigned>(__popc(__ballot_sync(ALL_LANES, woke)));
}

template <class Cost, bool BACKWARD>
__global__ void __launch_bounds__(TILE_THREADS, sizeof(Cost) == 4 ? 3 : 2) search_tiles(gwi_tile_search search) {
    __shared__ Tile<Cost> tile;
    __shared__ Order<Cost> order;
    const gwi_planes &planes = search.planes;
    const Waiting<Cost> waiting(search);
    gwi_tally *tally = Plane<Cost>(planes).tally;
    const gwi_heuristic heuristic = tally->heuristic;
    const int across = planes.pitch / TILE;
    const uint64_t deadline = clock_ns() + search.budget_ns;
    const bool courier = threadIdx.x >= SWEEPERS;
    const bool leads = threadIdx.x == SWEEPERS;
    unsigned taken = 0, visited = 0;
    if (threadIdx.x < NEIGHBOURHOOD)
        tile.offers[threadIdx.x] = UNREACHED<Cost>;

    for (bool more = true;; taken++) {
        if (courier) {
            const int next = more ? await_tile(search, waiting, deadline) : NO_TILE;
            if (leads)
                order = take(waiting, tally, next, search.fence);
        }
        __syncthreads();
        const Order<Cost> now = order;
        if (now.tile == NO_TILE)
            break;
        Visit<Cost, BACKWARD> visit(planes, tile,
                                    {now.tile % across * TILE, now.tile / across * TILE});
        bool unsettled = now.key <= now.bound;
        if (unsettled && !courier)
            visit.load();
        __syncthreads();
        for (int round = 1; round <= search.rounds && unsettled; round++) {
            if (!courier && search.window)
                visit.fetch_halo();
            unsettled = __syncthreads_or(!courier && visit.round(search.sweeps));
            if (!courier) {
                visit.store();
                visit.look_around(heuristic, now.bound);
                if (search.window) visit.refresh_halo();
            }
            if (leads && unsettled && round == search.rounds)
                tile.offers[ITSELF] = now.key;
            __syncthreads();
            const unsigned woken = courier ? wake(waiting, tile.offers, now.tile, across) : 0;
            if (leads && woken)
                atomicAdd(waiting.pending, woken);
            visited++;
        }
        if (leads)
            atomicSub(waiting.pending, NEIGHBOURHOOD + 1);
        if (courier)
            more = !search.one_round && !__any_sync(ALL_LANES, clock_ns() > deadline);
    }
    if (!leads)
        return;
    if (taken) {
        atomicAdd(&tally->expanded, Wide{visited} * TILE * TILE);
        atomicMax(&tally->steps, Wide{search.steps_before} + taken);
    }
    // The block that brought the count to zero sees it here, if no other does.
    if (load_fresh(waiting.pending) == 0)
        tally->done = 1;
}

template <class Cost>
__global__ void offer_sources(gwi_tile_search search) {
    const Plane<Cost> plane(search.planes);
    const Waiting<Cost> waiting(search);
    if (threadIdx.x == 0)
        *waiting.pending = 0;
    __syncthreads();
    for (uint32_t i = threadIdx.x; i < search.planes.source_count; i += THREADS) {
        const gw_point source = plane.sources[i];
        const Wide f = gwi_estimate(&plane.tally->heuristic, source.x, source.y);
        if (f >= UNREACHED<Cost>)
            plane.tally->overflowed = 1;
        else if (waiting.offer(tile_at(search.planes, source.x, source.y), static_cast<Cost>(f)))
            atomicAdd(waiting.pending, 1);
    }
}

struct Marking {
    gwi_tile_search search;
    uint8_t *marks;
};

// The frontier is the cells that have a neighbour to improve.
template <class Cost>
__device__ bool is_frontier(const gwi_planes &planes, const Plane<Cost> &plane, int x, int y) {
    const int at = index_in(planes, x, y);
    const gwi_cell cell = planes.cells[at];
    for (int d = 0; d < GWI_DIRECTIONS; d++) {
        if (!gwi_can_move(cell, d))
            continue;
        const int to = at + index_in(planes, gwi_dx(d), gwi_dy(d));
        const Cost offer =
            plane.costs[at] + gwi_step_cost(cell, planes.cells[to], d, planes.backward);
        if (offer < plane.costs[to] &&
            Wide{offer} + gwi_estimate(&plane.tally->heuristic, x + gwi_dx(d), y + gwi_dy(d)) <=
                plane.tally->bound)
            return true;
    }
    return false;
}

template <class Cost>
__global__ void mark_tiles(Marking marking) {
    const gwi_planes &planes = marking.search.planes;
    const int i = static_cast<int>(blockIdx.x * THREADS + threadIdx.x);
    if (i >= planes.width * planes.height)
        return;
    const int x = i % planes.width;
    const int y = i / planes.width;
    const bool active =
        *Waiting<Cost>(marking.search).key_of(tile_at(planes, x, y)) < UNREACHED<Cost>;
    const bool frontier = is_frontier(planes, Plane<Cost>(planes), x, y);
    marking.marks[i] =
        static_cast<uint8_t>((active ? GW_MARK_ACTIVE : 0) | (frontier ? GW_MARK_FRONTIER : 0));
}

auto search_kernel(const gwi_planes &planes) {
    if (planes.backward)
        return planes.wide ? search_tiles<Wide, true> : search_tiles<Narrow, true>;
    return planes.wide ? search_tiles<Wide, false> : search_tiles<Narrow, false>;
}

} // namespace

unsigned gwi_resident_tile_blocks(gwi_stream *stream, const gwi_planes *planes) {
    return resident_blocks(stream, search_kernel(*planes), {1, 1, TILE_THREADS, 0, true});
}

void gwi_launch_tile_seed(gwi_stream *stream, const gwi_tile_search *search) {
    const gwi_planes &planes = search->planes;
    gwi_stream_fill(stream, search->keys, GWI_UNREACHED_BYTE,
                    gwi_cost_bytes(&planes) * planes.count * search->team * search->owned);
    launch(stream, planes.wide ? offer_sources<Wide> : offer_sources<Narrow>,
           {1, planes.count, THREADS, 0, false}, *search);
}

void gwi_launch_tile_search(gwi_stream *stream, const gwi_tile_search *search) {
    const bool blocks_wait = search->team > 1 && !search->one_round;
    launch(stream, search_kernel(search->planes),
           {search->team, search->planes.count, TILE_THREADS, 0, blocks_wait}, *search);
}

void gwi_launch_tile_marks(gwi_stream *stream, const gwi_tile_search *search, uint8_t *marks) {
    const gwi_planes &planes = search->planes;
    const size_t cells = static_cast<size_t>(planes.width) * static_cast<size_t>(planes.height);
    launch(stream, planes.wide ? mark_tiles<Wide> : mark_tiles<Narrow>,
           {blocks_for(cells, THREADS), 1, THREADS, 0, false}, {*search, marks});
}
