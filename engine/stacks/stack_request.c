#include "stack_request.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/device/transfer.h"
#include "engine/map/layer_cache.h"
#include "engine/map/map.h"
#include "engine/platform/clock.h"
#include "engine/query/arguments.h"
#include "engine/strategies/sequential/breadth_first.h"
#include "engine/strategies/tiles/gpu_stack.h"

#include <math.h>

static const uint64_t KNOWN_FLAGS = 2 * GW_STACK_FIELDS_ON_DEVICE - 1;
static const uint64_t CHANGES_PATHS =
    GW_ALLOW_PARTIAL | GW_SMOOTH | GW_MOVE_BLOCKED_START | GW_WALK_OUT;
static const uint64_t SHAPES_FIELDS =
    GW_FLOAT_COSTS | GW_NO_COSTS | GW_NO_DIRECTIONS | GW_NEAREST_GOALS | GW_LIST_CELLS;

enum {
    // With fewer items or cells than these, the CPU or one search at a time is the quicker.
    FEWEST_GPU_ITEMS = 16,
    FEWEST_GPU_CELLS = 1 << 19,
    // One block searches a map of this many cells as soon as the whole device does.
    MOST_BLOCK_CELLS = 1 << 14,
    // Beside a GPU, a map of this many cells is left to it. Without one, larger maps than the
    // second go one at a time, to bound the memory.
    FEWEST_CELLS_FOR_GPU = 1 << 18,
    MOST_CELLS_IN_PARALLEL = 1 << 22
};

// ---- Beginning

// Does for plain weights the checks that making a request does for a map.
static gw_status begin_without_map(gwi_stack_request *stack, const gw_stack *given, size_t count) {
    gwi_request *request = &stack->request;
    if (!given->engine)
        return gwi_fail(GW_BAD_ARGUMENT, "a stack needs a map or an engine, and both are null");
    GWI_TRY(gwi_check_map_size(given->width, given->height));
    if (count && !given->weights)
        return gwi_fail(GW_BAD_ARGUMENT, "the count is %zu, but the stack's weights are null",
                        count);
    const gwi_weights outline = {.width = given->width,
                                 .height = given->height,
                                 .real = (given->flags & GW_STACK_REAL) != 0};
    request->query = stack->query;
    GWI_TRY(gwi_read_layer_kind(&request->query, &outline, stack->table, &request->rules));
    GWI_TRY(gwi_check_options(&request->query, &outline));
    GWI_TRY(gwi_check_not_forked(given->engine));
    GWI_TRY(gwi_find_strategy(given->engine, request->query.strategy, &request->named));
    request->setup =
        (gwi_setup){.engine = given->engine,
                    .strategy = request->named ? request->named : given->engine->built_in,
                    .pace = {.cancel = given->cancel ? &stack->cancel : NULL}};
    request->busy_since = gwi_now_ms();
    stack->task = (gwi_stack_task){.width = outline.width,
                                   .height = outline.height,
                                   .weights = given->weights,
                                   .real = outline.real,
                                   .weights_on_device = (given->flags & GW_STACK_ON_DEVICE) != 0};
    return GW_OK;
}

// An outward field's goals are not occupied, but the layer of this request is for no field.
static gw_status begin_with_map(gwi_stack_request *stack, gw_map *map) {
    gwi_request *request = &stack->request;
    const gwi_request_kind kind = request->kind;
    GWI_TRY(gwi_request_make(request, GWI_FOR_BATCH, map, &stack->query));
    request->setup.pace.cancel = stack->cancel.callers ? &stack->cancel : NULL;
    GWI_TRY(gwi_request_open(request));
    request->kind = kind;
    stack->task = (gwi_stack_task){.width = gw_map_width(map), .height = gw_map_height(map)};
    return request->named && kind == GWI_FOR_FIELD ? gwi_request_fits(request, request->named)
                                                   : GW_OK;
}

// Every call ends by waiting for its own work, so the host may as well wait for the caller's too.
static gw_status await_stream(gw_engine *engine, void *callers) {
    if (!engine->device)
        return gwi_fail(GW_NO_DEVICE, "device memory needs a GPU: %s", engine->no_gpu_reason);
    return gwi_device_note(engine->device,
                           gwi_driver_wait_for_program(gwi_device_gpu(engine->device), callers));
}

