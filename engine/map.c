// Maps: making them, reading them and editing them.
#include "engine_state.h"
#include "request.h"

struct gw_map {
    gw_engine *engine;
    int32_t width, height;
    pthread_mutex_t editing; // One edit at a time.
    pthread_mutex_t lock;    // Guards `version`, and is held while it is edited in place.
    gwi_version *version;
};

// Readies the default layer, and the GPU's copy and workspace, so that no query pays for them.
static gw_status make_ready(gw_map *map) {
    gwi_layer *layer = NULL;
    GWI_TRY(gwi_version_layer(map->version, GW_MOVES_NO_CORNERS, 1, &layer));
    gwi_warm_layer(layer);
    gwi_layer_release(layer);
    return GW_OK;
}

gw_status gw_map_create(gw_engine *engine, int32_t width, int32_t height, const uint8_t *weights,
                        gw_map **map) {
    GWI_REQUIRE(map);
    *map = NULL;
    GWI_REQUIRE(engine);
    if (width < 1 || height < 1)
        return gwi_fail(GW_BAD_ARGUMENT, "a map of %dx%d has no cells", width, height);
    if (width > GW_MAX_SIDE || height > GW_MAX_SIDE)
        return gwi_fail(GW_TOO_LARGE, "a map of %dx%d is too large: the longest side is %d", width,
                        height, GW_MAX_SIDE);
    gw_map *made = gwi_alloc(engine->heap, 1, sizeof *made);
    if (!made)
        return GW_OUT_OF_MEMORY;
    *made =
        (gw_map){engine, width, height, PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER, NULL};
    gw_status status = gwi_version_create(engine, width, height, weights, &made->version);
    if (status == GW_OK)
        status = make_ready(made);
    if (status == GW_OK)
        *map = made;
    else
        gw_map_destroy(made);
    return status;
}

void gw_map_destroy(gw_map *map) {
    if (!map)
        return;
    gwi_version_release(map->version);
    pthread_mutex_destroy(&map->lock);
    pthread_mutex_destroy(&map->editing);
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
    pthread_mutex_lock(&map->lock);
    const uint64_t number = map->version->weights.version;
    pthread_mutex_unlock(&map->lock);
    return number;
}

gwi_heap *gwi_map_heap(gw_map *map) {
    return map->engine->heap;
}

gwi_version *gwi_map_hold(gw_map *map) {
    pthread_mutex_lock(&map->lock);
    gwi_version *version = map->version;
    atomic_fetch_add(&version->references, 1);
    pthread_mutex_unlock(&map->lock);
    return version;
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

static uint8_t *row_of(const gwi_version *version, gw_rect rect, size_t row) {
    return version->weights.bytes + ((size_t)rect.y + row) * (size_t)version->weights.width +
           (size_t)rect.x;
}

gw_status gw_map_read(gw_map *map, gw_rect rect, uint8_t *weights, size_t stride) {
    GWI_REQUIRE(map);
    GWI_REQUIRE(weights);
    GWI_TRY(check_rect(map, rect, &stride));
    gwi_version *version = gwi_map_hold(map);
    for (size_t row = 0; row < (size_t)rect.height; row++)
        memcpy(weights + row * stride, row_of(version, rect, row), (size_t)rect.width);
    gwi_version_release(version);
    return GW_OK;
}

// New weights for a rectangle. With a stride of 0, every row is the same.
typedef struct edit {
    gw_rect rect;
    const uint8_t *weights;
    size_t stride;
} edit;

// The box round the cells that the edit changes, which has no height if there are none.
static gw_rect changed_by(const gwi_version *version, const edit *change) {
    const gw_rect rect = change->rect;
    int32_t left = rect.width, right = 0, top = -1, bottom = -1;
    for (int32_t y = 0; y < rect.height; y++) {
        const uint8_t *before = row_of(version, rect, (size_t)y);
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

static void write_edit(gwi_version *version, const edit *change, gw_rect changed) {
    for (size_t row = 0; row < (size_t)change->rect.height; row++)
        memcpy(row_of(version, change->rect, row), change->weights + row * change->stride,
               (size_t)change->rect.width);
    gwi_weights_note_edit(&version->weights, changed);
}

// Works in place unless someone holds the version.
static gw_status apply(gw_map *map, const edit *change) {
    gwi_version *old = map->version;
    const gw_rect changed = changed_by(old, change);
    if (!changed.height)
        return GW_OK;
    pthread_mutex_lock(&map->lock);
    const bool alone = atomic_load(&old->references) == 1;
    if (alone)
        write_edit(old, change, changed);
    pthread_mutex_unlock(&map->lock);
    if (alone)
        return GW_OK;

    gwi_version *next = NULL;
    GWI_TRY(gwi_version_copy(old, &next));
    write_edit(next, change, changed);
    pthread_mutex_lock(&map->lock);
    map->version = next;
    pthread_mutex_unlock(&map->lock);
    gwi_version_release(old);
    return GW_OK;
}

static gw_status apply_in_turn(gw_map *map, edit change) {
    pthread_mutex_lock(&map->editing);
    const gw_status status = apply(map, &change);
    pthread_mutex_unlock(&map->editing);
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
