#include "gpu/corner_crew.h"

#include <math.h>
#include <stdatomic.h>

static const size_t MOST_WORKSPACE = (size_t)3 << 29; // For all the crews of one call.
static const uint32_t LARGEST_ROOM = 1U << 31;

// ---- List lengths. They start at what most maps need, and a layer remembers when it needed more.

enum { POOL_PER_ROW = GWI_WARP_LISTS };

typedef struct gwi_list_rooms {
    atomic_uint rooms[GWI_WARP_LISTS + 1];
} gwi_list_rooms;

static uint32_t power_of_two_above(double count) {
    uint32_t power = 1;
    while (power <= count && power < LARGEST_ROOM)
        power *= 2;
    return power;
}

static gw_status guess_rooms(gwi_layer *layer, void *context, void **index) {
    (void)context;
    gwi_list_rooms *guess = gwi_alloc(gwi_engine_heap(layer->engine), 1, sizeof *guess);
    if (!guess)
        return GW_OUT_OF_MEMORY;
    const double corners = (double)layer->census.corners;
    const double across = sqrt(corners) + 4;
    atomic_init(&guess->rooms[GWI_LINK_LIST], power_of_two_above(fmin(corners, 500)));
    atomic_init(&guess->rooms[GWI_VISIT_LIST], power_of_two_above(fmin(corners + 32, 14 * across)));
    atomic_init(&guess->rooms[GWI_TRAIL_LIST], power_of_two_above(8 * across));
    atomic_init(&guess->rooms[POOL_PER_ROW], power_of_two_above(across));
    *index = guess;
    return GW_OK;
}

static void forget_rooms(gw_engine *engine, void *index) {
    (void)engine;
    gwi_free(index);
}

static const gwi_index_kind list_rooms = {guess_rooms, forget_rooms};

static void learn(atomic_uint *room, double need) {
    const uint32_t wanted = power_of_two_above(need);
    uint32_t known = atomic_load(room);
    while (known < wanted && !atomic_compare_exchange_weak(room, &known, wanted)) {
    }
}

bool gwi_crew_cramped(const gwi_crew *crew) {
    const gwi_corner_tally *tally = crew->host.tally;
    bool cramped = tally->pooled > crew->job.pool_room;
    if (cramped)
        learn(&crew->learnt->rooms[POOL_PER_ROW], (double)tally->pooled / crew->job.rows);
    for (int list = 0; list < GWI_WARP_LISTS; list++) {
        if (tally->needs[list])
            learn(&crew->learnt->rooms[list], tally->needs[list]);
        cramped |= tally->needs[list] != 0;
    }
    return cramped;
}

// A pool takes 16 MiB, or up to 128 MiB if paths are so long that too few warps would have work.
static uint32_t rows_to_a_pool(uint32_t per_row) {
    const uint32_t usual = (1U << 22) / per_row;
    const uint32_t most = (1U << 25) / per_row;
    return GWI_MAX(GWI_MAX(usual, GWI_MIN(most, 1024)), 1);
}

gw_status gwi_crew_rows_with_paths(gwi_layer *layer, uint32_t *rows) {
    void *learnt = NULL;
    GWI_TRY(gwi_layer_index(layer, &list_rooms, NULL, &learnt));
    *rows = rows_to_a_pool(atomic_load(&((gwi_list_rooms *)learnt)->rooms[POOL_PER_ROW]));
    return GW_OK;
}

// ---- Memory

static gwi_exchange carve_exchange(const gwi_crew_order *order, gwi_carver *carver) {
    const size_t rows = order->mode == GWI_FLOOD ? 0 : order->rows;
    const size_t ends = rows * (1 + (size_t)order->targets_per_row);
    const size_t words = (ends + 1) / 2 * 2; // The tally holds 64-bit counts.
    const size_t bytes =
        words * sizeof(gwi_place) + sizeof(gwi_corner_tally) +
        rows * (sizeof(uint32_t) + (order->waypoints ? sizeof(gwi_corner_path) : 0));
    gwi_exchange exchange = {.ends = gwi_carve(carver, bytes, 1), .bytes = bytes};
    if (exchange.ends) {
        exchange.tally = (gwi_corner_tally *)(exchange.ends + words);
        exchange.answers = (uint32_t *)(exchange.tally + 1);
        exchange.paths = order->waypoints ? (gwi_corner_path *)(exchange.answers + rows) : NULL;
    }
    return exchange;
}

