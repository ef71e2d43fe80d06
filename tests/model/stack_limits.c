// Stacks at their limits: short launches, little memory, dear paths, bad arguments and cancelling.
#include "harness.h"
#include "oracle.h"
#include "suites.h"

#include <math.h>
#include <stdlib.h>

enum { SIDE = 67, CELLS = SIDE * SIDE, MAPS = 20 };

static const char *tiles(void) {
    return testing_gpu() ? "tiles" : "auto";
}

// One corridor winds through every other row of each map. Map i weighs i + 1 times `weight`, but
// for its first cell, which weighs 1.
static float *winding_maps(size_t count, float weight) {
    float *maps = malloc(count * CELLS * sizeof *maps);
    for (size_t i = 0; i < count * CELLS; i++) {
        const size_t x = i % SIDE, y = i % CELLS / SIDE, item = i / CELLS;
        const bool open = y % 2 == 0 || x == (y % 4 == 1 ? SIDE - 1 : 0);
        maps[i] = i % CELLS == 0 ? 1 : open ? weight * (float)(item + 1) : 0;
    }
    return maps;
}

static gw_stack stack_of(gw_engine *engine, const float *maps) {
    gw_stack stack = gw_default_stack();
    stack.engine = engine;
    stack.weights = maps;
    stack.width = stack.height = SIDE;
    stack.flags = GW_STACK_REAL;
    return stack;
}

// The dearer maps overflow 32 bits, and the paths have more turns than one launch has room for.
START_TEST(short_launches_and_small_budgets_change_nothing) {
    enum { STEPS = (SIDE + 1) / 2 * (SIDE + 1) - 2, WEIGHT = 6 };
    gw_engine_options options = test_engine_options();
    options.max_launch_ms = 0.05;
    options.memory_budget = 400 << 10;
    gw_engine *engine = NULL;
    expect_ok(gw_engine_create(&options, &engine));
    float *maps = winding_maps(MAPS, WEIGHT), *costs = malloc(sizeof(float) * MAPS * CELLS);
    const gw_stack stack = stack_of(engine, maps);
    gw_query query = gw_default_query();
    query.strategy = tiles();
    query.flags = GW_WAYPOINTS | GW_OUTWARD;
    const gw_point starts[MAPS] = {{0, 0}}, end = {0, SIDE - 1};
    gw_pair pairs[MAPS];
    for (size_t i = 0; i < MAPS; i++)
        pairs[i] = (gw_pair){starts[i], end};
    gw_batch *batch = NULL;
    const char *strategy = NULL;
    expect_ok(gw_stack_paths(&stack, &query, pairs, MAPS, &batch));
    expect_ok(gw_stack_fields(&stack, &query, starts, 1, MAPS, costs, NULL, &strategy));
    ck_assert(testing_gpu() == (strcmp(strategy, "tiles") == 0));
    ck_assert(!testing_gpu() || batch->report->launches > 2);
    for (size_t i = 0; i < MAPS; i++) {
        const double right = (double)(STEPS * WEIGHT) * (double)(i + 1);
        ck_assert_double_eq(batch->costs[i], right);
        ck_assert_double_eq(costs[i * CELLS + CELLS - SIDE], right);
        ck_assert_uint_eq(batch->offsets[i + 1] - batch->offsets[i], SIDE + 1);
    }
    gw_batch_free(batch);
    free(costs);
    free(maps);
    gw_engine_destroy(engine);
}

// Costs outgrow 32 bits near the end of the corridor. With lighter weights they never do.
START_TEST(costs_that_outgrow_32_bits_are_kept) {
#ifdef EMULATED // There are more maps than the device has blocks for.
    enum { COUNT = 14 };
#else
    enum { COUNT = 6000 };
#endif
    enum { STEPS = (SIDE + 1) / 2 * (SIDE + 1) - 2 };
    const float weights[] = {35, 50};
    uint64_t visits[2];
    static float costs[CELLS];
    const size_t count = testing_gpu() ? COUNT : 2;
    float *maps = malloc(count * sizeof costs);
    for (int turn = 0; turn < 2; turn++) {
        float *map = winding_maps(1, weights[turn]);
        gw_pair pairs[COUNT];
        for (size_t i = 0; i < count; i++) {
            memcpy(maps + i * CELLS, map, sizeof costs);
            pairs[i] = (gw_pair){{0, 0}, {0, SIDE - 1}};
        }
        const gw_stack stack = stack_of(test_engine(), maps);
        gw_query query = gw_default_query();
        query.strategy = tiles();
        query.flags = GW_WAYPOINTS | GW_OUTWARD;
        gw_batch *batch = NULL;
        expect_ok(gw_stack_paths(&stack, &query, pairs, count, &batch));
        expect_ok(gw_stack_fields(&stack, &query, &pairs->start, 1, 1, costs, NULL, NULL));
        for (size_t i = 0; i < count; i++) {
            ck_assert_double_eq(batch->costs[i], STEPS * weights[turn]);
            ck_assert_uint_eq(batch->offsets[i + 1], (i + 1) * (SIDE + 1));
        }
        ck_assert_float_eq(costs[CELLS - SIDE], STEPS * weights[turn]);
        visits[turn] = batch->report->steps;
        gw_batch_free(batch);
        free(map);
    }
    ck_assert(!testing_gpu() || visits[1] < visits[0] + visits[0] / 4);
    free(maps);
}

