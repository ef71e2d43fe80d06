#include "field.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "path.h"

#include <math.h>

// ---- Memory

static gwi_field_shape shape_for(const gwi_request *request, gw_rect window) {
    const bool nearest = gwi_request_has(request, GW_NEAREST_GOALS);
    const bool doubles = !gwi_request_has(request, GW_NO_COSTS | GW_FLOAT_COSTS);
    const bool floats = gwi_request_has(request, GW_FLOAT_COSTS | GW_LIST_CELLS);
    return (gwi_field_shape){window,
                             doubles  ? sizeof(double)
                             : floats ? sizeof(float)
                                      : 0,
                             nearest || !gwi_request_has(request, GW_NO_DIRECTIONS), nearest};
}

static bool same_shape(gwi_field_shape a, gwi_field_shape b) {
    return memcmp(&a.window, &b.window, sizeof a.window) == 0 && a.cost_bytes == b.cost_bytes &&
           a.directions == b.directions && a.nearest == b.nearest;
}

void gwi_drop_extras(gwi_whole_field *whole) {
    gwi_free(whole->plain_costs);
    gwi_free(whole->ties);
    whole->ties = whole->plain_costs = NULL;
}

gw_status gwi_lay_out_field(gwi_whole_field *whole, const gwi_request *request, gw_rect window) {
    const gwi_field_shape shape = shape_for(request, window);
    if (whole->arrays && same_shape(whole->shape, shape))
        return GW_OK;
    const size_t cells = (size_t)window.width * (size_t)window.height;
    const size_t nearest_bytes = shape.nearest ? sizeof(uint32_t) : 0;
    const size_t bytes =
        gwi_size_product(cells, shape.cost_bytes + nearest_bytes + shape.directions);
    if (!whole->arrays || gwi_block_bytes(whole->arrays) < bytes) {
        void *arrays = gwi_alloc(request->setup.engine->allocator, 1, bytes);
        if (!arrays)
            return GW_OUT_OF_MEMORY;
        gwi_free(whole->arrays);
        whole->arrays = arrays;
    }
    gwi_drop_extras(whole);
    uint8_t *after_costs = (uint8_t *)whole->arrays + cells * shape.cost_bytes;
    whole->shape = shape;
    whole->nearest = shape.nearest ? (uint32_t *)after_costs : NULL;
    whole->all.rect = window;
    whole->all.pitch = (size_t)window.width;
    whole->all.costs = shape.cost_bytes == sizeof(double) ? whole->arrays : NULL;
    whole->all.float_costs = shape.cost_bytes == sizeof(float) ? whole->arrays : NULL;
    whole->all.directions = shape.directions ? after_costs + cells * nearest_bytes : NULL;
    whole->written = (gwi_rects){{window}, 1};
    return GW_OK;
}

gw_status gwi_shape_field(const gwi_request *request, gw_field **field) {
    gwi_allocator *allocator = request->setup.engine->allocator;
    if (!*field)
        *field = gwi_alloc_zeroed(allocator, 1, sizeof(gwi_whole_field));
    gwi_whole_field *whole = (gwi_whole_field *)*field;
    if (!whole)
        return GW_OUT_OF_MEMORY;
    const gw_rect map = gwi_layer_rect(request->setup.layer);
    GWI_TRY(gwi_lay_out_field(whole, request,
                              gwi_request_has(request, GW_CROP_FIELD) ? (gw_rect){0} : map));
    whole->links.allocator = whole->cells.allocator = allocator;
    whole->cells.count = 0;
    whole->outward = gwi_request_has(request, GW_OUTWARD);
    whole->all.base = request->base;
    whole->field = (gw_field){map.width, map.height, .report = &whole->report.report};
    return whole->links.count ? gwi_key_table_reset(&whole->links, 0) : GW_OK;
}

