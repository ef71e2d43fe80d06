// Fields.
#ifndef GWI_QUERY_FIELD_H
#define GWI_QUERY_FIELD_H

#include "request.h"

// The work of gw_build_field() and of a job, on an open request. It reuses *field, if not null.
gw_status gwi_answer_field(gwi_request *request, gw_field **field);

#endif
