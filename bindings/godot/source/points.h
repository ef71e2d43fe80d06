// A grid's points as scripts set them, and the library's map that is kept in step with them.
//
// A point keeps its weight scale and terrain while it is solid, so the map alone cannot hold it.
// Scripts also set points one by one, so changes reach the map only when a query needs them.
#ifndef GD_POINTS_H
#define GD_POINTS_H

#include "engine/platform/atomics.h"
#include "engine/platform/threads.h"
#include "layout.h"
#include "weight_range.h"

enum { GD_TERRAINS = 256, GD_BYTE_VALUES = 256 };

typedef struct gd_point {
    float weight_scale;
    uint8_t terrain;
    bool solid;
} gd_point;

// What the cost of a step depends on, besides the points.
typedef struct gd_pricing {
    gw_moves moves;
    gw_wrap wrap;
    int64_t heuristic;
    bool by_script;
} gd_pricing;

// step_costs.h fills these in, if a query ever needs them.
typedef struct gd_step_costs {
    float *costs; // Null, or a plane of the map for each direction. The next two share its block.
    bool *outdated, *outdated_rows;
    // Null, or the same planes as a script has set them, before weight scales. NaN is not set.
    float *lengths;
    gd_pricing pricing;
    gd_range range;
    bool script_forbids; // The script has given INF.
    bool sent;           // The map has all of these costs.
} gd_step_costs;

typedef struct gd_points {
    gd_layout layout;
    gd_point *cells; // One for each cell of the map, row by row.
    gw_map *map;

    // A map of bytes stands each pair of weight scale and terrain for one byte, and queries give
    // the bytes their weights by a cost table. With too many pairs, the map holds real weights.
    gd_point palette[GD_BYTE_VALUES];
    bool in_palette[GD_BYTE_VALUES];
    int palette_end;
    gd_range real_range; // Of the weight scales that a real map has had.
    bool stale;          // The map must be made again.
    gd_step_costs steps;

    bool *changed_blocks;
    size_t changed_count;
    atomic_bool changed;
    gwi_mutex lock; // Queries on several threads may all find that the map is behind.
} gd_points;

// Every point starts open, with a weight scale of 1. Null after an error.
gd_points *gd_create_points(const gd_layout *layout);
void gd_free_points(gd_points *points);

static inline gd_point gd_get_point(const gd_points *points, gw_point cell) {
    return points->cells[gd_cell_index(&points->layout, cell)];
}

static inline bool gd_is_wall(gd_point point) {
    return point.solid || point.weight_scale == INFINITY;
}

void gd_set_point(gd_points *points, gw_point cell, gd_point point);

// Marks as outdated any step costs from a cell and from its neighbours.
void gd_outdate_steps(gd_points *points, gw_point cell);

// False, after an error that uses `name`, unless the weight is 0 or more.
bool gd_check_weight(double weight, const char *name);

// The map, with every change in it. Null after an error.
gw_map *gd_current_map(gd_points *points);

// For free(). Null after an error.
gw_edge *gd_read_edges(gw_map *map, size_t *count);

// Fills a cost table for the current map. `terrain_costs` is null, or a factor for each terrain.
bool gd_fill_cost_table(const gd_points *points, const float *terrain_costs, gw_cost *table,
                        size_t *count);

#endif
