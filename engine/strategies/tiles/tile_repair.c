// Every step costs something, so only one field has in each tile the costs that follow from its
// sources, its links and the frame of cells round it. A repair works an edited tile out again from
// those, and then each neighbour that a change bears on, cheapest first, until nothing changes.
// Whatever order it takes, it thus ends with the costs of a fresh field.
//
// That is quick where costs fall, or rise a little. Where they rise far, two tiles would hold each
// other's costs up and climb by turns. So once a tile has risen a few times, the cells that relied
// on it are cleared, with all that relied on those, and are then filled in again from their border
// (Ramalingam and Reps, 1996).
//
// The whole numbers are read back from the field's costs as tiles are reached, and the field is
// written only at the end.
#include "tile_repair.h"

#include "engine/core/status.h"
#include "engine/platform/clock.h"
#include "engine/search/near_sources.h"
#include "tile_export.h"
#include "tile_search.h"

enum {
    SIDE = GWI_SMALL_TILE,
    VISITS_PER_CLOCK_READING = 64,
    // How often a tile may rise before what relied on it is cleared. At any angle a small rise
    // fades as it spreads, so to clear at once would take far more cells than change.
    MOST_RISES = 3
};

_Static_assert((int)GWI_NEAR_SOURCE <= SIDE,
               "a source's near cells lie in the tiles round its own");

// What a repair knows of a tile. It is all zeros until the tile is listed.
typedef struct tile_note {
    char *rim;           // Null until it is read. Its frame lies before this, and its costs after.
    uint64_t key;        // While it is queued.
    uint32_t first_seed; // One more than its index, or 0.
    uint8_t rises, entered_by;
    bool listed, queued, doubted, changed;
    bool afresh;     // Its costs may be too low, so its next visit starts without them.
    bool near_seeds; // The cells near its sources have been added.
} tile_note;

// A source, or a cell near one. The task's own come first, in its order.
typedef struct seed {
    uint64_t cost;
    uint32_t next;  // In the same tile, as first_seed.
    uint32_t index; // In that tile.
} seed;

// The engine keeps it between repairs.
typedef struct repair {
    gwi_workspace workspace;
    gwi_tile_store store;       // Only its memory and its sizes are used.
    tile_note *notes;           // By y and then x.
    gwi_points listed, doubted; // Tiles, by their x and y in tiles.
    gwi_min_heap queue;
    seed *seeds;
    size_t seed_count;
    void *strip;

    gwi_repair_task *task;
    const gwi_tile_sweeps *sweeps;
    gwi_tile_revisit job;
    uint64_t visits;
} repair;

// ---- Tiles

static gw_point tile_over(gw_point cell) {
    return (gw_point){cell.x / SIDE, cell.y / SIDE};
}

static gw_point origin_of(gw_point tile) {
    return (gw_point){tile.x * SIDE, tile.y * SIDE};
}

static gw_point tile_beside(gw_point tile, int neighbour) {
    return (gw_point){tile.x + neighbour % 3 - 1, tile.y + neighbour / 3 - 1};
}

static bool is_on_map(const repair *own, gw_point tile) {
    return gwi_rect_holds((gw_rect){0, 0, own->store.across, own->store.down}, tile);
}

static tile_note *note_of(const repair *own, gw_point tile) {
    return &own->notes[(size_t)tile.y * (size_t)own->store.across + (size_t)tile.x];
}

// A note may be written only once its tile is listed.
static gw_status list_tile(repair *own, gw_point tile) {
    if (!note_of(own, tile)->listed)
        GWI_TRY(gwi_points_add(&own->listed, tile));
    note_of(own, tile)->listed = true;
    return GW_OK;
}

static uint64_t cost_of(const repair *own, gw_point cell) {
    const char *rim = note_of(own, tile_over(cell))->rim;
    return rim ? gwi_stored_cost(&own->store, rim, GWI_RIM + gwi_cell_in_tile(cell))
               : gwi_whole_cost(&own->task->exact, own->job.visit.layer->scale.unit, cell);
}

// A field's rows are far apart, and the processor would not foresee them.
static void prefetch(const repair *own, gw_point tile) {
    const gwi_field_window *exact = &own->task->exact;
    const gw_rect rect = gwi_tile_in(exact->rect, origin_of(tile), 1);
    const size_t size = exact->costs ? sizeof(double) : sizeof(float);
    const char *costs = exact->costs ? (char *)exact->costs : (char *)exact->float_costs;
    gwi_prefetch_tile(own->job.visit.layer, tile.x, tile.y);
    for (gw_point first = {rect.x, rect.y}; rect.width > 0 && first.y < rect.y + rect.height;
         first.y++) {
        const char *row = costs + gwi_window_index(exact, first) * size;
        for (size_t at = 0; at < (size_t)rect.width * size; at += GWI_CACHE_LINE)
            gwi_prefetch_for_later(row + at);
        gwi_prefetch_for_later(row + (size_t)(rect.width - 1) * size);
    }
}

