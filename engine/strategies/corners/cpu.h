// The `corners-cpu` strategy.
#ifndef GWI_CORNERS_CPU_H
#define GWI_CORNERS_CPU_H

#include "engine/search/strategy.h"

extern const gwi_methods gwi_corners_cpu;

#endif
