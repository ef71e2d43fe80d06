#include "common/coordinates.h"

#include <math.h>
#include <stdio.h>

// A point that is typed on a cell's side, such as 0.15 among cells of 0.05, must not fall short.
static const double slack = 1e-6;

// In cells, with y upwards.
static spot from_origin(const coordinates *frame, spot metres) {
    const spot apart = {(metres.x - frame->origin.x) / frame->resolution,
                        (metres.y - frame->origin.y) / frame->resolution};
    return (spot){apart.x * cos(frame->yaw) + apart.y * sin(frame->yaw),
                  apart.y * cos(frame->yaw) - apart.x * sin(frame->yaw)};
}

static int32_t whole_cells(double cells) {
    return (int32_t)fmin(fmax(floor(cells), -1e9), 1e9);
}

gw_point cell_of_metres(const coordinates *frame, spot metres) {
    const spot at = from_origin(frame, metres);
    return (gw_point){whole_cells(at.x + slack), frame->height - 1 - whole_cells(at.y + slack)};
}

spot metres_of_cell(const coordinates *frame, gw_point cell) {
    const spot at = {(cell.x + 0.5) * frame->resolution,
                     ((double)frame->height - cell.y - 0.5) * frame->resolution};
    return (spot){frame->origin.x + at.x * cos(frame->yaw) - at.y * sin(frame->yaw),
                  frame->origin.y + at.x * sin(frame->yaw) + at.y * cos(frame->yaw)};
}

gw_rect cells_of_metres(const coordinates *frame, spot corner, spot size) {
    const spot at = from_origin(frame, corner);
    const gw_point first = cell_of_metres(frame, corner);
    const int32_t right = whole_cells(at.x + size.x / frame->resolution - slack);
    const int32_t top = frame->height - 1 - whole_cells(at.y + size.y / frame->resolution - slack);
    return (gw_rect){first.x, top, right - first.x + 1, first.y - top + 1};
}

// To a micrometre, and never -0.
static double rounded(double metres) {
    return round(metres * 1e6) / 1e6 + 0.0;
}

point_text write_point(const coordinates *frame, gw_point cell, char between) {
    point_text written;
    if (!frame->in_metres) {
        snprintf(written.text, sizeof written.text, "%d%c%d", cell.x, between, cell.y);
        return written;
    }
    const spot at = metres_of_cell(frame, cell);
    snprintf(written.text, sizeof written.text, "%.15g%c%.15g", rounded(at.x), between,
             rounded(at.y));
    return written;
}