static gw_status queue_tile(repair *own, gw_point tile, uint64_t key, int entered_by) {
    GWI_TRY(list_tile(own, tile));
    tile_note *note = note_of(own, tile);
    if (note->queued && note->key <= key)
        return GW_OK;
    if (!note->queued && !note->rim)
        prefetch(own, tile);
    GWI_TRY(gwi_min_heap_reserve(&own->queue, own->store.allocator, own->queue.count + 1));
    gwi_min_heap_push(&own->queue, (gwi_keyed){key, gwi_position_of(tile)}, GWI_BEHIND_TIES);
    note->queued = true;
    note->key = key;
    note->entered_by = (uint8_t)entered_by;
    return GW_OK;
}

// Why a tile must be visited: something that it may use has fallen, has risen or is in doubt.
typedef enum news { FELL, ROSE, IN_DOUBT } news;

static gw_status tell_tile(repair *own, gw_point tile, news told, uint64_t key, int entered_by) {
    GWI_TRY(list_tile(own, tile));
    tile_note *note = note_of(own, tile);
    note->afresh |= told == ROSE;
    if (told != IN_DOUBT)
        return queue_tile(own, tile, key, entered_by);
    if (note->doubted)
        return GW_OK;
    if (!note->rim)
        prefetch(own, tile);
    note->doubted = true;
    note->entered_by = (uint8_t)entered_by;
    return gwi_points_add(&own->doubted, tile);
}

// ---- What a tile starts from

static gw_status add_seed(void *context, gw_point cell, uint64_t cost) {
    repair *own = context;
    GWI_TRY(list_tile(own, tile_over(cell)));
    seed *seeds = gwi_reserve(own->store.allocator, own->seeds, own->seed_count + 1, sizeof *seeds);
    if (!seeds)
        return GW_OUT_OF_MEMORY;
    own->seeds = seeds;
    tile_note *note = note_of(own, tile_over(cell));
    seeds[own->seed_count++] = (seed){cost, note->first_seed, (uint32_t)gwi_cell_in_tile(cell)};
    note->first_seed = (uint32_t)own->seed_count;
    return GW_OK;
}

static gw_status add_near_seeds(repair *own, gw_point tile) {
    const gwi_task *flood = own->task->flood;
    tile_note *note = is_on_map(own, tile) ? note_of(own, tile) : NULL;
    if (!note || !note->first_seed || note->near_seeds)
        return GW_OK;
    note->near_seeds = true;
    for (uint32_t next = note->first_seed; next; next = own->seeds[next - 1].next)
        if (next <= flood->source_count)
            GWI_TRY(gwi_list_near_sources(flood, next - 1, next, add_seed, own));
    return GW_OK;
}

static gw_status read_tile(repair *own, gw_point tile) {
    const size_t bytes = own->store.cost_bytes;
    gwi_tile_visit *visit = &own->job.visit;
    char *frame = gwi_tile_store_take(&own->store, (GWI_FRAME + GWI_RIM + GWI_TILE_COSTS) * bytes);
    if (!frame)
        return GW_OUT_OF_MEMORY;
    visit->rims[GWI_ITSELF] = note_of(own, tile)->rim = frame + GWI_FRAME * bytes;
    if (!own->sweeps->import_tile(visit, &own->task->exact))
        own->task->outcome = GWI_TOO_COARSE;
    for (int i = 0; visit->steps.any_angle && i < GWI_NEIGHBOURHOOD; i++)
        GWI_TRY(add_near_seeds(own, tile_beside(tile, i)));
    return GW_OK;
}

// Each line of a frame has the facing edge of one neighbour, and a corner of two more.
static GWI_ALWAYS_INLINE void refresh_frame(const repair *own, gw_point tile, size_t bytes) {
    char *frame = note_of(own, tile)->rim - GWI_FRAME * bytes;
    for (int edge = 0; edge < GWI_EDGES; edge++)
        for (int along = -1; along <= 1; along++) {
            const gw_point ahead = gwi_step(tile, 2 * edge);
            const gw_point other = {ahead.x + (edge % 2 ? 0 : along),
                                    ahead.y + (edge % 2 ? along : 0)};
            if (!is_on_map(own, other) || !note_of(own, other)->changed)
                continue;
            const char *from = note_of(own, other)->rim + (size_t)(edge ^ 2) * SIDE * bytes;
            char *line = frame + (size_t)edge * GWI_FRAME_LINE * bytes;
            if (along == 0)
                memcpy(line + bytes, from, SIDE * bytes);
            else if (along < 0)
                memcpy(line, from + (SIDE - 1) * bytes, bytes);
            else
                memcpy(line + (SIDE + 1) * bytes, from, bytes);
        }
}

