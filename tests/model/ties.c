// With equal diagonals and on hexes, ways across open ground keep to the straight line.
#include "harness.h"
#include "suites.h"

#include <math.h>
#include <stdlib.h>

static const gw_moves RULES[] = {GW_MOVES_NO_CORNERS,      GW_MOVES_ALL,
                                 GW_MOVES_HEX_ODD_ROWS,    GW_MOVES_HEX_EVEN_ROWS,
                                 GW_MOVES_HEX_ODD_COLUMNS, GW_MOVES_HEX_EVEN_COLUMNS};

typedef struct place {
    double x, y;
} place;

static place centre(gw_moves rule, gw_point cell) {
    const bool even = rule == GW_MOVES_HEX_EVEN_ROWS || rule == GW_MOVES_HEX_EVEN_COLUMNS;
    if (rule == GW_MOVES_HEX_ODD_ROWS || rule == GW_MOVES_HEX_EVEN_ROWS)
        return (place){cell.x + (cell.y % 2 != even) / 2.0, cell.y * sqrt(0.75)};
    if (rule == GW_MOVES_HEX_ODD_COLUMNS || rule == GW_MOVES_HEX_EVEN_COLUMNS)
        return (place){cell.x * sqrt(0.75), cell.y + (cell.x % 2 != even) / 2.0};
    return (place){cell.x, cell.y};
}

// How far some points stray from the line between the first and the last.
static double straying(gw_moves rule, const gw_point *points, size_t count) {
    const place a = centre(rule, points[0]), b = centre(rule, points[count - 1]);
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        const place at = centre(rule, points[i]);
        most = fmax(most, fabs((at.x - a.x) * (b.y - a.y) - (at.y - a.y) * (b.x - a.x)));
    }
    return most / fmax(hypot(b.x - a.x, b.y - a.y), 1);
}

static gw_map *open_map(int32_t width, int32_t height) {
    gw_map *map = NULL;
    expect_ok(gw_map_create(test_engine(), width, height, NULL, &map));
    return map;
}

static gw_query tied_query(int strategy, gw_moves rule, gw_pair pair) {
    gw_query query = query_between(strategy_at(strategy)->name, pair.start, pair.goal);
    query.moves = rule;
    query.flags = GW_EQUAL_DIAGONALS | GW_WAYPOINTS;
    return query;
}

static gw_path *path_of(gw_map *map, const gw_query *query, bool by_field) {
    gw_path *path = NULL;
    gw_field *field = NULL;
    if (by_field)
        expect_ok(gw_build_field(map, query, &field));
    expect_ok(by_field ? gw_field_path(field, query->start, &path)
                       : gw_find_path(map, query, &path));
    gw_field_free(field);
    ck_assert(path->outcome == GW_FOUND);
    return path;
}

static void expect_straight(gw_path *path, gw_moves rule, double most) {
    ck_assert_double_le(straying(rule, path->cells, path->cell_count), most);
    gw_path_free(path);
}

START_TEST(the_reported_vee_and_elbow_are_straight) {
    if (!serves_the_model(_i))
        return;
    gw_map *square = open_map(9, 9), *hexes = open_map(13, 8);
    const gw_query vee = tied_query(_i, GW_MOVES_NO_CORNERS, (gw_pair){{0, 4}, {8, 4}});
    const gw_query elbow = tied_query(_i, GW_MOVES_HEX_ODD_COLUMNS, (gw_pair){{0, 2}, {12, 5}});
    for (int by_field = 0; by_field <= 1; by_field++) {
        expect_straight(path_of(square, &vee, by_field), vee.moves, 0);
        expect_straight(path_of(hexes, &elbow, by_field), elbow.moves, 1);
    }
    gw_map_destroy(square);
    gw_map_destroy(hexes);
}

