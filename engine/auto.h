// How "auto" chooses: by the strategies' prices, corrected by the times that it has seen.
#ifndef GWI_AUTO_H
#define GWI_AUTO_H

#include "extent.h"

#include <stdatomic.h>

enum { GWI_MOST_PRICED = 16, GWI_WORK_CLASSES = 48 };

// What "auto" has learnt about one layer. Threads may lose each other's updates, which is harmless.
typedef struct gwi_experience {
    // log2 of time over price, by kind and size of work, and by place in the strategy table. It is
    // 0 until a time is seen.
    _Atomic float errors[GWI_WORK_CLASSES][GWI_MOST_PRICED];
    // The microseconds that each strategy's index would have saved since the last edit.
    _Atomic float savings[GWI_MOST_PRICED];
} gwi_experience;

typedef struct gwi_choice {
    _Atomic float *error; // Null if the time will teach nothing.
    double price;
} gwi_choice;

struct gwi_request;

// Sets the request's strategy for this work, unless it is named. May build an index.
void gwi_choose(struct gwi_request *request, const gwi_workload *workload);

// Tells how long the last choice took.
void gwi_learn(struct gwi_request *request, double ms);

void gwi_inherit_experience(gwi_experience *heir, const gwi_experience *experience);
void gwi_forget_savings(gwi_experience *experience);

#endif
