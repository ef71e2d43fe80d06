// `tiles`: A* over 32x32 tiles. A team of blocks runs one search, with no barrier between them and
// no shared queue. Each block owns a scattered set of tiles (team.cuh), and visits whichever has
// been offered the lowest f. A visit (visit.cuh) makes offers to the tile's neighbours in turn. The
// search is over when no tile waits.
#include "tiles.h"

#include "team.cuh"
#include "visit.cuh"

namespace {

static_assert(GWI_TILE_THREADS == SWEEPERS + WARP);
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
               static_cast<size_t>(blockIdx.y) * search.team * search.share_size),
          pending(&search.states[blockIdx.y].pending), shares(search.team),
          share_size(search.share_size) {}

    __device__ Cost *key_of(int tile) const {
        const unsigned number = static_cast<unsigned>(tile);
        return keys + number % shares * share_size + number / shares;
    }

    // The warp finds the waiting tile with the lowest key, or NO_TILE, in the share `first` and
    // every stride-th after it.
    __device__ int best_in(unsigned first, unsigned stride) const {
        Cost best = UNREACHED<Cost>;
        unsigned tile = 0;
        for (unsigned share = first; share < shares; share += stride) {
#pragma unroll 4
            for (unsigned i = lane_index(); i < share_size; i += WARP) {
                const Cost key = load_fresh(&keys[share * share_size + i]);
                tile = key < best ? i * shares + share : tile;
                best = min(best, key);
            }
        }
        const Cost lowest = warp_min(best);
        if (lowest == UNREACHED<Cost>)
            return NO_TILE;
        return static_cast<int>(warp_min(best == lowest ? tile : UINT32_MAX));
    }

    Cost *const keys;
    uint32_t *const pending;

  private:
    const unsigned shares, share_size;
};

__device__ int tile_at(const gwi_planes &planes, int x, int y) {
    return y / TILE * (planes.pitch / TILE) + x / TILE;
}

