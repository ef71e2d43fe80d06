// `corners-cpu`: the strategy that searches the corner graph on the CPU.
#include "cpu_index.h"
#include "cpu_trace.h"
#include "engine/core/status.h"
#include "engine/map/regions.h"
#include "engine/platform/clock.h"
#include "engine/search/batch.h"
#include "engine/strategies/built_in.h"
#include "index.h"
#include "prices.h"
#include "repair.h"

// ---- Stepped searches

// Every part of one keeps to the caller's budget: making the graph, clearing the workspace,
// connecting, searching and tracing.
enum { WAITING, BUILDING, CLEARING, CONNECTING, LAUNCHING, SEARCHING, TRACING, UNWINDING, DONE };
enum { CORNERS_AT_ONCE = 128, HOPS_AT_ONCE = 256, WAYPOINTS_AT_ONCE = 8192 };

typedef struct gwi_corner_slices {
    gwi_progress progress;
    bool use_table;
    gwi_corner_trace trace;
    gwi_points waypoints;
} gwi_corner_slices;

static gw_status begin_slices(gwi_corner_search *search) {
    search->slices = gwi_alloc_zeroed(search->allocator, 1, sizeof *search->slices);
    if (!search->slices)
        return GW_OUT_OF_MEMORY;
    search->slices->waypoints.allocator = search->allocator;
    return GW_OK;
}

static gw_status build(gwi_corner_search *search, double deadline) {
    const gwi_setup *setup = search->setup;
    bool built = false;
    GWI_TRY(gwi_advance_host_graph(setup, deadline, &built));
    if (!built)
        return GW_OK;
    const gwi_corner_index *index = NULL;
    GWI_TRY(gwi_corners_best(setup, &index));
    search->index = *index;
    search->slices->progress.pass = CLEARING;
    return GW_OK;
}

static gw_status clear(gwi_corner_search *search) {
    bool cleared = false;
    GWI_TRY(gwi_corner_search_clear(search, search->slices->use_table, &cleared));
    if (cleared) {
        gwi_corner_search_reset(search, *search->task->sources);
        search->slices->progress.pass = CONNECTING;
    }
    return GW_OK;
}

static gw_status search_further(gwi_corner_search *search, uint64_t steps) {
    gwi_corner_slices *slices = search->slices;
    GWI_TRY(gwi_corner_search_run(search, GWI_MIN(steps, CORNERS_AT_ONCE)));
    if (!search->done)
        return GW_OK;
    uint64_t cost = 0;
    GWI_TRY(gwi_corner_search_cost(search, &cost));
    slices->progress.pass = cost == GWI_NO_COST ? DONE : TRACING;
    return cost == GWI_NO_COST
               ? GW_OK
               : gwi_begin_corner_trace(search, search->task->targets[search->arrival.target],
                                        &slices->trace);
}

static gw_status trace(gwi_corner_search *search) {
    gwi_corner_slices *slices = search->slices;
    if (!gwi_advance_corner_trace(search, &slices->trace, HOPS_AT_ONCE))
        return GW_OK;
    slices->progress.pass = UNWINDING;
    if (!gwi_points_extend(&slices->waypoints, slices->trace.tracer.count))
        return GW_OUT_OF_MEMORY;
    return GW_OK;
}

static void unwind(gwi_corner_search *search) {
    gwi_points *waypoints = &search->slices->waypoints;
    const gwi_span span =
        gwi_take_items(&search->slices->progress, waypoints->count, WAYPOINTS_AT_ONCE);
    gwi_corners_unwind(search->turn_list + (waypoints->count - span.end), span.end - span.first,
                       waypoints->items + span.first);
}

static gw_status take_step(gwi_corner_search *search, uint64_t steps, double deadline) {
    const gwi_task *task = search->task;
    gwi_progress *progress = &search->slices->progress;
    switch (progress->pass) {
    case BUILDING:
        return build(search, deadline);
    case CLEARING:
        return clear(search);
    case CONNECTING: {
        const size_t target = gwi_take_items(progress, task->target_count, 1).first;
        return gwi_corner_search_connect(search, task->targets[target], (uint32_t)target);
    }
    case LAUNCHING:
        progress->pass = SEARCHING;
        return gwi_corner_search_launch(search, task->targets, task->target_count,
                                        search->slices->use_table);
    case SEARCHING:
        return search_further(search, steps);
    case TRACING:
        return trace(search);
    default:
        unwind(search);
        return GW_OK;
    }
}