static void offer(repair *own, size_t index, uint64_t cost) {
    gwi_tile_visit *visit = &own->job.visit;
    if (cost > visit->bound || cost >= gwi_stored_cost(&own->store, visit->costs, index))
        return;
    visit->entered_by = GWI_FROM_INSIDE;
    if (cost >= visit->brim)
        own->task->outcome = GWI_TOO_COARSE;
    else if (own->store.cost_bytes == sizeof(uint32_t))
        ((uint32_t *)visit->costs)[index] = (uint32_t)cost;
    else
        ((uint64_t *)visit->costs)[index] = cost;
}

static gwi_link_range links_of_tile(const gwi_tile_visit *visit, bool arriving) {
    const gwi_links *links = gwi_layer_links(visit->layer);
    return links ? gwi_links_in_tile(links, visit->backward != arriving, visit->origin)
                 : (gwi_link_range){0};
}

static void set_out(repair *own, gw_point tile) {
    gwi_tile_visit *visit = &own->job.visit;
    const tile_note *note = note_of(own, tile);
    const size_t bytes = own->store.cost_bytes;
    if (bytes == sizeof(uint32_t))
        refresh_frame(own, tile, sizeof(uint32_t));
    else
        refresh_frame(own, tile, sizeof(uint64_t));
    for (int i = 0; i < GWI_NEIGHBOURHOOD; i++)
        visit->rims[i] = is_on_map(own, tile_beside(tile, i)) ? note->rim : NULL;
    visit->entered_by = note->entered_by;
    if (note->afresh || own->job.clears)
        gwi_set_unreached(&own->store, visit->costs, GWI_TILE_COSTS);
    else
        memcpy(visit->costs, note->rim + GWI_RIM * bytes, GWI_TILE_COSTS * bytes);
    for (uint32_t next = note->first_seed; next; next = own->seeds[next - 1].next)
        offer(own, own->seeds[next - 1].index, own->seeds[next - 1].cost);
    const gwi_link_range range = links_of_tile(visit, true);
    for (const gwi_link *link = range.first; link != range.end; link++) {
        const uint64_t cost = cost_of(own, gwi_point_of(link->there));
        if (cost != GWI_NO_COST)
            offer(own, gwi_cell_in_tile(gwi_point_of(link->here)), cost + link->cost);
    }
}

// ---- Visits

static gw_status tell_ends_of_links(repair *own, news of_rises) {
    const gwi_tile_visit *visit = &own->job.visit;
    const gwi_link_range range = links_of_tile(visit, false);
    for (const gwi_link *link = range.first; link != range.end; link++) {
        const gw_point here = gwi_point_of(link->here), there = gwi_point_of(link->there);
        const uint64_t old = gwi_stored_cost(&own->store, visit->costs, gwi_cell_in_tile(here)),
                       now = cost_of(own, here);
        if (old == now)
            continue;
        // A cost that is this high may have been read back a little too low.
        const uint64_t offered = GWI_MIN(old, now) + link->cost, theirs = cost_of(own, there);
        if (offered <= visit->bound && (offered <= theirs || theirs >= visit->brim) &&
            (now < old || theirs != GWI_NO_COST))
            GWI_TRY(tell_tile(own, tile_over(there), now < old ? FELL : of_rises, offered, 0));
    }
    return GW_OK;
}

static bool has_way_outside_window(const repair *own, gw_point origin) {
    const gw_rect window = own->task->field.rect;
    const gw_rect rect = gwi_tile_in(gwi_layer_rect(own->job.visit.layer), origin, 0);
    if (gwi_rect_holds(window, origin) &&
        gwi_rect_holds(window, (gw_point){rect.x + rect.width - 1, rect.y + rect.height - 1}))
        return false;
    for (gw_point cell = origin; cell.y < rect.y + rect.height; cell.y++)
        for (cell.x = rect.x; cell.x < rect.x + rect.width; cell.x++)
            if (!gwi_rect_holds(window, cell) && cost_of(own, cell) != GWI_NO_COST)
                return true;
    return false;
}

