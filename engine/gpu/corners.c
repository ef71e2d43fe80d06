// The strategy that searches the corner graph on the GPU. A single search is a batch of one row.
#include "gpu/corner_crew.h"

typedef struct single {
    const gwi_task *task;
    const gwi_corner_index *index;
    gwi_crew crew; // Opened by the first advance, which tells whether the search is stepped.
} single;

static gw_status begin(const gwi_task *task, void **state) {
    const gwi_call *call = task->call;
    if (task->target_count >= UINT32_MAX)
        return gwi_fail(GW_UNSUPPORTED, "%s does not support %zu goals", call->strategy->info.name,
                        task->target_count);
    const gwi_corner_index *index = NULL;
    GWI_TRY(gwi_corners_plan(&gwi_device_corners, call, NULL, &index));
    single *search = gwi_alloc(gwi_engine_heap(call->engine), 1, sizeof *search);
    if (!search)
        return GW_OUT_OF_MEMORY;
    *search = (single){.task = task, .index = index};
    *state = search;
    return GW_OK;
}

static gw_status start(single *search, gwi_corner_mode mode) {
    const gwi_task *task = search->task;
    gwi_crew *crew = &search->crew;
    gwi_crew_close(crew);
    const gw_status status =
        gwi_crew_open(crew, (gwi_crew_order){.call = task->call,
                                             .index = search->index,
                                             .mode = mode,
                                             .rows = 1,
                                             .targets_per_row = (uint32_t)task->target_count,
                                             .crews = 1,
                                             .waypoints = true});
    if (status != GW_OK) {
        gwi_crew_close(crew);
        return status;
    }
    crew->host.ends[0] = gwi_place_at(task->sources->x, task->sources->y);
    for (size_t i = 0; i < task->target_count; i++)
        crew->host.ends[1 + i] = gwi_place_at(task->targets[i].x, task->targets[i].y);
    if (mode == GWI_SEARCH) // inspect() copies the lists whole.
        gwi_stream_fill(crew->stream, crew->job.visits, 0,
                        2 * sizeof(gwi_visit) * crew->job.rooms[GWI_VISIT_LIST]);
    gwi_crew_send(crew, 1);
    task->report->device_bytes =
        gwi_corner_resident_bytes(task->call, search->index) + crew->device_bytes;
    return GW_OK;
}

static gw_status advance(void *state, gwi_budget budget, bool *done) {
    single *search = state;
    gwi_crew *crew = &search->crew;
    if (!crew->stream) {
        const bool table = search->index->guide.kind == GWI_TABLE_GUIDE;
        GWI_TRY(start(search, table && gwi_corners_unstepped(budget) ? GWI_LOOK_UP : GWI_SEARCH));
    }
    gwi_crew_launch(crew, budget);
    GWI_TRY(gwi_crew_wait(crew, search->task->report));
    *done = gwi_crew_finished(crew) && !gwi_crew_cramped(crew);
    return gwi_crew_finished(crew) && !*done ? start(search, crew->job.mode) : GW_OK;
}

// The device's state of a search, in host memory.
typedef struct snapshot {
    gwi_corner_slot *slot;
    gwi_place *places;
    uint32_t *costs;
    gwi_visit *visits;
    uint32_t corners, visit_room; // Both 0 after a look-up.
} snapshot;

static size_t carve_snapshot(snapshot *copy, void *block) {
    gwi_carver carver = {.base = block};
    copy->slot = gwi_carve(&carver, 1, sizeof(gwi_corner_slot));
    copy->places = gwi_carve(&carver, copy->corners, sizeof(gwi_place));
    copy->costs = gwi_carve(&carver, copy->corners, sizeof(uint32_t));
    copy->visits = gwi_carve(&carver, 2 * (size_t)copy->visit_room, sizeof(gwi_visit));
    return carver.bytes;
}

