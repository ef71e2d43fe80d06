#include "prepare.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/device_cells.h"
#include "engine/map/map.h"
#include "engine/map/regions.h"
#include "warm_up.h"

// The shares of a job's progress at which the layer is ready, and labelled.
static const float HAS_LAYER = 0.05F, HAS_LABELS = 0.1F;

// A GPU searches a larger map than this sooner than the host labels it.
enum { MOST_CELLS_LABELLED_BESIDE_GPU = 1 << 20 };

static void begin_stage(gwi_pace *pace, float from, float to) {
    pace->progress_from = from;
    pace->progress_to = to;
    gwi_note_progress(pace, 0);
}

static gw_status prepare_for(gwi_request *request, const gwi_strategy *strategy, size_t *bytes) {
    GWI_TRY(gwi_request_fits(request, strategy));
    gwi_device_layer copy;
    if (strategy->info.needs_gpu)
        GWI_TRY(gwi_layer_on_device(request->setup.layer, &copy));
    request->setup.strategy = strategy;
    return strategy->methods->prepare ? strategy->methods->prepare(&request->setup, bytes) : GW_OK;
}

// Lists the strategies that "auto" could use here and that have an index of one sort or the other.
static size_t list_indexed(const gwi_request *request, bool landmarks, const gwi_strategy **list) {
    const gw_engine *engine = request->setup.engine;
    size_t count = 0;
    for (const gwi_strategy *own = engine->built_in;
         own < engine->built_in + engine->built_in_count; own++)
        if (own->price && own->info.uses_index && own->uses_landmarks == landmarks &&
            gwi_request_fits(request, own) == GW_OK)
            list[count++] = own;
    return count;
}

// "auto" does without an index that does not fit, and without a GPU that fails. Landmarks come
// last, since a map that any other index serves does better without those. Several strategies share
// them.
static gw_status prepare_for_auto(gwi_request *request, size_t *bytes) {
    for (int landmarks = 0; landmarks <= 1 && *bytes == 0; landmarks++) {
        const gwi_strategy *list[GWI_MOST_BUILT_IN];
        const size_t count = list_indexed(request, landmarks, list);
        for (size_t i = 0; i < count; i++) {
            const float each = (1 - HAS_LABELS) / (float)(landmarks ? 1 : count);
            const float from = HAS_LABELS + (landmarks ? 0 : each * (float)i);
            begin_stage(&request->setup.pace, from, from + each);
            size_t own = 0;
            const gw_status status = prepare_for(request, list[i], &own);
            if (status == GW_CANCELLED || (status == GW_OUT_OF_MEMORY && !list[i]->info.needs_gpu))
                return status;
            *bytes = landmarks ? GWI_MAX(*bytes, own) : *bytes + own;
        }
    }
    return GW_OK;
}

gw_status gwi_prepare(gwi_request *request, size_t *bytes) {
    gwi_setup *setup = &request->setup;
    begin_stage(&setup->pace, HAS_LAYER, HAS_LABELS);
    GWI_TRY(gwi_layer_label(setup->layer, &setup->pace, NULL));
    if (!request->named || request->named->info.needs_gpu)
        gwi_warm_layer(setup->layer);
    begin_stage(&setup->pace, HAS_LABELS, 1);
    return request->named ? prepare_for(request, request->named, bytes)
                          : prepare_for_auto(request, bytes);
}

gw_status gw_map_prepare(gw_map *map, const gw_query *query, size_t *index_bytes) {
    gwi_request request;
    size_t bytes = 0;
    gw_status status = gwi_request_begin(&request, GWI_FOR_PREPARING, map, query);
    if (status == GW_OK)
        status = gwi_prepare(&request, &bytes);
    if (index_bytes)
        *index_bytes = bytes;
    gwi_request_close(&request);
    return status;
}

// A new map gets a layer with its labels, and the GPU's copy and workspace, so that no query pays
// for them.
static gw_status create(gw_engine *engine, gw_point size, bool real, const void *weights,
                        gw_map **map) {
    GWI_TRY(gwi_map_create(engine, size.x, size.y, real, weights, map));
    gwi_request request;
    const gw_query usual = {sizeof usual, .moves = gwi_load_relaxed(&engine->last_moves),
                            .flags = gwi_load_relaxed(&engine->last_step_flags)};
    gw_status status = gwi_request_begin(&request, GWI_ABOUT_MAP, *map, &usual);
    if (status == GW_OK && (!engine->device || size.x * size.y <= MOST_CELLS_LABELLED_BESIDE_GPU))
        status = gwi_layer_label(request.setup.layer, NULL, NULL);
    if (status == GW_OK) {
        gwi_warm_layer(request.setup.layer);
    } else {
        gw_map_destroy(*map);
        *map = NULL;
    }
    gwi_request_close(&request);
    return status;
}

gw_status gw_map_create(gw_engine *engine, int32_t width, int32_t height, const uint8_t *weights,
                        gw_map **map) {
    GWI_REQUIRE(map);
    *map = NULL;
    GWI_REQUIRE(engine);
    return create(engine, (gw_point){width, height}, false, weights, map);
}

gw_status gw_map_create_real(gw_engine *engine, int32_t width, int32_t height, const float *weights,
                             gw_map **map) {
    GWI_REQUIRE(map);
    *map = NULL;
    GWI_REQUIRE(engine);
    return create(engine, (gw_point){width, height}, true, weights, map);
}
