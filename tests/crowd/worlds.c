// Crowds in random mixtures of the whole map model. GRIDWAVE_WORLDS=N sets how many each test
// tries.
#include "engine/platform/processor.h"
#include "watch.h"

#include <math.h>
#include <stdlib.h>

enum { LARGEST_SIDE = 36, POPULAR_GOALS = 3 };

static uint64_t world_count(void) {
    const char *more = getenv("GRIDWAVE_WORLDS");
    return more ? strtoull(more, NULL, 10) : 100;
}

static void open_scene(watch *scene, gw_engine *engine, uint64_t seed,
                       const gw_crowd_options *options) {
    open_world(&scene->own, engine, "auto", LARGEST_SIDE, seed);
    if (seed % 5 == 4)
        give_step_costs(&scene->own);
    watch_world(scene, options);
}

// From each cell to the goal. The caller frees them.
static double *costs_to(const watch *scene, gw_point goal) {
    double *costs = no_costs(&scene->arcs);
    if (scene->arcs.weights[index_of(&scene->arcs, goal)] > 0)
        costs[index_of(&scene->arcs, goal)] = 0;
    spread_costs(&scene->arcs, true, costs);
    return costs;
}

// ---- What the crowd reads of its map

static void compare_moves(watch *scene, gw_point cell, uint8_t moves, float weight) {
    static const gw_point steps[] = {{0, -1}, {1, -1}, {1, 0},  {1, 1},
                                     {0, 1},  {-1, 1}, {-1, 0}, {-1, -1}};
    const world *own = &scene->own;
    const int at = index_of(&scene->arcs, cell);
    const double right =
        own->plain.step_costs ? scene->arcs.weights[at] > 0 : scene->arcs.weights[at];
    expect(own, fabs(weight - right) <= 1e-6 * right);
    for (int direction = 0; direction < 8; direction++) {
        const int offset = 3 * (steps[direction].y + 1) + steps[direction].x + 1;
        expect(own, (moves >> direction & 1) == (int)(scene->arcs.steps[at] >> offset & 1));
    }
}

START_TEST(moves_are_read_as_the_reference_has_them) {
    for (uint64_t seed = 0; seed < world_count(); seed++) {
        watch scene;
        open_scene(&scene, test_engine(), seed, NULL);
        const gw_point corner = seed % 2 ? random_cell(&scene.own) : (gw_point){0, 0};
        const gw_rect rect = {corner.x, corner.y, scene.own.plain.width - corner.x,
                              scene.own.plain.height - corner.y};
        uint8_t moves[2 * LARGEST_SIDE * LARGEST_SIDE];
        float weights[COUNT_OF(moves)];
        expect_ok(gw_map_read_moves(scene.own.map, &scene.own.rules, rect, moves, weights));
        for (int i = 0; i < rect.width * rect.height; i++)
            compare_moves(&scene, (gw_point){rect.x + i % rect.width, rect.y + i / rect.width},
                          moves[i], weights[i]);
        end_watch(&scene);
    }
}
END_TEST

// ---- One unit

// Walks unit 0 to its goal, at the least cost, or sees that it stays and says why.
static void walk_alone(watch *scene) {
    const world *own = &scene->own;
    const gw_point start = scene->view->cells[0];
    double *costs = costs_to(scene, scene->view->goals[0]), paid = 0;
    const double least = costs[index_of(&scene->arcs, start)];
    free(costs);
    for (int steps = 0; steps == 0 || scene->view->states[0] == GW_UNIT_MOVING; steps++) {
        const gw_point from = scene->view->cells[0];
        take_step(scene);
        if (!same_cell(from, scene->view->cells[0]))
            paid += arc_cost(&scene->arcs, from, scene->view->cells[0]);
        expect(own, steps <= scene->arcs.cells);
    }
    if (scene->arcs.weights[index_of(&scene->arcs, start)] == 0)
        expect(own, scene->view->states[0] == GW_UNIT_WALLED_IN);
    else if (isfinite(least))
        expect(own, scene->view->states[0] == GW_UNIT_ARRIVED && costs_agree(own, paid, least));
    else
        expect(own, scene->view->states[0] == GW_UNIT_CUT_OFF && paid == 0);
}