// Along a corridor that zigzags, every cell is a turn.
START_TEST(paths_may_turn_at_every_cell) {
    enum { LENGTH = 300, COUNT = 16 };
    static uint8_t maps[COUNT][2][LENGTH];
    gw_pair pairs[COUNT];
    for (int i = 0; i < COUNT; i++) {
        for (int x = 0; x < LENGTH; x++)
            maps[i][x % 2][x] = 1;
        pairs[i] = (gw_pair){{0, 0}, {LENGTH - 1 - 2 * i, 1}};
    }
    const gw_stack stack = {sizeof stack, .engine = test_engine(), .weights = maps, .width = LENGTH,
                            .height = 2};
    const gw_query query = {sizeof query, .strategy = tiles(), .moves = GW_MOVES_ALL,
                            .flags = GW_WAYPOINTS};
    gw_batch *batch = NULL;
    expect_ok(gw_stack_paths(&stack, &query, pairs, COUNT, &batch));
    for (int i = 0; i < COUNT; i++) {
        ck_assert_int_eq((int)(batch->offsets[i + 1] - batch->offsets[i]), pairs[i].goal.x + 1);
        for (int x = 0; x <= pairs[i].goal.x; x++)
            ck_assert(
                same_point(batch->waypoints[batch->offsets[i] + (size_t)x], (gw_point){x, x % 2}));
    }
    gw_batch_free(batch);
}

// On the GPU, the whole device makes such a map and floods it. Its first goal is a wall.
START_TEST(one_large_field_is_what_its_map_gives) {
    enum { WIDTH = 215, HEIGHT = 190, AREA = WIDTH * HEIGHT };
    static float weights[AREA], costs[AREA];
    static uint8_t bytes[AREA], directions[AREA];
    for (size_t i = 0; i < AREA; i++) {
        bytes[i] = (uint8_t)(i * i / 7 % 11);
        weights[i] = (float)bytes[i] * 0.37F;
    }
    const gw_point goals[] = {{0, 0}, {3, 0}, {WIDTH - 2, HEIGHT - 1}};
    for (int turn = 0; turn < 4; turn++) {
        const bool real = turn % 2, any_angle = turn >= 2;
        gw_query query = {sizeof query, .strategy = tiles(),
                          .moves = turn ? GW_MOVES_ALL : GW_MOVES_HEX_ODD_ROWS,
                          .flags = (real ? GW_MEAN_STEP | GW_LIMIT_COST : GW_OUTWARD) |
                                   (any_angle ? GW_ANY_ANGLE : 0),
                          .max_cost = 90};
        const gw_stack stack = {
            sizeof stack,   .engine = test_engine(), .weights = real ? (void *)weights : bytes,
            .width = WIDTH, .height = HEIGHT,        .flags = real ? GW_STACK_REAL : 0};
        expect_ok(
            gw_stack_fields(&stack, &query, goals, COUNT_OF(goals), 1, costs, directions, NULL));
        gw_map *map = NULL;
        gw_field *field = NULL;
        expect_ok(real ? gw_map_create_real(test_engine(), WIDTH, HEIGHT, weights, &map)
                       : gw_map_create(test_engine(), WIDTH, HEIGHT, bytes, &map));
        query.strategy = any_angle ? "tiles-cpu" : "sequential";
        query.flags |= GW_FLOAT_COSTS;
        query.goals = goals;
        query.goal_count = COUNT_OF(goals);
        expect_ok(gw_build_field(map, &query, &field));
        size_t differ = 0;
        for (size_t i = 0; i < AREA; i++)
            differ += costs[i] != field->float_costs[i] || directions[i] != field->directions[i];
        ck_assert(differ == 0 && isinf(costs[0]) && costs[4] > 0 && isfinite(costs[4]));
        gw_field_free(field);
        gw_map_destroy(map);
    }
    weights[WIDTH + 2] = NAN;
    const gw_stack stack = {sizeof stack,   .engine = test_engine(), .weights = weights,
                            .width = WIDTH, .height = HEIGHT,        .flags = GW_STACK_REAL};
    expect_status(gw_stack_fields(&stack, &(gw_query){sizeof(gw_query), .strategy = tiles()}, goals,
                                  1, 1, costs, NULL, NULL),
                  GW_BAD_ARGUMENT, "the weight at 2,1");
}

