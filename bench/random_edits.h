// A repeatable series of small edits, such as a game makes.
#ifndef BENCH_RANDOM_EDITS_H
#define BENCH_RANDOM_EDITS_H

#include <gridwave/gridwave.h>

enum { EDIT_SIDE = 16 };

typedef enum edit_kind { EDIT_RAISE, EDIT_LOWER, EDIT_CLOSE, EDIT_OPEN, EDIT_KINDS } edit_kind;

typedef struct map_edit {
    edit_kind kind;
    gw_rect rect;
    uint8_t weights[EDIT_SIDE * EDIT_SIDE]; // Rows are EDIT_SIDE apart.
} map_edit;

// Edits that build on each other. They take turns to double a square's weights, halve them, wall
// it, and open its walls. Each changes a cell, unless the map has next to none that it could
// change. The caller frees them.
map_edit *random_edits(const gw_grid *grid, size_t count, uint64_t seed);

// Writes the edit into the weights of a map of this width.
void apply_edit(const map_edit *edit, uint8_t *weights, int32_t width);

// The caller frees the copy.
uint8_t *copy_weights(const gw_grid *grid);

#endif
