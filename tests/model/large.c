// Maps that are large enough for threads, landmarks and 64-bit costs to matter.
#include "suites.h"
#include "world.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static bool serves_the_whole_model(int strategy) {
    return strategy_at(strategy)->builds_fields && !strategy_at(strategy)->uses_waves;
}

static double largest_error(world *own, const gw_query *query) {
    graph arcs = make_graph(&own->plain, query, NULL, 0);
    double *costs = no_costs(&arcs), largest = 0;
    costs[index_of(&arcs, query->goal)] =
        arcs.weights[index_of(&arcs, query->goal)] > 0 ? 0 : INFINITY;
    spread_costs(&arcs, true, costs);
    gw_field *field = NULL;
    expect_ok(gw_build_field(own->map, query, &field));
    for (int i = 0; i < arcs.cells; i++) {
        expect(own, costs_agree(own, field->costs[i], costs[i]));
        if (isfinite(costs[i]) && costs[i] > 0)
            largest = fmax(largest, fabs(field->costs[i] / costs[i] - 1));
    }
    gw_query one = *query;
    for (int i = 0; i < 8; i++) {
        gw_path *path = NULL;
        one.start = random_cell(own);
        expect_ok(gw_find_path(own->map, &one, &path));
        expect(own, costs_agree(own, path->cost, costs[index_of(&arcs, one.start)]));
        gw_path_free(path);
    }
    gw_field_free(field);
    free(costs);
    free_graph(&arcs);
    return largest;
}

// GRIDWAVE_SIDE=2048 tries the size at which the header's bound is stated.
START_TEST(real_weights_that_span_ten_thousand_keep_their_bound) {
    const char *asked = getenv("GRIDWAVE_SIDE");
    const int side = asked ? (int)strtol(asked, NULL, 10) : 256;
    if (!serves_the_whole_model(_i))
        return;
    static world own;
    float *weights = malloc((size_t)side * (size_t)side * sizeof *weights);
    own = (world){.plain = {side, side, true, weights}, .rules = gw_default_query()};
    for (int i = 0; i < side * side; i++)
        weights[i] = 0.01F * powf(10000, (float)fraction(&own));
    expect_ok(gw_map_create_real(test_engine(), side, side, weights, &own.map));
    own.rules.strategy = strategy_at(_i)->name;
    own.rules.flags = _i % 2 ? GW_MEAN_STEP : 0;
    const double error = largest_error(&own, &own.rules);
    if (asked)
        printf("%s: the largest error is %.2g\n", own.rules.strategy, error);
    ck_assert_double_lt(error, 5e-5);
    gw_map_destroy(own.map);
    free(weights);
}

// Barriers among light cells, weights of every order, and channels of free cells.
static float extreme_weight(world *own, int kind, int x, int y) {
    if (one_in(own, 12))
        return 0;
    if (kind == 0)
        return x % 23 == 5 || one_in(own, 9) ? (y % 2 ? 99999 : 1e9F) : 1 + (float)fraction(own);
    if (kind == 1)
        return 1e-3F * powf(1e9F, (float)fraction(own));
    return x % 16 < 2 || one_in(own, 5) ? GW_FREE
           : one_in(own, 50)            ? 99999
                                        : 1 + (float)fraction(own);
}

START_TEST(barriers_and_free_cells_keep_the_same_precision) {
    enum { SIDE = 70 };
    if (!serves_the_whole_model(_i))
        return;
    static world own;
    static float weights[SIDE * SIDE];
    for (int turn = 0; turn < 6; turn++) {
        own = (world){.plain = {SIDE, SIDE, true, weights},
                      .rules = gw_default_query(),
                      .seed = (uint64_t)turn,
                      .state = (uint64_t)turn,
                      .unit_weight = 1e-3F};
        for (int i = 0; i < SIDE * SIDE; i++)
            weights[i] = extreme_weight(&own, turn / 2, i % SIDE, i / SIDE);
        weights[0] = 1;
        expect_ok(gw_map_create_real(test_engine(), SIDE, SIDE, weights, &own.map));
        own.rules.strategy = strategy_at(_i)->name;
        own.rules.moves = GW_MOVES_ALL;
        own.rules.flags = turn % 2 ? GW_MEAN_STEP : 0;
        largest_error(&own, &own.rules);
        expect_ok(gw_map_prepare(own.map, &own.rules, NULL));
        largest_error(&own, &own.rules);
        gw_map_destroy(own.map);
    }
}

