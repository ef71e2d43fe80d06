#include "plane_search.h"

#include "batch.h"
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/device/stream.h"
#include "engine/map/device_cells.h"
#include "engine/map/regions.h"
#include "engine/platform/clock.h"
#include "near_sources.h"
#include "workload.h"

// ---- Searches that run side by side on one stream, each in a plane

typedef struct plane_set {
    gwi_plane_run run;
    const gwi_plane_solver *solver;
    gw_report *report;
    bool solver_begun;
    uint64_t counted_expanded, counted_steps; // What the report has been told.

    void *device_block, *pinned_block;
    uint8_t *parents;
    gwi_tally *tallies;
    gw_point *points; // Each search's sources and targets.
    uint64_t *source_costs;
    gwi_tracing tracing;
} plane_set;

// Waypoints that one launch of the trace may write: for all searches, and at least for each.
enum { TRACE_CAPACITY = 1 << 15, LEAST_TRACE_CAPACITY = 2 * GWI_TURNS_PER_WINDOW };

static size_t points_each(const gwi_planes *planes) {
    return (size_t)planes->source_count + planes->target_count;
}

static size_t lay_out_device(plane_set *set) {
    gwi_planes *planes = &set->run.planes;
    const size_t cells = planes->count * gwi_planes_area(planes);
    gwi_layout layout = {set->device_block, 0};
    planes->costs = gwi_layout_add(&layout, cells, gwi_cost_bytes(planes));
    set->parents = gwi_layout_add(&layout, cells, 1);
    planes->tallies = gwi_layout_add(&layout, planes->count, sizeof(gwi_tally));
    planes->points = gwi_layout_add(&layout, planes->count * points_each(planes), sizeof(gw_point));
    return layout.bytes;
}

static size_t lay_out_pinned(plane_set *set) {
    const gwi_planes *planes = &set->run.planes;
    gwi_tracing *tracing = &set->tracing;
    tracing->capacity = GWI_MAX(TRACE_CAPACITY / planes->count, LEAST_TRACE_CAPACITY);
    gwi_layout layout = {set->pinned_block, 0};
    set->run.tallies = set->tallies = gwi_layout_add(&layout, planes->count, sizeof(gwi_tally));
    set->points = gwi_layout_add(&layout, planes->count * points_each(planes), sizeof(gw_point));
    set->source_costs =
        gwi_layout_add(&layout, (size_t)planes->count * planes->source_count, sizeof(uint64_t));
    tracing->traces = gwi_layout_add(&layout, planes->count, sizeof(gwi_trace));
    tracing->waypoints =
        gwi_layout_add(&layout, (size_t)planes->count * tracing->capacity, sizeof(gw_point));
    return layout.bytes;
}

// Takes a stream and memory for `count` searches shaped like the task, whose points it leaves
// alone. Close the set even after a failure.
static gw_status open_set(plane_set *set, const gwi_task *task, size_t count, bool wide) {
    const gwi_setup *setup = task->setup;
    gwi_layer *layer = setup->layer;
    *set = (plane_set){
        .run = {.setup = setup,
                .planes = {.count = (uint32_t)count,
                           .source_count = (uint32_t)gwi_most_sources(layer, task->source_count),
                           .target_count = (uint32_t)task->target_count,
                           .width = layer->width,
                           .height = layer->height,
                           .pitch = layer->pitch,
                           .rows = layer->rows,
                           .wide = wide ||
                                   layer->dearest_step >= gwi_narrow_step_ceiling(&layer->steps),
                           .backward = task->backward}},
        .solver = setup->strategy->variant,
        .report = task->report,
        .tracing = {.limit = setup->limit},
    };
    gwi_device *device = setup->engine->device;
    gwi_device_layer copy;
    if (setup->on_device)
        copy = *setup->on_device;
    else
        GWI_TRY(gwi_layer_on_device(layer, &copy));
    set->run.planes.cells = task->backward ? copy.cells : copy.entries;
    set->run.planes.steps = copy.steps;
    set->run.planes.links = copy.links;
    GWI_TRY(gwi_stream_acquire(device, &set->run.stream));
    GWI_TRY(gwi_device_alloc(device, GWI_ON_DEVICE, lay_out_device(set), &set->device_block));
    GWI_TRY(gwi_device_alloc(device, GWI_PINNED, lay_out_pinned(set), &set->pinned_block));
    lay_out_device(set);
    lay_out_pinned(set);
    if (task->source_costs || layer->steps.any_angle)
        set->run.planes.source_costs = set->source_costs;
    return GW_OK;
}

