// Fields. One is a flood from the goals, which runs backward unless GW_OUTWARD is set.
#ifndef GWI_QUERY_FIELD_H
#define GWI_QUERY_FIELD_H

#include "engine/core/key_table.h"
#include "request.h"

typedef struct gwi_field_shape {
    gw_rect window;
    size_t cost_bytes; // 0 without costs.
    bool directions, nearest;
} gwi_field_shape;

// What a gw_field points to.
typedef struct gwi_whole_field {
    gw_field field;
    gwi_kept_report report;
    gwi_field_shape shape;
    // The arrays, which cover the whole map unless the field is cropped. They may be more
    // than the caller is shown.
    gwi_field_window all;
    uint32_t *nearest;
    gwi_rects written; // Every cell outside these has no way.
    bool outward;
    gwi_key_table links; // Where the link leads, for each cell whose direction is one.
    gwi_points cells;
    void *arrays; // Their memory.
} gwi_whole_field;

// The cell must be in all.rect.
static inline size_t gwi_field_index(const gwi_whole_field *whole, gw_point cell) {
    return (size_t)(cell.y - whole->all.rect.y) * whole->all.pitch +
           (size_t)(cell.x - whole->all.rect.x);
}

// The field must have costs.
static inline double gwi_field_cost(const gwi_whole_field *whole, size_t index) {
    return whole->all.costs ? whole->all.costs[index] : whole->all.float_costs[index];
}

// The work of gw_build_field() and of a job, on an open request. It reuses *field, if not null.
gw_status gwi_answer_field(gwi_request *request, gw_field **field);

// Writes the field to arrays that cover the map, on the host or the device. The query must not ask
// for more than costs and directions.
gw_status gwi_write_field(gwi_request *request, gwi_field_window arrays);

#endif
