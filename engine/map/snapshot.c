#include "snapshot.h"

#include "engine/core/engine_state.h"

gwi_snapshot gwi_snapshot_retain(gwi_snapshot snapshot) {
    gwi_weights_retain(snapshot.weights);
    if (snapshot.occupied)
        atomic_fetch_add(&snapshot.occupied->references, 1);
    return snapshot;
}

static void release_occupied(gwi_occupied *occupied) {
    if (occupied && atomic_fetch_sub(&occupied->references, 1) == 1)
        gwi_free(occupied);
}

void gwi_snapshot_release(gwi_snapshot *snapshot) {
    release_occupied(snapshot->occupied);
    gwi_weights_release(snapshot->weights);
    *snapshot = (gwi_snapshot){0};
}

bool gwi_same_snapshot(gwi_snapshot a, gwi_snapshot b) {
    if (a.weights != b.weights || !a.occupied || !b.occupied)
        return a.weights == b.weights && a.occupied == b.occupied;
    return a.occupied->count == b.occupied->count &&
           memcmp(a.occupied->items, b.occupied->items, a.occupied->count * sizeof(gwi_position)) ==
               0;
}

static gwi_occupied *allocate(const gwi_snapshot *snapshot, size_t capacity) {
    gwi_occupied *made =
        gwi_alloc(snapshot->weights->engine->heap, 1,
                  gwi_size_sum(sizeof *made, gwi_size_product(capacity, sizeof(gwi_position))));
    if (made)
        *made = (gwi_occupied){.references = 1};
    return made;
}

static int compare_positions(const void *first, const void *second) {
    const gwi_position a = *(const gwi_position *)first, b = *(const gwi_position *)second;
    return (a > b) - (a < b);
}

gw_status gwi_snapshot_occupy(gwi_snapshot *snapshot, const gw_point *cells, size_t count) {
    GWI_ASSERT(!snapshot->occupied && count > 0);
    gwi_occupied *made = snapshot->occupied = allocate(snapshot, count);
    if (!made)
        return GW_OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i++)
        made->items[i] = gwi_position_of(cells[i]);
    qsort(made->items, count, sizeof *made->items, compare_positions);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || made->items[i] != made->items[made->count - 1])
            made->items[made->count++] = made->items[i];
    return GW_OK;
}

size_t gwi_first_occupied(const gwi_occupied *occupied, gw_point cell) {
    size_t low = 0, high = occupied->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (occupied->items[middle] < gwi_position_of(cell))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Marks in `kept` those of the old cells that lie in part of a row.
static void strike_out(const gwi_occupied *old, gwi_occupied *kept, gw_point first, int32_t count) {
    const gwi_position end = gwi_position_at(first.x + count, first.y);
    for (size_t i = gwi_first_occupied(old, first); i < old->count && old->items[i] < end; i++)
        kept->items[i] = GWI_NOWHERE;
}

gw_status gwi_snapshot_vacate(gwi_snapshot *snapshot, const gw_rect *units, size_t count,
                              gw_wrap wrap) {
    gwi_occupied *old = snapshot->occupied;
    if (!old)
        return GW_OK;
    gwi_occupied *kept = allocate(snapshot, old->count);
    if (!kept)
        return GW_OUT_OF_MEMORY;
    memcpy(kept->items, old->items, old->count * sizeof *old->items);
    const int32_t width = snapshot->weights->width, height = snapshot->weights->height;
    for (const gw_rect *unit = units; unit < units + count; unit++)
        for (int32_t y = unit->y; y < unit->y + unit->height && (y < height || (wrap & GW_WRAP_Y));
             y++) {
            strike_out(old, kept, (gw_point){unit->x, y % height}, unit->width);
            if ((wrap & GW_WRAP_X) && unit->x + unit->width > width)
                strike_out(old, kept, (gw_point){0, y % height}, unit->x + unit->width - width);
        }
    for (size_t i = 0; i < old->count; i++)
        if (kept->items[i] != GWI_NOWHERE)
            kept->items[kept->count++] = kept->items[i];
    snapshot->occupied = kept;
    release_occupied(old);
    return GW_OK;
}
