// One landmark's potentials, on the host and on the device. Layers share a table until one of them
// must change it.
#ifndef GWI_TILES_LANDMARK_TABLE_H
#define GWI_TILES_LANDMARK_TABLE_H

#include "tile_frontier.h"

typedef struct gwi_landmark_table {
    atomic_size_t references;
    gwi_potentials potentials;
    gwi_mutex uploading; // Guards what follows.
    uint32_t *device_rims;
    size_t first_unsent, end_unsent;
} gwi_landmark_table;

static inline size_t gwi_small_tile_count(const gwi_layer *layer) {
    return (size_t)gwi_small_tiles(layer->width) * (size_t)gwi_small_tiles(layer->height);
}

static inline size_t gwi_landmark_table_bytes(const gwi_layer *layer) {
    return gwi_small_tile_count(layer) * GWI_RIM * sizeof(uint32_t);
}

void gwi_release_landmark_table(gw_engine *engine, gwi_landmark_table *table); // Takes null.

// Makes a table, or null, into one that nobody else holds. It has the old one's potentials if
// `keep`, and is else unreached throughout.
gw_status gwi_own_landmark_table(const gwi_layer *layer, gwi_landmark_table **table, bool keep);

// The rims of these rows of tiles, which may run off the map, have changed.
void gwi_note_landmark_rows(const gwi_layer *layer, gwi_landmark_table *table, int32_t first,
                            int32_t last);

// The rims on the device, if they are there or that many bytes are to spare. Else null.
const uint32_t *gwi_landmark_table_on_device(const gwi_layer *layer, gwi_landmark_table *table,
                                             size_t spare);

#endif
