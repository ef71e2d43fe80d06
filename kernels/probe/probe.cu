#include "probe.h"

#include "kernels/common.cuh"

static __device__ void note_start(const gwi_probe &probe) {
    if (threadIdx.x == 0) {
        const uint64_t start = clock_ns();
        probe.starts[blockIdx.x] = start;
        while (clock_ns() <= start + GWI_PROBE_NS) {
        }
    }
    __syncthreads(); // The other warps keep their places too.
}

KERNEL(gwi_probe_room, (GWI_PROBE_THREADS), note_start)
