#include "tile_search.h"

#include "engine/core/status.h"
#include "engine/platform/clock.h"
#include "engine/platform/processor.h"

#include <string.h>

enum {
    VISITS_PER_CLOCK_READING = 32,
    // Waking the other threads takes as long as this many visits, so a shorter search does without.
    VISITS_BEFORE_SHARING = 128,
    // Landmarks keep a search to a narrow band, where most of what other threads do is wasted.
    GUIDED_VISITS_BEFORE_SHARING = 4096,
    // How far past a block's key a thread goes on in that block, in cells of the mean weight.
    SLACK_WITH_LANDMARKS = 2,
    SLACK = 12,
    SLACK_WHEN_SHARED = 48,
    // A helper that has found nothing to do for this many turns leaves, as it must in a maze.
    MOST_IDLE_TURNS = 4096
};

// ---- Visits

// One thread's part in a search. While it runs a block, no other runs any of the eight round it. So
// it alone touches the tiles of that block and those beside them, and needs no atomics.
typedef struct worker {
    gwi_tile_visit visit;
    uint32_t entry;
    gw_point corner; // The block's top left tile.
    gwi_tile_block *blocks[GWI_NEIGHBOURHOOD];
    uint64_t keys[GWI_NEIGHBOURHOOD]; // The lowest that it has offered to a tile of each.
    uint64_t threshold;               // It leaves the block when no tile's key is this low.
    uint64_t visits;
    uint32_t visited; // A bit for each tile of the block.
} worker;

// Which block of the neighbourhood holds the tile at that offset from the middle one's corner.
static int block_at(int x, int y) {
    return 3 * ((y >= 0) + (y >= GWI_BLOCK_SIDE)) + (x >= 0) + (x >= GWI_BLOCK_SIDE);
}

static void lower_bound_to_targets(const gwi_tile_search *search, worker *own, const void *rim) {
    gwi_tile_visit *visit = &own->visit;
    uint32_t next = search->store.entries[own->entry].first_target;
    for (; next; next = search->next_target[next - 1]) {
        const gw_point target = search->task.targets[next - 1];
        if ((uint32_t)((target.x - visit->origin.x) | (target.y - visit->origin.y)) >=
            GWI_SMALL_TILE)
            continue;
        const uint64_t cost =
            gwi_stored_cost(&search->store, rim, GWI_RIM + gwi_cell_in_tile(target));
        visit->bound = GWI_MIN(visit->bound, cost);
    }
}

// Each row of a tile is in a different cache line, and the processor would not foresee them.
static inline void prefetch_cells(const gwi_layer *layer, int x, int y) {
    const gwi_cell *cells = layer->cells + ((ptrdiff_t)y * layer->pitch + x) * GWI_SMALL_TILE;
    for (ptrdiff_t row = 0; row < GWI_SMALL_TILE; row++)
        gwi_prefetch_for_later(cells + row * layer->pitch);
}

static void visit_tile(const gwi_tile_search *search, worker *own, uint32_t tile) {
    static const uint8_t edge_facing_us[GWI_NEIGHBOURHOOD] = {2, 2, 2, 1, 0, 3, 0, 0, 0};
    const gwi_tile_store *store = &search->store;
    gwi_tile_visit *visit = &own->visit;
    gwi_tile_block *block = own->blocks[GWI_ITSELF];
    const int inner_x = (int)(tile % GWI_BLOCK_SIDE), inner_y = (int)(tile / GWI_BLOCK_SIDE);
    const int x = own->corner.x + inner_x, y = own->corner.y + inner_y;
    GWI_UNROLL(9)
    for (int i = 0; i < GWI_NEIGHBOURHOOD; i++) {
        const int dx = i % 3 - 1, dy = i / 3 - 1;
        const bool on_map = (uint32_t)(x + dx) < (uint32_t)store->across &&
                            (uint32_t)(y + dy) < (uint32_t)store->down;
        visit->rims[i] =
            on_map ? gwi_rim_for(search, own->blocks[block_at(inner_x + dx, inner_y + dy)], x + dx,
                                 y + dy)
                   : NULL;
    }
    visit->origin = (gw_point){x * GWI_SMALL_TILE, y * GWI_SMALL_TILE};
    if (search->shared && visit->layer->link_set && gwi_load_link_ends(search, block, x, y))
        block->entered_by[tile] = GWI_FROM_INSIDE;
    visit->costs = gwi_tile_costs(store, block, tile);
    visit->is_new = block->states[tile] != GWI_TILE_HAS_COSTS;
    visit->entered_by = block->entered_by[tile];
    block->states[tile] = GWI_TILE_HAS_COSTS;
    block->keys[tile] = GWI_NO_COST;
    block->entered_by[tile] = 0;
    search->sweeps->visit(visit);
    own->visits++;
    own->visited |= 1U << tile;
    GWI_COUNT_WORK(4 * GWI_TILE_COSTS);

    lower_bound_to_targets(search, own, visit->rims[GWI_ITSELF]);
    GWI_UNROLL(9)
    for (int i = 0; i < GWI_NEIGHBOURHOOD; i++) {
        const uint64_t key = visit->keys[i];
        if (key == GWI_NO_COST)
            continue;
        const int dx = i % 3 - 1, dy = i / 3 - 1, theirs = block_at(inner_x + dx, inner_y + dy);
        const uint32_t neighbour = gwi_tile_in_block(x + dx, y + dy);
        if (own->blocks[theirs]->keys[neighbour] == GWI_NO_COST)
            prefetch_cells(visit->layer, x + dx, y + dy);
        if (key < own->blocks[theirs]->keys[neighbour]) {
            own->blocks[theirs]->keys[neighbour] = key;
            uint8_t *entered_by = &own->blocks[theirs]->entered_by[neighbour];
            *entered_by = *entered_by == GWI_FROM_INSIDE ? *entered_by : edge_facing_us[i];
        }
        own->keys[theirs] = GWI_MIN(own->keys[theirs], key);
    }
}

