#include "landmark_table.h"

#include "engine/core/status.h"
#include "engine/device/transfer.h"

static size_t table_length(const gwi_layer *layer) {
    return gwi_small_tile_count(layer) * GWI_RIM;
}

void gwi_release_landmark_table(gw_engine *engine, gwi_landmark_table *table) {
    if (!table || atomic_fetch_sub(&table->references, 1) != 1)
        return;
    gwi_device_free(engine->device, table->device_rims);
    gwi_mutex_destroy(&table->uploading);
    gwi_free(table->potentials.link_ends.values);
    gwi_free(table);
}

gw_status gwi_own_landmark_table(const gwi_layer *layer, gwi_landmark_table **table, bool keep) {
    gwi_landmark_table *old = *table;
    if (keep && atomic_load(&old->references) == 1)
        return GW_OK;
    gwi_allocator *allocator = layer->engine->allocator;
    const size_t bytes = gwi_landmark_table_bytes(layer);
    gwi_landmark_table *made = gwi_alloc(allocator, 1, sizeof *made + GWI_CACHE_LINE + bytes);
    if (!made)
        return GW_OUT_OF_MEMORY;
    *made = (gwi_landmark_table){1,
                                 {gwi_align_to_line(made + 1), {.allocator = allocator}},
                                 .uploading = GWI_MUTEX_INITIALISER};
    if (keep &&
        gwi_key_table_merge(&made->potentials.link_ends, &old->potentials.link_ends) != GW_OK) {
        gwi_release_landmark_table(layer->engine, made);
        return GW_OUT_OF_MEMORY;
    }
    GWI_COUNT_WORK(bytes / 4);
    if (keep)
        memcpy(made->potentials.rims, old->potentials.rims, bytes);
    else
        memset(made->potentials.rims, GWI_NO_COST_BYTE, bytes);
    gwi_release_landmark_table(layer->engine, old);
    *table = made;
    return GW_OK;
}

void gwi_note_landmark_rows(const gwi_layer *layer, gwi_landmark_table *table, int32_t first,
                            int32_t last) {
    const size_t row = (size_t)gwi_small_tiles(layer->width) * GWI_RIM;
    const int32_t end = GWI_MIN(last + 1, gwi_small_tiles(layer->height));
    table->first_unsent =
        GWI_MIN(table->first_unsent, (size_t)GWI_MIN(GWI_MAX(first, 0), end) * row);
    table->end_unsent = GWI_MAX(table->end_unsent, (size_t)end * row);
}

// The table's lock must be held.
static gw_status upload(const gwi_layer *layer, gwi_landmark_table *own) {
    gwi_device *device = layer->engine->device;
    if (!own->device_rims) {
        GWI_TRY(gwi_device_alloc(device, GWI_ON_DEVICE, gwi_landmark_table_bytes(layer),
                                 (void **)&own->device_rims));
        own->first_unsent = 0;
        own->end_unsent = table_length(layer);
    }
    if (own->first_unsent >= own->end_unsent)
        return GW_OK;
    gwi_stream *stream = NULL;
    GWI_TRY(gwi_stream_acquire(device, &stream));
    const gw_status status = gwi_upload(layer->engine, stream, own->device_rims + own->first_unsent,
                                        own->potentials.rims + own->first_unsent,
                                        (own->end_unsent - own->first_unsent) * sizeof(uint32_t));

    gwi_stream_release(stream);
    if (status == GW_OK) {
        own->first_unsent = table_length(layer);
        own->end_unsent = 0;
    }
    return status;
}

const uint32_t *gwi_landmark_table_on_device(const gwi_layer *layer, gwi_landmark_table *table,
                                             size_t spare) {
    gwi_lock(&table->uploading);
    const bool fits = table->device_rims || gwi_device_available(layer->engine->device) > spare;
    const uint32_t *rims = fits && upload(layer, table) == GW_OK ? table->device_rims : NULL;
    gwi_unlock(&table->uploading);
    return rims;
}
