// Fields.
#ifndef GWI_QUERY_FIELD_H
#define GWI_QUERY_FIELD_H

#include "request.h"

// The work of gw_build_field() and of a job, on an open request. It reuses *field, if not null.
gw_status gwi_answer_field(gwi_request *request, gw_field **field);

// Writes the field to arrays on the host that cover the map. The query must not ask for more than
// costs and directions.
gw_status gwi_write_field(gwi_request *request, gwi_field_window arrays);

#endif
