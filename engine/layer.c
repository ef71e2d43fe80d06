// A layer's life and its caches.
#include "engine_state.h"
#include "layer_state.h"

typedef struct whole_layer {
    gwi_layer layer;
    gwi_layer_caches caches;
} whole_layer;

static int32_t whole_tiles(int32_t cells) {
    return (cells + GWI_TILE - 1) / GWI_TILE * GWI_TILE;
}

// Rows that lie a large power of two apart compete for the same few cache sets.
static int32_t pitch_for(int32_t width) {
    const int32_t pitch = whole_tiles(width);
    return pitch % 256 ? pitch : pitch + GWI_TILE;
}

// Makes a layer like `model`, with cells of its own and empty caches.
static gw_status make(const gwi_layer *model, bool zeroed, gwi_layer **layer) {
    gwi_heap *heap = model->engine->heap;
    whole_layer *whole = gwi_alloc_zeroed(heap, 1, sizeof *whole);
    gwi_cell *cells =
        whole ? (zeroed ? gwi_alloc_zeroed : gwi_alloc)(heap, gwi_layer_area(model), sizeof *cells)
              : NULL;
    if (!cells) {
        gwi_free(whole);
        return GW_OUT_OF_MEMORY;
    }
    whole->layer = *model;
    whole->layer.cells = cells;
    whole->layer.caches = &whole->caches;
    atomic_init(&whole->caches.references, 1);
    pthread_mutex_init(&whole->caches.uploading, NULL);
    for (size_t i = 0; i < GWI_MOST_INDEXES; i++)
        pthread_mutex_init(&whole->caches.slots[i].building, NULL);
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
    return make(&model, true, layer);
}

// Brings `caches` a device copy, from the host's cells or another copy, and sends what is unsent.
static gw_status send(const gwi_layer *layer, const gwi_cell *source) {
    gwi_layer_caches *caches = layer->caches;
    gwi_device *device = layer->engine->device;
    gwi_stream *stream = NULL;
    GWI_TRY(gwi_stream_acquire(device, &stream));
    gw_status status = GW_OK;
    if (!caches->device_cells) {
        const size_t bytes = gwi_layer_area(layer) * sizeof(gwi_cell);
        status = gwi_device_alloc(device, GWI_ON_DEVICE, bytes, (void **)&caches->device_cells);
        if (status == GW_OK)
            gwi_stream_copy(stream, caches->device_cells, source, bytes);
    }
    const size_t pitch = (size_t)layer->pitch * sizeof(gwi_cell);
    for (size_t i = 0; status == GW_OK && i < caches->unsent.count; i++) {
        const gw_rect rect = caches->unsent.items[i];
        const size_t first = (size_t)rect.y * (size_t)layer->pitch + (size_t)rect.x;
        gwi_stream_copy_rows(stream, caches->device_cells + first, pitch, layer->cells + first,
                             pitch, (size_t)rect.width * sizeof(gwi_cell), (size_t)rect.height);
    }
    if (status == GW_OK)
        status = gwi_stream_wait(stream);
    gwi_stream_release(stream);
    if (status != GW_OK) {
        gwi_device_free(device, caches->device_cells);
        caches->device_cells = NULL;
    }
    caches->unsent.count = 0;
    return status;
}

gw_status gwi_layer_device_cells(gwi_layer *layer, const gwi_cell **cells) {
    gwi_layer_caches *caches = layer->caches;
    pthread_mutex_lock(&caches->uploading);
    const bool ready = caches->device_cells && !caches->unsent.count;
    const gw_status status = ready ? GW_OK : send(layer, layer->cells);
    *cells = caches->device_cells;
    pthread_mutex_unlock(&caches->uploading);
    return status;
}

gw_status gwi_layer_clone(gwi_layer *layer, gwi_layer **clone) {
    GWI_TRY(make(layer, false, clone));
    memcpy((*clone)->cells, layer->cells, gwi_layer_area(layer) * sizeof(gwi_cell));
    gwi_layer_caches *caches = layer->caches;
    (*clone)->caches->version = caches->version;
    gwi_inherit_experience(&(*clone)->caches->experience, &caches->experience);

    // Copying within the device saves an upload. If it fails, or the copy is behind, one is due.
    pthread_mutex_lock(&caches->uploading);
    if (caches->device_cells && !caches->unsent.count)
        (void)send(*clone, caches->device_cells);
    pthread_mutex_unlock(&caches->uploading);
    return GW_OK;
}

