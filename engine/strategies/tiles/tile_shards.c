#include "tile_shards.h"

#include "engine/core/base.h"
#include "engine/core/status.h"
#include "engine/platform/clock.h"
#include "engine/platform/processor.h"

#include <math.h>

// ---- Parcels: the offers that blocks send each other

// What one run offers to the tiles along one edge of another block. A line of costs for each tile
// follows it, or at any angle a frame and a rim. Or else it is followed by what some links offer.
typedef struct GWI_ALIGNED(64) tile_parcel {
    struct tile_parcel *next;
    uint32_t links; // How many.
    int edge;
    gw_point first;                // The first of the tiles.
    uint64_t keys[GWI_BLOCK_SIDE]; // A bound on the f of each one's offers, or GWI_NO_COST.
} tile_parcel;

static inline int costs_per_tile(const gwi_tile_store *store) {
    return store->frame ? (int)store->frame + GWI_RIM : GWI_SMALL_TILE;
}

static inline size_t parcel_bytes(const gwi_tile_store *store) {
    return sizeof(tile_parcel) +
           (size_t)(GWI_BLOCK_SIDE * costs_per_tile(store)) * store->cost_bytes;
}

enum { SIDE = GWI_SMALL_TILE, LAST = SIDE - 1 };

// Lowers `count` costs to their offers, and returns the lowest that fell, or GWI_NO_COST.
static inline uint64_t lower_costs(const gwi_tile_store *store, void *costs, const void *offers,
                                   int count) {
    if (store->cost_bytes == sizeof(uint32_t)) {
        int32_t *restrict own = costs, lowest = INT32_MAX;
        const int32_t *restrict offered = offers;
        GWI_UNROLL(1)
        for (int i = 0; i < count; i++) {
            lowest = GWI_MIN(lowest, offered[i] | (offered[i] < own[i] ? 0 : INT32_MAX));
            own[i] = GWI_MIN(own[i], offered[i]);
        }
        return lowest == INT32_MAX ? GWI_NO_COST : (uint64_t)lowest;
    }
    uint64_t *own = costs, lowest = GWI_NO_COST;
    const uint64_t *offered = offers;
    for (int i = 0; i < count; i++)
        if (offered[i] < own[i]) {
            own[i] = offered[i];
            lowest = GWI_MIN(lowest, own[i]);
        }
    return lowest;
}

// Where that many costs end, from the start of some.
static inline char *past(const gwi_tile_store *store, const void *costs, int count) {
    return (char *)costs + (size_t)count * store->cost_bytes;
}

static gw_point tile_along(gw_point first, int edge, int steps) {
    return (gw_point){first.x + (edge % 2 ? 0 : steps), first.y + (edge % 2 ? steps : 0)};
}

// Packs what a run with a halo has offered to one of the blocks round it.
static void pack_offers(const gwi_tile_search *search, gwi_block_run *run, int neighbour,
                        tile_parcel *parcel) {
    static const int offsets[3] = {-1, 0, GWI_BLOCK_SIDE};
    const gwi_tile_store *store = &search->store;
    const gw_point offset = {offsets[neighbour % 3], offsets[neighbour / 3]};
    const int edge = gwi_edge_facing_middle(neighbour), tiles = neighbour % 2 ? GWI_BLOCK_SIDE : 1;
    parcel->first = (gw_point){run->corner.x + offset.x, run->corner.y + offset.y};
    parcel->edge = edge;
    for (int i = 0; i < GWI_BLOCK_SIDE; i++) {
        const gw_point at = tile_along((gw_point){offset.x + 1, offset.y + 1}, edge, i);
        const bool is_set = i < tiles && run->halo->is_set[at.y][at.x];
        parcel->keys[i] = is_set ? run->halo->tiles[at.y][at.x].key : GWI_NO_COST;
        if (parcel->keys[i] == GWI_NO_COST)
            continue;
        void *rim = gwi_stand_in_rim(store, &run->halo->tiles[at.y][at.x]);
        char *line = past(store, parcel + 1, i * costs_per_tile(store));
        if (store->frame) {
            memcpy(line, gwi_frame_before(store, rim),
                   (store->frame + GWI_RIM) * store->cost_bytes);
            continue;
        }
        memcpy(line, past(store, rim, edge * SIDE), SIDE * store->cost_bytes);
        // Diagonal steps land in the north and south edges, at the two ends of this one.
        for (int end = 0; end < 2 && edge % 2; end++)
            lower_costs(store, past(store, line, end * LAST),
                        past(store, rim, 2 * end * SIDE + (edge == 1 ? LAST : 0)), 1);
    }
}

