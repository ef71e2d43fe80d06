// One search in a plane, as a strategy.
#include "plane_search.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/device/stream.h"
#include "engine/platform/clock.h"
#include "engine/strategies/tiles/landmark_choice.h"
#include "plane_set.h"

// A plane is read out in bands of about this many cells, to bound the device memory that it takes.
enum { BAND_CELLS = 1 << 22 };

typedef struct search {
    const gwi_task *task;
    gwi_plane_set set;
} search;

static gw_status start(search *state, bool wide) {
    const gwi_task *task = state->task;
    gwi_plane_set *set = &state->set;
    GWI_TRY(gwi_plane_set_open(set, task, 1, wide));
    if (task->setup->strategy->uses_landmarks)
        set->run.planes.landmarks = gwi_choose_landmarks(task);
    memcpy(set->points, task->sources, task->source_count * sizeof(gw_point));
    if (task->target_count)
        memcpy(set->points + task->source_count, task->targets,
               task->target_count * sizeof(gw_point));
    return gwi_plane_set_start(set, 1);
}

gw_status gwi_plane_begin(const gwi_task *task, void **handle) {
    search *state = gwi_alloc(task->setup->engine->allocator, 1, sizeof *state);
    if (!state)
        return GW_OUT_OF_MEMORY;
    state->task = task;
    const gw_status status = start(state, false);
    if (status == GW_OK)
        *handle = state;
    else
        gwi_plane_end(state);
    return status;
}

gw_status gwi_plane_advance(void *handle, gwi_budget budget, bool *done) {
    search *state = handle;
    GWI_TRY(gwi_plane_set_advance(&state->set, budget, done));
    if (!*done || !gwi_plane_set_overflowed(&state->set, 0))
        return GW_OK;
    if (state->set.run.planes.wide)
        return gwi_fail_too_dear();
    *done = false;
    gwi_plane_set_close(&state->set);
    return start(state, true);
}

gw_status gwi_plane_route(void *handle, bool waypoints, gwi_route *route) {
    search *state = handle;
    const size_t first = route->waypoints.count;
    GWI_TRY(gwi_plane_set_trace(&state->set, waypoints, route));
    gwi_reverse_points(&route->waypoints, first);
    return GW_OK;
}

// Brings packed rows from the device to a window's, which may lie further apart.
static gw_status download_rows(const gwi_plane_set *set, bool on_device, void *to, size_t pitch,
                               const void *from, size_t width, size_t rows) {
    if (pitch == width && !on_device)
        return gwi_download(set->run.setup->engine, set->run.stream, to, from, width * rows);
    gwi_stream_copy_rows(set->run.stream, to, pitch, from, width, width, rows);
    return gwi_stream_wait(set->run.stream);
}

static gw_status read_out(const gwi_plane_set *set, const gwi_field_window *host) {
    gwi_stream *stream = set->run.stream;
    const gw_rect window = host->rect;
    const size_t width = (size_t)window.width;
    // A tight budget makes do with smaller bands.
    const size_t band_cells = GWI_MIN(gwi_device_available(stream->device) / 16, BAND_CELLS);
    const int32_t rows = GWI_MIN(GWI_MAX((int32_t)band_cells / window.width, 1), window.height);
    const size_t most = (size_t)rows * width;
    const size_t cost_bytes = host->costs ? sizeof(double) : host->float_costs ? sizeof(float) : 0;
    char *costs = host->costs ? (char *)host->costs : (char *)host->float_costs;
    void *staging = NULL;
    GWI_TRY(gwi_device_alloc(stream->device, GWI_ON_DEVICE, most * (cost_bytes + 1), &staging));

    gwi_export band = {window,
                       host->limit,
                       set->run.setup->layer->scale.unit,
                       host->base,
                       set->parents,
                       host->costs ? staging : NULL,
                       host->float_costs ? staging : NULL,
                       host->directions ? (uint8_t *)staging + most * cost_bytes : NULL};
    gw_status status = GW_OK;
    for (int32_t row = 0; row < window.height && status == GW_OK; row += rows) {
        band.window.y = window.y + row;
        band.window.height = GWI_MIN(rows, window.height - row);
        const size_t first = (size_t)row * host->pitch, height = (size_t)band.window.height;
        gwi_launch_export(stream, &set->run.planes, &band);
        if (costs)
            status = download_rows(set, host->on_device, costs + first * cost_bytes,
                                   host->pitch * cost_bytes, staging, width * cost_bytes, height);
        if (host->directions && status == GW_OK)
            status = download_rows(set, host->on_device, host->directions + first, host->pitch,
                                   band.directions, width, height);
    }
    gwi_device_free(stream->device, staging);
    return status;
}

gw_status gwi_plane_field(void *handle, const gwi_field_window *window) {
    const search *state = handle;
    const gwi_plane_set *set = &state->set;
    gwi_stream *stream = set->run.stream;
    gw_report *report = state->task->report;
    if (window->directions) {
        gwi_launch_parents(stream, &set->run.planes, set->parents);
        GWI_TRY(gwi_stream_wait(stream));
    }
    const double began = gwi_now_ms();
    GWI_TRY(read_out(set, window));
    report->copy_ms += gwi_now_ms() - began;
    report->launches += stream->launches;
    stream->launches = 0;
    return GW_OK;
}

gw_status gwi_plane_probe(void *handle, const gw_point *cells, size_t count, uint64_t *costs) {
    const gwi_plane_set *set = &((search *)handle)->set;
    gwi_stream *stream = set->run.stream;
    uint64_t *pinned = NULL;
    GWI_TRY(gwi_device_alloc(stream->device, GWI_PINNED, count * (sizeof *costs + sizeof *cells),
                             (void **)&pinned));
    gwi_launch_cost_reading(stream, &set->run.planes,
                            memcpy(pinned + count, cells, count * sizeof *cells), (uint32_t)count,
                            pinned);
    const gw_status status = gwi_stream_wait(stream);
    if (status == GW_OK)
        memcpy(costs, pinned, count * sizeof *costs);
    gwi_device_free(stream->device, pinned);
    return status;
}

// The marks borrow the parents' array, which holds nothing between traces.
gw_status gwi_plane_inspect(void *handle, float *costs, uint8_t *marks) {
    gwi_plane_set *set = &((search *)handle)->set;
    gwi_stream *stream = set->run.stream;
    const gw_rect whole = {0, 0, set->run.planes.width, set->run.planes.height};
    const size_t cells = (size_t)whole.width * (size_t)whole.height;
    const uint64_t launches = stream->launches;
    gwi_stream_fill(stream, set->parents, 0, cells);
    set->solver->mark(&set->run, set->parents);
    GWI_TRY(gwi_download(set->run.setup->engine, stream, marks, set->parents, cells));
    const gw_status status = read_out(
        set, &(gwi_field_window){whole, (size_t)whole.width, GWI_NO_COST, .float_costs = costs});
    stream->launches = launches;
    return status;
}

void gwi_plane_end(void *handle) {
    search *state = handle;
    gwi_plane_set_close(&state->set);
    gwi_free(state);
}