// The world is edited while the unit is on its way, and it must then take the best way that is
// left.
START_TEST(a_lone_unit_takes_a_best_way_through_edits) {
    for (uint64_t seed = 0; seed < 2 * world_count(); seed++) {
        watch scene;
        open_scene(&scene, test_engine(), seed, NULL);
        size_t count = 0;
        gw_point *open = shuffled_open_cells(&scene, &count);
        if (count)
            add_unit(&scene, open[0], open[count - 1]);
        for (size_t round = 1; round < count && round < 6; round++) {
            walk_alone(&scene);
            expect_ok(gw_crowd_send(scene.crowd, NULL, &open[round], 1));
            take_step(&scene);
            edit_world(&scene.own);
            see_edits(&scene);
        }
        free(open);
        end_watch(&scene);
    }
}
END_TEST

// ---- Many units

static gw_point random_goal(watch *scene, const gw_point *popular) {
    return one_in(&scene->own, 2) ? popular[below(&scene->own, POPULAR_GOALS)]
                                  : random_cell(&scene->own);
}

static void add_units(watch *scene, const gw_point *popular, size_t percent) {
    size_t count = 0;
    gw_point *open = shuffled_open_cells(scene, &count);
    for (size_t i = 0; i < count * percent / 100; i++)
        if (gw_crowd_unit_at(scene->crowd, open[i]) == GW_NO_UNIT)
            add_unit(scene, open[i], random_goal(scene, popular));
    free(open);
}

static void give_an_order(watch *scene, const gw_point *popular) {
    world *own = &scene->own;
    const uint32_t unit = (uint32_t)below(own, (int)scene->view->count + 1);
    if (unit == scene->view->count || scene->view->states[unit] == GW_UNIT_REMOVED)
        return;
    const int order = below(own, 4);
    const gw_point goal = random_goal(scene, popular);
    if (order == 0)
        expect_ok(gw_crowd_remove(scene->crowd, &unit, 1));
    else if (order == 1)
        hold_unit(scene, unit, one_in(own, 8) ? GW_HOLD_FOREVER : (uint32_t)below(own, 12));
    else
        expect_ok(gw_crowd_send(scene->crowd, &unit, &goal, 1));
}

static void stir(watch *scene, int steps, void (*edit)(watch *scene)) {
    world *own = &scene->own;
    gw_point popular[POPULAR_GOALS];
    for (int i = 0; i < POPULAR_GOALS; i++)
        popular[i] = random_cell(own);
    add_units(scene, popular, (size_t[]){5, 20, 50, 95}[below(own, 4)]);
    for (int step = 0; step < steps; step++) {
        for (int left = below(own, 4); left > 0; left--)
            give_an_order(scene, popular);
        if (one_in(own, 8))
            edit(scene);
        if (one_in(own, 16))
            add_units(scene, popular, 2);
        take_step(scene);
    }
}

static void edit_anything(watch *scene) {
    edit_world(&scene->own);
    see_edits(scene);
}

// A sample of the units say that they are cut off if and only if they are.
static void check_who_is_cut_off(watch *scene) {
    const gw_crowd_view *view = scene->view;
    for (size_t i = 0; i < view->count; i += 1 + view->count / 12) {
        const uint8_t state = view->states[i];
        if (state != GW_UNIT_MOVING && state != GW_UNIT_WAITING && state != GW_UNIT_CUT_OFF)
            continue;
        double *costs = costs_to(scene, view->goals[i]);
        const bool has_way = isfinite(costs[index_of(&scene->arcs, view->cells[i])]);
        expect(&scene->own, has_way == (state != GW_UNIT_CUT_OFF));
        free(costs);
    }
}

START_TEST(every_step_is_lawful_through_orders_and_edits) {
    for (uint64_t seed = 0; seed < world_count(); seed++) {
        gw_crowd_options options = gw_default_crowd_options();
        const bool bounded = seed % 3 == 1;
        options.max_paths = bounded ? 3 : 0;
        options.max_fields = bounded;
        options.max_shared_goals = seed % 4 == 1;
        watch scene;
        open_scene(&scene, test_engine(), seed, &options);
        stir(&scene, 60, edit_anything);
        if (!bounded)
            check_who_is_cut_off(&scene);
        end_watch(&scene);
    }
}
END_TEST

// ---- Memory

typedef struct scarce_memory {
    watch *scene; // Null while there is plenty.
    size_t held, refusals;
} scarce_memory;

static void *allocate_or_refuse(size_t bytes, void *context) {
    scarce_memory *memory = context;
    if (memory->scene && memory->scene->is_stepping && one_in(&memory->scene->own, 40)) {
        memory->refusals++;
        return NULL;
    }
    memory->held += bytes;
    return malloc(bytes);
}

static void release(void *block, size_t bytes, void *context) {
    ((scarce_memory *)context)->held -= bytes;
    free(block);
}

