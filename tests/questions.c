// What a map can say without a search: regions, reachability, line of sight, and whether a path
// still holds.
#include "suites.h"

#include <math.h>
#include <stdlib.h>

typedef void question(test_board *board, const gw_query *query, const reference_map *map);

// Under each rule and two sizes, before and after edits.
static void ask_on_random_maps(question *ask) {
    for (int32_t seed = 0; seed < 24; seed++) {
        test_board board =
            board_random(test_engine(), 1 + seed * 31 % 70, 1 + seed * 13 % 37, 3, (uint64_t)seed);
        for (int turn = 0; turn < 16; turn++) {
            gw_query query = gw_default_query();
            query.moves = (gw_moves)(turn / 2 % 4);
            query.agent_size = 1 + turn / 8;
            reference_map map = board_reference(&board, &query);
            ask(&board, &query, &map);
            reference_map_free(&map);
            board_edit(&board);
        }
        board_free(&board);
    }
}

static void ask_for_regions(test_board *board, const gw_query *query, const reference_map *map) {
    const size_t area = (size_t)map->width * (size_t)map->height;
    bool *seen = reference_allocate(area, sizeof *seen);
    size_t expected = 0;
    for (size_t i = 0; i < area; i++) {
        if (map->weights[i] != 0 && !seen[i]) {
            const gw_point cell = {(int32_t)i % map->width, (int32_t)i / map->width};
            uint64_t *units = reference_flood(map, &cell, 1, false);
            for (size_t j = i; j < area; j++)
                seen[j] = seen[j] || units[j] != REFERENCE_UNREACHED;
            free(units);
            expected++;
        }
    }
    free(seen);
    size_t regions;
    expect_ok(gw_map_count_regions(board->map, query, &regions));
    if (regions != expected)
        expect_no_fault(describe_fault(board, query, "%zu regions, not %zu", regions, expected));
}

START_TEST(regions_are_counted) {
    ask_on_random_maps(ask_for_regions);
}
END_TEST

static void ask_if_reachable(test_board *board, const gw_query *query, const reference_map *map) {
    gw_query ends = *query;
    ends.start = board_point(board);
    uint64_t *units = reference_flood(map, &ends.start, 1, false);
    for (int i = 0; i < 50; i++) {
        bool reachable;
        ends.goal = board_point(board);
        expect_ok(gw_map_reachable(board->map, query, ends.start, ends.goal, &reachable));
        if (reachable != (units[reference_index(map, ends.goal)] != REFERENCE_UNREACHED))
            expect_no_fault(describe_fault(board, &ends, "reachable is wrongly %d", reachable));
    }
    free(units);
}

START_TEST(reachability_is_exact) {
    ask_on_random_maps(ask_if_reachable);
}
END_TEST

static void ask_for_sight(test_board *board, const gw_query *query, const reference_map *map) {
    for (int i = 0; i < 300; i++) {
        bool clear;
        gw_query ends = *query;
        ends.start = board_point(board);
        ends.goal = board_point(board);
        // Short lines are clear more often, and meet more corners.
        ends.goal.x = ends.start.x + (ends.goal.x - ends.start.x) / (1 + i % 5);
        ends.goal.y = ends.start.y + (ends.goal.y - ends.start.y) / (1 + i % 3);
        expect_ok(gw_map_line_of_sight(board->map, query, ends.start, ends.goal, &clear));
        if (clear != (isfinite(reference_line_cost(map, ends.start, ends.goal)) != 0))
            expect_no_fault(describe_fault(board, &ends, "clear is wrongly %d", clear));
    }
}

START_TEST(line_of_sight_is_exact) {
    ask_on_random_maps(ask_for_sight);
}
END_TEST

// The line passes exactly through the corner that the cells 1,1 and 2,0 share.
START_TEST(a_line_through_a_corner_follows_the_rule) {
    static const bool clear_past[][4] = {
        {true, true, true, true}, {false, true, true, false}, {false, false, true, false}};
    static const char *const walls[] = {"....\n....\n", "..#.\n....\n", "..#.\n.#..\n"};
    for (size_t i = 0; i < COUNT_OF(walls); i++) {
        test_board board = board_drawn(test_engine(), walls[i]);
        gw_query query = query_across(&board, NULL);
        for (; query.moves <= GW_MOVES_FOUR; query.moves++) {
            bool clear;
            expect_ok(gw_map_line_of_sight(board.map, &query, query.start, query.goal, &clear));
            ck_assert_int_eq(clear, clear_past[i][query.moves]);
        }
        board_free(&board);
    }
}
END_TEST

