#include "bench/random_edits.h"

#include "bench/memory.h"
#include "common/system.h"

#include <stdlib.h>

enum { PLACES_TRIED = 256 };

static size_t index_of(int32_t x, int32_t y, int32_t width) {
    return (size_t)y * (size_t)width + (size_t)x;
}

uint8_t *copy_weights(const gw_grid *grid) {
    const size_t area = index_of(0, grid->height, grid->width);
    return memcpy(allocate(area, 1), grid->weights, area);
}

void apply_edit(const map_edit *edit, uint8_t *weights, int32_t width) {
    for (int32_t y = 0; y < edit->rect.height; y++)
        memcpy(&weights[index_of(edit->rect.x, edit->rect.y + y, width)],
               &edit->weights[index_of(0, y, EDIT_SIDE)], (size_t)edit->rect.width);
}

// An opened wall gets back the weight that it had at first, or 1 if it was always a wall.
static uint8_t edited_weight(edit_kind kind, uint8_t weight, uint8_t original) {
    switch (kind) {
    case EDIT_RAISE:
        return weight > UINT8_MAX / 2 ? UINT8_MAX : (uint8_t)(2 * weight);
    case EDIT_LOWER:
        return (uint8_t)((weight + 1) / 2);
    case EDIT_OPEN:
        if (weight != 0)
            return weight;
        return original != 0 ? original : 1;
    default:
        return 0;
    }
}

// Puts the edit at a random place, and returns whether it changes anything there.
static bool place_edit(map_edit *edit, const gw_grid *grid, const uint8_t *weights,
                       unsigned short random[3]) {
    gw_rect *rect = &edit->rect;
    rect->width = grid->width < EDIT_SIDE ? grid->width : EDIT_SIDE;
    rect->height = grid->height < EDIT_SIDE ? grid->height : EDIT_SIDE;
    rect->x = (int32_t)(erand48(random) * (grid->width - rect->width + 1));
    rect->y = (int32_t)(erand48(random) * (grid->height - rect->height + 1));
    bool changes = false;
    for (int32_t y = 0; y < rect->height; y++) {
        for (int32_t x = 0; x < rect->width; x++) {
            const size_t cell = index_of(rect->x + x, rect->y + y, grid->width);
            const uint8_t weight = edited_weight(edit->kind, weights[cell], grid->weights[cell]);
            edit->weights[index_of(x, y, EDIT_SIDE)] = weight;
            changes |= weight != weights[cell];
        }
    }
    return changes;
}

map_edit *random_edits(const gw_grid *grid, size_t count, uint64_t seed) {
    unsigned short random[3] = {0xED17, (unsigned short)seed, (unsigned short)(seed >> 16)};
    map_edit *edits = allocate(count, sizeof *edits);
    uint8_t *weights = copy_weights(grid);
    for (size_t i = 0; i < count; i++) {
        edits[i].kind = (edit_kind)(i % EDIT_KINDS);
        for (int tries = 0; tries < PLACES_TRIED; tries++)
            if (place_edit(&edits[i], grid, weights, random))
                break;
        apply_edit(&edits[i], weights, grid->width);
    }
    free(weights);
    return edits;
}
