// The built-in wave strategies.
#ifndef GWI_WAVES_VARIANTS_H
#define GWI_WAVES_VARIANTS_H

#include "engine/search/strategy.h"

extern const gwi_methods gwi_device_function, gwi_neighbour_lists, gwi_single_kernel, gwi_streams,
    gwi_kernel_per_neighbour;

#endif
