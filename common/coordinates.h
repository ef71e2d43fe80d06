// How the user writes points: as cells or, with --metres, in the map's own frame.
#ifndef COMMON_COORDINATES_H
#define COMMON_COORDINATES_H

#include "common/lattice.h"

typedef struct coordinates {
    bool in_metres;
    gw_frame world;
} coordinates;

// The cell that holds a point in metres. It may be outside the map.
gw_point cell_of_metres(const coordinates *frame, spot metres);

// The cells that a rectangle overlaps. It has that bottom left corner, and is turned as the map is.
gw_rect cells_of_metres(const coordinates *frame, spot corner, spot size);

typedef struct point_text {
    char text[64];
} point_text;

// A cell as the user writes it, with `between` after its x.
point_text write_point(const coordinates *frame, gw_point cell, char between);

#endif
