// Stacks. A strategy's own method answers one if it can, and else each item is an ordinary request.
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/device/stream.h"
#include "engine/map/map.h"
#include "engine/query/batch.h"
#include "engine/query/field_build.h"
#include "engine/search/batch.h"

#include <math.h>

enum {
    KNOWN_FLAGS = GW_STACK_REAL | GW_STACK_ON_DEVICE | GW_STACK_FIELDS_ON_DEVICE,
    // Larger maps go one at a time, to bound the memory.
    MOST_CELLS_IN_PARALLEL = 1 << 22,
    // A flood takes about as long as this many searches. Where the corner graph can serve, those
    // are far quicker.
    SEARCHES_PER_FLOOD = 16,
    CORNER_SEARCHES_PER_FLOOD = 256,
    PAIRS_PER_BATCH = 1 << 20
};

// What one thread keeps from item to item.
typedef struct worker {
    gw_batch *row;
    double *costs;                // Of a field that is only to be probed.
    const gwi_strategy *strategy; // That of its last request.
} worker;

typedef struct stack_call {
    gwi_request request; // With plain weights it has no layer.
    gw_query query;      // The caller's, for the requests of items that have maps of their own.
    gwi_stack_task task;
    gwi_cancel_flag cancel;
    worker *workers;
} stack_call;

// ---- One item as a request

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

// An outward field's goals are not occupied, so each needs a layer of its own.
static bool items_share_layer(const stack_call *stack) {
    return !stack->query.occupied_count || stack->task.backward;
}

static gw_status open_item(const stack_call *stack, size_t index, gw_map **map, gwi_request *item) {
    const gwi_stack_task *task = &stack->task;
    const gwi_request_kind kind = task->batch ? GWI_FOR_BATCH : GWI_FOR_FIELD;
    if (!task->weights) {
        *item = gwi_request_part(&stack->request, kind);
        aim(task, index, &item->query);
        return items_share_layer(stack) ? GW_OK : gwi_request_reopen(item);
    }
    gw_query query = stack->query;
    aim(task, index, &query);
    *item = (gwi_request){0};
    GWI_TRY(make_map(task, index, map));
    GWI_TRY(gwi_request_make(item, kind, *map, &query));
    item->single_use = true;
    item->setup.pace = stack->request.setup.pace;
    item->choice = stack->request.choice;
    return gwi_request_open(item);
}

static gw_status find_path(const gwi_stack_task *task, gwi_request *item, worker *own,
                           gwi_answer *answer) {
    GWI_TRY(gwi_answer_batch(item, &task->batch->pairs[answer->index], 1, &own->row));
    const gw_batch *row = own->row;
    answer->outcome = (gw_outcome)row->outcomes[0];
    answer->cost = row->costs[0];
    const size_t count = answer->waypoints ? row->offsets[1] : 0;
    if (!count)
        return GW_OK;
    gw_point *waypoints = gwi_points_extend(answer->waypoints, count);
    if (!waypoints)
        return GW_OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i++) {
        waypoints[i] = row->waypoints[i];
        waypoints[i].x |= row->jumps && row->jumps[i] ? GWI_JUMP : 0;
    }
    return GW_OK;
}

static gw_status flood(const gwi_stack_task *task, gwi_request *item, worker *own, size_t index) {
    const size_t cells = gwi_stack_cells(task), pitch = (size_t)task->width;
    if (task->probed && !own->costs)
        own->costs = gwi_alloc(task->setup->engine->allocator, cells, sizeof *own->costs);
    if (task->probed && !own->costs)
        return GW_OUT_OF_MEMORY;
    const gwi_field_window window = {
        .rect = {0, 0, task->width, task->height},
        .pitch = pitch,
        .costs = own->costs,
        .float_costs = task->costs ? task->costs + index * cells : NULL,
        .directions = task->directions ? task->directions + index * cells : NULL,
        .on_device = task->fields_on_device};
    GWI_TRY(gwi_write_field(item, window));
    for (size_t i = 0; task->probed && i < task->probe_count; i++) {
        const gw_point cell = task->probes[i];
        GWI_ASSERT(gwi_rect_holds(window.rect, cell));
        task->probed[index * task->flood_stride + i * task->probe_stride] =
            own->costs[(size_t)cell.y * pitch + (size_t)cell.x];
    }
    return GW_OK;
}

