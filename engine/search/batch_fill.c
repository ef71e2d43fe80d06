// Fills a batch pair by pair. Threads take runs of pairs, each with a list of waypoints of its own,
// and the lists are then joined in order.
#include "batch_fill.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/regions.h"
#include "engine/platform/clock.h"

#include <math.h>

enum { RUNS_PER_THREAD = 32, LONGEST_RUN = 256 };

typedef struct run {
    gwi_points waypoints;
    size_t first_waypoint; // In the batch's list.
    gw_report report;
} run;

typedef struct batch_fill {
    const gwi_batch_task *task;
    gw_status (*solve)(void *context, gwi_answer *answer);
    void *context;
    size_t run_length;
    run *runs;
} batch_fill;

static size_t end_of_run(const batch_fill *fill, size_t item) {
    return GWI_MIN((item + 1) * fill->run_length, fill->task->count);
}

// Without labels, each pair with no path fills a whole region, however near its ends are. Only such
// a pair reads the clock, so it is charged with the time of those before it too.
static void charge_wasted_time(const gwi_setup *setup, double *since) {
    gwi_layer_relabel_if_repaid(setup->layer, &setup->pace, (gwi_now_ms() - *since) * 1e3);
    *since = gwi_now_ms();
}

static gw_status answer_pairs(const batch_fill *fill, size_t item, size_t worker, run *own) {
    const gwi_batch_task *task = fill->task;
    gwi_layer *layer = task->setup->layer;
    double since = gwi_now_ms();
    for (size_t index = item * fill->run_length; index < end_of_run(fill, item); index++) {
        GWI_TRY(gwi_check_cancelled(task->setup));
        gwi_answer answer = {
            index,       worker, GW_NO_PATH, INFINITY, task->offsets ? &own->waypoints : NULL,
            &own->report};
        if (task->offsets)
            task->offsets[index] = own->waypoints.count;
        GWI_TRY(fill->solve(fill->context, &answer));
        GWI_ASSERT(isfinite(answer.cost) == (answer.outcome <= GW_PARTIAL));
        task->outcomes[index] = (uint8_t)answer.outcome;
        task->costs[index] = answer.cost;
        if (answer.outcome == GW_NO_PATH && layer && !gwi_layer_labels(layer))
            charge_wasted_time(task->setup, &since);
    }
    return GW_OK;
}

// Works on a copy of the run, so that threads do not write to the same cache lines.
static gw_status answer_run(void *context, size_t item, size_t worker) {
    const batch_fill *fill = context;
    run own = {.waypoints = {.allocator = fill->task->setup->engine->allocator}};
    const gw_status status = answer_pairs(fill, item, worker, &own);
    fill->runs[item] = own;
    return status;
}

static gw_status join_run(void *context, size_t item, size_t worker) {
    (void)worker;
    const batch_fill *fill = context;
    const run *own = &fill->runs[item];
    for (size_t index = item * fill->run_length; index < end_of_run(fill, item); index++)
        fill->task->offsets[index] += own->first_waypoint;
    if (own->waypoints.count)
        memcpy(fill->task->waypoints->items + own->first_waypoint, own->waypoints.items,
               own->waypoints.count * sizeof(gw_point));
    return GW_OK;
}

static gw_status join_runs(batch_fill *fill, size_t count) {
    const gwi_batch_task *task = fill->task;
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        fill->runs[i].first_waypoint = total;
        total += fill->runs[i].waypoints.count;
    }
    task->offsets[task->count] = total;
    if (!gwi_points_extend(task->waypoints, total))
        return GW_OUT_OF_MEMORY;
    return gwi_parallel_if(task->setup->engine, total > GWI_CELLS_WORTH_SHARING, count, join_run,
                           fill);
}

gw_status gwi_fill_batch(const gwi_batch_task *task, bool parallel,
                         gw_status (*solve)(void *context, gwi_answer *answer), void *context) {
    gw_engine *engine = task->setup->engine;
    const size_t share = task->count / (engine->options.threads * RUNS_PER_THREAD) + 1;
    batch_fill fill = {task, solve, context, parallel ? GWI_MIN(share, LONGEST_RUN) : task->count,
                       NULL};
    const size_t count = (task->count + fill.run_length - 1) / fill.run_length;
    fill.runs = gwi_alloc_zeroed(engine->allocator, count, sizeof *fill.runs);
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