static void expect_walkable(const test_board *board, const gw_query *query, const gw_point *points,
                            size_t count) {
    reference_map map = board_reference(board, query);
    size_t expected = 0;
    double cost;
    while (expected < count && !reference_walk_smooth(&map, points, expected + 1, &cost))
        expected++;
    reference_map_free(&map);
    size_t walkable;
    expect_ok(gw_map_check_path(board->map, query, points, count, &walkable));
    if (walkable != expected)
        expect_no_fault(describe_fault(board, query, "%zu walkable, not %zu", walkable, expected));
}

static void ask_about_a_path(test_board *board, const gw_query *query, const reference_map *map) {
    (void)map;
    gw_query ends = *query;
    ends.start = board_point(board);
    ends.goal = board_point(board);
    ends.flags = board_roll(board, 2) ? GW_SMOOTH : 0;
    gw_path *path = find_path(board, &ends);
    for (int edits = 0; edits < 3; edits++) {
        expect_walkable(board, &ends, path->cells, path->cell_count);
        expect_walkable(board, &ends, path->waypoints, path->waypoint_count);
        board_edit(board);
    }
    gw_path_free(path);
}

START_TEST(a_path_is_walkable_up_to_a_new_wall) {
    ask_on_random_maps(ask_about_a_path);
}
END_TEST

// Some starts are occupied, so the answers come from several layers.
static void ask_about_many(test_board *board, const gw_query *query, const reference_map *map) {
    enum { PAIRS = 60, OCCUPIED = 6 };
    gw_pair *pairs = board_pairs(board, PAIRS);
    gw_point occupied[OCCUPIED];
    for (size_t i = 0; i < OCCUPIED; i++)
        occupied[i] = pairs[i * i].start;
    gw_query rules = *query;
    rules.occupied = occupied;
    rules.occupied_count = board_roll(board, 2) ? OCCUPIED : 0;
    bool reachable[PAIRS], clear[PAIRS], alone;
    expect_ok(gw_map_reachable_pairs(board->map, &rules, pairs, PAIRS, reachable));
    expect_ok(gw_map_lines_of_sight(board->map, &rules, pairs, PAIRS, clear));
    for (size_t i = 0; i < PAIRS; i++) {
        expect_ok(gw_map_reachable(board->map, &rules, pairs[i].start, pairs[i].goal, &alone));
        ck_assert(reachable[i] == alone);
        expect_ok(gw_map_line_of_sight(board->map, &rules, pairs[i].start, pairs[i].goal, &alone));
        ck_assert(clear[i] == alone);
    }
    const size_t area = (size_t)map->width * (size_t)map->height;
    uint32_t *regions = reference_allocate(area, sizeof *regions);
    uint64_t *units = reference_flood(map, &pairs->start, 1, false);
    expect_ok(gw_map_regions(board->map, query, NULL, area, regions));
    size_t first = 0;
    while (first < area && units[first] == REFERENCE_UNREACHED)
        first++;
    bool right = true;
    for (size_t i = 0; i < area; i++)
        right = right && (regions[i] == first) == (units[i] != REFERENCE_UNREACHED) &&
                (regions[i] == GW_NO_REGION) == (map->weights[i] == 0);
    ck_assert(right);
    expect_status(gw_map_regions(board->map, query, NULL, area + 1, regions), GW_BAD_ARGUMENT,
                  "fewer");
    free(units);
    free(regions);
    free(pairs);
}

START_TEST(many_questions_may_be_asked_at_once) {
    ask_on_random_maps(ask_about_many);
}
END_TEST

START_TEST(blocked_cells_move_to_the_nearest_open_ones) {
    test_board board = board_drawn(test_engine(), "..##\n####\n###.\n");
    gw_point cells[] = {{0, 0}, {2, 0}, {3, 1}, {1, 0}};
    const gw_point moved[] = {{0, 0}, {0, 0}, {3, 2}, {0, 0}};
    gw_query query = gw_default_query();
    query.occupied = &(gw_point){1, 0};
    query.occupied_count = 1;
    expect_ok(gw_map_move_to_open(board.map, &query, cells, COUNT_OF(cells)));
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        ck_assert(same_point(cells[i], moved[i]));
    expect_status(gw_map_move_to_open(board.map, NULL, &(gw_point){4, 0}, 1), GW_BAD_ARGUMENT,
                  "4,0");
    board_free(&board);
}
END_TEST

Suite *questions_suite(void) {
    return make_suite(
        "questions",
        TESTS(regions_are_counted, reachability_is_exact, line_of_sight_is_exact,
              a_line_through_a_corner_follows_the_rule, a_path_is_walkable_up_to_a_new_wall,
              many_questions_may_be_asked_at_once, blocked_cells_move_to_the_nearest_open_ones),
        NULL);
}
