// Building a field. It is a flood from the goals, which runs backward unless GW_OUTWARD is set.
#ifndef GWI_QUERY_FIELD_BUILD_H
#define GWI_QUERY_FIELD_BUILD_H

#include "field.h"

// The work of gw_build_field() and of a job, on an open request. It reuses *field, if not null.
gw_status gwi_answer_field(gwi_request *request, gw_field **field);

// Writes the field to arrays that cover the map, on the host or the device. The query must not ask
// for more than costs and directions.
gw_status gwi_write_field(gwi_request *request, gwi_field_window arrays);

#endif
