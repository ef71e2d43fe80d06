// By the GPU's kernel, or else item by item. Either way a field is written where the caller wants
// it, unless it is made on the host and wanted on the device.
#include "stack_fields.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/device/transfer.h"
#include "engine/query/arguments.h"
#include "engine/query/field.h"
#include "engine/query/goals.h"
#include "engine/search/solve.h"
#include "engine/strategies/sequential/breadth_first.h"

#include <math.h>

// What one thread keeps from item to item.
typedef struct worker {
    gwi_uniform_map *uniform;
    void *staging;                // A field that is not yet where it belongs.
    const gwi_strategy *strategy; // That of its last request.
    gw_report report;
} worker;

typedef struct item_floods {
    const gwi_stack_request *stack;
    bool may_skip_layers;
    worker *workers;
} item_floods;

static gwi_field_window window_for(const gwi_stack_task *task, size_t index) {
    const size_t first = index * gwi_stack_cells(task);
    return (gwi_field_window){.rect = {0, 0, task->width, task->height},
                              .pitch = (size_t)task->width,
                              .float_costs = task->costs ? task->costs + first : NULL,
                              .directions = task->directions ? task->directions + first : NULL,
                              .on_device = task->fields_on_device};
}

static gw_status reserve_staging(const gwi_stack_task *task, worker *own, size_t bytes_each) {
    if (!own->staging)
        own->staging = gwi_alloc(task->setup->engine->allocator, gwi_stack_cells(task), bytes_each);
    return own->staging ? GW_OK : GW_OUT_OF_MEMORY;
}

static gw_status probe_item(const gwi_stack_task *task, size_t index, gwi_request *request,
                            worker *own) {
    GWI_TRY(reserve_staging(task, own, sizeof(double)));
    gwi_field_window window = window_for(task, index);
    window.costs = own->staging;
    GWI_TRY(gwi_write_field(request, window));
    for (size_t i = 0; i < task->probe_count; i++) {
        const gw_point cell = task->probes[i];
        task->probed[index * task->flood_stride + i * task->probe_stride] =
            gwi_rect_holds(window.rect, cell)
                ? window.costs[(size_t)cell.y * window.pitch + (size_t)cell.x]
                : INFINITY;
    }
    return GW_OK;
}

static gw_status write_through_host(const gwi_stack_task *task, gwi_field_window to,
                                    gwi_request *request, worker *own) {
    gw_engine *engine = request->setup.engine;
    const size_t cells = gwi_stack_cells(task);
    GWI_TRY(reserve_staging(task, own, sizeof(float) + 1));
    float *costs = own->staging;
    uint8_t *directions = (uint8_t *)(costs + cells);
    GWI_TRY(gwi_write_field(
        request, (gwi_field_window){to.rect, to.pitch, .float_costs = to.float_costs ? costs : NULL,
                                    .directions = to.directions ? directions : NULL}));
    gwi_stream *stream = NULL;
    gw_status status = gwi_stream_acquire(engine->device, &stream);
    if (status == GW_OK && to.float_costs)
        status = gwi_upload(engine, stream, to.float_costs, costs, cells * sizeof *costs);
    if (status == GW_OK && to.directions)
        status = gwi_upload(engine, stream, to.directions, directions, cells);
    gwi_stream_release(stream);
    return status;
}

// The host has the last word on a field with links, and on one that has no open source.
static gw_status write_to_device(const gwi_stack_task *task, gwi_field_window to,
                                 gwi_request *request, worker *own) {
    gwi_setup *setup = &request->setup;
    const gwi_strategy *strategy = request->named;
    if (!strategy)
        GWI_TRY(gwi_find_strategy(setup->engine, "tiles", &strategy));
    if (!strategy->info.needs_gpu || request->fallback[0] ||
        (setup->layer->link_set && to.directions))
        return write_through_host(task, to, request, own);
    gwi_goal_cells sources = {.cells = {.allocator = setup->engine->allocator}};
    gw_status status = gwi_find_goal_cells(request, NULL, &sources);
    const gwi_task flood = {setup, sources.cells.items, sources.cells.count,
                            .backward = task->backward, .report = &request->report};
    setup->strategy = strategy;
    to.limit = setup->limit;
    if (status == GW_OK)
        status = flood.source_count ? gwi_flood(&flood, &to)
                                    : write_through_host(task, to, request, own);
    gwi_free_goal_cells(&sources);
    return status;
}

