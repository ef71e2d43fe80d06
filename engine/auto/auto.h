// How "auto" chooses: by the strategies' prices, corrected by the times that it has seen.
#ifndef GWI_AUTO_AUTO_H
#define GWI_AUTO_AUTO_H

#include "engine/query/request.h"

// Sets the request's strategy for this work, unless it is named. May build an index.
void gwi_choose(gwi_request *request, const gwi_workload *workload);

// Tells how long the last choice took.
void gwi_learn(gwi_request *request, double ms);

#endif
