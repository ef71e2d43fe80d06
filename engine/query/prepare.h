// Does ahead of time what queries would do later.
#ifndef GWI_QUERY_PREPARE_H
#define GWI_QUERY_PREPARE_H

#include "request.h"

// The work of gw_map_prepare() and of a job, on an open request. `bytes` starts at 0, and gets
// the indexes' size.
gw_status gwi_prepare(gwi_request *request, size_t *bytes);

// Runs each GPU strategy on a tiny map, since CUDA loads a kernel when it is first launched.
void gwi_warm_kernels(gw_engine *engine);

#endif
