// A field as the caller has it: its memory, which can be used again, and the ways through it.
#ifndef GWI_QUERY_FIELD_RESULT_H
#define GWI_QUERY_FIELD_RESULT_H

#include "engine/core/key_table.h"
#include "request.h"

typedef struct gwi_field_shape {
    int32_t width, height;
    size_t cost_bytes; // 0 without costs.
    bool directions, nearest;
} gwi_field_shape;

typedef struct gwi_whole_field {
    gw_field field;
    gwi_kept_report report;
    gwi_field_shape shape;
    // The arrays, of the whole map. They may be more than the caller is shown.
    gwi_field_window all;
    uint32_t *nearest;
    gwi_rects written; // Every cell outside these has no way.
    bool outward;
    gwi_key_table links; // Where the link leads, for each cell whose direction is one.
    gwi_points cells;
    double arrays[];
} gwi_whole_field;

// Gives *field the arrays that the request needs, in its own memory if that is large enough.
gw_status gwi_shape_field(const gwi_request *request, gw_field **field);

// These cells are about to be written. It leaves all the others with no way.
void gwi_clear_field(gwi_whole_field *whole, const gwi_rects *to_be_written);

// The part of the arrays for some cells.
gwi_field_window gwi_window_of(const gwi_whole_field *whole, gw_rect rect);

// The cell that a direction other than GW_NO_DIRECTION leads to.
gw_point gwi_follow_direction(const gwi_whole_field *whole, gw_point cell, int direction);

static inline size_t gwi_field_index(const gwi_whole_field *whole, gw_point cell) {
    return (size_t)cell.y * whole->all.pitch + (size_t)cell.x;
}

// The field must have costs.
static inline double gwi_field_cost(const gwi_whole_field *whole, size_t index) {
    return whole->all.costs ? whole->all.costs[index] : whole->all.float_costs[index];
}

#endif
