// An engine's GPU: its state, and pooled memory within a budget.
#ifndef GWI_DEVICE_DEVICE_H
#define GWI_DEVICE_DEVICE_H

#include "driver.h"
#include "engine/core/memory.h"

GWI_BEGIN_C

typedef struct gwi_device gwi_device;

gw_status gwi_device_open(gwi_allocator *allocator, const gw_engine_options *options,
                          gwi_device **device);
// Drop its idle streams first.
void gwi_device_close(gwi_device *device);
const gwi_gpu *gwi_device_gpu(const gwi_device *device);
void gwi_device_describe(gwi_device *device, gw_engine_info *info);

// Null, or the failure that lost the device.
const char *gwi_device_lost(gwi_device *device);

// Notes a driver call's status, since a lost device stays lost. Returns it.
gw_status gwi_device_note(gwi_device *device, gw_status status);

// Freed blocks are kept and handed out again, so a warm engine never calls CUDA for memory. They
// come uninitialised. Free one only when no queued work uses it. Null may be freed.
gw_status gwi_device_alloc(gwi_device *device, gwi_memory kind, size_t bytes, void **block);
void gwi_device_free(gwi_device *device, void *block);

// Gives back the idle blocks. It may wait for the whole device, so no query calls it.
void gwi_device_trim(gwi_device *device);

// What is left of the budget, counting kept blocks as free.
size_t gwi_device_available(gwi_device *device);

GWI_END_C

#endif
