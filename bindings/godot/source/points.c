#include "points.h"

#include "shared_engine.h"

#include <math.h>
#include <stdlib.h>

enum { BLOCK = 16 };

// Past this share of the blocks, a new map is quicker than an edit for each.
enum { WHOLE_MAP_SHARE = 4 };

static size_t blocks_in(int32_t cells) {
    return (size_t)(cells + BLOCK - 1) / BLOCK;
}

static size_t block_count(const gd_points *points) {
    return blocks_in(points->layout.width) * blocks_in(points->layout.height);
}

static gw_rect whole_map(const gd_points *points) {
    return (gw_rect){0, 0, points->layout.width, points->layout.height};
}

static gd_point *point_at(const gd_points *points, int32_t x, int32_t y) {
    return &points->cells[gd_cell_index(&points->layout, (gw_point){x, y})];
}

gd_points *gd_create_points(const gd_layout *layout) {
    gd_points *points = gd_allocate(1, sizeof *points);
    if (!points)
        return NULL;
    points->layout = *layout;
    points->changed = true;
    gwi_mutex_init(&points->lock);
    points->cells = gd_allocate(gd_cell_count(layout), sizeof(gd_point));
    points->changed_blocks = gd_allocate(block_count(points), sizeof(bool));
    if (!points->cells || !points->changed_blocks) {
        gd_free_points(points);
        return NULL;
    }
    for (int32_t y = 0; y < layout->height; y++)
        for (int32_t x = 0; x < layout->width; x++) {
            const bool outside =
                layout->skewed && !gd_rect_has(layout->region, gd_id_of(layout, (gw_point){x, y}));
            *point_at(points, x, y) = (gd_point){1, 0, outside};
        }
    return points;
}

void gd_free_points(gd_points *points) {
    if (!points)
        return;
    gw_map_destroy(points->map);
    gwi_mutex_destroy(&points->lock);
    free(points->cells);
    free(points->steps.costs);
    free(points->steps.lengths);
    free(points->changed_blocks);
    free(points);
}

void gd_outdate_steps(gd_points *points, gw_point cell) {
    const int32_t width = points->layout.width, height = points->layout.height;
    for (int32_t dy = -1; points->steps.costs && dy <= 1; dy++) {
        const size_t y = (size_t)((cell.y + dy + height) % height);
        points->steps.outdated_rows[y] = true;
        for (int32_t dx = -1; dx <= 1; dx++)
            points->steps.outdated[y * (size_t)width + (size_t)((cell.x + dx + width) % width)] =
                true;
    }
}

static bool same_pair(gd_point a, gd_point b) {
    return a.weight_scale == b.weight_scale && a.terrain == b.terrain;
}

void gd_set_point(gd_points *points, gw_point cell, gd_point point) {
    gd_point *kept = point_at(points, cell.x, cell.y);
    gd_outdate_steps(points, cell);
    if (same_pair(*kept, point) && kept->solid == point.solid)
        return;
    *kept = point;
    bool *changed =
        &points->changed_blocks[(size_t)cell.y / BLOCK * blocks_in(points->layout.width) +
                                (size_t)cell.x / BLOCK];
    points->changed_count += !*changed;
    *changed = true;
    gwi_store_relaxed(&points->changed, true);
}

bool gd_check_weight(double weight, const char *name) {
    return weight >= 0 || GD_FAIL("%s must be 0 or more, but is %g.", name, weight);
}

// ---- The palette

// 0 if the palette is full. A whole weight gets the byte of that value where it can, and a map of
// such weights then needs no cost table.
static uint8_t byte_for(gd_points *points, gd_point point) {
    const int own = point.weight_scale < GD_BYTE_VALUES ? (int)point.weight_scale : 0;
    if (points->in_palette[own] && same_pair(points->palette[own], point))
        return (uint8_t)own;
    for (int byte = 1; byte < points->palette_end; byte++)
        if (points->in_palette[byte] && same_pair(points->palette[byte], point))
            return (uint8_t)byte;
    int byte = own && (float)own == point.weight_scale && !points->in_palette[own] ? own : 1;
    while (byte < GD_BYTE_VALUES && points->in_palette[byte])
        byte++;
    if (byte == GD_BYTE_VALUES)
        return 0;
    points->palette[byte] = point;
    points->in_palette[byte] = true;
    if (byte >= points->palette_end)
        points->palette_end = byte + 1;
    return (uint8_t)byte;
}

// False if the palette is full.
static bool to_bytes(gd_points *points, gw_rect rect, uint8_t *bytes) {
    for (int32_t y = rect.y; y < rect.y + rect.height; y++)
        for (int32_t x = rect.x; x < rect.x + rect.width; x++, bytes++) {
            const gd_point point = *point_at(points, x, y);
            if (gd_is_wall(point))
                *bytes = 0;
            else if (!(*bytes = byte_for(points, point)))
                return false;
        }
    return true;
}

