#include "cpu_index.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/platform/clock.h"
#include "hierarchy.h"
#include "landmarks.h"
#include "repair.h"

#include <math.h>

// ---- From edit to edit

// Queries are not counted past this, so that threads do not keep writing to one place.
enum { MANY_QUERIES = 256 };

// With more than this share of the map changed, building the graph on all the threads is quicker.
static const double MOST_CHANGED = 0.25;

// What a layer keeps of the host's corner index from one edit to the next: the latest graph with
// any landmarks, and the cells that have changed since. The repair waits until the graph is next
// used.
typedef struct history {
    gwi_mutex lock;           // Guards the next two.
    gwi_stored_index *latest; // Its graph's cells are no longer to be read.
    gwi_rects changed;
    // The corners that searches have expanded, less what the landmarks' upkeep has spent.
    _Atomic uint64_t credit;
    _Atomic uint64_t queries; // Since the last repair.
    atomic_uint turn;         // See gwi_landmark_upkeep.
} history;

static gw_status begin_history(gwi_layer *layer, void *context, void **index) {
    (void)context;
    history *past = gwi_alloc_zeroed(layer->engine->allocator, 1, sizeof *past);
    if (!past)
        return GW_OUT_OF_MEMORY;
    gwi_mutex_init(&past->lock);
    *index = past;
    return GW_OK;
}

static void end_history(gw_engine *engine, void *index) {
    history *past = index;
    gwi_corners_release(engine, past->latest);
    gwi_mutex_destroy(&past->lock);
    gwi_free(past);
}

static double area_of(const gwi_rects *rects) {
    double area = 0;
    for (size_t i = 0; i < rects->count; i++)
        area += (double)rects->items[i].width * rects->items[i].height;
    return area;
}

// The allowance of cells keeps a small map repairable, since one block is a large share of it.
static void note_edit(gwi_layer *layer, void *index, const gwi_rects *changed) {
    history *past = index;
    for (size_t i = 0; i < changed->count; i++)
        gwi_rects_add(&past->changed, changed->items[i]);
    if (area_of(&past->changed) > MOST_CHANGED * (double)gwi_layer_area(layer) + 4096) {
        gwi_corners_release(layer->engine, past->latest);
        past->latest = NULL;
    }
}

// Gives the latest index, to be released, or null.
static gwi_stored_index *hold_latest(history *past, gwi_rects *changed) {
    gwi_lock(&past->lock);
    gwi_stored_index *latest = gwi_corners_retain(past->latest);
    *changed = past->changed;
    gwi_unlock(&past->lock);
    return latest;
}

static void *copy_for(gwi_layer *clone, void *index) {
    history *original = index;
    void *made = NULL;
    if (begin_history(clone, NULL, &made) != GW_OK)
        return NULL;
    history *copy = made;
    copy->latest = hold_latest(original, &copy->changed);
    gwi_store_relaxed(&copy->credit, gwi_load_relaxed(&original->credit));
    gwi_store_relaxed(&copy->queries, gwi_load_relaxed(&original->queries));
    gwi_store_relaxed(&copy->turn, gwi_load_relaxed(&original->turn));
    return copy;
}

static const gwi_index_kind history_kind = {
    .build = begin_history, .destroy = end_history, .update = note_edit, .copy = copy_for};

static gw_status keep_index(gwi_layer *layer, gwi_stored_index *stored) {
    void *index = NULL;
    const gw_status status = gwi_layer_index(layer, &history_kind, NULL, &index);
    if (status != GW_OK)
        return status;
    history *past = index;
    gwi_lock(&past->lock);
    gwi_stored_index *replaced = past->latest;
    past->latest = gwi_corners_retain(stored);
    past->changed.count = 0;
    gwi_unlock(&past->lock);
    if (!replaced || (stored->base && !replaced->index.landmarks))
        gwi_layer_note_enriched(layer);
    gwi_corners_release(layer->engine, replaced);
    return GW_OK;
}

// What a repair starts from.
typedef struct repair_source {
    gwi_stored_index *latest; // To be released. Null if the graph must be built afresh.
    gwi_rects changed;
    gwi_landmark_upkeep upkeep;
} repair_source;

