// A layer's copy on the device.
#ifndef GWI_MAP_DEVICE_CELLS_H
#define GWI_MAP_DEVICE_CELLS_H

#include "layer.h"

// Its arrays are laid out as on the host, and ready for any stream.
typedef struct gwi_device_layer {
    const gwi_cell *cells, *entries;
    gwi_steps steps;
    gwi_links links; // Their count is 0 if there are none.
} gwi_device_layer;

gw_status gwi_layer_on_device(gwi_layer *layer, gwi_device_layer *result);
gw_status gwi_layer_device_cells(gwi_layer *layer, const gwi_cell **cells);

#endif
