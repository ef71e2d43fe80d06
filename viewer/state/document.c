#include "document.h"

#include <stdlib.h>

bool document_init(document *sheet, gw_map *map, const gw_grid *grid) {
    const size_t cells = (size_t)grid->width * (size_t)grid->height;
    sheet->map = map;
    sheet->width = grid->width;
    sheet->height = grid->height;
    sheet->weights = malloc(cells);
    if (!sheet->weights)
        return false;
    memcpy(sheet->weights, grid->weights, cells);
    uint8_t heaviest = 1;
    for (size_t i = 0; i < cells; i++)
        heaviest = grid->weights[i] > heaviest ? grid->weights[i] : heaviest;
    sheet->heaviest = heaviest;
    return true;
}

void document_free(document *sheet) {
    gw_map_destroy(sheet->map);
    free(sheet->weights);
    free(sheet->changes);
    memset(sheet, 0, sizeof *sheet);
}

bool document_holds(const document *sheet, gw_point cell) {
    return cell.x >= 0 && cell.y >= 0 && cell.x < sheet->width && cell.y < sheet->height;
}

// Makes the range that starts at *first include `place`.
static void widen(int32_t *first, int32_t *length, int32_t place) {
    if (*length == 0)
        *first = place;
    const int32_t end = place < *first + *length ? *first + *length : place + 1;
    *first = place < *first ? place : *first;
    *length = end - *first;
}

static void swap_change(document *sheet, change *record) {
    const uint8_t weight = record->weight;
    record->weight = sheet->weights[record->cell];
    sheet->weights[record->cell] = weight;
    sheet->heaviest = weight > sheet->heaviest ? weight : sheet->heaviest;
    widen(&sheet->dirty.x, &sheet->dirty.width, (int32_t)record->cell % sheet->width);
    widen(&sheet->dirty.y, &sheet->dirty.height, (int32_t)record->cell / sheet->width);
    sheet->revision++;
}

static bool set_cell(document *sheet, gw_point cell, uint8_t weight) {
    if (!document_holds(sheet, cell) || sheet->weights[cell_index(cell, sheet->width)] == weight)
        return true;
    if (sheet->applied == sheet->change_capacity) {
        const size_t capacity = 2 * sheet->change_capacity + 4096;
        change *changes = realloc(sheet->changes, capacity * sizeof *changes);
        if (!changes)
            return false;
        sheet->changes = changes;
        sheet->change_capacity = capacity;
    }
    // What was undone is now forgotten, and with it the way back to a file saved there.
    if (sheet->saved > sheet->applied)
        sheet->saved = SIZE_MAX;
    if (sheet->saving > sheet->applied)
        sheet->saving = SIZE_MAX;
    change *record = &sheet->changes[sheet->applied++];
    *record = (change){(uint32_t)cell_index(cell, sheet->width), weight, !sheet->in_stroke};
    sheet->change_count = sheet->applied;
    sheet->in_stroke = true;
    swap_change(sheet, record);
    return true;
}

gw_rect brush_bounds(int32_t size, gw_point centre) {
    return (gw_rect){centre.x - (size - 1) / 2, centre.y - (size - 1) / 2, size, size};
}

static bool stamp(document *sheet, gw_point centre, brush pen) {
    const gw_rect bounds = brush_bounds(pen.size, centre);
    for (int32_t y = 0; y < pen.size; y++) {
        for (int32_t x = 0; x < pen.size; x++) {
            // In half cells, from the middle of the disc.
            const int32_t across = 2 * x + 1 - pen.size;
            const int32_t down = 2 * y + 1 - pen.size;
            if (across * across + down * down <= pen.size * pen.size &&
                !set_cell(sheet, (gw_point){bounds.x + x, bounds.y + y}, pen.weight))
                return false;
        }
    }
    return true;
}

bool document_paint(document *sheet, gw_point from, gw_point to, brush pen) {
    const int64_t across = abs(to.x - from.x);
    const int64_t down = abs(to.y - from.y);
    const int64_t spacing = 1 + pen.size / 8;
    gw_point cell = from;
    int64_t x = 0;
    int64_t y = 0;
    while (x + y < across + down) {
        if ((x + y) % spacing == 0 && !stamp(sheet, cell, pen))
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
    return stamp(sheet, to, pen);
}

void document_end_stroke(document *sheet) {
    sheet->in_stroke = false;
}

void document_undo(document *sheet) {
    document_end_stroke(sheet);
    while (sheet->applied > 0) {
        change *record = &sheet->changes[--sheet->applied];
        swap_change(sheet, record);
        if (record->begins_stroke)
            return;
    }
}

void document_redo(document *sheet) {
    document_end_stroke(sheet);
    const size_t first = sheet->applied;
    while (sheet->applied < sheet->change_count &&
           (sheet->applied == first || !sheet->changes[sheet->applied].begins_stroke))
        swap_change(sheet, &sheet->changes[sheet->applied++]);
}

bool document_unsaved(const document *sheet) {
    return sheet->applied != sheet->saved;
}

gw_status document_flush(document *sheet) {
    const gw_rect dirty = sheet->dirty;
    if (dirty.width == 0)
        return GW_OK;
    const uint8_t *first = sheet->weights + cell_index((gw_point){dirty.x, dirty.y}, sheet->width);
    const gw_status status = gw_map_edit(sheet->map, dirty, first, (size_t)sheet->width);
    if (status == GW_OK)
        sheet->dirty = (gw_rect){0};
    return status;
}

const char *document_name(const document *sheet) {
    const char *file = sheet->target[0] ? sheet->target : sheet->source;
    const char *slash = strrchr(file, '/');
    if (slash)
        return slash + 1;
    return file[0] ? file : "sample";
}
