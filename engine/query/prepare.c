#include "prepare.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/device_cells.h"
#include "engine/map/layer_cache.h"
#include "engine/map/map.h"
#include "engine/map/regions.h"
#include "engine/map/weights.h"
#include "engine/search/batch.h"

// ---- Warming up the GPU
//
// Failures are ignored: the caller notices a lost device, and any other failure will recur.

enum { SIDE = 8, PAIRS = 2 };

static gwi_setup setup_for(gwi_layer *layer, const gwi_strategy *strategy) {
    return (gwi_setup){
        .engine = layer->engine, .strategy = strategy, .layer = layer, .limit = GWI_NO_COST};
}

static void warm_path(const gwi_setup *setup, gw_pair pair) {
    gw_report report = {0};
    const gwi_task task = {setup, &pair.start, 1, &pair.goal, 1, .report = &report};
    gwi_route route = {.waypoints = {.allocator = setup->engine->allocator}};
    (void)gwi_solve(&task, true, &route);
    gwi_free(route.waypoints.items);
}

static void warm_field(const gwi_setup *setup, gw_point goal) {
    gw_report report = {0};
    double costs[SIDE * SIDE];
    uint8_t directions[SIDE * SIDE];
    const gwi_task task = {setup, &goal, 1, .backward = true, .report = &report};
    (void)gwi_flood(
        &task,
        &(gwi_field_window){
            {0, 0, SIDE, SIDE}, SIDE, GWI_NO_COST, .costs = costs, .directions = directions});
}

static void warm_batch(const gwi_setup *setup, const gw_pair *pairs, bool with_waypoints) {
    gw_report report = {0};
    uint8_t outcomes[PAIRS];
    double costs[PAIRS];
    size_t offsets[PAIRS + 1];
    gwi_points waypoints = {.allocator = setup->engine->allocator};
    (void)gwi_solve_batch(&(gwi_batch_task){setup, pairs, PAIRS, outcomes, costs,
                                            with_waypoints ? offsets : NULL, &waypoints,
                                            .report = &report});
    gwi_free(waypoints.items);
}

static void warm_strategy(gwi_layer *layer, const gwi_strategy *strategy) {
    const gwi_setup setup = setup_for(layer, strategy);
    const gw_point left = {0, 0}, right = {SIDE - 1, 0};
    const gw_pair pairs[PAIRS] = {{left, right}, {right, left}};
    if (gwi_fits(&setup, strategy) != GW_OK)
        return;
    warm_path(&setup, pairs[0]);
    if (strategy->info.uses_waves) // Their other kernels are those of every search in a plane.
        return;
    if (strategy->info.builds_fields)
        warm_field(&setup, right);
    for (int indexed = 0; indexed <= (strategy->prepare != NULL); indexed++) {
        size_t bytes = 0;
        if (indexed)
            (void)strategy->prepare(&setup, &bytes);
        warm_batch(&setup, pairs, false);
        warm_batch(&setup, pairs, true);
    }
}

void gwi_warm_kernels(gw_engine *engine) {
    // A wall between the ends gives the map corners.
    uint8_t weights[SIDE][SIDE];
    memset(weights, 1, sizeof weights);
    for (int y = 0; y < SIDE / 2; y++)
        weights[y][SIDE / 2] = 0;
    const gwi_layer_kind kind = {.agent_size = 1, .denominator = 1};
    gwi_snapshot snapshot = {0};
    gwi_scale scale;
    gwi_layer *layer = NULL;
    if (gwi_weights_create(engine, SIDE, SIDE, false, weights, &snapshot.weights) == GW_OK &&
        gwi_choose_scale(&kind, snapshot.weights, &scale) == GW_OK &&
        gwi_layer_create(&kind, scale, snapshot, NULL, NULL, &layer) == GW_OK &&
        gwi_layer_make_ready(layer, NULL) == GW_OK)
        for (size_t i = 0; i < engine->built_in_count; i++)
            if (engine->built_in[i]->info.needs_gpu)
                warm_strategy(layer, engine->built_in[i]);
    gwi_layer_release(layer);
    gwi_snapshot_release(&snapshot);
}

// Uploads the layer, if there is a GPU. A search that is over at once still takes a whole
// workspace, which then stays in the pool.
static void warm_layer(gwi_layer *layer) {
    const gw_engine *engine = layer->engine;
    if (!engine->device || !layer->census.open)
        return;
    gw_point cell = {0, 0};
    while (!gwi_layer_cell(layer, cell))
        cell =
            cell.x + 1 < layer->width ? (gw_point){cell.x + 1, cell.y} : (gw_point){0, cell.y + 1};
    for (size_t i = 0; i < engine->built_in_count; i++) {
        const gwi_setup setup = setup_for(layer, engine->built_in[i]);
        if (setup.strategy->warms_maps)
            warm_path(&setup, (gw_pair){cell, cell});
    }
}

