// What part of the map a viewport shows. Both panes of a race look through one camera.
#ifndef VIEWER_CAMERA_H
#define VIEWER_CAMERA_H

#include "common/geometry.h"

typedef struct camera {
    gw_moves moves; // Whether the cells are squares or hexes.
    spot centre;    // One of the lattice's places.
    double zoom;    // Points to a cell.
    spot extent;    // The map's size.
    bool fitted;    // It shows the whole map, and is to go on doing so when the viewport changes.
} camera;

// Takes up the cells' shape and number, and shows them all if the camera is fitted.
void camera_follow(camera *viewpoint, box viewport, const lattice *cells);

// Keeps the place under `anchor` where it is.
void camera_zoom(camera *viewpoint, box viewport, spot anchor, double factor);

// Moves the map by so many points.
void camera_pan(camera *viewpoint, double x, double y);

spot camera_to_map(const camera *viewpoint, box viewport, spot at);
spot camera_to_window(const camera *viewpoint, box viewport, spot place);

// The cell may lie outside the map.
gw_point camera_cell(const camera *viewpoint, box viewport, spot at);

#endif
