// The `tiles` strategy.
#ifndef GWI_TILES_GPU_H
#define GWI_TILES_GPU_H

#include "engine/search/strategy.h"

extern const gwi_methods gwi_tiles;

#endif
