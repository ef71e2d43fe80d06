#include "tile_search.h"

#include "engine/core/status.h"
#include "engine/platform/clock.h"
#include "engine/platform/processor.h"
#include "engine/search/near_sources.h"
#include "tile_shards.h"

#include <string.h>

enum {
    VISITS_PER_CLOCK_READING = 32,
    BLOCKS_WIDENED_IN_A_STEP = 2,
    // Waking the other threads takes as long as this many visits, so a shorter search does without.
    VISITS_BEFORE_SHARING = 128,
    QUEUED_BEFORE_SHARING = 4,
    // Landmarks keep a search to a narrow band, where most of what other threads do is wasted.
    GUIDED_VISITS_BEFORE_SHARING = 4096,
    // A little slack keeps a search in one block for several visits, which saves more than it
    // wastes. These are in cells of the mean weight.
    SLACK_WITH_LANDMARKS = 1,
    SLACK = 12
};

static gw_status run_alone(gwi_tile_search *search, uint64_t steps) {
    gwi_frontier *frontier = &search->frontier;
    gwi_block_run run =
        gwi_make_block_run(search, search->landmarks.count ? SLACK_WITH_LANDMARKS : SLACK);
    const uint64_t end = frontier->visits + steps;
    while (frontier->visits < end && gwi_lowest_key(search, frontier) != GWI_NO_COST) {
        GWI_TRY(gwi_run_block(search, frontier, &run, end - frontier->visits));
        search->first_row = GWI_MIN(search->first_row, run.corner.y - 1);
        search->last_row = GWI_MAX(search->last_row, run.corner.y + GWI_BLOCK_SIDE);
        if (run.visit.layer->link_set)
            GWI_TRY(gwi_follow_links(search, run.corner, run.visited, gwi_take_link_offer, search));
    }
    return GW_OK;
}

const gwi_tile_sweeps *gwi_best_sweeps(bool wide) {
#ifdef GWI_X86
    const gwi_vector_level level = gwi_best_vector_level();
    if (level == GWI_AVX512)
        return wide ? &gwi_avx512_wide_sweeps : &gwi_avx512_sweeps;
    if (level == GWI_AVX2)
        return wide ? &gwi_avx2_wide_sweeps : &gwi_avx2_sweeps;
#endif
    return wide ? &gwi_baseline_wide_sweeps : &gwi_baseline_sweeps;
}

// Tiles go in the order of their cheapest rim, which is near to that of the search that left them.
gw_status gwi_tile_search_wake(gwi_tile_search *search, gw_point cell) {
    const uint32_t *rim =
        search->potentials->rims + gwi_rim_index(search->task.setup->layer->width, cell);
    uint32_t lowest = UINT32_MAX;
    for (int i = 0; i < GWI_RIM; i++)
        lowest = GWI_MIN(lowest, rim[i]);
    return gwi_wake_tile(search, &search->frontier, cell, lowest);
}

static gw_point tile_origin(const gwi_tile_store *store, uint32_t entry, int tile) {
    const gw_point corner = gwi_block_corner(store, entry);
    return (gw_point){(corner.x + tile % GWI_BLOCK_SIDE) * GWI_SMALL_TILE,
                      (corner.y + tile / GWI_BLOCK_SIDE) * GWI_SMALL_TILE};
}

void gwi_tile_search_list(const gwi_tile_search *search, gwi_tile_set waiting, gwi_tile_set visited,
                          gwi_tile_set among) {
    const gwi_tile_store *store = &search->store;
    for (size_t i = 0; i < store->used_count; i++) {
        const gwi_tile_block *block = store->entries[store->used[i]];
        for (int tile = 0; tile < GWI_BLOCK_TILES; tile++) {
            const gw_point origin = tile_origin(store, store->used[i], tile);
            if (block->keys[tile] != GWI_NO_COST)
                gwi_add_tiles(waiting, gwi_rect_at(origin));
            if (block->states[tile] == GWI_TILE_HAS_COSTS && gwi_has_tile_of(among, origin))
                gwi_add_tiles(visited, gwi_rect_at(origin));
        }
    }
}

static gw_status offer_source(void *search, gw_point cell, uint64_t cost) {
    return gwi_offer_cell(search, &((gwi_tile_search *)search)->frontier, cell, cost);
}

