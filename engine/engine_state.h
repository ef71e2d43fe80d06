// The inside of an engine, for the core alone.
#ifndef GWI_ENGINE_STATE_H
#define GWI_ENGINE_STATE_H

#include "workers.h"

#include <pthread.h>
#include <stdatomic.h>

// It counts as raised when it or its parent is.
typedef struct gwi_flag {
    atomic_bool raised;
    const struct gwi_flag *parent;
} gwi_flag;

struct gw_engine {
    atomic_size_t references; // Its maker's, and one for each version and layer.
    gw_engine_options options;
    gwi_heap *heap;
    gwi_workers *workers;
    gwi_flag closing;
    gwi_device *device;
    char no_gpu_reason[256];

    pthread_mutex_t lock; // Guards what follows.
    gwi_workspace *workspaces;
    gwi_strategy **registered;
    size_t registered_count;
};

gw_engine *gwi_engine_retain(gw_engine *engine);
void gwi_engine_release(gw_engine *engine);

// Runs each GPU strategy once, since CUDA loads a kernel when it is first launched.
void gwi_warm_kernels(gw_engine *engine);

// Null for "auto".
gw_status gwi_find_strategy(gw_engine *engine, const char *name, const gwi_strategy **strategy);

// The table's strategies in order; then null.
const gwi_strategy *gwi_built_in_strategy(size_t index);

#endif
