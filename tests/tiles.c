// test-tiles: what is particular to the tile searches. That is each kind of vector,
// landmarks under edits, and batches with a warp to each query.
#include "engine/platform/processor.h"
#include "harness.h"

#include <stdlib.h>

// The emulator is slow, so it gets smaller maps and fewer queries.
#ifdef EMULATED
enum { SIDE = 52, ROUNDS = 4, PAIRS = 12 };
#else
enum { SIDE = 150, ROUNDS = 20, PAIRS = 280 };
#endif

static gwi_vector_level highest_level = GWI_AVX512;

gwi_vector_level __real_gwi_best_vector_level(void);
gwi_vector_level __wrap_gwi_best_vector_level(void);

gwi_vector_level __wrap_gwi_best_vector_level(void) {
    const gwi_vector_level level = __real_gwi_best_vector_level();
    return level < highest_level ? level : highest_level;
}

static const char *tiles(void) {
    return testing_gpu() ? "tiles" : "tiles-cpu";
}

static gw_engine *engine_with(gw_engine_options options) {
    gw_engine *engine;
    expect_ok(gw_engine_create(&options, &engine));
    return engine;
}

// It checks the batch too. With GW_REPRODUCIBLE the judge wants the canonical paths.
static uint64_t steps_for_batch(test_board *board, gw_query query, const gw_pair *pairs,
                                size_t count) {
    gw_batch *batch = NULL;
    query.flags |= GW_WAYPOINTS | GW_REPRODUCIBLE;
    expect_ok(gw_find_paths(board->map, &query, pairs, count, &batch));
    expect_no_fault(judge_batch(board, &query, pairs, count, batch));
    const uint64_t steps = batch->report->steps;
    gw_batch_free(batch);
    return steps;
}

// ---- The CPU's search

START_TEST(every_kind_of_vector_gives_the_same_answers) {
    for (int level = GWI_BASELINE; level <= GWI_AVX512 && !testing_gpu(); level++) {
        highest_level = (gwi_vector_level)level;
        if (__wrap_gwi_best_vector_level() != highest_level)
            report_skip("a kind of vector", "this processor lacks it");
        for (uint64_t seed = 0; seed < 8; seed++) {
            test_board board = board_random(test_engine(), 83, 67, seed % 2 ? 255 : 5, seed);
            expect_no_fault(trial_mixture(&board, tiles(), 30, NULL));
            expect_ok(gw_map_prepare(board.map, &(gw_query){sizeof(gw_query), .strategy = tiles()},
                                     NULL));
            expect_no_fault(trial_mixture(&board, tiles(), 30, NULL));
            board_free(&board);
        }
        test_board dear = board_serpentine(test_engine(), 151, 255); // It needs 64 bits.
        gw_query query = query_across(&dear, tiles());
        expect_no_fault(trial_path(&dear, &query));
        expect_no_fault(trial_field(&dear, &query));
        board_free(&dear);
    }
    highest_level = GWI_AVX512;
}

// The corridor costs more than 2^32, so the tables stop short too.
START_TEST(costs_past_32_bits_are_exact_with_landmarks) {
    if (SIDE < 100)
        return;
    test_board board = board_serpentine(test_engine(), 301, 255);
    const gw_query query = query_across(&board, tiles());
    gw_pair *pairs = board_pairs(&board, 300);
    for (int prepared = 0; prepared <= 1; prepared++) {
        expect_no_fault(trial_path(&board, &query));
        expect_no_fault(trial_field(&board, &query));
        steps_for_batch(&board, query, pairs, testing_gpu() ? 300 : 20);
        expect_ok(gw_map_prepare(board.map, &query, NULL));
    }
    free(pairs);
    board_free(&board);
}

// ---- Landmarks

