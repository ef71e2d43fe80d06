// The `tiles-cpu` strategy.
#ifndef GWI_TILES_CPU_H
#define GWI_TILES_CPU_H

#include "engine/search/strategy.h"

extern const gwi_methods gwi_tiles_cpu;

#endif
