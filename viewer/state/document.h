// The map being edited, and its history. Strokes change `weights` at once; the library's map
// catches up in document_flush().
#ifndef VIEWER_DOCUMENT_H
#define VIEWER_DOCUMENT_H

#include "common/coordinates.h"
#include "edge_set.h"

#include <limits.h>

// Undoing or redoing a change swaps its weight with the cell's.
typedef struct change {
    uint32_t cell; // Or, for an edge, the place of its change in the edge set.
    float weight;
    bool is_edge, begins_stroke;
} change;

typedef struct document {
    char source[PATH_MAX]; // A file, a generated map such as "maze:64", or "" for the sample.
    char target[PATH_MAX]; // Where the user has agreed to save it, or "".
    gw_map *map;
    int32_t width, height;
    coordinates frame;
    uint8_t *bytes; // A map has these or real weights.
    float *reals;
    float byte_weights[UINT8_MAX + 1]; // The cost table.
    // The weights as they are drawn, in multiples of `shade_unit`. On a map of bytes with no cost
    // table, these are the bytes themselves.
    uint8_t *weights;
    double shade_unit;
    uint8_t heaviest; // The greatest of those that it has held.
    edge_set edges;
    gw_rect dirty;   // Holds every cell in which `map` lags behind.
    change *changes; // Those from `applied` on have been undone.
    size_t applied, change_count, change_capacity;
    size_t saved;  // The value of `applied` that matches the file. SIZE_MAX if none does.
    size_t saving; // The same for the file being written.
    bool in_stroke;
    uint64_t revision; // Grows whenever a weight or an edge changes.
} document;

typedef struct brush {
    int32_t size; // Its diameter in cells.
    uint8_t weight;
} brush;

// It already has its map. `rules` gives the cost table. False if memory runs out.
bool document_init(document *doc, const gw_grid *grid, const gw_query *rules);
void document_free(document *doc);

bool document_holds(const document *doc, gw_point cell);

// What a cell weighs, under the cost table. A wall is 0.
double document_weight(const document *doc, gw_point cell);

// The square of cells that a brush's disc is drawn in.
gw_rect brush_bounds(int32_t size, gw_point centre);

// Paints a line with no diagonal gaps, as part of the current stroke. False if memory runs out.
bool document_paint(document *doc, gw_point from, gw_point to, brush paint_brush);
// Adds or removes an edge, in the same way.
bool document_set_edge(document *doc, gw_edge edge, bool present);
void document_end_stroke(document *doc);

void document_undo(document *doc);
void document_redo(document *doc);
bool document_unsaved(const document *doc);

gw_status document_flush(document *doc);

// The last part of its file's name, to show.
const char *document_name(const document *doc);

#endif
