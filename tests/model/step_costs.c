// Step costs whose answers are known or that are very dear, what they refuse, and those that come
// from real ground. The random worlds of the other suites have step costs too.
#include "small_maps.h"
#include "suites.h"
#include "world.h"

#include <math.h>
#include <stdlib.h>

enum { NORTH, NORTH_EAST, EAST, SOUTH_EAST, SOUTH, SOUTH_WEST, WEST };

static const gw_rect HOME = {0, 0, 1, 1};

// The cell's other steps cost 2.
static gw_status set_step(gw_map *map, gw_point from, int direction, float cost) {
    float costs[8] = {2, 2, 2, 2, 2, 2, 2, 2};
    costs[direction] = cost;
    return gw_map_edit_steps(map, (gw_rect){from.x, from.y, 1, 1}, costs);
}

START_TEST(steps_that_are_not_set_cost_their_length_and_weights_are_only_walls) {
    gw_map *map = open_map(40, 40);
    const gw_point start = {0, 0}, east = {1, 0};
    expect_ok(gw_map_fill(map, (gw_rect){0, 0, 40, 40}, 9));
    ck_assert(!gw_map_has_steps(map));
    expect_ok(set_step(map, start, EAST, 0.25F));
    ck_assert(gw_map_has_steps(map));
    ck_assert_double_eq(cost_of(map, (gw_query){0}, start, east), 0.25);
    ck_assert_double_eq(cost_of(map, (gw_query){0}, east, start), 1);
    ck_assert_double_eq_tol(cost_of(map, (gw_query){0}, (gw_point){39, 39}, start), 39 * sqrt(2),
                            1e-5);
    ck_assert_double_eq(cost_of(map, (gw_query){.flags = GW_IGNORE_STEP_COSTS}, start, east), 9);
    expect_ok(set_step(map, start, EAST, GW_FREE));
    ck_assert_double_eq(cost_of(map, (gw_query){0}, start, east), 0);
    gw_map_destroy(map);
}

START_TEST(a_forbidden_step_stops_a_unit_one_way_and_does_not_stop_sight) {
    gw_map *map = open_map(4, 1);
    const gw_point ends[] = {{0, 0}, {3, 0}, {0, 0}};
    bool holds = true;
    size_t walkable = 0;
    float costs[8];
    expect_ok(set_step(map, ends[0], EAST, 0));
    expect_ok(gw_map_read_steps(map, HOME, costs));
    ck_assert(costs[EAST] == INFINITY && costs[WEST] == 2);
    expect_ok(gw_map_reachable(map, NULL, ends[0], ends[1], &holds));
    ck_assert(!holds);
    expect_ok(gw_map_line_of_sight(map, NULL, ends[0], ends[1], &holds));
    ck_assert(holds);
    expect_ok(gw_map_check_path(map, NULL, ends, 2, &walkable));
    ck_assert_uint_eq(walkable, 1);
    expect_ok(gw_map_check_path(map, NULL, ends + 1, 2, &walkable));
    ck_assert_uint_eq(walkable, 2);
    gw_map_destroy(map);
}

START_TEST(a_search_does_not_see_later_steps_and_a_refused_edit_changes_nothing) {
    gw_map *map = open_map(2, 1);
    const gw_query query = {sizeof query, .goal = {1, 0}};
    gw_search *searches[2] = {NULL};
    for (int i = 0; i < 2; i++) {
        expect_ok(gw_search_begin(map, &query, &searches[i]));
        expect_ok(set_step(map, query.start, EAST, 5.0F + (float)i));
    }
    for (int i = 0; i < 2; i++) {
        gw_path *path = NULL;
        expect_ok(gw_search_finish(searches[i], &path));
        ck_assert_double_eq(path->cost, i ? 5 : 1);
        gw_path_free(path);
        gw_search_free(searches[i]);
    }
    expect_ok(set_step(map, query.start, EAST, 6));
    expect_status(set_step(map, query.goal, WEST, NAN), GW_BAD_ARGUMENT, "step west from 1,0");
    expect_status(set_step(map, query.start, EAST, -1), GW_BAD_ARGUMENT, "costs -1");
    expect_status(set_step(map, query.start, EAST, 1e10F), GW_TOO_LARGE, "step costs run from 1");
    expect_status(set_step(map, (gw_point){2, 0}, EAST, 1), GW_BAD_ARGUMENT, "not inside");
    ck_assert_uint_eq(gw_map_version(map), 3);
    ck_assert_double_eq(cost_of(map, (gw_query){0}, query.start, query.goal), 6);
    gw_map_destroy(map);
}

