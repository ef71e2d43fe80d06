// How the host names a kernel. docs/architecture.md shows how to add one.
#ifndef GWI_DEVICE_KERNEL_H
#define GWI_DEVICE_KERNEL_H

#include "engine/platform/compiler.h"

#include <stddef.h>
#include <stdint.h>

GWI_BEGIN_C

// Each driver has its own idea of a kernel, so the rest of the host's code only passes it on.
typedef struct gwi_kernel gwi_kernel;

// Declares a kernel, which takes one struct by value. KERNEL() defines it, in a .cu file. To nvcc
// the name is that of the kernel's function.
#ifdef __CUDACC__
#define GWI_KERNEL(name, arguments) typedef arguments name##_arguments
#else
#define GWI_KERNEL(name, arguments)                                                                \
    typedef arguments name##_arguments;                                                            \
    extern const gwi_kernel name
#endif

// The time that a launch may take. It counts from the start of the first block, so that blocks that
// had to wait for a multiprocessor do not each take it again. Kernels read it by deadline_of().
typedef struct gwi_time_limit {
    // Two words on the device, which start as zeros. Launches take turns to note their start in one
    // and clear the other.
    unsigned long long *starts;
    uint32_t turn;
    uint64_t ns;
} gwi_time_limit;

// Call this before each launch that shares the two words.
static inline gwi_time_limit gwi_renew_limit(gwi_time_limit *limit, double ms) {
    limit->turn ^= 1;
    limit->ns = (uint64_t)(ms * 1e6);
    return *limit;
}

static inline unsigned gwi_blocks_for(size_t items, unsigned per_block) {
    return (unsigned)((items + per_block - 1) / per_block);
}

GWI_END_C

#endif
