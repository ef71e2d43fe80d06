// Bringing a field up to date with its map.
#ifndef GWI_QUERY_FIELD_UPDATE_H
#define GWI_QUERY_FIELD_UPDATE_H

#include "field.h"

// Makes the field's request again, of the map as it is now. Close it even after a failure.
gw_status gwi_request_update(gwi_request *request, gw_map *map, const gw_field *field);

// The work of gw_update_field() and of a job, on that request. It opens it if there is any to do.
gw_status gwi_answer_update(gwi_request *request, gw_field *field);

// The first half of that, on an open request. Unless the field is then `mended`, it must be built
// again, or freed.
gw_status gwi_try_repair(gwi_request *request, gw_field *field, bool *mended);

#endif
