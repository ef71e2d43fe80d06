// Headings, by marching units down them and by mirroring their maps.
#include "fields.h"
#include "suites.h"

#include <math.h>
#include <stdlib.h>

enum { UNITS = 24 };

static gw_vector heading_at(const gw_field *field, gw_vector point) {
    gw_vector heading;
    expect_ok(gw_field_headings(field, &point, 1, &heading));
    return heading;
}

static bool is_zero(gw_vector heading) {
    return heading.x == 0 && heading.y == 0;
}

static gw_point cell_of(gw_vector point) {
    return (gw_point){(int)floor(point.x + 0.5), (int)floor(point.y + 0.5)};
}

static float wrapped(float at, int side) {
    at += at < -0.5F ? (float)side : 0;
    return at >= (float)side - 0.5F ? at - (float)side : at;
}

// A unit on the border of two cells may count as in either.
static bool is_on_border(gw_vector point) {
    const gw_point cell = cell_of(point);
    return fabsf(point.x - (float)cell.x) > 0.4999F || fabsf(point.y - (float)cell.y) > 0.4999F;
}

// ---- Marching

// `whole` is the same field with all its arrays. Each change of cell must be a legal step to a
// cheaper one, and the unit must come to rest where the way ends or goes on by a link.
static void march(world *own, const graph *arcs, const gw_field *field, const gw_field *whole,
                  bool outward) {
    const float pace = (float[]){0.5F, 0.25F, 0.1F, 0.37F}[below(own, 4)];
    gw_point cell = random_cell(own);
    gw_vector at = {(float)cell.x, (float)cell.y};
    if (one_in(own, 2))
        at = (gw_vector){at.x + 0.98F * (float)(fraction(own) - 0.5),
                         at.y + 0.98F * (float)(fraction(own) - 0.5)};
    int steps_in_cell = 0, cells_passed = 0;
    for (gw_vector heading; !is_zero(heading = heading_at(field, at));) {
        const bool was_on_border = is_on_border(at);
        expect(own, was_on_border || isfinite(whole->costs[index_of(arcs, cell)]));
        expect(own, fabsf(hypotf(heading.x, heading.y) - 1) < 1e-6F);
        expect(own, (float)++steps_in_cell * pace < 4);
        at = (gw_vector){at.x + pace * heading.x, at.y + pace * heading.y};
        at.x = arcs->rules.wrap & GW_WRAP_X ? wrapped(at.x, field->width) : at.x;
        at.y = arcs->rules.wrap & GW_WRAP_Y ? wrapped(at.y, field->height) : at.y;
        const gw_point next = cell_of(at);
        expect(own, next.x >= 0 && next.x < field->width && next.y >= 0 && next.y < field->height);
        if (index_of(arcs, next) == index_of(arcs, cell))
            continue;
        const double step = outward ? arc_cost(arcs, next, cell) : arc_cost(arcs, cell, next);
        expect(own, was_on_border || is_on_border(at) ||
                        (isfinite(step) &&
                         whole->costs[index_of(arcs, next)] < whole->costs[index_of(arcs, cell)]));
        expect(own, ++cells_passed < 2 * arcs->cells);
        cell = next;
        steps_in_cell = 0;
    }
    expect(own, is_on_border(at) || whole->directions[index_of(arcs, cell)] >= GW_LINK_DIRECTION);
}

static void try_marching(world *own) {
    static const uint64_t forms[] = {0, 0, GW_FLOAT_COSTS, GW_NO_COSTS, GW_NO_DIRECTIONS};
    if (own->seed % 3 == 2)
        turn_to_any_angle(own);
    gw_query query = field_query(own);
    gw_field *whole = NULL, *field = NULL;
    expect_ok(gw_build_field(own->map, &query, &whole));
    query.flags |= forms[below(own, COUNT_OF(forms))] | (one_in(own, 3) ? GW_CROP_FIELD : 0);
    expect_ok(gw_build_field(own->map, &query, &field));
    graph arcs = graph_of_field(own, &query);
    for (int i = 0; i < UNITS; i++)
        march(own, &arcs, field, whole, query.flags & GW_OUTWARD);
    free_graph(&arcs);
    gw_field_free(field);
    gw_field_free(whole);
}