// The layer that headings use is patched when they next need it, if it can serve at all.
static void pass_ground_on(gwi_whole_field *whole, const gwi_request *request) {
    gwi_layer *ground = atomic_load(&whole->ground);
    if (!ground)
        return;
    const gwi_layer *layer = request->setup.layer;
    const gwi_snapshot snapshot = gwi_layer_snapshot(layer);
    if (!gwi_is_excerpt(ground) && gwi_same_kind(&ground->kind, &layer->kind) &&
        ground->scale.fine == layer->scale.fine &&
        gwi_weights_are_alike(gwi_layer_snapshot(ground).weights, snapshot.weights)) {
        gwi_layer_aim(ground, layer->scale, snapshot);
    } else {
        gwi_layer_release(ground);
        atomic_store(&whole->ground, NULL);
    }
}

static void show_arrays(gwi_whole_field *whole, const gwi_request *request) {
    gw_field *field = &whole->field;
    field->window = whole->all.rect;
    field->costs = whole->shape.cost_bytes == sizeof(double) ? whole->all.costs : NULL;
    field->directions = gwi_request_has(request, GW_NO_DIRECTIONS) ? NULL : whole->all.directions;
    field->float_costs = gwi_request_has(request, GW_FLOAT_COSTS) ? whole->all.float_costs : NULL;
    field->nearest = whole->nearest;
    field->cells = gwi_request_has(request, GW_LIST_CELLS) ? whole->cells.items : NULL;
    field->cell_count = whole->cells.count;
}

void gwi_spoil_field(gwi_whole_field *whole, const gwi_request *request) {
    gwi_clear_field(whole, &(gwi_rects){0});
    whole->cells.count = 0;
    whole->spoilt = true;
    show_arrays(whole, request);
}

void gwi_show_field(gwi_whole_field *whole, gwi_request *request) {
    show_arrays(whole, request);
    pass_ground_on(whole, request);
    whole->spoilt = false;
    whole->scale = request->setup.layer->scale;
    whole->asked_limit = request->setup.limit;
    gwi_request_report(request, &whole->report);
    gwi_keep_request(&whole->asked, request);
}

gwi_field_window gwi_part_of_window(gwi_field_window window, gw_rect rect) {
    const size_t first = gwi_window_index(&window, (gw_point){rect.x, rect.y});
    window.rect = rect;
    window.costs = window.costs ? window.costs + first : NULL;
    window.float_costs = window.float_costs ? window.float_costs + first : NULL;
    window.directions = window.directions ? window.directions + first : NULL;
    return window;
}

static void clear_row(gwi_field_window row) {
    const size_t count = (size_t)row.rect.width;
    GWI_COUNT_WORK(count);
    for (size_t x = 0; row.costs && x < count; x++)
        row.costs[x] = INFINITY;
    for (size_t x = 0; row.float_costs && x < count; x++)
        row.float_costs[x] = INFINITY;
    if (row.directions)
        memset(row.directions, GW_NO_DIRECTION, count);
}

void gwi_clear_field(gwi_whole_field *whole, const gwi_rects *to_be_written) {
    const gw_rect *first = to_be_written->items;
    const bool all = to_be_written->count && first->width == whole->all.rect.width &&
                     first->height == whole->all.rect.height;
    for (const gw_rect *rect = whole->written.items;
         rect < whole->written.items + whole->written.count; rect++)
        for (int32_t y = rect->y; y < rect->y + rect->height; y++) {
            const gw_rect row = {rect->x, y, rect->width, 1};
            if (!all)
                clear_row(gwi_part_of_window(whole->all, row));
            if (!all && whole->plain_costs)
                clear_row(gwi_part_of_window(gwi_closest_costs(whole), row));
            if (whole->nearest)
                memset(whole->nearest + gwi_field_index(whole, (gw_point){rect->x, y}), 0xFF,
                       (size_t)rect->width * sizeof *whole->nearest);
        }
    whole->written = *to_be_written;
}

