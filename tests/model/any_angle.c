// Travel at any angle: against the plain rule of graph.h, against distances that are known exactly,
// and each strategy against the CPU's.
#include "engine/rules/any_angle.h"
#include "fields.h"
#include "suites.h"

#include <math.h>
#include <stdlib.h>

// ---- Random worlds

static bool serves_any_angle(int strategy) {
    const char *name = strategy_at(strategy)->name;
    return strstr(name, "tiles") || strcmp(name, "auto") == 0;
}

static bool close_to(const world *own, double found, double right) {
    const double scale = own->plain.real ? own->unit_weight : 1;
    return found == right || fabs(found - right) <= 1e-3 * (fabs(right) + 10 * scale);
}

// What a way's free steps may add to its cost.
static double free_steps_of(const world *own) {
    return own->has_extremes ? 1e-5 * own->unit_weight : 0;
}

// The cells near a goal may have the costs of straight lines, which are lower than the rule's. The
// reference takes those as they are, and works out all the others.
static void check_costs(const world *own, const graph *arcs, const gw_query *query,
                        const double *found) {
    const bool backward = !(query->flags & GW_OUTWARD);
    double *grid = no_costs(arcs), *right = no_costs(arcs);
    for (int i = 0; i < arcs->cells; i++)
        for (size_t goal = 0; goal < goal_count(query) && arcs->weights[i] > 0; goal++) {
            const double distance =
                distance_to_rect(arcs, cell_at(arcs, i), goal_rect(query, goal));
            grid[i] = distance <= query->within + 1e-9 ? 0 : grid[i];
            right[i] = distance <= query->within + 16 + 1e-9 ? found[i] : right[i];
        }
    spread_costs(arcs, backward, grid);
    spread_costs(arcs, backward, right);
    for (bool fell = true; fell;) {
        fell = false;
        for (int turn = 0; turn < 2 * arcs->cells; turn++) {
            const int i = turn < arcs->cells ? turn : 2 * arcs->cells - 1 - turn;
            const double offer = offer_at_any_angle(arcs, backward, right, i);
            fell |= offer < right[i] * (1 - 1e-6);
            right[i] = fmin(right[i], offer);
        }
    }
    for (int i = 0; i < arcs->cells; i++) {
        expect(own, close_to(own, found[i], right[i]));
        expect(own, found[i] <= grid[i] * 1.001 + free_steps_of(own) && found[i] >= grid[i] * 0.85);
    }
    free(grid);
    free(right);
}

static void check_descent(const world *own, const graph *arcs, const gw_query *query,
                          const gw_field *field) {
    for (int i = 0; i < arcs->cells; i++) {
        if (field->directions[i] == GW_NO_DIRECTION) {
            expect(own, isinf(field->costs[i]) || field->costs[i] == 0);
            continue;
        }
        const gw_point cell = cell_at(arcs, i), next = gw_field_next(field, cell);
        const double step =
            query->flags & GW_OUTWARD ? arc_cost(arcs, next, cell) : arc_cost(arcs, cell, next);
        expect(own, field->costs[i] - field->costs[index_of(arcs, next)] > 0.69 * step);
    }
}

static void try_whole_field(world *own) {
    turn_to_any_angle(own);
    gw_query query = random_query(own);
    query.flags |= one_in(own, 2) ? GW_OUTWARD : 0;
    gw_field *field = NULL;
    expect_ok(gw_build_field(own->map, &query, &field));
    graph arcs = graph_of_field(own, &query);
    check_costs(own, &arcs, &query, field->costs);
    check_descent(own, &arcs, &query, field);
    free_graph(&arcs);
    gw_field_free(field);
}

