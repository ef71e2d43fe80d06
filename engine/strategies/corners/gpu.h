// The `corners` strategy.
#ifndef GWI_CORNERS_GPU_H
#define GWI_CORNERS_GPU_H

#include "engine/search/strategy.h"

extern const gwi_methods gwi_corners;

#endif
