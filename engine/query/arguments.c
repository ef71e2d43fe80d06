#include "arguments.h"

#include "engine/core/status.h"
#include "engine/rules/moves.h"

#include <math.h>

static const uint64_t KNOWN_FLAGS = 2 * GW_LIST_CELLS - 1;

static bool is_on(const gwi_weights *map, gw_point point) {
    return (uint32_t)point.x < (uint32_t)map->width && (uint32_t)point.y < (uint32_t)map->height;
}

gw_status gwi_check_point(const gwi_weights *map, const char *what, gw_point point) {
    if (!is_on(map, point))
        return gwi_fail(GW_BAD_ARGUMENT, "the %s %s is outside the %s map", what,
                        gwi_point_text(point).text, gwi_size_text(map->width, map->height).text);
    return GW_OK;
}

gw_status gwi_check_points(const gwi_weights *map, const char *what, const gw_point *points,
                           size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!is_on(map, points[i]))
            return gwi_check_point(map, what, points[i]);
    return GW_OK;
}

gw_status gwi_check_pairs(const gw_pair *pairs, size_t count) {
    if (count && !pairs)
        return gwi_fail(GW_BAD_ARGUMENT, "the count is %zu, but pairs is null", count);
    if (count > SIZE_MAX / 2 / sizeof *pairs)
        return gwi_fail(GW_TOO_LARGE, "%zu pairs cannot be held in memory", count);
    return GW_OK;
}

static gw_status check_list(const char *count_name, size_t count, const char *name,
                            const void *list) {
    if (count && !list)
        return gwi_fail(GW_BAD_ARGUMENT, "%s is %zu, but %s is null", count_name, count, name);
    if (count > INT32_MAX)
        return gwi_fail(GW_TOO_LARGE, "%zu %s are too many: the most is %d", count, name,
                        INT32_MAX);
    return GW_OK;
}

gw_status gwi_check_options(const gw_query *query, const gwi_weights *map) {
    if (query->flags & ~KNOWN_FLAGS)
        return gwi_fail(GW_BAD_ARGUMENT, "unknown query flags 0x%llx",
                        (unsigned long long)(query->flags & ~KNOWN_FLAGS));
    if ((query->flags & GW_NO_COSTS) && (query->flags & (GW_FLOAT_COSTS | GW_NO_DIRECTIONS)))
        return gwi_fail(GW_BAD_ARGUMENT, "GW_NO_COSTS cannot be joined with %s",
                        query->flags & GW_FLOAT_COSTS ? "GW_FLOAT_COSTS" : "GW_NO_DIRECTIONS");
    if ((query->flags & GW_LIMIT_COST) &&
        (isnan(query->max_cost) || (query->max_cost < 0 && !query->goal_costs)))
        return gwi_fail(GW_BAD_ARGUMENT, "the cost limit must be 0 or more");
    if (isnan(query->wave_delta) || query->wave_delta < 0)
        return gwi_fail(GW_BAD_ARGUMENT, "the wave delta must be 0 or more");
    if (isnan(query->within) || query->within < 0)
        return gwi_fail(GW_BAD_ARGUMENT,
                        "the distance within which a goal is reached must be 0 or more");
    if (query->priority < GW_PRIORITY_LOW || query->priority > GW_PRIORITY_HIGH)
        return gwi_fail(GW_BAD_ARGUMENT, "unknown priority %d", (int)query->priority);
    if ((query->flags & GW_SMOOTH) && gwi_is_hex(query->moves))
        return gwi_fail(GW_UNSUPPORTED, "unsupported: paths on hexes are not smoothed");
    GWI_TRY(check_list("occupied_count", query->occupied_count, "occupied", query->occupied));
    return gwi_check_points(map, "occupied cell", query->occupied, query->occupied_count);
}

static gw_status check_area(const gwi_weights *map, gw_rect area) {
    if (area.width < 1 || area.height < 1)
        return gwi_fail(GW_BAD_ARGUMENT, "the %s goal at %s has no cells",
                        gwi_size_text(area.width, area.height).text,
                        gwi_point_text((gw_point){area.x, area.y}).text);
    if (!is_on(map, (gw_point){area.x, area.y}) || area.width > map->width - area.x ||
        area.height > map->height - area.y)
        return gwi_fail(GW_BAD_ARGUMENT, "the %s goal at %s is not inside the %s map",
                        gwi_size_text(area.width, area.height).text,
                        gwi_point_text((gw_point){area.x, area.y}).text,
                        gwi_size_text(map->width, map->height).text);
    return GW_OK;
}

gw_status gwi_check_goals(const gw_query *query, const gwi_weights *map) {
    GWI_TRY(check_list("goal_count", query->goal_count, "goals", query->goals));
    GWI_TRY(check_list("area_count", query->area_count, "areas", query->areas));
    GWI_TRY(check_list("stop_count", query->stop_count, "stops", query->stops));
    if (query->goal_count && query->area_count)
        return gwi_fail(GW_BAD_ARGUMENT, "a query lists goals or areas, but not both");
    if (!query->goal_count && !query->area_count)
        GWI_TRY(gwi_check_point(map, "goal", query->goal));
    GWI_TRY(gwi_check_points(map, "goal", query->goals, query->goal_count));
    for (size_t i = 0; i < query->area_count; i++)
        GWI_TRY(check_area(map, query->areas[i]));
    for (size_t i = 0; query->goal_costs && i < gwi_goal_count(query); i++)
        if (!isfinite(query->goal_costs[i]))
            return gwi_fail(GW_BAD_ARGUMENT, "goal %zu starts at %g, which is not finite", i,
                            query->goal_costs[i]);
    return gwi_check_points(map, "stop", query->stops, query->stop_count);
}

static void *add_copy(gwi_layout *layout, const void *items, size_t count, size_t size) {
    void *copy = count && items ? gwi_layout_add(layout, count, size) : NULL;
    return copy ? memcpy(copy, items, count * size) : NULL;
}

gw_status gwi_copy_lists(gwi_allocator *allocator, gw_query *query, gwi_layer_kind *rules,
                         void **block) {
    const gw_query given = *query;
    const float *table = rules->table;
    for (gwi_layout layout = {0};; layout = (gwi_layout){*block, 0}) {
        query->goals = add_copy(&layout, given.goals, given.goal_count, sizeof(gw_point));
        query->areas = add_copy(&layout, given.areas, given.area_count, sizeof(gw_rect));
        query->goal_costs =
            add_copy(&layout, given.goal_costs, gwi_goal_count(&given), sizeof(double));
        query->stops = add_copy(&layout, given.stops, given.stop_count, sizeof(gw_point));
        rules->table = add_copy(&layout, table, GWI_BYTE_VALUES, sizeof(float));
        if (layout.base || !layout.bytes)
            return GW_OK;
        *block = gwi_alloc(allocator, 1, layout.bytes);
        if (!*block)
            return GW_OUT_OF_MEMORY;
    }
}
