// A field as a result: its memory, what it remembers of its request, and following its ways.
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

    // What it was asked, of which version of its map, and the whole numbers that its search used.
    gwi_kept_request asked;
    gwi_scale scale;
    uint64_t asked_limit;
    bool spoilt; // An update failed part of the way, and left it with no ways.
    // Null until headings are first asked for. It is then a layer of its own, of that version.
    _Atomic(gwi_layer *) ground;
} gwi_whole_field;

// The cell must be in all.rect.
static inline size_t gwi_field_index(const gwi_whole_field *whole, gw_point cell) {
    return (size_t)(cell.y - whole->all.rect.y) * whole->all.pitch +
           (size_t)(cell.x - whole->all.rect.x);
}

// The field must have costs.
static inline double gwi_field_cost(const gwi_whole_field *whole, size_t index) {
    return whole->all.float_costs ? whole->all.float_costs[index] : whole->all.costs[index];
}

// Gets *field ready for a request, or makes one if that is null. One that is to be cropped starts
// with an empty window.
gw_status gwi_shape_field(const gwi_request *request, gw_field **field);

// Gives the field the arrays that the request needs, in its own memory if that is large enough.
gw_status gwi_lay_out_field(gwi_whole_field *whole, const gwi_request *request, gw_rect window);

// These cells are about to be written. It leaves all the others with no way.
void gwi_clear_field(gwi_whole_field *whole, const gwi_rects *to_be_written);
gwi_field_window gwi_part_of_field(const gwi_whole_field *whole, gw_rect rect);

// Once it answers the request: shows the caller the arrays that it asked for and the report, and
// remembers the request, which can then only be closed.
void gwi_show_field(gwi_whole_field *whole, gwi_request *request);

// Leaves a field whose update has failed with no ways.
void gwi_spoil_field(gwi_whole_field *whole, const gwi_request *request);

// The cell that a direction other than GW_NO_DIRECTION leads to.
gw_point gwi_follow_direction(const gwi_whole_field *whole, gw_point cell, int direction);

#endif
