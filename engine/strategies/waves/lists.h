// The global neighbour lists of a layer.
#ifndef GWI_WAVES_LISTS_H
#define GWI_WAVES_LISTS_H

#include "engine/rules/position.h"
#include "engine/search/strategy.h"

// The layer's global neighbour lists, built if need be, and their size.
gw_status gwi_wave_lists(gwi_layer *layer, const gwi_position **lists, size_t *bytes);
// The `prepare` of a strategy that reads them.
gw_status gwi_wave_prepare_lists(const gwi_setup *setup, size_t *bytes);

#endif