START_TEST(units_arrive_by_legal_steps) {
    if (strcmp(strategy_at(_i)->name, "auto") == 0)
        try_worlds(_i, 800000, try_marching);
}

// ---- Mirrors

enum { WIDE = 38, HIGH = 26 };

static gw_field *field_on(const uint8_t *weights, int width, int height, gw_query query) {
    gw_map *map = NULL;
    gw_field *field = NULL;
    expect_ok(gw_map_create(test_engine(), width, height, weights, &map));
    expect_ok(gw_build_field(map, &query, &field));
    gw_map_destroy(map);
    return field;
}

static void try_mirror(world *own, uint64_t flags) {
    const bool across = one_in(own, 2);
    const int heaviest = (int[]){1, 3, 40}[below(own, 3)], walls = below(own, 30);
    uint8_t weights[HIGH][WIDE], mirrored[HIGH][WIDE];
    for (int y = 0; y < HIGH; y++)
        for (int x = 0; x < WIDE; x++)
            weights[y][x] = mirrored[across ? y : HIGH - 1 - y][across ? WIDE - 1 - x : x] =
                (uint8_t)(below(own, 100) < walls ? 0 : 1 + below(own, heaviest));
    gw_query query = gw_default_query();
    query.flags = flags;
    query.moves = (gw_moves)below(own, flags & GW_ANY_ANGLE ? 3 : 4);
    query.goal = (gw_point){below(own, WIDE), below(own, HIGH)};
    gw_field *field = field_on(&weights[0][0], WIDE, HIGH, query);
    query.goal = across ? (gw_point){WIDE - 1 - query.goal.x, query.goal.y}
                        : (gw_point){query.goal.x, HIGH - 1 - query.goal.y};
    gw_field *other = field_on(&mirrored[0][0], WIDE, HIGH, query);
    for (int i = 0; i < 2000; i++) {
        const int parts = i % 2 ? 64 : 1;
        const gw_vector at = {(float)below(own, parts * WIDE) / (float)parts,
                              (float)below(own, parts * HIGH) / (float)parts};
        // Such a point is its own mirror image, and lies between two cells.
        if (across ? 2 * at.x == WIDE - 1 : 2 * at.y == HIGH - 1)
            continue;
        const gw_vector a = heading_at(field, at);
        const gw_vector b = heading_at(other, across ? (gw_vector){WIDE - 1 - at.x, at.y}
                                                     : (gw_vector){at.x, HIGH - 1 - at.y});
        expect(own, hypotf(a.x - (across ? -b.x : b.x), a.y - (across ? b.y : -b.y)) < 1e-5F);
    }
    gw_field_free(field);
    gw_field_free(other);
}

START_TEST(a_mirrored_map_gives_mirrored_headings) {
    static const uint64_t flags[] = {0,
                                     GW_MEAN_STEP,
                                     GW_EQUAL_DIAGONALS,
                                     GW_FLOAT_COSTS,
                                     GW_ANY_ANGLE,
                                     GW_ANY_ANGLE | GW_MEAN_STEP | GW_FLOAT_COSTS};
    for (uint64_t seed = 0; seed < 90; seed++)
        try_mirror(&(world){.seed = seed, .state = seed, .rules = {.strategy = "auto"}},
                   flags[seed % COUNT_OF(flags)]);
}

// ---- Known answers