// The latest first, since an index may rest on an earlier one.
static void discard_indexes(gwi_layer *layer) {
    for (size_t i = GWI_MOST_INDEXES; i-- > 0;) {
        gwi_index_slot *slot = &layer->caches->slots[i];
        void *index = atomic_exchange(&slot->index, NULL);
        if (index)
            atomic_load(&slot->kind)->destroy(layer->engine, index);
    }
}

gwi_layer *gwi_layer_retain(gwi_layer *layer) {
    atomic_fetch_add(&layer->caches->references, 1);
    return layer;
}

void gwi_layer_release(gwi_layer *layer) {
    if (!layer || atomic_fetch_sub(&layer->caches->references, 1) != 1)
        return;
    gw_engine *engine = layer->engine;
    discard_indexes(layer);
    gwi_device_free(engine->device, layer->caches->device_cells);
    for (size_t i = 0; i < GWI_MOST_INDEXES; i++)
        pthread_mutex_destroy(&layer->caches->slots[i].building);
    pthread_mutex_destroy(&layer->caches->uploading);
    gwi_free(layer->cells);
    gwi_free(layer);
    gwi_engine_release(engine);
}

static gw_status patch_rect(void *context, const gwi_weights *weights, gw_rect rect) {
    gwi_layer *layer = context;
    GWI_TRY(gwi_layer_derive(layer, weights, &rect));
    if (layer->caches->device_cells)
        gwi_rects_add(&layer->caches->unsent, rect);
    return GW_OK;
}

gw_status gwi_layer_patch(gwi_layer *layer, const gwi_weights *weights) {
    gwi_layer_caches *caches = layer->caches;
    discard_indexes(layer);
    gwi_forget_savings(&caches->experience);
    atomic_store(&caches->fruitless_us, 0);
    if (caches->version)
        GWI_TRY(gwi_weights_each_change(weights, caches->version, layer->agent_size, patch_rect,
                                        layer));
    else
        GWI_TRY(patch_rect(layer, weights, (gw_rect){0, 0, layer->width, layer->height}));
    caches->version = weights->version;
    return GW_OK;
}

void *gwi_layer_peek_index(gwi_layer *layer, const gwi_index_kind *kind) {
    for (size_t i = 0; i < GWI_MOST_INDEXES; i++)
        if (atomic_load(&layer->caches->slots[i].kind) == kind)
            return atomic_load(&layer->caches->slots[i].index);
    return NULL;
}

static gw_status fill_slot(gwi_layer *layer, gwi_index_slot *slot, void *context, void **index) {
    *index = atomic_load(&slot->index);
    if (*index)
        return GW_OK;
    GWI_TRY(atomic_load(&slot->kind)->build(layer, context, index));
    atomic_store(&slot->index, *index);
    return GW_OK;
}

gw_status gwi_layer_index(gwi_layer *layer, const gwi_index_kind *kind, void *context,
                          void **index) {
    *index = gwi_layer_peek_index(layer, kind);
    if (*index)
        return GW_OK;
    for (size_t i = 0; i < GWI_MOST_INDEXES; i++) {
        gwi_index_slot *slot = &layer->caches->slots[i];
        const gwi_index_kind *held = NULL;
        if (!atomic_compare_exchange_strong(&slot->kind, &held, kind) && held != kind)
            continue;
        pthread_mutex_lock(&slot->building);
        const gw_status status = fill_slot(layer, slot, context, index);
        pthread_mutex_unlock(&slot->building);
        return status;
    }
    return gwi_fail(GW_UNSUPPORTED, "a map holds at most %d kinds of index", GWI_MOST_INDEXES);
}

gwi_heuristic gwi_layer_heuristic(const gwi_layer *layer, const gw_point *targets, size_t count) {
    if (!count)
        return (gwi_heuristic){0};
    const uint32_t saving = layer->moves == GW_MOVES_FOUR ? 0 : 2 * GWI_STRAIGHT - GWI_DIAGONAL;
    gwi_heuristic heuristic = {
        INT32_MAX, INT32_MAX, 0, 0, layer->lightest * GWI_STRAIGHT, layer->lightest * saving};
    for (size_t i = 0; i < count; i++) {
        heuristic.left = GWI_MIN(heuristic.left, targets[i].x);
        heuristic.top = GWI_MIN(heuristic.top, targets[i].y);
        heuristic.right = GWI_MAX(heuristic.right, targets[i].x);
        heuristic.bottom = GWI_MAX(heuristic.bottom, targets[i].y);
    }
    return heuristic;
}
