// Where a unit that does not fit at its start walks out to.
#ifndef GWI_QUERY_WALK_OUT_H
#define GWI_QUERY_WALK_OUT_H

#include "engine/core/key_table.h"
#include "request.h"

// It starts as zeros.
typedef struct gwi_walk_out {
    gwi_layer *small; // The request's layer for a unit of size 1.
    gwi_key_table seen;
    gwi_points cells; // In the order that they were reached.
    size_t next, ring_end;
} gwi_walk_out;

// Appends the cells where the unit fits that are the fewest steps away, by y and then x. There may
// be none. It may be paused.
gw_status gwi_walk_out_more(gwi_walk_out *walk, const gwi_request *request, gwi_points *starts);
void gwi_end_walk_out(gwi_walk_out *walk);

#endif
