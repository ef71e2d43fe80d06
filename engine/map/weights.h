// A map's weights at one moment, and where they differ from those of any earlier moment.
#ifndef GWI_MAP_WEIGHTS_H
#define GWI_MAP_WEIGHTS_H

#include "gridwave/gridwave.h"

typedef struct gwi_weights {
    int32_t width, height;
    uint64_t version;
    uint8_t *bytes; // Row by row.
    // For each row of small square blocks: the version that last changed any, and then each one.
    uint64_t *stamps;
} gwi_weights;

// The bytes that the arrays need.
size_t gwi_weights_bytes(int32_t width, int32_t height);

// Lays the arrays out in that memory, as version 1. Null `bytes` make an open map.
gwi_weights gwi_weights_make(gw_engine *engine, int32_t width, int32_t height, const uint8_t *bytes,
                             void *memory);
gwi_weights gwi_weights_copy(const gwi_weights *weights, void *memory);

// These cells have been changed, which makes the next version.
void gwi_weights_note_edit(gwi_weights *weights, gw_rect changed);

// Calls `visit` with rectangles that cover every cell changed after version `since`. Changes that
// lie within `reach` cells of each other tend to share one. Stops at the first failure.
gw_status gwi_weights_each_change(const gwi_weights *weights, uint64_t since, int32_t reach,
                                  gw_status (*visit)(void *context, const gwi_weights *weights,
                                                     gw_rect rect),
                                  void *context);

#endif
