// Scans rows outwards from each point, until a row is farther than the best cell so far.
#include "nearest.h"

#include "engine/core/status.h"
#include "regions.h"

#include <math.h>
#include <stdlib.h>

// The matches on either side of some place in a row.
typedef struct gap {
    int32_t left, right;
} gap;

enum { NONE_LEFT = -1, NONE_RIGHT = GW_MAX_SIDE };

typedef struct scanner {
    gw_rect bounds;
    // Along a row from `from` by `step`, as far as x = `last`: the first match's x, or -1.
    int32_t (*scan)(const struct scanner *state, gw_point from, int step, int32_t last);
    const void *data;
    uint32_t region;
    int64_t best; // The squared distance of the cells in `nearest`.
    gwi_points *nearest;
    gap *gaps; // With several points, the one last found in each row. Else null.
} scanner;

static int64_t squared_distance(gw_point a, gw_point b) {
    return (int64_t)(a.x - b.x) * (a.x - b.x) + (int64_t)(a.y - b.y) * (a.y - b.y);
}

static int32_t clamp(int32_t value, int32_t first, int32_t count) {
    return GWI_MIN(GWI_MAX(value, first), first + count - 1);
}

// A gap that is kept must be whole. Any other is scanned only as far as could beat the best.
static gap gap_at(const scanner *state, gw_point point, int32_t y) {
    const gw_rect bounds = state->bounds;
    const gw_point from = {clamp(point.x, bounds.x, bounds.width), y};
    gap *kept = state->gaps ? &state->gaps[y - bounds.y] : NULL;
    if (kept && kept->left <= from.x && from.x <= kept->right)
        return *kept;
    const int32_t reach =
        kept ? GW_MAX_SIDE : (int32_t)fmin(sqrt((double)state->best), GW_MAX_SIDE);
    const int32_t left =
        state->scan(state, from, -1, clamp(point.x - reach, bounds.x, bounds.width));
    const int32_t right =
        state->scan(state, from, 1, clamp(point.x + reach, bounds.x, bounds.width));
    const gap found = {left < 0 ? NONE_LEFT : left, right < 0 ? NONE_RIGHT : right};
    if (kept)
        *kept = found;
    return found;
}

static gw_status consider(scanner *state, gw_point point, gw_point cell) {
    const int64_t distance = squared_distance(point, cell);
    if (distance > state->best)
        return GW_OK;
    if (distance < state->best)
        state->nearest->count = 0;
    state->best = distance;
    return gwi_points_add(state->nearest, cell);
}

static gw_status scan_row(scanner *state, gw_point point, int32_t y) {
    if (y < state->bounds.y || y >= state->bounds.y + state->bounds.height)
        return GW_OK;
    const gap found = gap_at(state, point, y);
    if (found.left != NONE_LEFT)
        GWI_TRY(consider(state, point, (gw_point){found.left, y}));
    if (found.right != NONE_RIGHT && found.right != found.left)
        GWI_TRY(consider(state, point, (gw_point){found.right, y}));
    return GW_OK;
}

static gw_status scan_round(scanner *state, gw_point point) {
    const int32_t top = state->bounds.y, bottom = top + state->bounds.height - 1;
    const int32_t farthest = GWI_MAX(point.y - top, bottom - point.y);
    for (int32_t rows = (int32_t)gwi_gap(point.y, top, bottom);
         rows <= farthest && (int64_t)rows * rows <= state->best; rows++) {
        GWI_TRY(scan_row(state, point, point.y - rows));
        if (rows)
            GWI_TRY(scan_row(state, point, point.y + rows));
    }
    return GW_OK;
}

static int compare_x(const void *a, const void *b) {
    return ((const gw_point *)a)->x - ((const gw_point *)b)->x;
}

// Taking the points from left to right, no stretch of a row is scanned twice.
static gw_status scan_round_each(scanner *state, const gw_point *points, size_t count) {
    const size_t rows = (size_t)state->bounds.height;
    gw_point *sorted =
        gwi_alloc(state->nearest->heap, 1,
                  gwi_size_sum(gwi_size_product(count, sizeof *sorted), rows * sizeof(gap)));
    if (!sorted)
        return GW_OUT_OF_MEMORY;
    qsort(memcpy(sorted, points, count * sizeof *sorted), count, sizeof *sorted, compare_x);
    state->gaps = (gap *)(sorted + count);
    for (size_t row = 0; row < rows; row++)
        state->gaps[row] = (gap){NONE_RIGHT, NONE_LEFT};
    gw_status status = GW_OK;
    for (size_t i = 0; i < count && status == GW_OK; i++)
        status = scan_round(state, sorted[i]);
    gwi_free(sorted);
    return status;
}

static gw_status run(scanner state, const gw_point *points, size_t count) {
    state.best = INT64_MAX;
    state.nearest->count = 0;
    const gw_status status =
        count == 1 ? scan_round(&state, *points) : scan_round_each(&state, points, count);
    if (status != GW_OK)
        state.nearest->count = 0;
    if (state.nearest->count > 1)
        qsort(state.nearest->items, state.nearest->count, sizeof(gw_point), gwi_compare_points);
    return status;
}

static int32_t scan_open(const scanner *state, gw_point from, int step, int32_t last) {
    for (; from.x != last + step; from.x += step)
        if (gwi_layer_cell(state->data, from))
            return from.x;
    return -1;
}

gw_status gwi_nearest_open(const gwi_layer *layer, gw_point point, gwi_points *nearest) {
    const gw_rect bounds = {0, 0, layer->width, layer->height};
    return run((scanner){bounds, scan_open, layer, .nearest = nearest}, &point, 1);
}

static int32_t scan_region(const scanner *state, gw_point from, int step, int32_t last) {
    (void)last;
    return gwi_region_scan(state->data, state->region, from, step);
}

gw_status gwi_nearest_reachable(gwi_layer *layer, gw_point start, const gw_point *points,
                                size_t count, gwi_points *nearest) {
    const gwi_regions *regions = NULL;
    GWI_TRY(gwi_layer_label(layer, &regions));
    const gw_rect bounds = {0, 0, layer->width, layer->height};
    return run(
        (scanner){bounds, scan_region, regions, gwi_region_of(regions, start), .nearest = nearest},
        points, count);
}

static int32_t scan_costed(const scanner *state, gw_point from, int step, int32_t last) {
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
    return run((scanner){window, scan_costed, costs, .nearest = nearest}, points, count);
}

size_t gwi_nearest_point(gw_point cell, const gw_point *points, size_t count) {
    size_t nearest = 0;
    for (size_t i = 1; i < count; i++)
        if (squared_distance(cell, points[i]) < squared_distance(cell, points[nearest]))
            nearest = i;
    return nearest;
}
