// Each wave is one kernel, with a thread for each entry of the frontier's neighbour lists.
#include "wave_search.h"

static void queue_wave(gwi_wave_search *search, unsigned phase) {
    gwi_waves_run_all_directions(search->streams[0], &search->waves, phase);
}

static const gwi_wave_strategy waves = {
    .filler = GWI_WAVE_FILLER(gwi_wave_launch),
    .uses_lists = true,
    .queue_wave = queue_wave,
};

const gwi_strategy gwi_single_kernel = {
    .info = GWI_WAVE_INFO("single-kernel", "one kernel a wave for all neighbours, from the lists"),
    .variant = &waves,
    .prepare = gwi_wave_prepare_lists,
    GWI_PLANE_FUNCTIONS,
};
