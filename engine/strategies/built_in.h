// The strategies that the library brings. Each is defined in its own folder, with what it serves
// and its prices, and engine/engine.c puts them in order.
#ifndef GWI_STRATEGIES_BUILT_IN_H
#define GWI_STRATEGIES_BUILT_IN_H

#include "engine/search/strategy.h"

extern const gwi_strategy gwi_sequential, gwi_tiles, gwi_tiles_cpu, gwi_corners, gwi_corners_cpu;
extern const gwi_strategy gwi_device_function, gwi_neighbour_lists, gwi_single_kernel, gwi_streams,
    gwi_kernel_per_neighbour;

#endif