// Adds to a parcel of links' offers, and says whether that has filled it.
static bool add_link_offer(const gwi_tile_store *store, gwi_link_offer offer, tile_parcel *parcel) {
    ((gwi_link_offer *)(parcel + 1))[parcel->links++] = offer;
    return sizeof *parcel + (parcel->links + 1) * sizeof offer > parcel_bytes(store);
}

// As lower_costs(), for a tile's frame and rim. The rim's offers are old news unless the frame
// falls.
static uint64_t lower_frame(const gwi_tile_store *store, void *rim, const void *offers) {
    return lower_costs(store, gwi_frame_before(store, rim), offers, GWI_FRAME) == GWI_NO_COST
               ? GWI_NO_COST
               : lower_costs(store, rim, past(store, offers, GWI_FRAME), GWI_RIM);
}

static gw_status deliver_to_edge(gwi_tile_search *search, gwi_frontier *frontier,
                                 const tile_parcel *parcel) {
    gwi_tile_store *store = &search->store;
    const uint32_t entry = gwi_block_entry_of(store, parcel->first.x, parcel->first.y);
    gwi_tile_block *block = gwi_block_at(store, entry);
    if (!block)
        return GW_OUT_OF_MEMORY;
    uint64_t lowest = GWI_NO_COST;
    for (int i = 0; i < GWI_BLOCK_SIDE; i++) {
        if (parcel->keys[i] == GWI_NO_COST)
            continue;
        const gw_point at = tile_along(parcel->first, parcel->edge, i);
        void *rim = gwi_rim_for(search, block, at.x, at.y);
        const void *offers = past(store, parcel + 1, i * costs_per_tile(store));
        // The sender could not tell which of its offers would gain.
        const uint64_t gained =
            store->frame ? lower_frame(store, rim, offers)
                         : lower_costs(store, past(store, rim, parcel->edge * SIDE), offers, SIDE);
        const uint64_t key = GWI_MAX(parcel->keys[i], gained);
        const uint32_t tile = gwi_tile_in_block(at.x, at.y);
        if (key != GWI_NO_COST && block->keys[tile] == GWI_NO_COST)
            gwi_prefetch_tile(search->task.setup->layer, at.x, at.y);
        gwi_offer_tile(block, tile, key, parcel->edge);
        lowest = GWI_MIN(lowest, key);
    }
    return gwi_offer_block(search, frontier, entry, lowest);
}

// Lowers the costs that a parcel betters, and queues their block.
static gw_status deliver(gwi_tile_search *search, gwi_frontier *frontier,
                         const tile_parcel *parcel) {
    const gwi_link_offer *offers = (const gwi_link_offer *)(parcel + 1);
    for (uint32_t i = 0; i < parcel->links; i++)
        GWI_TRY(gwi_offer_cell(search, frontier, offers[i].cell, offers[i].cost));
    return parcel->links ? GW_OK : deliver_to_edge(search, frontier, parcel);
}

// ---- Shards

// The longest that a thread waits for work. More is lost to a thread that the system has put aside
// than to ending the spell, which frees a processor for it.
static const double PATIENCE_MS = 0.25;

enum {
    MOST_SHARDS = 64,
    // In cells of the mean weight: the slack of a run, and how far a thread's own shard may be past
    // one that is free.
    SLACK = 32,
    MOST_CELLS_AHEAD = 24,
    BLOCKS_PER_MS = 100, // About as many as one thread runs.
    PAUSES_PER_LOOK = 16,
    // One look at all the shards can miss work that is moving from one to another.
    QUIET_LOOKS = 3
};

typedef struct shard {
    // Any thread may use these three.
    GWI_ALIGNED(64) _Atomic(tile_parcel *) post;
    _Atomic uint64_t key; // The lowest that is queued or running, or GWI_NO_COST.
    atomic_bool held;

    GWI_ALIGNED(64) gwi_frontier frontier;
    tile_parcel *spare; // Parcels that it has taken in, which it will send out again.
} shard;

