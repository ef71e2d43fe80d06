// Searches in steps.
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/map.h"
#include "engine/platform/clock.h"
#include "path.h"

#include <math.h>

// What gw_search_begin() may spend, which is enough for a small map or a recent edit.
static const double BEGINNING_MS = 0.5;

struct gw_search {
    gwi_request request;
    gwi_path_finder finder;   // It has no request until it is begun.
    gwi_path_builder builder; // It has no allocator until the finder has finished.
    gw_path *path;
    bool has_given_path, failed;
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
    search->failed = status != GW_OK && status != GWI_PAUSED;
    search->request.setup.pace.deadline = 0;
    gwi_use_small_pages(false);
    gwi_request_report(&search->request, &search->report);
    return search->failed ? status : GW_OK;
}

static void set_budget(gw_search *search, double ms) {
    search->request.setup.pace.deadline = ms > 0 ? gwi_now_ms() + ms : 0;
    gwi_use_small_pages(ms > 0);
}

static gw_status get_ready(gw_search *search) {
    if (!search->request.opened)
        GWI_TRY(gwi_request_open(&search->request));
    return search->finder.request ? GW_OK
                                  : gwi_path_finder_begin(&search->finder, &search->request);
}

static gw_status work(gw_search *search, uint64_t steps) {
    const gwi_pace *pace = &search->request.setup.pace;
    if (search->path)
        return GW_OK;
    if (!search->finder.request) {
        GWI_TRY(get_ready(search));
        GWI_TRY(gwi_pace_check(pace));
    }
    if (search->finder.stage != GWI_FINISHED)
        GWI_TRY(gwi_path_finder_advance(&search->finder, steps));
    if (!search->builder.allocator || search->has_given_path) {
        gwi_end_path_builder(&search->builder);
        search->builder = gwi_builder_for(&search->finder);
        search->has_given_path = false;
    }
    return gwi_build_path(&search->builder, pace, &search->path);
}

gw_status gw_search_begin(gw_map *map, const gw_query *query, gw_search **search) {
    GWI_REQUIRE(search);
    *search = NULL;
    GWI_REQUIRE(map);
    gw_search *made = gwi_alloc_zeroed(gwi_map_engine(map)->allocator, 1, sizeof *made);
    if (!made)
        return GW_OUT_OF_MEMORY;
    gw_status status = gwi_request_make(&made->request, GWI_FOR_PATH, map, query);
    if (status == GW_OK) {
        made->request.setup.stepped = true;
        // A strategy must refuse now, if at all, however long its layer takes to get ready.
        set_budget(made, gwi_request_may_be_refused(&made->request) ? 0 : BEGINNING_MS);
        status = suspend(made, get_ready(made));
    }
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
    set_budget(search, max_ms);
    GWI_TRY(suspend(search, work(search, max_steps ? max_steps : UINT64_MAX)));
    *done = search->path != NULL;
    return GW_OK;
}

// Looking is not the search's work, so it adds nothing to the report but a fall back.
gw_status gw_search_inspect(gw_search *search, const gw_search_view **view) {
    GWI_REQUIRE(view);
    *view = NULL;
    GWI_REQUIRE(search);
    GWI_TRY(resume(search));
    if (!search->finder.request)
        GWI_TRY(suspend(search, get_ready(search)));
    const gwi_layer *layer = search->request.setup.layer;
    const size_t cells = (size_t)layer->width * (size_t)layer->height;
    if (!search->costs)
        search->costs = gwi_alloc(layer->engine->allocator, cells, sizeof(float) + 1);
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
    gwi_keep_report(gwi_report_of_path(search->path), &search->report.report);
    *path = search->path;
    search->path = NULL;
    search->has_given_path = true;
    return GW_OK;
}

void gw_search_free(gw_search *search) {
    if (!search)
        return;
    gw_path_free(search->path);
    gwi_end_path_builder(&search->builder);
    gwi_path_finder_end(&search->finder);
    gwi_request_close(&search->request);
    gwi_free(search->costs);
    gwi_free(search);
}