START_TEST(a_crowd_goes_on_after_running_out_of_memory) {
    scarce_memory memory = {0};
    gw_engine_options options = gw_default_engine_options();
    options.device = GW_DEVICE_CPU;
    options.threads = GW_NO_THREADS;
    options.allocate = allocate_or_refuse;
    options.release = release;
    options.context = &memory;
    gw_engine *engine = NULL;
    expect_ok(gw_engine_create(&options, &engine));
    for (uint64_t seed = 0; seed < 1 + world_count() / 4; seed++) {
        watch scene;
        open_scene(&scene, engine, seed, NULL);
        scene.may_lack_memory = true;
        memory.scene = &scene;
        stir(&scene, 100, edit_anything);
        memory.scene = NULL;
        scene.may_lack_memory = false;
        take_step(&scene);
        check_who_is_cut_off(&scene);
        end_watch(&scene);
    }
    gw_engine_destroy(engine);
    ck_assert(memory.held == 0 && memory.refusals > 0);
}
END_TEST

// ---- Lockstep

static void toggle_a_cell(watch *scene) {
    const gw_point cell = random_cell(&scene->own);
    fill_cell(scene, cell, (uint8_t)below(&scene->own, 3));
}

static gwi_vector_level highest_level = GWI_AVX512;

gwi_vector_level __real_gwi_best_vector_level(void);
gwi_vector_level __wrap_gwi_best_vector_level(void);

gwi_vector_level __wrap_gwi_best_vector_level(void) {
    const gwi_vector_level level = __real_gwi_best_vector_level();
    return level < highest_level ? level : highest_level;
}

// These worlds are made without the C library's mathematics, which differs between machines.
static uint64_t hash_of_game(gw_engine *engine, const char *strategy, bool prepared,
                             uint64_t seed) {
    enum { SIDE = 28 };
    watch scene = {
        .own = {.seed = seed, .state = seed, .plain = {SIDE, SIDE, .real = seed % 4 == 2}}};
    world *own = &scene.own;
    own->rules = gw_default_query();
    own->rules.strategy = strategy;
    own->rules.moves = (gw_moves)seed;
    own->rules.wrap = seed % 3 == 1 ? GW_WRAP_XY : GW_WRAP_NONE;
    own->plain.weights = malloc(sizeof(float[SIDE * SIDE]));
    uint8_t bytes[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        bytes[i] = (uint8_t)(one_in(own, 6) ? 0 : 1 + below(own, seed % 3 ? 4 : 1));
        own->plain.weights[i] = (float)bytes[i] * (own->plain.real ? 0.7F : 1);
    }
    expect_ok(own->plain.real
                  ? gw_map_create_real(engine, SIDE, SIDE, own->plain.weights, &own->map)
                  : gw_map_create(engine, SIDE, SIDE, bytes, &own->map));
    if (prepared)
        expect_ok(gw_map_prepare(own->map, &own->rules, NULL));
    watch_world(&scene, NULL);
    stir(&scene, 80, toggle_a_cell);
    end_watch(&scene);
    return scene.hash;
}

// Players on different machines stay in step only while this holds.
START_TEST(every_strategy_vector_and_count_of_threads_gives_the_stored_hash) {
    static const size_t threads[] = {1, GW_NO_THREADS, 3};
    const gw_strategy_info *strategy = strategy_at(_i);
    for (int level = 0; strategy->builds_fields && !strategy->uses_waves && level < 3; level++) {
        gw_engine_options options = test_engine_options();
        options.threads = threads[level];
        highest_level = (gwi_vector_level)(GWI_BASELINE + level);
        gw_engine *engine = NULL;
        expect_ok(gw_engine_create(&options, &engine));
        uint64_t hash = 0;
        for (uint64_t seed = 0; seed < 8; seed++)
            hash = hash * 31 + hash_of_game(engine, strategy->name, level == 1, seed);
        gw_engine_destroy(engine);
        ck_assert_msg(hash == 0xFC3D92FAD18BDDAAU, "%s, level %d: the hash is 0x%llX",
                      strategy->name, level, (unsigned long long)hash);
    }
}
END_TEST

Suite *crowd_worlds_suite(void) {
    return make_suite("worlds",
                      TESTS(moves_are_read_as_the_reference_has_them,
                            a_lone_unit_takes_a_best_way_through_edits,
                            every_step_is_lawful_through_orders_and_edits,
                            a_crowd_goes_on_after_running_out_of_memory),
                      TESTS(every_strategy_vector_and_count_of_threads_gives_the_stored_hash));
}