static gw_status visit_tile(repair *own, gw_point tile, bool clears) {
    gwi_tile_revisit *job = &own->job;
    gwi_tile_visit *visit = &job->visit;
    tile_note *note = note_of(own, tile);
    GWI_COUNT_WORK(4 * GWI_TILE_COSTS);
    visit->origin = origin_of(tile);
    job->clears = clears;
    if (!note->rim)
        GWI_TRY(read_tile(own, tile));
    set_out(own, tile);
    own->sweeps->revisit(job);
    note->afresh = clears && (note->afresh || job->changed);
    if (!job->changed)
        return GW_OK;
    note->changed = true;
    if (visit->brims)
        own->task->outcome = GWI_TOO_COARSE;
    else if (has_way_outside_window(own, visit->origin))
        own->task->outcome = GWI_TOO_MUCH_CHANGED;
    const news of_rises = clears || note->rises == MOST_RISES ? IN_DOUBT : ROSE;
    if (job->rose && note->rises < MOST_RISES)
        note->rises++;
    if (visit->keys[GWI_ITSELF] != GWI_NO_COST)
        GWI_TRY(queue_tile(own, tile, visit->keys[GWI_ITSELF], note->entered_by));
    for (int i = 0; i < GWI_NEIGHBOURHOOD; i++) {
        if (i == GWI_ITSELF || visit->keys[i] == GWI_NO_COST)
            continue;
        const news told = job->doubted >> i & 1 ? of_rises : FELL;
        const int edge = gwi_edge_facing_middle(i);
        GWI_TRY(tell_tile(own, tile_beside(tile, i), told, visit->keys[i], edge));
        // A visit that clears would miss whatever has fallen beside it.
        if (told == IN_DOUBT && !clears)
            GWI_TRY(queue_tile(own, tile_beside(tile, i), visit->keys[i], edge));
    }
    return tell_ends_of_links(own, of_rises);
}

// No cost is lowered while any is in doubt. Returns false if no tile waits.
static bool take_next(repair *own, size_t *cleared, gw_point *tile, bool *clears) {
    *clears = *cleared < own->doubted.count;
    if (*clears) {
        *tile = own->doubted.items[(*cleared)++];
        note_of(own, *tile)->doubted = false;
        return true;
    }
    while (own->queue.count) {
        const gwi_keyed first = gwi_min_heap_pop(&own->queue);
        *tile = gwi_point_of(first.item);
        tile_note *note = note_of(own, *tile);
        if (note->queued && note->key == first.key) {
            note->queued = false;
            return true;
        }
    }
    return false;
}

static gw_status settle_tiles(repair *own) {
    gwi_repair_task *task = own->task;
    gw_point tile;
    bool clears = false;
    for (size_t cleared = 0;
         task->outcome == GWI_REPAIRED && take_next(own, &cleared, &tile, &clears);) {
        GWI_TRY(visit_tile(own, tile, clears));
        if (++own->visits % VISITS_PER_CLOCK_READING)
            continue;
        GWI_TRY(gwi_check_cancelled(task->flood->setup));
        if (own->visits >= task->most_visits || gwi_now_ms() > task->deadline)
            task->outcome = GWI_TOO_MUCH_CHANGED;
    }
    return GW_OK;
}

// ---- Writing

static GWI_ALWAYS_INLINE void fill_strip(const char *rim, size_t bytes, gwi_strip *strip) {
    const char *frame = rim - GWI_FRAME * bytes, *costs = rim + GWI_RIM * bytes;
    const size_t line = GWI_FRAME_LINE * bytes, pitch = GWI_EXPORT_PITCH * bytes;
    char *row = (char *)strip->costs + (SIDE - 1) * bytes;
    memcpy(row, frame, line);
    for (size_t y = 1; y <= SIDE; y++) {
        memcpy(row + y * pitch, frame + 3 * line + y * bytes, bytes);
        memcpy(row + y * pitch + bytes, costs + (y - 1) * SIDE * bytes, SIDE * bytes);
        memcpy(row + y * pitch + line - bytes, frame + line + y * bytes, bytes);
    }
    memcpy(row + (SIDE + 1) * pitch, frame + 2 * line, line);
}

