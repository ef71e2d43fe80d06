#include "cpu_graph.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/platform/clock.h"
#include "history.h"

#include <math.h>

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
    gwi_repair_source source;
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

static gw_status create(gwi_layer *layer, void *context, void **index) {
    (void)context;
    shared_attempt *shared = gwi_alloc_zeroed(layer->engine->allocator, 1, sizeof *shared);
    if (!shared)
        return GW_OUT_OF_MEMORY;
    gwi_mutex_init(&shared->lock);
    *index = shared;
    return GW_OK;
}

static void destroy(gw_engine *engine, void *index) {
    shared_attempt *shared = index;
    abandon(engine, &shared->work);
    gwi_mutex_destroy(&shared->lock);
    gwi_free(shared);
}

static const gwi_index_kind attempt_kind = {.build = create, .destroy = destroy};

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

static gw_status begin(const gwi_corner_backend *backend, const gwi_setup *setup, attempt *work) {
    GWI_TRY(gwi_corners_begin_graph(backend, setup, &work->stored));
    work->source = gwi_take_repair_source(setup->layer);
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

static gw_status take_step(const gwi_corner_backend *backend, const gwi_setup *setup, attempt *work,
                           bool whole) {
    switch (work->progress.pass) {
    case BEGINNING:
        return begin(backend, setup, work);
    case REPAIRING:
        return repair_further(setup, work);
    case CARRYING_LANDMARKS:
        GWI_TRY(gwi_step_landmark_repair(&work->landmarks));
        work->progress.pass = work->landmarks.done ? ENDING : CARRYING_LANDMARKS;
        return GW_OK;
    case ENDING:
        GWI_TRY(gwi_corners_end_graph(setup, work->stored, work->repaired, work->ms));
        if (work->repaired)
            gwi_return_landmark_upkeep(setup->layer, work->landmarks.upkeep);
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
static gw_status work_until(const gwi_corner_backend *backend, const gwi_setup *setup,
                            attempt *work, double deadline) {
    gw_status status = GW_OK;
    for (double now = gwi_now_ms(); work->progress.pass != DONE;) {
        GWI_TRY(gwi_check_cancelled(setup));
        status = take_step(backend, setup, work, isinf(deadline));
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

gw_status gwi_advance_host_graph(const gwi_corner_backend *backend, const gwi_setup *setup,
                                 double deadline, bool *done) {
    *done = gwi_layer_peek_index(setup->layer, &backend->kinds[GWI_GRAPH]) != NULL;
    if (*done)
        return GW_OK;
    void *index = NULL;
    GWI_TRY(gwi_layer_index(setup->layer, &attempt_kind, NULL, &index));
    shared_attempt *shared = index;
    if (!gwi_try_lock(&shared->lock))
        return GW_OK;
    const gw_status status = work_until(backend, setup, &shared->work, deadline);
    *done = shared->work.progress.pass == DONE;
    gwi_unlock(&shared->lock);
    return status;
}

gw_status gwi_finish_host_graph(const gwi_corner_backend *backend, const gwi_setup *setup,
                                gwi_stored_index **stored) {
    void *index = NULL;
    GWI_TRY(gwi_layer_index(setup->layer, &attempt_kind, NULL, &index));
    shared_attempt *shared = index;
    gwi_lock(&shared->lock);
    const gw_status status = work_until(backend, setup, &shared->work, INFINITY);
    *stored = status == GW_OK ? gwi_corners_retain(shared->work.stored) : NULL;
    gwi_unlock(&shared->lock);
    return status;
}
