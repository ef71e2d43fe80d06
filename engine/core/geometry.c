#include "geometry.h"

#include "base.h"

int gwi_compare_points(const void *a, const void *b) {
    const gw_point *first = a, *second = b;
    return first->y != second->y ? first->y - second->y : first->x - second->x;
}

gw_point *gwi_points_extend(gwi_points *points, size_t count) {
    gw_point *items =
        gwi_reserve(points->allocator, points->items, points->count + count, sizeof *items);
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

gw_rect gwi_rect_grow(gw_rect rect, int32_t before, int32_t after, gw_rect bounds) {
    const int32_t left = GWI_MAX(rect.x - before, bounds.x);
    const int32_t top = GWI_MAX(rect.y - before, bounds.y);
    const int32_t right = GWI_MIN(rect.x + rect.width + after, bounds.x + bounds.width);
    const int32_t bottom = GWI_MIN(rect.y + rect.height + after, bounds.y + bounds.height);
    return (gw_rect){left, top, right - left, bottom - top};
}

gw_rect gwi_rect_join(gw_rect a, gw_rect b) {
    const int32_t left = GWI_MIN(a.x, b.x);
    const int32_t top = GWI_MIN(a.y, b.y);
    return (gw_rect){left, top, GWI_MAX(a.x + a.width, b.x + b.width) - left,
                     GWI_MAX(a.y + a.height, b.y + b.height) - top};
}

gw_rect gwi_bounds_of(const gwi_rects *rects) {
    gw_rect bounds = rects->count ? rects->items[0] : (gw_rect){0};
    for (size_t i = 1; i < rects->count; i++)
        bounds = gwi_rect_join(bounds, rects->items[i]);
    return bounds;
}

static int32_t area(gw_rect rect) {
    return rect.width * rect.height;
}

// Joins the rectangle to the one where that wastes least, if that is nothing or the list is full.
void gwi_rects_add(gwi_rects *rects, gw_rect rect) {
    GWI_ASSERT(rects->count <= GWI_MOST_RECTS);
    size_t best = 0;
    int32_t least = INT32_MAX;
    for (size_t i = 0; i < rects->count; i++) {
        const int32_t waste =
            area(gwi_rect_join(rects->items[i], rect)) - area(rects->items[i]) - area(rect);
        if (waste < least) {
            least = waste;
            best = i;
        }
    }
    if (least <= 0 || rects->count == GWI_MOST_RECTS)
        rects->items[best] = gwi_rect_join(rects->items[best], rect);
    else
        rects->items[rects->count++] = rect;
}
