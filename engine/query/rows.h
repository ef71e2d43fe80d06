// The rows of a batch. A strategy answers as many as it can at once. Each that is left gets a path
// finder, and then the paths are smoothed on all threads.
#ifndef GWI_QUERY_ROWS_H
#define GWI_QUERY_ROWS_H

#include "request.h"

// The memory for some answers, which can be used again. It starts as zeros.
typedef struct gwi_row_memory {
    double *costs; // Followed by the offsets and the outcomes.
    gwi_points waypoints;
} gwi_row_memory;

// Makes the task for some pairs, with its answers in that memory.
gw_status gwi_shape_rows(gwi_row_memory *memory, gwi_request *request, const gw_pair *pairs,
                         size_t count, bool waypoints, gwi_batch_task *task);
void gwi_free_rows(gwi_row_memory *memory);

// Answers the task with all the options of an open request.
gw_status gwi_answer_rows(gwi_request *request, gwi_batch_task task);

#endif
