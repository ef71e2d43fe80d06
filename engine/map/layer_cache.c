#include "layer_cache.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"

enum { MOST_INDEXES = 16 };

typedef struct index_slot {
    _Atomic(const gwi_index_kind *) kind; // Set once. Slots fill in order.
    _Atomic(void *) index;
    gwi_mutex building;
    atomic_bool busy; // The holder of `building` is building the index.
} index_slot;

typedef struct whole_layer {
    gwi_layer layer;
    atomic_size_t references;
    index_slot slots[MOST_INDEXES];
    gwi_rects changed; // The cells that a patch has written, and the indexes have not heard of.
} whole_layer;

static whole_layer *whole_of(const gwi_layer *layer) {
    return (whole_layer *)layer;
}

static int32_t whole_tiles(int32_t cells) {
    return (cells + GWI_TILE - 1) / GWI_TILE * GWI_TILE;
}

// Rows that lie a large power of two apart compete for the same few cache sets.
static int32_t pitch_for(int32_t width) {
    const int32_t pitch = whole_tiles(width);
    return pitch % 256 ? pitch : pitch + GWI_TILE;
}

// Makes a layer like `model`, with cells of its own and no indexes.
static gw_status make(const gwi_layer *model, gwi_layer **layer) {
    gwi_heap *heap = model->engine->heap;
    whole_layer *whole = gwi_alloc_zeroed(heap, 1, sizeof *whole);
    gwi_cell *cells = whole ? gwi_alloc(heap, gwi_layer_area(model), sizeof *cells) : NULL;
    if (!cells) {
        gwi_free(whole);
        return GW_OUT_OF_MEMORY;
    }
    whole->layer = *model;
    whole->layer.cells = cells;
    atomic_init(&whole->references, 1);

    for (size_t i = 0; i < MOST_INDEXES; i++)
        gwi_mutex_init(&whole->slots[i].building);
    gwi_engine_retain(model->engine);
    *layer = &whole->layer;
    return GW_OK;
}

gw_status gwi_layer_create(gw_engine *engine, const gwi_weights *weights, gw_moves moves,
                           int32_t agent_size, gwi_layer **layer) {
    const gwi_layer model = {
        .engine = engine,
        .moves = moves,
        .agent_size = agent_size,
        .width = weights->width,
        .height = weights->height,
        .pitch = pitch_for(weights->width),
        .rows = whole_tiles(weights->height),
    };
    return make(&model, layer);
}

gw_status gwi_layer_clone(gwi_layer *layer, gwi_layer **clone) {
    GWI_TRY(make(layer, clone));
    gwi_parallel_copy(layer->engine, (*clone)->cells, layer->cells,
                      gwi_layer_area(layer) * sizeof(gwi_cell));
    whole_of(*clone)->changed = whole_of(layer)->changed;
    for (size_t i = 0; i < MOST_INDEXES; i++) {
        index_slot *from = &whole_of(layer)->slots[i], *to = &whole_of(*clone)->slots[i];
        const gwi_index_kind *kind = atomic_load(&from->kind);
        void *index = kind ? atomic_load(&from->index) : NULL;
        atomic_store(&to->kind, kind);
        if (index && kind->copy)
            atomic_store(&to->index, kind->copy(*clone, index));
    }
    return GW_OK;
}

// The latest goes first, since an index may rest on an earlier one.
static void discard_indexes(gwi_layer *layer, bool all) {
    for (size_t i = MOST_INDEXES; i-- > 0;) {
        index_slot *slot = &whole_of(layer)->slots[i];
        const gwi_index_kind *kind = atomic_load(&slot->kind);
        void *index = kind && (all || !kind->update) ? atomic_exchange(&slot->index, NULL) : NULL;
        if (index)
            kind->destroy(layer->engine, index);
    }
}

bool gwi_layer_is_shared(const gwi_layer *layer) {
    return atomic_load(&whole_of(layer)->references) > 1;
}

gwi_layer *gwi_layer_retain(gwi_layer *layer) {
    atomic_fetch_add(&whole_of(layer)->references, 1);
    return layer;
}

void gwi_layer_release(gwi_layer *layer) {
    if (!layer || atomic_fetch_sub(&whole_of(layer)->references, 1) != 1)
        return;
    gw_engine *engine = layer->engine;
    discard_indexes(layer, true);
    for (size_t i = 0; i < MOST_INDEXES; i++)
        gwi_mutex_destroy(&whole_of(layer)->slots[i].building);

    gwi_free(layer->cells);
    gwi_free(layer);
    gwi_engine_release(engine);
}

static gw_status patch_rect(void *context, const gwi_weights *weights, gw_rect rect) {
    gwi_layer *layer = context;
    GWI_TRY(gwi_layer_derive(layer, weights, &rect));
    gwi_rects_add(&whole_of(layer)->changed, rect);
    return GW_OK;
}

gw_status gwi_layer_patch(gwi_layer *layer, const gwi_weights *weights) {
    GWI_ASSERT(!gwi_layer_is_shared(layer) && layer->version < weights->version);
    whole_layer *whole = whole_of(layer);
    discard_indexes(layer, false);
    if (layer->version)
        GWI_TRY(
            gwi_weights_each_change(weights, layer->version, layer->agent_size, patch_rect, layer));
    else
        GWI_TRY(patch_rect(layer, weights, (gw_rect){0, 0, layer->width, layer->height}));
    layer->version = weights->version;
    for (index_slot *slot = whole->slots; slot < whole->slots + MOST_INDEXES; slot++) {
        void *index = atomic_load(&slot->index);
        if (index)
            atomic_load(&slot->kind)->update(layer, index, &whole->changed);
    }
    whole->changed.count = 0;
    return GW_OK;
}

void *gwi_layer_peek_index(gwi_layer *layer, const gwi_index_kind *kind) {
    for (size_t i = 0; i < MOST_INDEXES; i++)
        if (atomic_load(&whole_of(layer)->slots[i].kind) == kind)
            return atomic_load(&whole_of(layer)->slots[i].index);
    return NULL;
}

bool gwi_layer_is_building(gwi_layer *layer, const gwi_index_kind *kind) {
    for (size_t i = 0; i < MOST_INDEXES; i++)
        if (atomic_load(&whole_of(layer)->slots[i].kind) == kind)
            return atomic_load(&whole_of(layer)->slots[i].busy);
    return false;
}

static gw_status fill_slot(gwi_layer *layer, index_slot *slot, void *context, void **index) {
    *index = atomic_load(&slot->index);
    if (*index)
        return GW_OK;
    atomic_store(&slot->busy, true);
    const gw_status status = atomic_load(&slot->kind)->build(layer, context, index);
    if (status == GW_OK)
        atomic_store(&slot->index, *index);
    atomic_store(&slot->busy, false);
    return status;
}

gw_status gwi_layer_index(gwi_layer *layer, const gwi_index_kind *kind, void *context,
                          void **index) {
    *index = gwi_layer_peek_index(layer, kind);
    if (*index)
        return GW_OK;
    for (size_t i = 0; i < MOST_INDEXES; i++) {
        index_slot *slot = &whole_of(layer)->slots[i];
        const gwi_index_kind *held = NULL;
        if (!atomic_compare_exchange_strong(&slot->kind, &held, kind) && held != kind)
            continue;
        gwi_lock(&slot->building);
        const gw_status status = fill_slot(layer, slot, context, index);
        gwi_unlock(&slot->building);
        return status;
    }
    return gwi_fail(GW_UNSUPPORTED, "a map holds at most %d kinds of index", MOST_INDEXES);
}