static repair_source take_repair_source(gwi_layer *layer) {
    history *past = gwi_layer_peek_index(layer, &history_kind);
    repair_source source = {0};
    if (past)
        source.latest = hold_latest(past, &source.changed);
    if (source.latest)
        source.upkeep =
            (gwi_landmark_upkeep){atomic_exchange(&past->credit, 0), gwi_load_relaxed(&past->turn)};
    return source;
}

// Ends a repair, with what is left of its upkeep.
static void return_upkeep(gwi_layer *layer, gwi_landmark_upkeep upkeep) {
    history *past = gwi_layer_peek_index(layer, &history_kind);
    atomic_fetch_add(&past->credit, upkeep.credit);
    gwi_store_relaxed(&past->turn, upkeep.turn);
    gwi_store_relaxed(&past->queries, 0);
}

// Threads may lose each other's updates, which is harmless.
void gwi_note_corner_work(gwi_layer *layer, uint64_t queries, uint64_t expanded) {
    history *past = gwi_layer_peek_index(layer, &history_kind);
    if (past && expanded)
        gwi_store_relaxed(&past->credit, gwi_load_relaxed(&past->credit) + expanded);
    if (past && gwi_load_relaxed(&past->queries) < MANY_QUERIES)
        gwi_store_relaxed(&past->queries, gwi_load_relaxed(&past->queries) + queries);
}

gwi_repair_outlook gwi_corner_repair_outlook(gwi_layer *layer) {
    history *past = gwi_layer_peek_index(layer, &history_kind);
    gwi_repair_outlook outlook = {0};
    if (!past)
        return outlook;
    gwi_lock(&past->lock);
    if (past->latest) {
        const gwi_corner_index *index = &past->latest->index;
        outlook = (gwi_repair_outlook){.possible = true,
                                       .has_landmarks = index->landmarks != NULL,
                                       .changed_cells = area_of(&past->changed),
                                       .queries = (double)gwi_load_relaxed(&past->queries),
                                       .degree = index->edge_count / (index->graph.count + 1.0)};
    }
    gwi_unlock(&past->lock);
    return outlook;
}

// ---- The work on a graph

enum { ITEMS_PER_SHARE = 4096, COUNTS_AT_ONCE = 8192 };

// Each is at most about a tenth of a millisecond's work on a large map.
static const size_t items_at_once[] = {[GWI_MARK_STOPS] = 128,
                                       [GWI_JOIN_STRIPS] = 8,
                                       [GWI_LOCATE_CORNERS] = 512,
                                       [GWI_COUNT_EDGES] = GWI_SECTORS,
                                       [GWI_WRITE_EDGES] = GWI_SECTORS};

enum {
    BEGINNING,
    // A graph that is built afresh.
    MARKING,
    SUMMING_CORNERS,
    JOINING,
    LOCATING,
    COUNTING,
    SUMMING_EDGES,
    WRITING,
    ENDING,
    FREEING,
    DONE,
    // A graph that is repaired.
    REPAIRING,
    CARRYING_LANDMARKS
};

// The work so far. It starts as zeros.
typedef struct attempt {
    gwi_progress progress;
    gwi_stored_index *stored;
    uint32_t sum; // Of the counts that a summing pass has taken.
    double ms;

    bool repaired;
    repair_source source;
    gwi_graph_repair repair;
    gwi_landmark_repair landmarks;
} attempt;

typedef struct shared_attempt {
    gwi_mutex lock;
    attempt work;
} shared_attempt;

static void free_scratch(gw_engine *engine, attempt *work) {
    gwi_end_landmark_repair(&work->landmarks);
    gwi_end_graph_repair(&work->repair);
    gwi_corners_release(engine, work->source.latest);
    work->source.latest = NULL;
}

static void abandon(gw_engine *engine, attempt *work) {
    free_scratch(engine, work);
    gwi_corners_release(engine, work->stored);
    *work = (attempt){0};
}