// A limit or a stop leaves out cells, but changes none.
static void try_part_of_field(world *own) {
    turn_to_any_angle(own);
    gw_query query = field_query(own);
    gw_field *part = NULL, *whole = NULL;
    expect_ok(gw_build_field(own->map, &query, &part));
    const bool stops = query.stop_count > 0;
    const double limit = query.flags & GW_LIMIT_COST ? query.max_cost : INFINITY;
    query.flags &= ~(uint64_t)GW_LIMIT_COST;
    query.stop_count = 0;
    query.strategy = "tiles-cpu";
    expect_ok(gw_build_field(own->map, &query, &whole));
    for (int i = 0; i < own->plain.width * own->plain.height; i++)
        if (isfinite(part->costs[i]) && own->has_extremes) // The two may count in different units.
            expect(own, close_to(own, part->costs[i], whole->costs[i]));
        else if (isfinite(part->costs[i]))
            expect(own, part->costs[i] == whole->costs[i] &&
                            part->directions[i] == whole->directions[i] &&
                            (!part->nearest || part->nearest[i] == whole->nearest[i]));
        else
            expect(own, stops || whole->costs[i] >= limit || close_to(own, whole->costs[i], limit));
    gw_field_free(part);
    gw_field_free(whole);
}

static void expect_same_way(const world *own, const gw_path *a, const gw_path *b) {
    expect(own, a->outcome == b->outcome && a->waypoint_count == b->waypoint_count);
    expect(own, a->cost == b->cost || fabs(a->cost / b->cost - 1) < 1e-5);
    for (size_t i = 0; i < a->waypoint_count; i++)
        expect(own, !memcmp(&a->waypoints[i], &b->waypoints[i], sizeof(gw_point)));
}

static void try_path(world *own) {
    static const uint64_t flags[] = {GW_ALLOW_PARTIAL, GW_WALK_OUT, GW_MOVE_BLOCKED_START,
                                     GW_REPRODUCIBLE};
    turn_to_any_angle(own);
    gw_query query = random_query(own);
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        query.flags |= one_in(own, 3) ? flags[i] : 0;
    gw_path *path = NULL, *on_cpu = NULL, *on_grid = NULL;
    expect_ok(gw_find_path(own->map, &query, &path));
    query.strategy = "tiles-cpu";
    expect_ok(gw_find_path(own->map, &query, &on_cpu));
    if ((query.flags & GW_REPRODUCIBLE) || strcmp(own->rules.strategy, "auto") != 0)
        expect_same_way(own, path, on_cpu);
    query.flags &= ~(uint64_t)GW_ANY_ANGLE;
    expect_ok(gw_find_path(own->map, &query, &on_grid));
    expect(own, path->outcome == on_grid->outcome);
    if (path->cell_count) {
        graph arcs =
            make_graph(&own->plain, &query, &(gw_rect){query.start.x, query.start.y, 1, 1}, 1);
        const double walked = walk_cells(own, &arcs, path, true);
        expect(own,
               path->cost <= walked * 1.001 && walked <= on_grid->cost / 0.69 + free_steps_of(own));
        free_graph(&arcs);
    }
    if (path->cell_count && !query.occupied_count) {
        size_t walkable = 0;
        expect_ok(
            gw_map_check_path(own->map, &query, path->waypoints, path->waypoint_count, &walkable));
        expect(own, walkable == path->waypoint_count);
    }
    gw_path_free(path);
    gw_path_free(on_cpu);
    gw_path_free(on_grid);
}

static void try_rows(world *own, size_t rows) {
    turn_to_any_angle(own);
    gw_query query = random_query(own);
    query.goal_count = query.area_count = 0;
    query.flags |= GW_REPRODUCIBLE | (one_in(own, 3) ? GW_ALLOW_PARTIAL : 0);
    query.occupied_count = rows > MOST_LISTED ? 0 : query.occupied_count;
    gw_pair *pairs = malloc(rows * sizeof *pairs);
    for (size_t i = 0; i < rows; i++) {
        pairs[i].start = random_cell(own);
        pairs[i].goal = i >= MOST_LISTED ? random_cell(own) : i % 2 ? query.goal : own->goals[i];
    }
    gw_batch *batch = NULL;
    expect_ok(gw_find_paths(own->map, &query, pairs, rows, &batch));
    query.strategy = "tiles-cpu";
    for (size_t i = 0; i < rows; i++) {
        gw_path *single = NULL;
        query.start = pairs[i].start;
        query.goal = pairs[i].goal;
        const gw_path row = {batch->outcomes[i], batch->costs[i],
                             .waypoints = batch->waypoints + batch->offsets[i],
                             .waypoint_count = batch->offsets[i + 1] - batch->offsets[i]};
        expect_ok(gw_find_path(own->map, &query, &single));
        expect_same_way(own, &row, single);
        gw_path_free(single);
    }
    gw_batch_free(batch);
    free(pairs);
}