static gw_status show(const single *search, const snapshot *copy, float *costs, uint8_t *marks) {
    const gwi_corner_job *job = &search->crew.job;
    gwi_stream *stream = search->crew.stream;
    gwi_stream_copy(stream, copy->slot, job->slots, sizeof(gwi_corner_slot));
    gwi_stream_copy(stream, copy->places, job->graph.places, copy->corners * sizeof(gwi_place));
    gwi_stream_copy(stream, copy->costs, job->costs, copy->corners * sizeof(uint32_t));
    gwi_stream_copy(stream, copy->visits, job->visits,
                    2 * (size_t)copy->visit_room * sizeof(gwi_visit));
    GWI_TRY(gwi_stream_wait(stream));

    const gwi_corner_state shown = {copy->slot->arrival, copy->corners, copy->places, copy->costs};
    gwi_corners_show_costs(search->task, shown, costs, marks);
    if (copy->slot->phase != GWI_SEARCHING)
        return GW_OK;
    const gwi_corner_frontier *frontier = &copy->slot->frontier;
    for (uint32_t i = frontier->due_head; i != frontier->due_tail; i++)
        gwi_corners_show_visit(search->task, shown, copy->visits[i & (copy->visit_room - 1)],
                               marks);
    for (uint32_t i = 0; i < frontier->deferred_count; i++)
        gwi_corners_show_visit(search->task, shown, copy->visits[copy->visit_room + i], marks);
    return GW_OK;
}

static gw_status inspect(void *state, float *costs, uint8_t *marks) {
    const single *search = state;
    const gwi_crew *crew = &search->crew;
    if (crew->reported.tickets == 0) {
        const gwi_corner_state blank = {.arrival = gwi_direct_arrival(GWI_FAR, 0)};
        gwi_corners_show_costs(search->task, blank, costs, marks);
        return GW_OK;
    }
    const bool searched = crew->job.mode == GWI_SEARCH;
    snapshot copy = {.corners = searched ? crew->job.graph.count : 0,
                     .visit_room = searched ? crew->job.rooms[GWI_VISIT_LIST] : 0};
    void *block = NULL;
    GWI_TRY(
        gwi_device_alloc(crew->stream->device, GWI_PINNED, carve_snapshot(&copy, NULL), &block));
    carve_snapshot(&copy, block);
    const gw_status status = show(search, &copy, costs, marks);
    gwi_device_free(crew->stream->device, block);
    return status;
}

static gw_status route(void *state, bool waypoints, gwi_route *found) {
    const gwi_crew *crew = &((const single *)state)->crew;
    found->cost = GWI_NO_COST;
    if (*crew->host.answers >= GWI_FAR)
        return GW_OK;
    const gwi_corner_path path = *crew->host.paths;
    found->cost = *crew->host.answers;
    found->target = path.target;
    if (!waypoints)
        return GW_OK;
    gw_point *points = gwi_points_extend(&found->waypoints, path.count);
    if (!points)
        return GW_OUT_OF_MEMORY;
    gwi_corners_unwind(crew->job.pool + path.first, path.count, points);
    return GW_OK;
}

static void end(void *state) {
    single *search = state;
    gwi_crew_close(&search->crew);
    gwi_free(search);
}

static gw_status prepare(const gwi_call *call, size_t *bytes) {
    return gwi_corners_prepare(&gwi_device_corners, call, bytes);
}

static gwi_price price(const gwi_workload *workload) {
    return gwi_corners_price(&gwi_device_corners, workload);
}

const gwi_strategy gwi_corners = {
    .info = {.name = "corners",
             .summary = "the graph of obstacle corners, a warp to a query: unweighted maps",
             .needs_gpu = true,
             .uses_index = true},
    .check = gwi_corners_check,
    .begin = begin,
    .advance = advance,
    .inspect = inspect,
    .route = route,
    .end = end,
    .batch = gwi_corner_batch,
    .prepare = prepare,
    .price = price,
};