static gw_status new_attempt(gwi_layer *layer, void *context, void **index) {
    (void)context;
    shared_attempt *shared = gwi_alloc_zeroed(layer->engine->allocator, 1, sizeof *shared);
    if (!shared)
        return GW_OUT_OF_MEMORY;
    gwi_mutex_init(&shared->lock);
    *index = shared;
    return GW_OK;
}

static void free_attempt(gw_engine *engine, void *index) {
    shared_attempt *shared = index;
    abandon(engine, &shared->work);
    gwi_mutex_destroy(&shared->lock);
    gwi_free(shared);
}

static const gwi_index_kind attempt_kind = {.build = new_attempt, .destroy = free_attempt};

// ---- Building afresh

typedef struct step_work {
    const gwi_setup *setup;
    const gwi_corner_graph *graph;
    gwi_build_step step;
    gwi_span items;
} step_work;

static gw_status build_share(void *context, size_t share, size_t worker) {
    (void)worker;
    const step_work *work = context;
    const gwi_corner_graph graph = *work->graph;
    size_t item = work->items.first + share * ITEMS_PER_SHARE;
    const size_t end = GWI_MIN(item + ITEMS_PER_SHARE, work->items.end);
    while (item < end) {
        GWI_TRY(gwi_check_cancelled(work->setup));
        for (const size_t last = GWI_MIN(item + items_at_once[work->step], end); item < last;
             item++)
            gwi_build_item(&graph, work->step, (uint32_t)item);
    }
    return GW_OK;
}

// Items can be done twice, so those of a step that is cancelled are simply left for the next
// caller.
static gw_status build_items(const gwi_setup *setup, attempt *work, gwi_build_step step,
                             bool whole) {
    const gwi_corner_graph *graph = &work->stored->index.graph;
    gwi_progress after = work->progress;
    step_work shared = {setup, graph, step,
                        gwi_take_items(&after, gwi_build_items(graph, step),
                                       whole ? SIZE_MAX : items_at_once[step])};
    const size_t shares =
        (shared.items.end - shared.items.first + ITEMS_PER_SHARE - 1) / ITEMS_PER_SHARE;
    GWI_TRY(shares > 1 ? gwi_parallel(setup->engine, shares, build_share, &shared)
                       : build_share(&shared, 0, 0));
    work->progress = after;
    return GW_OK;
}

// Replaces the next few counts by the sums of those before them. After the last, it puts the total
// behind them and returns true.
static bool sum_counts(attempt *work, uint32_t *counts, size_t count) {
    const gwi_span span = gwi_take_items(&work->progress, count, COUNTS_AT_ONCE);
    uint32_t before = span.first ? work->sum : 0;
    for (size_t i = span.first; i < span.end; i++) {
        const uint32_t own = counts[i];
        counts[i] = before;
        before += own;
    }
    work->sum = counts[count] = before;
    return span.end == count;
}

static gw_status build_further(const gwi_setup *setup, attempt *work, bool whole) {
    const gwi_corner_graph *graph = &work->stored->index.graph;
    switch (work->progress.pass) {
    case MARKING:
        return build_items(setup, work, GWI_MARK_STOPS, whole);
    case SUMMING_CORNERS:
        sum_counts(work, graph->first_corner, gwi_row_strips(graph));
        return GW_OK;
    case JOINING:
        GWI_ASSERT(work->sum == graph->count);
        return build_items(setup, work, GWI_JOIN_STRIPS, whole);
    case LOCATING:
        return build_items(setup, work, GWI_LOCATE_CORNERS, whole);
    case COUNTING:
        return build_items(setup, work, GWI_COUNT_EDGES, whole);
    case SUMMING_EDGES:
        return sum_counts(work, graph->first_edge, (size_t)graph->count * GWI_SECTORS)
                   ? gwi_corners_allocate_edges(setup, work->stored, work->sum)
                   : GW_OK;
    default:
        return build_items(setup, work, GWI_WRITE_EDGES, whole);
    }
}

// ---- Repairing

