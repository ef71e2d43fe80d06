// A layer's life, and the indexes that are cached with it.
#ifndef GWI_MAP_LAYER_CACHE_H
#define GWI_MAP_LAYER_CACHE_H

#include "engine/core/rects.h"
#include "layer.h"

// The layer's cells are unset until it is patched. If that fails, it can only be released.
gw_status gwi_layer_create(gw_engine *engine, const gwi_weights *weights, gw_moves moves,
                           int32_t agent_size, gwi_layer **layer);
gw_status gwi_layer_clone(gwi_layer *layer, gwi_layer **clone);
gwi_layer *gwi_layer_retain(gwi_layer *layer);
void gwi_layer_release(gwi_layer *layer);
bool gwi_layer_is_shared(const gwi_layer *layer);

// Brings the cells and the indexes up to date with later weights. Only the layer's sole holder
// may. After a failure it can be tried again.
gw_status gwi_layer_patch(gwi_layer *layer, const gwi_weights *weights);

// An index is anything that is worked out from a layer, or learnt about it, and kept with it. A
// kind of index is named by the address of this struct.
typedef struct gwi_index_kind {
    gw_status (*build)(gwi_layer *layer, void *context, void **index);
    void (*destroy)(gw_engine *engine, void *index);
    // An index that survives edits has both of the following; an edit discards any other.
    // `update` is told which cells may have changed, while nobody else holds the layer.
    void (*update)(gwi_layer *layer, void *index, const gwi_rects *changed);
    // `copy` makes the index of a layer's clone, or returns null. The original may be in use.
    void *(*copy)(gwi_layer *clone, void *index);
} gwi_index_kind;

// Builds the index unless it is there; other threads that need it wait. `build` may ask for other
// kinds. It lasts while the layer is held.
gw_status gwi_layer_index(gwi_layer *layer, const gwi_index_kind *kind, void *context,
                          void **index);

// The index if it has been built, else null. Never waits.
void *gwi_layer_peek_index(gwi_layer *layer, const gwi_index_kind *kind);

// Whether some thread is building the index now, so that to ask for it would be to wait.
bool gwi_layer_is_building(gwi_layer *layer, const gwi_index_kind *kind);

#endif
