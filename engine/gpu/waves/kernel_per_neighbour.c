// Each wave is eight kernels, one for each direction, one after another on one stream.
#include "wave_search.h"

static void queue_wave(gwi_wave_search *search, unsigned phase) {
    for (int direction = 0; direction < GWI_DIRECTIONS; direction++)
        gwi_waves_run_direction(search->streams[0], &search->waves, phase, direction);
}

static const gwi_wave_strategy waves = {
    .filler = GWI_WAVE_FILLER(gwi_wave_launch),
    .queue_wave = queue_wave,
};

const gwi_strategy gwi_kernel_per_neighbour = {
    .info = GWI_WAVE_INFO("kernel-per-neighbour",
                          "a kernel for each direction of a wave, on one stream"),
    .variant = &waves,
    GWI_PLANE_FUNCTIONS,
};
