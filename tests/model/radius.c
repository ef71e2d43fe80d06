// Round units, and distances from walls. The random worlds of the other suites have radii too.
#include "suites.h"
#include "worlds.h"

#include <math.h>
#include <stdlib.h>

static void try_distances(world *own) {
    gw_query query = random_query(own), rules = query;
    rules.agent_size = 1;
    graph arcs = make_graph(&own->plain, &rules, NULL, 0);
    const gw_point corner = one_in(own, 2) ? (gw_point){0, 0} : random_cell(own);
    const gw_rect rect = {corner.x, corner.y, 1 + below(own, own->plain.width - corner.x),
                          1 + below(own, own->plain.height - corner.y)};
    float *distances = malloc((size_t)arcs.cells * sizeof *distances);
    expect_ok(gw_map_wall_distances(own->map, &query, rect, distances));
    for (int trial = 0; trial < 12; trial++) {
        const int i = below(own, rect.width * rect.height);
        const gw_point cell = {rect.x + i % rect.width, rect.y + i / rect.width};
        const double right = clearance(&arcs, cell, cell, fmin(distances[i], 300));
        expect(own, distances[i] == right || fabs(distances[i] - right) <= 1e-7 * right);
    }
    free(distances);
    free_graph(&arcs);
}

// A line is clear exactly if it crosses only cells where the unit fits, and keeps its distance. The
// first of those is what a small unit sees on a map that has walls wherever the round one does not
// fit.
static void try_sight(world *own) {
    own->rules.radius = own->rules.radius > 0 ? own->rules.radius : 0.1 + fraction(own);
    graph arcs = make_graph(&own->plain, &own->rules, NULL, 0);
    uint8_t *fits = malloc((size_t)arcs.cells);
    for (int i = 0; i < arcs.cells; i++)
        fits[i] = arcs.weights[i] > 0;
    gw_map *ground = NULL;
    expect_ok(gw_map_create(test_engine(), own->plain.width, own->plain.height, fits, &ground));
    gw_query small = gw_default_query();
    small.moves = own->rules.moves;
    const bool by_cells_alone =
        !(own->edge_kinds >> GW_EDGE_THIN_WALL & 1) && own->rules.moves <= GW_MOVES_FOUR;
    for (int i = 0; i < 60; i++) {
        const gw_point from = random_cell(own);
        const gw_point to = {abs(from.x + below(own, 17) - 8) % own->plain.width,
                             abs(from.y + below(own, 17) - 8) % own->plain.height};
        bool clear = false, crosses_open = false;
        expect_ok(gw_map_line_of_sight(own->map, &own->rules, from, to, &clear));
        expect_ok(gw_map_line_of_sight(ground, &small, from, to, &crosses_open));
        const bool right = crosses_open && keeps_radius(&arcs, from, to);
        expect(own, clear == right || (right && !by_cells_alone));
    }
    gw_map_destroy(ground);
    free(fits);
    free_graph(&arcs);
}

START_TEST(distances_match_the_reference) {
    if (!testing_gpu())
        try_worlds(0, 800000, try_distances);
}

START_TEST(sight_keeps_the_radius) {
    if (!testing_gpu())
        try_worlds(0, 810000, try_sight);
}

// Lists the cells where the unit fits that are beside one where it does not.
static size_t list_tight_cells(const graph *arcs, gw_point *cells) {
    size_t count = 0;
    for (int i = 0; i < arcs->cells; i++) {
        bool is_tight = false;
        gw_point beside;
        for (int k = 0; k < 9 && arcs->weights[i] > 0; k++)
            is_tight |= shifted(arcs, cell_at(arcs, i), k % 3 - 1, k / 3 - 1, &beside) &&
                        arcs->weights[index_of(arcs, beside)] == 0;
        cells[count] = cell_at(arcs, i);
        count += is_tight;
    }
    return count;
}