static size_t carve_pinned(gwi_crew *crew) {
    gwi_carver carver = {.base = crew->pinned_block};
    crew->host = carve_exchange(&crew->order, &carver);
    crew->job.pool = gwi_carve(&carver, crew->job.pool_room, sizeof(gwi_place));
    return carver.bytes;
}

static size_t carve_device(gwi_crew *crew) {
    gwi_corner_job *job = &crew->job;
    gwi_carver carver = {.base = crew->device_block};
    const gwi_exchange exchange = carve_exchange(&crew->order, &carver);
    job->ends = exchange.ends;
    job->tally = exchange.tally;
    job->answers = exchange.answers;
    job->paths = exchange.paths;

    const size_t warps = job->warps;
    const size_t linkers = job->mode != GWI_FLOOD ? warps : 0;
    const size_t visitors = job->mode != GWI_LOOK_UP ? warps : 0;
    const size_t searchers = job->mode == GWI_SEARCH ? warps : 0;
    const size_t tracers = crew->order.waypoints ? warps : 0;
    job->slots = gwi_carve(&carver, warps, sizeof(gwi_corner_slot));
    job->links = gwi_carve(&carver, 2 * linkers * job->rooms[GWI_LINK_LIST], sizeof(gwi_link));
    job->visits = gwi_carve(&carver, 2 * visitors * job->rooms[GWI_VISIT_LIST], sizeof(gwi_visit));
    job->trails = gwi_carve(&carver, tracers * job->rooms[GWI_TRAIL_LIST], sizeof(gwi_place));
    job->costs =
        gwi_carve(&carver, searchers * gwi_corner_cost_room(&job->graph), sizeof(uint32_t));
    job->touched = gwi_carve(&carver, searchers * job->touched_room, sizeof(uint32_t));
    return carver.bytes;
}

static uint32_t choose_warps(gwi_crew *crew) {
    const gwi_crew_order *order = &crew->order;
    const size_t room = GWI_MIN(gwi_device_room(crew->stream->device) / 2, MOST_WORKSPACE);
    crew->job.warps = 0;
    const size_t shared = carve_device(crew);
    crew->job.warps = 32; // Enough that the padding of the arrays does not count.
    const size_t affordable = room / order->crews / ((carve_device(crew) - shared) / 32);
    // Look-ups need little memory, so any one crew can fill the device while the rest are refilled.
    const uint32_t sharers = order->mode == GWI_LOOK_UP ? 1 : order->crews;
    const uint32_t resident = gwi_corner_resident_warps(crew->stream, order->mode) / sharers;
    return (uint32_t)GWI_MAX(GWI_MIN(affordable, GWI_MIN(resident, order->rows)), 1);
}

static gw_status allocate(gwi_crew *crew, uint32_t pool_per_row) {
    gwi_device *device = crew->stream->device;
    // Few rows do not average out, so the pool can always take the longest path of one.
    const uint32_t longest = crew->order.waypoints ? crew->job.rooms[GWI_TRAIL_LIST] : 0;
    crew->job.pool_room = GWI_MAX(crew->order.rows * pool_per_row, longest);
    crew->device_bytes = carve_device(crew);
    GWI_TRY(gwi_device_alloc(device, GWI_ON_DEVICE, crew->device_bytes, &crew->device_block));
    const gw_status status =
        gwi_device_alloc(device, GWI_PINNED, carve_pinned(crew), &crew->pinned_block);
    if (status != GW_OK) {
        gwi_device_free(device, crew->device_block);
        crew->device_block = NULL;
    }
    return status;
}