static gw_status repair_further(const gwi_setup *setup, attempt *work) {
    GWI_TRY(gwi_step_graph_repair(&work->repair, setup));
    if (!gwi_graph_is_repaired(&work->repair))
        return GW_OK;
    const gwi_corner_index *before = &work->source.latest->index;
    const bool carried = before->landmarks && work->stored->index.graph.count > 0;
    work->progress.pass = carried ? CARRYING_LANDMARKS : ENDING;
    work->landmarks.upkeep = work->source.upkeep;
    return carried ? gwi_begin_landmark_repair(&work->landmarks, setup->engine, before,
                                               &work->repair.changes, work->stored)
                   : GW_OK;
}

// ---- Either way

static gw_status begin(const gwi_setup *setup, attempt *work) {
    GWI_TRY(gwi_corners_begin_graph(&gwi_host_corners, setup, &work->stored));
    work->source = take_repair_source(setup->layer);
    work->repaired = work->source.latest != NULL;
    work->progress.pass = work->repaired ? REPAIRING : MARKING;
    return work->repaired ? gwi_begin_graph_repair(&work->repair, setup->engine,
                                                   &work->source.latest->index.graph,
                                                   &work->source.changed, work->stored)
                          : GW_OK;
}

// Frees a little of what a repair leaves behind. False if there is no more that it can free. Nobody
// can come to hold an index whose only reference is the repair's.
static bool free_gradually(attempt *work) {
    if (work->repair.successors) {
        if (gwi_free_gradually(work->repair.successors, &work->progress.next))
            work->repair.successors = NULL;
        return true;
    }
    gwi_stored_index *earlier = work->source.latest;
    for (; earlier && atomic_load(&earlier->references) == 1; earlier = earlier->base) {
        for (void **block = earlier->blocks; block < earlier->blocks + GWI_INDEX_BLOCKS; block++) {
            if (!*block)
                continue;
            if (gwi_free_gradually(*block, &work->progress.next))
                *block = NULL;
            return true;
        }
    }
    return false;
}

static gw_status take_step(const gwi_setup *setup, attempt *work, bool whole) {
    switch (work->progress.pass) {
    case BEGINNING:
        return begin(setup, work);
    case REPAIRING:
        return repair_further(setup, work);
    case CARRYING_LANDMARKS:
        GWI_TRY(gwi_step_landmark_repair(&work->landmarks));
        work->progress.pass = work->landmarks.done ? ENDING : CARRYING_LANDMARKS;
        return GW_OK;
    case ENDING:
        GWI_TRY(gwi_corners_end_graph(setup, work->stored, work->repaired, work->ms));
        if (work->repaired)
            return_upkeep(setup->layer, work->landmarks.upkeep);
        work->progress = (gwi_progress){FREEING, 0};
        return GW_OK;
    case FREEING:
        if (whole || !free_gradually(work)) {
            free_scratch(setup->engine, work);
            work->progress.pass = DONE;
        }
        return GW_OK;
    default:
        return build_further(setup, work, whole);
    }
}

// With no deadline, each pass of a new graph is shared out whole among the threads.
static gw_status work_until(const gwi_setup *setup, attempt *work, double deadline) {
    gw_status status = GW_OK;
    for (double now = gwi_now_ms(); work->progress.pass != DONE;) {
        GWI_TRY(gwi_check_cancelled(setup));
        status = take_step(setup, work, isinf(deadline));
        const double before = now;
        now = gwi_now_ms();
        work->ms += now - before;
        if (status != GW_OK || now >= deadline)
            break;
    }
    if (status != GW_OK && status != GW_CANCELLED)
        abandon(setup->engine, work);
    return status;
}

gw_status gwi_advance_host_graph(const gwi_setup *setup, double deadline, bool *done) {
    *done = gwi_layer_peek_index(setup->layer, &gwi_host_corners.kinds[GWI_GRAPH]) != NULL;
    if (*done)
        return GW_OK;
    void *index = NULL;
    GWI_TRY(gwi_layer_index(setup->layer, &attempt_kind, NULL, &index));
    shared_attempt *shared = index;
    if (!gwi_try_lock(&shared->lock))
        return GW_OK;
    const gw_status status = work_until(setup, &shared->work, deadline);
    *done = shared->work.progress.pass == DONE;
    gwi_unlock(&shared->lock);
    return status;
}