START_TEST(landmarks_save_visits_before_and_after_an_edit) {
    test_board board = board_loaded(test_engine(), SIDE < 100 ? "terrain:96" : "terrain:250");
    const gw_query query = board_query(&board, tiles());
    gw_pair *pairs = board_pairs(&board, PAIRS);
    const uint64_t unguided = steps_for_batch(&board, query, pairs, PAIRS);
    size_t bytes;
    expect_ok(gw_map_prepare(board.map, &query, &bytes));
    ck_assert(bytes > 0 && bytes <= (size_t)board.width * (size_t)board.height * 32);
    const uint64_t most = SIDE < 100 ? unguided - 1 : unguided / 2;
    ck_assert_uint_le(steps_for_batch(&board, query, pairs, PAIRS), most);
    board_fill(&board, (gw_rect){40, 40, 16, 16}, 1);
    steps_for_batch(&board, query, pairs, PAIRS);
    if (SIDE >= 100) // The emulator's batch is too small to repay the repairs.
        ck_assert_uint_le(steps_for_batch(&board, query, pairs, PAIRS), most);
    free(pairs);
    board_free(&board);
}

// The visits that some long paths take, which are also checked against `sequential`.
static uint64_t steps_for_paths(gw_map *map, gw_query query, test_board *dice, size_t occupied) {
    uint64_t steps = 0;
    for (int32_t i = 0; i < 12; i++) {
        gw_point cells[20];
        for (size_t k = 0; k < occupied; k++)
            cells[k] = (gw_point){board_roll(dice, 400), board_roll(dice, 400)};
        query.occupied = cells;
        query.occupied_count = occupied;
        query.start = (gw_point){20 + 30 * i, 10};
        query.goal = (gw_point){380 - 30 * i, 385};
        gw_path *paths[2];
        for (int k = 0; k < 2; k++) {
            query.strategy = k ? "sequential" : "tiles-cpu";
            expect_ok(gw_find_path(map, &query, &paths[k]));
        }
        ck_assert_double_eq_tol(paths[0]->cost, paths[1]->cost, 1e-4 * paths[1]->cost);
        steps += paths[0]->report->steps;
        gw_path_free(paths[0]);
        gw_path_free(paths[1]);
    }
    return steps;
}

START_TEST(landmarks_go_on_guiding) {
    if (testing_gpu())
        return;
    test_board board = board_random(test_engine(), 400, 400, 200, 3);
    float *weights = malloc(sizeof(float[400 * 400]));
    for (int i = 0; i < 400 * 400; i++) // Ways across cost more than 32 bits can hold.
        weights[i] = i == 0 ? 1 : 300 + (float)board_roll(&board, 200);
    gw_map *map;
    gw_query query = gw_default_query();
    query.strategy = "tiles-cpu";
    expect_ok(gw_map_create_real(test_engine(), 400, 400, weights, &map));
    const uint64_t most = steps_for_paths(map, query, &board, 0) / 2;
    expect_ok(gw_map_prepare(map, &query, NULL));
    ck_assert_uint_lt(steps_for_paths(map, query, &board, 0), most);
    ck_assert_uint_lt(steps_for_paths(map, query, &board, 20), most);
    query.within = 10;
    ck_assert_uint_lt(steps_for_paths(map, query, &board, 0), most);
    query.within = 0;
    expect_ok(gw_map_edit_real(map, (gw_rect){200, 200, 1, 1}, &(float){0.01F}, 0));
    ck_assert_uint_lt(steps_for_paths(map, query, &board, 0), most);
    gw_map_destroy(map);
    free(weights);
    board_free(&board);
}

// The tables are built, and later repaired, while a line of occupied cells bars the short way.
START_TEST(landmarks_hold_when_occupied_cells_are_vacated) {
    test_board board = board_random(test_engine(), SIDE, SIDE, 40, 5);
    gw_point line[SIDE];
    for (int turn = 0; turn < 4; turn++) {
        gw_query query = board_query(&board, tiles());
        for (int32_t x = 0; x < SIDE; x++)
            line[x] = (gw_point){x, SIDE / 2 + turn};
        query.occupied = line;
        query.occupied_count = SIDE - 3;
        board_fill(&board, (gw_rect){5 + turn, 0, 1, SIDE}, 1);
        expect_ok(gw_map_prepare(board.map, &query, NULL));
        query.occupied = &line[SIDE - 1];
        query.occupied_count = 1;
        query.start = (gw_point){5 + turn, 0};
        query.goal = (gw_point){5 + turn, SIDE - 1};
        gw_path *path;
        expect_ok(gw_map_prepare(board.map, &query, NULL));
        expect_ok(gw_find_path(board.map, &query, &path));
        ck_assert_double_eq(path->cost, SIDE - 1);
        gw_path_free(path);
    }
    board_free(&board);
}