static uint64_t unreached(const gwi_planes *planes) {
    const uint64_t cost = 0x0101010101010101ULL * GWI_UNREACHED_BYTE;
    return planes->wide ? cost : (uint32_t)cost;
}

static uint64_t first_bound(const plane_set *set) {
    return GWI_MIN(set->run.setup->limit, unreached(&set->run.planes) - 1);
}

typedef struct source_list {
    gw_point *cells;
    uint64_t *costs;
    uint32_t count;
} source_list;

static gw_status add_source(void *context, gw_point cell, uint64_t cost) {
    source_list *list = context;
    list->cells[list->count] = cell;
    list->costs[list->count++] = cost;
    return GW_OK;
}

// Gives a search its task's ends, and its tally. All must have as many sources, so it repeats the
// first where it has too few.
static void set_task(plane_set *set, size_t index, const gwi_task *task) {
    const gwi_planes *planes = &set->run.planes;
    source_list list = {set->points + index * points_each(planes),
                        set->source_costs + index * planes->source_count, 0};
    (void)gwi_list_sources(task, task->setup->layer->steps.any_angle, add_source, &list);
    GWI_ASSERT(list.count <= planes->source_count);
    while (list.count < planes->source_count)
        (void)add_source(&list, list.cells[0], list.costs[0]);
    if (task->target_count)
        memcpy(list.cells + list.count, task->targets, task->target_count * sizeof(gw_point));
    set->tallies[index] = (gwi_tally){
        .bound = first_bound(set),
        .heuristic = gwi_layer_heuristic(task->setup->layer, task->targets, task->target_count),
    };
    if (set->solver->choose_landmarks)
        set->tallies[index].landmarks = set->solver->choose_landmarks(task);
}

static void end_solver(plane_set *set) {
    if (set->solver_begun)
        set->solver->end(&set->run);
    set->solver_begun = false;
    set->run.state = NULL;
}