// Leaves *done false unless the item's open cells are all alike.
static gw_status try_uniform(const gwi_stack_task *task, size_t index, worker *own, bool *done) {
    if (!own->uniform)
        GWI_TRY(
            gwi_uniform_map_take(task->setup->engine, task->width, task->height, &own->uniform));
    if (!task->weights)
        gwi_load_uniform_layer(own->uniform, task->setup->layer);
    else if (!gwi_load_uniform_weights(own->uniform, gwi_stack_weights_of(task, index), task->real))
        return GW_OK;
    gwi_uniform_field(own->uniform, task->sources + index * task->sources_each, task->sources_each,
                      window_for(task, index).float_costs, &own->report);
    *done = true;
    return GW_OK;
}

static gw_status flood_item(void *context, size_t index, size_t number) {
    const item_floods *job = context;
    const gwi_stack_task *task = &job->stack->task;
    worker *own = &job->workers[number];
    bool done = false;
    GWI_TRY(gwi_check_cancelled(task->setup));
    if (job->may_skip_layers)
        GWI_TRY(try_uniform(task, index, own, &done));
    if (done)
        return GW_OK;
    gwi_stack_item item;
    gwi_request *request = &item.request;
    const gwi_field_window window = window_for(task, index);
    gw_status status = gwi_stack_item_begin(job->stack, index, &item);
    if (status == GW_OK)
        status = task->probed       ? probe_item(task, index, request, own)
                 : window.on_device ? write_to_device(task, window, request, own)
                                    : gwi_write_field(request, window);
    if (status == GW_OK)
        own->strategy = request->setup.strategy;
    gwi_stack_item_end(&item);
    return status;
}

gw_status gwi_flood_stack(gwi_stack_request *stack) {
    const gwi_stack_task *task = &stack->task;
    gw_engine *engine = stack->request.setup.engine;
    bool done = false;
    GWI_TRY(gwi_stack_try_gpu(stack, &done));
    if (done)
        return GW_OK;
    const bool parallel = gwi_stack_runs_in_parallel(stack) && !task->fields_on_device;
    const size_t count = parallel ? engine->options.threads : 1;
    const bool costs_alone = task->costs && !task->directions && !task->fields_on_device;
    item_floods job = {stack, costs_alone && gwi_stack_may_skip_layers(stack),
                       gwi_alloc_zeroed(engine->allocator, count, sizeof(worker))};
    if (!job.workers)
        return GW_OUT_OF_MEMORY;
    const gw_status status = gwi_parallel_if(engine, parallel, task->count, flood_item, &job);
    for (worker *own = job.workers; own < job.workers + count; own++) {
        gwi_uniform_map_keep(engine, own->uniform);
        gwi_free(own->staging);
        if (own->strategy)
            stack->request.setup.strategy = own->strategy;
    }
    gwi_free(job.workers);
    return status;
}

static gw_status check_goals(const gwi_stack_task *task) {
    if (task->sources_each < 1 || task->sources_each > INT32_MAX)
        return gwi_fail(GW_BAD_ARGUMENT, "each field must have from 1 to %d goals, not %zu",
                        INT32_MAX, task->sources_each);
    if (task->count && !task->sources)
        return gwi_fail(GW_BAD_ARGUMENT, "the count is %zu, but goals is null", task->count);
    if (task->count > SIZE_MAX / sizeof(gw_point) / task->sources_each)
        return gwi_fail(GW_TOO_LARGE, "the goals of %zu fields cannot be held in memory",
                        task->count);
    const gwi_weights outline = {.width = task->width, .height = task->height};
    return gwi_check_points(&outline, "goal", task->sources, task->count * task->sources_each);
}

gw_status gw_stack_fields(const gw_stack *stack, const gw_query *query, const gw_point *goals,
                          size_t goals_each, size_t count, float *costs, uint8_t *directions,
                          const char **strategy) {
    gwi_stack_request own;
    gw_status status = gwi_stack_begin(&own, GWI_FOR_FIELD, stack, query, count);
    own.task.sources = goals;
    own.task.sources_each = goals_each;
    own.task.costs = costs;
    own.task.directions = directions;
    if (status == GW_OK)
        status = check_goals(&own.task);
    if (status == GW_OK && count)
        status = gwi_flood_stack(&own);
    if (strategy)
        *strategy = status == GW_OK ? own.request.setup.strategy->info.name : NULL;
    gwi_request_close(&own.request);
    return status;
}