// The worst error in degrees, over points that are at least 20 cells from the goal.
static double worst_on_open_ground(gw_point goal, uint64_t flags) {
    enum { SIDE = 150, POINTS = 60000 };
    world own = {.rules = {.strategy = "auto"}};
    gw_query query = gw_default_query();
    query.flags = GW_ANY_ANGLE | flags;
    query.goal = goal;
    gw_field *field = field_on(NULL, SIDE, SIDE, query);
    double worst = 0;
    for (int i = 0; i < POINTS; i++) {
        gw_vector at = {(float)((SIDE - 1) * fraction(&own)), (float)((SIDE - 1) * fraction(&own))};
        at = i % 4 ? at : (gw_vector){roundf(at.x), roundf(at.y)};
        const double dx = (double)goal.x - at.x, dy = (double)goal.y - at.y;
        const gw_vector heading = heading_at(field, at);
        const double off = atan2(dx * heading.y - dy * heading.x, dx * heading.x + dy * heading.y);
        worst = hypot(dx, dy) >= 20 ? fmax(worst, is_zero(heading) ? 180 : fabs(off) * 180 / M_PI)
                                    : worst;
    }
    gw_field_free(field);
    return worst;
}

START_TEST(any_angle_heads_straight_for_the_goal_on_open_ground) {
    ck_assert_double_lt(worst_on_open_ground((gw_point){75, 70}, 0), 1);
    ck_assert_double_lt(worst_on_open_ground((gw_point){0, 0}, GW_FLOAT_COSTS), 1);
    ck_assert_double_lt(worst_on_open_ground((gw_point){140, 19}, GW_OUTWARD | GW_MEAN_STEP), 1);
}

START_TEST(a_unit_on_a_ridge_takes_its_own_side) {
    const uint8_t weights[] = {1, 1, 1, 1, 0, 1, 1, 1, 1};
    gw_query query = gw_default_query();
    query.goal = (gw_point){1, 0};
    gw_field *field = field_on(weights, 3, 3, query);
    ck_assert(heading_at(field, (gw_vector){0.9F, 2}).x == -1);
    ck_assert(heading_at(field, (gw_vector){1.1F, 2}).x == 1);
    ck_assert(fabsf(heading_at(field, (gw_vector){1, 2}).x) == 1);
    gw_field_free(field);
}

START_TEST(points_with_no_way_get_zero) {
    const uint8_t weights[] = {1, 1, 0, 1};
    gw_query query = gw_default_query();
    gw_field *field = field_on(weights, 4, 1, query);
    gw_vector points[] = {{0.3F, 0}, {2, 0},   {3, 0},        {1, 0.6F},  {-1, 0},
                          {NAN, 0},  {1, NAN}, {INFINITY, 0}, {-1e30F, 0}};
    expect_ok(gw_field_headings(field, points, COUNT_OF(points), points));
    for (size_t i = 0; i < COUNT_OF(points); i++)
        ck_assert(is_zero(points[i]));
    expect_ok(gw_field_headings(field, NULL, 0, NULL));
    expect_status(gw_field_headings(field, NULL, 1, points), GW_BAD_ARGUMENT, "points");
    expect_status(gw_field_headings(NULL, points, 1, points), GW_BAD_ARGUMENT, "field");
    gw_field_free(field);

    query.wrap = GW_WRAP_X;
    field = field_on(weights, 4, 1, query);
    ck_assert(heading_at(field, (gw_vector){3, 0}).x == 1);
    ck_assert(heading_at(field, (gw_vector){-5, 0}).x == 1);
    ck_assert(heading_at(field, (gw_vector){9, 0}).x == -1);
    gw_field_free(field);
}

// The best way runs to the top left, but blocked steps leave no way round that corner. A unit must
// never stand back from it, since its course shifts as it moves, and it would go to and fro.
START_TEST(a_blend_that_has_no_way_round_its_corner_goes_straight) {
    enum { SIDE = 9 };
    gw_map *map = NULL;
    expect_ok(gw_map_create(test_engine(), SIDE, SIDE, NULL, &map));
    const gw_edge blocked[] = {{{6, 6}, {6, 5}, GW_EDGE_BLOCKED_STEP, 0},
                               {{5, 6}, {5, 5}, GW_EDGE_BLOCKED_STEP, 0}};
    expect_ok(gw_map_add_edges(map, blocked, COUNT_OF(blocked)));
    gw_query query = gw_default_query();
    query.flags = GW_ANY_ANGLE;
    gw_field *field = NULL;
    expect_ok(gw_build_field(map, &query, &field));
    for (int y = -9; y <= 9; y++)
        for (int x = -9; x <= 9; x++)
            ck_assert(heading_at(field, (gw_vector){6 + 0.05F * (float)x, 6 + 0.05F * (float)y}).x <
                      0);
    gw_field_free(field);
    gw_map_destroy(map);
}

