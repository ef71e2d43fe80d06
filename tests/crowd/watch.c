#include "watch.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_DRAWN_EDGES = 64 };

static bool has_link(const plain_map *plain, gw_point from, gw_point to) {
    for (const gw_edge *edge = plain->edges; edge < plain->edges + plain->edge_count; edge++)
        if (edge->kind == GW_EDGE_LINK && same_cell(edge->from, from) && same_cell(edge->to, to))
            return true;
    return false;
}

// Where a side of two cells wraps, steps that seem to cross may go opposite ways round.
static move_kind kind_in_graph(const void *context, gw_point from, gw_point to) {
    const graph *arcs = context;
    if (!isfinite(arc_cost(arcs, from, to)))
        return NO_SUCH_MOVE;
    const bool ambiguous = arcs->rules.wrap && (arcs->map->width < 3 || arcs->map->height < 3);
    return from.x != to.x && from.y != to.y && arcs->rules.moves < GW_MOVES_FOUR && !ambiguous &&
                   !has_link(arcs->map, from, to)
               ? SQUARE_DIAGONAL
               : PLAIN_MOVE;
}

void watch_world(watch *scene, const gw_crowd_options *options) {
    world *own = &scene->own;
    own->rules.agent_size = 1;
    own->rules.radius = fmin(own->rules.radius, 0.5);
    own->rules.flags &= GW_MEAN_STEP | GW_EQUAL_DIAGONALS;
    scene->arcs = make_graph(&own->plain, &own->rules, NULL, 0);
    scene->checker =
        (crowd_checker){own->plain.width, own->plain.height, kind_in_graph, &scene->arcs, NULL};
    scene->may_lack_memory = scene->is_stepping = false;
    scene->hash = 0xCBF29CE484222325U;
    expect_ok(gw_crowd_create(own->map, &own->rules, options, &scene->crowd));
    scene->view = gw_crowd_units(scene->crowd);
}

void watch_drawing(watch *scene, const char *drawing, gw_moves moves,
                   const gw_crowd_options *options) {
    const int width = (int)strcspn(drawing, "\n"), height = (int)strlen(drawing) / (width + 1);
    const size_t area = (size_t)width * (size_t)height;
    world *own = &scene->own;
    *own = (world){
        .state = 1, .plain = {.width = width, .height = height}, .rules = gw_default_query()};
    own->rules.moves = moves;
    own->rules.strategy = "auto";
    own->plain.weights = malloc(area * sizeof(float));
    own->plain.edges = malloc(MOST_DRAWN_EDGES * sizeof(gw_edge));
    uint8_t *bytes = malloc(area);
    for (int i = 0; i < width * height; i++) {
        const char mark = drawing[i + i / width];
        bytes[i] = (uint8_t)(mark >= '1' && mark <= '9' ? mark - '0' : mark != '#');
        own->plain.weights[i] = bytes[i];
    }
    expect_ok(gw_map_create(test_engine(), width, height, bytes, &own->map));
    free(bytes);
    watch_world(scene, options);
}

void end_watch(watch *scene) {
    gw_crowd_destroy(scene->crowd);
    free(scene->checker.arrivals);
    free_graph(&scene->arcs);
    close_world(&scene->own);
}

void see_edits(watch *scene) {
    free_graph(&scene->arcs);
    scene->arcs = make_graph(&scene->own.plain, &scene->own.rules, NULL, 0);
}

void fill_cell(watch *scene, gw_point cell, uint8_t weight) {
    scene->own.plain.weights[index_of(&scene->arcs, cell)] = weight;
    expect_ok(gw_map_fill(scene->own.map, (gw_rect){cell.x, cell.y, 1, 1}, weight));
    see_edits(scene);
}

void add_edge(watch *scene, gw_edge edge) {
    plain_map *plain = &scene->own.plain;
    ck_assert(plain->edge_count < MOST_DRAWN_EDGES);
    plain->edges[plain->edge_count++] = edge;
    expect_ok(gw_map_add_edges(scene->own.map, &edge, 1));
    see_edits(scene);
}