// Does all that is left, on the engine's threads, and gives an index to be released. It may be
// paused.
static gw_status make_graph(const gwi_setup *setup, gwi_stored_index **stored) {
    void *index = NULL;
    GWI_TRY(gwi_layer_index(setup->layer, &attempt_kind, NULL, &index));
    shared_attempt *shared = index;
    gwi_lock(&shared->lock);
    const double deadline = setup->pace.deadline;
    gw_status status = work_until(setup, &shared->work, deadline > 0 ? deadline : INFINITY);
    if (status == GW_OK && shared->work.progress.pass != DONE)
        status = GWI_PAUSED;
    *stored = status == GW_OK ? gwi_corners_retain(shared->work.stored) : NULL;
    gwi_unlock(&shared->lock);
    return status;
}

// ---- The backend

static gw_status allocate(gw_engine *engine, size_t bytes, void **block) {
    // The allocator hands a large block out again only for the same size, and an edit changes the
    // sizes of the graph's blocks a little. So they are rounded up by as much as a sixteenth.
    size_t step = 1;
    while (step <= bytes / 32)
        step *= 2;
    *block = gwi_alloc(engine->allocator, bytes / step + 1, step);
    return *block ? GW_OK : GW_OUT_OF_MEMORY;
}

static gw_status host_cells(gwi_layer *layer, const gwi_cell **cells) {
    *cells = layer->cells;
    return GW_OK;
}

static uint32_t landmark_count(uint32_t corners) {
    (void)corners;
    return GWI_HOST_LANDMARKS;
}

enum {
    // A larger table is little quicker than hubs, since less of it stays in the cache.
    LARGEST_FULL_SIDE = 3500,
    LARGEST_TOP_SIDE = 2048
};

// A hierarchy is given up if it would take more than this, which is a second or two of work. A
// budget over the usual one raises these limits in proportion.
static const double USUAL_BUDGET = 1 << 30;
static const double MOST_HUB_BYTES = 40e6;
static const double MOST_READS = 1.2e9;
// It is not even tried on more corners than this, unless they form nearly a tree, as in a maze.
// Those are quick to rank, and have few hubs each, so their bound on hubs goes by the corner.
static const double MOST_CORNERS = 1 << 17;
static const double MOST_CORNERS_OF_A_TREE = 1 << 20;
static const double HUB_BYTES_TO_A_CORNER = 200;
// Failing that, a full table is flooded if it takes no more than this: see
// gwi_flooded_table_reads().
static const double MOST_FLOODED_READS = 6e8;

static double budget_scale(const gw_engine *engine) {
    return fmax((double)engine->options.index_budget / USUAL_BUDGET, 1);
}

// About how many walls stand free, so that paths pass on both sides. By Euler's formula it is the
// steps between open cells, less the cells and the open squares of four.
static gw_status count_islands(const gwi_setup *setup, double *islands) {
    const gwi_layer *layer = setup->layer;
    int64_t total = -layer->census.open;
    for (int32_t y = 0; y < layer->height; y++) {
        GWI_TRY(gwi_check_cancelled(setup));
        const gwi_cell *row = layer->cells + (size_t)y * (size_t)layer->pitch;
        int32_t sum = 0;
        for (int32_t x = 0; x < layer->width; x++)
            sum += gwi_can_move(row[x], GWI_EAST) + gwi_can_move(row[x], GWI_SOUTH) -
                   gwi_can_move(row[x], GWI_SOUTH_EAST);
        total += sum;
    }
    *islands = (double)GWI_MAX(total, 0);
    return GW_OK;
}

