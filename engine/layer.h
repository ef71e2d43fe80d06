// A layer is a map as one move rule and agent size see it, with all that is cached about that:
// the cells, their device copy, region labels and indexes. While anyone holds a layer its cells
// never change; caches are only added.
#ifndef GWI_LAYER_H
#define GWI_LAYER_H

#include "gpu/device.h"

GWI_BEGIN_C

enum { GWI_TILE = 32 };

// Counts that say what kind of map this is. Edits keep them exact.
typedef struct gwi_census {
    int64_t weights[256]; // Cells of each weight; weights[0] is not kept.
    int64_t open;
    int64_t corridors; // Open cells with at most two legal moves.
    int64_t corners;   // Open cells with a blocked diagonal between two legal straight moves.
} gwi_census;

typedef struct gwi_layer {
    gw_engine *engine;
    gw_moves moves;
    int32_t agent_size;
    int32_t width, height;
    int32_t pitch, rows; // The array's size: multiples of GWI_TILE, padded with walls.
    gwi_cell *cells;
    gwi_census census;
    uint32_t lightest, heaviest; // Of the open cells; both 1 if there are none.
    double mean_weight;          // Likewise.
    struct gwi_layer_caches *caches;
} gwi_layer;

static inline bool gwi_layer_contains(const gwi_layer *layer, gw_point point) {
    return (uint32_t)point.x < (uint32_t)layer->width &&
           (uint32_t)point.y < (uint32_t)layer->height;
}

static inline gwi_cell gwi_layer_cell(const gwi_layer *layer, gw_point point) {
    return layer->cells[(size_t)point.y * (size_t)layer->pitch + (size_t)point.x];
}

static inline size_t gwi_layer_area(const gwi_layer *layer) {
    return (size_t)layer->pitch * (size_t)layer->rows;
}

// The cells on the device, laid out as on the host, and ready for any stream.
gw_status gwi_layer_device_cells(gwi_layer *layer, const gwi_cell **cells);

// The outcome that needs no search, or GW_FOUND if the pair needs one. It gives GW_NO_PATH only if
// region labels are at hand.
gw_outcome gwi_layer_screen(gwi_layer *layer, gw_pair pair);

gwi_heuristic gwi_layer_heuristic(const gwi_layer *layer, const gw_point *targets, size_t count);

// A kind of index, named by its address. An edit discards a layer's indexes.
typedef struct gwi_index_kind {
    gw_status (*build)(gwi_layer *layer, void *context, void **index);
    void (*destroy)(gw_engine *engine, void *index);
} gwi_index_kind;

// Builds the index unless it is there; other threads that need it wait. `build` may ask for other
// kinds. It lasts while the layer is held.
gw_status gwi_layer_index(gwi_layer *layer, const gwi_index_kind *kind, void *context,
                          void **index);

// The index if it has been built, else null. Never waits.
void *gwi_layer_peek_index(gwi_layer *layer, const gwi_index_kind *kind);

GWI_END_C

#endif
