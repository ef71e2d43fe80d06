// Points, and growing lists of them.
#ifndef GWI_CORE_POINTS_H
#define GWI_CORE_POINTS_H

#include "memory.h"

GWI_BEGIN_C

static inline bool gwi_same_point(gw_point a, gw_point b) {
    return a.x == b.x && a.y == b.y;
}

// Orders points by y and then x, for qsort() and bsearch().
int gwi_compare_points(const void *a, const void *b);

// A growing list. It starts as {.heap = heap}, and ends with gwi_free(list.items).
typedef struct gwi_points {
    gwi_heap *heap;
    gw_point *items;
    size_t count;
} gwi_points;

// Adds `count` unwritten points and returns the first, or null.
gw_point *gwi_points_extend(gwi_points *points, size_t count);
gw_status gwi_points_add(gwi_points *points, gw_point point);
gw_status gwi_append_points(gwi_points *points, const gw_point *more, size_t count);

// Turns round the points from index `first` on.
void gwi_reverse_points(gwi_points *points, size_t first);

GWI_END_C

#endif
