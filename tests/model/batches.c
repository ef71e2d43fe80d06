// Batches whose rows need more than one plain search each.
#include "harness.h"
#include "suites.h"

#include <math.h>
#include <stdlib.h>

// The canonical path depends on nothing else, so each row must be just what a single query gives.
static void expect_rows_as_paths(const test_board *board, gw_query query, const gw_pair *pairs,
                                 size_t count) {
    gw_batch *batch = NULL;
    expect_ok(gw_find_paths(board->map, &query, pairs, count, &batch));
    query.strategy = "sequential";
    for (size_t i = 0; i < count; i++) {
        if (pairs[i].goal.x < 0) {
            ck_assert_int_eq(batch->outcomes[i], GW_OUTSIDE_MAP);
            continue;
        }
        query.start = pairs[i].start;
        query.goal = pairs[i].goal;
        gw_path *path = NULL;
        expect_ok(gw_find_path(board->map, &query, &path));
        ck_assert_int_eq(batch->outcomes[i], path->outcome);
        ck_assert(batch->costs[i] == path->cost || fabs(batch->costs[i] / path->cost - 1) < 1e-5);
        if (batch->offsets) {
            ck_assert_uint_eq(batch->offsets[i + 1] - batch->offsets[i], path->waypoint_count);
            ck_assert(!memcmp(batch->waypoints + batch->offsets[i], path->waypoints,
                              path->waypoint_count * sizeof(gw_point)));
        }
        gw_path_free(path);
    }
    gw_batch_free(batch);
}

// The paths are long, and the map large, so that rows share their layers. Some goals are occupied.
START_TEST(units_that_occupy_their_starts_get_their_own_paths) {
    enum { UNITS = 40 };
    static const uint64_t flags[] = {0, GW_SMOOTH | GW_MOVE_BLOCKED_START,
                                     GW_WAYPOINTS | GW_ALLOW_PARTIAL,
                                     GW_WAYPOINTS | GW_EQUAL_DIAGONALS, GW_WAYPOINTS | GW_WALK_OUT};
    gw_query query = query_between(strategy_at(_i)->name, (gw_point){0, 0}, (gw_point){0, 0});
    if (!serves_the_model(_i))
        return;
    test_board board = board_loaded(test_engine(), "terrain:200");
    gw_pair *pairs = board_pairs(&board, UNITS);
    gw_point units[UNITS];
    for (int32_t i = 0; i < UNITS; i++) {
        units[i] = pairs[i].start =
            i % 2 ? pairs[i].start : (gw_point){20 + i / 2 % 5, 30 + i / 10};
        pairs[i].goal = i % 7 == 6 ? units[i - 3] : pairs[i].goal;
    }
    query.occupied = units;
    query.occupied_count = UNITS;
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        query.flags = flags[i] | GW_REPRODUCIBLE;
        query.within = i == 3 ? 2.5 : 0;
        expect_rows_as_paths(&board, query, pairs, UNITS);
    }
    free(pairs);
    board_free(&board);
}

// There are rows enough for the GPU to give a warp to each. Some goals are walls, some are walled
// in, and one is off the map.
START_TEST(goals_may_be_out_of_the_way) {
#ifdef EMULATED
    enum { ROWS = 30 };
#else
    enum { ROWS = 1200 };
#endif
    static const struct {
        uint64_t flags;
        double within;
    } trials[] = {{GW_WAYPOINTS, 3.2},
                  {GW_ALLOW_PARTIAL, 1},
                  {GW_SMOOTH | GW_ALLOW_PARTIAL | GW_MOVE_BLOCKED_START, 0},
                  {GW_ALLOW_PARTIAL, 0}};
    if (!serves_the_model(_i))
        return;
    test_board board = board_loaded(test_engine(), "terrain:64");
    board_fill(&board, (gw_rect){20, 20, 13, 13}, 0);
    board_fill(&board, (gw_rect){25, 25, 2, 3}, 1);
    gw_pair *pairs = board_pairs(&board, ROWS);
    for (int32_t i = 0; i < ROWS; i += 3)
        pairs[i].goal = (gw_point){20 + i % 13, 20 + i / 3 % 11};
    pairs[1].goal.x = -1;
    gw_query query = query_between(strategy_at(_i)->name, (gw_point){0, 0}, (gw_point){0, 0});
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        query.flags = trials[i].flags | GW_REPRODUCIBLE;
        query.within = trials[i].within;
        expect_rows_as_paths(&board, query, pairs, ROWS);
    }
    free(pairs);
    board_free(&board);
}

Suite *model_batches_suite(void) {
    return make_suite(
        "batches", NULL,
        TESTS(units_that_occupy_their_starts_get_their_own_paths, goals_may_be_out_of_the_way));
}