struct gwi_tile_shards {
    shard *items;
    void *halos; // One for each thread, and a spare so that they can be aligned.
    char memory[MOST_SHARDS * sizeof(shard) + GWI_CACHE_LINE];
};

// One spell of sharing, which ends for all the threads as soon as one leaves.
typedef struct team {
    GWI_ALIGNED(64) gwi_tile_search *search;
    shard *shards;
    uint32_t count, stride;
    double deadline;
    uint64_t horizon; // The lowest key that was not dealt out. No block past it may run.
    _Atomic uint64_t bound;
    atomic_uint arrived;
    atomic_bool over, starved;
} team;

// One thread's part in it.
typedef struct member {
    team *team;
    shard *own;
    gwi_block_run run;
} member;

// Each row of blocks is shifted by a golden section, which keeps a shard's blocks far apart.
static shard *shard_of(const team *all, uint32_t entry) {
    const uint32_t pitch = (uint32_t)all->search->store.pitch;
    return &all->shards[(entry % pitch + entry / pitch * all->stride) % all->count];
}

// ---- Post

static tile_parcel *new_parcel(const member *self) {
    gwi_tile_store *store = &self->team->search->store;
    tile_parcel *parcel = self->own->spare;
    if (parcel)
        self->own->spare = parcel->next;
    else
        parcel = gwi_tile_store_take(store, parcel_bytes(store));
    if (parcel)
        parcel->links = 0;
    return parcel;
}

static void send(shard *to, tile_parcel *parcel) {
    parcel->next = NULL;
    while (!atomic_compare_exchange_weak(&to->post, &parcel->next, parcel)) {
    }
}

// The parcels that one run's links are filling, for each shard.
typedef struct link_post {
    const member *sender;
    tile_parcel *open[MOST_SHARDS];
} link_post;

static gw_status pack_link_offer(void *context, gwi_link_offer offer) {
    link_post *post = context;
    const team *all = post->sender->team;
    shard *to = shard_of(all, gwi_entry_over(all->search, offer.cell));
    tile_parcel **parcel = &post->open[to - all->shards];
    if (!*parcel)
        *parcel = new_parcel(post->sender);
    if (!*parcel)
        return GW_OUT_OF_MEMORY;
    if (add_link_offer(&all->search->store, offer, *parcel)) {
        send(to, *parcel);
        *parcel = NULL;
    }
    return GW_OK;
}

static gw_status send_link_offers(const member *self) {
    const team *all = self->team;
    link_post post = {.sender = self};
    GWI_TRY(
        gwi_follow_links(all->search, self->run.corner, self->run.visited, pack_link_offer, &post));
    for (uint32_t i = 0; i < all->count; i++)
        if (post.open[i])
            send(&all->shards[i], post.open[i]);
    return GW_OK;
}

// All are packed before any is sent, so that their cache lines are fetched together.
static gw_status send_offers(member *self) {
    const gwi_tile_search *search = self->team->search;
    tile_parcel *parcels[GWI_NEIGHBOURHOOD];
    shard *shards[GWI_NEIGHBOURHOOD];
    int count = 0;
    for (int i = 0; i < GWI_NEIGHBOURHOOD; i++) {
        if (i == GWI_ITSELF || self->run.keys[i] == GWI_NO_COST)
            continue;
        shards[count] = shard_of(self->team, gwi_entry_beside(search, self->run.entry, i));
        parcels[count] = new_parcel(self);
        if (!parcels[count])
            return GW_OUT_OF_MEMORY;
        pack_offers(search, &self->run, i, parcels[count++]);
    }
    for (int i = 0; i < count; i++)
        send(shards[i], parcels[i]);
    return GW_OK;
}

static gw_status take_post(gwi_tile_search *search, shard *own) {
    if (!gwi_load_relaxed(&own->post))
        return GW_OK;
    gwi_store_relaxed(&own->key, 0);
    for (tile_parcel *parcel = atomic_exchange(&own->post, NULL), *next; parcel; parcel = next) {
        next = parcel->next;
        for (size_t at = 0; next && at < parcel_bytes(&search->store); at += GWI_CACHE_LINE)
            gwi_prefetch((char *)next + at);
        GWI_TRY(deliver(search, &own->frontier, parcel));
        parcel->next = own->spare;
        own->spare = parcel;
    }
    return GW_OK;
}

