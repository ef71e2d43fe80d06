// Maps: making them, reading them and editing them.
#include "map.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"

#include <math.h>

// These keep counts of edges within 32 bits.
enum { MOST_LINKS = 1 << 20, MOST_EDGES = 1 << 26 };

enum { REMEMBERED_EDITS = 256 };

typedef struct edited {
    gw_rect rect;
    bool edges;
} edited;

struct gw_map {
    atomic_size_t owners;
    gw_engine *engine;
    int32_t width, height;
    bool real;
    gwi_layer_pool *layers;
    gwi_mutex lock; // Guards what follows, and is held throughout an edit.
    gwi_weights *weights;
    uint64_t noted; // The latest version that `edits` tells of.
    edited edits[REMEMBERED_EDITS];
};

gw_status gwi_check_map_size(int32_t width, int32_t height) {
    if (width < 1 || height < 1)
        return gwi_fail(GW_BAD_ARGUMENT, "a map of %s has no cells",
                        gwi_size_text(width, height).text);
    if (width > GW_MAX_SIDE || height > GW_MAX_SIDE)
        return gwi_fail(GW_TOO_LARGE, "a map of %s is too large: the longest side is %d",
                        gwi_size_text(width, height).text, GW_MAX_SIDE);
    return GW_OK;
}

gw_status gwi_map_create(gw_engine *engine, int32_t width, int32_t height, bool real,
                         const void *cells, gw_map **map) {
    GWI_TRY(gwi_check_not_forked(engine));
    GWI_TRY(gwi_check_map_size(width, height));
    gw_map *made = gwi_alloc(engine->allocator, 1, sizeof *made);
    if (!made)
        return GW_OUT_OF_MEMORY;
    *made = (gw_map){1, engine, width, height, real, .lock = GWI_MUTEX_INITIALISER, .noted = 1};
    gw_status status = gwi_layer_pool_create(engine->allocator, &made->layers);
    if (status == GW_OK)
        status = gwi_weights_create(engine, width, height, real, cells, &made->weights);
    if (status == GW_OK)
        status = gwi_check_weight_range(made->weights->range);
    if (status == GW_OK)
        *map = made;
    else
        gw_map_destroy(made);
    return status;
}

gw_map *gw_map_retain(gw_map *map) {
    if (map)
        atomic_fetch_add(&map->owners, 1);
    return map;
}

void gw_map_destroy(gw_map *map) {
    if (!map || atomic_fetch_sub(&map->owners, 1) > 1)
        return;
    gwi_layer_pool_release(map->layers);
    // A build that waits for a lent thread must run to find that its layer has been dropped.
    if (map->weights)
        gwi_share_time_with_background(map->weights->engine, GWI_LENT_MS);
    gwi_weights_release(map->weights);
    gwi_mutex_destroy(&map->lock);
    gwi_free(map);
}

int32_t gw_map_width(const gw_map *map) {
    return map ? map->width : 0;
}

int32_t gw_map_height(const gw_map *map) {
    return map ? map->height : 0;
}

bool gw_map_is_real(const gw_map *map) {
    return map && map->real;
}

uint64_t gw_map_version(gw_map *map) {
    if (!map)
        return 0;
    gwi_lock(&map->lock);
    const uint64_t number = map->weights->version;
    gwi_unlock(&map->lock);
    return number;
}

gw_rect gw_map_edited(gw_map *map, uint64_t version, bool *edges) {
    edited found = {{0, 0, gw_map_width(map), gw_map_height(map)}, true};
    if (map) {
        gwi_lock(&map->lock);
        if (version > 1 && version <= map->noted && map->noted - version < REMEMBERED_EDITS)
            found = map->edits[version % REMEMBERED_EDITS];
        gwi_unlock(&map->lock);
    }
    if (edges)
        *edges = found.edges;
    return found.rect;
}

gw_engine *gw_map_engine(gw_map *map) {
    return map ? map->engine : NULL;
}

gwi_weights *gwi_map_hold(gw_map *map) {
    gwi_lock(&map->lock);
    gwi_weights *weights = gwi_weights_retain(map->weights);
    gwi_unlock(&map->lock);
    return weights;
}