START_TEST(a_way_over_free_cells_costs_nothing) {
    if (!serves_the_whole_model(_i))
        return;
    gw_map *map = NULL;
    gw_path *path = NULL;
    gw_query query = gw_default_query();
    query.strategy = strategy_at(_i)->name;
    query.goal = (gw_point){3, 0};
    query.costs = (const gw_cost[]){{2, GW_FREE}, {3, 1.5F}};
    query.cost_count = 2;
    query.flags = GW_LIMIT_COST;
    expect_ok(gw_map_create(test_engine(), 4, 2, (const uint8_t[]){1, 1, 3, 2, 2, 2, 2, 1}, &map));
    expect_ok(gw_find_path(map, &query, &path));
    ck_assert(path->outcome == GW_FOUND && path->cost == 0 && path->cell_count == 4);
    gw_path_free(path);
    gw_map_destroy(map);
}

// A lane of free cells winds from the top left to the bottom left, and ends in a cell of weight 1.
// The quick way there is down the left side, by a link that costs a little more.
START_TEST(free_steps_do_not_add_up_beside_the_heaviest_weights) {
    enum { WIDTH = 100, HEIGHT = 43, CELLS = WIDTH * HEIGHT };
    if (!serves_the_whole_model(_i))
        return;
    static float weights[CELLS], costs[CELLS];
    for (int i = 0; i < CELLS; i++) {
        const int x = i % WIDTH, y = i / WIDTH;
        weights[i] = y % 2 == 0 || x == (y % 4 == 1 ? WIDTH - 1 : 0) ? GW_FREE : 0;
    }
    const gw_pair pair = {{0, 0}, {0, HEIGHT - 1}};
    const gw_point barrier = {WIDTH / 2, HEIGHT - 2};
    weights[CELLS - WIDTH] = 1;
    weights[barrier.y * WIDTH + barrier.x] = 1.9e9F;
    gw_stack stack = gw_default_stack();
    expect_ok(gw_map_create_real(test_engine(), WIDTH, HEIGHT, weights, &stack.map));
    gw_map *map = stack.map;
    expect_ok(gw_map_add_edges(map, &(gw_edge){pair.start, pair.goal, GW_EDGE_LINK, 1.01F}, 1));
    gw_query query = gw_default_query();
    query.strategy = strategy_at(_i)->name;
    query.start = pair.start;
    query.goal = pair.goal;
    query.max_cost = 1;
    query.stops = &pair.start;
    for (int turn = 0; turn < 4; turn++) {
        query.flags = GW_NEAREST_GOALS | (turn == 1 ? GW_LIMIT_COST | GW_CROP_FIELD : 0);
        query.stop_count = turn == 2;
        if (turn == 3)
            expect_ok(gw_map_prepare(map, &query, NULL));
        gw_path *path = NULL;
        expect_ok(gw_find_path(map, &query, &path));
        ck_assert(path->cost == 1 && !path->jumps);
        gw_path_free(path);
        gw_search *search = NULL;
        expect_ok(gw_search_begin(map, &query, &search));
        for (bool done = false; !done;)
            expect_ok(gw_search_advance(search, 50, 0, &done));
        expect_ok(gw_search_finish(search, &path));
        ck_assert(path->cost == 1 && !path->jumps);
        gw_path_free(path);
        gw_search_free(search);
        gw_batch *batch = NULL;
        expect_ok(gw_find_paths(map, &query, &pair, 1, &batch));
        ck_assert_double_eq_tol(batch->costs[0], 1, 2e-5);
        gw_batch_free(batch);
        gw_field *field = NULL;
        expect_ok(gw_build_field(map, &query, &field));
        ck_assert_double_eq_tol(field->costs[0], 1, 2e-5);
        ck_assert(gw_field_next(field, pair.start).x == 1 && field->nearest[0] == 0);
        gw_field_free(field);
    }
    query.flags = 0;
    for (int plain = 0; plain <= 1; plain++) {
        expect_ok(gw_stack_fields(&stack, &query, &pair.goal, 1, 1, costs, NULL, NULL));
        ck_assert_float_eq_tol(costs[0], 1, 2e-5F);
        ck_assert_float_eq_tol(costs[barrier.y * WIDTH + barrier.x], 1, 2e-5F);
        stack = (gw_stack){sizeof stack, NULL,   test_engine(),         weights,
                           WIDTH,        HEIGHT, .flags = GW_STACK_REAL};
    }
    gw_map_destroy(map);
}

