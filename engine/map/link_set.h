// Keeps a layer's links up to date with its cells. rules/links.h has the idea.
#ifndef GWI_MAP_LINK_SET_H
#define GWI_MAP_LINK_SET_H

#include "engine/core/geometry.h"
#include "layer.h"

// A legal step that is to become a link.
typedef struct gwi_link_step {
    gwi_position from;
    int32_t direction;
} gwi_link_step;

typedef struct gwi_link_steps {
    gwi_link_step *items;
    size_t count;
} gwi_link_steps;

// The cells of the `derived` tiles have been worked out again, and have those steps. Gives the
// layer a new set if its links or their costs differ, and adds the ends of the map's own new links
// to `changed`. A failure leaves the set as it was.
gw_status gwi_update_links(gwi_layer *layer, const gwi_weights *weights, gwi_tile_set derived,
                           const gwi_link_steps *steps, gwi_rects *changed);

gwi_link_set *gwi_link_set_retain(gwi_link_set *set); // Takes null.
void gwi_link_set_release(gwi_link_set *set);         // Takes null.

#endif