// A long, cheap road makes every stale bound far too high.
static void edit_by_turns(test_board *board, int turn) {
    const bool upright = board_roll(board, 2);
    const int32_t length = 1 + board_roll(board, SIDE - 12), thickness = 1 + board_roll(board, 3);
    const int32_t along = board_roll(board, SIDE - length), across = board_roll(board, SIDE - 3);
    const gw_rect road = upright ? (gw_rect){across, along, thickness, length}
                                 : (gw_rect){along, across, length, thickness};
    if (turn % 4 == 3)
        board_edit(board);
    else
        board_fill(board, road, (uint8_t[]){1, 0, board->heaviest}[turn % 4]);
}

START_TEST(landmarks_give_no_wrong_path_after_any_edit) {
    for (uint64_t seed = 0; seed < (SIDE < 100 ? 2 : 8); seed++) {
        test_board board = board_random(test_engine(), SIDE + 5, SIDE, 40, seed);
        gw_query query = board_query(&board, tiles());
        query.moves = (gw_moves)(seed % 4);
        query.agent_size = 1 + (seed == 5);
        query.flags = GW_REPRODUCIBLE;
        expect_ok(gw_map_prepare(board.map, &query, NULL));
        for (int turn = 0; turn < ROUNDS; turn++) {
            edit_by_turns(&board, turn);
            if (turn % 3 == 0)
                expect_ok(gw_map_prepare(board.map, &query, NULL));
            for (int i = 0; i < (SIDE < 100 ? 1 : 6); i++) {
                const gw_point goals[] = {board_point(&board), board_point(&board)};
                query.start = board_point(&board);
                query.goals = goals;
                query.goal_count = 1 + (size_t)(turn + i) % 2;
                expect_no_fault(trial_path(&board, &query));
            }
            query.goal_count = 0;
            if (turn % 10 == 0)
                expect_no_fault(trial_batch(&board, &query, testing_gpu() ? PAIRS / 4 + 4 : 10));
        }
        board_free(&board);
    }
}

// Each search and job holds the map, so the edit that follows shares the tables with a copy.
START_TEST(edits_during_queries_leave_their_landmarks_alone) {
    test_board board = board_random(test_engine(), SIDE, SIDE, 40, 11);
    for (int turn = 0; turn < ROUNDS; turn++) {
        const gw_query query = board_query(&board, tiles());
        gw_search *search;
        gw_job *job;
        gw_path *paths[2];
        bool done;
        expect_ok(gw_map_prepare(board.map, &query, NULL));
        test_board before = board_snapshot(&board);
        expect_ok(gw_search_begin(board.map, &query, &search));
        expect_ok(gw_search_advance(search, 1, 0, &done));
        expect_ok(gw_submit_path(board.map, &query, &job));
        edit_by_turns(&board, turn);
        expect_ok(gw_map_prepare(board.map, &query, NULL));
        expect_no_fault(trial_path(&board, &query));
        expect_ok(gw_search_finish(search, &paths[0]));
        expect_ok(gw_job_take_path(job, &paths[1]));
        for (int i = 0; i < 2; i++) {
            expect_no_fault(judge_path(&before, &query, paths[i]));
            gw_path_free(paths[i]);
        }
        gw_search_free(search);
        gw_job_free(job);
        board_free(&before);
    }
    board_free(&board);
}

// ---- Batches

START_TEST(a_large_batch_takes_every_rule_and_a_limit) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        test_board board = board_random(test_engine(), SIDE, SIDE - 9, 9, seed);
        gw_query query = board_query(&board, tiles());
        query.moves = (gw_moves)seed;
        query.flags = seed % 2 ? GW_LIMIT_COST : 0;
        query.max_cost = 2 * SIDE;
        gw_pair *pairs = board_pairs(&board, PAIRS);
        pairs[1].goal = pairs[1].start;
        pairs[2].goal.x = -1;
        steps_for_batch(&board, query, pairs, PAIRS);
        expect_no_fault(trial_pairs(&board, &query, pairs, PAIRS));
        free(pairs);
        board_free(&board);
    }
}

