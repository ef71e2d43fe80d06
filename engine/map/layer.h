// A layer is a map as one move rule and agent size see it: a weight and the legal moves of each
// cell. While anyone holds a layer its cells never change. layer_cache.h has its life and indexes.
#ifndef GWI_MAP_LAYER_H
#define GWI_MAP_LAYER_H

#include "engine/core/base.h"
#include "engine/rules/moves.h"
#include "weights.h"

// Counts that say what kind of map this is. Edits keep them exact.
typedef struct gwi_census {
    int64_t weights[256]; // Cells of each weight; weights[0] is not kept.
    int64_t open;
    int64_t corridors; // Open cells with at most two legal moves.
    int64_t corners;   // As gwi_is_corner() defines them.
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
    uint64_t version;            // Of the weights that the cells match. 0 if there are none yet.
} gwi_layer;

static inline bool gwi_layer_contains(const gwi_layer *layer, gw_point point) {
    return (uint32_t)point.x < (uint32_t)layer->width &&
           (uint32_t)point.y < (uint32_t)layer->height;
}

static inline gwi_cell gwi_layer_cell(const gwi_layer *layer, gw_point point) {
    GWI_ASSERT(gwi_layer_contains(layer, point));
    return layer->cells[(size_t)point.y * (size_t)layer->pitch + (size_t)point.x];
}

static inline size_t gwi_layer_area(const gwi_layer *layer) {
    return (size_t)layer->pitch * (size_t)layer->rows;
}

gwi_heuristic gwi_layer_heuristic(const gwi_layer *layer, const gw_point *targets, size_t count);

// Works out again the cells, and their part of the census, that some changed weights decide.
// `changed` grows to cover the cells that were written.
gw_status gwi_layer_derive(gwi_layer *layer, const gwi_weights *weights, gw_rect *changed);

#endif
