// The strategy that searches the corner graph on the CPU.
#include "cpu/corner_search.h"

enum { STEPS_BETWEEN_CLOCKS = 2048 };

// ---- Single searches

static gw_status begin(const gwi_task *task, void **state) {
    const gwi_corner_index *index = NULL;
    gwi_corner_search *search = NULL;
    GWI_TRY(gwi_corners_plan(&gwi_host_corners, task->call, NULL, &index));
    GWI_TRY(gwi_corner_search_open(task->call, index, &search));
    search->task = task;
    *state = search;
    return GW_OK;
}

static gw_status advance(void *state, gwi_budget budget, bool *done) {
    gwi_corner_search *search = state;
    const gwi_task *task = search->task;
    if (!search->started)
        GWI_TRY(gwi_corner_search_start(search, *task->sources, task->targets, task->target_count,
                                        gwi_corners_unstepped(budget)));
    const double deadline = search->done ? 0 : gwi_now_ms() + budget.ms;
    search->expanded = 0;
    do
        GWI_TRY(gwi_corner_search_run(
            search, GWI_MIN(budget.steps - search->expanded, STEPS_BETWEEN_CLOCKS)));
    while (!search->done && search->expanded < budget.steps && gwi_now_ms() < deadline);
    task->report->expanded += search->expanded;
    task->report->steps += search->expanded;
    *done = search->done;
    return GW_OK;
}

static gw_status inspect(void *state, float *costs, uint8_t *marks) {
    const gwi_corner_search *search = state;
    const gwi_corner_graph *graph = &search->index.graph;
    const bool searched = search->started && search->touched_count > 0;
    const gwi_corner_state shown = {search->started ? search->arrival
                                                    : gwi_direct_arrival(GWI_FAR, 0),
                                    searched ? graph->count : 0, graph->places, search->costs};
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
    uint32_t diagonal_steps = 0;
    return gwi_corner_search_trace(search, search->task->targets[found->target], &found->waypoints,
                                   &diagonal_steps);
}

static void end(void *state) {
    gwi_corner_search_close(state);
}

// ---- Batches

typedef struct batch_work {
    const gwi_batch_task *task;
    const gwi_corner_index *index;
    gwi_corner_search **searches; // For each worker, once it needs one.
} batch_work;

static gw_status answer(void *context, gwi_row *row) {
    const batch_work *work = context;
    const gwi_call *call = work->task->call;
    const gw_pair pair = work->task->pairs[row->index];
    row->outcome = gwi_layer_screen(call->layer, pair);
    if (row->outcome != GW_FOUND)
        return GW_OK;
    if (!work->searches[row->worker])
        GWI_TRY(gwi_corner_search_open(call, work->index, &work->searches[row->worker]));
    gwi_corner_search *search = work->searches[row->worker];
    search->expanded = 0;
    GWI_TRY(gwi_corner_search_start(search, pair.start, &pair.goal, 1, true));
    GWI_TRY(gwi_corner_search_finish(search));
    row->report->expanded += search->expanded;
    row->report->steps += search->expanded;

    uint64_t cost = 0;
    GWI_TRY(gwi_corner_search_cost(search, &cost));
    if (cost == GWI_NO_COST) {
        row->outcome = GW_NO_PATH;
    } else if (row->waypoints) {
        uint32_t diagonal_steps = 0;
        GWI_TRY(gwi_corner_search_trace(search, pair.goal, row->waypoints, &diagonal_steps));
        row->cost = gwi_corners_exact_cost((uint32_t)cost, diagonal_steps);
    } else {
        row->cost = (double)cost / GWI_STRAIGHT;
    }
    return GW_OK;
}

static gw_status batch(const gwi_batch_task *task) {
    gw_engine *engine = task->call->engine;
    batch_work work = {.task = task};
    GWI_TRY(gwi_corners_plan(&gwi_host_corners, task->call, task, &work.index));
    const size_t workers = gwi_engine_threads(engine);
    work.searches = gwi_alloc_zeroed(gwi_engine_heap(engine), workers, sizeof(gwi_corner_search *));
    if (!work.searches)
        return GW_OUT_OF_MEMORY;
    const bool shared = gwi_corners_worth_sharing(&gwi_host_corners, task);
    const gw_status status = gwi_fill_batch(task, shared, answer, &work);
    for (size_t i = 0; i < workers; i++)
        gwi_corner_search_close(work.searches[i]);
    gwi_free(work.searches);
    return status;
}

static gw_status prepare(const gwi_call *call, size_t *bytes) {
    return gwi_corners_prepare(&gwi_host_corners, call, bytes);
}

static gwi_price price(const gwi_workload *workload) {
    return gwi_corners_price(&gwi_host_corners, workload);
}

const gwi_strategy gwi_corners_cpu = {
    .info = {.name = "corners-cpu",
             .summary = "the graph of obstacle corners, on CPU threads: unweighted maps",
             .uses_index = true},
    .check = gwi_corners_check,
    .begin = begin,
    .advance = advance,
    .inspect = inspect,
    .route = route,
    .end = end,
    .batch = batch,
    .prepare = prepare,
    .price = price,
};
