// One path, and its result.
#ifndef GWI_QUERY_PATH_H
#define GWI_QUERY_PATH_H

#include "path_builder.h"
#include "path_finder.h"

// The work of gw_find_path() and of a job, on an open request.
gw_status gwi_answer_path(gwi_request *request, gw_path **path);

// A builder for the path of a finder that has finished.
gwi_path_builder gwi_builder_for(const gwi_path_finder *finder);

#endif
