#include "plane_set.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/device_cells.h"

// Waypoints that one launch of the trace may write: for all searches, and at least for each.
enum { TRACE_CAPACITY = 1 << 15, LEAST_TRACE_CAPACITY = 2 * GWI_TURNS_PER_WINDOW };

static size_t points_each(const gwi_planes *planes) {
    return (size_t)planes->source_count + planes->target_count;
}

static size_t lay_out_device(gwi_plane_set *set) {
    gwi_planes *planes = &set->run.planes;
    const size_t cells = planes->count * gwi_planes_area(planes);
    gwi_layout layout = {set->device_block, 0};
    planes->costs = gwi_layout_add(&layout, cells, gwi_cost_bytes(planes));
    set->parents = gwi_layout_add(&layout, cells, 1);
    planes->tallies = gwi_layout_add(&layout, planes->count, sizeof(gwi_tally));
    planes->points = gwi_layout_add(&layout, planes->count * points_each(planes), sizeof(gw_point));
    return layout.bytes;
}

static size_t lay_out_pinned(gwi_plane_set *set) {
    const gwi_planes *planes = &set->run.planes;
    gwi_tracing *tracing = &set->tracing;
    tracing->capacity = GWI_MAX(TRACE_CAPACITY / planes->count, LEAST_TRACE_CAPACITY);
    gwi_layout layout = {set->pinned_block, 0};
    set->run.tallies = set->tallies = gwi_layout_add(&layout, planes->count, sizeof(gwi_tally));
    set->points = gwi_layout_add(&layout, planes->count * points_each(planes), sizeof(gw_point));
    set->source_costs = gwi_layout_add(&layout, planes->source_count, sizeof(uint64_t));
    tracing->traces = gwi_layout_add(&layout, planes->count, sizeof(gwi_trace));
    tracing->waypoints =
        gwi_layout_add(&layout, (size_t)planes->count * tracing->capacity, sizeof(gw_point));
    return layout.bytes;
}

gw_status gwi_plane_set_open(gwi_plane_set *set, const gwi_task *task, size_t count, bool wide) {
    const gwi_setup *setup = task->setup;
    gwi_layer *layer = setup->layer;
    *set = (gwi_plane_set){
        .run = {.setup = setup,
                .planes = {.count = (uint32_t)count,
                           .source_count = (uint32_t)task->source_count,
                           .target_count = (uint32_t)task->target_count,
                           .width = layer->width,
                           .height = layer->height,
                           .pitch = layer->pitch,
                           .rows = layer->rows,
                           .wide = wide || layer->dearest_step >= GWI_NARROW_STEP_CEILING,
                           .backward = task->backward}},
        .solver = setup->strategy->variant,
        .report = task->report,
        .tracing = {.limit = setup->limit},
    };
    gwi_device *device = setup->engine->device;
    gwi_device_layer copy;
    GWI_TRY(gwi_layer_on_device(layer, &copy));
    set->run.planes.cells = task->backward ? copy.cells : copy.entries;
    set->run.planes.steps = copy.steps;
    set->run.planes.links = copy.links;
    GWI_TRY(gwi_stream_acquire(device, &set->run.stream));
    GWI_TRY(gwi_device_alloc(device, GWI_ON_DEVICE, lay_out_device(set), &set->device_block));
    GWI_TRY(gwi_device_alloc(device, GWI_PINNED, lay_out_pinned(set), &set->pinned_block));
    lay_out_device(set);
    lay_out_pinned(set);
    if (task->source_costs)
        set->run.planes.source_costs =
            memcpy(set->source_costs, task->source_costs, task->source_count * sizeof(uint64_t));
    return GW_OK;
}

static void end_solver(gwi_plane_set *set) {
    if (set->solver_begun)
        set->solver->end(&set->run);
    set->solver_begun = false;
    set->run.state = NULL;
}

void gwi_plane_set_close(gwi_plane_set *set) {
    gwi_stream *stream = set->run.stream;
    if (!stream)
        return;
    if (stream->busy)
        (void)gwi_driver_wait(&stream->queue);
    end_solver(set);
    gwi_device_free(stream->device, set->device_block);
    gwi_device_free(stream->device, set->pinned_block);
    gwi_stream_release(stream);
    set->run.stream = NULL;
}

static uint64_t unreached(const gwi_planes *planes) {
    const uint64_t cost = 0x0101010101010101ULL * GWI_UNREACHED_BYTE;
    return planes->wide ? cost : (uint32_t)cost;
}