gwi_layer_pool *gwi_map_hold_layers(gw_map *map) {
    return gwi_layer_pool_retain(map->layers);
}

// ---- Weights

gw_status gwi_check_rect(const gw_map *map, gw_rect rect, size_t *stride) {
    if (rect.x < 0 || rect.y < 0 || rect.width < 0 || rect.height < 0 ||
        rect.width > map->width - rect.x || rect.height > map->height - rect.y)
        return gwi_fail(GW_BAD_ARGUMENT, "the %s rectangle at %s is not inside the %s map",
                        gwi_size_text(rect.width, rect.height).text,
                        gwi_point_text((gw_point){rect.x, rect.y}).text,
                        gwi_size_text(map->width, map->height).text);
    if (!*stride)
        *stride = (size_t)rect.width;
    if (*stride < (size_t)rect.width)
        return gwi_fail(GW_BAD_ARGUMENT, "a stride of %zu is less than the width of %d", *stride,
                        rect.width);
    return GW_OK;
}

static void convert_to_floats(float *to, const uint8_t *from, int32_t count) {
    for (int32_t x = 0; x < count; x++)
        to[x] = from[x];
}

static gw_status read_cells(gw_map *map, gw_rect rect, bool real, void *cells, size_t stride) {
    GWI_TRY(gwi_check_rect(map, rect, &stride));
    gwi_weights *weights = gwi_map_hold(map);
    const size_t size = real ? sizeof(float) : 1;
    for (int32_t row = 0; row < rect.height; row++) {
        void *to = (char *)cells + (size_t)row * stride * size;
        const uint8_t *from = gwi_weight_address(weights, rect.x, rect.y + row);
        if (real == map->real)
            memcpy(to, from, (size_t)rect.width * size);
        else
            convert_to_floats(to, from, rect.width);
    }
    gwi_weights_release(weights);
    return GW_OK;
}

gw_status gw_map_read(gw_map *map, gw_rect rect, uint8_t *weights, size_t stride) {
    GWI_REQUIRE(map);
    GWI_REQUIRE(weights);
    if (map->real)
        return gwi_fail(GW_UNSUPPORTED, "this map has real weights, which bytes cannot hold");
    return read_cells(map, rect, false, weights, stride);
}

gw_status gw_map_read_real(gw_map *map, gw_rect rect, float *weights, size_t stride) {
    GWI_REQUIRE(map);
    GWI_REQUIRE(weights);
    return read_cells(map, rect, true, weights, stride);
}

// New weights for a rectangle, of the map's own type. With a stride of 0, every row is the same.
typedef struct edit {
    gw_rect rect;
    const uint8_t *cells;
    size_t stride; // In bytes.
} edit;

static const uint8_t *new_row(const edit *change, int32_t y) {
    return change->cells + (size_t)(y - change->rect.y) * change->stride;
}

static bool row_differs(const gwi_weights *weights, const edit *change, int32_t y) {
    const void *before = gwi_weight_address(weights, change->rect.x, y),
               *after = new_row(change, y);
    if (!weights->real)
        return memcmp(before, after, (size_t)change->rect.width) != 0;
    int32_t differs = 0;
    for (int32_t x = 0; x < change->rect.width; x++) {
        const float weight = ((const float *)after)[x];
        differs |= ((const float *)before)[x] != (weight == INFINITY ? 0 : weight);
    }
    return differs;
}

// An edit is refused if it leaves weights or links that no whole numbers can stand for. Of the
// rules that a query may have, only a cost table changes that; the others tried here need most
// units.
static gw_status sum_up_edit(gwi_weights *weights) {
    gwi_weights_sum_up(weights);
    weights->version++;
    gwi_layer_kind kind = {.fractional_starts = true, .denominator = !weights->real};
    gwi_scale scale;
    if (weights->steps[0])
        GWI_TRY(gwi_choose_scale(&(gwi_layer_kind){.step_costs = true}, weights, &scale));
    GWI_TRY(gwi_choose_scale(&kind, weights, &scale));
    kind.mean_step = true;
    return gwi_choose_scale(&kind, weights, &scale);
}

