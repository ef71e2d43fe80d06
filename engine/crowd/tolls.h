// Steers paths round jams. While units are being held up, the crowd counts how often each cell is
// stood on. It keeps a second map, on which the busy cells cost more, and finds its paths there.
#ifndef GWI_CROWD_TOLLS_H
#define GWI_CROWD_TOLLS_H

#include "ground.h"

// Zeroed, it has no tolls.
typedef struct gwi_tolls {
    gw_map *map; // Null while there are none.
    gw_query rules;
    uint8_t *heat;  // For each cell: the steps for which it was stood on, which fade.
    uint8_t *tolls; // For each cell, as `map` has it.
    bool refused;   // The weights are so near their limits that none can be raised.
} gwi_tolls;

// Counts the units of the last step, and brings the map up to date with them and with the ground.
// `jammed` says whether many are being held up. A failure leaves no tolls.
gw_status gwi_update_tolls(gwi_tolls *tolls, const gwi_ground *ground, const gw_crowd_view *units,
                           bool jammed);

void gwi_drop_tolls(gwi_tolls *tolls);

#endif
