// What the cases whose answers are known share.
#ifndef GRIDWAVE_MODEL_SMALL_MAPS_H
#define GRIDWAVE_MODEL_SMALL_MAPS_H

#include "harness.h"

static inline gw_map *open_map(int32_t width, int32_t height) {
    gw_map *map = NULL;
    expect_ok(gw_map_create(test_engine(), width, height, NULL, &map));
    return map;
}

static inline double cost_of(gw_map *map, gw_query query, gw_point start, gw_point goal) {
    gw_path *path = NULL;
    query.size = sizeof query;
    query.start = start;
    query.goal = goal;
    expect_ok(gw_find_path(map, &query, &path));
    const double cost = path->cost;
    gw_path_free(path);
    return cost;
}

#endif
