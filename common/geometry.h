// Places on a canvas. They are measured in points, which the canvas's scale turns into pixels.
#ifndef COMMON_GEOMETRY_H
#define COMMON_GEOMETRY_H

#include "common/lattice.h"

#define COUNT(array) (sizeof(array) / sizeof(array)[0])

typedef struct box {
    double x, y, width, height;
} box;

static inline int clamp(int value, int least, int most) {
    if (value < least)
        return least;
    return value > most ? most : value;
}

static inline size_t cell_index(gw_point cell, int32_t width) {
    return (size_t)cell.y * (size_t)width + (size_t)cell.x;
}

static inline bool box_holds(box area, spot at) {
    return at.x >= area.x && at.y >= area.y && at.x < area.x + area.width &&
           at.y < area.y + area.height;
}

static inline spot box_centre(box area) {
    return (spot){area.x + area.width / 2, area.y + area.height / 2};
}

static inline box box_inset(box area, double x, double y) {
    return (box){area.x + x, area.y + y, area.width - 2 * x, area.height - 2 * y};
}

// Each of these takes a strip off one side of `area`, and returns the strip.

static inline box cut_left(box *area, double width) {
    area->x += width;
    area->width -= width;
    return (box){area->x - width, area->y, width, area->height};
}

static inline box cut_right(box *area, double width) {
    area->width -= width;
    return (box){area->x + area->width, area->y, width, area->height};
}

static inline box cut_top(box *area, double height) {
    area->y += height;
    area->height -= height;
    return (box){area->x, area->y - height, area->width, height};
}

static inline box cut_bottom(box *area, double height) {
    area->height -= height;
    return (box){area->x, area->y + area->height, area->width, height};
}

#endif