// All the memory is got before anything is written, so a failure changes nothing.
static gw_status write_rows(gwi_weights **weights, const edit *change, bool *changed) {
    const gw_rect rect = change->rect;
    bool changes[GW_MAX_SIDE / GWI_BAND_ROWS] = {false}, any = false;
    for (int32_t y = rect.y; y < rect.y + rect.height; y++) {
        const size_t band = (size_t)y / GWI_BAND_ROWS;
        if (changes[band] || !row_differs(*weights, change, y))
            continue;
        GWI_TRY(gwi_weights_own_band(weights, band));
        changes[band] = any = true;
    }
    if (!any)
        return GW_OK;
    for (int32_t y = rect.y; y < rect.y + rect.height; y++) {
        const size_t band = (size_t)y / GWI_BAND_ROWS;
        if (!changes[band])
            continue;
        gwi_weights_write(*weights, (gw_point){rect.x, y}, rect.width, new_row(change, y));
        if (y + 1 == rect.y + rect.height || (y + 1) % GWI_BAND_ROWS == 0)
            gwi_weights_survey_band(*weights, band);
    }
    *changed = true;
    return GW_OK;
}

static gw_status write_cells(gwi_weights **weights, const edit *change) {
    bool changed = false;
    GWI_TRY(write_rows(weights, change, &changed));
    return changed ? sum_up_edit(*weights) : GW_OK;
}

// An edit that can be refused after it has been made holds on to the old weights, which makes it
// work on a copy. This keeps whichever should stay, and unlocks the map.
static gw_status end_edit(gw_map *map, gwi_weights *old, edited what, gw_status status) {
    gwi_weights *dropped = old;
    if (old && status != GW_OK) {
        dropped = map->weights;
        map->weights = old;
    }
    if (map->noted < map->weights->version)
        map->edits[++map->noted % REMEMBERED_EDITS] = what;
    GWI_ASSERT(map->noted == map->weights->version);
    gwi_unlock(&map->lock);
    gwi_weights_release(dropped);
    return status;
}

// Locks the map for an edit of weights, and gives the old ones that end_edit() needs.
static gwi_weights *begin_edit(gw_map *map) {
    gwi_lock(&map->lock);
    const bool may_be_refused = map->real || map->weights->edges.counts[GW_EDGE_LINK];
    return may_be_refused ? gwi_weights_retain(map->weights) : NULL;
}

static gw_status apply(gw_map *map, edit change) {
    gwi_weights *old = begin_edit(map);
    return end_edit(map, old, (edited){change.rect, false}, write_cells(&map->weights, &change));
}

static gw_status apply_bytes(gw_map *map, edit change) {
    const gw_rect rect = change.rect;
    if (!map->real)
        return apply(map, change);
    const size_t rows = change.stride ? (size_t)rect.height : 1, width = (size_t)rect.width;
    float *floats = gwi_alloc(map->engine->allocator, rows * width, sizeof *floats);
    if (!floats)
        return GW_OUT_OF_MEMORY;
    for (size_t row = 0; row < rows; row++)
        convert_to_floats(floats + row * width, change.cells + row * change.stride, rect.width);
    const gw_status status =
        apply(map, (edit){rect, (uint8_t *)floats, change.stride ? width * sizeof *floats : 0});
    gwi_free(floats);
    return status;
}

gw_status gw_map_edit(gw_map *map, gw_rect rect, const uint8_t *weights, size_t stride) {
    GWI_REQUIRE(map);
    GWI_REQUIRE(weights);
    GWI_TRY(gwi_check_rect(map, rect, &stride));
    return apply_bytes(map, (edit){rect, weights, stride});
}

gw_status gw_map_fill(gw_map *map, gw_rect rect, uint8_t weight) {
    GWI_REQUIRE(map);
    size_t stride = 0;
    GWI_TRY(gwi_check_rect(map, rect, &stride));
    uint8_t row[GW_MAX_SIDE];
    memset(row, weight, (size_t)rect.width);
    return apply_bytes(map, (edit){rect, row, 0});
}

