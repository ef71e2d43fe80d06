// Batches of paths.
#ifndef GWI_QUERY_BATCH_H
#define GWI_QUERY_BATCH_H

#include "request.h"

// The work of gw_find_paths() and of a job, on an open request. It reuses *batch, if not null.
gw_status gwi_answer_batch(gwi_request *request, const gw_pair *pairs, size_t count,
                           gw_batch **batch);

// The same, a few pairs at a time, until a deadline. *batch starts as null, and holds the work
// while it is paused.
gw_status gwi_advance_batch(gwi_request *request, const gw_pair *pairs, size_t count,
                            double deadline, gw_batch **batch);

// The same, with the rows left to `solve`. The request need have no layer.
typedef gw_status gwi_batch_solver(gwi_request *request, gwi_batch_task task);
gw_status gwi_answer_batch_by(gwi_batch_solver *solve, gwi_request *request, const gw_pair *pairs,
                              size_t count, gw_batch **batch);

#endif
