#include "weights.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"

enum { BLOCK = 16 };

static int32_t blocks_in(int32_t cells) {
    return (cells + BLOCK - 1) / BLOCK;
}

static size_t stamp_count(int32_t width, int32_t height) {
    return (size_t)(1 + blocks_in(width)) * (size_t)blocks_in(height);
}

// The column WHOLE_ROW stands for all the blocks of its row.
enum { WHOLE_ROW = -1 };

static uint64_t *stamp_of(const gwi_weights *weights, int32_t column, int32_t row) {
    return weights->stamps + (size_t)(column + 1) +
           (size_t)row * (size_t)(1 + blocks_in(weights->width));
}

size_t gwi_weights_bytes(int32_t width, int32_t height) {
    return stamp_count(width, height) * sizeof(uint64_t) + (size_t)width * (size_t)height;
}

static gwi_weights lay_out(int32_t width, int32_t height, uint64_t version, uint64_t *memory) {
    return (gwi_weights){width, height, version, (uint8_t *)(memory + stamp_count(width, height)),
                         memory};
}

gwi_weights gwi_weights_make(gw_engine *engine, int32_t width, int32_t height, const uint8_t *bytes,
                             void *memory) {
    const gwi_weights weights = lay_out(width, height, 1, memory);
    const size_t cells = (size_t)width * (size_t)height;
    memset(weights.stamps, 0, stamp_count(width, height) * sizeof(uint64_t));
    if (bytes)
        gwi_parallel_copy(engine, weights.bytes, bytes, cells);
    else
        memset(weights.bytes, 1, cells);
    return weights;
}

gwi_weights gwi_weights_copy(const gwi_weights *weights, void *memory) {
    memcpy(memory, weights->stamps, gwi_weights_bytes(weights->width, weights->height));
    return lay_out(weights->width, weights->height, weights->version, memory);
}

void gwi_weights_note_edit(gwi_weights *weights, gw_rect changed) {
    GWI_ASSERT(changed.width > 0 && changed.height > 0);
    const int32_t right = blocks_in(changed.x + changed.width);
    const uint64_t version = ++weights->version;
    for (int32_t row = changed.y / BLOCK; row < blocks_in(changed.y + changed.height); row++) {
        *stamp_of(weights, WHOLE_ROW, row) = version;
        for (int32_t column = changed.x / BLOCK; column < right; column++)
            *stamp_of(weights, column, row) = version;
    }
}

// Some rows of blocks.
typedef struct band {
    const gwi_weights *weights;
    uint64_t since;
    int32_t top, bottom;
} band;

static bool has_changed(const band *rows, int32_t column) {
    for (int32_t row = rows->top; row < rows->bottom; row++)
        if (*stamp_of(rows->weights, column, row) > rows->since)
            return true;
    return false;
}

gw_status gwi_weights_each_change(const gwi_weights *weights, uint64_t since, int32_t reach,
                                  gw_status (*visit)(void *context, const gwi_weights *weights,
                                                     gw_rect rect),
                                  void *context) {
    const int32_t across = blocks_in(weights->width), down = blocks_in(weights->height);
    const int32_t span = blocks_in(reach);
    for (int32_t top = 0; top < down; top += span) {
        const band rows = {weights, since, top, GWI_MIN(top + span, down)};
        if (!has_changed(&rows, WHOLE_ROW))
            continue;
        for (int32_t left = 0, right = 0; left < across; left = right) {
            right = left + 1;
            if (!has_changed(&rows, left))
                continue;
            for (int32_t column = right; column < GWI_MIN(right + span, across); column++)
                right = has_changed(&rows, column) ? column + 1 : right;
            const gw_rect rect = {left * BLOCK, top * BLOCK,
                                  GWI_MIN(right * BLOCK, weights->width) - left * BLOCK,
                                  GWI_MIN(rows.bottom * BLOCK, weights->height) - top * BLOCK};
            GWI_TRY(visit(context, weights, rect));
        }
    }
    return GW_OK;
}
