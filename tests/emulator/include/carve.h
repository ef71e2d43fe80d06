// Put in front of the engine's GPU code, so that the emulator hears where each carved array ends.
#ifndef EMULATOR_CARVE_H
#define EMULATOR_CARVE_H

#include "gpu/device.h"

GWI_BEGIN_C
void *emulator_carve(gwi_carver *carver, size_t count, size_t size);
GWI_END_C

#define gwi_carve emulator_carve

#endif
