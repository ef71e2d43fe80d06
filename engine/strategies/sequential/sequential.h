// The `sequential` strategy.
#ifndef GWI_SEQUENTIAL_SEQUENTIAL_H
#define GWI_SEQUENTIAL_SEQUENTIAL_H

#include "engine/search/strategy.h"

extern const gwi_methods gwi_sequential;

#endif
