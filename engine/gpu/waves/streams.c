// Each wave is eight kernels, one for each direction, side by side on eight streams. Seven of them
// fork from the search's own stream, and rejoin it before the next wave.
#include "wave_search.h"

// The search's stream is the one that is waited for, so it takes over failures and launch counts.
static void run_aside(gwi_wave_search *search, unsigned phase, int direction) {
    gwi_stream *home = search->streams[0];
    gwi_stream *side = search->streams[direction];
    gwi_stream_note(side, gwi_driver_follow(&side->queue, &home->queue));
    gwi_waves_run_direction(side, &search->waves, phase, direction);
    if (side->status == GW_OK)
        gwi_stream_note(side, gwi_driver_mark(&side->queue));
    gwi_stream_note(home, side->status);
    home->launches++;
}

static void queue_wave(gwi_wave_search *search, unsigned phase) {
    gwi_stream *home = search->streams[0];
    if (home->status == GW_OK)
        gwi_stream_note(home, gwi_driver_mark(&home->queue));
    for (int direction = 1; direction < GWI_DIRECTIONS && home->status == GW_OK; direction++)
        run_aside(search, phase, direction);
    gwi_waves_run_direction(home, &search->waves, phase, GWI_NORTH);
    for (int direction = 1; direction < GWI_DIRECTIONS && home->status == GW_OK; direction++)
        gwi_stream_note(home, gwi_driver_follow(&home->queue, &search->streams[direction]->queue));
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
