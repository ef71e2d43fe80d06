// The same path every time and, when asked, the same from every strategy and device.
#include "suites.h"

// Players on different releases stay in step only while this holds. It changes with the boards'
// dice too; the judge, which checks each of these paths, tells the two causes apart.
static const uint64_t CANONICAL_HASH = 0xAC69E1C0FED1CFC0U;

// FNV-1a, a number at a time.
static uint64_t mix(uint64_t hash, int32_t number) {
    return (hash ^ (uint32_t)number) * 0x100000001B3U;
}

static uint64_t mix_points(uint64_t hash, const gw_point *points, size_t count) {
    for (size_t i = 0; i < count; i++)
        hash = mix(mix(hash, points[i].x), points[i].y);
    return hash;
}

static uint64_t mix_random_path(uint64_t hash, test_board *board, const char *strategy) {
    gw_point goals[BOARD_GOALS];
    gw_query query = board_query(board, strategy);
    board_vary(board, &query, goals);
    query.flags |= GW_REPRODUCIBLE;
    gw_path *path = find_path(board, &query);
    expect_no_fault(judge_path(board, &query, path));
    hash = mix_points(mix(hash, (int32_t)path->outcome), path->cells, path->cell_count);
    hash = mix_points(hash, path->waypoints, path->waypoint_count);
    gw_path_free(path);
    return hash;
}

START_TEST(canonical_paths_have_the_stored_hash) {
    const gw_query named = {.strategy = strategy_at(_i)->name};
    if (uses_corners(&named))
        return;
    uint64_t hash = 0xCBF29CE484222325U;
    for (uint64_t seed = 0; seed < 12; seed++) {
        test_board board = board_for(_i, 38, 35, seed);
        for (int i = 0; i < 16; i++)
            hash = mix_random_path(hash, &board, named.strategy);
        board_free(&board);
    }
    ck_assert_msg(hash == CANONICAL_HASH, "%s: the hash is 0x%llX", named.strategy,
                  (unsigned long long)hash);
}
END_TEST

// From the goal, west comes before north-west; then only north-west is optimal.
START_TEST(the_canonical_path_has_no_staircase) {
    test_board board = board_drawn(test_engine(), "......\n......\n......\n");
    gw_query query = query_across(&board, strategy_at(_i)->name);
    query.flags = GW_REPRODUCIBLE;
    gw_path *path;
    expect_no_fault(judge_status(&board, &query, false, gw_find_path(board.map, &query, &path)));
    const gw_point turns[] = {{0, 0}, {2, 2}, {5, 2}};
    ck_assert(!path || same_points(path->waypoints, path->waypoint_count, turns, COUNT_OF(turns)));
    gw_path_free(path);
    board_free(&board);
}
END_TEST

// Unweighted ground is full of ties, which a parallel search must not leave to scheduling. Nor may
// an index that is built in between change the path.
START_TEST(a_named_strategy_repeats_itself) {
    for (int seed = 0; seed < trials_for(_i, 16); seed++) {
        test_board board = board_random(test_engine(), 100, 70, 1, 3 + (uint64_t)seed);
        gw_query query = board_query(&board, strategy_at(_i)->name);
        query.flags = strcmp(query.strategy, "auto") == 0 ? GW_REPRODUCIBLE : 0;
        gw_path *first = find_path(&board, &query);
        for (int run = 0; run < 4; run++) {
            gw_path *again = find_path(&board, &query);
            if (!same_points(first->cells, first->cell_count, again->cells, again->cell_count))
                expect_no_fault(describe_fault(&board, &query, "run %d took another path", run));
            gw_path_free(again);
            expect_ok(gw_map_prepare(board.map, &query, NULL));
        }
        gw_path_free(first);
        board_free(&board);
    }
}
END_TEST

// An edit drops the region labels, and later work brings them back. No path may depend on that.
START_TEST(labels_change_no_path_to_several_goals) {
    for (int seed = 0; seed < trials_for(_i, 40); seed++) {
        test_board board = board_for(_i, 40, 36, (uint64_t)seed);
        board_fill(&board, (gw_rect){34, 0, 6, 36}, 1);
        board_fill(&board, (gw_rect){35, 0, 1, 36}, 0);
        gw_query query = board_query(&board, strategy_at(_i)->name);
        query.flags = strcmp(query.strategy, "auto") == 0 ? GW_REPRODUCIBLE : 0;
        const gw_point goals[] = {query.goal, {38, board_roll(&board, 36)}};
        query.goals = goals;
        query.goal_count = COUNT_OF(goals);
        gw_path *before = find_path(&board, &query);
        expect_ok(gw_map_count_regions(board.map, NULL, &(size_t){0}));
        gw_path *after = find_path(&board, &query);
        ck_assert(same_points(before->cells, before->cell_count, after->cells, after->cell_count));
        gw_path_free(before);
        gw_path_free(after);
        board_free(&board);
    }
}
END_TEST

// All rows but the first are cut off. With them, enough share the goal to be served from a field.
START_TEST(labels_change_no_path_of_a_batch) {
    enum { ROWS = 64 };
    // With so many threads, the batch is too quick to be worth labels of its own.
    gw_engine *engine = make_cpu_engine(ROWS);
    test_board board = board_loaded(engine, "scatter:64");
    board_fill(&board, (gw_rect){0, 0, 64, 12}, 1);
    board_fill(&board, (gw_rect){0, 10, 64, 1}, 0);
    gw_query query = query_across(&board, "sequential");
    query.flags = GW_WAYPOINTS;
    gw_pair pairs[ROWS];
    for (int i = 0; i < ROWS; i++)
        pairs[i] = (gw_pair){{0, i ? 11 : 0}, {63, 9}};
    gw_batch *before = NULL, *after = NULL;
    expect_ok(gw_find_paths(board.map, &query, pairs, ROWS, &before));
    expect_ok(gw_map_count_regions(board.map, NULL, &(size_t){0}));
    expect_ok(gw_find_paths(board.map, &query, pairs, ROWS, &after));
    expect_no_fault(judge_batch(&board, &query, pairs, ROWS, after));
    ck_assert(
        same_points(before->waypoints, before->offsets[1], after->waypoints, after->offsets[1]));
    gw_batch_free(before);
    gw_batch_free(after);
    board_free(&board);
    gw_engine_destroy(engine);
}
END_TEST

Suite *lockstep_suite(void) {
    return make_suite("lockstep", TESTS(labels_change_no_path_of_a_batch),
                      TESTS(canonical_paths_have_the_stored_hash,
                            the_canonical_path_has_no_staircase, a_named_strategy_repeats_itself,
                            labels_change_no_path_to_several_goals));
}