void gw_field_free(gw_field *field) {
    gwi_whole_field *whole = (gwi_whole_field *)field;
    if (!whole)
        return;
    gwi_layer_release(atomic_load(&whole->ground));
    gwi_forget_request(&whole->asked);
    gwi_drop_extras(whole);
    gwi_free(whole->links.values);
    gwi_free(whole->cells.items);
    gwi_free(whole->arrays);
    gwi_free(whole);
}

// ---- Following it

gw_point gwi_follow_direction(const gwi_whole_field *whole, gw_point cell, int direction) {
    if (direction == GW_LINK_DIRECTION)
        return gwi_point_of((gwi_position)gwi_key_value(&whole->links, gwi_position_of(cell)));
    const gw_point to = gwi_step(cell, direction);
    const gw_rect map = {0, 0, whole->field.width, whole->field.height};
    return gwi_rect_holds(map, to)
               ? to
               : (gw_point){(to.x + map.width) % map.width, (to.y + map.height) % map.height};
}

gw_point gw_field_next(const gw_field *field, gw_point cell) {
    const gwi_whole_field *whole = (const gwi_whole_field *)field;
    if (!field || !field->directions || !gwi_rect_holds(whole->all.rect, cell))
        return cell;
    const int direction = field->directions[gwi_field_index(whole, cell)];
    return direction == GW_NO_DIRECTION ? cell : gwi_follow_direction(whole, cell, direction);
}

// Lists the turns from the cell to its goal. An outward path will be walked the other way, so there
// a jump marks the waypoint before it.
static gw_status list_turns(const gwi_whole_field *whole, gw_point cell, gwi_points *turns) {
    bool jumped = false;
    for (int heading = -1;;) {
        const int direction = whole->all.directions[gwi_field_index(whole, cell)];
        const gw_point next =
            direction == GW_NO_DIRECTION ? cell : gwi_follow_direction(whole, cell, direction);
        const bool jumps =
            direction == GW_LINK_DIRECTION ||
            (direction != GW_NO_DIRECTION && !gwi_same_point(next, gwi_step(cell, direction)));
        if (direction != heading || jumps || jumped)
            GWI_TRY(gwi_points_add(
                turns,
                (gw_point){cell.x | ((whole->outward ? jumps : jumped) ? GWI_JUMP : 0), cell.y}));
        if (direction == GW_NO_DIRECTION)
            return GW_OK;
        heading = direction;
        jumped = jumps;
        cell = next;
    }
}

gw_status gw_field_path(const gw_field *field, gw_point cell, gw_path **path) {
    GWI_REQUIRE(path);
    *path = NULL;
    GWI_REQUIRE(field);
    const gwi_whole_field *whole = (const gwi_whole_field *)field;
    if (!field->directions || (!field->costs && !field->float_costs))
        return gwi_fail(GW_BAD_ARGUMENT, "only a field with costs and directions gives paths");
    if (!gwi_rect_holds((gw_rect){0, 0, field->width, field->height}, cell))
        return gwi_fail(GW_BAD_ARGUMENT, "the cell %s is outside the %s field",
                        gwi_point_text(cell).text, gwi_size_text(field->width, field->height).text);
    const bool held = gwi_rect_holds(whole->all.rect, cell);
    const size_t index = held ? gwi_field_index(whole, cell) : 0;
    gw_path outline = {GW_NO_PATH, held ? gwi_field_cost(whole, index) : INFINITY,
                       .report = field->report};
    gwi_points turns = {.allocator = gwi_allocator_of(field)};
    gw_status status = GW_OK;
    if (isfinite(outline.cost)) {
        status = list_turns(whole, cell, &turns);
        if (whole->outward)
            gwi_reverse_points(&turns, 0);
        outline.outcome = GW_FOUND;
        outline.waypoints = turns.items;
        outline.waypoint_count = turns.count;
        outline.goal_index = field->nearest ? field->nearest[index] : 0;
    }
    if (status == GW_OK)
        status = gwi_expand_path(turns.allocator, &outline, path);
    gwi_free(turns.items);
    return status;
}
