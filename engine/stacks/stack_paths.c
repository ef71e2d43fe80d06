// A path on each map of a stack: by the GPU's kernel, or else item by item.
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/query/arguments.h"
#include "engine/query/batch.h"
#include "engine/strategies/sequential/breadth_first.h"
#include "engine/strategies/sequential/bucket_path.h"
#include "stack_request.h"

// What one thread keeps from item to item.
typedef struct worker {
    gwi_uniform_map *uniform;
    gwi_bucket_path *buckets;
    gw_batch *row;
    const gwi_strategy *strategy; // That of its last request.
} worker;

typedef struct item_paths {
    const gwi_stack_request *stack;
    bool may_skip_layers;
    worker *workers;
} item_paths;

static gw_status copy_row(const gw_batch *row, gwi_answer *answer) {
    answer->outcome = (gw_outcome)row->outcomes[0];
    answer->cost = row->costs[0];
    gwi_add_work(answer->report, row->report);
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

// The searches that need no layer. They leave *done false if the item's map suits neither.
static gw_status try_plain_weights(const gwi_stack_task *task, worker *own, gwi_answer *answer,
                                   bool *done) {
    gw_engine *engine = task->setup->engine;
    const void *weights = gwi_stack_weights_of(task, answer->index);
    const gw_pair pair = task->batch->pairs[answer->index];
    if (!own->uniform)
        GWI_TRY(gwi_uniform_map_take(engine, task->width, task->height, &own->uniform));
    *done = gwi_load_uniform_weights(own->uniform, weights, task->real);
    if (*done)
        return gwi_uniform_path(own->uniform, pair, answer);
    if (gwi_stack_cells(task) > GWI_MOST_BUCKET_PATH_CELLS)
        return GW_OK;
    if (!own->buckets)
        GWI_TRY(gwi_bucket_path_take(engine, task->width, task->height, &own->buckets));
    return gwi_find_bucket_path(own->buckets, weights, task->real, task->rules->mean_step, pair,
                                answer, done);
}

static gw_status answer_item(void *context, gwi_answer *answer) {
    const item_paths *job = context;
    const gwi_stack_task *task = &job->stack->task;
    const gw_pair *pair = &task->batch->pairs[answer->index];
    worker *own = &job->workers[answer->worker];
    bool done = false;
    if (job->may_skip_layers)
        GWI_TRY(try_plain_weights(task, own, answer, &done));
    if (done)
        return GW_OK;
    gwi_stack_item item;
    gw_status status = gwi_stack_item_begin(job->stack, answer->index, &item);
    if (status == GW_OK)
        status = gwi_answer_batch(&item.request, pair, 1, &own->row);
    if (status == GW_OK)
        own->strategy = item.request.setup.strategy;
    gwi_stack_item_end(&item);
    return status == GW_OK ? copy_row(own->row, answer) : status;
}

static gw_status answer_items(gwi_stack_request *stack) {
    gw_engine *engine = stack->request.setup.engine;
    const bool parallel = gwi_stack_runs_in_parallel(stack);
    const size_t count = parallel ? engine->options.threads : 1;
    item_paths job = {stack, gwi_stack_may_skip_layers(stack),
                      gwi_alloc_zeroed(engine->allocator, count, sizeof(worker))};
    if (!job.workers)
        return GW_OUT_OF_MEMORY;
    const gw_status status = gwi_fill_batch(stack->task.batch, parallel, answer_item, &job);
    for (worker *own = job.workers; own < job.workers + count; own++) {
        gwi_uniform_map_keep(engine, own->uniform);
        gwi_bucket_path_keep(engine, own->buckets);
        gw_batch_free(own->row);
        if (own->strategy)
            stack->request.setup.strategy = own->strategy;
    }
    gwi_free(job.workers);
    return status;
}

// The request is the first member of its stack's.
static gw_status answer_stack(gwi_request *request, gwi_batch_task batch) {
    gwi_stack_request *stack = (gwi_stack_request *)request;
    stack->task.batch = &batch;
    bool done = false;
    gw_status status = gwi_stack_try_gpu(stack, &done);
    if (status == GW_OK && !done) {
        batch.waypoints->count = 0;
        status = answer_items(stack);
    }
    stack->task.batch = NULL;
    return status;
}

gw_status gw_stack_paths(const gw_stack *stack, const gw_query *query, const gw_pair *pairs,
                         size_t count, gw_batch **batch) {
    GWI_REQUIRE(batch);
    gwi_stack_request own;
    gw_status status = gwi_stack_begin(&own, GWI_FOR_BATCH, stack, query, count);
    if (status == GW_OK)
        status = gwi_check_pairs(pairs, count);
    if (status == GW_OK)
        status = own.request.setup.layer
                     ? gwi_answer_batch(&own.request, pairs, count, batch)
                     : gwi_answer_batch_by(answer_stack, &own.request, pairs, count, batch);
    gwi_request_close(&own.request);
    if (status != GW_OK) {
        gw_batch_free(*batch);
        *batch = NULL;
    }
    return status;
}
