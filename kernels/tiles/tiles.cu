// `tiles`: A* over 32x32 tiles. A team of resident blocks runs one search, with no barrier between
// them and no shared queue. Each block owns a scattered set of tiles, and visits whichever has been
// offered the lowest f. A visit (visit.cuh) makes offers to the tile's neighbours in turn.
// The search is over when no tile waits.
#include "tiles.h"

#include "visit.cuh"

namespace {

constexpr unsigned THREADS = 256;
constexpr int TILE_THREADS = SWEEPERS + WARP;
constexpr unsigned LEADER = SWEEPERS + ITSELF;
constexpr int NO_TILE = -1;

// A visit that has not settled its tile by then makes way for any that has a lower f.
constexpr int MOST_ROUNDS = 8;

// The tiles of one search that are waiting for a visit.
template <class Cost>
class Waiting {
  public:
    __device__ explicit Waiting(const gwi_tile_teams &search)
        : keys(static_cast<Cost *>(search.keys) +
               static_cast<size_t>(blockIdx.y) * search.team * search.owned),
          pending(search.pending + static_cast<size_t>(blockIdx.y) * GWI_PENDING_STRIDE),
          team(search.team), owned(search.owned) {}

    __device__ Cost *key_of(int tile) const {
        const unsigned number = static_cast<unsigned>(tile);
        return keys + number % team * owned + number / team;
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

// The warp waits for a tile, until the search is over or the time is up.
template <class Cost>
__device__ int await_tile(const gwi_tile_teams &search, const Waiting<Cost> &waiting,
                          uint64_t deadline) {
    constexpr unsigned POLLS_PER_CHECK = 8; // Every block reads the count, so it must not be often.
    for (unsigned polls = 1;; polls++) {
        const int tile = waiting.best_owned();
        if (tile != NO_TILE || search.one_visit)
            return tile;
        if (polls % POLLS_PER_CHECK == 0 &&
            __any_sync(ALL_LANES, load_fresh(waiting.pending) == 0 || clock_ns() > deadline))
            return NO_TILE;
    }
}

// The block's ninth warp does all its talking to other blocks, so that the sweeps never wait for
// it.
template <class Cost>
class OfferSender {
  public:
    __device__ OfferSender(const Waiting<Cost> &search, int tile, int across)
        : waiting(search), neighbour(tile + (lane / 3 - 1) * across + lane % 3 - 1) {}

    // Takes the tile, and says whether it still matters. The key is cleared before the halo's last
    // fetch, so a neighbour that gains after that offers again. The count is raised in advance for
    // all that the visit might wake, so that it cannot touch zero while an offer is on its way.
    __device__ bool take(const gwi_tally *tally, Wide &bound) {
        if (lane != ITSELF)
            return false;
        const Wide latest = load_fresh(&tally->bound);
        atomicAdd(waiting.pending, MOST_WOKEN);
        key = atomicExch(waiting.key_of(neighbour), UNREACHED<Cost>);
        __threadfence();
        bound = latest;
        return key <= latest;
    }

    // Passes a round's offers on, once its costs can be seen. The tile may offer itself.
    __device__ void deliver(Cost *offers, bool again) {
        count_replies();
        const Cost f = again && lane == ITSELF ? key
                       : lane < NEIGHBOURHOOD  ? offers[lane]
                                               : UNREACHED<Cost>;
        if (f == UNREACHED<Cost>)
            return;
        offers[lane] = UNREACHED<Cost>;
        __threadfence();
        reply = atomicMin(waiting.key_of(neighbour), f);
    }

    __device__ void leave() {
        count_replies();
        if (lane == ITSELF)
            atomicSub(waiting.pending, MOST_WOKEN + 1 - woken);
    }

  private:
    static constexpr unsigned MOST_WOKEN = NEIGHBOURHOOD * MOST_ROUNDS;

    const Waiting<Cost> &waiting;
    const int lane = static_cast<int>(threadIdx.x % WARP);
    const int neighbour; // Each of the first nine lanes serves one tile of the neighbourhood.
    Cost key = 0, reply = 0;
    unsigned woken = 0;

    // An offer's reply is the old key. It is looked at a round later, by when it has arrived.
    __device__ void count_replies() {
        woken += static_cast<unsigned>(__popc(__ballot_sync(ALL_LANES, reply == UNREACHED<Cost>)));
        reply = 0;
    }
};

// Returns the rounds that it took.
template <bool BACKWARD, class Cost>
__device__ int visit_tile(const gwi_tile_teams &search, const Waiting<Cost> &waiting,
                          const gwi_heuristic &heuristic, int number) {
    __shared__ Tile<Cost> tile;
    __shared__ Wide bound;
    const int across = search.planes.pitch / TILE;
    const bool sweeps = threadIdx.x < SWEEPERS;
    Visit<Cost, BACKWARD> visit(search.planes, tile,
                                {number % across * TILE, number / across * TILE});
    OfferSender<Cost> sender(waiting, number, across);

    if (sweeps)
        visit.load(heuristic);
    else if (threadIdx.x < SWEEPERS + NEIGHBOURHOOD)
        tile.offers[threadIdx.x - SWEEPERS] = UNREACHED<Cost>;
    bool unsettled =
        __syncthreads_or(!sweeps && sender.take(Plane<Cost>(search.planes).tally, bound));
    int rounds = 0;
    while (unsettled && rounds < MOST_ROUNDS) {
        rounds++;
        if (sweeps)
            visit.sweep_once();
        __syncthreads();
        bool gained = false;
        if (sweeps) {
            gained = visit.store();
            visit.look_around(bound);
            // The halo was loaded before the key was cleared, and has only now been fetched after.
            gained |= visit.refresh_halo() && rounds == 1;
        }
        unsettled = __syncthreads_or(gained);
        if (!sweeps)
            sender.deliver(tile.offers, unsettled && rounds == MOST_ROUNDS);
    }
    if (!sweeps)
        sender.leave();
    return rounds;
}

template <class Cost, bool BACKWARD>
__global__ void __launch_bounds__(TILE_THREADS, 2) search_tiles(gwi_tile_teams search) {
    __shared__ int next;
    const Waiting<Cost> waiting(search);
    gwi_tally *tally = Plane<Cost>(search.planes).tally;
    const gwi_heuristic heuristic = tally->heuristic;
    const uint64_t deadline = clock_ns() + search.budget_ns;
    unsigned visits = 0, rounds = 0;
    for (;; visits++) {
        if (threadIdx.x >= SWEEPERS) {
            const bool stops =
                visits && (search.one_visit || __any_sync(ALL_LANES, clock_ns() > deadline));
            const int tile = stops ? NO_TILE : await_tile(search, waiting, deadline);
            if (threadIdx.x == LEADER)
                next = tile;
        }
        __syncthreads();
        if (next == NO_TILE)
            break;
        rounds += static_cast<unsigned>(visit_tile<BACKWARD>(search, waiting, heuristic, next));
    }
    if (threadIdx.x != LEADER)
        return;
    if (visits) {
        atomicAdd(&tally->expanded, Wide{rounds} * TILE * TILE);
        atomicMax(&tally->steps, Wide{search.steps_before} + visits);
    }
    // The block that brought the count to zero sees it here, if no other does.
    if (load_fresh(waiting.pending) == 0)
        tally->done = 1;
}

template <class Cost>
__global__ void offer_sources(gwi_tile_teams search) {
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
        else if (atomicMin(waiting.key_of(tile_at(search.planes, source.x, source.y)),
                           static_cast<Cost>(f)) == UNREACHED<Cost>)
            atomicAdd(waiting.pending, 1);
    }
}

struct Marking {
    gwi_tile_teams search;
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

void gwi_launch_tile_seed(gwi_stream *stream, const gwi_tile_teams *search) {
    const gwi_planes &planes = search->planes;
    gwi_stream_fill(stream, search->keys, GWI_UNREACHED_BYTE,
                    gwi_cost_bytes(&planes) * planes.count * search->team * search->owned);
    launch(stream, planes.wide ? offer_sources<Wide> : offer_sources<Narrow>,
           {1, planes.count, THREADS, 0, false}, *search);
}

void gwi_launch_tile_search(gwi_stream *stream, const gwi_tile_teams *search) {
    const bool blocks_wait = search->team > 1 && !search->one_visit;
    launch(stream, search_kernel(search->planes),
           {search->team, search->planes.count, TILE_THREADS, 0, blocks_wait}, *search);
}

void gwi_launch_tile_marks(gwi_stream *stream, const gwi_tile_teams *search, uint8_t *marks) {
    const gwi_planes &planes = search->planes;
    const size_t cells = static_cast<size_t>(planes.width) * static_cast<size_t>(planes.height);
    launch(stream, planes.wide ? mark_tiles<Wide> : mark_tiles<Narrow>,
           {blocks_for(cells, THREADS), 1, THREADS, 0, false}, {*search, marks});
}
