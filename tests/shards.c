// test-shards: threads that share one tile search on the CPU.
#include "engine/core/base.h"
#include "harness.h"

static gw_engine *engine_with_threads(size_t threads, double max_launch_ms) {
    gw_engine_options options = test_engine_options();
    options.threads = threads;
    options.max_launch_ms = max_launch_ms;
    gw_engine *engine;
    expect_ok(gw_engine_create(&options, &engine));
    return engine;
}

// A short bound makes the threads deal the search out and gather it in many times.
START_TEST(threads_share_a_large_search) {
    for (unsigned seed = 0; seed < 4; seed++) {
        gw_engine *engine = engine_with_threads(2 + 2 * seed, seed % 2 ? 0.05 : 0);
        test_board board = board_random(engine, 600, 520, 20, seed);
        gw_query query = board_query(&board, "tiles-cpu");
        query.moves = (gw_moves)seed;
        expect_no_fault(trial_field(&board, &query));
        query.flags = GW_REPRODUCIBLE;
        expect_no_fault(trial_path(&board, &query));
        board_free(&board);
        gw_engine_destroy(engine);
    }
}

// With every other cell a wall, many ways cross between tiles only at their corners. The flood
// gets there by a corridor that costs nearly all that 32 bits hold, and starts again with 64.
START_TEST(threads_pass_on_corner_steps_and_wide_costs) {
    gw_engine *engine = engine_with_threads(3, 0);
    test_board board = board_loaded(engine, "open:400");
    for (int32_t y = 0; y < board.height; y++)
        for (int32_t x = 0; x < board.width; x++) {
            const bool in_corridor = y % 2 ? x == (y % 4 == 1 ? 0 : board.width - 1) : true;
            const bool is_open = y < 340 ? (x + y) % 2 == 0 : in_corridor;
            board.weights[y * board.width + x] =
                is_open ? (uint8_t)(y < 340 ? 210 + board_roll(&board, 46) : 255) : 0;
        }
    gw_map_destroy(board.map);
    expect_ok(gw_map_create(engine, board.width, board.height, board.weights, &board.map));
    gw_query query = query_between("tiles-cpu", (gw_point){0, 0}, (gw_point){190, 390});
    query.moves = GW_MOVES_ALL;
    expect_no_fault(trial_field(&board, &query));
    board_free(&board);
    gw_engine_destroy(engine);
}

// It leaves the count of this thread's work on the second.
static gw_field *same_field_as_sequential(gw_map *map, gw_query query) {
    gw_field *fields[2] = {NULL, NULL};
    for (int i = 0; i < 2; i++) {
        query.strategy = i ? "tiles-cpu" : "sequential";
        gwi_cells_passed = 0;
        expect_ok(gw_build_field(map, &query, &fields[i]));
    }
    const size_t cells = (size_t)fields[0]->width * (size_t)fields[0]->height;
    ck_assert(memcmp(fields[0]->costs, fields[1]->costs, cells * sizeof(double)) == 0);
    gw_field_free(fields[0]);
    return fields[1];
}

// Each goal is cheaper than the last, so each queues its block again.
START_TEST(short_spells_do_not_each_deal_out_a_long_queue) {
    enum { GOALS = 40000 };
    static gw_point goals[GOALS];
    static double costs[GOALS];
    gw_engine *engine = engine_with_threads(3, 0.05);
    test_board board = board_loaded(engine, "terrain:600");
    for (int i = 0; i < GOALS; i++) {
        goals[i] = board_point(&board);
        costs[i] = GOALS - i;
    }
    gw_query query = gw_default_query();
    query.goals = goals;
    query.goal_costs = costs;
    query.goal_count = GOALS;
    gw_field *field = same_field_as_sequential(board.map, query);
    ck_assert_uint_le(gwi_cells_passed, 12 * field->report->expanded);
    gw_field_free(field);
    board_free(&board);
    gw_engine_destroy(engine);
}

START_TEST(links_that_all_lead_to_one_shard_take_little_memory) {
    enum { LINKS = 100000 };
    static gw_edge links[LINKS];
    gw_engine *engine = engine_with_threads(3, 0);
    test_board board = board_loaded(engine, "open:512");
    for (int i = 0; i < LINKS; i++)
        links[i] = (gw_edge){
            {board_roll(&board, 500), board_roll(&board, 500)}, {511, 511}, GW_EDGE_LINK, 50};
    expect_ok(gw_map_add_edges(board.map, links, LINKS));
    gw_query query = query_between("sequential", (gw_point){0, 0}, (gw_point){250, 250});
    query.flags = GW_OUTWARD;
    gw_field *field = NULL;
    expect_ok(gw_build_field(board.map, &query, &field));
    gw_field_free(field);
    const size_t before = engine_info(engine).host_bytes;
    gw_field_free(same_field_as_sequential(board.map, query));
    ck_assert_uint_le(engine_info(engine).host_bytes, before + (size_t)200 * LINKS);
    board_free(&board);
    gw_engine_destroy(engine);
}

static Suite *shards_suite(void) {
    return make_suite("shards",
                      TESTS(threads_share_a_large_search,
                            threads_pass_on_corner_steps_and_wide_costs,
                            short_spells_do_not_each_deal_out_a_long_queue,
                            links_that_all_lead_to_one_shard_take_little_memory),
                      NULL);
}

int main(int argc, char **argv) {
    static suite_maker *const suites[] = {shards_suite};
    return run_suites(argc, argv, suites, COUNT_OF(suites));
}