gw_status gwi_crew_open(gwi_crew *crew, gwi_crew_order order) {
    const gwi_corner_index *index = order.index;
    *crew = (gwi_crew){
        .order = order,
        .job = {.graph = index->graph,
                .guide = index->guide,
                .mode = order.mode,
                .targets_per_row = order.targets_per_row,
                .bound = order.mode == GWI_FLOOD ? UINT32_MAX : gwi_corners_bound(order.call),
                .touched_room = index->graph.count / 16}};
    gwi_corner_job *job = &crew->job;
    void *learnt = NULL;
    GWI_TRY(gwi_layer_index(order.call->layer, &list_rooms, NULL, &learnt));
    GWI_TRY(gwi_stream_acquire(gwi_engine_device(order.call->engine), &crew->stream));
    crew->learnt = learnt;
    for (int list = 0; list < GWI_WARP_LISTS; list++)
        job->rooms[list] = atomic_load(&crew->learnt->rooms[list]);
    const uint32_t per_row = order.waypoints ? atomic_load(&crew->learnt->rooms[POOL_PER_ROW]) : 0;
    if (order.waypoints)
        crew->order.rows = GWI_MIN(order.rows, rows_to_a_pool(per_row));
    job->warps = choose_warps(crew);

    gw_status status = allocate(crew, per_row);
    while (status == GW_OUT_OF_MEMORY && (job->warps > 1 || crew->order.rows > 1)) {
        job->warps = (job->warps + 1) / 2;
        crew->order.rows = (crew->order.rows + 1) / 2;
        status = allocate(crew, per_row);
    }
    GWI_TRY(status);
    carve_device(crew);
    carve_pinned(crew);
    // Rows without an answer are copied back with the rest.
    gwi_stream_fill(crew->stream, crew->device_block, 0, crew->host.bytes);
    gwi_stream_fill(crew->stream, job->slots, 0, job->warps * sizeof(gwi_corner_slot));
    if (order.mode == GWI_SEARCH)
        gwi_stream_fill(crew->stream, job->costs, GWI_FAR_BYTE,
                        job->warps * gwi_corner_cost_room(&job->graph) * sizeof(uint32_t));
    return GW_OK;
}

void gwi_crew_close(gwi_crew *crew) {
    if (crew->stream) {
        gwi_device *device = crew->stream->device;
        gwi_stream_release(crew->stream);
        gwi_device_free(device, crew->device_block);
        gwi_device_free(device, crew->pinned_block);
    }
    *crew = (gwi_crew){0};
}

// ---- Work

static size_t bytes_before(const gwi_exchange *exchange, const void *part) {
    return (size_t)((const char *)part - (const char *)exchange->ends);
}

void gwi_crew_send(gwi_crew *crew, uint32_t rows) {
    crew->job.rows = rows;
    *crew->host.tally = crew->reported = (gwi_corner_tally){0};
    gwi_stream_copy(crew->stream, crew->device_block, crew->host.ends,
                    bytes_before(&crew->host, crew->host.answers));
}

void gwi_crew_launch(gwi_crew *crew, gwi_budget budget) {
    crew->job.steps = budget.steps;
    crew->job.nanoseconds = (uint64_t)(fmin(budget.ms, 1e9) * 1e6);
    gwi_launch_corner_rows(crew->stream, &crew->job);
    gwi_stream_copy(crew->stream, crew->host.tally, crew->job.tally,
                    crew->host.bytes - bytes_before(&crew->host, crew->host.tally));
    crew->running = true;
}

gw_status gwi_crew_wait(gwi_crew *crew, gw_report *report) {
    GWI_TRY(gwi_stream_wait(crew->stream));
    crew->running = false;
    const gwi_corner_tally *tally = crew->host.tally;
    if (report) {
        report->launches++;
        report->expanded += tally->expanded - crew->reported.expanded;
        report->steps += tally->steps - crew->reported.steps;
    }
    crew->reported = *tally;
    return tally->overflowed ? gwi_corners_too_long(crew->order.call) : GW_OK;
}
