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

static inline gw_point grid_waypoint(const gw_path *outline, size_t index) {
    gw_point point = outline->waypoints[index];
    point.x |= outline->jumps && outline->jumps[index] ? GWI_JUMP : 0;
    return point;
}

// The passes take the waypoints in turn. Each of these goes on from `at` until it reaches `end` or
// has dealt with enough cells for a pause, and returns how many cells that was. They work on copies
// of the builder's fields, which the compiler can keep in registers.

static size_t survey(gwi_path_builder *builder, size_t end) {
    const gw_path outline = builder->outline;
    const gwi_layer *layer = builder->layer;
    const bool one_weight = layer && gwi_has_one_weight(layer);
    size_t at = builder->at, cells = !at, steps = 0, across_and_down = 0;
    for (gw_point from = grid_waypoint(&outline, at ? at - 1 : 0), to;
         at < end && cells + steps < CELLS_PER_PAUSE; at++, from = to) {
        to = grid_waypoint(&outline, at);
        if (one_weight && !((from.x | to.x) & GWI_JUMP)) {
            steps += gwi_run_length(from, to);
            across_and_down += (size_t)(abs(to.x - from.x) + abs(to.y - from.y));
            continue;
        }
        cells += gwi_run_length(from, to);
        builder->has_jumps |= gwi_is_jump(to);
        if (layer)
            gwi_add_run_cost(layer, from, to, &builder->cost);
    }
    if (one_weight) {
        builder->cost.weights[0] += (2 * steps - across_and_down) * layer->lightest;
        builder->cost.weights[1] += (across_and_down - steps) * layer->lightest;
    }
    builder->at = at;
    builder->cells += cells + steps;
    return cells + steps;
}

static size_t write_cells(gwi_path_builder *builder, size_t end) {
    const gw_path outline = builder->outline;
    gw_point *cells = builder->made->points + builder->made->path.cell_count;
    size_t at = builder->at, count = 0;
    if (!at)
        cells[count++] = outline.waypoints[at++];
    for (gw_point from = grid_waypoint(&outline, at - 1), to; at < end && count < CELLS_PER_PAUSE;
         at++, from = to) {
        to = grid_waypoint(&outline, at);
        if (gwi_is_jump(to))
            cells[count++] = gwi_waypoint_cell(to);
        else
            count += gwi_expand_run(from, to, cells + count);
    }
    builder->at = at;
    builder->made->path.cell_count += count;
    return count;
}

static size_t write_waypoints(gwi_path_builder *builder, size_t end) {
    const gw_path from =
        builder->smooths ? (gw_path){.waypoints = builder->smoothing.points} : builder->outline;
    gw_point *restrict waypoints = (gw_point *)builder->made->path.waypoints;
    uint8_t *jumps = (uint8_t *)builder->made->path.jumps;
    const size_t first = builder->at;
    builder->at = end = GWI_MIN(end, first + CELLS_PER_PAUSE);
    for (size_t i = first; i < end; i++)
        waypoints[i] = gwi_waypoint_cell(from.waypoints[i]);
    for (size_t i = first; jumps && i < end; i++)
        jumps[i] = gwi_is_jump(grid_waypoint(&from, i));
    return end - first;
}

static gw_status run_pass(gwi_path_builder *builder, const gwi_pace *pace, int pass, size_t count,
                          size_t (*take)(gwi_path_builder *builder, size_t end)) {
    if (builder->pass != pass)
        return GW_OK;
    while (builder->at < count) {
        const size_t cells = take(builder, count);
        GWI_COUNT_WORK(4 * cells);
        if (cells >= CELLS_PER_PAUSE)
            GWI_TRY(gwi_pace_check(pace));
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
        gwi_alloc(builder->allocator, 1,
                  gwi_size_sum(sizeof *whole + path.waypoint_count,
                               gwi_size_product(points + GWI_RUN_SPARE, sizeof(gw_point))));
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
    GWI_TRY(run_pass(builder, pace, 2, builder->made->path.waypoint_count, write_waypoints));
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

gw_status gwi_expand_path(gwi_allocator *allocator, const gw_path *outline, gw_path **path) {
    gwi_path_builder builder = {allocator, .outline = *outline};
    const gw_status status = gwi_build_path(&builder, NULL, path);
    gwi_end_path_builder(&builder);
    return status;
}
