// Sets a wave search up on the device, and takes it down.
#include "wave_search.h"

#include "engine.h"

// A wave costs the same for one cell as for thousands, so a narrow delta wastes waves; a wide one
// lets cells be expanded early, and then again. This many steps of the mean weight is the balance.
enum { DELTA_STEPS = 32 };

static uint64_t choose_delta(const gwi_call *call) {
    return call->wave_delta ? call->wave_delta
                            : (uint64_t)(call->layer->mean_weight * DELTA_STEPS * GWI_STRAIGHT);
}

// Returns the size of the arrays that must start as zeros, which come first.
static size_t carve(gwi_carver *carver, gwi_waves *waves) {
    const size_t area = gwi_planes_area(&waves->planes);
    const size_t words = area / 32;
    waves->control = gwi_carve(carver, 1, sizeof *waves->control);
    waves->listed = gwi_carve(carver, GWI_WAVE_LISTS * words, sizeof *waves->listed);
    waves->targets = gwi_carve(carver, words, sizeof *waves->targets);
    const size_t zeros = carver->bytes;
    waves->lists = gwi_carve(carver, GWI_WAVE_LISTS * area, sizeof *waves->lists);
    return zeros;
}

static gw_status allocate(gwi_filling *filling, gwi_wave_search *search) {
    gwi_device *device = filling->stream->device;
    void *done = NULL;
    GWI_TRY(gwi_device_alloc(device, GWI_PINNED, sizeof *search->waves.done, &done));
    search->waves.done = done;
    gwi_carver carver = {0};
    const size_t zeros = carve(&carver, &search->waves);
    GWI_TRY(gwi_device_alloc(device, GWI_ON_DEVICE, carver.bytes, &search->block));
    filling->device_bytes += carver.bytes;
    carve(&(gwi_carver){.base = search->block}, &search->waves);
    gwi_stream_fill(filling->stream, search->block, 0, zeros);
    return GW_OK;
}

gw_status gwi_wave_begin_sized(gwi_filling *filling, size_t size) {
    const gwi_wave_strategy *strategy = gwi_wave_strategy_of(filling);
    gwi_wave_search *search = gwi_alloc_zeroed(gwi_engine_heap(filling->call->engine), 1, size);
    if (!search)
        return GW_OUT_OF_MEMORY;
    filling->state = search;
    search->waves.planes = filling->planes;
    search->waves.delta = choose_delta(filling->call);
    search->streams[0] = filling->stream;
    for (size_t i = 1; i <= strategy->more_streams; i++)
        GWI_TRY(gwi_stream_acquire(filling->stream->device, &search->streams[i]));
    if (strategy->uses_lists) {
        size_t bytes = 0;
        GWI_TRY(gwi_wave_lists(filling->call->layer, &search->waves.neighbours, &bytes));
        filling->device_bytes += bytes;
    }
    GWI_TRY(allocate(filling, search));
    gwi_waves_seed(filling->stream, &search->waves);
    return GW_OK;
}

gw_status gwi_wave_begin(gwi_filling *filling) {
    return gwi_wave_begin_sized(filling, sizeof(gwi_wave_search));
}

gw_status gwi_wave_reside(gwi_filling *filling, gwi_budget budget) {
    const gwi_wave_search *search = filling->state;
    gwi_waves_run_resident(filling->stream, &search->waves, budget.steps, budget.ms);
    return GW_OK;
}

void gwi_wave_mark(gwi_filling *filling, uint8_t *marks) {
    const gwi_wave_search *search = filling->state;
    gwi_waves_mark(filling->stream, &search->waves, marks);
}

void gwi_wave_end(gwi_filling *filling) {
    gwi_wave_search *search = filling->state;
    if (!search)
        return;
    gwi_device *device = filling->stream->device;
    for (size_t i = 1; i < GWI_COUNT(search->streams); i++)
        gwi_stream_release(search->streams[i]);
    if (search->graph)
        gwi_driver_free_graph(gwi_device_gpu(device), search->graph);
    gwi_device_free(device, search->block);
    gwi_device_free(device, search->waves.done);
    gwi_free(search);
    filling->state = NULL;
}