static void try_batch(world *own) {
    try_rows(own, 5);
}

// It has enough rows for a warp to each.
static void try_large_batch(world *own) {
#ifdef EMULATED
    try_rows(own, 13);
#else
    try_rows(own, 300);
#endif
}

// A stack of the world's weights has none of its edges.
static void try_stack(world *own) {
    enum { FIELDS = 2, MOST_GOALS = 3 };
    const plain_map *plain = &own->plain;
    const size_t cells = (size_t)plain->width * (size_t)plain->height,
                 each = 1 + (size_t)below(own, MOST_GOALS);
    gw_point goals[FIELDS * MOST_GOALS];
    for (size_t i = 0; i < COUNT_OF(goals); i++)
        goals[i] = random_cell(own);
    turn_to_any_angle(own);
    gw_query query = own->rules;
    query.flags |= GW_FLOAT_COSTS | (one_in(own, 2) ? GW_OUTWARD : 0);
    query.flags |= one_in(own, 4) ? GW_LIMIT_COST : 0;
    query.max_cost = 60 * (plain->real ? own->unit_weight : 1) * fraction(own);
    if (!one_in(own, 4)) {
        query.wrap = GW_WRAP_NONE;
        query.agent_size = 1;
        query.radius = 0;
    }
    float *costs = malloc(FIELDS * cells * (2 * sizeof(float) + 2)),
          *floats = costs + FIELDS * cells;
    uint8_t *directions = (uint8_t *)(floats + FIELDS * cells),
            *bytes = directions + FIELDS * cells;
    for (size_t i = 0; i < FIELDS * cells; i++) {
        floats[i] = plain->weights[i % cells];
        bytes[i] = plain->real ? 0 : (uint8_t)floats[i];
    }
    gw_map *map = NULL;
    expect_ok(plain->real
                  ? gw_map_create_real(test_engine(), plain->width, plain->height, floats, &map)
                  : gw_map_create(test_engine(), plain->width, plain->height, bytes, &map));
    const gw_stack stack = {sizeof stack,
                            .map = one_in(own, 3) ? own->map : NULL,
                            .engine = test_engine(),
                            .weights = plain->real ? (void *)floats : bytes,
                            .width = plain->width,
                            .height = plain->height,
                            .flags = plain->real ? GW_STACK_REAL : 0};
    expect_ok(gw_stack_fields(&stack, &query, goals, each, FIELDS, costs, directions, NULL));
    query.strategy = "tiles-cpu";
    query.goal_count = each;
    for (size_t i = 0; i < FIELDS; i++) {
        gw_field *field = NULL;
        query.goals = goals + i * each;
        expect_ok(gw_build_field(stack.map ? stack.map : map, &query, &field));
        expect(own, !memcmp(costs + i * cells, field->float_costs, cells * sizeof(float)));
        expect(own, !memcmp(directions + i * cells, field->directions, cells));
        gw_field_free(field);
    }
    gw_map_destroy(map);
    free(costs);
}

static void try_something(world *own) {
    void (*const trials[])(world *) = {try_whole_field, try_part_of_field, try_path, try_batch,
                                       try_stack};
    trials[below(own, COUNT_OF(trials))](own);
}

START_TEST(random_worlds_match_the_reference) {
    if (serves_any_angle(_i))
        try_worlds(_i, 900000, try_something);
}

START_TEST(large_batches_on_the_gpu_go_the_cpus_ways) {
    if (!strcmp(strategy_at(_i)->name, "tiles"))
        try_worlds(_i, 950000, try_large_batch);
}

// ---- Distances that are known

#ifdef EMULATED
enum { SIDE = 48 };
#else
enum { SIDE = 300 };
#endif
enum { MIDDLE = SIDE / 2 };

typedef struct ground {
    double (*weight)(gw_point cell);
    double (*cost)(gw_point from, gw_point to); // NaN where it is not known.
    gw_point goal;
    double errors[2]; // The most, past 10 cells and past 100.
} ground;

static double distance(double across, double down) {
    return sqrt(across * across + down * down);
}

static double open_weight(gw_point cell) {
    (void)cell;
    return 1;
}

static double open_cost(gw_point from, gw_point to) {
    return distance(from.x - to.x, from.y - to.y);
}

