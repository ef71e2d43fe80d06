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
    size_t source_count;
    double flood_ms; // How long that search took, with the writing of the arrays.
    bool zoomed;     // Its low costs were then found again, in finer units.
    bool spoilt;     // An update failed part of the way, and left it with no ways.

    // Builds make these two only once an update has found that it needs them.
    bool keeps_plain_costs, keeps_ties;
    double *plain_costs; // From 0, where those of `all` do not give the whole numbers back.
    void *ties;          // As search/field_ties.h keeps them.

    // Null until headings are first asked for. It is then a layer of its own, of that version.
    _Atomic(gwi_layer *) ground;
} gwi_whole_field;

// The cell must be in all.rect.
static inline size_t gwi_field_index(const gwi_whole_field *whole, gw_point cell) {
    return gwi_window_index(&whole->all, cell);
}

static inline size_t gwi_field_cells(const gwi_whole_field *whole) {
    return whole->all.pitch * (size_t)whole->all.rect.height;
}

// The field must have costs.
static inline double gwi_field_cost(const gwi_whole_field *whole, size_t index) {
    return whole->all.float_costs ? whole->all.float_costs[index] : whole->all.costs[index];
}

// The same window, with the closest costs that it has, and no directions.
static inline gwi_field_window gwi_closest_costs(const gwi_whole_field *whole) {
    gwi_field_window window = whole->all;
    window.directions = NULL;
    if (whole->plain_costs)
        window = (gwi_field_window){window.rect, window.pitch, window.limit,
                                    .costs = whole->plain_costs};
    return window;
}

// Gets *field ready for a request, or makes one if that is null. One that is to be cropped starts
// with an empty window.
gw_status gwi_shape_field(const gwi_request *request, gw_field **field);

// Gives the field the arrays that the request needs, in its own memory if that is large enough.
gw_status gwi_lay_out_field(gwi_whole_field *whole, const gwi_request *request, gw_rect window);

// These cells are about to be written. It leaves all the others with no way.
void gwi_clear_field(gwi_whole_field *whole, const gwi_rects *to_be_written);
gwi_field_window gwi_part_of_window(gwi_field_window window, gw_rect rect);

// Frees its plain costs and its ties.
void gwi_drop_extras(gwi_whole_field *whole);

// Once it answers the request: shows the caller the arrays that it asked for and the report, and
// remembers the request, which can then only be closed.
void gwi_show_field(gwi_whole_field *whole, gwi_request *request);

// Leaves a field whose update has failed with no ways.
void gwi_spoil_field(gwi_whole_field *whole, const gwi_request *request);

// The cell that a direction other than GW_NO_DIRECTION leads to.
gw_point gwi_follow_direction(const gwi_whole_field *whole, gw_point cell, int direction);

#endif
