#include "cpu_slices.h"

#include "answer.h"
#include "cpu_graph.h"
#include "cpu_trace.h"
#include "engine/core/status.h"
#include "engine/platform/clock.h"
#include "passes.h"

enum { WAITING, BUILDING, CLEARING, CONNECTORING, LAUNCHING, SEARCHING, TRACING, UNWINDING, DONE };
enum { CORNERS_AT_ONCE = 128, HOPS_AT_ONCE = 256, WAYPOINTS_AT_ONCE = 8192 };

typedef struct gwi_corner_slices {
    gwi_progress progress;
    bool use_table;
    gwi_corner_trace trace;
    gwi_points waypoints;
} gwi_corner_slices;

gw_status gwi_begin_corner_slices(gwi_corner_search *search) {
    search->slices = gwi_alloc_zeroed(search->allocator, 1, sizeof *search->slices);
    if (!search->slices)
        return GW_OUT_OF_MEMORY;
    search->slices->waypoints.allocator = search->allocator;
    return GW_OK;
}

static gw_status build(gwi_corner_search *search, double deadline) {
    const gwi_setup *setup = search->setup;
    bool built = false;
    GWI_TRY(gwi_advance_host_graph(gwi_corners_backend(setup->strategy), setup, deadline, &built));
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
        search->slices->progress.pass = CONNECTORING;
    }
    return GW_OK;
}

static gw_status run(gwi_corner_search *search, uint64_t steps) {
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
    case CONNECTORING: {
        const size_t target = gwi_take_items(progress, task->target_count, 1).first;
        return gwi_corner_search_connector(search, task->targets[target], (uint32_t)target);
    }
    case LAUNCHING:
        progress->pass = SEARCHING;
        return gwi_corner_search_launch(search, task->targets, task->target_count,
                                        search->slices->use_table);
    case SEARCHING:
        return run(search, steps);
    case TRACING:
        return trace(search);
    default:
        unwind(search);
        return GW_OK;
    }
}

gw_status gwi_run_corner_slice(gwi_corner_search *search, gwi_budget budget, bool *done) {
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

void gwi_take_sliced_path(gwi_corner_search *search, gwi_points *waypoints) {
    GWI_ASSERT(search->slices->progress.pass == DONE && waypoints->count == 0);
    const gwi_points empty = *waypoints;
    *waypoints = search->slices->waypoints;
    search->slices->waypoints = empty;
}

void gwi_end_corner_slices(gwi_corner_search *search) {
    if (search->slices)
        gwi_free(search->slices->waypoints.items);
    gwi_free(search->slices);
}
