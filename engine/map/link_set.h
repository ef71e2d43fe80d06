// Keeps a layer's links up to date with its cells. rules/links.h has the idea.
#ifndef GWI_MAP_LINK_SET_H
#define GWI_MAP_LINK_SET_H

#include "engine/core/geometry.h"
#include "layer.h"

// Gives a layer whose cells are done a new set of links, if they or their costs have changed. It
// works in slices, and starts with its first four members set and the rest zero.
typedef struct gwi_relinking {
    gwi_layer *layer;
    const gwi_weights *weights;
    gwi_tile_set derived; // The tiles whose cells may have changed.
    bool differs;         // It starts true if steps across the wrap may have changed.

    gwi_rects new_ends; // Of the map's own links that are new, or have a new cost.
    int stage;
    size_t at;          // How far the stage has got.
    size_t band, link;  // The next of the map's own links.
    size_t old, awake;  // How many of the layer's have been passed, and how many will be kept.
    gwi_link_set *made; // With `order`, it is null until the links are found to differ.
    uint32_t *order;
} gwi_relinking;

// Does about that many cells' work. After a failure it can be tried again.
gw_status gwi_relink(gwi_relinking *job, size_t cells, bool *done);
void gwi_end_relinking(gwi_relinking *job);

gwi_link_set *gwi_link_set_retain(gwi_link_set *set); // Takes null.
void gwi_link_set_release(gwi_link_set *set);         // Takes null.

#endif
