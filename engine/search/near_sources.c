#include "near_sources.h"

#include "engine/core/status.h"

enum {
    // All the sources share this many cells, or more on a large map.
    FEWEST_NEAR_CELLS = GWI_FEW_SOURCES * 4 * GWI_NEAR_SOURCE * GWI_NEAR_SOURCE,
    CELLS_PER_NEAR_CELL = 64
};

int32_t gwi_near_radius(const gwi_layer *layer, size_t count) {
    if (!layer->steps.any_angle)
        return 0;
    const size_t cells = GWI_MAX(gwi_layer_area(layer) / CELLS_PER_NEAR_CELL, FEWEST_NEAR_CELLS);
    int32_t radius = GWI_NEAR_SOURCE;
    while (radius > 0 && count > cells / (size_t)(4 * radius * radius))
        radius--;
    return radius;
}

size_t gwi_most_sources(const gwi_layer *layer, size_t count) {
    const size_t radius = (size_t)gwi_near_radius(layer, count);
    return count * (1 + 13 * radius * radius / 4);
}

typedef struct lines {
    const gwi_task *task;
    gwi_near_lines own;
    double savings[GWI_NEAR_SOURCE + 1][GWI_NEAR_SOURCE + 1]; // By ring, and by the lesser offset.
    gwi_near_costs costs;
} lines;

// Plain steps already give the right costs along the eight directions.
static gw_status list_ring(lines *all, int32_t ring, int32_t radius, uint64_t start,
                           gwi_source_taker *take, void *context) {
    for (int32_t y = -ring; y <= ring; y++)
        for (int32_t x = -ring; x <= ring; x += abs(y) == ring ? 1 : 2 * ring) {
            const gw_point offset = {x, y}, source = all->own.source;
            if (!gwi_is_near(offset, radius))
                continue;
            const int32_t aside = GWI_MIN(abs(x), abs(y));
            const int64_t cost =
                gwi_line_cost(&all->own, offset, ring, aside, all->savings[ring][aside]);
            *gwi_near_cost(&all->costs, offset) = cost;
            if (cost != GWI_NO_OFFER && aside != 0 && aside != ring &&
                start + (uint64_t)cost <= all->task->setup->limit)
                GWI_TRY(
                    take(context, (gw_point){source.x + x, source.y + y}, start + (uint64_t)cost));
        }
    return GW_OK;
}

gw_status gwi_list_near_sources(const gwi_task *task, size_t first, size_t end,
                                gwi_source_taker *take, void *context) {
    const gwi_layer *layer = task->setup->layer;
    const int32_t radius = gwi_near_radius(layer, task->source_count);
    const int32_t rings =
        (int32_t)GWI_MIN(task->setup->limit / layer->cheapest_straight, (uint64_t)radius);
    if (rings < 2)
        return GW_OK;
    lines all = {task,
                 .own = {&layer->steps, gwi_layer_arrivals(layer, task->backward), layer->width,
                         layer->height, layer->pitch, task->backward, .costs = &all.costs}};
    for (int32_t ring = 2; ring <= rings; ring++)
        for (int32_t aside = 1; aside < ring; aside++)
            all.savings[ring][aside] = gwi_line_saving(ring, aside);
    for (size_t i = first; i < end; i++) {
        all.own.source = task->sources[i];
        *gwi_near_cost(&all.costs, (gw_point){0, 0}) = 0;
        for (int32_t ring = 1; ring <= rings; ring++)
            GWI_TRY(list_ring(&all, ring, radius, task->source_costs ? task->source_costs[i] : 0,
                              take, context));
    }
    return GW_OK;
}

gw_status gwi_list_sources(const gwi_task *task, bool blends, gwi_source_taker *take,
                           void *context) {
    for (size_t i = 0; i < task->source_count; i++)
        GWI_TRY(take(context, task->sources[i], task->source_costs ? task->source_costs[i] : 0));
    return blends ? gwi_list_near_sources(task, 0, task->source_count, take, context) : GW_OK;
}
