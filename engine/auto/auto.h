// How "auto" chooses a strategy, and with it the device: by the strategies' prices, corrected by
// the times that it has seen.
#ifndef GWI_AUTO_AUTO_H
#define GWI_AUTO_AUTO_H

#include "engine/search/strategy.h"

enum { GWI_NAME_SIZE = 256 };

// Who may serve one request. It starts as zeros, but for `named`.
typedef struct gwi_choice {
    const gwi_strategy *named;    // Null for "auto".
    bool without_index;           // An index has failed, so "auto" keeps to the other strategies.
    char fallback[GWI_NAME_SIZE]; // Empty, or the GPU's failure that keeps "auto" to the CPU.
    // For the latest choice: where its time is to be noted, or null; and its price.
    _Atomic float *error;
    double price;
} gwi_choice;

// Whether "auto" may use the strategy for the setup.
bool gwi_may_choose(const gwi_choice *choice, const gwi_setup *setup, const gwi_strategy *strategy);

// Sets the setup's strategy for this work, unless it is named. May build an index.
void gwi_choose(gwi_choice *choice, gwi_setup *setup, const gwi_workload *workload);

// The strategy whose `stack` method should serve the task, or null if none should.
const gwi_strategy *gwi_choose_for_stack(const gwi_choice *choice, const gwi_stack_task *task);

// Whether a request for a map of that many cells is likely to be given to the GPU.
bool gwi_expects_gpu(const gwi_choice *choice, const gw_engine *engine, size_t cells);

// Tells how long the latest choice took.
void gwi_learn(gwi_choice *choice, const gwi_setup *setup, double ms);

// Whether "auto" should choose again, since the GPU or an index has failed with this status.
bool gwi_falls_back(gwi_choice *choice, gwi_setup *setup, gw_report *report, gw_status status);

#endif
