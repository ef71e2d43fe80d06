// A batch as chunks of searches that are in flight together, each in a plane of its own.
#include "drive.h"
#include "engine.h"
#include "gpu/plane_set.h"
#include "waypoints.h"

// More planes than this buy little, and the memory stays in the engine's pool.
static const size_t MOST_BYTES = (size_t)1 << 30;

typedef struct chunks {
    const gwi_batch_task *task;
    gwi_plane_set set;
    size_t capacity;
    // The chunk in hand: its rows, in order, and their routes.
    size_t *rows;
    gwi_route *routes;
    size_t count, handed_out;
} chunks;

// Takes fewer planes rather than fail.
static gw_status open_planes(chunks *work) {
    const gwi_task shape = {.call = work->task->call,
                            .source_count = 1,
                            .target_count = 1,
                            .report = work->task->report};
    for (;; work->capacity /= 2) {
        const gw_status status = gwi_plane_set_open(&work->set, &shape, work->capacity, false);
        if (status != GW_OUT_OF_MEMORY || work->capacity == 1)
            return status;
        gwi_plane_set_close(&work->set);
    }
}

static gw_status redo_wide(const chunks *work, size_t search) {
    const gwi_batch_task *batch = work->task;
    const gw_pair *pair = &batch->pairs[work->rows[search]];
    const gwi_task task = {batch->call, &pair->start, 1, &pair->goal, 1, false, batch->report};
    return gwi_solve(&task, batch->offsets != NULL, &work->routes[search]);
}

// Searches for the rows that need it, from `first` on.
static gw_status run_chunk(chunks *work, size_t first) {
    const gwi_batch_task *task = work->task;
    gwi_plane_set *set = &work->set;
    if (!set->filling.stream)
        GWI_TRY(open_planes(work));
    work->count = work->handed_out = 0;
    for (size_t row = first; row < task->count && work->count < work->capacity; row++)
        if (row == first || gwi_layer_screen(task->call->layer, task->pairs[row]) == GW_FOUND) {
            set->points[2 * work->count] = task->pairs[row].start;
            set->points[2 * work->count + 1] = task->pairs[row].goal;
            work->routes[work->count].waypoints.count = 0;
            work->rows[work->count++] = row;
        }
    GWI_TRY(gwi_plane_set_start(set, work->count));
    for (bool done = false; !done;) {
        GWI_TRY(gwi_call_check(task->call));
        GWI_TRY(gwi_plane_set_advance(set, gwi_full_budget(task->call), &done));
    }
    GWI_TRY(gwi_plane_set_trace(set, task->offsets != NULL, work->routes));
    for (size_t i = 0; i < work->count; i++) {
        gwi_reverse_points(&work->routes[i].waypoints, 0);
        if (work->routes[i].cost == GWI_NO_COST && gwi_plane_set_overflowed(set, i))
            GWI_TRY(redo_wide(work, i));
    }
    return GW_OK;
}

static gw_status answer_row(void *context, gwi_row *row) {
    chunks *work = context;
    gwi_layer *layer = work->task->call->layer;
    if (work->handed_out == work->count || work->rows[work->handed_out] != row->index) {
        row->outcome = gwi_layer_screen(layer, work->task->pairs[row->index]);
        if (row->outcome != GW_FOUND)
            return GW_OK;
        GWI_TRY(run_chunk(work, row->index));
    }
    const gwi_route *route = &work->routes[work->handed_out++];
    const size_t first = row->waypoints ? row->waypoints->count : 0;
    if (row->waypoints)
        GWI_TRY(gwi_append_points(row->waypoints, route->waypoints.items, route->waypoints.count));
    gwi_settle_row(layer, row, route->cost, first);
    return GW_OK;
}

gw_status gwi_plane_batch(const gwi_batch_task *task, size_t most) {
    gw_engine *engine = task->call->engine;
    gwi_heap *heap = gwi_engine_heap(engine);
    // Half of the room is left for the filler, for wide costs and for other threads.
    const size_t bytes = GWI_MIN(gwi_device_room(gwi_engine_device(engine)) / 2, MOST_BYTES);
    const size_t fit = bytes / (gwi_layer_area(task->call->layer) * (sizeof(uint32_t) + 1));
    const size_t planes = GWI_MAX(GWI_MIN(GWI_MIN(most, fit), task->count), 1);
    chunks work = {.task = task, .capacity = planes};
    work.routes = gwi_alloc(heap, planes, sizeof *work.routes + sizeof *work.rows);
    if (!work.routes)
        return GW_OUT_OF_MEMORY;
    work.rows = (size_t *)(work.routes + planes);
    for (size_t i = 0; i < planes; i++)
        work.routes[i] = (gwi_route){.waypoints = {.heap = heap}};

    const gw_status status = gwi_fill_batch(task, false, answer_row, &work);
    gwi_plane_set_close(&work.set);
    for (size_t i = 0; i < planes; i++)
        gwi_free(work.routes[i].waypoints.items);
    gwi_free(work.routes);
    return status;
}
