// The layers that a map keeps, for all its versions.
//
// A layer that nobody holds is patched to whichever snapshot is asked for next. One that is held is
// copied, and the two then serve by turns. So each kind of layer is built once, and a game that
// edits its map while jobs run pays only for its edits.
//
// A short search under rules that have no layer gets an excerpt instead, which is made for it
// alone. Once excerpts have taken as long as a whole layer would, the next such search builds that.
#ifndef GWI_MAP_LAYER_POOL_H
#define GWI_MAP_LAYER_POOL_H

#include "layer_cache.h"

typedef struct gwi_layer_pool gwi_layer_pool;

gw_status gwi_layer_pool_create(gwi_allocator *allocator, gwi_layer_pool **pool);
gwi_layer_pool *gwi_layer_pool_retain(gwi_layer_pool *pool);
void gwi_layer_pool_release(gwi_layer_pool *pool); // Takes null.

// A layer of that snapshot, to be made ready and then released. It is quick, and pauses only for a
// cost table on a map whose bytes have not been listed. If `near` is not empty, the layer may be an
// excerpt that holds those cells. They may run off the map, and no link or wrap leads out of them.
gw_status gwi_take_layer(gwi_layer_pool *pool, const gwi_layer_kind *kind, gwi_snapshot snapshot,
                         gw_rect near, const gwi_pace *pace, gwi_layer **layer);

#endif