static gw_status answer_alone(void *context, gwi_answer *answer) {
    const stack_call *stack = context;
    const gwi_stack_task *task = &stack->task;
    worker *own = &stack->workers[answer->worker];
    gw_map *map = NULL;
    gwi_request item;
    gw_status status = open_item(stack, answer->index, &map, &item);
    if (task->weights && task->count > 1 && (status == GW_BAD_ARGUMENT || status == GW_TOO_LARGE))
        gwi_set_message("in map %zu, %s", answer->index, gw_error_message());
    if (status == GW_OK)
        status = task->batch ? find_path(task, &item, own, answer)
                             : flood(task, &item, own, answer->index);
    if (status == GW_OK)
        own->strategy = item.setup.strategy;
    gwi_add_work(answer->report, &item.report);
    gwi_request_close(&item);
    gw_map_destroy(map);
    return status;
}

// ---- All the items

// Whether each item is one search from the given cells, on a map that the task describes in full,
// with no ties for the host to settle.
static bool is_simple(const stack_call *stack) {
    const gw_query *query = &stack->query;
    const gwi_stack_task *task = &stack->task;
    const bool has_ties = task->batch ? task->rules->equal_diagonals && task->batch->offsets
                                      : gwi_straightens_fields(task->rules) && task->directions;
    return !gwi_request_changes_paths(&stack->request) && !has_ties &&
           (task->weights ? !query->occupied_count && gwi_is_small_unit(task->rules)
                          : items_share_layer(stack) && !gwi_request_blur(&stack->request));
}

static gw_status solve_once(stack_call *stack) {
    gwi_request *request = &stack->request;
    gwi_stack_task *task = &stack->task;
    const size_t cells = gwi_stack_cells(task);
    task->parallel = !gwi_expects_gpu(&request->choice, request->setup.engine, cells) &&
                     !task->fields_on_device && cells <= MOST_CELLS_IN_PARALLEL &&
                     task->count > GWI_CELLS_WORTH_SHARING / cells;
    if (task->batch)
        task->batch->waypoints->count = 0;
    const gwi_strategy *chosen =
        is_simple(stack) ? gwi_choose_for_stack(&request->choice, task) : NULL;
    if (!chosen)
        return gwi_fill_stack(task, answer_alone, stack);
    request->setup.strategy = chosen;
    const gw_status status = chosen->stack(task);
    if (status == GW_UNSUPPORTED && task->batch)
        task->batch->waypoints->count = 0;
    if (status == GW_UNSUPPORTED)
        return gwi_fill_stack(task, answer_alone, stack);
    return gwi_request_falls_back(request, status) ? solve_once(stack) : status;
}

static gw_status solve(stack_call *stack) {
    const gw_engine *engine = stack->request.setup.engine;
    const size_t count = engine->options.threads;
    stack->workers = gwi_alloc_zeroed(engine->allocator, count, sizeof(worker));
    if (!stack->workers)
        return GW_OUT_OF_MEMORY;
    const gw_status status = solve_once(stack);
    for (worker *own = stack->workers; own < stack->workers + count; own++) {
        gw_batch_free(own->row);
        gwi_free(own->costs);
        if (own->strategy)
            stack->request.setup.strategy = own->strategy;
    }
    gwi_free(stack->workers);
    return status;
}

// ---- Beginning a call

static gw_status begin_without_map(stack_call *stack, gwi_request_kind kind, const gw_stack *given,
                                   size_t count) {
    if (!given->engine)
        return gwi_fail(GW_BAD_ARGUMENT, "a stack needs a map or an engine, and both are null");
    GWI_TRY(gwi_check_map_size(given->width, given->height));
    if (count && !given->weights)
        return gwi_fail(GW_BAD_ARGUMENT, "the count is %zu, but the stack's weights are null",
                        count);
    const gwi_weights outline = {.engine = given->engine,
                                 .width = given->width,
                                 .height = given->height,
                                 .real = (given->flags & GW_STACK_REAL) != 0};
    stack->task = (gwi_stack_task){.width = outline.width,
                                   .height = outline.height,
                                   .weights = given->weights,
                                   .real = outline.real,
                                   .weights_on_device = (given->flags & GW_STACK_ON_DEVICE) != 0};
    return gwi_request_make_without_map(&stack->request, kind, &outline, &stack->query);
}

// Every call ends by waiting for its own work, so the host may as well wait for the caller's too.
static gw_status await_stream(gw_engine *engine, void *callers) {
    if (!engine->device)
        return gwi_fail(GW_NO_DEVICE, "device memory needs a GPU: %s", engine->no_gpu_reason);
    return gwi_device_note(engine->device,
                           gwi_driver_wait_for_program(gwi_device_gpu(engine->device), callers));
}

