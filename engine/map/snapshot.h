// A snapshot is a map's weights at one moment, with the layers made from them. Whoever holds one
// sees no later edit.
#ifndef GWI_MAP_SNAPSHOT_H
#define GWI_MAP_SNAPSHOT_H

#include "engine/platform/atomics.h"
#include "engine/platform/threads.h"
#include "layer.h"

enum { GWI_MOST_LAYERS = 16 };

// Snapshots share a layer until one of them needs it patched.
typedef struct gwi_layer_slot {
    gwi_layer *layer;
    uint64_t last_use;
} gwi_layer_slot;

typedef struct gwi_snapshot {
    atomic_size_t references;
    gw_engine *engine;
    gwi_weights weights;
    gwi_mutex building; // Held while a whole layer is made or copied. Edits never take it.
    gwi_mutex lock;     // Guards what follows.
    gwi_layer_slot slots[GWI_MOST_LAYERS];
    uint64_t uses;
} gwi_snapshot;

// Null weights make an open map.
gw_status gwi_snapshot_create(gw_engine *engine, int32_t width, int32_t height,
                              const uint8_t *weights, gwi_snapshot **snapshot);
gw_status gwi_snapshot_copy(gwi_snapshot *snapshot, gwi_snapshot **copy);
void gwi_snapshot_release(gwi_snapshot *snapshot);

// An up-to-date layer, to be released. It does not need the snapshot to stay.
gw_status gwi_snapshot_layer(gwi_snapshot *snapshot, gw_moves moves, int32_t agent_size,
                             gwi_layer **layer);

#endif
