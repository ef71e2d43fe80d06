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
    float terrain_costs[GD_TERRAINS];
    uint64_t revision; // See gd_renew_rules().
} gd_query;

// The tables are large, and are left as they are until they are needed.
void gd_clear_query(gd_query *made);

// Adds whatever `options` asks for, which may be null. False after an error.
bool gd_apply_options(const gd_variant *options, const gd_layout *layout, gd_query *query);

// The options that only a crowd has.
gw_crowd_options gd_crowd_options_of(const gd_variant *given);

// Hands the arrays over with it.
void gd_move_query(gd_query *from, gd_query *to);
void gd_free_query(gd_query *query);

#endif
