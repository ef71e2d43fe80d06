// Searches in steps.
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/map.h"
#include "engine/platform/clock.h"
#include "path.h"

#include <math.h>

struct gw_search {
    gwi_request request;
    gwi_path_finder finder;
    bool failed;
    gw_search_view view;
    gwi_kept_report report;
    float *costs; // The view's, followed by its marks. Null until the search is first inspected.
};

static gw_status resume(gw_search *search) {
    if (search->failed)
        return gwi_fail(GW_BAD_ARGUMENT, "this search has failed, and can only be freed");
    search->request.busy_since = gwi_now_ms();
    return GW_OK;
}

static gw_status suspend(gw_search *search, gw_status status) {
    search->failed = status != GW_OK;
    gwi_request_report(&search->request, &search->report);
    return status;
}

gw_status gw_search_begin(gw_map *map, const gw_query *query, gw_search **search) {
    GWI_REQUIRE(search);
    *search = NULL;
    GWI_REQUIRE(map);
    gw_search *made = gwi_alloc_zeroed(gwi_map_heap(map), 1, sizeof *made);
    if (!made)
        return GW_OUT_OF_MEMORY;
    gw_status status = gwi_request_begin(&made->request, GWI_FOR_PATH, map, query);
    made->request.setup.stepped = true;
    if (status == GW_OK)
        status = suspend(made, gwi_path_finder_begin(&made->finder, &made->request));
    if (status == GW_OK)
        *search = made;
    else
        gw_search_free(made);
    return status;
}

gw_status gw_search_advance(gw_search *search, uint64_t max_steps, double max_ms, bool *done) {
    GWI_REQUIRE(search);
    GWI_REQUIRE(done);
    *done = false;
    if (isnan(max_ms) || max_ms < 0)
        return gwi_fail(GW_BAD_ARGUMENT, "max_ms must be 0 or more");
    GWI_TRY(resume(search));
    GWI_TRY(
        suspend(search, gwi_path_finder_advance(&search->finder, max_steps ? max_steps : UINT64_MAX,
                                                max_ms > 0 ? max_ms : INFINITY)));
    *done = search->finder.stage == GWI_FINISHED;
    return GW_OK;
}

// Looking is not the search's work, so it adds nothing to the report but a fall back.
gw_status gw_search_inspect(gw_search *search, const gw_search_view **view) {
    GWI_REQUIRE(view);
    *view = NULL;
    GWI_REQUIRE(search);
    GWI_TRY(resume(search));
    const gwi_layer *layer = search->request.setup.layer;
    const size_t cells = (size_t)layer->width * (size_t)layer->height;
    if (!search->costs)
        search->costs = gwi_alloc(layer->engine->heap, cells, sizeof(float) + 1);
    if (!search->costs)
        return GW_OUT_OF_MEMORY;
    uint8_t *marks = (uint8_t *)(search->costs + cells);
    const bool had_fallen_back = search->request.fallback[0];
    const gw_status status = gwi_path_finder_inspect(&search->finder, search->costs, marks);
    if (search->request.fallback[0] && !had_fallen_back)
        suspend(search, status);
    GWI_TRY(status);
    search->view =
        (gw_search_view){layer->width, layer->height, search->costs, marks, &search->report.report};
    *view = &search->view;
    return GW_OK;
}

gw_status gw_search_finish(gw_search *search, gw_path **path) {
    GWI_REQUIRE(path);
    *path = NULL;
    bool done = false;
    GWI_TRY(gw_search_advance(search, 0, 0, &done));
    return gwi_finished_path(&search->finder, path);
}

void gw_search_free(gw_search *search) {
    if (!search)
        return;
    gwi_path_finder_end(&search->finder);
    gwi_request_close(&search->request);
    gwi_free(search->costs);
    gwi_free(search);
}
