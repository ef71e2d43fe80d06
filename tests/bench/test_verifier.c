// The benchmark's figures are worth no more than its verifier: each kind of wrong answer is
// planted.
#include "bench_tests.h"

#include "bench/cliffs/ground.h"
#include "bench/timing.h"
#include "bench/verifier.h"

#include <math.h>
#include <stdlib.h>

enum { WIDTH = 3, HEIGHT = 2, CELLS = WIDTH * HEIGHT };

// From the top left to the top right, round the wall: four straight steps.
static const uint8_t weights[CELLS] = {1, 0, 1, 1, 1, 1};
static const gw_point start = {0, 0}, goal = {2, 0};

static reference_map map;
static query_set queries;
static row line;
static const verifier checker = {&map, &queries, &line, .threads = 2};

static void set_up_verifier(void) {
    map = reference_map_make(weights, WIDTH, HEIGHT, GW_MOVES_NO_CORNERS, 1);
    queries = single_query(start, goal);
    solve_queries(&map, &queries, 1, 1);
    line = blank_row();
}

static void expect_fault(const char *fault) {
    ck_assert_str_eq(line.status, fault ? ROW_WRONG : ROW_OK);
    ck_assert_msg(!fault || strstr(line.note, fault), "the note is '%s'", line.note);
}

static const struct {
    gw_outcome outcome;
    double cost;
    gw_point points[7];
    size_t count;
    const char *fault;
} answers[] = {
    {GW_FOUND, 4, {{0, 0}, {0, 1}, {1, 1}, {2, 1}, {2, 0}}, 5, NULL},
    {GW_FOUND, 4, {{0, 0}, {1, 1}, {2, 0}}, 3, "legal"},
    {GW_FOUND, 4, {{2, 0}, {2, 1}, {1, 1}, {0, 1}, {0, 0}}, 5, "other cells"},
    {GW_FOUND, 4, {{0, 0}, {0, 1}, {1, 1}, {0, 1}, {1, 1}, {2, 1}, {2, 0}}, 7, "another cost"},
    {GW_FOUND, 6, {{0, 0}, {0, 1}, {1, 1}, {0, 1}, {1, 1}, {2, 1}, {2, 0}}, 7, "found at 4.0"},
    {GW_FOUND, 4, {{0, 0}}, 0, "empty"},
    {GW_NO_PATH, INFINITY, {{0, 0}}, 0, "found at 4.0"},
    {GW_PARTIAL, 4, {{0, 0}}, 0, "partial"},
};

START_TEST(verifies_paths) {
    const gw_path path = {answers[_i].outcome, answers[_i].cost, answers[_i].points,
                          .cell_count = answers[_i].count};
    verify_path(&checker, 0, &path, true);
    expect_fault(answers[_i].fault);
}

START_TEST(verifies_batches) {
    const uint8_t outcome = (uint8_t)answers[_i].outcome;
    const size_t offsets[] = {0, answers[_i].count};
    verify_batch(&checker,
                 &(gw_batch){1, &outcome, &answers[_i].cost, offsets, answers[_i].points, 0, 0},
                 true);
    expect_fault(answers[_i].fault);
}

START_TEST(does_not_take_an_unwalked_cost_on_trust) {
    queries.costs[0] = NAN;
    verify_path(&checker, 0, &(gw_path){.outcome = GW_FOUND, .cost = 3}, false);
    expect_fault("found at 4.0");
}

START_TEST(allows_only_listed_costs_to_be_rounded) {
    const gw_path path = {.outcome = GW_FOUND, .cost = 4.005};
    queries.listed = _i;
    verify_path(&checker, 0, &path, false);
    expect_fault(_i ? NULL : "found at 4.0");
}

static double field_costs[CELLS] = {4, INFINITY, 0, 3, 2, 1};
static uint8_t field_directions[CELLS] = {4, GW_NO_DIRECTION, GW_NO_DIRECTION, 2, 2, 0};
static const gw_field field = {WIDTH, HEIGHT, field_costs, .directions = field_directions};

START_TEST(verifies_fields) {
    field_costs[3] += _i == 1 ? 0.01 : 0;
    field_directions[4] = _i == 2 ? 6 : field_directions[4];
    uint64_t *units = reference_flood(&map, &goal, 1, true);
    verify_field(&checker, &field, units);
    free(units);
    expect_fault((const char *[]){NULL, "cost", "direction"}[_i]);
}

START_TEST(verifies_fields_of_floats_or_directions_alone) {
    const float floats[CELLS] = {4, INFINITY, 0, _i == 1 ? 3.01F : 3, 2, 1};
    field_directions[4] = _i == 3 ? 6 : field_directions[4];
    const gw_field lean = {WIDTH, HEIGHT, .directions = _i < 2 ? NULL : field_directions,
                           .float_costs = _i < 2 ? floats : NULL};
    uint64_t *units = reference_flood(&map, &goal, 1, true);
    verify_field(&checker, &lean, units);
    free(units);
    expect_fault((const char *[]){NULL, "cost", NULL, "direction"}[_i]);
}

// A path of cost 6 must fail beside the true field, and beside one that is wrong in the same way.
START_TEST(proves_optimality_by_a_lower_bound) {
    queries.costs[0] = _i > 0 ? 6 : 4;
    field_costs[0] = _i == 2 ? 6 : 4;
    verify_by_lower_bound(&checker, &field);
    expect_fault((const char *[]){NULL, "what the field says", "falls by more"}[_i]);
}