// Each item has goals of its own, and the caller's arrays say what a field is to hold.
static void drop_unused(gw_query *query) {
    query->goal = (gw_point){0, 0};
    query->goal_count = query->area_count = query->stop_count = 0;
    query->goal_costs = NULL;
    query->flags &= ~(uint64_t)(GW_FLOAT_COSTS | GW_NO_COSTS | GW_NO_DIRECTIONS | GW_NEAREST_GOALS |
                                GW_LIST_CELLS | GW_CROP_FIELD);
}

// `kind` is that of a batch or a field. Close the request even after a failure.
static gw_status begin(stack_call *stack, gwi_request_kind kind, const gw_stack *given,
                       const gw_query *query, size_t count) {
    gwi_request *request = &stack->request;
    gwi_stack_task *task = &stack->task;
    *stack = (stack_call){0};
    if (!given)
        return gwi_fail(GW_BAD_ARGUMENT, "the stack is null");
    gw_stack options;
    GWI_TRY(gwi_read_options(&options, sizeof options, given, "gw_stack"));
    GWI_TRY(gwi_read_options(&stack->query, sizeof stack->query, query, "gw_query"));
    if (options.flags & ~(uint64_t)KNOWN_FLAGS)
        return gwi_fail(GW_BAD_ARGUMENT, "unknown stack flags 0x%llx",
                        (unsigned long long)(options.flags & ~(uint64_t)KNOWN_FLAGS));
    drop_unused(&stack->query);
    GWI_TRY(options.map ? gwi_request_make(request, kind, options.map, &stack->query)
                        : begin_without_map(stack, kind, &options, count));
    stack->cancel.callers = options.cancel;
    request->setup.pace.cancel = options.cancel ? &stack->cancel : NULL;
    task->backward = kind == GWI_FOR_FIELD && !gwi_request_has(request, GW_OUTWARD);
    request->query.flags &= ~(uint64_t)GW_OUTWARD; // No cell is vacated but for an item's goals.
    if (options.map) {
        task->width = gw_map_width(options.map);
        task->height = gw_map_height(options.map);
        GWI_TRY(gwi_request_open(request));
    }
    task->setup = &request->setup;
    task->rules = &request->rules;
    task->max_cost = gwi_request_has(request, GW_LIMIT_COST) ? request->query.max_cost : INFINITY;
    task->count = count;
    task->report = &request->report;
    task->answer_alone = answer_alone;
    task->context = stack;
    task->fields_on_device = kind == GWI_FOR_FIELD && (options.flags & GW_STACK_FIELDS_ON_DEVICE);
    if (gwi_size_product(count, gwi_stack_cells(task) * sizeof(float)) == SIZE_MAX &&
        (task->weights || kind == GWI_FOR_FIELD))
        return gwi_fail(GW_TOO_LARGE, "%zu maps of %s cannot be held in memory", count,
                        gwi_size_text(task->width, task->height).text);
    return task->weights_on_device || task->fields_on_device
               ? await_stream(request->setup.engine, options.stream)
               : GW_OK;
}

// ---- Paths

// The request is the first member of its stack's call.
static gw_status solve_batch(gwi_request *request, gwi_batch_task batch) {
    stack_call *stack = (stack_call *)request;
    stack->task.batch = &batch;
    const gw_status status = solve(stack);
    stack->task.batch = NULL;
    return status;
}

gw_status gw_stack_paths(const gw_stack *stack, const gw_query *query, const gw_pair *pairs,
                         size_t count, gw_batch **batch) {
    GWI_REQUIRE(batch);
    stack_call own;
    gw_status status = begin(&own, GWI_FOR_BATCH, stack, query, count);
    if (status == GW_OK)
        status = gwi_check_pairs(pairs, count);
    if (status == GW_OK)
        status = own.request.setup.layer
                     ? gwi_answer_batch(&own.request, pairs, count, batch)
                     : gwi_answer_batch_by(solve_batch, &own.request, pairs, count, batch);
    gwi_request_close(&own.request);
    if (status != GW_OK) {
        gw_batch_free(*batch);
        *batch = NULL;
    }
    return status;
}

// ---- Fields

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
    stack_call own;
    gw_status status = begin(&own, GWI_FOR_FIELD, stack, query, count);
    own.task.sources = goals;
    own.task.sources_each = goals_each;
    own.task.costs = costs;
    own.task.directions = directions;
    if (status == GW_OK)
        status = check_goals(&own.task);
    if (status == GW_OK && count)
        status = solve(&own);
    if (strategy)
        *strategy = status == GW_OK ? own.request.setup.strategy->info.name : NULL;
    gwi_request_close(&own.request);
    return status;
}

// ---- Distances: by a flood from each point of the shorter list, or else as batches of pairs

