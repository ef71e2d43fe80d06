// GridwaveGrid2D's methods that read a TileMapLayer.
#ifndef GD_TILE_LAYERS_H
#define GD_TILE_LAYERS_H

#include "classes.h"

extern const gd_method gd_tile_methods[];

#endif
