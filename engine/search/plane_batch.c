// A batch as chunks of searches that are in flight together, each in a plane of its own.
#include "plane_batch.h"

#include "batch.h"
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/regions.h"
#include "plane_set.h"

// More planes than this buy little, and the memory stays in the engine's pool.
static const size_t MOST_BYTES = (size_t)1 << 30;

typedef struct chunks {
    const gwi_batch_task *task;
    gwi_plane_set set;
    size_t capacity;
    bool wide;
    // The chunk in hand: its pairs, in order, and their routes.
    size_t *indexes;
    gwi_route *routes;
    size_t count, handed_out;
} chunks;

// Takes fewer planes rather than fail.
static gw_status open_planes(chunks *work) {
    const gwi_task shape = {.setup = work->task->setup,
                            .source_count = 1,
                            .target_count = 1,
                            .report = work->task->report};
    for (;; work->capacity /= 2) {
        const gw_status status = gwi_plane_set_open(&work->set, &shape, work->capacity, work->wide);
        if (status != GW_OUT_OF_MEMORY || work->capacity == 1)
            return status;
        gwi_plane_set_close(&work->set);
    }
}

static gw_status redo_wide(const chunks *work, size_t search) {
    const gwi_batch_task *batch = work->task;
    const gw_pair *pair = &batch->pairs[work->indexes[search]];
    const gwi_task task = {batch->setup, &pair->start, 1, &pair->goal, 1, .report = batch->report};
    return gwi_solve(&task, batch->offsets != NULL, &work->routes[search]);
}

// Searches for the pairs that need it, from `first` on.
static gw_status run_chunk(chunks *work, size_t first) {
    const gwi_batch_task *task = work->task;
    gwi_plane_set *set = &work->set;
    if (!set->run.stream)
        GWI_TRY(open_planes(work));
    work->count = work->handed_out = 0;
    for (size_t index = first; index < task->count && work->count < work->capacity; index++)
        if (index == first ||
            gwi_layer_screen(task->setup->layer, task->pairs[index]) == GW_FOUND) {
            set->points[2 * work->count] = task->pairs[index].start;
            set->points[2 * work->count + 1] = task->pairs[index].goal;
            work->routes[work->count].waypoints.count = 0;
            work->indexes[work->count++] = index;
        }
    GWI_TRY(gwi_plane_set_start(set, work->count));
    for (bool done = false; !done;) {
        GWI_TRY(gwi_check_cancelled(task->setup));
        GWI_TRY(gwi_plane_set_advance(set, gwi_full_budget(task->setup), &done));
    }
    GWI_TRY(gwi_plane_set_trace(set, task->offsets != NULL, work->routes));
    for (size_t i = 0; i < work->count; i++) {
        gwi_reverse_points(&work->routes[i].waypoints, 0);
        if (work->routes[i].cost == GWI_NO_COST && gwi_plane_set_overflowed(set, i))
            GWI_TRY(redo_wide(work, i));
    }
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
    gwi_settle_answer(layer, answer, route->cost, first);
    return GW_OK;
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
    gwi_plane_set_close(&work.set);
    for (size_t i = 0; i < planes; i++)
        gwi_free(work.routes[i].waypoints.items);
    gwi_free(work.routes);
    return status;
}
