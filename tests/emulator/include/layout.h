// Put in front of the engine's code, so that the emulator hears where each array of a layout ends.
#ifndef EMULATOR_LAYOUT_H
#define EMULATOR_LAYOUT_H

#include "engine/core/memory.h"

GWI_BEGIN_C
void *emulator_layout_add(gwi_layout *layout, size_t count, size_t size);
GWI_END_C

#define gwi_layout_add emulator_layout_add

#endif
