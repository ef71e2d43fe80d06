// Lines of sight.
#ifndef GWI_MAP_SIGHT_H
#define GWI_MAP_SIGHT_H

#include "layer.h"

// What a line crosses: a layer, or without one a map of bytes that has no edges, under a square
// unit.
typedef struct gwi_sight_map {
    const gwi_layer_kind *kind;
    const gwi_layer *layer;
    const gwi_weights *weights;
} gwi_sight_map;

// Whether all its open cells have the same weight.
static inline bool gwi_is_level(const gwi_layer *layer) {
    return layer->steps.weights ? layer->scale.range.lightest == layer->scale.range.heaviest
                                : layer->lightest == layer->heaviest;
}

// The weight at an offset, times the layer's denominator if it has one, so that sums are exact.
static inline double gwi_whole_weight(const gwi_layer *layer, ptrdiff_t at) {
    if (!layer->steps.weights)
        return gwi_weight(layer->cells[at]);
    const double weight = layer->steps.weights[at], denominator = layer->kind.denominator;
    return denominator > 1 ? (double)(int64_t)(weight * denominator + 0.5) : weight;
}

// The mean of those weights along the line between the centres of an open cell and another. Without
// the mean step, its first stretch has the weight of its last cell. Infinite if it is not clear.
double gwi_line_weight(const gwi_layer *layer, gw_point from, gw_point to);

// Whether the line between two open squares is clear.
bool gwi_line_is_open(const gwi_layer *layer, gw_point from, gw_point to);

// The same for any two cells, on squares or on hexes.
bool gwi_line_is_clear(const gwi_sight_map *surface, gw_point from, gw_point to);

// Whether steps in one direction lead from one cell to the other.
bool gwi_run_is_clear(const gwi_layer *layer, gw_point from, gw_point to);

#endif
