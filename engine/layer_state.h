// The inside of a layer, for the core alone.
#ifndef GWI_LAYER_STATE_H
#define GWI_LAYER_STATE_H

#include "auto.h"
#include "layer.h"
#include "rects.h"
#include "weights.h"

#include <pthread.h>
#include <stdatomic.h>

enum { GWI_MOST_INDEXES = 12 };

typedef struct gwi_index_slot {
    _Atomic(const gwi_index_kind *) kind; // Set once. Slots fill in order.
    _Atomic(void *) index;
    pthread_mutex_t building;
} gwi_index_slot;

typedef struct gwi_layer_caches {
    atomic_size_t references;
    uint64_t version; // Of the weights that the cells match. 0 if there are none yet.
    gwi_index_slot slots[GWI_MOST_INDEXES];
    gwi_experience experience;
    _Atomic uint64_t fruitless_us; // Spent on searches that region labels would have saved.

    pthread_mutex_t uploading; // Guards the device's copy.
    gwi_cell *device_cells;
    gwi_rects unsent;
} gwi_layer_caches;

// The layer is all wall until it is patched.
gw_status gwi_layer_create(gw_engine *engine, const gwi_weights *weights, gw_moves moves,
                           int32_t agent_size, gwi_layer **layer);
// The copy has no indexes.
gw_status gwi_layer_clone(gwi_layer *layer, gwi_layer **clone);
gwi_layer *gwi_layer_retain(gwi_layer *layer);
void gwi_layer_release(gwi_layer *layer);

// Brings the cells up to date with later weights, and discards the indexes. Only the layer's
// sole holder may. After a failure it can be tried again.
gw_status gwi_layer_patch(gwi_layer *layer, const gwi_weights *weights);

// The part of that which works out the cells and the census. `changed` grows to the cells written.
gw_status gwi_layer_derive(gwi_layer *layer, const gwi_weights *weights, gw_rect *changed);

#endif
