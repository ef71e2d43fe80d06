// Runs the wave search with a user's evaluation. The host waits for each wave's selection, so that
// the plugin knows how many cells it has, and is never called for a wave with none.
#include "gridwave/plugin.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/platform/clock.h"
#include "kernels/waves/plugin.h"
#include "kernels/waves/waves.h"
#include "waves.h"

#include <assert.h>

static_assert(GW_STRAIGHT_LENGTH == GWI_STRAIGHT && GW_DIAGONAL_LENGTH == GWI_DIAGONAL,
              "plugins must add the integers that the engine does");

enum { LONGEST_NAME = 63 };

// A plugin as the engine lists it.
typedef struct listed_plugin {
    gwi_strategy strategy;
    gw_plugin plugin;
    char strings[]; // The name, then the summary.
} listed_plugin;

// ---- Searching

typedef struct plugin_search {
    gwi_wave_search search;
    gwi_selection selection;
    void *block;
    uint32_t *count; // The selection's, in pinned memory.
} plugin_search;

static size_t plane_bytes(const gwi_planes *planes) {
    return gwi_planes_area(planes) * gwi_cost_bytes(planes);
}

static void lay_out(gwi_layout *layout, const gwi_planes *planes, gwi_selection *selection) {
    selection->count = gwi_layout_add(layout, 1, sizeof *selection->count);
    selection->cells = gwi_layout_add(layout, gwi_planes_area(planes), sizeof *selection->cells);
    selection->known = gwi_layout_add(layout, 1, plane_bytes(planes));
}

static gw_status begin(gwi_plane_run *run) {
    GWI_TRY(gwi_wave_begin_sized(run, sizeof(plugin_search)));
    plugin_search *state = run->state;
    const gwi_planes *planes = &run->planes;
    gwi_device *device = run->stream->device;
    void *count = NULL;
    GWI_TRY(gwi_device_alloc(device, GWI_PINNED, sizeof *state->count, &count));
    state->count = count;
    gwi_layout layout = {0};
    lay_out(&layout, planes, &state->selection);
    GWI_TRY(gwi_device_alloc(device, GWI_ON_DEVICE, layout.bytes, &state->block));
    run->device_bytes += layout.bytes;
    lay_out(&(gwi_layout){.base = state->block}, planes, &state->selection);
    gwi_stream_copy(run->stream, state->selection.known, planes->costs, plane_bytes(planes));
    return GW_OK;
}

static gw_status evaluate(gwi_plane_run *run) {
    const plugin_search *state = run->state;
    const listed_plugin *listed = (const listed_plugin *)run->setup->strategy;
    const gwi_planes *planes = &run->planes;
    const gw_wave wave = {
        .size = sizeof wave,
        .stream = run->stream->queue.stream,
        .gpu_index = run->stream->queue.gpu->index,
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
    const gwi_gpu *gpu = run->stream->queue.gpu;
    gwi_caller caller;
    GWI_TRY(gwi_device_note(run->stream->device, gwi_driver_enter(gpu, &caller)));
    const gw_status status = listed->plugin.evaluate(&wave, listed->plugin.context);
    gwi_driver_leave(gpu, caller);
    if (status == GW_OK)
        return GW_OK;
    // It may have queued work before it failed, on memory that is about to be freed.
    GWI_TRY(gwi_stream_wait(run->stream));
    const char *name = listed->strategy.info.name;
    if (!gw_status_name(status))
        return gwi_fail(GW_BAD_ARGUMENT, "the plugin %s returned %d, which is not a gw_status",
                        name, (int)status);
    return gwi_fail(status, "the plugin %s failed with %s", name, gw_status_name(status));
}

static unsigned phase_of(const plugin_search *state) {
    return (unsigned)(state->search.queued % GWI_WAVE_PHASES);
}

static gw_status run_wave(gwi_plane_run *run) {
    plugin_search *state = run->state;
    gwi_stream *stream = run->stream;
    gwi_stream_fill(stream, state->selection.count, 0, sizeof *state->count);
    gwi_waves_select(stream, &state->search.waves, phase_of(state), &state->selection);
    gwi_stream_copy(stream, state->count, state->selection.count, sizeof *state->count);
    GWI_TRY(gwi_stream_wait(stream));
    if (*state->count > 0) {
        GWI_TRY(evaluate(run));
        gwi_waves_collect(stream, &state->search.waves, phase_of(state), &state->selection);
    }
    state->search.queued++;
    return GW_OK;
}

static gw_status advance(gwi_plane_run *run, gwi_budget budget) {
    plugin_search *state = run->state;
    const double deadline = gwi_now_ms() + budget.ms;
    do {
        GWI_TRY(run_wave(run));
    } while (*state->count > 0 && --budget.steps > 0 && gwi_now_ms() < deadline);
    gwi_waves_report(run->stream, &state->search.waves, phase_of(state));
    return GW_OK;
}

static void end(gwi_plane_run *run) {
    const plugin_search *state = run->state;
    if (state) {
        gwi_device_free(run->stream->device, state->block);
        gwi_device_free(run->stream->device, state->count);
    }
    gwi_wave_end(run);
}

static const gwi_wave_strategy waves = {
    .solver = {.begin = begin, .advance = advance, .mark = gwi_wave_mark, .end = end},
};

// ---- Adding one to an engine

// Names go into command lines, lists joined by commas, and file names.
static gw_status check_name(const char *name) {
    const size_t length =
        strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_");
    if (length == 0 || length > LONGEST_NAME || name[length] != '\0')
        return gwi_fail(GW_BAD_ARGUMENT, "a plugin's name must be 1 to %d letters, digits, - and _",
                        LONGEST_NAME);
    return GW_OK;
}

static listed_plugin *make_strategy(gwi_allocator *allocator, const gw_plugin *plugin) {
    const char *summary = plugin->summary ? plugin->summary : "a plugin";
    const size_t name_bytes = strlen(plugin->name) + 1;
    const size_t summary_length = strcspn(summary, "\r\n");
    listed_plugin *made =
        gwi_alloc_zeroed(allocator, 1, sizeof *made + name_bytes + summary_length + 1);
    if (!made)
        return NULL;
    made->plugin = (gw_plugin){.evaluate = plugin->evaluate, .context = plugin->context};
    made->strategy = (gwi_strategy){GWI_WAVE_ENTRY(NULL, NULL), .variant = &waves};
    made->strategy.info.name = memcpy(made->strings, plugin->name, name_bytes);
    made->strategy.info.summary = memcpy(made->strings + name_bytes, summary, summary_length);
    return made;
}

gw_status gw_engine_add_plugin(gw_engine *engine, const gw_plugin *plugin) {
    GWI_REQUIRE(engine);
    GWI_REQUIRE(plugin);
    gw_plugin ours;
    GWI_TRY(gwi_read_options(&ours, sizeof ours, plugin, "gw_plugin"));
    if (!ours.name || !ours.evaluate)
        return gwi_fail(GW_BAD_ARGUMENT, "this plugin has no %s",
                        ours.name ? "evaluate function" : "name");
    GWI_TRY(check_name(ours.name));
    listed_plugin *made = make_strategy(engine->allocator, &ours);
    if (!made)
        return GW_OUT_OF_MEMORY;
    const gw_status status = gwi_add_strategy(engine, &made->strategy);
    if (status != GW_OK)
        gwi_free(made);
    return status;
}