START_TEST(a_bad_weight_is_named_with_its_map) {
    float *maps = winding_maps(MAPS, 1), *costs = malloc(sizeof(float) * MAPS * CELLS);
    const gw_stack stack = stack_of(test_engine(), maps);
    const gw_query query = {sizeof query, .strategy = tiles(), .moves = GW_MOVES_FOUR};
    const gw_point goals[MAPS] = {{0, 0}};
    const float bad[] = {NAN, -1, 1e-30F, -INFINITY};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        maps[2 * CELLS + 4 * SIDE + 5] = bad[i];
        expect_status(gw_stack_fields(&stack, &query, goals, 1, 4, costs, NULL, NULL),
                      GW_BAD_ARGUMENT, "in map 2, the weight at 5,4");
    }
    maps[2 * CELLS + 4 * SIDE + 5] = 3e9F;
    expect_status(gw_stack_fields(&stack, &query, goals, 1, 4, costs, NULL, NULL), GW_TOO_LARGE,
                  "in map 2, the weights run from 1 to 3e+09");
    free(costs);
    free(maps);
}

START_TEST(bad_stacks_are_refused) {
    float *maps = winding_maps(1, 1), costs[CELLS];
    const gw_stack good = stack_of(test_engine(), maps);
    const gw_point goal = {0, 0}, outside = {SIDE, 0};
    gw_stack stack = good;
    gw_batch *batch = NULL;
    expect_status(gw_stack_paths(NULL, NULL, NULL, 0, &batch), GW_BAD_ARGUMENT, "stack is null");
    expect_status(gw_stack_paths(&good, NULL, NULL, 1, &batch), GW_BAD_ARGUMENT, "pairs is null");
    expect_status(gw_stack_fields(&good, NULL, &outside, 1, 1, costs, NULL, NULL), GW_BAD_ARGUMENT,
                  "outside");
    expect_status(gw_stack_fields(&good, NULL, &goal, 0, 1, costs, NULL, NULL), GW_BAD_ARGUMENT,
                  "goals");
    expect_status(gw_stack_fields(&good, NULL, &goal, 1, SIZE_MAX / 2, costs, NULL, NULL),
                  GW_TOO_LARGE, "memory");
    expect_status(gw_stack_distances(&good, NULL, &goal, 1, &goal, 1, &(double){0}),
                  GW_BAD_ARGUMENT, "with a map");
    stack.engine = NULL;
    expect_status(gw_stack_paths(&stack, NULL, NULL, 0, &batch), GW_BAD_ARGUMENT,
                  "map or an engine");
    stack = good;
    stack.width = 0;
    expect_status(gw_stack_paths(&stack, NULL, NULL, 0, &batch), GW_BAD_ARGUMENT, "no cells");
    stack = good;
    stack.flags = 1 << 20;
    expect_status(gw_stack_paths(&stack, NULL, NULL, 0, &batch), GW_BAD_ARGUMENT,
                  "unknown stack flags");
    stack.flags = GW_STACK_ON_DEVICE;
    if (!testing_gpu())
        expect_status(gw_stack_paths(&stack, NULL, NULL, 0, &batch), GW_NO_DEVICE, "needs a GPU");
    expect_ok(gw_stack_paths(&good, NULL, NULL, 0, &batch));
    ck_assert_uint_eq(batch->count, 0);
    gw_batch_free(batch);
    free(maps);
}

START_TEST(the_callers_flag_cancels) {
    float *maps = winding_maps(1, 1), costs[CELLS];
    gw_stack stack = stack_of(test_engine(), maps);
    const gw_query query = {sizeof query, .strategy = tiles()};
    const gw_pair pair = {{0, 0}, {5, 0}};
    gw_batch *batch = NULL;
    bool cancel = false;
    stack.cancel = &cancel;
    expect_ok(gw_stack_paths(&stack, &query, &pair, 1, &batch));
    cancel = true;
    expect_status(gw_stack_paths(&stack, &query, &pair, 1, &batch), GW_CANCELLED, "cancelled");
    ck_assert_ptr_null(batch);
    expect_status(gw_stack_fields(&stack, &query, &pair.goal, 1, 1, costs, NULL, NULL),
                  GW_CANCELLED, "cancelled");
    free(maps);
}

START_TEST(the_exported_defaults_are_the_inline_ones) {
    gw_query query;
    const gw_query right = gw_default_query();
    memset(&query, 0x55, sizeof query);
    expect_ok(gw_set_defaults(&query, sizeof query));
    ck_assert_mem_eq(&query, &right, sizeof query);
    expect_status(gw_set_defaults(&query, 1), GW_BAD_ARGUMENT, "size 1");
    expect_status(gw_set_defaults(NULL, sizeof query), GW_BAD_ARGUMENT, "null");
}

Suite *model_stack_limits_suite(void) {
    return make_suite("stack-limits",
                      TESTS(short_launches_and_small_budgets_change_nothing,
                            costs_that_outgrow_32_bits_are_kept, paths_may_turn_at_every_cell,
                            one_large_field_is_what_its_map_gives,
                            a_bad_weight_is_named_with_its_map, bad_stacks_are_refused,
                            the_callers_flag_cancels, the_exported_defaults_are_the_inline_ones),
                      NULL);
}
