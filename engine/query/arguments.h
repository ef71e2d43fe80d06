// Checks a caller's query, and copies the lists that it points to.
#ifndef GWI_QUERY_ARGUMENTS_H
#define GWI_QUERY_ARGUMENTS_H

#include "engine/core/geometry.h"
#include "engine/map/layer_kind.h"

gw_status gwi_check_point(const gwi_weights *map, const char *what, gw_point point);
gw_status gwi_check_points(const gwi_weights *map, const char *what, const gw_point *points,
                           size_t count);
gw_status gwi_check_pairs(const gw_pair *pairs, size_t count);

// Everything but its ends and the rules of its layer.
gw_status gwi_check_options(const gw_query *query, const gwi_weights *map);

// Its goals, and what a field adds to them.
gw_status gwi_check_goals(const gw_query *query, const gwi_weights *map);

// Points the query's goals, areas, starting costs and stops, and the rules' table, at copies in one
// block. That is null if there are none.
gw_status gwi_copy_lists(gwi_allocator *allocator, gw_query *query, gwi_layer_kind *rules,
                         void **block);

// A query has one goal, or several, or several areas.
static inline size_t gwi_goal_count(const gw_query *query) {
    return query->area_count ? query->area_count : GWI_MAX(query->goal_count, 1);
}

static inline gw_rect gwi_goal_rect(const gw_query *query, size_t index) {
    return query->area_count ? query->areas[index]
                             : gwi_rect_at(query->goal_count ? query->goals[index] : query->goal);
}

#endif
