// The map being edited, and its history. Strokes change `weights` at once; the library's map
// catches up in document_flush().
#ifndef VIEWER_DOCUMENT_H
#define VIEWER_DOCUMENT_H

#include "geometry.h"

#include <limits.h>

// Undoing or redoing a change swaps its weight with the cell's.
typedef struct change {
    uint32_t cell;
    uint8_t weight;
    bool begins_stroke;
} change;

typedef struct document {
    char source[PATH_MAX]; // A file, a generated map such as "maze:64", or "" for the sample.
    char target[PATH_MAX]; // Where the user has agreed to save it, or "".
    gw_map *map;
    int32_t width, height;
    uint8_t *weights;
    uint8_t heaviest; // The greatest weight that it has held.
    gw_rect dirty;    // Holds every cell in which `map` lags behind.
    change *changes;  // Those from `applied` on have been undone.
    size_t applied, change_count, change_capacity;
    size_t saved;  // The value of `applied` that matches the file. SIZE_MAX if none does.
    size_t saving; // The same for the file being written.
    bool in_stroke;
    uint64_t revision; // Grows whenever a weight changes.
} document;

typedef struct brush {
    int32_t size; // Its diameter in cells.
    uint8_t weight;
} brush;

// False if memory runs out.
bool document_init(document *doc, gw_map *map, const gw_grid *grid);
void document_free(document *doc);

bool document_holds(const document *doc, gw_point cell);

// The square of cells that a brush's disc is drawn in.
gw_rect brush_bounds(int32_t size, gw_point centre);

// Paints a line with no diagonal gaps, as part of the current stroke. False if memory runs out.
bool document_paint(document *doc, gw_point from, gw_point to, brush paint_brush);
void document_end_stroke(document *doc);

void document_undo(document *doc);
void document_redo(document *doc);
bool document_unsaved(const document *doc);

gw_status document_flush(document *doc);

// The last part of its file's name, to show.
const char *document_name(const document *doc);

#endif
