// One resident kernel runs all the waves, and reads each cell's neighbours from global memory.
#include "wave_search.h"

static const gwi_wave_strategy waves = {
    .filler = GWI_WAVE_FILLER(gwi_wave_reside),
    .uses_lists = true,
};

const gwi_strategy gwi_neighbour_lists = {
    .info = GWI_WAVE_INFO("neighbour-lists",
                          "waves in one resident kernel, with neighbour lists in global memory"),
    .variant = &waves,
    .prepare = gwi_wave_prepare_lists,
    GWI_PLANE_FUNCTIONS,
};