// ---- Threads

// Post counts as the lowest key of all.
static uint64_t urgency(shard *of) {
    return gwi_load_relaxed(&of->post) ? 0 : gwi_load_relaxed(&of->key);
}

static bool all_are_quiet(const team *all) {
    bool quiet = true;
    for (uint32_t i = 0; i < all->count; i++)
        quiet &= urgency(&all->shards[i]) == GWI_NO_COST;
    return quiet;
}

// Moves to the free shard with the lowest key, and says whether any was below `key`. It looks from
// its own onward, so that none is always passed over.
static bool move_on(member *self, uint64_t key) {
    const team *all = self->team;
    shard *best = NULL, *other = self->own;
    for (uint32_t i = 1; i < all->count && key > 0; i++) {
        other = other + 1 < all->shards + all->count ? other + 1 : all->shards;
        const uint64_t theirs = gwi_load_relaxed(&other->held) ? GWI_NO_COST : urgency(other);
        best = theirs < key ? other : best;
        key = GWI_MIN(key, theirs);
    }
    if (best && !atomic_exchange(&best->held, true)) {
        atomic_store_explicit(&self->own->held, false, memory_order_release);
        self->own = best;
    }
    return best != NULL;
}

// Takes in what other threads have found, and gives the shard's lowest key.
static gw_status catch_up(const member *self, uint64_t *key) {
    shard *own = self->own;
    own->frontier.bound = GWI_MIN(own->frontier.bound, gwi_load_relaxed(&self->team->bound));
    GWI_TRY(take_post(self->team->search, own));
    *key = gwi_lowest_key(self->team->search, &own->frontier);
    *key = *key > self->team->horizon ? GWI_NO_COST : *key;
    if (*key != gwi_load_relaxed(&own->key))
        gwi_store_relaxed(&own->key, *key);
    return GW_OK;
}

static gw_status run_block(member *self) {
    team *all = self->team;
    gwi_frontier *frontier = &self->own->frontier;
    GWI_TRY(gwi_run_block(all->search, frontier, &self->run, UINT64_MAX));
    for (uint64_t bound = gwi_load_relaxed(&all->bound);
         frontier->bound < bound &&
         !atomic_compare_exchange_weak(&all->bound, &bound, frontier->bound);) {
    }
    GWI_TRY(send_offers(self));
    return self->run.visit.layer->link_set ? send_link_offers(self) : GW_OK;
}

// A thread's patience runs down as it waits, and work restores it. They balance when between one
// and three threads have work, which is about where sharing stops paying.
static gw_status serve(member *self, size_t number) {
    team *all = self->team;
    const gwi_setup *setup = all->search->task.setup;
    const uint64_t lead = (uint64_t)(MOST_CELLS_AHEAD * setup->layer->average_step);
    double now = gwi_now_ms(), patient_until = now + PATIENCE_MS;
    for (int quiet = 0; quiet < QUIET_LOOKS && now <= all->deadline;) {
        if (gwi_load_relaxed(&all->over) || (number > 0 && gwi_pool_has_jobs(setup->engine->pool)))
            break;
        uint64_t key = 0;
        GWI_TRY(catch_up(self, &key));
        if (key > lead && gwi_load_relaxed(&all->arrived) < all->count && move_on(self, key - lead))
            continue;
        const double before = now;
        if (key != GWI_NO_COST) {
            GWI_TRY(run_block(self));
            now = gwi_now_ms();
            patient_until += (now - before) * (1 + all->count / 3.0);
            patient_until = GWI_MIN(patient_until, now + PATIENCE_MS);
            quiet = 0;
            continue;
        }
        for (unsigned turns = 0; turns < PAUSES_PER_LOOK && !gwi_load_relaxed(&self->own->post);)
            gwi_pause(&turns);
        quiet = !gwi_load_relaxed(&self->own->post) && all_are_quiet(all) ? quiet + 1 : 0;
        now = gwi_now_ms();
        if (now > patient_until) {
            gwi_store_relaxed(&all->starved, true);
            break;
        }
    }
    return GW_OK;
}

