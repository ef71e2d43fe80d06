// Turns the cells in view into pixels. A pixel has two bytes: its ground, from the weights under
// it, and its tint, from the search. One table look-up gives the colour of the pair. Each byte is
// kept until what it comes from changes, so a frame of a running search works out only the tints.
#ifndef VIEWER_SHADING_H
#define VIEWER_SHADING_H

#include "common/canvas.h"
#include "state/viewer.h"

// The cells under a row or a column of pixels. There is always at least one.
typedef struct footprint {
    int32_t first, end;
} footprint;

// What the bytes were worked out for.
typedef struct shading_key {
    double left, top, cells_a_pixel;
    gw_rect area;
    uint64_t map_revision;
    gw_moves hexes; // Their layout, or 0 for squares.
} shading_key;

typedef struct shading {
    shading_key key;
    uint64_t pane_revision;
    double highest_cost; // The end of the colour ramp. 0 if nothing is tinted.

    footprint *columns, *rows;
    uint32_t *cells; // The one under each pixel, where hexes are large enough to have a shape.
    uint8_t *grounds, *tints;
    // The number of pixels that the arrays above can hold.
    size_t capacity;
} shading;

// The colour of each pair, indexed by ground and then by tint.
typedef struct colour_table {
    uint32_t colours[256][256];
} colour_table;

void fill_colour_table(colour_table *table);

// False if memory runs out.
bool shade_map(const canvas *surface, box viewport, const viewer *app, const pane *this_pane,
               const colour_table *table, shading *kept);
void shading_free(shading *kept);

#endif
