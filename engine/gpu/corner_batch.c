// Sends a batch through the corner kernels in chunks. Crews take the chunks in turn, so that while
// the device works on some, the host packs the next and unpacks the last. A chunk's copies and
// launch are queued together, depth first, which is quicker than queueing each stage for all the
// crews.
#include "gpu/corner_crew.h"

#include <math.h>

enum {
    MOST_CREWS = 3,
    // A chunk must outlast the calls that queue it, and give each warp enough rows to even out.
    LOOK_UP_ROWS = 8192,
    SEARCH_ROWS = 32768,
    // One thread unpacks this many waypoints in the time that the others take to wake.
    LEAST_SHARED_WAYPOINTS = 1 << 17,
    WAYPOINTS_PER_SHARE = 1 << 13
};

typedef struct pipeline {
    const gwi_batch_task *task;
    gwi_crew_order order;
    gwi_crew crews[MOST_CREWS];
    size_t crew_count;
    size_t sent, collected; // Rows.
} pipeline;

// A look-up is quicker than a look at the host's cells, so the device screens those pairs. Region
// labels can save a search from filling a whole region.
static gw_outcome screen(const pipeline *pipe, gw_pair pair) {
    gwi_layer *layer = pipe->task->call->layer;
    if (pipe->order.mode == GWI_SEARCH)
        return gwi_layer_screen(layer, pair);
    const bool inside =
        gwi_layer_contains(layer, pair.start) && gwi_layer_contains(layer, pair.goal);
    return inside ? GW_FOUND : GW_OUTSIDE_MAP;
}

static uint32_t pack(pipeline *pipe, gwi_crew *crew) {
    const uint32_t rows = (uint32_t)GWI_MIN(crew->order.rows, pipe->task->count - pipe->sent);
    const gw_pair *pairs = pipe->task->pairs + pipe->sent;
    gwi_place *ends = crew->host.ends;
    for (size_t i = 0; i < rows; i++) {
        const gw_pair pair = pairs[i];
        const gw_outcome outcome = screen(pipe, pair);
        ends[2 * i] = outcome == GW_FOUND ? gwi_place_at(pair.start.x, pair.start.y) : GWI_NOWHERE;
        ends[2 * i + 1] = outcome == GW_FOUND ? gwi_place_at(pair.goal.x, pair.goal.y) : outcome;
    }
    pipe->sent += rows;
    return rows;
}

static void issue(pipeline *pipe, gwi_crew *crew) {
    gwi_crew_send(crew, pack(pipe, crew));
    gwi_crew_launch(crew, gwi_full_budget(pipe->task->call));
}

// Waits for one crew's chunk. If that takes several launches, the others are kept going too.
static gw_status await(pipeline *pipe, size_t first) {
    const gwi_batch_task *task = pipe->task;
    for (size_t turn = first; !gwi_crew_finished(&pipe->crews[first]); turn++) {
        gwi_crew *crew = &pipe->crews[turn % pipe->crew_count];
        if (!crew->running)
            continue;
        GWI_TRY(gwi_crew_wait(crew, task->report));
        GWI_TRY(gwi_call_check(task->call));
        if (!gwi_crew_finished(crew))
            gwi_crew_launch(crew, gwi_full_budget(task->call));
    }
    return GW_OK;
}

typedef struct unpacking {
    const gwi_batch_task *task;
    const gwi_crew *crew;
    size_t first_row, shares;
} unpacking;

static gw_status unpack_paths(void *context, size_t share, size_t worker) {
    (void)worker;
    const unpacking *work = context;
    const gwi_batch_task *task = work->task;
    const gwi_exchange *host = &work->crew->host;
    const size_t rows = work->crew->job.rows;
    for (size_t i = rows * share / work->shares; i < rows * (share + 1) / work->shares; i++) {
        if (host->answers[i] >= GWI_FAR)
            continue;
        const size_t row = work->first_row + i;
        const gwi_corner_path path = host->paths[i];
        task->costs[row] = gwi_corners_exact_cost(host->answers[i], path.diagonal_steps);
        gwi_corners_unwind(work->crew->job.pool + path.first, path.count,
                           task->waypoints->items + task->offsets[row]);
    }
    return GW_OK;
}

