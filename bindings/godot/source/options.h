// GridwaveOptions: how one kind of unit moves, and what its queries should do.
#ifndef GD_OPTIONS_H
#define GD_OPTIONS_H

#include "classes.h"
#include "points.h"

extern const gd_class gd_options_class;

// A query with the arrays that it points to.
typedef struct gd_query {
    gw_query query;
    gw_cost costs[GD_BYTE_VALUES];
    gw_point *occupied, *goals;
    bool has_terrain_costs;
} gd_query;

// Adds the cost table of the current map, and whatever `options` asks for, which may be null.
// False after an error.
bool gd_apply_options(const gd_variant *options, const gd_points *points, gd_query *query);
void gd_free_query(gd_query *query);

#endif