// Visits at least one tile, and at most that many.
static void run_block(const gwi_tile_search *search, worker *own, uint64_t most_visits) {
    const uint64_t *keys = own->blocks[GWI_ITSELF]->keys;
    for (own->visits = 0;;) {
        uint32_t best = 0;
        uint64_t lowest = keys[0];
        for (uint32_t tile = 1; tile < GWI_BLOCK_TILES; tile++) {
            best = keys[tile] < lowest ? tile : best;
            lowest = GWI_MIN(lowest, keys[tile]);
        }
        own->keys[GWI_ITSELF] = lowest;
        if (lowest > GWI_MIN(own->threshold, own->visit.bound) || own->visits == most_visits)
            return;
        visit_tile(search, own, best);
    }
}

// ---- Taking turns at the blocks

static gw_status claim(gwi_tile_search *search, worker *own, uint64_t slack, bool *claimed) {
    gwi_tile_store *store = &search->store;
    *claimed = false;
    GWI_TRY(gwi_reserve_queue(search));
    if (!gwi_take_block(search, &own->entry))
        return GW_OK;
    for (int i = 0; i < GWI_NEIGHBOURHOOD; i++) {
        const uint32_t beside = gwi_entry_beside(search, own->entry, i);
        if (!store->entries[beside].block)
            GWI_TRY(gwi_tile_store_add(store, beside));
        own->blocks[i] = store->entries[beside].block;
        own->keys[i] = GWI_NO_COST;
    }
    gwi_block_entry *entry = &store->entries[own->entry];
    own->corner = gwi_block_corner(store, own->entry);
    own->threshold = entry->key + slack;
    own->visit.bound = search->bound;
    own->visited = 0;
    entry->waiting = false;
    entry->running = *claimed = true;
    search->running++;
    return GW_OK;
}

static gw_status release(gwi_tile_search *search, const worker *own) {
    search->store.entries[own->entry].running = false;
    search->running--;
    search->bound = GWI_MIN(search->bound, own->visit.bound);
    search->overflowed |= own->visit.overflowed;
    search->visits += own->visits;
    search->first_row = GWI_MIN(search->first_row, own->corner.y - 1);
    search->last_row = GWI_MAX(search->last_row, own->corner.y + GWI_BLOCK_SIDE);
    for (int i = 0; i < GWI_NEIGHBOURHOOD; i++)
        gwi_offer_block(search, gwi_entry_beside(search, own->entry, i), own->keys[i]);
    return own->visit.layer->link_set ? gwi_follow_links(search, own->corner, own->visited) : GW_OK;
}

static worker make_worker(const gwi_tile_search *search) {
    return (worker){
        .visit = {.layer = search->task.setup->layer,
                  .backward = search->task.backward,
                  .heuristic = search->heuristic,
                  .landmarks = search->landmarks,
                  .narrow_ceiling = gwi_narrow_ceiling(search->task.setup->layer->dearest_step)}};
}

// The cost of crossing that many cells of the mean weight.
static uint64_t cost_of_cells(const gwi_tile_search *search, double cells) {
    return (uint64_t)(cells * search->task.setup->layer->mean_step);
}

// A little slack keeps it in one block for several visits, which saves more than it wastes.
static gw_status run_alone(gwi_tile_search *search, uint64_t steps) {
    worker own = make_worker(search);
    const uint64_t slack =
        cost_of_cells(search, search->landmarks.count ? SLACK_WITH_LANDMARKS : SLACK);
    for (const uint64_t end = search->visits + steps; search->visits < end;) {
        bool claimed = false;
        GWI_TRY(claim(search, &own, slack, &claimed));
        if (!claimed)
            break;
        run_block(search, &own, end - search->visits);
        GWI_TRY(release(search, &own));
    }
    return GW_OK;
}