gw_status gw_map_edit_real(gw_map *map, gw_rect rect, const float *weights, size_t stride) {
    GWI_REQUIRE(map);
    GWI_REQUIRE(weights);
    if (!map->real)
        return gwi_fail(GW_UNSUPPORTED, "this map was made from bytes, and cannot hold floats");
    GWI_TRY(gwi_check_rect(map, rect, &stride));
    GWI_TRY(gwi_check_real_weights(rect, weights, stride));
    return apply(map, (edit){rect, (const uint8_t *)weights, stride * sizeof *weights});
}

// ---- Lists of cells

gw_status gwi_check_points(const gwi_weights *map, const char *what, const gw_point *points,
                           size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!gwi_rect_holds((gw_rect){0, 0, map->width, map->height}, points[i]))
            return gwi_fail(GW_BAD_ARGUMENT, "the %s %s is outside the %s map", what,
                            gwi_point_text(points[i]).text,
                            gwi_size_text(map->width, map->height).text);
    return GW_OK;
}

static gw_status check_cells(const gw_map *map, const gw_point *cells, size_t count,
                             const float *weights) {
    GWI_REQUIRE(map);
    if (count && (!cells || !weights))
        return gwi_fail(GW_BAD_ARGUMENT, "the count is %zu, but %s is null", count,
                        cells ? "weights" : "cells");
    const gwi_weights outline = {.width = map->width, .height = map->height};
    return gwi_check_points(&outline, "cell", cells, count);
}

static float weight_at(const gwi_weights *weights, gw_point cell) {
    const void *address = gwi_weight_address(weights, cell.x, cell.y);
    return weights->real ? *(const float *)address : (float)*(const uint8_t *)address;
}

static float as_stored(float weight) {
    return weight == INFINITY ? 0 : weight;
}

gw_status gw_map_read_cells(gw_map *map, const gw_point *cells, size_t count, float *weights) {
    GWI_TRY(check_cells(map, cells, count, weights));
    gwi_weights *held = gwi_map_hold(map);
    for (size_t i = 0; i < count; i++)
        weights[i] = weight_at(held, cells[i]);
    gwi_weights_release(held);
    return GW_OK;
}

// As write_cells() does, it gets all the memory first.
static gw_status write_list(gwi_weights **weights, const gw_point *cells, size_t count,
                            const float *values) {
    bool changes[GW_MAX_SIDE / GWI_BAND_ROWS] = {false}, any = false;
    for (size_t i = 0; i < count; i++) {
        const size_t band = (size_t)cells[i].y / GWI_BAND_ROWS;
        if (changes[band] || weight_at(*weights, cells[i]) == as_stored(values[i]))
            continue;
        GWI_TRY(gwi_weights_own_band(weights, band));
        changes[band] = any = true;
    }
    if (!any)
        return GW_OK;
    const bool real = (*weights)->real;
    for (size_t i = 0; i < count; i++) {
        const uint8_t byte = real ? 0 : (uint8_t)as_stored(values[i]);
        if (changes[cells[i].y / GWI_BAND_ROWS])
            gwi_weights_write(*weights, cells[i], 1, real ? (const void *)&values[i] : &byte);
    }
    for (size_t band = 0; band < gwi_band_count(*weights); band++)
        if (changes[band])
            gwi_weights_survey_band(*weights, band);
    return sum_up_edit(*weights);
}

gw_status gw_map_edit_cells(gw_map *map, const gw_point *cells, size_t count,
                            const float *weights) {
    GWI_TRY(check_cells(map, cells, count, weights));
    gw_rect box = count ? gwi_rect_at(cells[0]) : (gw_rect){0};
    for (size_t i = 0; i < count; i++) {
        box = gwi_rect_join(box, gwi_rect_at(cells[i]));
        const float weight = as_stored(weights[i]);
        if (!gwi_is_valid_weight(weight))
            return gwi_check_real_weights(gwi_rect_at(cells[i]), &weight, 1);
        if (!map->real && (weight > UINT8_MAX || weight != (float)(int32_t)weight))
            return gwi_fail(GW_UNSUPPORTED, "this map was made from bytes, and cannot hold %g",
                            (double)weight);
    }
    gwi_weights *old = begin_edit(map);
    return end_edit(map, old, (edited){box, false},
                    write_list(&map->weights, cells, count, weights));
}

