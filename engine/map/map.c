// Maps: making them, reading them and editing them.
#include "map.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"

struct gw_map {
    gw_engine *engine;
    int32_t width, height;
    gwi_mutex editing; // One edit at a time.
    gwi_mutex lock;    // Guards `snapshot`, and is held while it is edited in place.
    gwi_snapshot *snapshot;
};

gw_status gwi_map_create(gw_engine *engine, int32_t width, int32_t height, const uint8_t *weights,
                         gw_map **map) {

    if (width < 1 || height < 1)
        return gwi_fail(GW_BAD_ARGUMENT, "a map of %dx%d has no cells", width, height);
    if (width > GW_MAX_SIDE || height > GW_MAX_SIDE)
        return gwi_fail(GW_TOO_LARGE, "a map of %dx%d is too large: the longest side is %d", width,
                        height, GW_MAX_SIDE);
    gw_map *made = gwi_alloc(engine->heap, 1, sizeof *made);
    if (!made)
        return GW_OUT_OF_MEMORY;
    *made = (gw_map){engine, width, height, GWI_MUTEX_INITIALISER, GWI_MUTEX_INITIALISER, NULL};
    const gw_status status = gwi_snapshot_create(engine, width, height, weights, &made->snapshot);

    if (status == GW_OK)
        *map = made;
    else
        gw_map_destroy(made);
    return status;
}

void gw_map_destroy(gw_map *map) {
    if (!map)
        return;
    gwi_snapshot_release(map->snapshot);
    gwi_mutex_destroy(&map->lock);
    gwi_mutex_destroy(&map->editing);
    gwi_free(map);
}

int32_t gw_map_width(const gw_map *map) {
    return map ? map->width : 0;
}

int32_t gw_map_height(const gw_map *map) {
    return map ? map->height : 0;
}

uint64_t gw_map_version(gw_map *map) {
    if (!map)
        return 0;
    gwi_lock(&map->lock);
    const uint64_t number = map->snapshot->weights.version;
    gwi_unlock(&map->lock);
    return number;
}

gwi_heap *gwi_map_heap(gw_map *map) {
    return map->engine->heap;
}

gwi_snapshot *gwi_map_hold(gw_map *map) {
    gwi_lock(&map->lock);
    gwi_snapshot *snapshot = map->snapshot;
    atomic_fetch_add(&snapshot->references, 1);
    gwi_unlock(&map->lock);
    return snapshot;
}

static gw_status check_rect(const gw_map *map, gw_rect rect, size_t *stride) {
    if (rect.x < 0 || rect.y < 0 || rect.width < 0 || rect.height < 0 ||
        rect.width > map->width - rect.x || rect.height > map->height - rect.y)
        return gwi_fail(GW_BAD_ARGUMENT, "the %dx%d rectangle at %d,%d is not inside the %dx%d map",
                        rect.width, rect.height, rect.x, rect.y, map->width, map->height);
    if (!*stride)
        *stride = (size_t)rect.width;
    if (*stride < (size_t)rect.width)
        return gwi_fail(GW_BAD_ARGUMENT, "a stride of %zu is less than the width of %d", *stride,
                        rect.width);
    return GW_OK;
}

static uint8_t *row_of(const gwi_snapshot *snapshot, gw_rect rect, size_t row) {
    return snapshot->weights.bytes + ((size_t)rect.y + row) * (size_t)snapshot->weights.width +
           (size_t)rect.x;
}

gw_status gw_map_read(gw_map *map, gw_rect rect, uint8_t *weights, size_t stride) {
    GWI_REQUIRE(map);
    GWI_REQUIRE(weights);
    GWI_TRY(check_rect(map, rect, &stride));
    gwi_snapshot *snapshot = gwi_map_hold(map);
    for (size_t row = 0; row < (size_t)rect.height; row++)
        memcpy(weights + row * stride, row_of(snapshot, rect, row), (size_t)rect.width);
    gwi_snapshot_release(snapshot);
    return GW_OK;
}

// New weights for a rectangle. With a stride of 0, every row is the same.
typedef struct edit {
    gw_rect rect;
    const uint8_t *weights;
    size_t stride;
} edit;

// The box round the cells that the edit changes, which has no height if there are none.
static gw_rect changed_by(const gwi_snapshot *snapshot, const edit *change) {
    const gw_rect rect = change->rect;
    int32_t left = rect.width, right = 0, top = -1, bottom = -1;
    for (int32_t y = 0; y < rect.height; y++) {
        const uint8_t *before = row_of(snapshot, rect, (size_t)y);
        const uint8_t *after = change->weights + (size_t)y * change->stride;
        if (memcmp(before, after, (size_t)rect.width) == 0)
            continue;
        top = top < 0 ? y : top;
        bottom = y + 1;
        int32_t first = 0, end = rect.width;
        while (first < left && before[first] == after[first])
            first++;
        while (end > right && before[end - 1] == after[end - 1])
            end--;
        left = first;
        right = end;
    }
    return (gw_rect){rect.x + left, rect.y + top, right - left, bottom - top};
}

static void write_edit(gwi_snapshot *snapshot, const edit *change, gw_rect changed) {
    for (size_t row = 0; row < (size_t)change->rect.height; row++)
        memcpy(row_of(snapshot, change->rect, row), change->weights + row * change->stride,
               (size_t)change->rect.width);
    gwi_weights_note_edit(&snapshot->weights, changed);
}

// Works in place unless someone holds the snapshot.
static gw_status apply(gw_map *map, const edit *change) {
    gwi_snapshot *old = map->snapshot;
    const gw_rect changed = changed_by(old, change);
    if (!changed.height)
        return GW_OK;
    gwi_lock(&map->lock);
    const bool alone = atomic_load(&old->references) == 1;
    if (alone)
        write_edit(old, change, changed);
    gwi_unlock(&map->lock);
    if (alone)
        return GW_OK;

    gwi_snapshot *next = NULL;
    GWI_TRY(gwi_snapshot_copy(old, &next));
    write_edit(next, change, changed);
    gwi_lock(&map->lock);
    map->snapshot = next;
    gwi_unlock(&map->lock);
    gwi_snapshot_release(old);
    return GW_OK;
}

static gw_status apply_in_turn(gw_map *map, edit change) {
    gwi_lock(&map->editing);
    const gw_status status = apply(map, &change);
    gwi_unlock(&map->editing);
    return status;
}

gw_status gw_map_edit(gw_map *map, gw_rect rect, const uint8_t *weights, size_t stride) {
    GWI_REQUIRE(map);
    GWI_REQUIRE(weights);
    GWI_TRY(check_rect(map, rect, &stride));
    return apply_in_turn(map, (edit){rect, weights, stride});
}

gw_status gw_map_fill(gw_map *map, gw_rect rect, uint8_t weight) {
    GWI_REQUIRE(map);
    size_t stride = 0;
    GWI_TRY(check_rect(map, rect, &stride));
    uint8_t row[GW_MAX_SIDE];
    memset(row, weight, (size_t)rect.width);
    return apply_in_turn(map, (edit){rect, row, 0});
}
