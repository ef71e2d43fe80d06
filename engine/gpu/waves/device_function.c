// One resident kernel runs all the waves, and works each neighbour out in a device function.
#include "wave_search.h"

static const gwi_wave_strategy waves = {.filler = GWI_WAVE_FILLER(gwi_wave_reside)};

const gwi_strategy gwi_device_function = {
    .info = GWI_WAVE_INFO("device-function",
                          "waves in one resident kernel; a device function works out neighbours"),
    .variant = &waves,
    GWI_PLANE_FUNCTIONS,
};
