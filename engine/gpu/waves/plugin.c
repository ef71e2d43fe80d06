// Runs the wave search with a user's evaluation. The host waits for each wave's selection, so that
// the plugin knows how many cells it has, and is never called for a wave with none.
#include "plugin_strategy.h"
#include "wave_search.h"

typedef struct plugin_search {
    gwi_wave_search search;
    gwi_selection selection;
    void *block;
    uint32_t *count; // The selection's, in pinned memory.
} plugin_search;

static size_t plane_bytes(const gwi_planes *planes) {
    return gwi_planes_area(planes) * gwi_cost_bytes(planes);
}

static void carve(gwi_carver *carver, const gwi_planes *planes, gwi_selection *selection) {
    selection->count = gwi_carve(carver, 1, sizeof *selection->count);
    selection->cells = gwi_carve(carver, gwi_planes_area(planes), sizeof *selection->cells);
    selection->known = gwi_carve(carver, 1, plane_bytes(planes));
}

static gw_status begin(gwi_filling *filling) {
    GWI_TRY(gwi_wave_begin_sized(filling, sizeof(plugin_search)));
    plugin_search *state = filling->state;
    const gwi_planes *planes = &filling->planes;
    gwi_device *device = filling->stream->device;
    void *count = NULL;
    GWI_TRY(gwi_device_alloc(device, GWI_PINNED, sizeof *state->count, &count));
    state->count = count;
    gwi_carver carver = {0};
    carve(&carver, planes, &state->selection);
    GWI_TRY(gwi_device_alloc(device, GWI_ON_DEVICE, carver.bytes, &state->block));
    filling->device_bytes += carver.bytes;
    carve(&(gwi_carver){.base = state->block}, planes, &state->selection);
    gwi_stream_copy(filling->stream, state->selection.known, planes->costs, plane_bytes(planes));
    return GW_OK;
}

static gw_status evaluate(gwi_filling *filling) {
    const plugin_search *state = filling->state;
    const gwi_plugin_strategy *listed = (const gwi_plugin_strategy *)filling->call->strategy;
    const gwi_planes *planes = &filling->planes;
    const gw_wave wave = {
        .size = sizeof wave,
        .stream = filling->stream->queue.stream,
        .gpu_index = filling->stream->queue.gpu->index,
        .width = planes->width,
        .height = planes->height,
        .pitch = planes->pitch,
        .cells = planes->cells,
        .costs = planes->costs,
        .frontier = state->selection.cells,
        .frontier_count = *state->count,
        .wide = planes->wide,
        .backward = planes->backward,
    };
    const gw_status status = listed->plugin.evaluate(&wave, listed->plugin.context);
    if (status == GW_OK)
        return GW_OK;
    // It may have queued work before it failed, on memory that is about to be freed.
    GWI_TRY(gwi_stream_wait(filling->stream));
    const char *name = listed->strategy.info.name;
    if (!gw_status_name(status))
        return gwi_fail(GW_BAD_ARGUMENT, "the plugin %s returned %d, which is not a gw_status",
                        name, (int)status);
    return gwi_fail(status, "the plugin %s failed with %s", name, gw_status_name(status));
}

static unsigned phase_of(const plugin_search *state) {
    return (unsigned)(state->search.queued % GWI_WAVE_PHASES);
}

static gw_status run_wave(gwi_filling *filling) {
    plugin_search *state = filling->state;
    gwi_stream *stream = filling->stream;
    gwi_stream_fill(stream, state->selection.count, 0, sizeof *state->count);
    gwi_waves_select(stream, &state->search.waves, phase_of(state), &state->selection);
    gwi_stream_copy(stream, state->count, state->selection.count, sizeof *state->count);
    GWI_TRY(gwi_stream_wait(stream));
    if (*state->count > 0) {
        GWI_TRY(evaluate(filling));
        gwi_waves_collect(stream, &state->search.waves, phase_of(state), &state->selection);
    }
    state->search.queued++;
    return GW_OK;
}

static gw_status advance(gwi_filling *filling, gwi_budget budget) {
    plugin_search *state = filling->state;
    const double deadline = gwi_now_ms() + budget.ms;
    do {
        GWI_TRY(run_wave(filling));
    } while (*state->count > 0 && --budget.steps > 0 && gwi_now_ms() < deadline);
    gwi_waves_report(filling->stream, &state->search.waves, phase_of(state));
    return GW_OK;
}

static void end(gwi_filling *filling) {
    const plugin_search *state = filling->state;
    if (state) {
        gwi_device_free(filling->stream->device, state->block);
        gwi_device_free(filling->stream->device, state->count);
    }
    gwi_wave_end(filling);
}

static const gwi_wave_strategy waves = {
    .filler = {.begin = begin, .advance = advance, .mark = gwi_wave_mark, .end = end},
};

const gwi_strategy gwi_plugin_template = {
    .info = GWI_WAVE_INFO(NULL, NULL),
    .variant = &waves,
    GWI_PLANE_FUNCTIONS,
};
