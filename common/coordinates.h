// How the user writes points: as cells or, with --metres, in a robot map's own frame.
#ifndef COMMON_COORDINATES_H
#define COMMON_COORDINATES_H

#include "common/lattice.h"

typedef struct coordinates {
    bool in_metres;
    double resolution; // Metres across a cell. 0 if the map has no frame.
    spot origin;       // The bottom left corner of the bottom left cell, in metres.
    double yaw;        // Of the map's rows, anticlockwise from the x axis, in radians.
    int32_t height;    // Of the map, in cells.
} coordinates;

// The cell that holds a point in metres. It may be outside the map.
gw_point cell_of_metres(const coordinates *frame, spot metres);

// The centre of a cell.
spot metres_of_cell(const coordinates *frame, gw_point cell);

// The cells that a rectangle overlaps. It has that bottom left corner, and is turned as the map is.
gw_rect cells_of_metres(const coordinates *frame, spot corner, spot size);

typedef struct point_text {
    char text[64];
} point_text;

// A cell as the user writes it, with `between` after its x.
point_text write_point(const coordinates *frame, gw_point cell, char between);

#endif