// ---- Preparing a map

// The shares of a job's progress at which the layer is ready, and labelled.
static const float HAS_LAYER = 0.05F, HAS_LABELS = 0.1F;

// Most searches of a larger map than this are over sooner than it could be labelled. It gets its
// labels once they would have saved that much time.
enum { MOST_CELLS_LABELLED_WHEN_NEW = 1 << 20 };

static void begin_stage(gwi_pace *pace, float from, float to) {
    pace->progress_from = from;
    pace->progress_to = to;
    gwi_note_progress(pace, 0);
}

static gw_status prepare_for(gwi_request *request, const gwi_strategy *strategy, size_t *bytes) {
    GWI_TRY(gwi_fits(&request->setup, strategy));
    gwi_device_layer copy;
    if (strategy->info.needs_gpu)
        GWI_TRY(gwi_layer_on_device(request->setup.layer, &copy));
    request->setup.strategy = strategy;
    return strategy->prepare ? strategy->prepare(&request->setup, bytes) : GW_OK;
}

// Lists the strategies that "auto" could use here and that have an index of one sort or the other.
static size_t list_indexed(const gwi_request *request, bool landmarks, const gwi_strategy **list) {
    const gw_engine *engine = request->setup.engine;
    size_t count = 0;
    for (size_t i = 0; i < engine->built_in_count; i++) {
        const gwi_strategy *own = engine->built_in[i];
        if (own->info.uses_index && own->uses_landmarks == landmarks &&
            gwi_may_choose(&request->choice, &request->setup, own))
            list[count++] = own;
    }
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
            if (status == GW_CANCELLED || status == GWI_PAUSED ||
                (status == GW_OUT_OF_MEMORY && !list[i]->info.needs_gpu))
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
    if (!request->choice.named || request->choice.named->info.needs_gpu)
        warm_layer(setup->layer);
    begin_stage(&setup->pace, HAS_LABELS, 1);
    GWI_TRY(request->choice.named ? prepare_for(request, request->choice.named, bytes)
                                  : prepare_for_auto(request, bytes));
    if (!gwi_request_blur(request))
        return GW_OK;
    gwi_request zoomed = gwi_request_zoom(request, 2);
    size_t more = 0;
    zoomed.setup.pace.progress = NULL;
    gw_status status = gwi_request_open(&zoomed);
    if (status == GW_OK)
        status = gwi_prepare(&zoomed, &more);
    gwi_request_close(&zoomed);
    *bytes += more;
    return status;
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

// A path's start is never occupied, so its layer may have a weight or a link that occupied cells
// hide from the request's.
static gw_status fits_with_no_cell_occupied(const gwi_request *request) {
    gwi_request bare = gwi_request_part(request, request->kind);
    bare.snapshot.occupied = NULL;
    gw_status status = gwi_request_reopen(&bare);
    if (status == GW_OK)
        status = gwi_fits(&bare.setup, bare.choice.named);
    gwi_request_close(&bare);
    return status;
}

static gw_status check_named(gwi_request *request) {
    const gwi_strategy *named = request->choice.named;
    const bool in_doubt = gwi_request_may_be_refused(request);
    GWI_TRY(gwi_request_open(request));
    if (!named)
        return GW_OK;
    GWI_TRY(gwi_fits(&request->setup, named));
    if (request->snapshot.occupied && in_doubt)
        GWI_TRY(fits_with_no_cell_occupied(request));
    return named->confirm ? named->confirm(&request->setup) : GW_OK;
}

gw_status gw_map_supports(gw_map *map, const gw_query *query) {
    gwi_request request;
    gw_status status = gwi_request_make(&request, GWI_ABOUT_STRATEGY, map, query);
    if (status == GW_OK)
        status = check_named(&request);
    gwi_request_close(&request);
    return status;
}

// A new map gets a layer with its labels, and the GPU's copy and workspace, so that no query pays
// for them.
static gw_status create(gw_engine *engine, gw_point size, bool real, const void *weights,
                        gw_map **map) {
    GWI_TRY(gwi_map_create(engine, size.x, size.y, real, weights, map));
    gwi_request request;
    gw_query usual = {sizeof usual, .moves = gwi_load_relaxed(&engine->last_moves),
                      .flags = gwi_load_relaxed(&engine->last_step_flags)};
    if (usual.moves == GW_MOVES_FOUR) // The two may have come from different threads' searches.
        usual.flags &= ~(uint64_t)GW_ANY_ANGLE;
    gw_status status = gwi_request_begin(&request, GWI_ABOUT_MAP, *map, &usual);
    if (status == GW_OK && size.x * size.y <= MOST_CELLS_LABELLED_WHEN_NEW)
        status = gwi_layer_label(request.setup.layer, NULL, NULL);
    if (status == GW_OK) {
        warm_layer(request.setup.layer);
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
