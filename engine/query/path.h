// One path: the blocking call, searches in steps, and their result.
#ifndef GWI_QUERY_PATH_H
#define GWI_QUERY_PATH_H

#include "request.h"

// The work of gw_find_path() and of a job, on an open request.
gw_status gwi_answer_path(gwi_request *request, gw_path **path);

// The same work as a search in steps, for a request that is not yet open, and that outlives it.
gw_status gwi_search_for(const gwi_request *request, gw_search **search);

// Gives cells to an outline that has its waypoints, its cost and its report. Its jumps are marked
// in the waypoints, or listed in its `jumps`.
gw_status gwi_expand_path(gwi_allocator *allocator, const gw_path *outline, gw_path **path);

#endif
