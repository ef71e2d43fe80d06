// Each wave is eight kernels, one for each direction, side by side on eight streams. Seven of them
// fork from the search's own stream, and rejoin it before the next wave.
#include "wave_search.h"

static void queue_wave(gwi_wave_search *search, unsigned phase) {
    gwi_stream *const *streams = search->streams;
    gwi_stream_fork(streams[0], streams + 1, GWI_DIRECTIONS - 1);
    for (int direction = 0; direction < GWI_DIRECTIONS; direction++)
        gwi_waves_run_direction(streams[direction], &search->waves, phase, direction);
    gwi_stream_join(streams[0], streams + 1, GWI_DIRECTIONS - 1);
}

static const gwi_wave_strategy waves = {
    .filler = GWI_WAVE_FILLER(gwi_wave_launch),
    .more_streams = GWI_DIRECTIONS - 1,
    .queue_wave = queue_wave,
};

const gwi_strategy gwi_streams = {
    .info = GWI_WAVE_INFO("streams", "a kernel for each direction of a wave, on eight streams"),
    .variant = &waves,
    GWI_PLANE_FUNCTIONS,
};
