// One path, and its result.
#ifndef GWI_QUERY_PATH_H
#define GWI_QUERY_PATH_H

#include "path_finder.h"

// The work of gw_find_path() and of a job, on an open request.
gw_status gwi_answer_path(gwi_request *request, gw_path **path);

// The result of a finder that has finished.
gw_status gwi_finished_path(const gwi_path_finder *finder, gw_path **path);

// Makes a path from a grid path's waypoints. `shown` replaces them in the result, if not null.
gw_status gwi_make_path(gwi_heap *heap, const gw_path *outline, const gwi_points *shown,
                        gw_path **path);

#endif
