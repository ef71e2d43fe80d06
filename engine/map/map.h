// A map is the caller's handle to its latest snapshot.
#ifndef GWI_MAP_MAP_H
#define GWI_MAP_MAP_H

#include "engine/core/memory.h"
#include "snapshot.h"

// The map has no layers yet.
gw_status gwi_map_create(gw_engine *engine, int32_t width, int32_t height, const uint8_t *weights,
                         gw_map **map);
gwi_heap *gwi_map_heap(gw_map *map);

// The map's snapshot now, to be released.
gwi_snapshot *gwi_map_hold(gw_map *map);

#endif