static gw_status unpack(pipeline *pipe, const gwi_crew *crew) {
    const gwi_batch_task *task = pipe->task;
    const size_t first = pipe->collected;
    const size_t rows = crew->job.rows;
    const uint32_t *answers = crew->host.answers;
    uint8_t *outcomes = task->outcomes + first;
    double *costs = task->costs + first;
    for (size_t i = 0; i < rows; i++) {
        const bool found = answers[i] < GWI_FAR;
        outcomes[i] = (uint8_t)(found ? GW_FOUND : answers[i] - GWI_FAR);
        costs[i] = found ? (double)answers[i] / GWI_STRAIGHT : INFINITY;
    }
    pipe->collected += rows;
    if (!task->offsets)
        return GW_OK;

    size_t *offsets = task->offsets + first;
    offsets[0] = task->waypoints->count;
    for (size_t i = 0; i < rows; i++)
        offsets[i + 1] = offsets[i] + (answers[i] < GWI_FAR ? crew->host.paths[i].count : 0);
    const size_t added = offsets[rows] - offsets[0];
    if (added == 0)
        return GW_OK;
    if (!gwi_points_extend(task->waypoints, added))
        return GW_OUT_OF_MEMORY;
    unpacking work = {task, crew, first,
                      added < LEAST_SHARED_WAYPOINTS ? 1 : added / WAYPOINTS_PER_SHARE};
    return gwi_parallel(task->call->engine, work.shares, unpack_paths, &work);
}

// Opens crews as the rows need them, and makes do with fewer if memory runs out.
static gw_status start_crews(pipeline *pipe) {
    while (pipe->crew_count < pipe->order.crews && pipe->sent < pipe->task->count) {
        gwi_crew *crew = &pipe->crews[pipe->crew_count];
        const gw_status status = gwi_crew_open(crew, pipe->order);
        if (status != GW_OK)
            return status == GW_OUT_OF_MEMORY && pipe->crew_count > 0 ? GW_OK : status;
        pipe->crew_count++;
        pipe->task->report->device_bytes += crew->device_bytes;
        issue(pipe, crew);
    }
    return GW_OK;
}

// Even chunks, since a short last one would be copied whole.
static gw_status plan_chunks(pipeline *pipe, const gwi_corner_index *index) {
    const gwi_batch_task *task = pipe->task;
    const bool table = index->guide.kind == GWI_TABLE_GUIDE;
    uint32_t most = UINT32_MAX;
    if (task->offsets)
        GWI_TRY(gwi_crew_rows_with_paths(task->call->layer, &most));
    const size_t rows = task->count - pipe->sent;
    // Larger chunks save calls, once there are enough of them to overlap.
    const uint32_t look_ups =
        rows > (size_t)2 * MOST_CREWS * LOOK_UP_ROWS ? 2 * LOOK_UP_ROWS : LOOK_UP_ROWS;
    most = GWI_MIN(most, table ? look_ups : SEARCH_ROWS);
    const size_t chunks = (rows + most - 1) / most;
    pipe->order = (gwi_crew_order){.call = task->call,
                                   .index = index,
                                   .mode = table ? GWI_LOOK_UP : GWI_SEARCH,
                                   .rows = (uint32_t)((rows + chunks - 1) / chunks),
                                   .targets_per_row = 1,
                                   .crews = (uint32_t)GWI_MIN(chunks, MOST_CREWS),
                                   .waypoints = task->offsets != NULL};
    return GW_OK;
}

// Stops early, with no failure, at a chunk that needs longer lists.
static gw_status run(pipeline *pipe, const gwi_corner_index *index) {
    GWI_TRY(plan_chunks(pipe, index));
    GWI_TRY(start_crews(pipe));
    for (size_t turn = 0; pipe->collected < pipe->task->count; turn++) {
        gwi_crew *crew = &pipe->crews[turn % pipe->crew_count];
        GWI_TRY(await(pipe, turn % pipe->crew_count));
        if (gwi_crew_cramped(crew))
            break;
        GWI_TRY(unpack(pipe, crew));
        if (pipe->sent < pipe->task->count)
            issue(pipe, crew);
    }
    return GW_OK;
}

gw_status gwi_corner_batch(const gwi_batch_task *task) {
    const gwi_corner_index *index = NULL;
    GWI_TRY(gwi_corners_plan(&gwi_device_corners, task->call, task, &index));
    gw_status status = GW_OK;
    for (size_t done = 0; done < task->count && status == GW_OK;) {
        pipeline pipe = {.task = task, .sent = done, .collected = done};
        task->report->device_bytes = gwi_corner_resident_bytes(task->call, index);
        status = run(&pipe, index);
        for (size_t i = 0; i < MOST_CREWS; i++)
            gwi_crew_close(&pipe.crews[i]);
        done = pipe.collected;
    }
    return status;
}
