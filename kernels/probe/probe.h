// A kernel that does no work, by which the host sees how much of the GPU is free.
#ifndef GWI_KERNELS_PROBE_PROBE_H
#define GWI_KERNELS_PROBE_PROBE_H

#include "engine/device/kernel.h"

GWI_BEGIN_C

// Each block notes when it started, and then stays for this long. So those that started within that
// time of the first are the ones for which the GPU had room.
enum { GWI_PROBE_NS = 10000, GWI_PROBE_THREADS = 512 };

typedef struct gwi_probe {
    uint64_t *starts; // One for each block.
} gwi_probe;

GWI_KERNEL(gwi_probe_room, gwi_probe);

GWI_END_C

#endif
