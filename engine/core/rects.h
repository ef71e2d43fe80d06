// Rectangles, and a short list of those that have changed.
#ifndef GWI_CORE_RECTS_H
#define GWI_CORE_RECTS_H

#include "gridwave/gridwave.h"

enum { GWI_MOST_RECTS = 16 };

typedef struct gwi_rects {
    gw_rect items[GWI_MOST_RECTS];
    size_t count;
} gwi_rects;

// Grows a rectangle by `before` to the left and top and by `after` to the right and bottom, but
// not past `bounds`.
gw_rect gwi_rect_grow(gw_rect rect, int32_t before, int32_t after, gw_rect bounds);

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

#endif
