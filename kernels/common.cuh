// Small things that several kernels share.
#pragma once

#include <platform.cuh>

constexpr unsigned WARP = 32;
constexpr unsigned ALL_LANES = 0xFFFFFFFFU;

// Searches start with narrow costs, and are redone with wide ones if those overflow.
using Narrow = uint32_t;
using Wide = unsigned long long;

template <class Cost>
constexpr Cost UNREACHED = static_cast<Cost>(0x7F7F7F7F7F7F7F7FULL);

static inline unsigned blocks_for(size_t items, unsigned per_block) {
    return static_cast<unsigned>((items + per_block - 1) / per_block);
}

// Reads a word that another block may be writing.
template <class T>
static __device__ __forceinline__ T load_fresh(const T *address) {
    return *static_cast<const volatile T *>(address);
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