static gw_status start(gwi_tile_search *search, bool wide) {
    const gwi_task *task = &search->task;
    const gwi_layer *layer = task->setup->layer;
    const bool blends = layer->steps.any_angle && !search->potentials;
    const uint32_t narrow =
        search->potentials ? GWI_NO_NARROW_COST : gwi_narrow_horizon(layer->dearest_step);
    GWI_TRY(gwi_tile_store_reset(&search->store, layer, wide ? GWI_NO_WIDE_COST : narrow,
                                 blends ? GWI_FRAME : 0));
    search->sweeps = gwi_best_sweeps(wide);
    gwi_reset_tile_shards(search->shards);
    search->frontier.queue.count = 0;
    search->first_row = INT32_MAX;
    search->last_row = 0;
    GWI_TRY(gwi_list_sources(task, blends, offer_source, search));
    uint32_t *next =
        gwi_reserve(search->store.allocator, search->next_target, task->target_count, sizeof *next);
    if (!next)
        return GW_OUT_OF_MEMORY;
    search->next_target = next;
    for (size_t i = 0; i < task->target_count; i++) {
        gwi_tile_block *block =
            gwi_block_at(&search->store, gwi_entry_over(search, task->targets[i]));
        if (!block)
            return GW_OUT_OF_MEMORY;
        next[i] = block->first_target;
        block->first_target = (uint32_t)i + 1;
    }
    return GW_OK;
}

static void destroy(gwi_workspace *workspace) {
    gwi_tile_search *search = (gwi_tile_search *)workspace;
    gwi_tile_store_free(&search->store);
    gwi_free(search->frontier.queue.entries);
    gwi_free(search->strips);
    gwi_free_tile_shards(search->shards);
    gwi_free(search->next_target);
    gwi_free(search);
}

// A flood will cost every barrier that it meets, though it may go round a dear step. Any other
// search finds out as it goes, unless it starts past the horizon.
static bool starts_wide(const gwi_task *task) {
    const gwi_layer *layer = task->setup->layer;
    const uint32_t horizon = gwi_narrow_horizon(layer->dearest_step);
    if (gwi_blends_need_wide(&layer->steps, layer->dearest_step))
        return true;
    bool wide = !task->target_count && horizon < GWI_NO_NARROW_COST && !layer->steps.each;
    for (size_t i = 0; task->source_costs && i < task->source_count; i++)
        wide |= task->source_costs[i] >= horizon;
    return wide && task->setup->limit >= horizon;
}

gw_status gwi_tile_search_open(const gwi_task *task, gwi_potentials *potentials,
                               gwi_tile_search **search) {
    gw_engine *engine = task->setup->engine;
    gwi_tile_search *made = (gwi_tile_search *)gwi_workspace_take(engine, destroy);
    if (!made)
        made = gwi_alloc_zeroed(engine->allocator, 1, sizeof *made);
    if (!made)
        return GW_OUT_OF_MEMORY;
    made->workspace.destroy = destroy;
    made->task = *task;
    made->heuristic = gwi_layer_heuristic(task->setup->layer, task->targets, task->target_count);
    made->landmarks.count = 0;
    made->potentials = potentials;
    made->frontier.bound = GWI_MIN(task->setup->limit, GWI_NO_COST - 1);
    made->frontier.visits = 0;
    made->queued_before_sharing = QUEUED_BEFORE_SHARING;
    const gw_status status = start(made, !potentials && starts_wide(task));
    if (status == GW_OK)
        *search = made;
    else
        gwi_tile_search_close(made);
    return status;
}

void gwi_tile_search_close(gwi_tile_search *search) {
    gwi_workspace_keep(search->task.setup->engine, &search->workspace);
}

// ---- Outgrowing 32 bits

static bool any_tile_brims(const gwi_tile_store *store) {
    for (size_t i = 0; i < store->used_count; i++)
        if (store->entries[store->used[i]]->brimming)
            return true;
    return false;
}

// Wakes the tiles within `reach` of one, if they have anything to sweep from.
static gw_status wake_round(gwi_tile_search *search, gw_point origin, int reach, uint64_t key) {
    const gwi_layer *layer = search->task.setup->layer;
    for (int dy = -reach; dy <= reach; dy++)
        for (int dx = -reach; dx <= reach; dx++) {
            const gw_point cell = {origin.x + dx * GWI_SMALL_TILE, origin.y + dy * GWI_SMALL_TILE};
            if (gwi_layer_contains(layer, cell) &&
                gwi_find_rim(&search->store, cell.x / GWI_SMALL_TILE, cell.y / GWI_SMALL_TILE,
                             search->store.frame ? GWI_TILE_HAS_RIM : GWI_TILE_HAS_COSTS))
                GWI_TRY(gwi_wake_tile(search, &search->frontier, cell, key));
        }
    return GW_OK;
}