// A search in steps must keep what it has found, as a blocking one does. So no cell that it has
// reached is ever seen to be unreached again.
static void check_widening_in_steps(const world *own, gw_point far) {
    const gw_query query = query_between(own->rules.strategy, (gw_point){0, 0}, far);
    gw_search *search = NULL;
    expect_ok(gw_search_begin(own->map, &query, &search));
    int reached = 0;
    for (bool done = false; !done;) {
        const gw_search_view *view = NULL;
        expect_ok(gw_search_advance(search, 8, 0, &done));
        expect_ok(gw_search_inspect(search, &view));
        const int before = reached;
        reached = 0;
        for (int i = 0; i < view->width * view->height; i++)
            reached += isfinite(view->costs[i]) != 0;
        ck_assert_int_ge(reached, before);
    }
    gw_path *stepped = NULL, *path = NULL;
    expect_ok(gw_search_finish(search, &stepped));
    expect_ok(gw_find_path(own->map, &query, &path));
    expect(own, path->outcome == GW_FOUND && costs_agree(own, stepped->cost, path->cost));
    gw_path_free(stepped);
    gw_path_free(path);
    gw_search_free(search);
}

// Lanes wind over the map, so costs pass 32 bits where the distances do not foretell it.
START_TEST(costs_widen_in_the_middle_of_a_search) {
    enum { SIDE = 140, LANE = 7 };
    if (!serves_the_whole_model(_i))
        return;
    static world own;
    static float weights[SIDE * SIDE];
    gw_edge link = {{70, 120}, {70, 100}, GW_EDGE_LINK, 9000};
    own = (world){.plain = {SIDE, SIDE, true, weights}, .rules = gw_default_query()};
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            const bool wall = y % LANE == LANE - 1 && (y / LANE % 2 ? x : SIDE - 1 - x) > 2;
            weights[y * SIDE + x] = wall ? 0 : 150 + 100 * (float)fraction(&own);
        }
    weights[0] = 1;
    expect_ok(gw_map_create_real(test_engine(), SIDE, SIDE, weights, &own.map));
    own.rules.strategy = strategy_at(_i)->name;
    largest_error(&own, &own.rules);
    if (strcmp(own.rules.strategy, "tiles-cpu") == 0)
        check_widening_in_steps(&own, (gw_point){SIDE / 2, SIDE - 2});
    own.plain.edges = &link;
    own.plain.edge_count = 1;
    expect_ok(gw_map_add_edges(own.map, &link, 1));
    largest_error(&own, &own.rules);
    gw_map_destroy(own.map);
}

// A corridor of the heaviest cells, which winds over the whole map.
START_TEST(a_cost_past_64_bits_is_refused) {
    enum { WIDTH = 256, HEIGHT = 641 };
    if (!serves_the_whole_model(_i) || strategy_at(_i)->needs_gpu)
        return;
    float *weights = malloc(sizeof(float[WIDTH * HEIGHT]));
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        weights[i] =
            i / WIDTH % 2 == 0 || i % WIDTH == (i / WIDTH % 4 == 1 ? WIDTH - 1 : 0) ? 2e9F : 0;
    weights[0] = 1;
    weights[1] = GW_FREE;
    gw_map *map = NULL;
    gw_path *path = NULL;
    gw_query query = gw_default_query();
    query.strategy = strategy_at(_i)->name;
    expect_ok(gw_map_create_real(test_engine(), WIDTH, HEIGHT, weights, &map));
    query.goal = (gw_point){WIDTH - 1, 2};
    expect_ok(gw_find_path(map, &query, &path));
    ck_assert_double_eq_tol(path->cost, 2e9 * WIDTH, 1);
    gw_path_free(path);
    query.goal.y = HEIGHT - 1;
    expect_status(gw_find_path(map, &query, &path), GW_TOO_LARGE, "too much to add up");
    gw_map_destroy(map);
    free(weights);
}

START_TEST(landmarks_and_threads_follow_links_through_edits) {
    gw_engine_options options = test_engine_options();
    options.threads = 4;
    gw_engine *engine = NULL;
    if (!strstr(strategy_at(_i)->name, "tiles"))
        return;
    expect_ok(gw_engine_create(&options, &engine));
    for (uint64_t seed = 0, tried = 0; tried < 4; seed++) {
        world own;
        open_world(&own, engine, strategy_at(_i)->name, 420, seed);
        if (own.plain.width * own.plain.height > 60000 && (own.edge_kinds & 1)) {
            tried++;
            for (int round = 0; round < 3; round++) {
                if (round != 1)
                    expect_ok(gw_map_prepare(own.map, &own.rules, NULL));
                own.rules.goal = random_cell(&own);
                largest_error(&own, &own.rules);
                edit_world(&own);
            }
        }
        close_world(&own);
    }
    gw_engine_destroy(engine);
}

Suite *model_large_suite(void) {

    return make_suite("large", NULL,
                      TESTS(real_weights_that_span_ten_thousand_keep_their_bound,
                            barriers_and_free_cells_keep_the_same_precision,
                            a_way_over_free_cells_costs_nothing,
                            free_steps_do_not_add_up_beside_the_heaviest_weights,
                            costs_widen_in_the_middle_of_a_search, a_cost_past_64_bits_is_refused,
                            landmarks_and_threads_follow_links_through_edits));
}
