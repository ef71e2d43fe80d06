// Sets a wave search up on the device, and takes it down.
#include "wave_search.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "kernels/waves/waves.h"
#include "lists.h"

// A wave costs the same for one cell as for thousands, so a narrow delta wastes waves; a wide one
// lets cells be expanded early, and then again. This many steps of the mean weight is the balance.
enum { DELTA_STEPS = 32 };

static uint64_t choose_delta(const gwi_setup *setup) {
    return setup->wave_delta ? setup->wave_delta
                             : (uint64_t)(setup->layer->average_step * DELTA_STEPS);
}

// Returns the size of the arrays that must start as zeros, which come first.
static size_t lay_out(gwi_layout *layout, gwi_waves *waves) {
    const size_t area = gwi_planes_area(&waves->planes);
    const size_t words = area / 32;
    waves->control = gwi_layout_add(layout, 1, sizeof *waves->control);
    waves->listed = gwi_layout_add(layout, GWI_WAVE_LISTS * words, sizeof *waves->listed);
    waves->targets = gwi_layout_add(layout, words, sizeof *waves->targets);
    const size_t zeros = layout->bytes;
    waves->lists = gwi_layout_add(layout, GWI_WAVE_LISTS * area, sizeof *waves->lists);
    return zeros;
}

static gw_status allocate(gwi_plane_run *run, gwi_wave_search *search) {
    gwi_device *device = run->stream->device;
    void *done = NULL;
    GWI_TRY(gwi_device_alloc(device, GWI_PINNED, sizeof *search->waves.done, &done));
    search->waves.done = done;
    gwi_layout layout = {0};
    const size_t zeros = lay_out(&layout, &search->waves);
    GWI_TRY(gwi_device_alloc(device, GWI_ON_DEVICE, layout.bytes, &search->block));
    run->device_bytes += layout.bytes;
    lay_out(&(gwi_layout){.base = search->block}, &search->waves);
    gwi_stream_fill(run->stream, search->block, 0, zeros);
    return GW_OK;
}

gw_status gwi_wave_begin_sized(gwi_plane_run *run, size_t size) {
    const gwi_wave_strategy *strategy = gwi_wave_strategy_of(run);
    gwi_wave_search *search = gwi_alloc_zeroed(run->setup->engine->allocator, 1, size);
    if (!search)
        return GW_OUT_OF_MEMORY;
    run->state = search;
    search->waves.planes = run->planes;
    search->waves.delta = choose_delta(run->setup);
    search->streams[0] = run->stream;
    for (size_t i = 1; i <= strategy->more_streams; i++)
        GWI_TRY(gwi_stream_acquire(run->stream->device, &search->streams[i]));
    if (strategy->uses_lists) {
        size_t bytes = 0;
        GWI_TRY(gwi_wave_lists(run->setup->layer, &search->waves.neighbours, &bytes));
        run->device_bytes += bytes;
    }
    GWI_TRY(allocate(run, search));
    gwi_waves_seed(run->stream, &search->waves);
    return GW_OK;
}

gw_status gwi_wave_begin(gwi_plane_run *run) {
    return gwi_wave_begin_sized(run, sizeof(gwi_wave_search));
}

gw_status gwi_wave_reside(gwi_plane_run *run, gwi_budget budget) {
    const gwi_wave_search *search = run->state;
    gwi_waves_run_resident(run->stream, &search->waves, budget.steps, budget.ms);
    return GW_OK;
}

void gwi_wave_mark(gwi_plane_run *run, uint8_t *marks) {
    const gwi_wave_search *search = run->state;
    gwi_waves_mark(run->stream, &search->waves, marks);
}

void gwi_wave_end(gwi_plane_run *run) {
    gwi_wave_search *search = run->state;
    if (!search)
        return;
    gwi_device *device = run->stream->device;
    for (size_t i = 1; i < GWI_COUNT(search->streams); i++)
        gwi_stream_release(search->streams[i]);
    gwi_device_free(device, search->block);
    gwi_device_free(device, search->waves.done);
    gwi_free(search);
    run->state = NULL;
}
