// Points and rectangles, and lists of each.
#ifndef GWI_CORE_GEOMETRY_H
#define GWI_CORE_GEOMETRY_H

#include "gridwave/gridwave.h"
#include "memory.h"

GWI_BEGIN_C

// ---- Points

static inline bool gwi_same_point(gw_point a, gw_point b) {
    return a.x == b.x && a.y == b.y;
}

// Orders points by y and then x, for qsort() and bsearch().
int gwi_compare_points(const void *a, const void *b);

// A growing list. It starts as {.allocator = allocator}, and ends with gwi_free(list.items).
typedef struct gwi_points {
    gwi_allocator *allocator;
    gw_point *items;
    size_t count;
} gwi_points;

// Adds `count` unwritten points and returns the first, or null.
gw_point *gwi_points_extend(gwi_points *points, size_t count);
gw_status gwi_points_add(gwi_points *points, gw_point point);
gw_status gwi_append_points(gwi_points *points, const gw_point *more, size_t count);

// Turns round the points from index `first` on.
void gwi_reverse_points(gwi_points *points, size_t first);

// ---- Rectangles

enum { GWI_MOST_RECTS = 16 };

typedef struct gwi_rects {
    gw_rect items[GWI_MOST_RECTS];
    size_t count;
} gwi_rects;

// Grows a rectangle by `before` to the left and top and by `after` to the right and bottom, but
// not past `bounds`.
gw_rect gwi_rect_grow(gw_rect rect, int32_t before, int32_t after, gw_rect bounds);

// The smallest rectangle that holds both.
gw_rect gwi_rect_join(gw_rect a, gw_rect b);

static inline bool gwi_rect_holds(gw_rect rect, gw_point point) {
    return (uint32_t)(point.x - rect.x) < (uint32_t)rect.width &&
           (uint32_t)(point.y - rect.y) < (uint32_t)rect.height;
}

static inline gw_rect gwi_rect_at(gw_point point) {
    const gw_rect rect = {point.x, point.y, 1, 1};
    return rect;
}

// The list may come to cover more than was added, but never less.
void gwi_rects_add(gwi_rects *rects, gw_rect rect);

// The smallest rectangle that holds them all. It is empty if there are none.
gw_rect gwi_bounds_of(const gwi_rects *rects);

GWI_END_C

#endif
