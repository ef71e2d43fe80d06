#include "document.h"

#include "common/palette.h"
#include "common/system.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

static void shade_cell(document *doc, size_t cell) {
    if (doc->weights != doc->bytes)
        doc->weights[cell] = shade_of(
            doc->reals ? doc->reals[cell] : doc->byte_weights[doc->bytes[cell]], doc->shade_unit);
    doc->heaviest = doc->weights[cell] > doc->heaviest ? doc->weights[cell] : doc->heaviest;
}

bool document_init(document *doc, const gw_grid *grid, const gw_query *rules) {
    const size_t cells = (size_t)grid->width * (size_t)grid->height;
    doc->width = grid->width;
    doc->height = grid->height;
    doc->heaviest = 1;
    doc->shade_unit = grid->real_weights ? 0 : 1;
    weigh_bytes(rules, doc->byte_weights);
    doc->reals = grid->real_weights ? malloc(cells * sizeof *doc->reals) : NULL;
    doc->bytes = grid->real_weights ? NULL : malloc(cells);
    doc->weights = grid->real_weights || rules->cost_count ? malloc(cells) : doc->bytes;
    if ((grid->real_weights ? !doc->reals : !doc->bytes) || !doc->weights ||
        !edge_set_read(&doc->edges, doc->map))
        return false;
    if (grid->real_weights)
        memcpy(doc->reals, grid->real_weights, cells * sizeof *doc->reals);
    else
        memcpy(doc->bytes, grid->weights, cells);
    for (size_t i = 0; doc->reals && i < cells; i++)
        doc->shade_unit = fmax(doc->shade_unit, doc->reals[i] / UINT8_MAX);
    doc->shade_unit = doc->shade_unit > 0 ? doc->shade_unit : 1;
    for (size_t i = 0; i < cells; i++)
        shade_cell(doc, i);
    return true;
}

void document_free(document *doc) {
    gw_map_destroy(doc->map);
    if (doc->weights != doc->bytes)
        free(doc->weights);
    free(doc->bytes);
    free(doc->reals);
    free(doc->changes);
    edge_set_free(&doc->edges);
    memset(doc, 0, sizeof *doc);
}

static float stored_weight(const document *doc, size_t cell) {
    return doc->reals ? doc->reals[cell] : doc->bytes[cell];
}

double document_weight(const document *doc, gw_point cell) {
    const size_t index = cell_index(cell, doc->width);
    return doc->reals ? doc->reals[index] : doc->byte_weights[doc->bytes[index]];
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
    doc->revision++;
    if (record->is_edge) {
        edge_set_swap(&doc->edges, record->cell);
        return;
    }
    const float weight = record->weight;
    record->weight = stored_weight(doc, record->cell);
    if (doc->reals)
        doc->reals[record->cell] = weight;
    else
        doc->bytes[record->cell] = (uint8_t)weight;
    shade_cell(doc, record->cell);
    widen(&doc->dirty.x, &doc->dirty.width, (int32_t)record->cell % doc->width);
    widen(&doc->dirty.y, &doc->dirty.height, (int32_t)record->cell / doc->width);
}

static bool apply_change(document *doc, change wanted) {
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
    *record = wanted;
    record->begins_stroke = !doc->in_stroke;
    doc->change_count = doc->applied;
    doc->in_stroke = true;
    swap_change(doc, record);
    return true;
}

static bool set_cell(document *doc, gw_point cell, uint8_t weight) {
    const size_t index = cell_index(cell, doc->width);
    return !document_holds(doc, cell) || stored_weight(doc, index) == weight ||
           apply_change(doc, (change){.cell = (uint32_t)index, .weight = weight});
}

bool document_set_edge(document *doc, gw_edge edge, bool present) {
    const gw_edge *found = edge_set_find(&doc->edges, edge);
    if (present ? found && found->cost == edge.cost : !found)
        return true;
    return edge_set_add_change(&doc->edges, edge, present) &&
           apply_change(doc,
                        (change){.cell = (uint32_t)doc->edges.change_count - 1, .is_edge = true});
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
    const size_t first = cell_index((gw_point){dirty.x, dirty.y}, doc->width);
    const size_t stride = (size_t)doc->width;
    gw_status status = edge_set_send(&doc->edges, doc->map);
    if (status == GW_OK && dirty.width > 0)
        status = doc->reals ? gw_map_edit_real(doc->map, dirty, doc->reals + first, stride)
                            : gw_map_edit(doc->map, dirty, doc->bytes + first, stride);
    if (status == GW_OK)
        doc->dirty = (gw_rect){0};
    return status;
}

const char *document_name(const document *doc) {
    const char *file = doc->target[0] ? doc->target : doc->source;
    return file[0] ? base_name(file) : "sample";
}
