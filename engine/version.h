// A version is a map's weights at one moment, with the layers made from them. Whoever holds one
// sees no later edit.
#ifndef GWI_VERSION_H
#define GWI_VERSION_H

#include "layer_state.h"

enum { GWI_MOST_LAYERS = 16 };

// Versions share a layer until one of them needs it patched.
typedef struct gwi_layer_slot {
    gwi_layer *layer;
    uint64_t last_use;
} gwi_layer_slot;

typedef struct gwi_version {
    atomic_size_t references;
    gw_engine *engine;
    gwi_weights weights;
    pthread_mutex_t building; // Held while a whole layer is made or copied. Edits never take it.
    pthread_mutex_t lock;     // Guards what follows.
    gwi_layer_slot slots[GWI_MOST_LAYERS];
    uint64_t uses;
} gwi_version;

// Null weights make an open map.
gw_status gwi_version_create(gw_engine *engine, int32_t width, int32_t height,
                             const uint8_t *weights, gwi_version **version);
gw_status gwi_version_copy(gwi_version *version, gwi_version **copy);
void gwi_version_release(gwi_version *version);

// An up-to-date layer, to be released. It does not need the version to stay.
gw_status gwi_version_layer(gwi_version *version, gw_moves moves, int32_t agent_size,
                            gwi_layer **layer);

// The map's version now, to be released.
gwi_version *gwi_map_hold(gw_map *map);

#endif