// Where speed rises evenly downwards, rays are arcs of circles.
static double speed_at(gw_point cell) {
    return 1 + cell.y / 100.0;
}

static double gradient_weight(gw_point cell) {
    return 1 / speed_at(cell);
}

static double gradient_cost(gw_point from, gw_point to) {
    const double rise = 0.01, spread = rise * open_cost(from, to);
    return acosh(1 + spread * spread / (2 * speed_at(from) * speed_at(to))) / rise;
}

static double two_weights(gw_point cell) {
    return cell.y < MIDDLE ? 1 : 2.5;
}

// The best place to cross the boundary obeys Snell's law.
static double refracted_cost(gw_point from, gw_point to) {
    if (from.y < MIDDLE)
        return open_cost(from, to);
    double low = 0, high = SIDE, cost[2] = {0};
    while (high - low > 1e-6) {
        const double at[2] = {(2 * low + high) / 3, (low + 2 * high) / 3};
        for (int i = 0; i < 2; i++)
            cost[i] = distance(at[i] - to.x, MIDDLE - 0.5 - to.y) +
                      2.5 * distance(at[i] - from.x, MIDDLE - 0.5 - from.y);
        *(cost[0] < cost[1] ? &high : &low) = at[cost[0] < cost[1]];
    }
    return cost[0];
}

static double walled_weight(gw_point cell) {
    return cell.y == MIDDLE && cell.x < MIDDLE ? 0 : 1;
}

// Units keep to the cells' centres, so the way bends at the three cells round the wall's end.
static double cost_round_wall(gw_point from, gw_point to) {
    const gw_point above = {MIDDLE, MIDDLE - 1}, below = {MIDDLE, MIDDLE + 1};
    return from.y > MIDDLE && from.x < MIDDLE ? open_cost(from, below) + 2 + open_cost(above, to)
                                              : NAN;
}

START_TEST(fields_are_near_to_exact_distances) {
    static const ground grounds[] = {
        {open_weight, open_cost, {SIDE / 3, MIDDLE}, {0.003, 0.0025}},
        {gradient_weight, gradient_cost, {MIDDLE, SIDE / 8}, {0.006, 0.004}},
        {two_weights, refracted_cost, {SIDE / 3, SIDE / 4}, {0.01, 0.006}},
        {walled_weight, cost_round_wall, {SIDE / 6, SIDE / 6}, {0.01, 0.005}}};
    for (const ground *one = grounds; serves_any_angle(_i) && one < grounds + COUNT_OF(grounds);
         one++) {
        float *weights = malloc(sizeof(float[SIDE][SIDE]));
        for (int i = 0; i < SIDE * SIDE; i++)
            weights[i] = (float)one->weight((gw_point){i % SIDE, i / SIDE});
        gw_map *map = NULL;
        gw_field *field = NULL;
        gw_query query = query_between(strategy_at(_i)->name, one->goal, one->goal);
        query.flags = GW_ANY_ANGLE | GW_MEAN_STEP;
        expect_ok(gw_map_create_real(test_engine(), SIDE, SIDE, weights, &map));
        expect_ok(gw_build_field(map, &query, &field));
        // The rays to the last rows would dip below the map.
        for (int i = 0; i < SIDE * (SIDE - SIDE / 8); i++) {
            const gw_point cell = {i % SIDE, i / SIDE};
            const double away = open_cost(cell, one->goal), right = one->cost(cell, one->goal);
            if (away > 10 && fabs(field->costs[i] / right - 1) > one->errors[away > 100])
                ck_abort_msg("on ground %d, (%d, %d) costs %g and not %g", (int)(one - grounds),
                             cell.x, cell.y, field->costs[i], right);
        }
        gw_field_free(field);
        gw_map_destroy(map);
        free(weights);
    }
}

