// Fills a batch pair by pair, for strategies and for the steps before and after them.
#ifndef GWI_SEARCH_BATCH_FILL_H
#define GWI_SEARCH_BATCH_FILL_H

#include "strategy.h"

// One pair's answer. Append its waypoints, unless `waypoints` is null.
typedef struct gwi_answer {
    size_t index;
    size_t worker; // Under the engine's count of threads. No two threads have the same one at once.
    gw_outcome outcome;
    double cost; // Infinite on entry.
    gwi_points *waypoints;
    gw_report *report; // This worker's counters.
} gwi_answer;

// Fills a batch by calling `solve` for each pair, on the engine's threads if `parallel`.
gw_status gwi_fill_batch(const gwi_batch_task *task, bool parallel,
                         gw_status (*solve)(void *context, gwi_answer *answer), void *context);

#endif