// The way from the bottom right goes left, and then through the middle corner to the top right.
START_TEST(a_unit_that_is_rounded_back_from_a_corner_goes_on) {
    gw_map *map = NULL;
    expect_ok(gw_map_create(test_engine(), 2, 2, (uint8_t[]){0, 1, 1, 1}, &map));
    expect_ok(gw_map_add_edges(map, &(gw_edge){{1, 1}, {1, 0}, GW_EDGE_BLOCKED_STEP, 0}, 1));
    gw_query query = gw_default_query();
    query.moves = GW_MOVES_ALL;
    query.goal = (gw_point){1, 0};
    gw_field *field = NULL;
    expect_ok(gw_build_field(map, &query, &field));
    ck_assert(heading_at(field, (gw_vector){0.6F, 0.6F}).x < 0);
    const gw_vector heading = heading_at(field, (gw_vector){0.500001F, 0.500001F});
    ck_assert(heading.x > 0 && heading.y < 0);
    gw_field_free(field);
    gw_map_destroy(map);
}

// The heavy cell is as cheap as its neighbours, since it is paid for on the way in.
START_TEST(headings_go_round_heavy_cells_of_the_map_as_it_was) {
    const uint8_t weights[] = {1, 1, 1, 1, 99, 1, 1, 0, 1};
    gw_map *map = NULL;
    gw_field *field = NULL;
    gw_query query = gw_default_query();
    query.goal = (gw_point){0, 1};
    expect_ok(gw_map_create(test_engine(), 3, 3, weights, &map));
    expect_ok(gw_build_field(map, &query, &field));
    expect_ok(gw_map_fill(map, (gw_rect){1, 1, 1, 1}, 1));
    ck_assert(heading_at(field, (gw_vector){2, 1}).y < -0.7F);
    expect_ok(gw_update_field(map, &field));
    ck_assert(heading_at(field, (gw_vector){2, 1}).x == -1);
    gw_field_free(field);
    gw_map_destroy(map);
}

START_TEST(many_points_get_what_each_would) {
    enum { COUNT = 20000 };
    world own = {.rules = {.strategy = "auto"}};
    gw_field *field = field_on(NULL, 90, 70, gw_default_query());
    gw_vector *points = malloc(sizeof(gw_vector[2][COUNT])), *headings = points + COUNT;
    for (int i = 0; i < COUNT; i++)
        points[i] = (gw_vector){(float)(94 * fraction(&own) - 2), (float)(74 * fraction(&own) - 2)};
    expect_ok(gw_field_headings(field, points, COUNT, headings));
    for (int i = 0; i < COUNT; i++) {
        const gw_vector alone = heading_at(field, points[i]);
        expect(&own, alone.x == headings[i].x && alone.y == headings[i].y);
    }
    free(points);
    gw_field_free(field);
}

Suite *model_headings_suite(void) {
    return make_suite("headings",
                      TESTS(a_mirrored_map_gives_mirrored_headings,
                            any_angle_heads_straight_for_the_goal_on_open_ground,
                            a_unit_on_a_ridge_takes_its_own_side, points_with_no_way_get_zero,
                            headings_go_round_heavy_cells_of_the_map_as_it_was,
                            a_blend_that_has_no_way_round_its_corner_goes_straight,
                            a_unit_that_is_rounded_back_from_a_corner_goes_on,
                            many_points_get_what_each_would),
                      TESTS(units_arrive_by_legal_steps));
}
