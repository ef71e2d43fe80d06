// The inside of a device, shared by its memory pool and its stream pool.
#ifndef GWI_DEVICE_DEVICE_STATE_H
#define GWI_DEVICE_DEVICE_STATE_H

#include "driver.h"
#include "engine/core/memory.h"
#include "engine/platform/atomics.h"
#include "engine/platform/threads.h"

struct gwi_device {
    gwi_gpu gpu;
    gwi_allocator *allocator;
    size_t budget;
    double launch_ms; // The longest that a launch should take.
    atomic_bool lost;
    char loss[256]; // Written once, before `lost` is set.

    gwi_mutex lock;                // Guards what follows. Never held across a driver call.
    struct gwi_block *busy, *idle; // The most recent first.
    size_t held[2], kept[2];       // By gwi_memory: all bytes, and those of idle blocks.
    uint64_t allocations;
    struct gwi_stream *idle_streams;
};

#endif