// One light cell makes the units so small that 32 bits give out ten cells from the goal.
START_TEST(cells_near_a_goal_have_straight_lines_at_any_cost) {
    enum { WIDTH = 20, HEAVY = 10000 };
    if (!serves_any_angle(_i))
        return;
    float weights[WIDTH * WIDTH];
    for (int i = 0; i < WIDTH * WIDTH; i++)
        weights[i] = i + 1 < WIDTH * WIDTH ? HEAVY : 1;
    gw_query query = gw_default_query();
    query.flags = GW_ANY_ANGLE;
    query.strategy = strategy_at(_i)->name;
    gw_map *map = NULL;
    gw_field *field = NULL;
    expect_ok(gw_map_create_real(test_engine(), WIDTH, WIDTH, weights, &map));
    expect_ok(gw_build_field(map, &query, &field));
    for (int y = 0; y < 8; y++)
        ck_assert_double_eq_tol(field->costs[y * WIDTH + 14] / HEAVY, distance(14, y), 1e-4);
    gw_field_free(field);
    gw_map_destroy(map);
}

// One light cell makes the units so small that 32 bits give out along the corridor. With some of
// these weights, that happens just where it passes from one tile to another.
START_TEST(ways_go_on_wherever_32_bits_give_out) {
    enum { WIDTH = 50, HEIGHT = 37, STEPS = HEIGHT / 2 * (WIDTH + 1) + 5 };
    float weights[HEIGHT][WIDTH];
    for (int heavy = 120; heavy < 260 && serves_any_angle(_i); heavy += SIDE < 100 ? 130 : 1) {
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                weights[y][x] = y % 2 == 0 || x == (y % 4 == 1 ? WIDTH - 1 : 0) ? (float)heavy : 0;
        weights[0][0] = 1;
        gw_query query =
            query_between(strategy_at(_i)->name, (gw_point){0, 0}, (gw_point){5, HEIGHT - 1});
        query.flags = GW_ANY_ANGLE;
        gw_map *map = NULL;
        gw_path *path = NULL;
        expect_ok(gw_map_create_real(test_engine(), WIDTH, HEIGHT, *weights, &map));
        expect_ok(gw_find_path(map, &query, &path));
        ck_assert_double_eq_tol(path->cost / heavy, STEPS, 1e-3);
        gw_path_free(path);
        gw_map_destroy(map);
    }
}

// The map lacks the byte that the table makes lightest.
START_TEST(a_table_changes_nothing_by_bytes_that_the_map_lacks) {
    enum { WIDTH = 24, CELLS = WIDTH * WIDTH };
    if (!serves_any_angle(_i))
        return;
    uint8_t bytes[CELLS];
    for (int i = 0; i < CELLS; i++)
        bytes[i] = i % 7 < 3 ? 4 : 9;
    gw_map *map = NULL;
    gw_field *fields[2] = {NULL};
    expect_ok(gw_map_create(test_engine(), WIDTH, WIDTH, bytes, &map));
    gw_query query = query_between(strategy_at(_i)->name, (gw_point){0, 0}, (gw_point){0, 0});
    const gw_cost lightest = {6, 1};
    query.flags = GW_ANY_ANGLE;
    query.costs = &lightest;
    for (query.cost_count = 0; query.cost_count < 2; query.cost_count++)
        expect_ok(gw_build_field(map, &query, &fields[query.cost_count]));
    ck_assert_mem_eq(fields[0]->costs, fields[1]->costs, CELLS * sizeof(double));
    gw_field_free(fields[0]);
    gw_field_free(fields[1]);
    gw_map_destroy(map);
}

static double hill_weight(gw_point cell) {
    return 6 + 2.5 * sin(cell.x / 13.0 + sin(cell.y / 17.0)) + 2.5 * cos(cell.y / 11.0);
}

// Weight times length, from a hundred samples in each cell's length.
static double sampled_cost(const float *weights, const gw_path *path) {
    double cost = 0;
    for (const gw_point *to = path->waypoints + 1; to < path->waypoints + path->waypoint_count;
         to++) {
        const double length = open_cost(to[-1], *to);
        const int samples = (int)(100 * length);
        for (int i = 0; i < samples; i++) {
            const double share = (i + 0.5) / samples;
            const long x = lround(to[-1].x + share * (to->x - to[-1].x));
            const long y = lround(to[-1].y + share * (to->y - to[-1].y));
            cost += weights[y * SIDE + x] * length / samples;
        }
    }
    return cost;
}