START_TEST(draws_distinct_connected_pairs) {
    // One cell is walled off from the other four.
    reference_map strip = reference_map_make((uint8_t[]){1, 0, 1, 1, 1, 1}, 6, 1, GW_MOVES_ALL, 1);
    query_set set = random_queries(&strip, 16, (uint64_t)_i);
    int seen[6][6] = {0};
    for (size_t i = 0; i < set.count; i++) {
        ck_assert(set.pairs[i].start.x >= 2 && set.pairs[i].goal.x >= 2);
        ck_assert_int_eq(seen[set.pairs[i].start.x][set.pairs[i].goal.x]++, 0);
    }
    ck_assert_uint_eq(set.count, 16);
    free_queries(&set);
    reference_map_free(&strip);
}

START_TEST(spreads_and_repeats_rows) {
    free_queries(&queries);
    for (int i = 0; i < 10; i++)
        append_query(&queries, (gw_pair){start, goal}, i);
    query_set few = spread_queries(&queries, 2);
    query_set many = spread_queries(&queries, 20);
    ck_assert(few.costs[0] == 4 && few.costs[1] == 9);
    ck_assert(many.costs[3] == 3 && many.costs[13] == 3);
    free_queries(&few);
    free_queries(&many);
}

START_TEST(summarises_samples) {
    samples times = {0};
    for (int i = 100; i >= 0; i--)
        add_sample(&times, i);
    summarise(&times, &line);
    ck_assert(line.runs == 101 && line.lowest_ms == 0 && line.highest_ms == 100);
    ck_assert(line.median_ms == 50 && line.spread == 0.5);
    ck_assert_double_eq_tol(line.p99_ms, 99, 1e-9);
}

// The same map as a ground of the cliffs suite, with real weights. Its goal is the last cell.
static ground make_ground(void) {
    write_file("ground.csv", "1.5,0,1.5\n1.5,1.5,1.5\n");
    plan asked = {0};
    init_settings(&asked.shared);
    ground own = {.how.source = "ground.csv"};
    build_grounds(&(bench){&asked, .info.threads = 1}, (ground *[]){&own}, 1);
    free_settings(&asked.shared);
    return own;
}

static const struct {
    gw_outcome outcome;
    double cost, right;
    gw_point waypoints[4];
    size_t count;
    const char *fault;
} ground_paths[] = {
    {GW_FOUND, 6, 6, {{0, 0}, {0, 1}, {2, 1}, {2, 0}}, 4, NULL},
    {GW_FOUND, 6, 5.99, {{0, 0}, {0, 1}, {2, 1}, {2, 0}}, 4, "the cost is not the reference's"},
    {GW_FOUND, 5.99, NAN, {{0, 0}, {0, 1}, {2, 1}, {2, 0}}, 4, "another cost"},
    {GW_FOUND, 3, NAN, {{0, 0}, {2, 0}}, 2, "illegal step"},
    {GW_FOUND, 4.5, NAN, {{0, 0}, {0, 1}, {2, 1}}, 3, "joins other cells"},
    {GW_NO_PATH, INFINITY, NAN, {{0, 0}}, 0, "the outcome"},
};

START_TEST(verifies_paths_on_real_ground) {
    ground own = make_ground();
    const gw_query query = query_for(&own, (gw_pair){start, goal});
    const gw_path path = {ground_paths[_i].outcome, ground_paths[_i].cost,
                          .waypoints = ground_paths[_i].waypoints,
                          .waypoint_count = ground_paths[_i].count};
    check_ground_path(&own, &line, &query, ground_paths[_i].right, &path);
    expect_fault(ground_paths[_i].fault);
    free_ground(&own);
}

START_TEST(verifies_fields_on_real_ground) {
    enum { EAST = 2, SOUTH = 4, WEST = 6, NONE = GW_NO_DIRECTION };
    ground own = make_ground();
    const float costs[CELLS] = {_i == 1 ? 4.51F : 4.5F, INFINITY, 1.5F, 3, 1.5F, 0};
    const uint8_t directions[CELLS] = {SOUTH, NONE, SOUTH, EAST, _i == 2 ? WEST : EAST, NONE};
    check_ground_field(&own, &line, costs, directions, 1);
    expect_fault((const char *[]){NULL, "field's cost", "field's direction"}[_i]);
    free_ground(&own);
}

void add_verifier_tests(Suite *suite) {
    TCase *tests = add_case(suite, "verifier");
    tcase_add_checked_fixture(tests, set_up_verifier, NULL);
    tcase_add_loop_test(tests, verifies_paths, 0, COUNT_OF(answers));
    tcase_add_loop_test(tests, verifies_batches, 0, COUNT_OF(answers));
    tcase_add_test(tests, does_not_take_an_unwalked_cost_on_trust);
    tcase_add_loop_test(tests, allows_only_listed_costs_to_be_rounded, 0, 2);
    tcase_add_loop_test(tests, verifies_fields, 0, 3);
    tcase_add_loop_test(tests, verifies_fields_of_floats_or_directions_alone, 0, 4);
    tcase_add_loop_test(tests, proves_optimality_by_a_lower_bound, 0, 3);
    tcase_add_loop_test(tests, draws_distinct_connected_pairs, 0, 8);
    tcase_add_loop_test(tests, verifies_paths_on_real_ground, 0, COUNT_OF(ground_paths));
    tcase_add_loop_test(tests, verifies_fields_on_real_ground, 0, 3);
    tcase_add_test(tests, spreads_and_repeats_rows);
    tcase_add_test(tests, summarises_samples);
}
