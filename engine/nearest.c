// Scans rows outwards from each point, until a row is farther than the best cell so far.
#include "nearest.h"

#include "regions.h"

#include <math.h>
#include <stdlib.h>

typedef struct hunt {
    gw_rect bounds;
    // Along a row from `from` by `step`, as far as x = `last`: the first match's x, or -1.
    int32_t (*scan)(const struct hunt *hunt, gw_point from, int step, int32_t last);
    const void *data;
    uint32_t region;
    int64_t best; // The squared distance of the cells in `nearest`.
    gwi_points *nearest;
} hunt;

static int64_t squared_distance(gw_point a, gw_point b) {
    return (int64_t)(a.x - b.x) * (a.x - b.x) + (int64_t)(a.y - b.y) * (a.y - b.y);
}

static int32_t clamp(int32_t value, int32_t first, int32_t count) {
    return GWI_MIN(GWI_MAX(value, first), first + count - 1);
}

static gw_status hunt_in_row(hunt *state, gw_point point, int32_t y) {
    const gw_rect bounds = state->bounds;
    const gw_point from = {clamp(point.x, bounds.x, bounds.width), y};
    for (int step = -1; step <= 1; step += 2) {
        const int32_t reach = (int32_t)fmin(sqrt((double)state->best), GW_MAX_SIDE);
        const int32_t last = clamp(point.x + step * reach, bounds.x, bounds.width);
        const gw_point cell = {state->scan(state, from, step, last), y};
        const int64_t distance = squared_distance(point, cell);
        if (cell.x < 0 || distance > state->best)
            continue;
        if (distance < state->best)
            state->nearest->count = 0;
        state->best = distance;
        GWI_TRY(gwi_points_add(state->nearest, cell));
        if (cell.x == from.x)
            break;
    }
    return GW_OK;
}

int gwi_compare_points(const void *a, const void *b) {
    const gw_point *first = a, *second = b;
    return first->y != second->y ? first->y - second->y : first->x - second->x;
}

static gw_status run(hunt state, const gw_point *points, size_t count) {
    state.best = INT64_MAX;
    state.nearest->count = 0;
    const int32_t top = state.bounds.y, bottom = top + state.bounds.height - 1;
    for (const gw_point *point = points; point < points + count; point++)
        for (int32_t gap = (int32_t)gwi_gap(point->y, top, bottom);
             (int64_t)gap * gap <= state.best; gap++) {
            const bool above = point->y - gap >= top && point->y - gap <= bottom;
            const bool below = point->y + gap >= top && point->y + gap <= bottom;
            if (!above && !below)
                break;
            if (above)
                GWI_TRY(hunt_in_row(&state, *point, point->y - gap));
            if (below && gap)
                GWI_TRY(hunt_in_row(&state, *point, point->y + gap));
        }
    if (state.nearest->count > 1)
        qsort(state.nearest->items, state.nearest->count, sizeof(gw_point), gwi_compare_points);
    return GW_OK;
}

static int32_t scan_open(const hunt *state, gw_point from, int step, int32_t last) {
    for (; from.x != last + step; from.x += step)
        if (gwi_layer_cell(state->data, from))
            return from.x;
    return -1;
}

gw_status gwi_nearest_open(const gwi_layer *layer, gw_point point, gwi_points *nearest) {
    const gw_rect bounds = {0, 0, layer->width, layer->height};
    return run((hunt){bounds, scan_open, layer, .nearest = nearest}, &point, 1);
}

static int32_t scan_region(const hunt *state, gw_point from, int step, int32_t last) {
    (void)last;
    return gwi_region_scan(state->data, state->region, from, step);
}

gw_status gwi_nearest_reachable(gwi_layer *layer, gw_point start, const gw_point *points,
                                size_t count, gwi_points *nearest) {
    const gwi_regions *regions = NULL;
    GWI_TRY(gwi_layer_label(layer, &regions));
    const gw_rect bounds = {0, 0, layer->width, layer->height};
    return run((hunt){bounds, scan_region, regions, gwi_region_of(regions, start), 0, nearest},
               points, count);
}

static int32_t scan_costed(const hunt *state, gw_point from, int step, int32_t last) {
    const gw_rect window = state->bounds;
    const double *row =
        (const double *)state->data + (size_t)(from.y - window.y) * (size_t)window.width;
    for (int32_t x = from.x; x != last + step; x += step)
        if (isfinite(row[x - window.x]))
            return x;
    return -1;
}

gw_status gwi_nearest_costed(gw_rect window, const double *costs, const gw_point *points,
                             size_t count, gwi_points *nearest) {
    return run((hunt){window, scan_costed, costs, .nearest = nearest}, points, count);
}

size_t gwi_nearest_point(gw_point cell, const gw_point *points, size_t count) {
    size_t nearest = 0;
    for (size_t i = 1; i < count; i++)
        if (squared_distance(cell, points[i]) < squared_distance(cell, points[nearest]))
            nearest = i;
    return nearest;
}