// Tries all the lines that pass close to a wall, or to a thin one. Returns how many crossed only
// cells where the unit fits, and yet came too near.
static int try_lines_round_wall(const gw_query *rules, gw_point wall, bool is_thin) {
    enum { SIDE = 28, CELLS = SIDE * SIDE };
    static float weights[CELLS];
    static uint8_t fits[CELLS];
    static gw_point tight[CELLS + 1];
    gw_edge edge = {.kind = GW_EDGE_THIN_WALL, .from = wall, .to = {wall.x + 1, wall.y}};
    for (int i = 0; i < CELLS; i++)
        weights[i] = is_thin || i != wall.y * SIDE + wall.x ? 1.0F : 0.0F;
    const plain_map plain = {SIDE, SIDE, true, weights, &edge, .edge_count = is_thin};
    graph arcs = make_graph(&plain, rules, NULL, 0);
    for (int i = 0; i < CELLS; i++)
        fits[i] = arcs.weights[i] > 0;
    gw_map *map = NULL, *ground = NULL;
    expect_ok(gw_map_create_real(test_engine(), SIDE, SIDE, weights, &map));
    expect_ok(gw_map_add_edges(map, &edge, is_thin));
    expect_ok(gw_map_create(test_engine(), SIDE, SIDE, fits, &ground));
    const size_t count = list_tight_cells(&arcs, tight);
    gw_pair *pairs = malloc((count * count + 1) * sizeof *pairs);
    bool *clear = malloc(2 * count * count + 1), *crosses_open = clear + count * count;
    for (size_t i = 0; i < count * count; i++)
        pairs[i] = (gw_pair){tight[i / count], tight[i % count]};
    const gw_query small = {sizeof small, .moves = rules->moves, .agent_size = 1};
    expect_ok(gw_map_lines_of_sight(map, rules, pairs, count * count, clear));
    expect_ok(gw_map_lines_of_sight(ground, &small, pairs, count * count, crosses_open));
    int grazed = 0;
    for (size_t i = 0; i < count * count; i++) {
        const gw_point from = pairs[i].start, to = pairs[i].goal;
        const bool right = crosses_open[i] && keeps_radius(&arcs, from, to);
        // A step that grazes a thin wall also bars the lines that cross between its two cells.
        if (clear[i] != right && !(right && is_thin))
            ck_abort_msg("radius %g, from (%d, %d) to (%d, %d)", rules->radius, from.x, from.y,
                         to.x, to.y);
        grazed += crosses_open[i] && !right;
    }
    free(pairs);
    free(clear);
    gw_map_destroy(map);
    gw_map_destroy(ground);
    free_graph(&arcs);
    return grazed;
}

START_TEST(sight_keeps_a_large_radius) {
    int grazed = 0;
    for (int i = 0; i < 40 && !testing_gpu(); i++) {
        gw_query rules = gw_default_query();
        rules.radius = 2.4 + 0.137 * i;
        rules.moves = (gw_moves)(i % 4);
        rules.agent_size = 1 + i % 3;
        rules.wrap = i % 5 ? GW_WRAP_NONE : GW_WRAP_XY;
        grazed += try_lines_round_wall(&rules, (gw_point){i % 5 ? 13 : 1, 14}, i % 7 == 3);
    }
    ck_assert(grazed > 20 || testing_gpu());
}

static gw_outcome outcome_with(gw_map *map, double radius) {
    gw_query query = query_between("auto", (gw_point){0, 0}, (gw_point){20, 10});
    query.radius = radius;
    gw_path *path = NULL;
    expect_ok(gw_find_path(map, &query, &path));
    const gw_outcome outcome = path->outcome;
    gw_path_free(path);
    return outcome;
}

START_TEST(a_unit_fits_a_door_that_is_just_as_wide) {
    gw_map *map = NULL;
    float distance = 0;
    expect_ok(gw_map_create(test_engine(), 21, 11, NULL, &map));
    expect_ok(gw_map_wall_distances(map, NULL, (gw_rect){3, 3, 1, 1}, &distance));
    ck_assert(isinf(distance) && outcome_with(map, GW_MAX_SIDE) == GW_FOUND);
    expect_ok(gw_map_fill(map, (gw_rect){10, 0, 1, 11}, 0));
    expect_ok(gw_map_fill(map, (gw_rect){10, 4, 1, 3}, 1));
    ck_assert(outcome_with(map, 1.5) == GW_FOUND);
    ck_assert(outcome_with(map, 1.501) == GW_NO_PATH);
    ck_assert(outcome_with(map, 9.501) == GW_START_BLOCKED);
    gw_query query = gw_default_query();
    static const double mistakes[] = {-1, NAN, INFINITY, GW_MAX_SIDE + 1};
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        query.radius = mistakes[i];
        ck_assert(gw_map_supports(map, &query) == GW_BAD_ARGUMENT);
        ck_assert_ptr_nonnull(strstr(gw_error_message(), "radius"));
    }
    ck_assert(gw_map_wall_distances(map, NULL, (gw_rect){20, 0, 2, 1}, &distance) ==
              GW_BAD_ARGUMENT);
    gw_map_destroy(map);
}

Suite *model_radius_suite(void) {
    return make_suite("radius",
                      TESTS(distances_match_the_reference, sight_keeps_the_radius,
                            sight_keeps_a_large_radius, a_unit_fits_a_door_that_is_just_as_wide),
                      NULL);
}
