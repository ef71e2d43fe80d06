#include "points.h"

int gwi_compare_points(const void *a, const void *b) {
    const gw_point *first = a, *second = b;
    return first->y != second->y ? first->y - second->y : first->x - second->x;
}

gw_point *gwi_points_extend(gwi_points *points, size_t count) {
    gw_point *items =
        gwi_reserve(points->heap, points->items, points->count + count, sizeof *items);
    if (!items)
        return NULL;
    points->items = items;
    points->count += count;
    return items + points->count - count;
}

gw_status gwi_points_add(gwi_points *points, gw_point point) {
    gw_point *added = gwi_points_extend(points, 1);
    if (!added)
        return GW_OUT_OF_MEMORY;
    *added = point;
    return GW_OK;
}

gw_status gwi_append_points(gwi_points *points, const gw_point *more, size_t count) {
    if (!count)
        return GW_OK;
    gw_point *added = gwi_points_extend(points, count);
    if (!added)
        return GW_OUT_OF_MEMORY;
    memcpy(added, more, count * sizeof *more);
    return GW_OK;
}

void gwi_reverse_points(gwi_points *points, size_t first) {
    for (size_t last = points->count; first + 1 < last; first++, last--) {
        const gw_point swapped = points->items[first];
        points->items[first] = points->items[last - 1];
        points->items[last - 1] = swapped;
    }
}