typedef struct matrix {
    const gw_point *starts, *goals;
    size_t start_count, goal_count;
    double *costs;
} matrix;

// A field has the same costs as paths have, unless an option moves their ends or smooths them.
static bool suits_floods(const stack_call *stack, const matrix *wanted) {
    const gwi_request *request = &stack->request;
    const gwi_layer *layer = request->setup.layer;
    if (gwi_request_changes_paths(request) || request->snapshot.occupied ||
        (request->choice.named && !request->choice.named->info.builds_fields))
        return false;
    const bool has_corners = !(request->setup.needs & ~(gwi_features)GWI_CANONICAL);
    for (size_t i = 0; i < wanted->start_count + wanted->goal_count; i++)
        if (!gwi_layer_contains(layer, i < wanted->start_count
                                           ? wanted->starts[i]
                                           : wanted->goals[i - wanted->start_count]))
            return false;
    return GWI_MAX(wanted->start_count, wanted->goal_count) >=
           (has_corners ? CORNER_SEARCHES_PER_FLOOD : SEARCHES_PER_FLOOD);
}

static gw_status fill_by_floods(stack_call *stack, const matrix *wanted) {
    gwi_stack_task *task = &stack->task;
    const bool from_goals = wanted->goal_count <= wanted->start_count;
    task->backward = from_goals;
    task->sources = from_goals ? wanted->goals : wanted->starts;
    task->sources_each = 1;
    task->count = from_goals ? wanted->goal_count : wanted->start_count;
    task->probes = from_goals ? wanted->starts : wanted->goals;
    task->probe_count = from_goals ? wanted->start_count : wanted->goal_count;
    task->probed = wanted->costs;
    task->flood_stride = from_goals ? 1 : wanted->goal_count;
    task->probe_stride = from_goals ? wanted->goal_count : 1;
    return solve(stack);
}

// The pairs go goal by goal, since a batch can share the work for one goal.
static gw_status fill_by_pairs(gwi_request *request, const matrix *wanted) {
    const size_t starts = wanted->start_count, total = starts * wanted->goal_count;
    gw_pair *pairs =
        gwi_alloc(request->setup.engine->allocator, GWI_MIN(total, PAIRS_PER_BATCH), sizeof *pairs);
    gw_batch *batch = NULL;
    gw_status status = pairs ? GW_OK : GW_OUT_OF_MEMORY;
    for (size_t first = 0; first < total && status == GW_OK; first += PAIRS_PER_BATCH) {
        const size_t count = GWI_MIN(total - first, PAIRS_PER_BATCH);
        for (size_t i = first; i < first + count; i++)
            pairs[i - first] = (gw_pair){wanted->starts[i % starts], wanted->goals[i / starts]};
        status = gwi_answer_batch(request, pairs, count, &batch);
        for (size_t i = first; i < first + count && status == GW_OK; i++)
            wanted->costs[i % starts * wanted->goal_count + i / starts] = batch->costs[i - first];
    }
    gw_batch_free(batch);
    gwi_free(pairs);
    return status;
}

static gw_status fill(stack_call *stack, const matrix *wanted) {
    if (!stack->request.setup.layer)
        return gwi_fail(GW_BAD_ARGUMENT, "distances need a stack with a map");
    if (!wanted->start_count || !wanted->goal_count)
        return GW_OK;
    if (!wanted->starts || !wanted->goals || !wanted->costs)
        return gwi_fail(GW_BAD_ARGUMENT, "gw_stack_distances: %s is null",
                        !wanted->starts  ? "starts"
                        : !wanted->goals ? "goals"
                                         : "costs");
    if (GWI_MAX(wanted->start_count, wanted->goal_count) > INT32_MAX ||
        wanted->start_count > SIZE_MAX / sizeof(double) / wanted->goal_count)
        return gwi_fail(GW_TOO_LARGE, "%zu starts by %zu goals are too many", wanted->start_count,
                        wanted->goal_count);
    stack->request.query.flags &= ~(uint64_t)GW_WAYPOINTS;
    return suits_floods(stack, wanted) ? fill_by_floods(stack, wanted)
                                       : fill_by_pairs(&stack->request, wanted);
}

gw_status gw_stack_distances(const gw_stack *stack, const gw_query *query, const gw_point *starts,
                             size_t start_count, const gw_point *goals, size_t goal_count,
                             double *costs) {
    stack_call own;
    gw_status status = begin(&own, GWI_FOR_BATCH, stack, query, 0);
    if (status == GW_OK)
        status = fill(&own, &(matrix){starts, goals, start_count, goal_count, costs});
    gwi_request_close(&own.request);
    return status;
}