gw_status gwi_stack_begin(gwi_stack_request *stack, gwi_request_kind kind, const gw_stack *given,
                          const gw_query *query, size_t count) {
    gwi_request *request = &stack->request;
    *request = (gwi_request){.kind = kind};
    if (!given)
        return gwi_fail(GW_BAD_ARGUMENT, "the stack is null");
    gw_stack options;
    gw_query *own = &stack->query;
    GWI_TRY(gwi_read_options(&options, sizeof options, given, "gw_stack"));
    GWI_TRY(gwi_read_options(own, sizeof *own, query, "gw_query"));
    if (options.flags & ~KNOWN_FLAGS)
        return gwi_fail(GW_BAD_ARGUMENT, "unknown stack flags 0x%llx",
                        (unsigned long long)(options.flags & ~KNOWN_FLAGS));
    if (own->goal_count || own->area_count || own->goal_costs || own->stop_count)
        return gwi_fail(GW_BAD_ARGUMENT,
                        "the query of a stack cannot list goals, areas, starting costs or stops");
    own->flags &= ~(SHAPES_FIELDS | (kind == GWI_FOR_FIELD ? CHANGES_PATHS | GW_REPRODUCIBLE : 0));
    stack->cancel = (gwi_cancel_flag){.callers = options.cancel};
    GWI_TRY(options.map ? begin_with_map(stack, options.map)
                        : begin_without_map(stack, &options, count));

    gwi_stack_task *task = &stack->task;
    task->setup = &request->setup;
    task->rules = &request->rules;
    task->max_cost = gwi_request_has(request, GW_LIMIT_COST) ? own->max_cost : INFINITY;
    task->count = count;
    task->report = &request->report;
    task->backward = kind == GWI_FOR_FIELD && !gwi_request_has(request, GW_OUTWARD);
    task->fields_on_device = kind == GWI_FOR_FIELD && (options.flags & GW_STACK_FIELDS_ON_DEVICE);
    if (gwi_size_product(count, gwi_stack_cells(task) * sizeof(float)) == SIZE_MAX &&
        (task->weights || kind == GWI_FOR_FIELD))
        return gwi_fail(GW_TOO_LARGE, "%zu maps of %s cannot be held in memory", count,
                        gwi_size_text(task->width, task->height).text);
    return task->weights_on_device || task->fields_on_device
               ? await_stream(request->setup.engine, options.stream)
               : GW_OK;
}

// ---- Choosing how

// Whether each item is one search from the given cells, on a map that its weights alone make.
static bool is_simple(const gwi_stack_request *stack) {
    const gw_query *query = &stack->query;
    const gwi_layer *layer = stack->request.setup.layer;
    if (query->within > 0 || (query->flags & CHANGES_PATHS))
        return false;
    return layer ? !layer->link_set && (!query->occupied_count || stack->task.backward)
                 : !query->wrap && !query->occupied_count && query->agent_size <= 1;
}

static bool prefers_gpu(const gwi_stack_request *stack) {
    const gwi_stack_task *task = &stack->task;
    const size_t cells = gwi_stack_cells(task);
    if (task->weights_on_device || (task->weights && task->fields_on_device))
        return true;
    if (task->fields_on_device || stack->request.named)
        return task->count >= FEWEST_GPU_ITEMS || cells <= MOST_BLOCK_CELLS;
    return task->count >= FEWEST_GPU_ITEMS && task->count >= FEWEST_GPU_CELLS / cells;
}

static gw_status solve_on_gpu(gwi_stack_request *stack) {
#ifdef GWI_KERNELS
    size_t refused = SIZE_MAX;
    const gw_status status = gwi_solve_stack_on_gpu(&stack->task, &refused);
    if (refused == SIZE_MAX)
        return status;
    // Making that map on the host finds the cell at fault.
    gwi_stack_item item;
    const gw_status cause = gwi_stack_item_begin(stack, refused, &item);
    gwi_stack_item_end(&item);
    return cause != GW_OK ? cause : status;
#else
    (void)stack;
    return gwi_fail(GW_NO_DEVICE, "this build has no kernels");
#endif
}

gw_status gwi_stack_try_gpu(gwi_stack_request *stack, bool *done) {
    gwi_request *request = &stack->request;
    gw_engine *engine = request->setup.engine;
    const gwi_strategy *tiles = NULL;
    *done = false;
    if (!engine->device || request->fallback[0] || !is_simple(stack) || !prefers_gpu(stack))
        return GW_OK;
    GWI_TRY(gwi_find_strategy(engine, "tiles", &tiles));
    if (request->named && request->named != tiles)
        return GW_OK;
    request->setup.strategy = tiles;
    const gw_status status = solve_on_gpu(stack);
    *done = !gwi_request_falls_back(request, status);
    return *done ? status : GW_OK;
}