// ---- Step costs

static gw_status check_steps(gw_rect rect, const float *costs) {
    static const char *const names[] = {"north", "north-east", "east", "south-east",
                                        "south", "south-west", "west", "north-west"};
    const size_t width = (size_t)rect.width, area = width * (size_t)rect.height;
    int32_t bad = 0;
    for (size_t i = 0; i < GWI_DIRECTIONS * area; i++)
        bad |= !gwi_is_valid_weight(costs[i]);
    if (!bad)
        return GW_OK;
    size_t at = 0;
    while (gwi_is_valid_weight(costs[at]))
        at++;
    const gw_point cell = {rect.x + (int32_t)(at % width), rect.y + (int32_t)(at % area / width)};
    return gwi_fail(
        GW_BAD_ARGUMENT,
        "the step %s from %s costs %g: it must be from %g to %g, or infinity to forbid it",
        names[at / area], gwi_point_text(cell).text, (double)costs[at], (double)GWI_LIGHTEST_WEIGHT,
        (double)GWI_HEAVIEST_WEIGHT);
}

// Steps that the map's first edit of them leaves out cost their length.
static gw_status create_plane(gwi_weights *weights, int direction, const edit *first) {
    const int32_t width = weights->width, height = weights->height;
    const bool whole = first->rect.width == width && first->rect.height == height;
    gwi_weights **plane = &weights->steps[direction];
    GWI_TRY(gwi_weights_create(weights->engine, width, height, true, whole ? first->cells : NULL,
                               plane));
    if (whole)
        return GW_OK;
    const float length = direction % 2 ? (float)GWI_ROOT_TWO : 1;
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x++)
            ((float *)gwi_weight_address(*plane, 0, y))[x] = length;
    for (size_t band = 0; band < gwi_band_count(*plane); band++)
        gwi_weights_survey_band(*plane, band);
    return write_rows(plane, first, &(bool){false});
}

static gw_status write_steps(gwi_weights **weights, gw_rect rect, const float *costs,
                             bool *changed) {
    const size_t stride = (size_t)rect.width * sizeof *costs, bytes = stride * (size_t)rect.height;
    GWI_TRY(gwi_weights_own(weights));
    for (int direction = 0; direction < GWI_DIRECTIONS; direction++) {
        const edit change = {rect, (const uint8_t *)costs + (size_t)direction * bytes, stride};
        gwi_weights **plane = &(*weights)->steps[direction];
        bool written = !*plane;
        GWI_TRY(*plane ? write_rows(plane, &change, &written)
                       : create_plane(*weights, direction, &change));
        if (written)
            gwi_weights_sum_up(*plane);
        *changed |= written;
    }
    return *changed ? sum_up_edit(*weights) : GW_OK;
}

gw_status gw_map_edit_steps(gw_map *map, gw_rect rect, const float *costs) {
    GWI_REQUIRE(map);
    GWI_REQUIRE(costs);
    GWI_TRY(gwi_check_rect(map, rect, &(size_t){0}));
    GWI_TRY(check_steps(rect, costs));
    gwi_lock(&map->lock);
    gwi_weights *old = gwi_weights_retain(map->weights);
    // The first step costs take the place of every weight.
    const edited what = {old->steps[0] ? rect : (gw_rect){0, 0, map->width, map->height}, false};
    bool changed = false;
    const gw_status status = write_steps(&map->weights, rect, costs, &changed);
    // An edit that changes nothing keeps the old weights, which the layers already show.
    (void)end_edit(map, old, what, changed ? status : GW_CANCELLED);
    return status;
}

