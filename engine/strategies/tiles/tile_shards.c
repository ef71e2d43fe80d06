#include "tile_shards.h"

#include "engine/core/base.h"
#include "engine/core/status.h"
#include "engine/platform/clock.h"
#include "engine/platform/processor.h"
#include "tile_post.h"

#include <math.h>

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
    GWI_ALIGNED(64) _Atomic(gwi_parcel *) post;
    _Atomic uint64_t key; // The lowest that is queued or running, or GWI_NO_COST.
    atomic_bool held;

    GWI_ALIGNED(64) gwi_frontier frontier;
    gwi_parcel *spare; // Parcels that it has taken in, which it will send out again.
} shard;

struct gwi_tile_shards {
    shard *items;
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

static gwi_parcel *new_parcel(const member *self) {
    gwi_tile_store *store = &self->team->search->store;
    gwi_parcel *parcel = self->own->spare;
    if (parcel)
        self->own->spare = parcel->next;
    else
        parcel = gwi_tile_store_take(store, gwi_parcel_bytes(store));
    if (parcel)
        parcel->links = 0;
    return parcel;
}

static void send(shard *to, gwi_parcel *parcel) {
    parcel->next = NULL;
    while (!atomic_compare_exchange_weak(&to->post, &parcel->next, parcel)) {
    }
}

// The parcels that one run's links are filling, for each shard.
typedef struct link_post {
    const member *sender;
    gwi_parcel *open[MOST_SHARDS];
} link_post;

static gw_status pack_link_offer(void *context, gwi_link_offer offer) {
    link_post *post = context;
    const team *all = post->sender->team;
    shard *to = shard_of(all, gwi_entry_over(all->search, offer.cell));
    gwi_parcel **parcel = &post->open[to - all->shards];
    if (!*parcel)
        *parcel = new_parcel(post->sender);
    if (!*parcel)
        return GW_OUT_OF_MEMORY;
    if (gwi_pack_link_offer(&all->search->store, offer, *parcel)) {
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
    gwi_parcel *parcels[GWI_NEIGHBOURHOOD];
    shard *shards[GWI_NEIGHBOURHOOD];
    int count = 0;
    for (int i = 0; i < GWI_NEIGHBOURHOOD; i++) {
        if (i == GWI_ITSELF || self->run.keys[i] == GWI_NO_COST)
            continue;
        shards[count] = shard_of(self->team, gwi_entry_beside(search, self->run.entry, i));
        parcels[count] = new_parcel(self);
        if (!parcels[count])
            return GW_OUT_OF_MEMORY;
        gwi_pack_offers(search, &self->run, i, parcels[count++]);
    }
    for (int i = 0; i < count; i++)
        send(shards[i], parcels[i]);
    return GW_OK;
}

static gw_status take_post(gwi_tile_search *search, shard *own) {
    if (!gwi_load_relaxed(&own->post))
        return GW_OK;
    gwi_store_relaxed(&own->key, 0);
    for (gwi_parcel *parcel = atomic_exchange(&own->post, NULL), *next; parcel; parcel = next) {
        next = parcel->next;
        for (size_t at = 0; next && at < gwi_parcel_bytes(&search->store); at += GWI_CACHE_LINE)
            gwi_prefetch((char *)next + at);
        GWI_TRY(gwi_deliver(search, &own->frontier, parcel));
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
    atomic_fetch_add(&all->arrived, 1);
    gwi_halo halo;
    member self = {all, &all->shards[item], gwi_make_block_run(all->search, SLACK)};
    self.run.halo = &halo;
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
        each->frontier.queued = 0;
        each->frontier.visits = 0;
        each->frontier.bound = whole->bound;
        each->frontier.overflowed = false;
        gwi_store_relaxed(&each->key, 0);
        gwi_store_relaxed(&each->held, false);
    }
    // A search with many sources has a queue that would take longer to deal than a short spell
    // lasts.
    const double each = fmax((all->deadline - gwi_now_ms()) * BLOCKS_PER_MS, 1);
    size_t left = (size_t)fmin(all->count * each, (double)whole->queued);
    for (; (all->horizon = gwi_lowest_key(all->search, whole)) != GWI_NO_COST && left > 0; left--) {
        const gwi_queued_block item = gwi_take_block(all->search, whole);
        GWI_TRY(gwi_offer_block(all->search, &shard_of(all, item.entry)->frontier, item.entry,
                                item.key));
    }
    return GW_OK;
}

static gw_status gather(team *all) {
    gwi_frontier *whole = &all->search->frontier;
    for (shard *each = all->shards; each < all->shards + all->count; each++) {
        GWI_TRY(take_post(all->search, each));
        GWI_COUNT_WORK(64 * each->frontier.queued);
        for (size_t i = 0; i < each->frontier.queued; i++)
            GWI_TRY(gwi_queue_block(all->search, whole, each->frontier.queue[i]));
        whole->bound = GWI_MIN(whole->bound, each->frontier.bound);
        whole->visits += each->frontier.visits;
        whole->overflowed |= each->frontier.overflowed;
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
        gwi_free(shards->items[i].frontier.queue);
    gwi_free(shards);
}
