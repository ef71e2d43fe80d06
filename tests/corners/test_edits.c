// The corner indexes of maps that change: a repaired graph, the landmarks that it carries, and the
// hierarchies that are built between edits.
#include "test_edits.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef EMULATED
enum { MAPS = 4, ROUNDS = 3, PAIRS = 12, SIDE = 44 };
#else
enum { MAPS = 24, ROUNDS = 16, PAIRS = 24, SIDE = 100 };
#endif

typedef struct log_counts {
    int graphs, repairs, landmarks, hierarchies;
} log_counts;

static void count_builds(gw_log_level level, const char *message, void *context) {
    (void)level;
    log_counts *counts = context;
    counts->graphs += strstr(message, "built the graph") != NULL;
    counts->repairs += strstr(message, "repaired the graph") != NULL;
    counts->landmarks += strstr(message, "built the landmarks") != NULL;
    counts->hierarchies += strstr(message, "built the hierarchy") != NULL;
}

static gw_engine *counting_engine(size_t index_budget, log_counts *counts) {
    gw_engine_options options = test_engine_options();
    options.index_budget = index_budget;
    options.log = count_builds;
    options.context = counts;
    gw_engine *engine = NULL;
    or_die(gw_engine_create(&options, &engine));
    return engine;
}

static gw_query tested_query(void) {
    gw_query query = gw_default_query();
    query.strategy = testing_gpu() ? "corners" : "corners-cpu";
    query.flags = GW_WAYPOINTS;
    return query;
}

// The paths must be right, and be those that the CPU finds on a new map with only a graph.
static void expect_the_paths_of_a_new_map(test_board *board, gw_query query) {
    gw_pair *pairs = board_pairs(board, PAIRS);
    expect_no_fault(trial_pairs(board, &query, pairs, PAIRS));
    gw_batch *batch = NULL;
    or_die(gw_find_paths(board->map, &query, pairs, PAIRS, &batch));
    gw_map *fresh = NULL;
    or_die(gw_map_create(test_engine(), board->width, board->height, board->weights, &fresh));
    query.strategy = "corners-cpu";
    for (size_t i = 0; i < PAIRS; i++) {
        query.start = pairs[i].start;
        query.goal = pairs[i].goal;
        gw_path *path = NULL;
        or_die(gw_find_path(fresh, &query, &path));
        ck_assert_uint_eq(batch->offsets[i + 1] - batch->offsets[i], path->waypoint_count);
        if (path->waypoint_count)
            ck_assert_mem_eq(batch->waypoints + batch->offsets[i], path->waypoints,
                             path->waypoint_count * sizeof(gw_point));
        gw_path_free(path);
    }
    gw_map_destroy(fresh);
    gw_batch_free(batch);
    free(pairs);
}

static void expect_the_nearest_goal(test_board *board, gw_query query) {
    gw_point goals[BOARD_GOALS];
    for (size_t i = 0; i < BOARD_GOALS; i++)
        goals[i] = board_point(board);
    query.start = board_point(board);
    query.goals = goals;
    query.goal_count = BOARD_GOALS;
    query.flags = 0;
    expect_no_fault(trial_stepped(board, &query));
}

static gw_rect random_rect(test_board *board, int32_t width, int32_t height) {
    return (gw_rect){board_roll(board, board->width - width + 1),
                     board_roll(board, board->height - height + 1), width, height};
}

// Doors, buildings, long walls and long gaps, and weights that come and go between two queries.
static void edit_somehow(test_board *board) {
    const uint8_t weight = (uint8_t)board_roll(board, 2);
    switch (board_roll(board, 6)) {
    case 0:
        board_fill(board, random_rect(board, 1, 1), weight);
        break;
    case 1:
        board_fill(board, random_rect(board, 1 + board_roll(board, board->width), 1), weight);
        break;
    case 2:
        board_fill(board, random_rect(board, 1, 1 + board_roll(board, board->height)), weight);
        break;
    case 3: {
        const gw_rect rect =
            random_rect(board, 1 + board_roll(board, 16), 1 + board_roll(board, 16));
        size_t regions = 0;
        board_fill(board, rect, 3);
        or_die(gw_map_count_regions(board->map, NULL, &regions));
        board_fill(board, rect, weight);
        break;
    }
    default:
        board_edit(board);
    }
}