gw_status gwi_plane_set_start(gwi_plane_set *set, size_t count) {
    GWI_ASSERT(count > 0);
    gwi_plane_run *run = &set->run;
    gwi_planes *planes = &run->planes;
    const gwi_setup *setup = run->setup;
    end_solver(set);
    planes->count = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        const gw_point *targets = set->points + i * points_each(planes) + planes->source_count;
        set->tallies[i] = (gwi_tally){
            .bound = GWI_MIN(setup->limit, unreached(planes) - 1),
            .heuristic = gwi_layer_heuristic(setup->layer, targets, planes->target_count),
        };
    }
    set->counted_expanded = set->counted_steps = 0;
    run->time = (gwi_time_limit){.starts = planes->tallies->launch_starts};
    gwi_launch_seed(run->stream, planes, set->tallies, set->points);
    run->device_bytes = gwi_layer_bytes(setup->layer) +
                        gwi_planes_area(planes) * count * (gwi_cost_bytes(planes) + 1);
    set->solver_begun = true;
    return set->solver->begin(run);
}

static gw_status wait_and_count(gwi_plane_set *set) {
    gwi_stream *stream = set->run.stream;
    set->report->launches += stream->launches;
    stream->launches = 0;
    set->report->device_bytes = GWI_MAX(set->report->device_bytes, set->run.device_bytes);
    return gwi_stream_wait(stream);
}

gw_status gwi_plane_set_advance(gwi_plane_set *set, gwi_budget budget, bool *done) {
    const gwi_planes *planes = &set->run.planes;
    GWI_TRY(set->solver->advance(&set->run, budget));
    gwi_stream_copy(set->run.stream, set->tallies, planes->tallies,
                    planes->count * sizeof(gwi_tally));
    GWI_TRY(wait_and_count(set));
    uint64_t expanded = 0, steps = 0;
    *done = true;
    for (const gwi_tally *tally = set->tallies; tally < set->tallies + planes->count; tally++) {
        expanded += tally->expanded;
        steps = GWI_MAX(steps, tally->steps);
        *done = *done && tally->done;
    }
    set->report->expanded += expanded - set->counted_expanded;
    set->report->steps += steps - set->counted_steps;
    set->counted_expanded = expanded;
    set->counted_steps = steps;
    return GW_OK;
}

// What was dropped cannot matter if a target or the cost limit has bounded the search below it.
bool gwi_plane_set_overflowed(const gwi_plane_set *set, size_t search) {
    const gwi_planes *planes = &set->run.planes;
    const gwi_tally *tally = &set->tallies[search];
    return tally->overflowed && tally->bound == unreached(planes) - 1;
}

// The target comes first, whether or not the trace lists it as a turn.
static gw_status collect(const gwi_plane_set *set, size_t search, bool first, gwi_points *list) {
    const gwi_planes *planes = &set->run.planes;
    const gwi_trace *trace = &set->tracing.traces[search];
    const gw_point *written = set->tracing.waypoints + search * set->tracing.capacity;
    const gw_point target =
        set->points[search * points_each(planes) + planes->source_count + trace->target];
    if (first)
        GWI_TRY(gwi_points_add(list, target));
    size_t kept = list->count;
    GWI_TRY(gwi_append_points(list, written, trace->written));
    for (size_t i = kept; i < list->count; i++) {
        gw_point *last = &list->items[kept - 1];
        if (gwi_same_point(*last, gwi_waypoint_cell(list->items[i])))
            *last = list->items[i];
        else
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
    return GW_OK;
}

gw_status gwi_plane_set_trace(gwi_plane_set *set, bool waypoints, gwi_route *routes) {
    const gwi_planes *planes = &set->run.planes;
    gwi_tracing *tracing = &set->tracing;
    tracing->parents = waypoints ? set->parents : NULL;
    memset(tracing->traces, 0, planes->count * sizeof(gwi_trace));
    if (waypoints)
        gwi_launch_parents(set->run.stream, planes, set->parents);
    size_t ended = 0; // The traces before this one.
    for (bool first = true; ended < planes->count; first = false) {
        const gwi_trace before = tracing->traces[ended];
        GWI_TRY(gwi_check_cancelled(set->run.setup));
        tracing->time = gwi_renew_limit(&set->run.time, gwi_full_budget(set->run.setup).ms);
        gwi_launch_trace(set->run.stream, planes, tracing);
        GWI_TRY(wait_and_count(set));
        const gwi_trace *after = &tracing->traces[ended];
        // Every launch takes a step, unless a plugin has left a cost that no neighbour explains.
        if (!first && !after->done && gwi_same_point(before.at, after->at))
            return gwi_fail(GW_BAD_ARGUMENT, "%s left a cost at %s that no step leads to",
                            set->run.setup->strategy->info.name, gwi_point_text(after->at).text);
        while (ended < planes->count && tracing->traces[ended].done)
            ended++;
        for (size_t i = 0; i < planes->count; i++) {
            const gwi_trace *trace = &tracing->traces[i];
            routes[i].cost = trace->cost;
            routes[i].target = trace->target;
            if (waypoints && trace->cost != GWI_NO_COST)
                GWI_TRY(collect(set, i, first, &routes[i].waypoints));
        }
    }
    return GW_OK;
}