// Steps were dropped only near the brim, so only the tiles there are visited again. So are those
// round them, if they may have offered a capped step or have such a cost in their frames. Whatever
// they now reach costs at least the horizon, as do any cells near a source that could not be
// started.
static gw_status widen(gwi_tile_search *search) {
    gwi_tile_store *store = &search->store;
    const uint64_t horizon = store->horizon;
    const bool is_capped = horizon < GWI_NO_NARROW_COST;
    const gwi_setup *setup = search->task.setup;
    GWI_TRY(gwi_tile_store_widen(store, setup->engine,
                                 setup->stepped ? BLOCKS_WIDENED_IN_A_STEP : SIZE_MAX));
    if (store->widened)
        return GW_OK;
    search->sweeps = gwi_best_sweeps(true);
    gwi_reset_tile_shards(search->shards);
    // A tile that is still waiting has been offered a cost past the horizon.
    for (size_t i = 0; i < store->used_count; i++) {
        gwi_tile_block *block = store->entries[store->used[i]];
        for (int tile = 0; tile < GWI_BLOCK_TILES && is_capped; tile++)
            block->brimming |= (uint16_t)((block->keys[tile] != GWI_NO_COST) << tile);
    }
    for (size_t i = 0; i < store->used_count; i++)
        for (uint32_t tiles = store->entries[store->used[i]]->brimming; tiles; tiles &= tiles - 1)
            GWI_TRY(wake_round(search, tile_origin(store, store->used[i], gwi_lowest_bit(tiles)),
                               is_capped || store->frame, horizon));
    return store->frame ? gwi_list_near_sources(&search->task, 0, search->task.source_count,
                                                offer_source, search)
                        : GW_OK;
}

// Nothing past the horizon matters if a target or the cost limit has bounded the search below it.
static gw_status look_past_horizon(gwi_tile_search *search) {
    const gwi_tile_store *store = &search->store;
    const uint64_t key = gwi_lowest_key(search, &search->frontier);
    if (search->potentials || key < store->horizon || search->frontier.bound < store->horizon ||
        (key == GWI_NO_COST && !any_tile_brims(store)))
        return GW_OK;
    return store->horizon == GWI_NO_WIDE_COST ? gwi_fail_too_dear() : widen(search);
}

// ---- Running

static uint64_t visits_before_sharing(const gwi_tile_search *search) {
    const gwi_layer *layer = search->task.setup->layer;
    if (search->landmarks.count)
        return GUIDED_VISITS_BEFORE_SHARING;
    // The threads would be woken to read out a whole field in any case.
    const bool whole_field = !search->task.target_count && search->task.setup->limit == GWI_NO_COST;
    return whole_field && layer->width * layer->height >= GWI_CELLS_WORTH_SHARING
               ? 0
               : VISITS_BEFORE_SHARING;
}

// Each time that threads have run short of work, as they do in a maze, it asks for a wider
// frontier.
static gw_status share_if_it_pays(gwi_tile_search *search, double deadline) {
    const size_t helpers = gwi_pool_idle_helpers(search->task.setup->engine->pool);
    if (!helpers || search->frontier.queue.count < search->queued_before_sharing ||
        search->frontier.visits < visits_before_sharing(search))
        return GW_OK;
    bool starved = false;
    GWI_TRY(gwi_share_tile_search(search, helpers + 1, deadline, &starved));
    search->queued_before_sharing *= starved ? 2 : 1;
    return GW_OK;
}

gw_status gwi_tile_search_run(gwi_tile_search *search, gwi_budget budget, bool *done) {
    gwi_frontier *frontier = &search->frontier;
    const uint64_t before = frontier->visits;
    const double deadline = gwi_now_ms() + budget.ms;
    uint64_t taken = 0;
    do {
        if (search->store.widened) {
            GWI_TRY(widen(search));
        } else {
            GWI_TRY(run_alone(search, GWI_MIN(budget.steps - taken, VISITS_PER_CLOCK_READING)));
            if (budget.steps == UINT64_MAX)
                GWI_TRY(share_if_it_pays(search, deadline));
            taken = frontier->visits - before;
            GWI_TRY(look_past_horizon(search));
        }
        *done = !search->store.widened && gwi_lowest_key(search, frontier) == GWI_NO_COST;
    } while (!*done && taken < budget.steps && gwi_now_ms() < deadline);
    search->task.report->steps += taken;
    search->task.report->expanded += taken * GWI_TILE_COSTS;
    return GW_OK;
}

void gwi_sweep_from_cells(const gwi_layer *layer, gwi_steps steps, bool backward,
                          const gwi_position *cells, size_t count, gwi_swept_tile *tile) {
    memset(tile, GWI_NO_COST_BYTE, sizeof *tile);
    for (size_t i = 0; i < count; i++)
        tile->costs[gwi_cell_in_tile(gwi_point_of(cells[i]))] = 0;
    gwi_tile_visit visit = gwi_make_visit(layer, steps, backward);
    visit.origin = (gw_point){gwi_position_x(*cells) & -GWI_SMALL_TILE,
                              gwi_position_y(*cells) & -GWI_SMALL_TILE};
    visit.costs = tile->costs;
    visit.entered_by = GWI_FROM_INSIDE;
    visit.rims[GWI_ITSELF] = tile->rim;
    gwi_best_sweeps(false)->visit(&visit);
}
