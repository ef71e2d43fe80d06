#include "document.h"

#include "common/system.h"

#include <assert.h>
#include <stdlib.h>

bool document_init(document *doc, gw_map *map, const gw_grid *grid) {
    const size_t cells = (size_t)grid->width * (size_t)grid->height;
    doc->map = map;
    doc->width = grid->width;
    doc->height = grid->height;
    doc->weights = malloc(cells);
    if (!doc->weights)
        return false;
    memcpy(doc->weights, grid->weights, cells);
    uint8_t heaviest = 1;
    for (size_t i = 0; i < cells; i++)
        heaviest = grid->weights[i] > heaviest ? grid->weights[i] : heaviest;
    doc->heaviest = heaviest;
    return true;
}

void document_free(document *doc) {
    gw_map_destroy(doc->map);
    free(doc->weights);
    free(doc->changes);
    memset(doc, 0, sizeof *doc);
}

bool document_holds(const document *doc, gw_point cell) {
    return cell.x >= 0 && cell.y >= 0 && cell.x < doc->width && cell.y < doc->height;
}

// Makes the range that starts at *first include `place`.
static void widen(int32_t *first, int32_t *length, int32_t place) {
    if (*length == 0)
        *first = place;
    const int32_t end = place < *first + *length ? *first + *length : place + 1;
    *first = place < *first ? place : *first;
    *length = end - *first;
}

static void swap_change(document *doc, change *record) {
    assert(doc->applied <= doc->change_count && doc->change_count <= doc->change_capacity);
    const uint8_t weight = record->weight;
    record->weight = doc->weights[record->cell];
    doc->weights[record->cell] = weight;
    doc->heaviest = weight > doc->heaviest ? weight : doc->heaviest;
    widen(&doc->dirty.x, &doc->dirty.width, (int32_t)record->cell % doc->width);
    widen(&doc->dirty.y, &doc->dirty.height, (int32_t)record->cell / doc->width);
    doc->revision++;
}

static bool set_cell(document *doc, gw_point cell, uint8_t weight) {
    if (!document_holds(doc, cell) || doc->weights[cell_index(cell, doc->width)] == weight)
        return true;
    if (doc->applied == doc->change_capacity) {
        const size_t capacity = 2 * doc->change_capacity + 4096;
        change *changes = realloc(doc->changes, capacity * sizeof *changes);
        if (!changes)
            return false;
        doc->changes = changes;
        doc->change_capacity = capacity;
    }
    // A new change discards those that were undone. If the file was saved among them, no point in
    // the history matches it any more.
    if (doc->saved > doc->applied)
        doc->saved = SIZE_MAX;
    if (doc->saving > doc->applied)
        doc->saving = SIZE_MAX;
    change *record = &doc->changes[doc->applied++];
    *record = (change){(uint32_t)cell_index(cell, doc->width), weight, !doc->in_stroke};
    doc->change_count = doc->applied;
    doc->in_stroke = true;
    swap_change(doc, record);
    return true;
}

gw_rect brush_bounds(int32_t size, gw_point centre) {
    return (gw_rect){centre.x - (size - 1) / 2, centre.y - (size - 1) / 2, size, size};
}

static bool stamp(document *doc, gw_point centre, brush paint_brush) {
    const gw_rect bounds = brush_bounds(paint_brush.size, centre);
    for (int32_t y = 0; y < paint_brush.size; y++) {
        for (int32_t x = 0; x < paint_brush.size; x++) {
            // In half cells, from the middle of the disc.
            const int32_t across = 2 * x + 1 - paint_brush.size;
            const int32_t down = 2 * y + 1 - paint_brush.size;
            if (across * across + down * down <= paint_brush.size * paint_brush.size &&
                !set_cell(doc, (gw_point){bounds.x + x, bounds.y + y}, paint_brush.weight))
                return false;
        }
    }
    return true;
}

bool document_paint(document *doc, gw_point from, gw_point to, brush paint_brush) {
    const int64_t across = abs(to.x - from.x);
    const int64_t down = abs(to.y - from.y);
    const int64_t spacing = 1 + paint_brush.size / 8;
    gw_point cell = from;
    int64_t x = 0;
    int64_t y = 0;
    while (x + y < across + down) {
        if ((x + y) % spacing == 0 && !stamp(doc, cell, paint_brush))
            return false;
        // Step along whichever axis the line leaves this cell by.
        if ((2 * x + 1) * down < (2 * y + 1) * across) {
            cell.x += to.x > from.x ? 1 : -1;
            x++;
        } else {
            cell.y += to.y > from.y ? 1 : -1;
            y++;
        }
    }
    return stamp(doc, to, paint_brush);
}

void document_end_stroke(document *doc) {
    doc->in_stroke = false;
}

void document_undo(document *doc) {
    document_end_stroke(doc);
    while (doc->applied > 0) {
        change *record = &doc->changes[--doc->applied];
        swap_change(doc, record);
        if (record->begins_stroke)
            return;
    }
}

void document_redo(document *doc) {
    document_end_stroke(doc);
    const size_t first = doc->applied;
    while (doc->applied < doc->change_count &&
           (doc->applied == first || !doc->changes[doc->applied].begins_stroke))
        swap_change(doc, &doc->changes[doc->applied++]);
}

bool document_unsaved(const document *doc) {
    return doc->applied != doc->saved;
}

gw_status document_flush(document *doc) {
    const gw_rect dirty = doc->dirty;
    if (dirty.width == 0)
        return GW_OK;
    const uint8_t *first = doc->weights + cell_index((gw_point){dirty.x, dirty.y}, doc->width);
    const gw_status status = gw_map_edit(doc->map, dirty, first, (size_t)doc->width);
    if (status == GW_OK)
        doc->dirty = (gw_rect){0};
    return status;
}

const char *document_name(const document *doc) {
    const char *file = doc->target[0] ? doc->target : doc->source;
    return file[0] ? base_name(file) : "sample";
}
