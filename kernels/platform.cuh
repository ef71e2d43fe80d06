// All that kernels need beyond CUDA's built-in functions. Kernels include this as <platform.cuh>,
// so that the tests' emulator can put its own in front.
#pragma once

#include "engine/device/kernel.h"

#include <cooperative_groups.h>

// Defines a kernel that GWI_KERNEL() has declared, as a call of a device function, which may be a
// template's. `bounds` are those of __launch_bounds__, in brackets. The build finds the kernels by
// this word at the start of a line.
#define KERNEL(name, bounds, ...)                                                                  \
    extern "C" __global__ void __launch_bounds__ bounds name(                                      \
        const __grid_constant__ name##_arguments arguments) {                                      \
        __VA_ARGS__(arguments);                                                                    \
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