static void lock(gwi_tile_search *search) {
    for (unsigned turns = 0;
         gwi_load_relaxed(&search->locked) || atomic_exchange(&search->locked, true);)
        gwi_pause(&turns);
}

static void unlock(gwi_tile_search *search) {
    atomic_store_explicit(&search->locked, false, memory_order_release);
}

typedef struct shared_run {
    gwi_tile_search *search;
    double deadline;
} shared_run;

// Takes the lock once there may be work. It does not queue for it, since whoever has
// it will probably take that work.
// False if the thread has waited in vain.
static bool await_work(gwi_tile_search *search) {
    for (unsigned turns = 0; turns < MOST_IDLE_TURNS; gwi_pause(&turns))
        if (gwi_load_relaxed(&search->worth_a_look) && !gwi_load_relaxed(&search->locked) &&
            !atomic_exchange(&search->locked, true))
            return true;
    return false;
}

// No thread needs another to be there, so helpers may come late and leave early.
static gw_status run_shared(void *context, size_t item, size_t number) {
    (void)item;
    const shared_run *run = context;
    gwi_tile_search *search = run->search;
    gwi_thread_pool *pool = search->task.setup->engine->pool;
    const uint64_t slack = cost_of_cells(search, SLACK_WHEN_SHARED);
    worker own = make_worker(search);
    lock(search);
    for (bool claimed = false, leaving = false;;) {
        const bool ran = claimed;
        gw_status status = ran ? release(search, &own) : GW_OK;
        claimed = false;
        if (status == GW_OK && !leaving)
            status = claim(search, &own, slack, &claimed);
        const bool others = search->running > 0;
        const bool worth_a_look = !others || gwi_lowest_key(search) != GWI_NO_COST;
        if (worth_a_look != gwi_load_relaxed(&search->worth_a_look))
            gwi_store_relaxed(&search->worth_a_look, worth_a_look);
        unlock(search);
        // A flood that has ended is read out next, by the same threads.
        if (ran && !others && !leaving && !search->task.target_count)
            gwi_pool_stand_by(pool);
        if (claimed)
            run_block(search, &own, UINT64_MAX);
        else if (status != GW_OK || leaving || !others)
            return status;
        leaving = gwi_now_ms() > run->deadline || (number > 0 && gwi_pool_has_jobs(pool));
        if (!claimed && await_work(search))
            continue;
        if (!claimed && number > 0)
            return GW_OK;
        lock(search);
    }
}

// ---- A search's life

// The quickest for 32-bit costs on this processor.
static const gwi_tile_sweeps *narrow_sweeps(void) {
#ifdef GWI_X86
    const gwi_vector_level level = gwi_best_vector_level();
    if (level != GWI_BASELINE)
        return level == GWI_AVX512 ? &gwi_avx512_sweeps : &gwi_avx2_sweeps;
#endif
    return &gwi_baseline_sweeps;
}

// Tiles go in the order of their cheapest rim, which is near to that of the search that left them.
gw_status gwi_tile_search_wake(gwi_tile_search *search, gw_point cell) {
    const uint32_t *rim =
        search->shared->rims + gwi_rim_index(search->task.setup->layer->width, cell);
    uint32_t lowest = UINT32_MAX;
    for (int i = 0; i < GWI_RIM; i++)
        lowest = GWI_MIN(lowest, rim[i]);
    return gwi_wake_tile(search, cell, lowest);
}

void gwi_tile_search_list_waiting(const gwi_tile_search *search, gwi_tile_set waiting) {
    const gwi_tile_store *store = &search->store;
    for (size_t i = 0; i < store->used_count; i++) {
        const gwi_block_entry *entry = &store->entries[store->used[i]];
        const gw_point corner = gwi_block_corner(store, store->used[i]);
        for (int tile = 0; entry->waiting && tile < GWI_BLOCK_TILES; tile++)
            if (entry->block->keys[tile] != GWI_NO_COST)
                gwi_add_tiles(waiting,
                              (gw_rect){(corner.x + tile % GWI_BLOCK_SIDE) * GWI_SMALL_TILE,
                                        (corner.y + tile / GWI_BLOCK_SIDE) * GWI_SMALL_TILE, 1, 1});
    }
}

