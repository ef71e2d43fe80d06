#include "path_builder.h"

#include "engine/core/status.h"

#include <math.h>

enum { CELLS_PER_PAUSE = 8192 };

// Its cells are followed by its waypoints, and then any jumps.
typedef struct gwi_whole_path {
    gw_path path;
    gwi_kept_report report;
    gw_point points[];
} gwi_whole_path;

static gw_point grid_waypoint(const gwi_path_builder *builder, size_t index) {
    gw_point point = builder->outline.waypoints[index];
    point.x |= builder->outline.jumps && builder->outline.jumps[index] ? GWI_JUMP : 0;
    return point;
}

// The passes take the waypoints in turn. Each of these deals with one, and returns how many cells
// that took.

static inline size_t survey(gwi_path_builder *builder, size_t index) {
    const gw_point from = grid_waypoint(builder, index ? index - 1 : 0),
                   to = grid_waypoint(builder, index);
    const size_t cells = index ? gwi_run_length(from, to) : 1;
    if (builder->layer)
        gwi_add_run_cost(builder->layer, from, to, &builder->cost);
    builder->has_jumps |= gwi_is_jump(to);
    builder->cells += cells;
    return cells;
}

static inline size_t write_cells(gwi_path_builder *builder, size_t index) {
    gw_path *path = &builder->made->path;
    gw_point *cells = builder->made->points + path->cell_count;
    const gw_point to = grid_waypoint(builder, index);
    const size_t count = index ? gwi_expand_run(grid_waypoint(builder, index - 1), to, cells) : 1;
    if (!index || gwi_is_jump(to))
        *cells = gwi_waypoint_cell(to);
    path->cell_count += count;
    return count;
}

static inline size_t write_waypoint(gwi_path_builder *builder, size_t index) {
    const gw_path *path = &builder->made->path;
    const gw_point point =
        builder->smooths ? builder->smoothing.points[index] : grid_waypoint(builder, index);
    ((gw_point *)path->waypoints)[index] = gwi_waypoint_cell(point);
    if (path->jumps)
        ((uint8_t *)path->jumps)[index] = gwi_is_jump(point);
    return 1;
}

static GWI_ALWAYS_INLINE gw_status run_pass(gwi_path_builder *builder, const gwi_pace *pace,
                                            int pass, size_t count,
                                            size_t (*take)(gwi_path_builder *builder,
                                                           size_t index)) {
    if (builder->pass != pass)
        return GW_OK;
    for (size_t work = 0, at = builder->at; at < count;) {
        const size_t cells = take(builder, at++);
        GWI_COUNT_WORK(4 * cells);
        if ((work += cells) >= CELLS_PER_PAUSE) {
            work = 0;
            builder->at = at;
            GWI_TRY(gwi_pace_check(pace));
        }
    }
    builder->pass++;
    builder->at = 0;
    return GW_OK;
}

static gw_status smooth_and_allocate(gwi_path_builder *builder, const gwi_pace *pace) {
    gw_path path = builder->outline;
    gwi_smoothing *smoothing = &builder->smoothing;
    if (builder->layer && path.waypoint_count)
        path.cost = gwi_total_cost(builder->layer, &builder->cost);
    if (builder->smooths && path.waypoint_count) {
        smoothing->layer = builder->layer;
        smoothing->waypoints = path.waypoints;
        smoothing->waypoint_count = path.waypoint_count;
        GWI_TRY(gwi_smooth_more(smoothing, pace));
        path.cost = fmin(path.cost, smoothing->costs[smoothing->count - 1]);
        path.waypoint_count = smoothing->count;
    }
    const size_t points = builder->cells + path.waypoint_count;
    gwi_whole_path *whole = builder->made =
        gwi_alloc(builder->heap, 1,
                  gwi_size_sum(sizeof *whole + path.waypoint_count,
                               gwi_size_product(points, sizeof(gw_point))));
    if (!whole)
        return GW_OUT_OF_MEMORY;
    if (path.report)
        gwi_keep_report(&whole->report, path.report);
    path.cells = whole->points;
    path.waypoints = whole->points + builder->cells;
    path.jumps = builder->has_jumps ? (uint8_t *)(whole->points + points) : NULL;
    path.report = &whole->report.report;
    whole->path = path;
    return GW_OK;
}

gw_status gwi_build_path(gwi_path_builder *builder, const gwi_pace *pace, gw_path **path) {
    const size_t turns = builder->outline.waypoint_count;
    GWI_TRY(run_pass(builder, pace, 0, turns, survey));
    if (!builder->made)
        GWI_TRY(smooth_and_allocate(builder, pace));
    GWI_TRY(run_pass(builder, pace, 1, turns, write_cells));
    GWI_TRY(run_pass(builder, pace, 2, builder->made->path.waypoint_count, write_waypoint));
    *path = &builder->made->path;
    builder->made = NULL;
    return GW_OK;
}

void gwi_end_path_builder(gwi_path_builder *builder) {
    gwi_free(builder->smoothing.costs);
    gwi_free(builder->made);
    *builder = (gwi_path_builder){0};
}

gwi_kept_report *gwi_report_of_path(gw_path *path) {
    return &((gwi_whole_path *)path)->report;
}

gw_status gwi_expand_path(gwi_heap *heap, const gw_path *outline, gw_path **path) {
    gwi_path_builder builder = {heap, .outline = *outline};
    const gw_status status = gwi_build_path(&builder, NULL, path);
    gwi_end_path_builder(&builder);
    return status;
}
