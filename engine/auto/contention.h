// Whether other work is holding the GPU up, and what that adds to our own.
#ifndef GWI_AUTO_CONTENTION_H
#define GWI_AUTO_CONTENTION_H

#include "engine/core/engine_state.h"

// Work that takes t microseconds on an idle GPU now takes t * slowdown + delay_us.
typedef struct gwi_gpu_load {
    double slowdown, delay_us;
} gwi_gpu_load;

// For an engine that has a device. If this fails, the engine takes its GPU to be idle.
void gwi_contention_start(gw_engine *engine);
void gwi_contention_stop(gw_engine *engine);

// It costs nothing while the GPU seems idle, and never waits for a busy one.
gwi_gpu_load gwi_current_load(gw_engine *engine);

// Call it when work on the GPU has ended. True if a busy GPU is why the work took as long as it
// did, and so its time says nothing about its price.
bool gwi_blame_load(gw_engine *engine, double expected_us, double taken_us);

#endif
