// Fields: a flood from the goals, which runs backward unless GW_OUTWARD is set.
#include "field.h"

#include "auto.h"
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/platform/clock.h"
#include "engine/search/solve.h"
#include "prices.h"

#include <math.h>

typedef struct whole_field {
    gw_field field;
    gwi_kept_report report;
    double arrays[]; // The costs of either kind, and then the directions.
} whole_field;

static gw_status flood(gwi_request *request, const gwi_points *sources,
                       const gwi_field_window *window) {
    const gwi_setup *setup = &request->setup;
    const gw_point size = {setup->layer->width, setup->layer->height};
    const gwi_workload workload = {.layer = setup->layer,
                                   .count = 1,
                                   .distance = gwi_work_distance(setup, (gw_point){0, 0}, size),
                                   .flood = true};
    const gwi_task task = {.setup = setup,
                           .sources = sources->items,
                           .source_count = sources->count,
                           .backward = !gwi_request_has(request, GW_OUTWARD),
                           .report = &request->report};
    gw_status status = GW_OK;
    do {
        gwi_choose(request, &workload);
        const double began = gwi_now_ms();
        status = gwi_flood(&task, window);
        if (status == GW_OK)
            gwi_learn(request, gwi_now_ms() - began);
    } while (gwi_request_falls_back(request, status));
    return status;
}

static gw_status fill(gwi_request *request, size_t cells, const gwi_field_window *window) {
    const gwi_layer *layer = request->setup.layer;
    size_t count = 0;
    const gw_point *goals = gwi_request_goals(request, &count);
    gwi_points sources = {.heap = layer->engine->heap};
    gw_status status = GW_OK;
    for (size_t i = 0; i < count && status == GW_OK; i++)
        if (gwi_layer_cell(layer, goals[i]))
            status = gwi_points_add(&sources, goals[i]);
    if (status == GW_OK && sources.count) {
        status = flood(request, &sources, window);
    } else {
        for (size_t i = 0; window->costs && i < cells; i++)
            window->costs[i] = INFINITY;
        for (size_t i = 0; window->float_costs && i < cells; i++)
            window->float_costs[i] = INFINITY;
        if (window->directions)
            memset(window->directions, GW_NO_DIRECTION, cells);
    }
    gwi_free(sources.items);
    return status;
}

gw_status gwi_answer_field(gwi_request *request, gw_field **field) {
    const gwi_layer *layer = request->setup.layer;
    const size_t cells = (size_t)layer->width * (size_t)layer->height;
    const size_t cost_bytes = gwi_request_has(request, GW_NO_COSTS)      ? 0
                              : gwi_request_has(request, GW_FLOAT_COSTS) ? sizeof(float)
                                                                         : sizeof(double);
    const bool directions = !gwi_request_has(request, GW_NO_DIRECTIONS);
    const size_t bytes = sizeof(whole_field) + cells * (cost_bytes + directions);
    if (gwi_block_bytes(*field) < bytes) {
        gw_field_free(*field);
        *field = gwi_alloc(layer->engine->heap, 1, bytes);
    }
    whole_field *whole = (whole_field *)*field;
    if (!whole)
        return GW_OUT_OF_MEMORY;
    const gwi_field_window window = {
        .rect = {0, 0, layer->width, layer->height},
        .costs = cost_bytes == sizeof(double) ? whole->arrays : NULL,
        .float_costs = cost_bytes == sizeof(float) ? (float *)whole->arrays : NULL,
        .directions = directions ? (uint8_t *)whole->arrays + cells * cost_bytes : NULL,
    };
    GWI_TRY(fill(request, cells, &window));
    whole->field = (gw_field){layer->width,      layer->height,         window.costs,
                              window.directions, &whole->report.report, window.float_costs};
    gwi_request_report(request, &whole->report);
    return GW_OK;
}

gw_status gw_build_field(gw_map *map, const gw_query *query, gw_field **field) {
    GWI_REQUIRE(field);
    gwi_request request;
    gw_status status = gwi_request_begin(&request, GWI_FOR_FIELD, map, query);
    if (status == GW_OK)
        status = gwi_answer_field(&request, field);
    gwi_request_close(&request);
    if (status != GW_OK) {
        gw_field_free(*field);
        *field = NULL;
    }
    return status;
}

gw_point gw_field_next(const gw_field *field, gw_point cell) {
    if (!field || !field->directions || cell.x < 0 || cell.y < 0 || cell.x >= field->width ||
        cell.y >= field->height)
        return cell;
    const int direction = field->directions[(size_t)cell.y * (size_t)field->width + (size_t)cell.x];
    return direction == GW_NO_DIRECTION ? cell : gwi_step(cell, direction);
}

void gw_field_free(gw_field *field) {
    gwi_free(field);
}
