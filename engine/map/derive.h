// Works out a layer's cells from a snapshot: where a unit fits, and how it may move.
#ifndef GWI_MAP_DERIVE_H
#define GWI_MAP_DERIVE_H

#include "engine/platform/threads.h"
#include "layer.h"
#include "weights.h"

// What the threads that derive parts of one layer share.
typedef struct gwi_derivation {
    gwi_layer *layer;
    gwi_snapshot snapshot;
    bool is_new;    // The cells are unset, and not in the census.
    gwi_mutex lock; // Guards the layer's census.
} gwi_derivation;

// Whether a layer of these weights needs entries of its own.
static inline bool gwi_may_be_one_way(const gwi_layer_kind *kind, const gwi_weights *weights) {
    return kind->step_costs || (weights->edges.counts[GW_EDGE_BLOCKED_STEP] && !kind->for_sight);
}

// Writes a rectangle of cells, and their part of the census. A failure changes nothing.
gw_status gwi_derive(gwi_derivation *job, gw_rect rect);

// Makes walls of some cells, and leaves the census as it is.
void gwi_clear_cells(const gwi_layer *layer, gw_rect rect);

#endif
