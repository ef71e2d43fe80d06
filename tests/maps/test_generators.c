#include "fixtures.h"

#include <math.h>

static gw_grid *generate(const char *kind, int side, int seed) {
    char source[64];
    snprintf(source, sizeof source, "%s:%d:%d", kind, side, seed);
    return load(source, NULL);
}

// Published figures are for these maps, so they must never change.
START_TEST(benchmark_maps_keep_their_costs) {
    static const char *const kinds[] = {"scatter", "terrain"};
    static const double costs[][5] = {{50.2843, 101.3970, 204.7939, 406.3158, 814.0458},
                                      {423.9432, 680.2519, 1371.8570, 2289.4978, 4519.3397}};
    static const uint32_t hashes[] = {0x8D9CBC39, 0x9005DC1B};
    for (int i = 0; i < COUNT(costs[0]); i++) {
        gw_grid *grid = generate(kinds[_i], 32 << i, 0);
        ck_assert_double_eq_tol(optimal_cost(grid, grid->starts[0], grid->goals[0]), costs[_i][i],
                                1e-4 + 2e-6 * costs[_i][i]);
        gw_grid_free(grid);
    }
    gw_grid *grid = generate(kinds[_i], 2048, 0);
    uint32_t hash = 0;
    for (size_t i = 0; i < count_cells(grid); i++)
        hash = hash * 31 + grid->weights[i];
    ck_assert_uint_eq(hash, hashes[_i]);
    gw_grid_free(grid);
}
END_TEST

// So many seeds that some maps come out with a corner cut off, and need a way carved.
START_TEST(corners_are_joined) {
    for (int seed = 0; seed < 2000; seed++) {
        const int side = 1 + seed % 40;
        gw_grid *grid = generate(gw_generator_name((size_t)_i), side, seed);
        ck_assert(grid->start_count == 1 && grid->goal_count == 1);
        expect_point(grid->starts[0], 0, 0);
        expect_point(grid->goals[0], side - 1, side - 1);
        ck_assert_msg(isfinite(optimal_cost(grid, grid->starts[0], grid->goals[0])), "seed %d",
                      seed);
        gw_grid_free(grid);
    }
}
END_TEST

START_TEST(a_seed_picks_one_map) {
    const char *kind = gw_generator_name((size_t)_i);
    gw_grid *grids[] = {generate(kind, 64, 1), generate(kind, 64, 1), generate(kind, 64, 2)};
    expect_same_cells(grids[0], 64, 64, grids[1]->weights);
    ck_assert_mem_ne(grids[0]->weights, grids[2]->weights, count_cells(grids[0]));
    for (int i = 0; i < COUNT(grids); i++)
        gw_grid_free(grids[i]);
}
END_TEST

// A tree over 32 x 32 junctions has one corridor fewer than that.
START_TEST(a_maze_has_no_loops) {
    gw_grid *grid = load("maze:63", NULL);
    ck_assert_uint_eq(count_open(grid), 2 * 32 * 32 - 1);
    for (int i = 0; i < 63; i += 2)
        ck_assert(isfinite(optimal_cost(grid, (gw_point){0, 0}, (gw_point){i, 62 - i})));
    gw_grid_free(grid);
}
END_TEST

START_TEST(rooms_have_a_door_in_each_wall) {
    gw_grid *grid = load("rooms:50", NULL);
    ck_assert_uint_eq(count_open(grid), 9 * 16 * 16 + 12);
    gw_grid_free(grid);
}
END_TEST

START_TEST(a_file_wins_over_a_generator) {
    write_file("open:2", text("P1 1 1 0"));
    gw_grid *grid = load("open:2", NULL);
    expect_cells(grid, ".");
    gw_grid_free(grid);
    ck_assert_ptr_null(gw_generator_name(5));
}
END_TEST

static const struct {
    const char *source;
    gw_status status;
    const char *phrase;
} bad_names[] = {{"maze", GW_BAD_ARGUMENT, "as in maze:512"},
                 {"maze:0", GW_BAD_ARGUMENT, "size from 1"},
                 {"maze:8x8", GW_BAD_ARGUMENT, "size from 1"},
                 {"maze:1,024", GW_BAD_ARGUMENT, "size from 1"},
                 {"open:16385", GW_TOO_LARGE, "at most 16384"},
                 {"open:99999999999999999999", GW_TOO_LARGE, "at most 16384"},
                 {"maze:8:-1", GW_BAD_ARGUMENT, "seed"},
                 {"maze:8:4294967296", GW_BAD_ARGUMENT, "seed"},
                 {"maze:8:1:2", GW_BAD_ARGUMENT, "seed"},
                 {"caves:64", GW_BAD_FILE, "open, scatter, terrain, maze and rooms"},
                 {"missing.png", GW_BAD_FILE, "missing.png: No such file"},
                 {".", GW_BAD_FILE, "directory"},
                 {"/dev/null", GW_BAD_FILE, "empty"},
                 {"/dev/zero", GW_BAD_FILE, "not a Moving AI map"},
                 {"", GW_BAD_FILE, "name is empty"}};

START_TEST(bad_sources_are_refused) {
    gw_grid *grid = NULL;
    expect_failure(gw_grid_load(NULL, bad_names[_i].source, NULL, &grid), bad_names[_i].status,
                   bad_names[_i].phrase);
}
END_TEST

void add_generator_tests(TCase *tests) {
    tcase_add_loop_test(tests, benchmark_maps_keep_their_costs, 0, 2);
    tcase_add_loop_test(tests, corners_are_joined, 0, 5);
    tcase_add_loop_test(tests, a_seed_picks_one_map, 1, 5);
    tcase_add_test(tests, a_maze_has_no_loops);
    tcase_add_test(tests, rooms_have_a_door_in_each_wall);
    tcase_add_test(tests, a_file_wins_over_a_generator);
    tcase_add_loop_test(tests, bad_sources_are_refused, 0, COUNT(bad_names));
}
