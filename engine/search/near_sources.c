#include "near_sources.h"

#include "engine/core/status.h"
#include "engine/rules/any_angle.h"

enum {
    SIDE = 2 * GWI_NEAR_SOURCE + 1,
    // All the sources share this many cells, or more on a large map.
    FEWEST_NEAR_CELLS = 1 << 14,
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

// The lines from one source. Each leaves the ring before its cell between two neighbours.
typedef struct lines {
    const gwi_task *task;
    gw_point source;
    // By a cell's greater and lesser offset: how much shorter its line is than a blend of the ways
    // through those two.
    double savings[GWI_NEAR_SOURCE + 1][GWI_NEAR_SOURCE + 1];
    int64_t costs[SIDE][SIDE]; // GWI_NO_OFFER where a line may not be clear.
} lines;

static double length_of(int32_t across, int32_t down) {
    return sqrt(across * across + down * down);
}

static void measure_savings(lines *all, int32_t radius) {
    for (int32_t ring = 2; ring <= radius; ring++)
        for (int32_t aside = 1; aside < ring; aside++) {
            const double share = (double)aside / ring;
            all->savings[ring][aside] = (1 - share) * (length_of(ring - 1, aside) + 1) +
                                        share * (length_of(ring - 1, aside - 1) + GWI_ROOT_TWO) -
                                        length_of(ring, aside);
        }
}

static int64_t *cost_at(lines *all, gw_point offset) {
    return &all->costs[offset.y + GWI_NEAR_SOURCE][offset.x + GWI_NEAR_SOURCE];
}

static int64_t offer_from(lines *all, gw_point offset, int direction) {
    const gwi_layer *layer = all->task->setup->layer;
    const bool backward = all->task->backward;
    const gw_point cell = {all->source.x + offset.x, all->source.y + offset.y};
    const int64_t cost = *cost_at(all, gwi_step(offset, direction));
    if (cost == GWI_NO_OFFER || !gwi_layer_contains(layer, cell) ||
        !gwi_can_move(gwi_layer_arrivals(layer, backward)[gwi_layer_offset(layer, cell)],
                      direction))
        return GWI_NO_OFFER;
    return cost + (int64_t)gwi_cost_from(layer, cell, direction, backward);
}

static int64_t cost_of_line(lines *all, gw_point offset, int32_t ring, int32_t aside) {
    const gwi_layer *layer = all->task->setup->layer;
    const int dx = offset.x < 0 ? 1 : -1, dy = offset.y < 0 ? 1 : -1;
    const int back = abs(offset.x) == ring ? gwi_direction(dx, 0) : gwi_direction(0, dy);
    if (aside == 0 || aside == ring)
        return offer_from(all, offset, aside ? gwi_direction(dx, dy) : back);
    const int64_t straight = offer_from(all, offset, back),
                  diagonal = offer_from(all, offset, gwi_direction(dx, dy));
    if (straight == GWI_NO_OFFER || diagonal == GWI_NO_OFFER)
        return GWI_NO_OFFER;
    const int64_t lightest = gwi_lightest_step(
        &layer->steps, gwi_layer_arrivals(layer, all->task->backward), layer->pitch,
        gwi_layer_offset(layer, (gw_point){all->source.x + offset.x, all->source.y + offset.y}));
    return straight + (int64_t)ceil((double)(diagonal - straight) * aside / ring -
                                    (double)lightest * all->savings[ring][aside]);
}

// Plain steps already give the right costs along the eight directions.
static gw_status list_ring(lines *all, int32_t ring, int32_t radius, uint64_t start,
                           gwi_source_taker *take, void *context) {
    for (int32_t y = -ring; y <= ring; y++)
        for (int32_t x = -ring; x <= ring; x += abs(y) == ring ? 1 : 2 * ring) {
            if (x * x + y * y > radius * radius)
                continue;
            const int32_t aside = GWI_MIN(abs(x), abs(y));
            const int64_t cost = cost_of_line(all, (gw_point){x, y}, ring, aside);
            *cost_at(all, (gw_point){x, y}) = cost;
            if (cost != GWI_NO_OFFER && aside != 0 && aside != ring &&
                start + (uint64_t)cost <= all->task->setup->limit)
                GWI_TRY(take(context, (gw_point){all->source.x + x, all->source.y + y},
                             start + (uint64_t)cost));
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
    lines all = {.task = task};
    measure_savings(&all, rings);
    for (size_t i = first; i < end; i++) {
        all.source = task->sources[i];
        *cost_at(&all, (gw_point){0, 0}) = 0;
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
