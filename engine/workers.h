// An engine's threads. They run jobs in order, and when there are none they help with loops.
#ifndef GWI_WORKERS_H
#define GWI_WORKERS_H

#include "engine.h"

enum { GWI_MOST_THREADS = 1024 };

typedef struct gwi_workers gwi_workers;

typedef struct gwi_errand {
    void (*run)(struct gwi_errand *errand);
    struct gwi_errand *next;
} gwi_errand;

gw_status gwi_workers_start(gwi_heap *heap, size_t count, gwi_workers **result);

// Runs the errands that are queued, and ends the threads. Loops then run on their callers alone.
void gwi_workers_stop(gwi_workers *workers);
void gwi_workers_free(gwi_workers *workers);

// False once they have been stopped.
bool gwi_workers_queue(gwi_workers *workers, gwi_errand *errand);

// See gwi_parallel().
gw_status gwi_workers_loop(gwi_workers *workers, size_t items, gwi_work work, void *context);

#endif