static gw_status run_slice(gwi_corner_search *search, gwi_budget budget, bool *done) {
    gwi_progress *progress = &search->slices->progress;
    const double deadline = gwi_now_ms() + budget.ms;
    if (progress->pass == WAITING) {
        search->slices->use_table = gwi_corners_unstepped(budget);
        progress->pass = BUILDING;
    }
    while (progress->pass != DONE) {
        GWI_TRY(take_step(search, budget.steps - search->expanded, deadline));
        const bool out_of_steps = progress->pass == SEARCHING && search->expanded >= budget.steps;
        if (out_of_steps || gwi_now_ms() >= deadline)
            break;
    }
    *done = progress->pass == DONE;
    return GW_OK;
}

enum { STEPS_BETWEEN_CHECKS = 2048 };

// ---- Single searches

static void end(void *state) {
    gwi_corner_search *search = state;
    if (search->slices)
        gwi_free(search->slices->waypoints.items);
    gwi_free(search->slices);
    gwi_corner_search_close(state);
}

static gw_status begin(const gwi_task *task, void **state) {
    const gwi_corner_index *index = NULL;
    if (!task->setup->stepped)
        GWI_TRY(gwi_corners_best(task->setup, &index));
    gwi_corner_search *search = NULL;
    GWI_TRY(gwi_corner_search_open(task->setup, &search));
    search->task = task;
    if (index)
        search->index = *index;
    if (index && task->target_count == 1)
        search->lists = gwi_connector_lists_of(task->setup->layer);
    const gw_status status = index ? GW_OK : begin_slices(search);
    if (status == GW_OK)
        *state = search;
    else
        end(search);
    return status;
}

// A search that is not stepped has only to stop now and then, in case it has been cancelled.
static gw_status run(gwi_corner_search *search, gwi_budget budget, bool *done) {
    const gwi_task *task = search->task;
    if (!search->started)
        GWI_TRY(gwi_corner_search_start(search, *task->sources, task->targets, task->target_count,
                                        gwi_corners_unstepped(budget)));
    GWI_TRY(gwi_corner_search_run(search, GWI_MIN(budget.steps, STEPS_BETWEEN_CHECKS)));
    *done = search->done;
    return GW_OK;
}

static gw_status advance(void *state, gwi_budget budget, bool *done) {
    gwi_corner_search *search = state;
    const gwi_task *task = search->task;
    search->expanded = 0;
    GWI_TRY(search->slices ? run_slice(search, budget, done) : run(search, budget, done));
    task->report->expanded += search->expanded;
    task->report->steps += search->expanded;
    gwi_note_corner_work(task->setup->layer, *done, search->expanded);
    return GW_OK;
}

static gw_status inspect(void *state, float *costs, uint8_t *marks) {
    const gwi_corner_search *search = state;
    const gwi_corner_graph *graph = &search->index.graph;
    const bool searched = search->started && search->touched_count > 0;
    const gwi_corner_state shown = {search->started ? search->arrival
                                                    : gwi_direct_arrival(GWI_FAR, 0),
                                    searched ? graph->count : 0, graph->positions, search->costs};
    gwi_corners_show_costs(search->task, shown, costs, marks);
    if (!searched || search->done)
        return GW_OK;
    for (size_t i = search->next_due; i < search->due.count; i++)
        gwi_corners_show_visit(search->task, shown, search->due.items[i], marks);
    for (size_t i = 0; i < search->deferred.count; i++)
        gwi_corners_show_visit(search->task, shown, search->deferred.items[i], marks);
    return GW_OK;
}

