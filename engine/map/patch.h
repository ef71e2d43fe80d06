// A patch takes a layer from one snapshot to another, earlier or later, in slices. It compares the
// bands that the two do not share, and then works out again the tiles that the differences decide.
#ifndef GWI_MAP_PATCH_H
#define GWI_MAP_PATCH_H

#include "engine/core/geometry.h"
#include "layer.h"
#include "weights.h"

typedef struct gwi_patch gwi_patch;

// `before` is empty for a layer whose cells are unset. The layer has the scale of `after`.
gw_status gwi_patch_begin(gwi_layer *layer, gwi_snapshot before, gwi_snapshot after,
                          gwi_patch **patch);

// Does about that many cells' work. After a failure it can be tried again.
gw_status gwi_patch_advance(gwi_patch *patch, size_t cells, bool *done);

// Once it is done: the cells whose moves, weights or links may have changed. Null if none has, and
// no link has gone.
const gwi_rects *gwi_patch_changes(const gwi_patch *patch);
void gwi_patch_end(gwi_patch *patch); // Takes null.

#endif