static void close_set(plane_set *set) {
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

// Starts the first `count` searches from their points. It may be called again once they are done.
static gw_status start_set(plane_set *set, size_t count) {
    GWI_ASSERT(count > 0);
    gwi_plane_run *run = &set->run;
    gwi_planes *planes = &run->planes;
    const gwi_setup *setup = run->setup;
    end_solver(set);
    planes->count = (uint32_t)count;
    set->counted_expanded = set->counted_steps = 0;
    run->time = (gwi_time_limit){.starts = planes->tallies->launch_starts};
    gwi_launch_seed(run->stream, planes, set->tallies, set->points);
    run->device_bytes = gwi_layer_bytes(setup->layer) +
                        gwi_planes_area(planes) * count * (gwi_cost_bytes(planes) + 1);
    set->solver_begun = true;
    return set->solver->begin(run);
}

static gw_status wait_and_count(plane_set *set) {
    gwi_stream *stream = set->run.stream;
    set->report->launches += stream->launches;
    stream->launches = 0;
    set->report->device_bytes = GWI_MAX(set->report->device_bytes, set->run.device_bytes);
    return gwi_stream_wait(stream);
}

static gw_status advance_set(plane_set *set, gwi_budget budget, bool *done) {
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
static bool has_overflowed(const plane_set *set, size_t index) {
    const gwi_planes *planes = &set->run.planes;
    const gwi_tally *tally = &set->tallies[index];
    return tally->overflowed && tally->bound == unreached(planes) - 1;
}

// Carries the searches over into wide planes, where they go on from the costs that they have. If
// the solver cannot do that, or the device has no room for both, it closes the set instead.
static gw_status widen_set(plane_set *set, const gwi_task *shape) {
    plane_set narrow = *set;
    const gwi_planes *planes = &narrow.run.planes;
    if (planes->wide)
        return gwi_fail_too_dear();
    gw_status status = GW_OUT_OF_MEMORY;
    set->run.stream = NULL;
    if (narrow.solver->take_over)
        status = open_set(set, shape, planes->count, true);
    if (status == GW_OK) {
        memcpy(set->points, narrow.points, planes->count * points_each(planes) * sizeof(gw_point));
        memcpy(set->source_costs, narrow.source_costs,
               (size_t)planes->count * planes->source_count * sizeof(uint64_t));
        for (size_t i = 0; i < planes->count; i++) {
            const gwi_tally *tally = &narrow.tallies[i];
            set->tallies[i] =
                (gwi_tally){.bound = has_overflowed(&narrow, i) ? first_bound(set) : tally->bound,
                            .heuristic = tally->heuristic,
                            .landmarks = tally->landmarks};
        }
        status = start_set(set, planes->count);
    }
    if (status == GW_OK) {
        set->solver->take_over(&set->run, planes->costs);
        status = wait_and_count(set);
    }
    close_set(&narrow);
    if (status != GW_OUT_OF_MEMORY)
        return status;
    close_set(set);
    return GW_OK;
}

// The target comes first, whether or not the trace lists it as a turn.
static gw_status collect(const plane_set *set, size_t index, bool first, gwi_points *list) {
    const gwi_planes *planes = &set->run.planes;
    const gwi_trace *trace = &set->tracing.traces[index];
    const gw_point *written = set->tracing.waypoints + index * set->tracing.capacity;
    const gw_point target =
        set->points[index * points_each(planes) + planes->source_count + trace->target];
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

// Fills a route for each search, but appends its waypoints from the target back to the source.
static gw_status trace_set(plane_set *set, bool waypoints, gwi_route *routes) {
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

// ---- One search, as a strategy

// A plane is read out in bands of about this many cells, to bound the device memory that it takes.
enum { BAND_CELLS = 1 << 22 };

typedef struct search {
    const gwi_task *task;
    plane_set set;
} search;

static gw_status start(search *state, bool wide) {
    const gwi_task *task = state->task;
    plane_set *set = &state->set;
    GWI_TRY(open_set(set, task, 1, wide));
    set_task(set, 0, task);
    return start_set(set, 1);
}

gw_status gwi_plane_begin(const gwi_task *task, void **handle) {
    search *state = gwi_alloc(task->setup->engine->allocator, 1, sizeof *state);
    if (!state)
        return GW_OUT_OF_MEMORY;
    state->task = task;
    const gw_status status = start(state, gwi_guess_cost(task) > INT32_MAX);
    if (status == GW_OK)
        *handle = state;
    else
        gwi_plane_end(state);
    return status;
}

gw_status gwi_plane_advance(void *handle, gwi_budget budget, bool *done) {
    search *state = handle;
    GWI_TRY(advance_set(&state->set, budget, done));
    if (!*done || !has_overflowed(&state->set, 0))
        return GW_OK;
    *done = false;
    GWI_TRY(widen_set(&state->set, state->task));
    return state->set.run.stream ? GW_OK : start(state, true);
}

gw_status gwi_plane_route(void *handle, bool waypoints, gwi_route *route) {
    search *state = handle;
    const size_t first = route->waypoints.count;
    GWI_TRY(trace_set(&state->set, waypoints, route));
    gwi_reverse_points(&route->waypoints, first);
    return GW_OK;
}

// Brings packed rows from the device to a window's, which may lie further apart.
static gw_status download_rows(const plane_set *set, bool on_device, void *to, size_t pitch,
                               const void *from, size_t width, size_t rows) {
    if (pitch == width && !on_device)
        return gwi_download(set->run.setup->engine, set->run.stream, to, from, width * rows);
    gwi_stream_copy_rows(set->run.stream, to, pitch, from, width, width, rows);
    return gwi_stream_wait(set->run.stream);
}

static gw_status read_out(const plane_set *set, const gwi_field_window *host) {
    gwi_stream *stream = set->run.stream;
    const gw_rect window = host->rect;
    const size_t width = (size_t)window.width;
    // A tight budget makes do with smaller bands.
    const size_t band_cells = GWI_MIN(gwi_device_available(stream->device) / 16, BAND_CELLS);
    const int32_t rows = GWI_MIN(GWI_MAX((int32_t)band_cells / window.width, 1), window.height);
    const size_t most = (size_t)rows * width;
    const size_t cost_bytes = host->costs ? sizeof(double) : host->float_costs ? sizeof(float) : 0;
    char *costs = host->costs ? (char *)host->costs : (char *)host->float_costs;
    void *staging = NULL;
    GWI_TRY(gwi_device_alloc(stream->device, GWI_ON_DEVICE, most * (cost_bytes + 1), &staging));

    gwi_export band = {window,
                       host->limit,
                       set->run.setup->layer->scale.unit,
                       host->base,
                       set->parents,
                       host->costs ? staging : NULL,
                       host->float_costs ? staging : NULL,
                       host->directions ? (uint8_t *)staging + most * cost_bytes : NULL,
                       host->choices};
    gw_status status = GW_OK;
    for (int32_t row = 0; row < window.height && status == GW_OK; row += rows) {
        band.window.y = window.y + row;
        band.window.height = GWI_MIN(rows, window.height - row);
        const size_t first = (size_t)row * host->pitch, height = (size_t)band.window.height;
        gwi_launch_export(stream, &set->run.planes, &band);
        if (costs)
            status = download_rows(set, host->on_device, costs + first * cost_bytes,
                                   host->pitch * cost_bytes, staging, width * cost_bytes, height);
        if (host->directions && status == GW_OK)
            status = download_rows(set, host->on_device, host->directions + first, host->pitch,
                                   band.directions, width, height);
    }
    gwi_device_free(stream->device, staging);
    return status;
}

gw_status gwi_plane_field(void *handle, const gwi_field_window *window) {
    const search *state = handle;
    const plane_set *set = &state->set;
    gwi_stream *stream = set->run.stream;
    gw_report *report = state->task->report;
    if (window->directions) {
        gwi_launch_parents(stream, &set->run.planes, set->parents);
        GWI_TRY(gwi_stream_wait(stream));
    }
    const double began = gwi_now_ms();
    GWI_TRY(read_out(set, window));
    report->copy_ms += gwi_now_ms() - began;
    report->launches += stream->launches;
    stream->launches = 0;
    return GW_OK;
}

gw_status gwi_plane_probe(void *handle, const gw_point *cells, size_t count, uint64_t *costs) {
    const plane_set *set = &((search *)handle)->set;
    gwi_stream *stream = set->run.stream;
    uint64_t *pinned = NULL;
    GWI_TRY(gwi_device_alloc(stream->device, GWI_PINNED, count * (sizeof *costs + sizeof *cells),
                             (void **)&pinned));
    gwi_launch_cost_reading(stream, &set->run.planes,
                            memcpy(pinned + count, cells, count * sizeof *cells), (uint32_t)count,
                            pinned);
    const gw_status status = gwi_stream_wait(stream);
    if (status == GW_OK)
        memcpy(costs, pinned, count * sizeof *costs);
    gwi_device_free(stream->device, pinned);
    return status;
}

// The marks borrow the parents' array, which holds nothing between traces.
gw_status gwi_plane_inspect(void *handle, float *costs, uint8_t *marks) {
    plane_set *set = &((search *)handle)->set;
    gwi_stream *stream = set->run.stream;
    const gw_rect whole = {0, 0, set->run.planes.width, set->run.planes.height};
    const size_t cells = (size_t)whole.width * (size_t)whole.height;
    const uint64_t launches = stream->launches;
    gwi_stream_fill(stream, set->parents, 0, cells);
    set->solver->mark(&set->run, set->parents);
    GWI_TRY(gwi_download(set->run.setup->engine, stream, marks, set->parents, cells));
    const gw_status status = read_out(
        set, &(gwi_field_window){whole, (size_t)whole.width, GWI_NO_COST, .float_costs = costs});
    stream->launches = launches;
    return status;
}

void gwi_plane_end(void *handle) {
    search *state = handle;
    close_set(&state->set);
    gwi_free(state);
}

// ---- A batch, as chunks of searches that are in flight together

// More planes than this buy little, and the memory stays in the engine's pool.
static const size_t MOST_BYTES = (size_t)1 << 30;

typedef struct chunks {
    const gwi_batch_task *task;
    plane_set set;
    size_t capacity;
    bool wide;
    // The chunk in hand: its pairs, in order, and their routes.
    size_t *indexes;
    gwi_route *routes;
    size_t count, handed_out;
} chunks;

static gwi_task task_of(const chunks *work, size_t index) {
    const gw_pair *pair = &work->task->pairs[index];
    return (gwi_task){work->task->setup,           &pair->start, 1, &pair->goal, 1,
                      .report = work->task->report};
}

// Takes fewer planes rather than fail.
static gw_status open_planes(chunks *work) {
    const gwi_task shape = task_of(work, 0);
    for (;; work->capacity /= 2) {
        const gw_status status = open_set(&work->set, &shape, work->capacity, work->wide);
        if (status != GW_OUT_OF_MEMORY || work->capacity == 1)
            return status;
        close_set(&work->set);
    }
}

// Starts searches for the pairs that need one, from `first` on.
static gw_status start_chunk(chunks *work, size_t first) {
    const gwi_batch_task *batch = work->task;
    if (!work->set.run.stream)
        GWI_TRY(open_planes(work));
    work->count = work->handed_out = 0;
    for (size_t index = first; index < batch->count && work->count < work->capacity; index++)
        if (index == first ||
            gwi_layer_screen(batch->setup->layer, batch->pairs[index]) == GW_FOUND) {
            const gwi_task task = task_of(work, index);
            set_task(&work->set, work->count, &task);
            work->routes[work->count].waypoints.count = 0;
            work->indexes[work->count++] = index;
        }
    return start_set(&work->set, work->count);
}

// Once a chunk has outgrown 32 bits, the rest start with wide costs.
static gw_status run_chunk(chunks *work, size_t first) {
    const gwi_task shape = task_of(work, first);
    plane_set *set = &work->set;
    GWI_TRY(start_chunk(work, first));
    for (bool done = false; !done;) {
        GWI_TRY(gwi_check_cancelled(shape.setup));
        GWI_TRY(advance_set(set, gwi_full_budget(shape.setup), &done));
        for (size_t i = 0; i < work->count && done; i++)
            if (has_overflowed(set, i)) {
                done = false;
                work->wide = true;
                GWI_TRY(widen_set(set, &shape));
            }
        if (!set->run.stream)
            GWI_TRY(start_chunk(work, first));
    }
    GWI_TRY(trace_set(set, work->task->offsets != NULL, work->routes));
    for (size_t i = 0; i < work->count; i++)
        gwi_reverse_points(&work->routes[i].waypoints, 0);
    return GW_OK;
}

static gw_status answer_pair(void *context, gwi_answer *answer) {
    chunks *work = context;
    gwi_layer *layer = work->task->setup->layer;
    if (work->handed_out == work->count || work->indexes[work->handed_out] != answer->index) {
        answer->outcome = gwi_layer_screen(layer, work->task->pairs[answer->index]);
        if (answer->outcome != GW_FOUND)
            return GW_OK;
        GWI_TRY(run_chunk(work, answer->index));
    }
    const gwi_route *route = &work->routes[work->handed_out++];
    const size_t first = answer->waypoints ? answer->waypoints->count : 0;
    if (answer->waypoints)
        GWI_TRY(
            gwi_append_points(answer->waypoints, route->waypoints.items, route->waypoints.count));
    return gwi_settle_answer(work->task, answer, route->cost, first);
}

gw_status gwi_plane_batch(const gwi_batch_task *task, size_t most, bool wide) {
    gw_engine *engine = task->setup->engine;
    gwi_allocator *allocator = gwi_engine_allocator(engine);
    // Half of the budget is left for the solver, for wide costs and for other threads.
    const size_t bytes = GWI_MIN(gwi_device_available(engine->device) / 2, MOST_BYTES);
    const size_t fit = bytes / (gwi_layer_area(task->setup->layer) * (sizeof(uint32_t) + 1));
    const size_t planes = GWI_MAX(GWI_MIN(GWI_MIN(most, fit), task->count), 1);
    chunks work = {.task = task, .capacity = planes, .wide = wide};
    work.routes = gwi_alloc(allocator, planes, sizeof *work.routes + sizeof *work.indexes);
    if (!work.routes)
        return GW_OUT_OF_MEMORY;
    work.indexes = (size_t *)(work.routes + planes);
    for (size_t i = 0; i < planes; i++)
        work.routes[i] = (gwi_route){.waypoints = {.allocator = allocator}};

    const gw_status status = gwi_fill_batch(task, false, answer_pair, &work);
    close_set(&work.set);
    for (size_t i = 0; i < planes; i++)
        gwi_free(work.routes[i].waypoints.items);
    gwi_free(work.routes);
    return status;
}
