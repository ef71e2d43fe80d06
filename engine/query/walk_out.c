// A breadth-first search, one ring at a time.
#include "walk_out.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/layer_cache.h"

enum { CELLS_PER_PAUSE = 1024 };

static gw_status reach(gwi_walk_out *walk, const gwi_layer *layer, gw_point cell,
                       gwi_points *starts) {
    bool is_new = false;
    GWI_TRY(gwi_key_table_lower(&walk->seen, gwi_position_of(cell), 0, &is_new));
    return !is_new ? GW_OK
                   : gwi_points_add(gwi_layer_cell(layer, cell) ? starts : &walk->cells, cell);
}

// A unit that starts inside a wall may go through walls.
static gw_status step_from(gwi_walk_out *walk, const gwi_request *request, gw_point cell,
                           gwi_points *starts) {
    const gwi_layer *layer = request->setup.layer, *small = walk->small;
    const bool in_wall = !gwi_layer_cell(small, request->query.start);
    const uint32_t moves = in_wall ? gwi_neighbours(layer->kind.moves, cell.x, cell.y)
                                   : (uint32_t)gwi_layer_cell(small, cell) >> 8;
    for (uint32_t rest = moves; rest; rest &= rest - 1) {
        gw_point to = gwi_step(cell, gwi_lowest_bit(rest));
        to.x = layer->kind.wrap & GW_WRAP_X ? (to.x + layer->width) % layer->width : to.x;
        to.y = layer->kind.wrap & GW_WRAP_Y ? (to.y + layer->height) % layer->height : to.y;
        if (gwi_layer_contains(layer, to))
            GWI_TRY(reach(walk, layer, to, starts));
    }
    if (in_wall || !small->link_set)
        return GW_OK;
    const gwi_link_range range = gwi_links_at(gwi_layer_links(small), false, cell);
    for (const gwi_link *link = range.first; link < range.end; link++)
        if (link->direction != GW_LINK_DIRECTION)
            GWI_TRY(reach(walk, layer, gwi_point_of(link->there), starts));
    return GW_OK;
}

gw_status gwi_walk_out_more(gwi_walk_out *walk, const gwi_request *request, gwi_points *starts) {
    const gwi_setup *setup = &request->setup;
    if (!setup->layer->census.open)
        return GW_OK;
    if (!walk->small) {
        gwi_layer_kind rules = request->rules;
        rules.agent_size = 1;
        walk->seen.allocator = walk->cells.allocator = setup->engine->allocator;
        GWI_TRY(gwi_request_take_layer(request, &rules, &walk->small));
        GWI_TRY(reach(walk, setup->layer, request->query.start, starts));
    }
    GWI_TRY(gwi_layer_make_ready(walk->small, &setup->pace));
    while (walk->next < walk->ring_end || (!starts->count && walk->next < walk->cells.count)) {
        if (walk->next == walk->ring_end)
            walk->ring_end = walk->cells.count;
        GWI_COUNT_WORK(64);
        GWI_TRY(step_from(walk, request, walk->cells.items[walk->next++], starts));
        if (walk->next % CELLS_PER_PAUSE == 0)
            GWI_TRY(gwi_pace_check(&setup->pace));
    }
    if (starts->count > 1)
        qsort(starts->items, starts->count, sizeof(gw_point), gwi_compare_points);
    return GW_OK;
}

void gwi_end_walk_out(gwi_walk_out *walk) {
    gwi_layer_release(walk->small);
    gwi_free(walk->seen.values);
    gwi_free(walk->cells.items);
    *walk = (gwi_walk_out){0};
}
