// Searches where every step costs the same: four neighbours, and one weight. They work on plain
// weights, with no layer, since on a small map making one takes longer than these searches do.
#ifndef GWI_SEQUENTIAL_BREADTH_FIRST_H
#define GWI_SEQUENTIAL_BREADTH_FIRST_H

#include "engine/search/strategy.h"

// A larger map would not stay in the cache, and is better swept by tiles.
enum { GWI_MOST_UNIFORM_CELLS = 1 << 18 };

// One thread's memory, for maps of one size. Each search uses up the map that has been loaded.
typedef struct gwi_uniform_map gwi_uniform_map;

gw_status gwi_uniform_map_take(gw_engine *engine, int32_t width, int32_t height,
                               gwi_uniform_map **map);
void gwi_uniform_map_keep(gw_engine *engine, gwi_uniform_map *map); // Takes null.

// Loads bytes or floats. Returns false unless the open cells all have one weight, which is allowed.
bool gwi_load_uniform_weights(gwi_uniform_map *map, const void *weights, bool real);

// Whether a layer can be loaded.
bool gwi_is_uniform_layer(const gwi_layer *layer);
void gwi_load_uniform_layer(gwi_uniform_map *map, const gwi_layer *layer);

// Gives an optimal path, which need not be the canonical one.
gw_status gwi_uniform_path(gwi_uniform_map *map, gw_pair pair, gwi_answer *answer);

// The sources are on the map, and may be walls. It writes width * height costs.
void gwi_uniform_field(gwi_uniform_map *map, const gw_point *sources, size_t count, float *costs,
                       gw_report *report);

#endif
