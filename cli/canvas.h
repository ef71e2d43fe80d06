// A picture of a map, and smooth lines and marks on top. A small map is enlarged by a whole factor
// and a huge one reduced by one, so that every picture can be looked at. Spots are in pixels.
#ifndef CLI_CANVAS_H
#define CLI_CANVAS_H

#include "common/lattice.h"

typedef struct canvas {
    int32_t width, height;
    int32_t zoom;   // Pixels across a cell.
    int32_t shrink; // Cells across a pixel. One of the two is 1.
    uint32_t *pixels;
    uint8_t *line_cover; // How much of each pixel the lines since the last canvas_fill() cover.
} canvas;

typedef enum mark_shape { MARK_DISC, MARK_DIAMOND } mark_shape;

// Shows each cell in its colour. False if there is no memory.
bool canvas_create(canvas *picture, const lattice *cells,
                   uint32_t (*cell_colour)(const void *context, size_t cell), const void *context);
void canvas_free(canvas *picture);

// Where one of the lattice's places is.
spot canvas_spot(const canvas *picture, spot place);

// Lines are gathered and then filled together, so that they do not darken where they overlap.
void canvas_line(canvas *picture, spot from, spot to, double radius);
void canvas_fill(canvas *picture, uint32_t colour, double opacity);

void canvas_mark(canvas *picture, spot centre, mark_shape shape, double radius, uint32_t colour);

#endif
