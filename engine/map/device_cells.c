// The copy is an index that survives edits: it notes what changes, and sends that when next used.
#include "device_cells.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/device/stream.h"
#include "layer_cache.h"
#include "link_set.h"

typedef struct device_copy {
    gwi_mutex lock;    // Guards what follows.
    gwi_cell *cells;   // Null until they are first used, and after a failure. Any floats follow.
    gwi_cell *entries; // They come last in the same block, or are null if no step is one-way.
    gwi_rects unsent;
    gwi_link_set *sent_links; // Held, so that no other set can take its address.
    char *links;              // The copy of that.
} device_copy;

static gw_status fill(const gwi_layer *layer, device_copy *copy, const device_copy *original,
                      gwi_stream *stream) {
    const size_t bytes = gwi_layer_bytes(layer);
    const size_t more = gwi_has_one_way_steps(layer) ? gwi_layer_area(layer) * sizeof(gwi_cell) : 0;
    GWI_TRY(gwi_device_alloc(layer->engine->device, GWI_ON_DEVICE, bytes + more,
                             (void **)&copy->cells));
    GWI_ASSERT(copy->cells);
    copy->entries = more ? (gwi_cell *)((char *)copy->cells + bytes) : NULL;
    if (original) {
        gwi_stream_copy(stream, copy->cells, original->cells, bytes + more);
        return GW_OK;
    }
    GWI_TRY(gwi_upload(layer->engine, stream, copy->cells, layer->cells, bytes));
    return more ? gwi_upload(layer->engine, stream, copy->entries, layer->entries, more) : GW_OK;
}

// Sends a rectangle of an array that has that many bytes for each cell.
static void send_rect(const gwi_layer *layer, gwi_stream *stream, gw_rect rect, void *to,
                      const void *from, size_t size) {
    const size_t first = (size_t)gwi_layer_offset(layer, (gw_point){rect.x, rect.y}) * size;
    const size_t pitch = (size_t)layer->pitch * size;
    gwi_stream_copy_rows(stream, (char *)to + first, pitch, (const char *)from + first, pitch,
                         (size_t)rect.width * size, (size_t)rect.height);
}

// Fills a copy that has no cells, from another copy or else from the host. Then sends what is
// unsent.
static gw_status send(const gwi_layer *layer, device_copy *copy, const device_copy *original) {
    gwi_device *device = layer->engine->device;
    gwi_stream *stream = NULL;
    GWI_TRY(gwi_stream_acquire(device, &stream));
    gw_status status = copy->cells ? GW_OK : fill(layer, copy, original, stream);
    for (size_t i = 0; status == GW_OK && i < copy->unsent.count; i++) {
        const gw_rect rect = copy->unsent.items[i];
        send_rect(layer, stream, rect, copy->cells, layer->cells, sizeof(gwi_cell));
        if (copy->entries)
            send_rect(layer, stream, rect, copy->entries, layer->entries, sizeof(gwi_cell));
        if (layer->scale.fine)
            send_rect(layer, stream, rect, gwi_weights_after(layer, copy->cells),
                      layer->steps.weights, sizeof(float));
        const int32_t left = rect.x & -GWI_STEP_RUN,
                      right = (rect.x + rect.width - 1) | (GWI_STEP_RUN - 1);
        if (layer->kind.step_costs)
            send_rect(layer, stream, (gw_rect){left, rect.y, right + 1 - left, rect.height},
                      gwi_step_costs_after(layer, copy->cells), layer->steps.each,
                      GWI_DIRECTIONS * sizeof(float));
    }
    if (status == GW_OK)
        status = gwi_stream_wait(stream);
    gwi_stream_release(stream);
    if (status != GW_OK) {
        gwi_device_free(device, copy->cells);
        copy->cells = NULL;
    }
    copy->unsent.count = 0;
    return status;
}

