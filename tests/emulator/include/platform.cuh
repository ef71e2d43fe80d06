// Stands in for kernels/platform.cuh, and for all that nvcc gives a kernel unasked.
#pragma once

#include "atomics.cuh"
#include "collectives.cuh"
#include "engine/device/kernel.h"
#include "language.cuh"
#include "layout.h"

constexpr unsigned most_threads(unsigned threads, unsigned /*blocks*/ = 0) {
    return threads;
}

#define KERNEL(kernel, bounds, ...)                                                                \
    static_assert(sizeof(kernel##_arguments) <= 4096);                                             \
    extern "C" constexpr gwi_kernel kernel = {                                                     \
        [](const void *arguments) {                                                                \
            __VA_ARGS__(*static_cast<const kernel##_arguments *>(arguments));                      \
        },                                                                                         \
        sizeof(kernel##_arguments), most_threads bounds};

static inline uint64_t clock_ns() {
    return emulator::clock_ns();
}

static inline void grid_barrier() {
    emulator::grid_barrier();
}

template <class T>
static inline T *dynamic_shared() {
    return static_cast<T *>(emulator::dynamic_shared());
}
