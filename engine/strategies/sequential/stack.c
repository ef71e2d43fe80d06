#include "stack.h"

#include "breadth_first.h"
#include "bucket_path.h"
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/search/batch.h"

#include <math.h>

// What one thread keeps from item to item.
typedef struct worker {
    gwi_uniform_map *uniform;
    gwi_bucket_path *buckets;
} worker;

typedef struct stack_work {
    const gwi_stack_task *task;
    worker *workers;
} stack_work;

// These searches break ties in their own way, so they do not stand in for a named `sequential`.
bool gwi_suits_small_maps(const gwi_stack_task *task, bool named) {
    const bool costs_alone = task->costs && !task->directions && !task->fields_on_device;
    if (named || !(task->batch || costs_alone) || task->weights_on_device ||
        (task->setup->needs & (GWI_LINKS | GWI_CANONICAL)) || isfinite(task->max_cost) ||
        gwi_stack_cells(task) > GWI_MOST_UNIFORM_CELLS)
        return false;
    return task->weights ? task->rules->moves == GW_MOVES_FOUR && !task->rules->table
                         : gwi_is_uniform_layer(task->setup->layer);
}

static gw_status answer_item(void *context, gwi_answer *answer) {
    const stack_work *work = context;
    const gwi_stack_task *task = work->task;
    gw_engine *engine = task->setup->engine;
    worker *own = &work->workers[answer->worker];
    const size_t index = answer->index, cells = gwi_stack_cells(task);
    const void *weights = task->weights ? gwi_stack_weights_of(task, index) : NULL;
    if (!own->uniform)
        GWI_TRY(gwi_uniform_map_take(engine, task->width, task->height, &own->uniform));
    if (!weights)
        gwi_load_uniform_layer(own->uniform, task->setup->layer);
    if (!weights || gwi_load_uniform_weights(own->uniform, weights, task->real)) {
        if (task->batch)
            return gwi_uniform_path(own->uniform, task->batch->pairs[index], answer);
        gwi_uniform_field(own->uniform, task->sources + index * task->sources_each,
                          task->sources_each, task->costs + index * cells, answer->report);
        return GW_OK;
    }
    bool done = false;
    if (task->batch && cells <= GWI_MOST_BUCKET_PATH_CELLS) {
        if (!own->buckets)
            GWI_TRY(gwi_bucket_path_take(engine, task->width, task->height, &own->buckets));
        GWI_TRY(gwi_find_bucket_path(own->buckets, weights, task->real, task->rules->mean_step,
                                     task->batch->pairs[index], answer, &done));
    }
    return done ? GW_OK : task->answer_alone(task->context, answer);
}

gw_status gwi_solve_small_maps(const gwi_stack_task *task) {
    gw_engine *engine = task->setup->engine;
    const size_t count = task->parallel ? engine->options.threads : 1;
    stack_work work = {task, gwi_alloc_zeroed(engine->allocator, count, sizeof(worker))};
    if (!work.workers)
        return GW_OUT_OF_MEMORY;
    const gw_status status = gwi_fill_stack(task, answer_item, &work);
    for (worker *own = work.workers; own < work.workers + count; own++) {
        gwi_uniform_map_keep(engine, own->uniform);
        gwi_bucket_path_keep(engine, own->buckets);
    }
    gwi_free(work.workers);
    return status;
}
