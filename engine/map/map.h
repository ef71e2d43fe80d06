// A map is the caller's handle to its latest weights, and to the layers made from them.
#ifndef GWI_MAP_MAP_H
#define GWI_MAP_MAP_H

#include "layer_pool.h"

gw_status gwi_check_map_size(int32_t width, int32_t height);

// `cells` are bytes, or floats if `real`. The map has no layers yet.
gw_status gwi_map_create(gw_engine *engine, int32_t width, int32_t height, bool real,
                         const void *cells, gw_map **map);

// The map's weights now, and its pool of layers. Both are to be released.
gwi_weights *gwi_map_hold(gw_map *map);
gwi_layer_pool *gwi_map_hold_layers(gw_map *map);

// `what` names them in the message. Only the map's size is read.
gw_status gwi_check_points(const gwi_weights *map, const char *what, const gw_point *points,
                           size_t count);

// The rectangle must lie inside the map. A stride of 0 becomes its width.
gw_status gwi_check_rect(const gw_map *map, gw_rect rect, size_t *stride);

#endif