START_TEST(paths_over_hills_cost_what_the_field_says) {
    static float weights[SIDE * SIDE];
    for (int whole = 0; whole < 2 && serves_any_angle(_i); whole++) {
        for (int i = 0; i < SIDE * SIDE; i++) {
            const double weight = hill_weight((gw_point){i % SIDE, i / SIDE});
            weights[i] = (float)(whole ? round(weight) : weight);
        }
        gw_map *map = NULL;
        gw_field *field = NULL;
        gw_query query = query_between(strategy_at(_i)->name, (gw_point){0, 0}, (gw_point){3, 5});
        query.flags = GW_ANY_ANGLE | GW_MEAN_STEP;
        expect_ok(gw_map_create_real(test_engine(), SIDE, SIDE, weights, &map));
        expect_ok(gw_build_field(map, &query, &field));
        for (int along = 0; along < 2 * SIDE; along += SIDE / 3) {
            query.start =
                along < SIDE ? (gw_point){along, SIDE - 1} : (gw_point){SIDE - 1, along - SIDE};
            gw_path *path = NULL;
            expect_ok(gw_find_path(map, &query, &path));
            ck_assert_double_eq_tol(sampled_cost(weights, path) / path->cost, 1, 5e-4);
            ck_assert_double_le(path->cost,
                                1.003 * field->costs[query.start.y * SIDE + query.start.x]);
            gw_path_free(path);
        }
        gw_field_free(field);
        gw_map_destroy(map);
    }
}

// ---- The rule itself

// This is what lets costs settle to one result in any order.
START_TEST(a_blend_never_falls_as_an_offer_rises) {
    world own = {.state = 1};
    for (int trial = 0; trial < 400000; trial++) {
        const float step = floorf(3000 * powf(trial % 2 ? 3 : 1e8F, (float)fraction(&own)));
        gwi_offers offers = {.lightest = (int64_t)step};
        offers.from[0] = (int64_t)(step * (2 + 1000 * fraction(&own)));
        offers.from[1] = offers.from[0] + (int64_t)(step * (fraction(&own) - 0.45));
        const int64_t before = gwi_offer_between(&offers, 0, 1);
        offers.from[below(&own, 2)] += one_in(&own, 2) ? 1 : 1 + (int64_t)(step / 30000);
        if (gwi_offer_between(&offers, 0, 1) < before)
            ck_abort_msg("it fell in trial %d", trial);
    }
}

START_TEST(what_it_cannot_serve_is_refused_with_the_reason) {
    gw_map *map = NULL;
    expect_ok(gw_map_create(test_engine(), 4, 4, NULL, &map));
    gw_query query = gw_default_query();
    query.flags = GW_ANY_ANGLE;
    query.moves = GW_MOVES_HEX_ODD_ROWS;
    expect_status(gw_map_supports(map, &query), GW_UNSUPPORTED, "hexes");
    query.moves = GW_MOVES_FOUR;
    expect_status(gw_map_supports(map, &query), GW_UNSUPPORTED, "four moves");
    query.moves = GW_MOVES_ALL;
    query.strategy = "sequential";
    expect_status(gw_map_supports(map, &query), GW_UNSUPPORTED, "any angle");
    query.strategy = NULL;
    query.flags |= GW_EQUAL_DIAGONALS;
    expect_status(gw_map_supports(map, &query), GW_UNSUPPORTED, "equal diagonals");
    query.flags = GW_ANY_ANGLE;
    expect_ok(gw_map_edit_steps(map, (gw_rect){0, 0, 1, 1}, (float[]){1, 2, 1, 2, 1, 2, 1, 2}));
    expect_status(gw_map_supports(map, &query), GW_UNSUPPORTED, "a cost for each step");
    query.flags |= GW_IGNORE_STEP_COSTS;
    expect_ok(gw_map_supports(map, &query));
    gw_map_destroy(map);
}

Suite *model_any_angle_suite(void) {
    return make_suite(
        "any-angle",
        TESTS(a_blend_never_falls_as_an_offer_rises,
              what_it_cannot_serve_is_refused_with_the_reason),
        TESTS(fields_are_near_to_exact_distances, cells_near_a_goal_have_straight_lines_at_any_cost,
              ways_go_on_wherever_32_bits_give_out,
              a_table_changes_nothing_by_bytes_that_the_map_lacks,
              paths_over_hills_cost_what_the_field_says, random_worlds_match_the_reference,
              large_batches_on_the_gpu_go_the_cpus_ways));
}
