// Small things that several kernels share.
#pragma once

#include "engine/rules/any_angle.h"

#include <platform.cuh>

constexpr unsigned WARP = 32;
constexpr unsigned ALL_LANES = 0xFFFFFFFFU;

// Searches start with narrow costs, and change to wide ones if those overflow.
using Narrow = uint32_t;
using Wide = unsigned long long;

template <class Cost>
constexpr Cost UNREACHED = static_cast<Cost>(0x7F7F7F7F7F7F7F7FULL);

// A cell's part of a step. A narrow one is capped, as steps.h says.
template <class Cost>
static __device__ __forceinline__ Cost rounded(float weight, gwi_length length) {
    if constexpr (sizeof(Cost) == sizeof(Narrow))
        return gwi_narrow_cost(weight, length);
    else
        return gwi_rounded_cost(weight, length);
}

// A blend of two offers of either width.
template <class Offer>
static __device__ __forceinline__ Offer blend(Offer straight, Offer diagonal, float step) {
    if constexpr (sizeof(Offer) == sizeof(Narrow))
        return gwi_narrow_blend(straight, diagonal, step);
    else
        return gwi_wide_blend(straight, diagonal, step);
}

// Turns a landmark's bound, which is not negative, into the layer's unit.
template <class Cost>
static __device__ __forceinline__ Cost scaled_bound(int32_t bound, float scale) {
    constexpr float MOST = sizeof(Cost) == sizeof(Narrow) ? 0x7Fp24F : 0x1p61F;
    return static_cast<Cost>(fminf(static_cast<float>(bound) * scale, MOST));
}

// Reads a word that another block may be writing.
template <class T>
static __device__ __forceinline__ T load_fresh(const T *address) {
    return *static_cast<const volatile T *>(address);
}

// When the launch began, as far as this thread can tell. The first block's first thread must call
// this. A block that has started before that takes its own start, which is nearly the same.
static __device__ __forceinline__ uint64_t start_of(const gwi_time_limit &limit) {
    const uint64_t now = clock_ns();
    if ((blockIdx.x | blockIdx.y) != 0) {
        const uint64_t noted = load_fresh(&limit.starts[limit.turn]);
        return noted ? noted : now;
    }
    if (threadIdx.x == 0) {
        limit.starts[limit.turn] = now;
        limit.starts[limit.turn ^ 1] = 0;
    }
    return now;
}

// A block that starts after this should still take one step, or it might never get a turn.
static __device__ __forceinline__ uint64_t deadline_of(const gwi_time_limit &limit) {
    return start_of(limit) + limit.ns;
}

// The lowest value in the warp, for every lane.
template <class T>
static __device__ __forceinline__ T warp_min(T value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    if constexpr (sizeof(T) == 4)
        value = __reduce_min_sync(ALL_LANES, value);
    else
#endif
        for (int step = WARP / 2; step > 0; step /= 2)
            value = min(value, __shfl_xor_sync(ALL_LANES, value, step));
    return value;
}
