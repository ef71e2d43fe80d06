// All that kernels need beyond CUDA's built-in functions. Kernels include this as <platform.cuh>,
// so that the tests' emulator can put its own in front.
#pragma once

#include "engine/device/stream.h"

#include <cooperative_groups.h>

// Queues a kernel, which takes its arguments as one struct.
template <class Arguments>
static void launch(gwi_stream *stream, void (*kernel)(Arguments), gwi_shape shape,
                   const Arguments &arguments) {
    gwi_stream_launch(stream, reinterpret_cast<const void *>(kernel), shape, &arguments);
}

template <class Arguments>
static unsigned resident_blocks(gwi_stream *stream, void (*kernel)(Arguments), gwi_shape shape) {
    return gwi_stream_resident_blocks(stream, reinterpret_cast<const void *>(kernel), shape);
}

// Nanoseconds on a clock that all blocks share. It may tick only once a microsecond.
static __device__ __forceinline__ uint64_t clock_ns() {
    uint64_t now = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

// A barrier for all the blocks of a resident launch.
static __device__ __forceinline__ void grid_barrier() {
    cooperative_groups::this_grid().sync();
}

template <class T>
static __device__ __forceinline__ T *dynamic_shared() {
    extern __shared__ __align__(16) unsigned char dynamic_shared_bytes[];
    return reinterpret_cast<T *>(dynamic_shared_bytes);
}