// A maze's paths outgrow a warp's lists, the pages run out, and launches stop at once.
START_TEST(a_large_batch_survives_short_lists_and_little_memory) {
    gw_engine_options options = test_engine_options();
    options.memory_budget = SIDE < 100 ? 1 << 20 : 24 << 20;
    options.max_launch_ms = 0.05;
    gw_engine *engine = engine_with(options);
    const char *const sources[] = {SIDE < 100 ? "maze:41" : "maze:201",
                                   SIDE < 100 ? "terrain:200" : "terrain:600"};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        test_board board = board_loaded(engine, sources[i]);
        const size_t count = testing_gpu() ? PAIRS : 10;
        gw_pair *pairs = board_pairs(&board, count);
        for (size_t k = 0; k < count; k++) // Runs of one start keep the judge quick.
            pairs[k].start = k < 2 ? (gw_point){0, 0} : pairs[k / 50 * 50].start;
        pairs[0].goal = (gw_point){board.width - 1, board.height - 1};
        steps_for_batch(&board, board_query(&board, tiles()), pairs, count);
        ck_assert_uint_le(engine_info(engine).device_bytes, options.memory_budget);
        free(pairs);
        board_free(&board);
    }
    gw_engine_destroy(engine);
}

typedef enum dear_rule { BY_CELLS, WITH_LINKS, BY_STEPS, AT_ANY_ANGLE, DEAR_RULES } dear_rule;

// The first cell is the lightest, so it sets the unit. The last column is a barrier if asked.
static gw_map *dear_map(float lightest, dear_rule rule, bool barrier) {
    static float weights[SIDE * SIDE], steps[8 * SIDE * SIDE];
    const float usual = 9e4F / SIDE;
    test_board dice = {.dice = 5};
    for (int i = 0; i < SIDE * SIDE; i++)
        weights[i] = barrier && i % SIDE == SIDE - 4 ? 400 * usual
                     : board_roll(&dice, 20)         ? usual * (1 + (float)board_roll(&dice, 3) / 8)
                                                     : 0;
    weights[0] = lightest;
    gw_map *map = NULL;
    expect_ok(gw_map_create_real(test_engine(), SIDE, SIDE, weights, &map));
    for (int i = 0; i < 8 * SIDE * SIDE; i++)
        steps[i] = weights[i % (SIDE * SIDE)] * (1 + (float)(i / (SIDE * SIDE) % 3) / 4);
    if (rule == BY_STEPS)
        expect_ok(gw_map_edit_steps(map, (gw_rect){0, 0, SIDE, SIDE}, steps));
    for (int i = 0; i < 6 && rule == WITH_LINKS; i++) {
        const gw_edge link = {{SIDE / 2 + 3 * i, SIDE / 2 + 5},
                              {SIDE - 1 - 2 * i, SIDE - 9},
                              .kind = GW_EDGE_LINK,
                              .cost = usual * SIDE / 3};
        expect_ok(gw_map_add_edges(map, &link, 1));
    }
    return map;
}

// Every path is long. It checks them against the CPU's, and returns the cells expanded.
static uint64_t work_on_dear_map(gw_map *map, dear_rule rule, bool prepared) {
    const size_t count = PAIRS;
    gw_pair pairs[PAIRS];
    for (int32_t i = 0; i < (int32_t)count; i++)
        pairs[i] =
            (gw_pair){{1 + i % 7, 1 + i / 7 % 9}, {SIDE - 1 - i % 11, SIDE - 1 - i / 3 % 17}};
    gw_query query = query_between("tiles", pairs->start, pairs->goal);
    query.flags = GW_WAYPOINTS | GW_REPRODUCIBLE | (rule == AT_ANY_ANGLE ? GW_ANY_ANGLE : 0);
    if (prepared)
        expect_ok(gw_map_prepare(map, &query, NULL));
    gw_batch *found = NULL, *right = NULL;
    expect_ok(gw_find_paths(map, &query, pairs, count, &found));
    query.strategy = "tiles-cpu";
    expect_ok(gw_find_paths(map, &query, pairs, count, &right));
    ck_assert_mem_eq(found->costs, right->costs, count * sizeof(double));
    ck_assert_mem_eq(found->offsets, right->offsets, (count + 1) * sizeof(size_t));
    ck_assert_mem_eq(found->waypoints, right->waypoints, right->offsets[count] * sizeof(gw_point));
    const uint64_t expanded = found->report->expanded;
    gw_batch_free(found);
    gw_batch_free(right);
    gw_map_destroy(map);
    return expanded;
}

