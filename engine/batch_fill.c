// Fills a batch row by row. Threads take runs of rows, each with a list of waypoints of its own,
// and the lists are then joined in order.
#include "regions.h"
#include "request.h"

#include <math.h>

enum { RUNS_PER_THREAD = 32, LONGEST_RUN = 256 };

typedef struct run {
    gwi_points waypoints;
    size_t first_waypoint; // In the batch's list.
    gw_report report;
} run;

typedef struct filling {
    const gwi_batch_task *task;
    gw_status (*answer)(void *context, gwi_row *row);
    void *context;
    size_t run_length;
    run *runs;
} filling;

static size_t end_of_run(const filling *fill, size_t item) {
    return GWI_MIN((item + 1) * fill->run_length, fill->task->count);
}

// Without labels, each row with no path fills a whole region, however near its ends are. So that
// the other rows need no clock, such a row is charged with their time too.
static void charge_fruitless(gwi_layer *layer, double *since) {
    gwi_layer_relabel_if_repaid(layer, (gwi_now_ms() - *since) * 1e3);
    *since = gwi_now_ms();
}

static gw_status answer_rows(const filling *fill, size_t item, size_t worker, run *rows) {
    const gwi_batch_task *task = fill->task;
    gwi_layer *layer = task->call->layer;
    double since = gwi_now_ms();
    for (size_t index = item * fill->run_length; index < end_of_run(fill, item); index++) {
        GWI_TRY(gwi_call_check(task->call));
        gwi_row row = {
            index,        worker, GW_NO_PATH, INFINITY, task->offsets ? &rows->waypoints : NULL,
            &rows->report};
        if (task->offsets)
            task->offsets[index] = rows->waypoints.count;
        GWI_TRY(fill->answer(fill->context, &row));
        task->outcomes[index] = (uint8_t)row.outcome;
        task->costs[index] = row.cost;
        if (row.outcome == GW_NO_PATH && !gwi_layer_has_labels(layer))
            charge_fruitless(layer, &since);
    }
    return GW_OK;
}

// Works on a copy of the run, so that threads do not write to the same cache lines.
static gw_status answer_run(void *context, size_t item, size_t worker) {
    const filling *fill = context;
    run rows = {.waypoints = {.heap = fill->task->call->engine->heap}};
    const gw_status status = answer_rows(fill, item, worker, &rows);
    fill->runs[item] = rows;
    return status;
}

static gw_status join_run(void *context, size_t item, size_t worker) {
    (void)worker;
    const filling *fill = context;
    const run *rows = &fill->runs[item];
    for (size_t index = item * fill->run_length; index < end_of_run(fill, item); index++)
        fill->task->offsets[index] += rows->first_waypoint;
    if (rows->waypoints.count)
        memcpy(fill->task->waypoints->items + rows->first_waypoint, rows->waypoints.items,
               rows->waypoints.count * sizeof(gw_point));
    return GW_OK;
}

static gw_status join_runs(filling *fill, size_t count) {
    const gwi_batch_task *task = fill->task;
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        fill->runs[i].first_waypoint = total;
        total += fill->runs[i].waypoints.count;
    }
    task->offsets[task->count] = total;
    if (!gwi_points_extend(task->waypoints, total))
        return GW_OUT_OF_MEMORY;
    if (total * sizeof(gw_point) > (1U << 20)) // Less is copied before the threads have woken.
        return gwi_parallel(task->call->engine, count, join_run, fill);
    for (size_t i = 0; i < count; i++)
        join_run(fill, i, 0);
    return GW_OK;
}

gw_status gwi_fill_batch(const gwi_batch_task *task, bool parallel,
                         gw_status (*answer)(void *context, gwi_row *row), void *context) {
    gw_engine *engine = task->call->engine;
    const size_t share = task->count / (gwi_engine_threads(engine) * RUNS_PER_THREAD) + 1;
    filling fill = {task, answer, context, parallel ? GWI_MIN(share, LONGEST_RUN) : task->count,
                    NULL};
    const size_t count = (task->count + fill.run_length - 1) / fill.run_length;
    fill.runs = gwi_alloc_zeroed(engine->heap, count, sizeof *fill.runs);
    if (!fill.runs)
        return GW_OUT_OF_MEMORY;
    gw_status status = gwi_parallel(engine, count, answer_run, &fill);
    if (status == GW_OK && task->offsets)
        status = join_runs(&fill, count);
    for (size_t i = 0; i < count; i++) {
        gwi_add_work(task->report, &fill.runs[i].report);
        gwi_free(fill.runs[i].waypoints.items);
    }
    gwi_free(fill.runs);
    return status;
}