bool gwi_stack_runs_in_parallel(const gwi_stack_request *stack) {
    const gwi_request *request = &stack->request;
    const size_t cells = gwi_stack_cells(&stack->task);
    const bool on_gpu = request->named ? request->named->info.needs_gpu
                                       : request->setup.engine->device && !request->fallback[0] &&
                                             cells >= FEWEST_CELLS_FOR_GPU;
    return !on_gpu && cells <= MOST_CELLS_IN_PARALLEL &&
           stack->task.count > GWI_CELLS_WORTH_SHARING / cells;
}

bool gwi_stack_may_skip_layers(const gwi_stack_request *stack) {
    const gwi_request *request = &stack->request;
    const gwi_stack_task *task = &stack->task;
    if (request->named || !is_simple(stack) || task->weights_on_device ||
        gwi_request_has(request, GW_LIMIT_COST | GW_REPRODUCIBLE) ||
        gwi_stack_cells(task) > GWI_MOST_UNIFORM_CELLS)
        return false;
    return task->weights ? request->rules.moves == GW_MOVES_FOUR && !request->rules.table
                         : gwi_is_uniform_layer(request->setup.layer);
}

// ---- Items

static gw_status make_map(const gwi_stack_task *task, size_t index, gw_map **map) {
    gw_engine *engine = task->setup->engine;
    const void *weights = gwi_stack_weights_of(task, index);
    if (!task->weights_on_device)
        return gwi_map_create(engine, task->width, task->height, task->real, weights, map);
    gwi_stream *stream = NULL;
    void *copy = gwi_alloc(engine->allocator, 1, gwi_stack_map_bytes(task));
    gw_status status = copy ? gwi_stream_acquire(engine->device, &stream) : GW_OUT_OF_MEMORY;
    if (status == GW_OK)
        status = gwi_download(engine, stream, copy, weights, gwi_stack_map_bytes(task));
    gwi_stream_release(stream);
    if (status == GW_OK)
        status = gwi_map_create(engine, task->width, task->height, task->real, copy, map);
    gwi_free(copy);
    return status;
}

static void aim(const gwi_stack_task *task, size_t index, gw_query *query) {
    if (task->batch)
        return;
    query->goals = task->sources + index * task->sources_each;
    query->goal_count = task->sources_each;
    query->flags = (query->flags & ~(uint64_t)GW_OUTWARD) | (task->backward ? 0 : GW_OUTWARD);
}

static gw_status begin_on_own_map(const gwi_stack_request *stack, size_t index,
                                  gwi_stack_item *item) {
    gw_query query = stack->query;
    aim(&stack->task, index, &query);
    GWI_TRY(make_map(&stack->task, index, &item->map));
    GWI_TRY(gwi_request_make(&item->request, stack->request.kind, item->map, &query));
    item->request.single_use = true;
    item->request.setup.pace.cancel = stack->request.setup.pace.cancel;
    memcpy(item->request.fallback, stack->request.fallback, sizeof item->request.fallback);
    return gwi_request_open(&item->request);
}

gw_status gwi_stack_item_begin(const gwi_stack_request *stack, size_t index, gwi_stack_item *item) {
    gwi_request *request = &item->request;
    item->map = NULL;
    item->own_layer = false;
    if (stack->task.weights) {
        const gw_status status = begin_on_own_map(stack, index, item);
        const bool about_map = status == GW_BAD_ARGUMENT || status == GW_TOO_LARGE;
        return about_map && stack->task.count > 1
                   ? gwi_fail(status, "in map %zu, %s", index, gw_error_message())
                   : status;
    }
    *request = stack->request;
    request->report = (gw_report){0};
    aim(&stack->task, index, &request->query);
    if (!request->snapshot.occupied || stack->task.backward)
        return GW_OK;
    item->own_layer = true;
    request->setup.layer = NULL;
    request->opened = false;
    return gwi_request_open(request);
}

void gwi_stack_item_end(gwi_stack_item *item) {
    if (item->own_layer)
        gwi_layer_release(item->request.setup.layer);
    if (item->map)
        gwi_request_close(&item->request);
    gw_map_destroy(item->map);
}
