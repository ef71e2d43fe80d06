// Repairs a field after edits, tile by tile, in time for the tiles that change.
#ifndef GWI_TILES_TILE_REPAIR_H
#define GWI_TILES_TILE_REPAIR_H

#include "engine/search/strategy.h"

gw_status gwi_repair_by_tiles(gwi_repair_task *task);

#endif