gw_status gw_map_read_steps(gw_map *map, gw_rect rect, float *costs) {
    GWI_REQUIRE(map);
    GWI_REQUIRE(costs);
    GWI_TRY(gwi_check_rect(map, rect, &(size_t){0}));
    if (!gw_map_has_steps(map))
        return gwi_fail(GW_UNSUPPORTED, "this map has no step costs");
    gwi_weights *weights = gwi_map_hold(map);
    for (int direction = 0; rect.width && direction < GWI_DIRECTIONS; direction++)
        for (int32_t y = rect.y; y < rect.y + rect.height; y++, costs += rect.width) {
            const float *row = gwi_step_address(weights, direction, rect.x, y);
            for (int32_t x = 0; x < rect.width; x++)
                costs[x] = row[x] == 0 ? INFINITY : row[x];
        }
    gwi_weights_release(weights);
    return GW_OK;
}

bool gw_map_has_steps(gw_map *map) {
    if (!map)
        return false;
    gwi_lock(&map->lock);
    const bool has = map->weights->steps[0] != NULL;
    gwi_unlock(&map->lock);
    return has;
}

// ---- Edges

static gw_status check_edge_counts(size_t links, size_t edges) {
    if (links <= MOST_LINKS && edges <= MOST_EDGES)
        return GW_OK;
    return gwi_fail(GW_TOO_LARGE, "a map may have at most %d links, and %d edges in all",
                    MOST_LINKS, MOST_EDGES);
}

static gw_status write_edges(gwi_weights **weights, const gw_edge *edges, size_t count,
                             bool adding) {
    bool any = false;
    for (size_t first = 0, end = 0; first < count; first = end) {
        const int32_t band = edges[first].from.y / GWI_BAND_ROWS;
        while (end < count && edges[end].from.y / GWI_BAND_ROWS == band)
            end++;
        gwi_edges *list = NULL, *old = (*weights)->bands[band].edges;
        GWI_TRY(gwi_edges_change((*weights)->engine->allocator, (*weights)->width, old,
                                 edges + first, end - first, adding, &list));
        const gw_status status = list == old ? GW_OK : gwi_weights_own(weights);
        if (list != old && status == GW_OK) {
            (*weights)->bands[band].edges = list;
            list = old;
            any = true;
        }
        gwi_edges_release(list);
        GWI_TRY(status);
    }
    if (!any)
        return GW_OK;
    GWI_TRY(sum_up_edit(*weights));
    return check_edge_counts((*weights)->edges.counts[GW_EDGE_LINK],
                             gwi_edge_count(&(*weights)->edges));
}

static gw_status edit_edges(gw_map *map, const gw_edge *edges, size_t count, bool adding) {
    GWI_TRY(check_edge_counts(0, count));
    gw_edge *sorted = NULL;
    GWI_TRY(gwi_sort_edges(map->engine->allocator, (gw_point){map->width, map->height}, edges,
                           &count, adding, &sorted));
    gw_rect box = count ? gwi_rect_at(sorted[0].from) : (gw_rect){0};
    for (size_t i = 0; i < count; i++)
        box = gwi_rect_join(box,
                            gwi_rect_join(gwi_rect_at(sorted[i].from), gwi_rect_at(sorted[i].to)));
    gwi_lock(&map->lock);
    gwi_weights *old = gwi_weights_retain(map->weights);
    const gw_status status =
        end_edit(map, old, (edited){box, true}, write_edges(&map->weights, sorted, count, adding));
    gwi_free(sorted);
    return status;
}

gw_status gw_map_add_edges(gw_map *map, const gw_edge *edges, size_t count) {
    GWI_REQUIRE(map);
    if (count)
        GWI_REQUIRE(edges);
    return edit_edges(map, edges, count, true);
}

gw_status gw_map_remove_edges(gw_map *map, const gw_edge *edges, size_t count) {
    GWI_REQUIRE(map);
    if (count)
        GWI_REQUIRE(edges);
    return edit_edges(map, edges, count, false);
}

gw_status gw_map_read_edges(gw_map *map, gw_edge *edges, size_t capacity, size_t *count) {
    GWI_REQUIRE(map);
    GWI_REQUIRE(count);
    if (capacity)
        GWI_REQUIRE(edges);
    gwi_weights *weights = gwi_map_hold(map);
    gwi_weights_list_edges(weights, edges, capacity);
    *count = gwi_edge_count(&weights->edges);
    gwi_weights_release(weights);
    return GW_OK;
}