static gw_status send_links(const gwi_layer *layer, device_copy *copy) {
    gwi_device *device = layer->engine->device;
    gwi_device_free(device, copy->links);
    gwi_link_set_release(copy->sent_links);
    copy->links = NULL;
    copy->sent_links = NULL;
    if (!layer->link_set)
        return GW_OK;
    const size_t bytes = gwi_block_bytes(layer->link_set);
    gwi_stream *stream = NULL;
    GWI_TRY(gwi_device_alloc(device, GWI_ON_DEVICE, bytes, (void **)&copy->links));
    GWI_TRY(gwi_stream_acquire(device, &stream));
    const gwi_link *first = layer->link_set->own;
    const gw_status status = gwi_upload(layer->engine, stream, copy->links + sizeof(gwi_link_set),
                                        first, bytes - sizeof(gwi_link_set));
    gwi_stream_release(stream);
    if (status == GW_OK)
        copy->sent_links = gwi_link_set_retain(layer->link_set);
    return status;
}

static gwi_links links_in(const device_copy *copy) {
    const char *host = (const char *)copy->sent_links;
    gwi_links links = host ? copy->sent_links->links : (gwi_links){0};
    for (gwi_link_list *list = links.lists; host && list < links.lists + 2; list++)
        *list =
            (gwi_link_list){(const gwi_link *)(copy->links + ((const char *)list->items - host)),
                            (const uint32_t *)(copy->links + ((const char *)list->first - host))};
    return links;
}

static gw_status build(gwi_layer *layer, void *context, void **index) {
    (void)context;
    device_copy *copy = gwi_alloc(layer->engine->allocator, 1, sizeof *copy);
    if (!copy)
        return GW_OUT_OF_MEMORY;
    *copy = (device_copy){.lock = GWI_MUTEX_INITIALISER};
    *index = copy;
    return GW_OK;
}

static void destroy(gw_engine *engine, void *index) {
    device_copy *copy = index;
    gwi_device_free(engine->device, copy->cells);
    gwi_device_free(engine->device, copy->links);
    gwi_link_set_release(copy->sent_links);
    gwi_mutex_destroy(&copy->lock);
    gwi_free(copy);
}

static void update(gwi_layer *layer, void *index, const gwi_rects *changed) {
    device_copy *copy = index;
    if (copy->cells && gwi_has_one_way_steps(layer) != (copy->entries != NULL)) {
        gwi_device_free(layer->engine->device, copy->cells);
        copy->cells = NULL;
        copy->unsent.count = 0;
    }
    for (size_t i = 0; copy->cells && i < changed->count; i++)
        gwi_rects_add(&copy->unsent, changed->items[i]);
}

// Copying within the device saves an upload. If that fails, or the original is out of date, the
// clone is left with no cells, and uploads them when it needs them.
static void *copy_for(gwi_layer *clone, void *index) {
    device_copy *original = index;
    void *made = NULL;
    if (build(clone, NULL, &made) != GW_OK)
        return NULL;
    gwi_lock(&original->lock);
    if (original->cells && !original->unsent.count)
        (void)send(clone, made, original);
    gwi_unlock(&original->lock);
    return made;
}

gw_status gwi_layer_on_device(gwi_layer *layer, gwi_device_layer *result) {
    static const gwi_index_kind kind = {build, destroy, update, copy_for};
    void *index = NULL;
    GWI_TRY(gwi_layer_index(layer, &kind, NULL, &index));
    device_copy *copy = index;
    gwi_lock(&copy->lock);
    const bool ready = copy->cells && !copy->unsent.count;
    gw_status status = ready ? GW_OK : send(layer, copy, NULL);
    if (status == GW_OK && copy->sent_links != layer->link_set)
        status = send_links(layer, copy);
    *result = (gwi_device_layer){copy->cells, copy->entries ? copy->entries : copy->cells,
                                 layer->steps, links_in(copy)};
    if (status == GW_OK)
        gwi_place_steps(layer, copy->cells, &result->steps);
    gwi_unlock(&copy->lock);
    return status;
}

gw_status gwi_layer_device_cells(gwi_layer *layer, const gwi_cell **cells) {
    gwi_device_layer copy;
    GWI_TRY(gwi_layer_on_device(layer, &copy));
    *cells = copy.cells;
    return GW_OK;
}