// Paths weave between islands in so many ways that the top of a hierarchy becomes nearly a complete
// graph. The guess at its reads is seldom too high, on scattered walls, rooms, streets or coasts.
gw_status gwi_check_hierarchy_prospects(const gwi_setup *setup, const gwi_corner_index *index) {
    const double scale = budget_scale(setup->engine);
    const double corners = index->graph.count;
    double islands = INFINITY;
    const bool nearly_a_tree = index->edge_count < 2.5 * corners;
    if (corners <= scale * (nearly_a_tree ? MOST_CORNERS_OF_A_TREE : MOST_CORNERS))
        GWI_TRY(count_islands(setup, &islands));
    const double ways = islands * (index->edge_count + 1.0) / corners;
    if (ways * ways / 5 > scale * MOST_READS)
        return gwi_fail(GW_UNSUPPORTED, "this map has too many corners for a hierarchy");
    return GW_OK;
}

// A budget over the usual one asks for the full table, if that takes no more than half of it.
static bool table_is_full(const gwi_layer *layer, size_t room) {
    const uint32_t corners = (uint32_t)layer->census.corners;
    const size_t bytes = gwi_square_table_bytes(corners);
    const bool asked_for =
        budget_scale(layer->engine) > 1 && bytes <= layer->engine->options.index_budget / 2;
    return (corners <= LARGEST_FULL_SIDE || asked_for) && bytes <= room;
}

static gw_status add_hierarchy(const gwi_setup *setup, size_t room, double scale,
                               gwi_stored_index *stored) {
    gwi_corner_index *index = &stored->index;
    const uint32_t corners = index->graph.count;
    const bool full = table_is_full(setup->layer, room);
    const double affordable = sqrt((double)room / 2 / sizeof(uint32_t));
    const uint32_t side =
        full ? corners : (uint32_t)fmin(affordable, fmin(corners - 1, LARGEST_TOP_SIDE));
    const size_t bytes = gwi_square_table_bytes(side) + (full ? 0 : gwi_hub_bounds_bytes(corners));
    if (side == 0 || bytes > room)
        return gwi_fail(GW_UNSUPPORTED, "no table of corners fits in %zu bytes", room);
    if (!stored->hierarchy)
        GWI_TRY(gwi_check_hierarchy_prospects(setup, index));
    const double allowed = fmax(scale * MOST_HUB_BYTES, HUB_BYTES_TO_A_CORNER * corners);
    const size_t hub_bytes = (size_t)fmin((double)(room - bytes), allowed);
    gwi_corner_table table;
    GWI_TRY(gwi_build_hierarchy(setup, &index->graph, side, hub_bytes,
                                (uint64_t)fmin(scale * MOST_READS, 1e18), &stored->hierarchy,
                                &table));
    index->table = table;
    stored->blocks[0] = table.costs;
    stored->blocks[1] = table.hubs;
    index->hub_count = (uint32_t)(gwi_block_bytes(table.hubs) / sizeof(gwi_hub));
    index->bytes += bytes + index->hub_count * sizeof(gwi_hub);
    return GW_OK;
}

static gw_status add_table(const gwi_setup *setup, size_t room, gwi_stored_index *stored) {
    if (stored->floods)
        return gwi_flood_table(setup, stored);
    const double scale = budget_scale(setup->engine);
    const gw_status status = add_hierarchy(setup, room, scale, stored);
    gwi_corner_index *index = &stored->index;
    const size_t bytes = gwi_square_table_bytes(index->graph.count);
    if (status != GW_UNSUPPORTED || bytes > room ||
        gwi_flooded_table_reads(index) > scale * MOST_FLOODED_READS)
        return status;
    GWI_TRY(allocate(setup->engine, bytes, &stored->blocks[0]));
    index->table = (gwi_corner_table){.side = index->graph.count, .costs = stored->blocks[0]};
    index->bytes += bytes;
    return gwi_flood_table(setup, stored);
}

const gwi_corner_backend gwi_host_corners = {
    .kinds = GWI_CORNER_KINDS,
    .landmark_count = landmark_count,
    .table_is_full = table_is_full,
    .allocate = allocate,
    .release = gwi_free_without_waiting,
    .cells = host_cells,
    .make_graph = make_graph,
    .fill_landmarks = gwi_fill_corner_landmarks,
    .add_table = add_table,
    .keep = keep_index,
};
