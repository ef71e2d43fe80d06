// A window is a copy of the part of a snapshot that decides some of a layer's cells. It reaches one
// cell before them and one unit after, and so past the map, where there are walls unless it wraps.
#ifndef GWI_MAP_WINDOW_H
#define GWI_MAP_WINDOW_H

#include "layer.h"
#include "weights.h"

// A window holds each weight less one, a float's as its bits. A wall then wraps round to the
// highest value, so that a single maximum over a unit's cells finds both a wall and its heaviest
// cell.
enum { GWI_WINDOW_WALL = UINT8_MAX };

// Each array is about the unit whose top left cell is there.
typedef struct gwi_window {
    gw_rect rect;
    uint8_t *bytes;
    uint32_t *fine; // Null on a plain layer. Else `bytes` only tell walls from open cells.
    // These are null if no barrier is near. The first two have a bit for each direction.
    uint8_t *thin_walls, *blocked_steps;
    bool *near_barrier;
} gwi_window;

static inline ptrdiff_t gwi_window_index(const gwi_window *window, int32_t x, int32_t y) {
    return (ptrdiff_t)(y - window->rect.y) * window->rect.width + (x - window->rect.x);
}

// After a failure there is nothing to close.
gw_status gwi_window_open(gwi_window *window, const gwi_layer *layer, gwi_snapshot snapshot,
                          gw_rect cells);
void gwi_window_close(gwi_window *window);

#endif