// A frame may be out of date, but only in cells that no way into its tile comes from.
static gw_status write_tiles(repair *own) {
    gwi_repair_task *task = own->task;
    gwi_strip *strip = gwi_align_to_line(own->strip);
    for (const gw_point *tile = own->listed.items; tile < own->listed.items + own->listed.count;
         tile++) {
        const char *rim = note_of(own, *tile)->rim;
        const gw_point origin = origin_of(*tile);
        const gw_rect part = gwi_tile_in(task->field.rect, origin, 0);
        if (!rim || part.width <= 0 || part.height <= 0)
            continue;
        GWI_TRY(gwi_points_add(&task->tiles, origin));
        if (own->store.cost_bytes == sizeof(uint32_t))
            fill_strip(rim, sizeof(uint32_t), strip);
        else
            fill_strip(rim, sizeof(uint64_t), strip);
        gwi_export_strip(task->flood, own->sweeps, strip, &task->field, part);
        if (task->exact.costs != task->field.costs)
            gwi_export_strip(task->flood, own->sweeps, strip, &task->exact, part);
    }
    return GW_OK;
}

// ---- The whole repair

static gw_status start(repair *own, bool wide) {
    gwi_repair_task *task = own->task;
    const gwi_layer *layer = task->flood->setup->layer;
    GWI_TRY(gwi_tile_store_reset(&own->store, layer, wide ? GWI_NO_WIDE_COST : GWI_NO_NARROW_COST,
                                 GWI_FRAME));
    gwi_allocator *allocator = own->listed.allocator = own->doubted.allocator =
        own->store.allocator;
    const size_t tiles = (size_t)own->store.across * (size_t)own->store.down;
    if (gwi_block_bytes(own->notes) < tiles * sizeof *own->notes) {
        gwi_free(own->notes);
        own->notes = gwi_alloc_zeroed(allocator, tiles, sizeof *own->notes);
    }
    if (!own->strip)
        own->strip = gwi_alloc(allocator, 1, sizeof(gwi_strip) + GWI_CACHE_LINE);
    if (!own->notes || !own->strip)
        return GW_OUT_OF_MEMORY;
    own->sweeps = gwi_best_sweeps(wide);
    gwi_tile_visit *visit = &own->job.visit;
    *visit = gwi_make_visit(layer, layer->steps, task->flood->backward);
    visit->costs = gwi_align_to_line(own->strip);
    visit->bound = task->field.limit;
    visit->brim = GWI_MIN(gwi_exact_below(&task->exact, layer->scale.unit),
                          own->store.horizon - layer->dearest_step);
    task->outcome = GWI_REPAIRED;
    GWI_TRY(gwi_list_sources(task->flood, false, add_seed, own));
    for (size_t word = 0; word < gwi_tile_set_words(layer); word++)
        for (uint64_t bits = task->edited.words[word]; bits; bits &= bits - 1)
            GWI_TRY(
                tell_tile(own, tile_over(gwi_lowest_tile(task->edited, word, bits)), ROSE, 0, 0));
    return GW_OK;
}

static gw_status attempt(repair *own, bool wide) {
    gw_status status = start(own, wide);
    if (status == GW_OK)
        status = settle_tiles(own);
    if (status == GW_OK && own->task->outcome == GWI_REPAIRED)
        status = write_tiles(own);
    while (own->listed.count)
        *note_of(own, own->listed.items[--own->listed.count]) = (tile_note){0};
    own->doubted.count = own->queue.count = own->seed_count = 0;
    return status;
}

static void destroy(gwi_workspace *workspace) {
    repair *own = (repair *)workspace;
    gwi_tile_store_free(&own->store);
    gwi_free(own->notes);
    gwi_free(own->listed.items);
    gwi_free(own->doubted.items);
    gwi_free(own->queue.entries);
    gwi_free(own->seeds);
    gwi_free(own->strip);
    gwi_free(own);
}

gw_status gwi_repair_by_tiles(gwi_repair_task *task) {
    gw_engine *engine = task->flood->setup->engine;
    const gwi_layer *layer = task->flood->setup->layer;
    repair *own = (repair *)gwi_workspace_take(engine, destroy);
    if (!own)
        own = gwi_alloc_zeroed(engine->allocator, 1, sizeof *own);
    if (!own)
        return GW_OUT_OF_MEMORY;
    own->workspace.destroy = destroy;
    own->task = task;
    own->visits = 0;
    const bool wide = gwi_narrow_horizon(layer->dearest_step) < GWI_NO_NARROW_COST;
    gw_status status = attempt(own, wide);
    if (status == GW_OK && task->outcome == GWI_TOO_COARSE && !wide &&
        own->job.visit.brim < gwi_exact_below(&task->exact, layer->scale.unit))
        status = attempt(own, true);
    task->flood->report->steps += own->visits;
    task->flood->report->expanded += own->visits * GWI_TILE_COSTS;
    gwi_workspace_keep(engine, &own->workspace);
    return status;
}