static gw_status start(gwi_tile_search *search, const gwi_tile_sweeps *sweeps) {
    const gwi_task *task = &search->task;
    GWI_TRY(gwi_tile_store_reset(&search->store, task->setup->layer, sweeps->cost_bytes));
    search->sweeps = sweeps;
    search->queued = search->running = search->deferred_count = 0;

    search->first_row = INT32_MAX;
    search->last_row = 0;
    search->overflowed = false;
    for (size_t i = 0; i < task->source_count; i++)
        GWI_TRY(gwi_offer_cell(search, task->sources[i],
                               task->source_costs ? task->source_costs[i] : 0));
    uint32_t *next =
        gwi_reserve(search->store.heap, search->next_target, task->target_count, sizeof *next);
    if (!next)
        return GW_OUT_OF_MEMORY;
    search->next_target = next;
    for (size_t i = 0; i < task->target_count; i++) {
        uint32_t entry = 0;
        GWI_TRY(gwi_entry_of_cell(search, task->targets[i], &entry));
        next[i] = search->store.entries[entry].first_target;
        search->store.entries[entry].first_target = (uint32_t)i + 1;
    }
    return GW_OK;
}

static void destroy(gwi_workspace *workspace) {
    gwi_tile_search *search = (gwi_tile_search *)workspace;
    gwi_tile_store_free(&search->store);
    gwi_free(search->queue);
    gwi_free(search->deferred);
    gwi_free(search->next_target);
    gwi_free(search);
}

gw_status gwi_tile_search_open(const gwi_task *task, gwi_potentials *shared,
                               gwi_tile_search **search) {
    gw_engine *engine = task->setup->engine;
    gwi_tile_search *made = (gwi_tile_search *)gwi_workspace_take(engine, destroy);
    if (!made)
        made = gwi_alloc_zeroed(engine->heap, 1, sizeof *made);
    if (!made)
        return GW_OUT_OF_MEMORY;
    made->workspace.destroy = destroy;
    made->task = *task;
    made->heuristic = gwi_layer_heuristic(task->setup->layer, task->targets, task->target_count);
    made->landmarks.count = 0;
    made->shared = shared;
    made->bound = GWI_MIN(task->setup->limit, GWI_NO_COST - 1);
    made->visits = 0;
    const bool too_dear =
        gwi_narrow_ceiling(task->setup->layer->dearest_step) < GWI_NO_NARROW_COST / 4;
    const gw_status status = start(made, too_dear && !shared ? &gwi_wide_sweeps : narrow_sweeps());
    if (status == GW_OK)
        *search = made;
    else
        gwi_tile_search_close(made);
    return status;
}

void gwi_tile_search_close(gwi_tile_search *search) {
    gwi_workspace_keep(search->task.setup->engine, &search->workspace);
}

// What overflowed cannot matter if a target or the cost limit has bounded the search below it.
// Potentials may stop short at the unreached cost.
static bool needs_wide_costs(const gwi_tile_search *search) {
    return search->overflowed && search->bound >= GWI_NO_NARROW_COST && !search->shared &&
           search->sweeps != &gwi_wide_sweeps;
}

gw_status gwi_tile_search_run(gwi_tile_search *search, gwi_budget budget, bool *done) {
    gw_engine *engine = search->task.setup->engine;
    const uint64_t before = search->visits;
    shared_run run = {search, gwi_now_ms() + budget.ms};
    uint64_t taken = 0;
    do {
        GWI_TRY(run_alone(search, GWI_MIN(budget.steps - taken, VISITS_PER_CLOCK_READING)));
        // Every second block of a frontier can run at once, and the frontier may yet grow.
        const size_t helpers = gwi_pool_idle_helpers(engine->pool);
        if (helpers && budget.steps == UINT64_MAX &&
            search->visits >=
                (search->landmarks.count ? GUIDED_VISITS_BEFORE_SHARING : VISITS_BEFORE_SHARING) &&
            search->queued >= 4)
            GWI_TRY(gwi_parallel(engine, helpers + 1, run_shared, &run));
        taken = search->visits - before;
        if (gwi_lowest_key(search) == GWI_NO_COST && needs_wide_costs(search))
            GWI_TRY(start(search, &gwi_wide_sweeps));
        *done = gwi_lowest_key(search) == GWI_NO_COST;
    } while (!*done && taken < budget.steps && gwi_now_ms() < run.deadline);
    search->task.report->steps += taken;
    search->task.report->expanded += taken * GWI_TILE_COSTS;
    return GW_OK;
}

void gwi_sweep_from_cell(const gwi_layer *layer, gw_point cell, bool backward,
                         gwi_swept_tile *tile) {
    memset(tile, GWI_NO_COST_BYTE, sizeof *tile);
    tile->costs[gwi_cell_in_tile(cell)] = 0;
    gwi_tile_visit visit = {
        .layer = layer,
        .backward = backward,
        .origin = {cell.x - cell.x % GWI_SMALL_TILE, cell.y - cell.y % GWI_SMALL_TILE},
        .costs = tile->costs,
        .entered_by = GWI_FROM_INSIDE};
    visit.rims[GWI_ITSELF] = tile->rim;
    narrow_sweeps()->visit(&visit);
}
