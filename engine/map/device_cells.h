// A layer's cells on the device.
#ifndef GWI_MAP_DEVICE_CELLS_H
#define GWI_MAP_DEVICE_CELLS_H

#include "layer.h"

// The cells are laid out as on the host, and ready for any stream.
gw_status gwi_layer_device_cells(gwi_layer *layer, const gwi_cell **cells);

#endif