static gw_status route(void *state, bool waypoints, gwi_route *found) {
    gwi_corner_search *search = state;
    GWI_TRY(gwi_corner_search_cost(search, &found->cost));
    found->target = search->arrival.target;
    if (!waypoints || found->cost == GWI_NO_COST)
        return GW_OK;
    if (search->slices) {
        GWI_ASSERT(search->slices->progress.pass == DONE && found->waypoints.count == 0);
        const gwi_points empty = found->waypoints;
        found->waypoints = search->slices->waypoints;
        search->slices->waypoints = empty;
        return GW_OK;
    }
    uint32_t diagonal_steps = 0;
    return gwi_corner_search_trace(search, search->task->targets[found->target], &found->waypoints,
                                   &diagonal_steps);
}

// ---- Batches

typedef struct batch_work {
    const gwi_batch_task *task;
    const gwi_corner_index *index;
    gwi_corner_search **searches; // For each worker, once it needs one.
} batch_work;

static gw_status solve_pair(void *context, gwi_answer *answer) {
    const batch_work *work = context;
    const gwi_setup *setup = work->task->setup;
    const gw_pair pair = work->task->pairs[answer->index];
    answer->outcome = gwi_layer_screen(setup->layer, pair);
    if (answer->outcome != GW_FOUND)
        return GW_OK;
    if (!work->searches[answer->worker]) {
        GWI_TRY(gwi_corner_search_open(setup, &work->searches[answer->worker]));
        work->searches[answer->worker]->index = *work->index;
        work->searches[answer->worker]->lists = gwi_connector_lists_of(setup->layer);
    }
    gwi_corner_search *search = work->searches[answer->worker];
    search->expanded = 0;
    GWI_TRY(gwi_corner_search_start(search, pair.start, &pair.goal, 1, true));
    GWI_TRY(gwi_corner_search_finish(search));
    answer->report->expanded += search->expanded;
    answer->report->steps += search->expanded;

    uint64_t cost = 0;
    GWI_TRY(gwi_corner_search_cost(search, &cost));
    if (cost == GWI_NO_COST) {
        answer->outcome = GW_NO_PATH;
    } else if (answer->waypoints) {
        uint32_t diagonal_steps = 0;
        GWI_TRY(gwi_corner_search_trace(search, pair.goal, answer->waypoints, &diagonal_steps));
        answer->cost = gwi_corners_exact_cost((uint32_t)cost, diagonal_steps);
    } else {
        answer->cost = (double)cost / GWI_STRAIGHT;
    }
    return GW_OK;
}

static gw_status batch(const gwi_batch_task *task) {
    gw_engine *engine = task->setup->engine;
    batch_work work = {.task = task};
    bool one_thread = false;
    GWI_TRY(gwi_plan_corners(task, &one_thread));
    GWI_TRY(gwi_corners_best(task->setup, &work.index));
    const size_t workers = engine->options.threads;
    work.searches = gwi_alloc_zeroed(engine->allocator, workers, sizeof(gwi_corner_search *));
    if (!work.searches)
        return GW_OUT_OF_MEMORY;

    const gw_status status = gwi_fill_batch(task, !one_thread, solve_pair, &work);
    for (size_t i = 0; i < workers; i++)
        gwi_corner_search_close(work.searches[i]);
    gwi_free(work.searches);
    gwi_note_corner_work(task->setup->layer, task->count, task->report->expanded);
    return status;
}

static gw_status prepare(const gwi_setup *setup, size_t *bytes) {
    const gwi_corner_index *index = NULL;
    GWI_TRY(gwi_corners_prepare(setup, bytes));
    GWI_TRY(gwi_corners_best(setup, &index));
    return gwi_list_connectors(setup, index, bytes);
}

const gwi_strategy gwi_corners_cpu = {
    .info = {"corners-cpu", "the graph of obstacle corners, on CPU threads: unweighted maps",
             .uses_index = true},
    .serves = GWI_CANONICAL,
    .price = gwi_price_corners,
    .variant = &gwi_host_corners,
    .check = gwi_corners_check,
    .confirm = gwi_corners_confirm,
    .begin = begin,
    .advance = advance,
    .inspect = inspect,
    .route = route,
    .end = end,
    .batch = batch,
    .improve = gwi_corners_improve,
    .prepare = prepare,
};