static gw_status join(void *context, size_t item, size_t number) {
    team *all = context;
    if (gwi_load_relaxed(&all->over))
        return GW_OK;
    // There is a shard for each item, but a thread that is moving holds two for a moment.
    while (atomic_exchange(&all->shards[item].held, true))
        item = (item + 1) % all->count;
    gwi_halo *halos = gwi_align_to_line(all->search->shards->halos);
    member self = {all, &all->shards[item], gwi_make_block_run(all->search, SLACK)};
    self.run.halo = &halos[atomic_fetch_add(&all->arrived, 1)];
    const gw_status status = serve(&self, number);
    // A flood that has ended is read out next, by the same threads.
    if (!atomic_exchange(&all->over, true) && !all->search->task.target_count && all_are_quiet(all))
        gwi_pool_stand_by(all->search->task.setup->engine->pool);
    return status;
}

// ---- Dealing out and gathering in

static gw_status deal(team *all) {
    gwi_frontier *whole = &all->search->frontier;
    for (shard *each = all->shards; each < all->shards + all->count; each++) {
        each->frontier.queue.count = 0;
        each->frontier.visits = 0;
        each->frontier.bound = whole->bound;

        gwi_store_relaxed(&each->key, 0);
        gwi_store_relaxed(&each->held, false);
    }
    // A search with many sources has a queue that would take longer to deal than a short spell
    // lasts.
    const double each = fmax((all->deadline - gwi_now_ms()) * BLOCKS_PER_MS, 1);
    size_t left = (size_t)fmin(all->count * each, (double)whole->queue.count);
    for (; (all->horizon = gwi_lowest_key(all->search, whole)) != GWI_NO_COST && left > 0; left--) {
        const gwi_keyed taken = gwi_take_block(all->search, whole);
        GWI_TRY(gwi_offer_block(all->search, &shard_of(all, taken.item)->frontier, taken.item,
                                taken.key));
    }
    return GW_OK;
}

static gw_status gather(team *all) {
    gwi_frontier *whole = &all->search->frontier;
    for (shard *each = all->shards; each < all->shards + all->count; each++) {
        GWI_TRY(take_post(all->search, each));
        GWI_COUNT_WORK(64 * each->frontier.queue.count);
        for (size_t i = 0; i < each->frontier.queue.count; i++)
            GWI_TRY(gwi_queue_block(all->search, whole, each->frontier.queue.entries[i]));
        whole->bound = GWI_MIN(whole->bound, each->frontier.bound);
        whole->visits += each->frontier.visits;
    }
    return GW_OK;
}

gw_status gwi_share_tile_search(gwi_tile_search *search, size_t threads, double deadline,
                                bool *starved) {
    GWI_ASSERT(!search->potentials);
    if (!search->shards) {
        search->shards = gwi_alloc_zeroed(search->store.allocator, 1, sizeof *search->shards);
        if (!search->shards)
            return GW_OUT_OF_MEMORY;
        search->shards->items = gwi_align_to_line(search->shards->memory);
    }
    const uint32_t count = (uint32_t)GWI_MIN(threads, MOST_SHARDS);
    void *halos =
        gwi_reserve(search->store.allocator, search->shards->halos, count + 1, sizeof(gwi_halo));
    if (!halos)
        return GW_OUT_OF_MEMORY;
    search->shards->halos = halos;
    team all = {search,   search->shards->items,          count, (count * 382 + 500) / 1000,
                deadline, .bound = search->frontier.bound};
    GWI_TRY(deal(&all));
    GWI_TRY(gwi_parallel(search->task.setup->engine, count, join, &all));
    *starved = gwi_load_relaxed(&all.starved);
    return gather(&all);
}

void gwi_reset_tile_shards(gwi_tile_shards *shards) {
    for (size_t i = 0; shards && i < MOST_SHARDS; i++) {
        gwi_store_relaxed(&shards->items[i].post, NULL);
        shards->items[i].spare = NULL;
    }
}

void gwi_free_tile_shards(gwi_tile_shards *shards) {
    for (size_t i = 0; shards && i < MOST_SHARDS; i++)
        gwi_free(shards->items[i].frontier.queue.entries);
    gwi_free(shards ? shards->halos : NULL);
    gwi_free(shards);
}