START_TEST(rules_that_price_steps_themselves_are_refused) {
    gw_map *map = open_map(4, 4);
    const gw_cost mud = {1, 3};
    const struct {
        gw_query query;
        const char *words;
    } rules[] = {{{.agent_size = 2}, "a large unit"},
                 {{.flags = GW_MEAN_STEP}, "the mean step"},
                 {{.flags = GW_EQUAL_DIAGONALS}, "equal diagonals"},
                 {{.flags = GW_SMOOTH}, "smoothing"},
                 {{.costs = &mud, .cost_count = 1}, "a cost table"}};
    float costs[8];
    expect_status(gw_map_read_steps(map, HOME, costs), GW_UNSUPPORTED, "no step costs");
    expect_ok(set_step(map, (gw_point){0, 0}, EAST, 3));
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        gw_query query = rules[i].query;
        gw_path *path = NULL;
        query.size = sizeof query;
        expect_status(gw_find_path(map, &query, &path), GW_UNSUPPORTED, rules[i].words);
        query.flags |= GW_IGNORE_STEP_COSTS;
        expect_ok(gw_find_path(map, &query, &path));
        gw_path_free(path);
    }
    const gw_query named = {sizeof named, .strategy = "corners-cpu"};
    expect_status(gw_map_supports(map, &named), GW_UNSUPPORTED, "step costs");
    gw_map_destroy(map);
}

// ---- Real ground

START_TEST(oblong_cells_and_weights_give_lengths_times_means) {
    float costs[8][2][2];
    gw_ground ground = {sizeof ground, 3, .cell_height = 4};
    expect_ok(gw_ground_steps(&ground, 2, 2, &costs[0][0][0]));
    ck_assert(costs[EAST][0][0] == 3 && costs[NORTH][1][1] == 4 && costs[SOUTH_WEST][0][1] == 5);
    ground.weights = (const float[]){1, 2, 0, 5};
    expect_ok(gw_ground_steps(&ground, 2, 2, &costs[0][0][0]));
    ck_assert(costs[EAST][0][0] == 4.5F && costs[SOUTH_EAST][0][0] == 15);
    ck_assert(costs[SOUTH][0][0] == INFINITY && costs[EAST][0][1] == 4.5F);
}

// The well-known lengths of a degree: 111,319.5 m east at the equator and 55,800.0 m at 60 degrees,
// and 110,574.3 m and 111,412.3 m north.
START_TEST(cells_in_degrees_narrow_towards_the_poles) {
    static float costs[8][121];
    gw_ground ground = {sizeof ground, 1, 0.5, .in_degrees = true, .north = 60.25};
    expect_ok(gw_ground_steps(&ground, 1, 121, &costs[0][0]));
    ck_assert_float_eq_tol(costs[EAST][120], 111319.5F, 0.1F);
    ck_assert_float_eq_tol(costs[WEST][0], 55800.0F, 0.1F);
    ck_assert_float_eq_tol(costs[NORTH][120] + costs[SOUTH][120], 110574.3F, 0.2F);
    ck_assert_float_eq_tol(costs[NORTH][0] + costs[SOUTH][0], 111412.3F, 0.2F);
    ck_assert_float_eq(costs[SOUTH_EAST][7], costs[NORTH_EAST][8]);
    ground.north = -30;
    expect_status(gw_ground_steps(&ground, 1, 121, &costs[0][0]), GW_BAD_ARGUMENT, "poles");
    ground.cell_width = NAN;
    expect_status(gw_ground_steps(&ground, 1, 1, &costs[0][0]), GW_BAD_ARGUMENT, "above 0");
}