// False if the rest of a real map must be written again, to fit these weights.
static bool to_floats(gd_points *points, gw_rect rect, float *floats) {
    const gd_range before = points->real_range;
    size_t count = 0;
    for (int32_t y = rect.y; y < rect.y + rect.height; y++)
        for (int32_t x = rect.x; x < rect.x + rect.width; x++, count++) {
            const gd_point point = *point_at(points, x, y);
            floats[count] = point.solid ? INFINITY : point.weight_scale;
            gd_widen(&points->real_range, floats[count]);
        }
    const gd_range window = gd_window_of(points->real_range);
    for (size_t i = 0; i < count; i++)
        floats[i] = gd_fit(window, floats[i]);
    return gd_fits_as_before(before, points->real_range);
}

bool gd_fill_cost_table(const gd_points *points, const float *terrain_costs, gw_cost *table,
                        size_t *count) {
    *count = 0;
    if (gw_map_is_real(points->map))
        return !terrain_costs || GD_FAIL("terrain_costs needs a grid with at most 255 different "
                                         "pairs of terrain and weight scale.");
    gd_range range = GD_NO_RANGE;
    size_t used = 0;
    for (int byte = 1; byte < points->palette_end; byte++) {
        if (!points->in_palette[byte])
            continue;
        const gd_point entry = points->palette[byte];
        const float factor = terrain_costs ? terrain_costs[entry.terrain] : 1;
        table[used] = (gw_cost){byte, factor == INFINITY ? factor : entry.weight_scale * factor};
        gd_widen(&range, table[used++].weight);
    }
    // A byte that weighs itself need not be listed.
    const gd_range window = gd_window_of(range);
    for (size_t i = 0; i < used; i++) {
        const gw_cost fitted = {table[i].byte, gd_fit(window, table[i].weight)};
        if (fitted.weight != (float)fitted.byte)
            table[(*count)++] = fitted;
    }
    return true;
}

// ---- Keeping the map in step

gw_edge *gd_read_edges(gw_map *map, size_t *count) {
    (void)gw_map_read_edges(map, NULL, 0, count);
    gw_edge *edges = gd_allocate(*count, sizeof *edges);
    if (edges)
        (void)gw_map_read_edges(map, edges, *count, count);
    return edges;
}

static bool copy_edges(gw_map *from, gw_map *to) {
    if (!from)
        return true;
    size_t count = 0;
    gw_edge *edges = gd_read_edges(from, &count);
    const bool worked = edges && gd_worked(gw_map_add_edges(to, edges, count));
    free(edges);
    return worked;
}

// A new map, with a palette of only the pairs that are in use.
static bool rebuild(gd_points *points) {
    const gw_rect all = whole_map(points);
    gw_engine *engine = gd_shared_engine();
    void *cells = gd_allocate((size_t)all.width * (size_t)all.height, sizeof(float));
    gw_map *map = NULL;
    memset(points->in_palette, 0, sizeof points->in_palette);
    points->palette_end = 0;
    points->real_range = GD_NO_RANGE;
    points->steps.sent = false;
    if (engine && cells && to_bytes(points, all, cells)) {
        gd_worked(gw_map_create(engine, all.width, all.height, cells, &map));
    } else if (engine && cells) {
        (void)to_floats(points, all, cells);
        gd_worked(gw_map_create_real(engine, all.width, all.height, cells, &map));
    }
    free(cells);
    // After a failure the old map stays for its edges, but its bytes no longer match the palette.
    points->stale = !map || !copy_edges(points->map, map);
    gw_map_destroy(points->stale ? map : points->map);
    if (!points->stale)
        points->map = map;
    return !points->stale;
}

// False if the map cannot take the change as it stands, which a new one may.
static bool edit(gd_points *points, gw_rect rect, void *room) {
    if (!gw_map_is_real(points->map))
        return to_bytes(points, rect, room) && gw_map_edit(points->map, rect, room, 0) == GW_OK;
    return to_floats(points, rect, room) && gw_map_edit_real(points->map, rect, room, 0) == GW_OK;
}

static bool edit_changed_blocks(gd_points *points) {
    const size_t across = blocks_in(points->layout.width);
    float room[BLOCK * BLOCK];
    const bool *blocks = points->changed_blocks, *end = blocks + block_count(points);
    for (const bool *at = blocks; (at = memchr(at, true, (size_t)(end - at))); at++) {
        const size_t block = (size_t)(at - blocks);
        const gw_rect rect = {(int32_t)(block % across) * BLOCK, (int32_t)(block / across) * BLOCK,
                              BLOCK, BLOCK};
        if (!edit(points, gd_rect_overlap(rect, whole_map(points)), room))
            return false;
    }
    return true;
}

static bool catch_up(gd_points *points) {
    const bool few = points->changed_count <= 4 + block_count(points) / WHOLE_MAP_SHARE;
    const bool edited = points->map && !points->stale && few && edit_changed_blocks(points);
    if (!edited && !rebuild(points))
        return false;
    memset(points->changed_blocks, 0, block_count(points));
    points->changed_count = 0;
    return true;
}

gw_map *gd_current_map(gd_points *points) {
    if (!atomic_load(&points->changed))
        return points->map;
    gwi_lock(&points->lock);
    const bool current = !atomic_load(&points->changed) || catch_up(points);
    atomic_store(&points->changed, !current);
    gwi_unlock(&points->lock);
    return current ? points->map : NULL;
}