// Slanted walls give many corners, and many paths of equal cost.
static void add_slanted_walls(test_board *board) {
    for (int wall = 0; wall < SIDE / 10; wall++) {
        const gw_point from = board_point(board);
        const int32_t across = board_roll(board, 17) - 8;
        const int32_t down = board_roll(board, 17) - 8;
        for (int32_t step = 0; step < 40; step++) {
            const gw_rect rect = {from.x + step * across / 8, from.y + step * down / 8, 2, 2};
            if (rect.x >= 0 && rect.y >= 0 && rect.x + 2 <= board->width &&
                rect.y + 2 <= board->height)
                board_fill(board, rect, 0);
        }
    }
}

static test_board varied_board(gw_engine *engine, uint64_t seed) {
    if (seed % 8 == 2) {
        char source[32];
        snprintf(source, sizeof source, "maze:%d:%d", SIDE + 1, (int)seed);
        return board_loaded(engine, source);
    }
    // A side that is a multiple of 32 has no padding.
    test_board board = board_random(engine, seed % 3 ? SIDE : SIDE / 32 * 32,
                                    seed % 5 ? SIDE - 7 : SIDE / 32 * 32, 1, seed);
    if (seed % 2)
        add_slanted_walls(&board);
    return board;
}

// A budget that is just too small for the board's full table.
static size_t budget_for_hierarchy(uint64_t seed) {
    gw_engine_options options = test_engine_options();
    options.device = GW_DEVICE_CPU;
    gw_engine *engine = NULL;
    or_die(gw_engine_create(&options, &engine));
    test_board board = varied_board(engine, seed);
    size_t bytes = 0;
    or_die(gw_map_prepare(board.map, NULL, &bytes));
    board_free(&board);
    gw_engine_destroy(engine);
    return bytes / (bytes > (4 << 20) ? 4 : 1) * 7 / 8 + (16 << 10);
}

START_TEST(any_edit_leaves_the_paths_of_a_new_map) {
    log_counts counts = {0};
    for (uint64_t seed = 0; seed < MAPS; seed++) {
        gw_engine *engine = counting_engine(budget_for_hierarchy(seed) + (SIDE << 8), &counts);
        test_board board = varied_board(engine, seed);
        gw_query query = tested_query();
        query.agent_size = seed % 8 == 7 ? 2 : 1;
        for (int round = 0; round < ROUNDS; round++) {
            if (round % 8 == 0)
                or_die(gw_map_prepare(board.map, &query, NULL));
            expect_the_paths_of_a_new_map(&board, query);
            expect_the_nearest_goal(&board, query);
            // A search in flight holds the layer, so the edit's is a copy.
            gw_search *search = NULL;
            if (round % 3 == 0)
                or_die(gw_search_begin(board.map, &query, &search));
            for (int edits = 1 + board_roll(&board, 3); edits > 0; edits--)
                edit_somehow(&board);
            if (search)
                expect_the_nearest_goal(&board, query);
            gw_search_free(search);
        }
        board_free(&board);
        gw_engine_destroy(engine);
    }
    ck_assert_int_gt(counts.hierarchies, MAPS / 4);
    ck_assert(testing_gpu() || counts.repairs > MAPS * ROUNDS / 2);
}

static uint64_t corners_expanded(test_board *board) {
    const gw_query query = query_between("corners-cpu", (gw_point){3, 3}, (gw_point){250, 200});
    gw_search *search = NULL;
    gw_path *path = NULL;
    bool done = false;
    or_die(gw_search_begin(board->map, &query, &search));
    or_die(gw_search_advance(search, 1 << 30, 0, &done));
    or_die(gw_search_finish(search, &path));
    const uint64_t expanded = path->report->expanded;
    gw_path_free(path);
    gw_search_free(search);
    return expanded;
}

START_TEST(the_graph_and_its_landmarks_are_built_once_however_many_edits_follow) {
    log_counts counts = {0};
    gw_engine *engine = counting_engine(0, &counts);
    test_board board = board_loaded(engine, "rooms:256");
    const uint64_t unguided = corners_expanded(&board);
    const gw_query query = query_across(&board, "corners-cpu");
    or_die(gw_map_prepare(board.map, &query, NULL));
    for (int round = 0; round < 20; round++) {
        board_fill(&board, (gw_rect){100, 100, 3, 3}, (uint8_t)(round % 2));
        ck_assert_uint_lt(corners_expanded(&board), unguided * 3 / 4);
    }
    ck_assert_int_eq(counts.graphs, 1);
    ck_assert_int_eq(counts.landmarks, 1);
    ck_assert_int_eq(counts.repairs, 20);
    board_free(&board);
    gw_engine_destroy(engine);
}

Suite *edits_suite(void) {
    return make_suite("edits",
                      TESTS(any_edit_leaves_the_paths_of_a_new_map,
                            the_graph_and_its_landmarks_are_built_once_however_many_edits_follow),
                      NULL);
}