uint32_t add_unit(watch *scene, gw_point cell, gw_point goal) {
    uint32_t unit = GW_NO_UNIT;
    expect_ok(gw_crowd_add(scene->crowd, &cell, &goal, 1, &unit));
    return unit;
}

void hold_unit(watch *scene, uint32_t unit, uint32_t steps) {
    expect_ok(gw_crowd_hold(scene->crowd, &unit, &steps, 1));
}

gw_point *shuffled_open_cells(watch *scene, size_t *count) {
    gw_point *cells = calloc((size_t)scene->arcs.cells, sizeof *cells);
    *count = 0;
    for (int i = 0; i < scene->arcs.cells; i++) {
        if (scene->arcs.weights[i] == 0)
            continue;
        const int place = below(&scene->own, (int)*count + 1);
        cells[(*count)++] = cells[place];
        cells[place] = cell_at(&scene->arcs, i);
    }
    return cells;
}

// ---- Steps

static void check_state(watch *scene, uint32_t unit, gw_point before, uint8_t state_before) {
    const world *own = &scene->own;
    const gw_point cell = scene->view->cells[unit];
    const uint8_t state = scene->view->states[unit];
    const bool moved = !same_cell(cell, before);
    expect(own, (state == GW_UNIT_REMOVED) == (cell.x < 0));
    if (state == GW_UNIT_REMOVED)
        return;
    const bool in_wall = scene->arcs.weights[index_of(&scene->arcs, cell)] == 0;
    expect(own, gw_crowd_unit_at(scene->crowd, cell) == unit);
    expect(own, !moved || gw_crowd_unit_at(scene->crowd, before) != unit);
    expect(own, (state == GW_UNIT_WALLED_IN) == in_wall);
    expect(own, state_before != GW_UNIT_HELD || !moved);
    expect(own, in_wall || state == GW_UNIT_HELD ||
                    (state == GW_UNIT_ARRIVED) == same_cell(cell, scene->view->goals[unit]));
    expect(own, state != (moved ? GW_UNIT_WAITING : GW_UNIT_MOVING));
}

void take_step(watch *scene) {
    const gw_crowd_view *view = scene->view;
    const size_t count = view->count;
    gw_point *before = calloc(count + 1, sizeof *before);
    uint8_t *states = calloc(count + 1, 1);
    for (size_t i = 0; i < count; i++)
        before[i] = view->cells[i], states[i] = view->states[i];
    scene->is_stepping = true;
    const gw_status status = gw_crowd_step(scene->crowd);
    scene->is_stepping = false;
    const bool lacked_memory = scene->may_lack_memory && status == GW_OUT_OF_MEMORY;
    expect_ok(lacked_memory ? GW_OK : status);
    const char *fault = check_crowd_step(&scene->checker, before, view->cells, count);
    if (fault)
        ck_abort_msg("seed %llu: %s", (unsigned long long)scene->own.seed, fault);
    size_t moved = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!lacked_memory)
            check_state(scene, i, before[i], states[i]);
        moved += !same_cell(before[i], view->cells[i]);
        const uint32_t cell = (uint32_t)index_of(&scene->arcs, view->cells[i]);
        scene->hash = (scene->hash ^ cell ^ (uint64_t)view->states[i] << 32) * 0x100000001B3U;
    }
    expect(&scene->own, view->moved == moved || lacked_memory);
    expect(&scene->own, view->under_way == count_in_state(scene, GW_UNIT_MOVING) +
                                               count_in_state(scene, GW_UNIT_WAITING) +
                                               count_in_state(scene, GW_UNIT_PLANNING));
    free(before);
    free(states);
}

int come_to_rest(watch *scene, int most) {
    int steps = 0;
    do
        take_step(scene);
    while (++steps < most && scene->view->under_way);
    ck_assert_msg(!scene->view->under_way, "seed %llu: %zu units are under way after %d steps",
                  (unsigned long long)scene->own.seed, scene->view->under_way, most);
    return steps;
}

size_t count_in_state(const watch *scene, gw_unit_state state) {
    size_t count = 0;
    for (size_t i = 0; i < scene->view->count; i++)
        count += scene->view->states[i] == state;
    return count;
}
