// A layer's life, and the indexes that are kept with it.
#ifndef GWI_MAP_LAYER_CACHE_H
#define GWI_MAP_LAYER_CACHE_H

#include "engine/core/geometry.h"
#include "engine/core/pace.h"
#include "patch.h"
#include "weights.h"

// Both of these are quick, and leave the work to gwi_layer_make_ready(). A new layer starts as a
// copy of `model`, with its indexes, if that is not null. It is an excerpt if that is not
// null. Only a whole layer's sole holder may aim it again.
gw_status gwi_layer_create(const gwi_layer_kind *kind, gwi_scale scale, gwi_snapshot snapshot,
                           gwi_layer *model, const gw_rect *excerpt, gwi_layer **layer);
void gwi_layer_aim(gwi_layer *layer, gwi_scale scale, gwi_snapshot snapshot);

// The snapshot that it shows, or will once it is ready.
gwi_snapshot gwi_layer_snapshot(const gwi_layer *layer);

// Any holder may call this, and they share the work. It may be paused, and after a failure it can
// be tried again.
gw_status gwi_layer_make_ready(gwi_layer *layer, const gwi_pace *pace);

gwi_layer *gwi_layer_retain(gwi_layer *layer);
void gwi_layer_release(gwi_layer *layer);
bool gwi_layer_is_shared(const gwi_layer *layer);

// What a layer's pool and those who build its indexes tell each other.
typedef struct gwi_layer_standing {
    gwi_cancel_flag dropped;  // The map no longer keeps the layer.
    gwi_cancel_flag outdated; // It is dropped, or queries have gone on to a later version.
    // The engine numbers its builds of indexes that survive edits. This is the latest on this layer
    // or the one that it was copied from, so the copy with the highest number has the most indexes.
    _Atomic uint64_t enriched;
} gwi_layer_standing;

gwi_layer_standing *gwi_standing_of(gwi_layer *layer);

// Says that such an index has been built, so that the map goes on from this layer.
void gwi_layer_note_enriched(gwi_layer *layer);

// An index is anything that is worked out from a layer, or learnt about it, and kept with it. A
// kind of index is named by the address of this struct.
typedef struct gwi_index_kind {
    // It may be paused, and leave a draft in *index. The next call, by anyone, finds that there,
    // and goes on with it. A failure must destroy it.
    gw_status (*build)(gwi_layer *layer, void *context, void **index);
    void (*destroy)(gw_engine *engine, void *index);
    // An index that survives edits has both of the following; an edit discards any other.
    // `update` is told which cells may have changed, while nobody else uses the layer. The list is
    // empty if the edit only took links away.
    void (*update)(gwi_layer *layer, void *index, const gwi_rects *changed);
    // `copy` makes the index of a layer's clone, or returns null. The original may be in use.
    void *(*copy)(gwi_layer *clone, void *index);
} gwi_index_kind;

// For an index's `update`, while it runs: the same changes more closely.
const gwi_tile_changes *gwi_layer_tile_changes(const gwi_layer *layer);

// Builds the index unless it is there; other threads that need it wait. `build` may ask for other
// kinds. It lasts while the layer is held.
gw_status gwi_layer_index(gwi_layer *layer, const gwi_index_kind *kind, void *context,
                          void **index);

// The index if it has been built, else null. Never waits.
void *gwi_layer_peek_index(gwi_layer *layer, const gwi_index_kind *kind);

// Whether some thread is building the index now, so that to ask for it would be to wait.
bool gwi_layer_is_building(gwi_layer *layer, const gwi_index_kind *kind);

#endif
