// Works out a layer's cells from a snapshot: where a unit fits, and how it may move.
#ifndef GWI_MAP_DERIVE_H
#define GWI_MAP_DERIVE_H

#include "engine/platform/threads.h"
#include "layer.h"
#include "link_set.h"
#include "weights.h"

// What the threads that derive parts of one layer share.
typedef struct gwi_derivation {
    gwi_layer *layer;
    gwi_snapshot snapshot;
    bool is_new;          // The cells are unset, and not in the census.
    gwi_mutex lock;       // Guards the layer's census.
    gwi_mutex listing;    // Guards `steps`.
    gwi_link_steps steps; // The legal steps from those cells that their bits cannot hold.
} gwi_derivation;

// Writes a rectangle of cells, and their part of the census. A failure changes nothing.
gw_status gwi_derive(gwi_derivation *job, gw_rect rect);

#endif