// A field has one direction in each cell for all who pass, so its ways cannot be as straight.
START_TEST(ways_in_every_direction_are_straight) {
    enum { WIDTH = 70, HEIGHT = 45, STARTS = 2 * (WIDTH + HEIGHT) / 5 };
    static const gw_point goals[] = {{0, 0}, {WIDTH - 1, 20}, {31, 23}};
    if (!serves_the_model(_i))
        return;
    gw_map *map = open_map(WIDTH, HEIGHT);
    for (size_t trial = 0; trial < COUNT_OF(RULES); trial++) {
        const gw_moves rule = RULES[trial];
        gw_pair pairs[STARTS];
        for (int i = 0; i < STARTS; i++) {
            const int along = i / 2 * 5, far = i % 2;
            pairs[i].start = along < WIDTH ? (gw_point){along, far * (HEIGHT - 1)}
                                           : (gw_point){far * (WIDTH - 1), along - WIDTH};
            pairs[i].goal = goals[trial % COUNT_OF(goals)];
        }
        gw_query query = tied_query(_i, rule, pairs[trial + 7]);
        expect_straight(path_of(map, &query, false), rule, 0.5 + 1e-9);
        gw_batch *batch = NULL;
        gw_field *field = NULL;
        expect_ok(gw_find_paths(map, &query, pairs, STARTS, &batch));
        query.flags |= trial % 2 ? GW_OUTWARD | GW_FLOAT_COSTS : 0;
        expect_ok(gw_build_field(map, &query, &field));
        for (size_t i = 0; i < STARTS; i++) {
            gw_path *path = NULL;
            expect_ok(gw_batch_path(batch, i, &path));
            ck_assert_double_eq(path->cost, (double)path->cell_count - 1);
            expect_straight(path, rule, 0.5 + 1e-9);
            expect_ok(gw_field_path(field, pairs[i].start, &path));
            ck_assert_double_eq(batch->costs[i], (double)path->cell_count - 1);
            expect_straight(path, rule, 2);
        }
        gw_batch_free(batch);
        gw_field_free(field);
    }
    gw_map_destroy(map);
}

START_TEST(stacks_are_straight) {
    enum { SIDE = 20, ITEMS = 16, ROW = 9 };
    static uint8_t weights[ITEMS][SIDE][SIDE], directions[ITEMS][SIDE][SIDE];
    if (!serves_the_model(_i))
        return;
    memset(weights, 3, sizeof weights);
    gw_stack stack = gw_default_stack();
    stack.engine = test_engine();
    stack.weights = weights;
    stack.width = stack.height = SIDE;
    gw_pair pairs[ITEMS];
    gw_point goals[ITEMS];
    for (int i = 0; i < ITEMS; i++) {
        goals[i] = (gw_point){SIDE - 1, ROW};
        pairs[i] = (gw_pair){{0, i}, goals[i]};
    }
    const gw_query query = tied_query(_i, GW_MOVES_ALL, pairs[0]);
    gw_batch *batch = NULL;
    expect_ok(gw_stack_paths(&stack, &query, pairs, ITEMS, &batch));
    expect_ok(gw_stack_fields(&stack, &query, goals, 1, ITEMS, NULL, directions[0][0], NULL));
    for (size_t i = 0; i < ITEMS; i++) {
        gw_path *path = NULL;
        expect_ok(gw_batch_path(batch, i, &path));
        expect_straight(path, query.moves, 0.5);
        ck_assert_int_eq(directions[i][ROW][i], 2);
    }
    gw_batch_free(batch);
}

START_TEST(ways_are_straight_on_both_sides_of_a_door) {
    enum { WIDTH = 90, HEIGHT = 60, WALL = 50, DOOR = 40 };
    if (!serves_the_model(_i))
        return;
    gw_map *map = open_map(WIDTH, HEIGHT);
    expect_ok(gw_map_fill(map, (gw_rect){WALL, 0, 1, HEIGHT}, 0));
    expect_ok(gw_map_fill(map, (gw_rect){WALL, DOOR, 1, 1}, 1));
    for (size_t trial = 0; trial < 2 * COUNT_OF(RULES); trial++) {
        const gw_query query = tied_query(_i, RULES[trial / 2], (gw_pair){{3, 25}, {87, 30}});
        gw_path *path = path_of(map, &query, trial % 2);
        size_t door = 0;
        while (path->cells[door].x != WALL)
            door++;
        ck_assert_double_le(straying(query.moves, path->cells, door + 1), 3);
        ck_assert_double_le(straying(query.moves, path->cells + door, path->cell_count - door), 3);
        gw_path_free(path);
    }
    gw_map_destroy(map);
}

START_TEST(a_path_among_pillars_keeps_near_its_line) {
    enum { SIDE = 101 };
    if (!serves_the_model(_i))
        return;
    gw_map *map = open_map(SIDE, SIDE);
    for (int32_t y = 1; y < SIDE; y += 7)
        for (int32_t x = 4 + y % 5; x < SIDE - 4; x += 9)
            expect_ok(gw_map_fill(map, (gw_rect){x, y, 1, 1}, 0));
    const gw_query query = tied_query(_i, GW_MOVES_NO_CORNERS, (gw_pair){{0, 50}, {SIDE - 1, 50}});
    expect_straight(path_of(map, &query, false), query.moves, 2);
    gw_map_destroy(map);
}

Suite *model_ties_suite(void) {
    return make_suite("ties", NULL,
                      TESTS(the_reported_vee_and_elbow_are_straight,
                            ways_in_every_direction_are_straight, stacks_are_straight,
                            ways_are_straight_on_both_sides_of_a_door,
                            a_path_among_pillars_keeps_near_its_line));
}