// With the lighter first cell, 32 bits give out most of the way along each path. A search that
// started again would do nearly twice the work.
START_TEST(batches_that_outgrow_32_bits_go_on) {
    for (dear_rule rule = BY_CELLS; rule < DEAR_RULES && testing_gpu(); rule++) {
        const uint64_t narrow = work_on_dear_map(dear_map(4, rule, false), rule, false);
        const uint64_t both = work_on_dear_map(dear_map(0.8F, rule, false), rule, false);
        ck_assert_uint_lt(both, narrow * 8 / 5);
        work_on_dear_map(dear_map(0.8F, rule, false), rule, true);
        work_on_dear_map(dear_map(8, rule, true), rule, rule % 2);
    }
}

// Teams have more room in 32 bits, but take those only if no step is very dear. So their paths
// wind.
START_TEST(a_small_batch_that_outgrows_32_bits_goes_on) {
    enum { WIDTH = 45, HEAVY = 230 };
    if (!testing_gpu())
        return;
    float weights[WIDTH][WIDTH];
    for (int y = 0; y < WIDTH; y++)
        for (int x = 0; x < WIDTH; x++)
            weights[y][x] = y % 2 == 0 || x == (y % 4 == 1 ? WIDTH - 1 : 0) ? HEAVY : 0;
    const gw_pair pairs[] = {
        {{0, 0}, {WIDTH - 1, WIDTH - 1}}, {{0, 0}, {0, 4}}, {{0, 0}, {0, WIDTH - 1}}};
    const int steps[] = {WIDTH / 2 * (WIDTH + 1) + WIDTH - 1, 2 * (WIDTH + 1),
                         WIDTH / 2 * (WIDTH + 1)};
    uint64_t expanded[2];
    for (int outgrows = 0; outgrows < 2; outgrows++) {
        weights[0][0] = outgrows ? 1 : 4;
        gw_map *map = NULL;
        gw_batch *batch = NULL;
        expect_ok(gw_map_create_real(test_engine(), WIDTH, WIDTH, *weights, &map));
        const gw_query query = {sizeof query, .strategy = "tiles", .flags = GW_WAYPOINTS};
        expect_ok(gw_find_paths(map, &query, pairs, COUNT_OF(pairs), &batch));
        for (size_t i = 0; i < COUNT_OF(pairs); i++)
            ck_assert_double_eq(batch->costs[i], steps[i] * HEAVY);
        expanded[outgrows] = batch->report->expanded;
        gw_batch_free(batch);
        gw_map_destroy(map);
    }
    ck_assert_uint_lt(expanded[1], expanded[0] * 3 / 2);
}

static Suite *tiles_suite(void) {
    return make_suite("tiles",
                      TESTS(every_kind_of_vector_gives_the_same_answers,
                            costs_past_32_bits_are_exact_with_landmarks,
                            landmarks_save_visits_before_and_after_an_edit, landmarks_go_on_guiding,
                            landmarks_hold_when_occupied_cells_are_vacated,
                            landmarks_give_no_wrong_path_after_any_edit,
                            a_large_batch_takes_every_rule_and_a_limit,
                            a_large_batch_survives_short_lists_and_little_memory,
                            batches_that_outgrow_32_bits_go_on,
                            a_small_batch_that_outgrows_32_bits_goes_on),
                      NULL);
}

static Suite *threads_suite(void) {
    return make_suite("threads", TESTS(edits_during_queries_leave_their_landmarks_alone), NULL);
}

int main(int argc, char **argv) {
    static suite_maker *const suites[] = {tiles_suite, threads_suite};
    return run_suites(argc, argv, suites, COUNT_OF(suites));
}
