// Our samples, and other people's maps with their known answers.
#include "fixtures.h"

#include <glob.h>
#include <math.h>
#include <unistd.h>

#define SAMPLES SOURCE_DIR "/maps/samples/"

static const char *const samples[] = {SAMPLES "level.png", SAMPLES "maze.png",
                                      SAMPLES "terrain.png"};

START_TEST(samples_are_solved_with_no_options) {
    gw_grid *grid = load(samples[_i], NULL);
    expect_warning(grid, NULL);
    ck_assert(grid->start_count == 1 && grid->goal_count == 1);
    ck_assert(isfinite(optimal_cost(grid, grid->starts[0], grid->goals[0])));
    const bool weighted = memchr(grid->weights, 12, count_cells(grid)) != NULL;
    ck_assert(weighted == (strstr(samples[_i], "terrain.png") != NULL));
    gw_grid_free(grid);
}
END_TEST

START_TEST(the_manuals_query_has_a_path) {
    gw_grid *grid = load(SAMPLES "level.png", NULL);
    ck_assert(isfinite(optimal_cost(grid, (gw_point){3, 4}, (gw_point){900, 700})));
    gw_grid_free(grid);
}
END_TEST

START_TEST(markers_give_the_ends) {
    gw_grid *grid = load(SHARED "images/markers.png", NULL);
    expect_point(grid->starts[0], 5, 6);
    expect_point(grid->goals[0], 495, 498);
    ck_assert_double_eq_tol(optimal_cost(grid, grid->starts[0], grid->goals[0]), 891.386868, 2e-3);
    expect_warning(grid, NULL);
    gw_grid_free(grid);
}
END_TEST

START_TEST(coloured_terrain_asks_for_a_legend) {
    gw_grid *grid = load(SHARED "images/coloured-terrain.png", NULL);
    ck_assert_double_eq_tol((double)count_open(grid) / (double)count_cells(grid), 0.17, 0.005);
    ck_assert_uint_eq(grid->colour_count, 12);
    ck_assert_uint_eq(grid->colours[0].rgb, 0x09785D);
    ck_assert_uint_eq(grid->start_count, 0);
    expect_warning(grid, "GW_IMAGE_LEGEND");
    gw_grid_free(grid);
}
END_TEST

START_TEST(robot_maps_have_their_open_cells) {
    gw_grid *depot =
        load(SHARED "images/depot.pgm", OPTIONS(.mode = GW_IMAGE_THRESHOLD, .threshold = 128));
    ck_assert_uint_eq(count_open(depot), 179481);
    ck_assert_double_eq_tol(optimal_cost(depot, (gw_point){20, 20}, (gw_point){580, 280}),
                            667.695526, 2e-3);
    expect_warning(depot, NULL);
    gw_grid *sandbox = load(SHARED "images/tb3_sandbox.pgm", NULL);
    ck_assert_uint_eq(count_open(sandbox), 7903);
    expect_warning(sandbox, "GW_IMAGE_THRESHOLD 128 opens it");
    gw_grid *opened = load(SHARED "images/tb3_sandbox.pgm",
                           OPTIONS(.mode = GW_IMAGE_THRESHOLD, .threshold = 128));
    ck_assert_uint_eq(count_open(opened), 146586);
    gw_grid_free(depot);
    gw_grid_free(sandbox);
    gw_grid_free(opened);
}
END_TEST

START_TEST(pngsuite_loads) {
    glob_t found;
    ck_assert_int_eq(glob(SHARED "images/pngsuite/*.png", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        gw_grid *grid = load(found.gl_pathv[i], NULL);
        ck_assert(grid->width == 32 && grid->height == 32);
        gw_grid_free(grid);
    }
    globfree(&found);
}
END_TEST

static const struct {
    const char *name;
    size_t rows;
} benchmarks[] = {{"16room_000", 1860},    {"AR0011SR", 1280},      {"AcrosstheCape", 2940},
                  {"Berlin_0_1024", 3850}, {"brc000d", 850},        {"brc202d", 2519},
                  {"maze512-4-0", 9730},   {"random512-10-0", 1670}};

static void expect_listed_cost(const gw_grid *grid, gw_pair pair, double listed) {
    const double cost = optimal_cost(grid, pair.start, pair.goal);
    ck_assert_msg(cost == listed || fabs(cost - listed) < 0.02, "%f is not %f", cost, listed);
}

START_TEST(moving_ai_maps_have_their_listed_costs) {
    enum { CAPACITY = 10000 };
    static gw_pair pairs[CAPACITY];
    static double costs[CAPACITY];
    char name[4096];
    snprintf(name, sizeof name, "%smovingai/%s.map", SHARED, benchmarks[_i].name);
    gw_grid *grid = load(name, NULL);
    snprintf(name, sizeof name, "%smovingai/%s.map.scen", SHARED, benchmarks[_i].name);
    gw_scenario *scenario = NULL;
    OK(gw_scenario_open(NULL, name, grid->width, grid->height, &scenario));
    size_t count = 0;
    OK(gw_scenario_read(scenario, pairs, costs, NULL, CAPACITY, &count));
    ck_assert_uint_eq(count, benchmarks[_i].rows);
    expect_listed_cost(grid, pairs[0], costs[0]);
    expect_listed_cost(grid, pairs[count - 1], costs[count - 1]);
    gw_scenario_free(scenario);
    gw_grid_free(grid);
}
END_TEST

void add_real_file_tests(TCase *tests) {
    tcase_add_loop_test(tests, samples_are_solved_with_no_options, 0, COUNT(samples));
    tcase_add_test(tests, the_manuals_query_has_a_path);
    if (access(SHARED "images", R_OK) != 0) {
        puts("SKIP real images and Moving AI maps: ../shared is absent");
        return;
    }
    tcase_add_test(tests, markers_give_the_ends);
    tcase_add_test(tests, coloured_terrain_asks_for_a_legend);
    tcase_add_test(tests, robot_maps_have_their_open_cells);
    tcase_add_test(tests, pngsuite_loads);
    tcase_add_loop_test(tests, moving_ai_maps_have_their_listed_costs, 0, COUNT(benchmarks));
}
