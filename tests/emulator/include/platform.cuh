// Stands in for kernels/platform.cuh, and for all that nvcc gives a kernel unasked.
#pragma once

#include "atomics.cuh"
#include "collectives.cuh"
#include "engine/device/stream.h"
#include "language.cuh"
#include "layout.h"

// The driver is given only a kernel's address, so it must first be told how to call it.
template <class Arguments>
static const void *declared(void (*kernel)(Arguments)) {
    static_assert(__is_trivially_copyable(Arguments) && sizeof(Arguments) <= 4096);
    const auto call = [](const void *entry, const void *arguments) {
        reinterpret_cast<void (*)(Arguments)>(const_cast<void *>(entry))(
            *static_cast<const Arguments *>(arguments));
    };
    const auto *entry = reinterpret_cast<const void *>(kernel);
    emulator::declare({entry, call, sizeof(Arguments)});
    return entry;
}

template <class Arguments>
static void launch(gwi_stream *stream, void (*kernel)(Arguments), gwi_shape shape,
                   const Arguments &arguments) {
    gwi_stream_launch(stream, declared(kernel), shape, &arguments);
}

template <class Arguments>
static unsigned resident_blocks(gwi_stream *stream, void (*kernel)(Arguments), gwi_shape shape) {
    return gwi_stream_resident_blocks(stream, declared(kernel), shape);
}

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