// Tobler's walker makes 6 km/h down a slope of 1 in 20, and 5.037 on the level.
START_TEST(heights_give_the_time_on_foot) {
    float costs[8][5];
    gw_ground ground = {sizeof ground, 1000, .heights = (const float[]){50, 0, 0, 4000, NAN}};
    expect_ok(gw_ground_steps(&ground, 5, 1, &costs[0][0]));
    ck_assert_float_eq_tol(3600 / costs[EAST][0], 6, 1e-5F);
    ck_assert_float_eq_tol(3600 / costs[EAST][1], 5.0367F, 1e-4F);
    ck_assert_float_eq_tol(3600 / costs[WEST][1], 4.2281F, 1e-4F);
    ck_assert(costs[EAST][2] == INFINITY && costs[EAST][3] == INFINITY &&
              costs[WEST][4] == INFINITY);
    ground.max_slope = 0.04;
    expect_ok(gw_ground_steps(&ground, 5, 1, &costs[0][0]));
    ck_assert(costs[EAST][0] == INFINITY && costs[WEST][1] == INFINITY && costs[EAST][1] < 715);
}

// No 32-bit cost can hold a cliff's step, or more than a few of the lower ones. The way leads round
// some cliffs and over others, which lie within tiles and along their edges.
START_TEST(cliffs_cost_what_the_reference_says) {
    enum { SIDE = 50, CELLS = SIDE * SIDE };
    static float weights[CELLS], steps[8 * CELLS];
    for (int i = 0; i < CELLS; i++)
        weights[i] = 1;
    for (int seed = 0; seed < 12 && serves_the_model(_i); seed++) {
        world dice = {.state = 77 + (uint64_t)seed};
        const int column = (int[]){-1, 15, 16, 24}[seed % 4];
        const double cliff = seed < 8 ? 1e5 : 1e4;
        for (int i = 0; i < 8 * CELLS; i++) {
            const bool is_cliff = i % SIDE == column || (seed > 9 && i % SIDE > column) ||
                                  one_in(&dice, seed < 4 ? 300 : 9);
            steps[i] = (float)((is_cliff ? cliff : 1) * (1 + fraction(&dice)));
        }
        gw_map *map = NULL;
        expect_ok(gw_map_create_real(test_engine(), SIDE, SIDE, weights, &map));
        expect_ok(gw_map_edit_steps(map, (gw_rect){0, 0, SIDE, SIDE}, steps));
        for (int outward = 0; outward < 2; outward++) {
            gw_query query =
                query_between(strategy_at(_i)->name, (gw_point){0, 0}, (gw_point){3, 20});
            query.flags = outward ? GW_OUTWARD : 0;
            gw_field *field = NULL;
            expect_ok(gw_build_field(map, &query, &field));
            graph arcs =
                make_graph(&(plain_map){SIDE, SIDE, true, .weights = weights, .step_costs = steps},
                           &query, NULL, 0);
            double *right = no_costs(&arcs);
            right[index_of(&arcs, query.goal)] = 0;
            spread_costs(&arcs, !outward, right);
            for (int i = 0; i < CELLS; i++)
                ck_assert(fabs(field->costs[i] - right[i]) <= 1e-4 * right[i]);
            free(right);
            free_graph(&arcs);
            gw_field_free(field);
        }
        gw_map_destroy(map);
    }
}

Suite *model_step_costs_suite(void) {
    return make_suite("step-costs",
                      TESTS(steps_that_are_not_set_cost_their_length_and_weights_are_only_walls,
                            a_forbidden_step_stops_a_unit_one_way_and_does_not_stop_sight,
                            a_search_does_not_see_later_steps_and_a_refused_edit_changes_nothing,
                            rules_that_price_steps_themselves_are_refused,
                            oblong_cells_and_weights_give_lengths_times_means,
                            cells_in_degrees_narrow_towards_the_poles,
                            heights_give_the_time_on_foot),
                      TESTS(cliffs_cost_what_the_reference_says));
}
