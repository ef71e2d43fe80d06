// The global neighbour lists, which a layer keeps until it is edited. They are the form in which
// two strategies read the map, so the memory budget bounds them, as it does the map's copy.
#include "lists.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/device_cells.h"
#include "engine/map/layer_cache.h"
#include "kernels/waves/waves.h"

static size_t bytes_of(const gwi_layer *layer) {
    return gwi_layer_area(layer) * GWI_DIRECTIONS * sizeof(gwi_position);
}

static gw_status fill(gwi_device *device, gwi_layer *layer, gwi_position *lists) {
    const gwi_cell *cells = NULL;
    GWI_TRY(gwi_layer_device_cells(layer, &cells));
    gwi_stream *stream = NULL;
    GWI_TRY(gwi_stream_acquire(device, &stream));
    gwi_waves_list_neighbours(stream, cells, layer->pitch, layer->rows, lists);
    const gw_status status = gwi_stream_wait(stream);
    gwi_stream_release(stream);
    return status;
}

static gw_status build(gwi_layer *layer, void *context, void **index) {
    (void)context;
    gwi_device *device = layer->engine->device;
    void *lists = NULL;
    GWI_TRY(gwi_device_alloc(device, GWI_ON_DEVICE, bytes_of(layer), &lists));
    const gw_status status = fill(device, layer, lists);
    if (status == GW_OK)
        *index = lists;
    else
        gwi_device_free(device, lists);
    return status;
}

static void destroy(gw_engine *engine, void *index) {
    gwi_device_free(engine->device, index);
}

gw_status gwi_wave_lists(gwi_layer *layer, const gwi_position **lists, size_t *bytes) {
    static const gwi_index_kind kind = {.build = build, .destroy = destroy};
    void *index = NULL;
    GWI_TRY(gwi_layer_index(layer, &kind, NULL, &index));
    *lists = index;
    *bytes = bytes_of(layer);
    return GW_OK;
}

gw_status gwi_wave_prepare_lists(const gwi_setup *setup, size_t *bytes) {
    const gwi_position *lists = NULL;
    return gwi_wave_lists(setup->layer, &lists, bytes);
}