// The warp waits for a tile, until the search is over or the time is up.
template <class Cost>
__device__ int await_tile(const gwi_tile_teams &search, const Waiting<Cost> &waiting, Team &team) {
    constexpr unsigned POLLS_PER_CHECK = 8; // Every block reads the count, so it must not be often.
    for (unsigned polls = 1;; polls++) {
        team.read_roll();
        const int tile = waiting.best_in(team.place, team.stride());
        if (tile != NO_TILE || search.one_visit)
            return tile;
        if (polls % POLLS_PER_CHECK == 0 &&
            __any_sync(ALL_LANES, load_fresh(waiting.pending) == 0 || clock_ns() > team.deadline))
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
template <Pays PAYS, class Cost>
__device__ int visit_tile(const gwi_tile_teams &search, const Waiting<Cost> &waiting,
                          const gwi_heuristic &heuristic, const gwi_chosen_landmarks &landmarks,
                          int number) {
    __shared__ Tile<Cost, PAYS> tile;
    __shared__ Wide bound;
    const int across = search.planes.pitch / TILE;
    const bool sweeps = threadIdx.x < SWEEPERS;
    Visit<Cost, PAYS> visit(search.planes, tile, {number % across * TILE, number / across * TILE});
    OfferSender<Cost> sender(waiting, number, across);

    if (sweeps)
        visit.load(heuristic, landmarks);
    else if (threadIdx.x < SWEEPERS + NEIGHBOURHOOD)
        tile.offers[threadIdx.x - SWEEPERS] = UNREACHED<Cost>;
    bool unsettled =
        __syncthreads_or(!sweeps && sender.take(Plane<Cost>(search.planes).tally, bound));
    if constexpr (PAYS == Pays::ANGLE) {
        if (sweeps)
            visit.find_lightest();
        __syncthreads();
    }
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

template <class Cost, Pays PAYS>
__device__ void search_tiles(const gwi_tile_teams &search) {
    __shared__ int next;
    __shared__ Team kept; // Between visits, which have no registers to spare.
    __shared__ gwi_chosen_landmarks landmarks;
    const Waiting<Cost> waiting(search);
    gwi_tally *tally = Plane<Cost>(search.planes).tally;
    const gwi_heuristic heuristic = tally->heuristic;
    if (threadIdx.x == 0)
        landmarks = tally->landmarks;
    // The first block's first thread notes the start, and the ninth warps read it.
    if (threadIdx.x == 0 && (blockIdx.x | blockIdx.y) == 0)
        start_of(search.time);
    unsigned visits = 0, rounds = 0;
    for (;; visits++) {
        if (threadIdx.x >= SWEEPERS) {
            Team team = visits ? kept
                               : Team::join(search.states[blockIdx.y].rolls, search.team,
                                            search.time, !search.one_visit);
            const bool stops =
                visits ? search.one_visit || __any_sync(ALL_LANES, clock_ns() > team.deadline)
                       : team.is_latecomer();
            const int tile = stops ? NO_TILE : await_tile(search, waiting, team);
            __syncwarp();
            if (threadIdx.x == LEADER) {
                next = tile;
                kept = team;
            }
        }
        __syncthreads();
        if (next == NO_TILE)
            break;
        rounds +=
            static_cast<unsigned>(visit_tile<PAYS>(search, waiting, heuristic, landmarks, next));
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

// Has the tile of a cell visited, if a cost there would matter, and at any angle those that have
// the cell in their halos. No search may be running.
template <class Cost>
__device__ bool wake_tile(const gwi_tile_teams &search, gw_point cell, Wide cost) {
    gwi_tally *tally = Plane<Cost>(search.planes).tally;
    const Waiting<Cost> waiting(search);
    const Wide f = cost + gwi_estimate(&tally->heuristic, cell.x, cell.y);
    if (f >= overflowing<Cost>(search.planes))
        tally->overflowed = 1;
    if (f > tally->bound)
        return false;
    const gwi_planes &planes = search.planes;
    const int reach = planes.steps.any_angle;
    for (int y = max(cell.y - reach, 0) & -TILE; y <= min(cell.y + reach, planes.rows - 1);
         y += TILE)
        for (int x = max(cell.x - reach, 0) & -TILE; x <= min(cell.x + reach, planes.pitch - 1);
             x += TILE)
            if (atomicMin(waiting.key_of(tile_at(planes, x, y)), static_cast<Cost>(f)) ==
                UNREACHED<Cost>)
                atomicAdd(waiting.pending, 1);
    return true;
}

// It clears the keys too, since a small search would feel one more operation on its stream.
template <class Cost>
__device__ void offer_sources(const gwi_tile_teams &search) {
    const gwi_planes &planes = search.planes;
    const Waiting<Cost> waiting(search);
    for (uint32_t i = threadIdx.x; i < search.team * search.share_size;
         i += GWI_TILE_HELPER_THREADS)
        waiting.keys[i] = UNREACHED<Cost>;
    if (threadIdx.x == 0)
        search.states[blockIdx.y] = {};
    __syncthreads();
    for (uint32_t i = threadIdx.x; i < planes.source_count; i += GWI_TILE_HELPER_THREADS)
        wake_tile<Cost>(search, Plane<Cost>(planes).sources[i], source_cost(planes, i));
}

// A thread to each link. It runs after each launch of the search, which is over only when no link
// gains either.
template <class Cost>
__device__ void follow_links(const gwi_tile_teams &search) {
    const gwi_planes &planes = search.planes;
    const Plane<Cost> plane(planes);
    const unsigned i = blockIdx.x * GWI_TILE_HELPER_THREADS + threadIdx.x;
    if (i >= planes.links.count)
        return;
    const gwi_link link = planes.links.lists[planes.backward].items[i];
    const gw_point from = gwi_point_of(link.here), to = gwi_point_of(link.there);
    const Cost cost = load_fresh(&plane.costs[index_in(planes, from.x, from.y)]);
    Cost *known = &plane.costs[index_in(planes, to.x, to.y)];
    const Wide offer = Wide{cost} + link.cost;
    const Cost theirs = load_fresh(known);
    if (cost < UNREACHED<Cost> && (offer < theirs || theirs == UNREACHED<Cost>) &&
        wake_tile<Cost>(search, to, offer)) {
        atomicMin(known, static_cast<Cost>(offer));
        plane.tally->done = 0;
    }
}

// The frontier is the cells that have a neighbour to improve.
template <class Cost>
__device__ bool is_frontier(const gwi_planes &planes, const Cost *costs, int x, int y) {
    const int at = index_in(planes, x, y);
    const gwi_tally &tally = *Plane<Cost>(planes).tally;
    for (int d = 0; d < GWI_DIRECTIONS && costs[at] < UNREACHED<Cost>; d++) {
        const int to = at + index_in(planes, gwi_dx(d), gwi_dy(d));
        if (!is_in(planes, x + gwi_dx(d), y + gwi_dy(d)) || !gwi_can_move(planes.cells[to], d ^ 4))
            continue;
        const Wide offer = costs[at] + gwi_any_step_cost(&planes.steps, planes.cells, at, to, d ^ 4,
                                                         planes.backward);
        if ((offer < costs[to] || costs[to] == UNREACHED<Cost>) &&
            offer + gwi_estimate(&tally.heuristic, x + gwi_dx(d), y + gwi_dy(d)) <= tally.bound)
            return true;
    }
    return false;
}

__device__ gw_point cell_of(const gwi_tile_pass &pass) {
    const int i =
        static_cast<int>((pass.first_block + blockIdx.x) * GWI_TILE_HELPER_THREADS + threadIdx.x);
    return {i % pass.search.planes.width, i / pass.search.planes.width};
}

template <class Cost>
__device__ void mark_tiles(const gwi_tile_pass &pass) {
    const gwi_planes &planes = pass.search.planes;
    const auto [x, y] = cell_of(pass);
    if (y >= planes.height)
        return;
    const bool active = *Waiting<Cost>(pass.search).key_of(tile_at(planes, x, y)) < UNREACHED<Cost>;
    const bool frontier = is_frontier(planes, Plane<Cost>(planes).costs, x, y);
    pass.marks[y * planes.width + x] =
        static_cast<uint8_t>((active ? GW_MARK_ACTIVE : 0) | (frontier ? GW_MARK_FRONTIER : 0));
}

__device__ void widen_tiles(const gwi_tile_pass &pass) {
    const gwi_planes &planes = pass.search.planes;
    const auto [x, y] = cell_of(pass);
    const int at = index_in(planes, x, y);
    const Narrow *costs = pass.narrow_costs + blockIdx.y * gwi_planes_area(&planes);
    if (y >= planes.height || costs[at] == UNREACHED<Narrow>)
        return;
    Plane<Wide>(planes).costs[at] = costs[at];
    if (is_frontier(planes, costs, x, y))
        wake_tile<Wide>(pass.search, {x, y}, costs[at]);
}

} // namespace

KERNEL(gwi_offer_sources_narrow, (GWI_TILE_HELPER_THREADS), offer_sources<Narrow>)
KERNEL(gwi_offer_sources_wide, (GWI_TILE_HELPER_THREADS), offer_sources<Wide>)
KERNEL(gwi_search_tiles_narrow, (GWI_TILE_THREADS, 2), search_tiles<Narrow, Pays::ENTERING>)
KERNEL(gwi_search_tiles_wide, (GWI_TILE_THREADS, 2), search_tiles<Wide, Pays::ENTERING>)
KERNEL(gwi_search_tiles_backward_narrow, (GWI_TILE_THREADS, 2), search_tiles<Narrow, Pays::LEAVING>)
KERNEL(gwi_search_tiles_backward_wide, (GWI_TILE_THREADS, 2), search_tiles<Wide, Pays::LEAVING>)
KERNEL(gwi_search_fine_tiles_narrow, (GWI_TILE_THREADS, 2), search_tiles<Narrow, Pays::FINE>)
KERNEL(gwi_search_fine_tiles_wide, (GWI_TILE_THREADS, 2), search_tiles<Wide, Pays::FINE>)
KERNEL(gwi_search_steps_narrow, (GWI_TILE_THREADS, 2), search_tiles<Narrow, Pays::STEP>)
KERNEL(gwi_search_steps_wide, (GWI_TILE_THREADS, 2), search_tiles<Wide, Pays::STEP>)
KERNEL(gwi_search_angles_narrow, (GWI_TILE_THREADS, 2), search_tiles<Narrow, Pays::ANGLE>)
KERNEL(gwi_search_angles_wide, (GWI_TILE_THREADS, 2), search_tiles<Wide, Pays::ANGLE>)
KERNEL(gwi_follow_links_narrow, (GWI_TILE_HELPER_THREADS), follow_links<Narrow>)
KERNEL(gwi_follow_links_wide, (GWI_TILE_HELPER_THREADS), follow_links<Wide>)
KERNEL(gwi_mark_tiles_narrow, (GWI_TILE_HELPER_THREADS), mark_tiles<Narrow>)
KERNEL(gwi_mark_tiles_wide, (GWI_TILE_HELPER_THREADS), mark_tiles<Wide>)
KERNEL(gwi_widen_tiles, (GWI_TILE_HELPER_THREADS), widen_tiles)
