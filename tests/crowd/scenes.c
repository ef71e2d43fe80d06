// How units behave, in scenes that are drawn.
#include "watch.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const gw_moves some_rules[] = {GW_MOVES_FOUR, GW_MOVES_NO_CORNERS, GW_MOVES_ALL,
                                      GW_MOVES_HEX_ODD_ROWS, GW_MOVES_HEX_EVEN_COLUMNS};

static const char two_rooms[] = ".........###.........\n"
                                ".........###.........\n"
                                ".........###.........\n"
                                ".........###.........\n"
                                ".....................\n"
                                ".........###.........\n"
                                ".........###.........\n"
                                ".........###.........\n"
                                ".........###.........\n";

static const char two_doors[] = ".....#.....\n"
                                "...........\n"
                                ".....#.....\n"
                                ".....#.....\n"
                                ".....#.....\n"
                                "...........\n";

static void expect_all_home(watch *scene, int most_steps) {
    come_to_rest(scene, most_steps);
    expect(&scene->own, count_in_state(scene, GW_UNIT_ARRIVED) == scene->view->count);
}

static void watch_open_square(watch *scene, int side, gw_moves moves,
                              const gw_crowd_options *options) {
    char *drawing = calloc((size_t)(side + 1) * (size_t)side + 1, 1);
    for (int i = 0; i < (side + 1) * side; i++)
        drawing[i] = i % (side + 1) == side ? '\n' : '.';
    watch_drawing(scene, drawing, moves, options);
    free(drawing);
}

// ---- Passing

// Picks cells from the two rooms by turns, beginning with the left or the right.
static void pick_from_rooms(watch *scene, gw_point *picked, size_t count, size_t first_side) {
    size_t open_count = 0, next[2] = {first_side, 1 - first_side};
    gw_point *open = shuffled_open_cells(scene, &open_count);
    for (size_t i = 0; i < open_count; i++) {
        const bool right = open[i].x > 11;
        if ((right || open[i].x < 9) && next[right] < count)
            picked[next[right]] = open[i], next[right] += 2;
    }
    free(open);
}

START_TEST(twenty_units_each_way_get_through_a_passage) {
    for (uint64_t seed = 0; seed < 40; seed++) {
        watch scene;
        watch_drawing(&scene, two_rooms, some_rules[seed % COUNT_OF(some_rules)], NULL);
        scene.own.seed = scene.own.state = seed;
        gw_point cells[40], goals[40];
        pick_from_rooms(&scene, cells, 40, 0);
        pick_from_rooms(&scene, goals, 40, 1);
        expect_ok(gw_crowd_add(scene.crowd, cells, goals, 40, NULL));
        expect_all_home(&scene, 100);
        end_watch(&scene);
    }
}
END_TEST

START_TEST(units_take_every_order_in_a_dead_end) {
    for (int order = 0; order < 24; order++) {
        watch scene;
        watch_drawing(&scene, "...######\n.........\n...######\n", some_rules[order % 2], NULL);
        scene.own.seed = (uint64_t)order;
        int places[] = {5, 6, 7, 8};
        for (int i = 0, left = order; i < 4; left /= 4 - i, i++) {
            const int picked = i + left % (4 - i);
            add_unit(&scene, (gw_point){5 + i, 1}, (gw_point){places[picked], 1});
            places[picked] = places[i];
        }
        expect_all_home(&scene, 150);
        end_watch(&scene);
    }
}
END_TEST

// Each finds it easiest to flee along the wall from the other, and so must sometimes do otherwise.
START_TEST(two_units_do_not_push_each_other_to_and_fro_for_ever) {
    watch scene;
    watch_open_square(&scene, 9, GW_MOVES_FOUR, NULL);
    for (int x = 0; x < 9; x++)
        add_unit(&scene, (gw_point){x, 1}, (gw_point){x, 1});
    add_unit(&scene, (gw_point){4, 0}, (gw_point){5, 0});
    add_unit(&scene, (gw_point){5, 0}, (gw_point){4, 0});
    expect_all_home(&scene, 50);
    end_watch(&scene);
}
END_TEST

// Cheap ground tempts a unit to go to and fro, when it should push or step aside.
START_TEST(units_get_home_where_weights_differ_greatly) {
    for (uint64_t seed = 0; seed < 400; seed++) {
        watch scene;
        const int side = 4 + (int)(seed % 3);
        watch_open_square(&scene, side, some_rules[seed % COUNT_OF(some_rules)], NULL);
        scene.own.seed = scene.own.state = seed;
        for (int i = 0; i < side * side; i++)
            if (one_in(&scene.own, 2))
                fill_cell(&scene, (gw_point){i % side, i / side}, 250);
        size_t count = 0;
        gw_point *cells = shuffled_open_cells(&scene, &count);
        gw_point *goals = shuffled_open_cells(&scene, &count);
        expect_ok(gw_crowd_add(scene.crowd, cells, goals, 3, NULL));
        free(cells);
        free(goals);
        expect_all_home(&scene, 200);
        end_watch(&scene);
    }
}
END_TEST

START_TEST(a_few_units_sort_themselves_out_in_a_maze) {
    enum { SIDE = 21, COUNT = 8 };
    for (int seed = 0; seed < 20; seed++) {
        char source[32], drawing[(SIDE + 1) * SIDE + 1] = "";
        (void)snprintf(source, sizeof source, "maze:%d:%d", SIDE, seed);
        gw_grid *grid = NULL;
        expect_ok(gw_grid_load(NULL, source, NULL, &grid));
        for (int i = 0; i < (SIDE + 1) * SIDE; i++)
            drawing[i] = i % (SIDE + 1) == SIDE              ? '\n'
                         : grid->weights[i - i / (SIDE + 1)] ? '.'
                                                             : '#';
        gw_grid_free(grid);
        watch scene;
        watch_drawing(&scene, drawing, GW_MOVES_FOUR, NULL);
        scene.own.seed = scene.own.state = (uint64_t)seed;
        size_t count = 0;
        gw_point *open = shuffled_open_cells(&scene, &count);
        expect_ok(gw_crowd_add(scene.crowd, open, open + COUNT, COUNT, NULL));
        free(open);
        expect_all_home(&scene, 1500);
        end_watch(&scene);
    }
}
END_TEST

START_TEST(two_units_pass_by_a_niche) {
    for (int first = 0; first < 2; first++) {
        watch scene;
        watch_drawing(&scene, "##.######\n.........\n", GW_MOVES_FOUR, NULL);
        add_unit(&scene, (gw_point){8 * first, 1}, (gw_point){8 - 8 * first, 1});
        add_unit(&scene, (gw_point){8 - 8 * first, 1}, (gw_point){8 * first, 1});
        expect_all_home(&scene, 20);
        end_watch(&scene);
    }
}
END_TEST

START_TEST(an_arrived_unit_steps_aside_and_comes_back) {
    watch scene;
    watch_drawing(&scene, two_rooms, GW_MOVES_FOUR, NULL);
    const uint32_t sitter = add_unit(&scene, (gw_point){10, 4}, (gw_point){10, 4});
    add_unit(&scene, (gw_point){7, 4}, (gw_point){20, 4});
    for (int step = 0; step < 4; step++)
        take_step(&scene);
    ck_assert(scene.view->states[sitter] == GW_UNIT_MOVING);
    ck_assert(come_to_rest(&scene, 20) == 13 - 4);
    ck_assert(count_in_state(&scene, GW_UNIT_ARRIVED) == 2);
    end_watch(&scene);
}
END_TEST

START_TEST(units_pass_each_other_on_stairs) {
    watch scene;
    watch_drawing(&scene, "....#....\n....#....\n....#....\n", GW_MOVES_NO_CORNERS, NULL);
    add_edge(&scene, (gw_edge){{3, 1}, {5, 1}, GW_EDGE_LINK, 2});
    add_edge(&scene, (gw_edge){{5, 1}, {3, 1}, GW_EDGE_LINK, 2});
    for (int y = 0; y < 3; y++) {
        add_unit(&scene, (gw_point){0, y}, (gw_point){8, y});
        add_unit(&scene, (gw_point){8, y}, (gw_point){0, y});
    }
    expect_all_home(&scene, 40);
    end_watch(&scene);
}
END_TEST

START_TEST(no_unit_is_pushed_off_a_ledge) {
    watch scene;
    watch_drawing(&scene, "........\n###.###.\n###.####\n", GW_MOVES_FOUR, NULL);
    add_edge(&scene, (gw_edge){{3, 1}, {3, 0}, GW_EDGE_BLOCKED_STEP, 0});
    add_unit(&scene, (gw_point){3, 0}, (gw_point){3, 0});
    add_unit(&scene, (gw_point){0, 0}, (gw_point){5, 0});
    for (int step = 0; step < 40; step++) {
        take_step(&scene);
        ck_assert(gw_crowd_unit_at(scene.crowd, (gw_point){3, 1}) == GW_NO_UNIT);
    }
    end_watch(&scene);
}
END_TEST

// ---- Gathering

static void expect_stillness(watch *scene) {
    for (int step = 0; step < 10; step++) {
        take_step(scene);
        expect(&scene->own, scene->view->moved == 0 && scene->view->under_way == 0);
    }
}

// They all come from one side, and must end nearly as close to the goal as so many could be.
static void gather(gw_moves moves, int count) {
    enum { SIDE = 48 };
    const gw_point goal = {SIDE / 2, SIDE / 2};
    watch scene;
    watch_open_square(&scene, SIDE, moves, NULL);
    scene.own.seed = 1000 * (uint64_t)moves + (uint64_t)count;
    for (int i = 0; i < count; i++)
        add_unit(&scene, (gw_point){i / SIDE, i % SIDE}, goal);
    come_to_rest(&scene, 250);
    expect_stillness(&scene);
    expect(&scene.own, scene.view->shared_goals == (count >= 8));
    expect(&scene.own, count_in_state(&scene, GW_UNIT_ARRIVED) == 1);
    expect(&scene.own, count_in_state(&scene, GW_UNIT_GATHERED) == (size_t)count - 1);
    double *costs = no_costs(&scene.arcs), farthest = 0;
    costs[index_of(&scene.arcs, goal)] = 0;
    spread_costs(&scene.arcs, true, costs);
    for (int i = 0; i < count; i++)
        farthest = fmax(farthest, costs[index_of(&scene.arcs, scene.view->cells[i])]);
    int well_inside = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        well_inside += costs[i] < 0.65 * farthest - 1;
    expect(&scene.own, well_inside <= count);
    free(costs);
    end_watch(&scene);
}

START_TEST(units_with_one_goal_gather_round_it) {
    for (size_t i = 0; i < COUNT_OF(some_rules); i++) {
        gather(some_rules[i], 7);
        gather(some_rules[i], 40);
        gather(some_rules[i], 300);
    }
}
END_TEST

START_TEST(groups_whose_ground_overlaps_come_to_rest) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        gw_crowd_options options = gw_default_crowd_options();
        options.max_shared_goals = seed % 3;
        watch scene;
        watch_open_square(&scene, 24, some_rules[seed % COUNT_OF(some_rules)], &options);
        scene.own.seed = scene.own.state = seed;
        size_t count = 0;
        gw_point *open = shuffled_open_cells(&scene, &count);
        for (int i = 0; i < 150; i++)
            add_unit(&scene, open[i], (gw_point){10 + i % 3 * (1 + (int)seed % 3), 12});
        come_to_rest(&scene, 600);
        expect_stillness(&scene);
        free(open);
        end_watch(&scene);
    }
}
END_TEST

// So many take their turns district by district.
START_TEST(every_unit_of_a_large_crowd_has_its_turn) {
    enum { SIDE = 260, COUNT = SIDE * SIDE / 4, STEPS = 20 };
    watch scene;
    watch_open_square(&scene, SIDE, GW_MOVES_NO_CORNERS, NULL);
    for (int i = 0; i < COUNT; i++)
        add_unit(&scene, (gw_point){2 * (i % (SIDE / 2)), 2 * (i / (SIDE / 2))},
                 (gw_point){i % 2 * (SIDE - 1), SIDE - 1});
    for (uint32_t step = 0; step < STEPS; step++) {
        expect_ok(gw_crowd_remove(scene.crowd, &(uint32_t){100 * step}, 1));
        if (step % 8 == 7)
            add_unit(&scene, (gw_point){SIDE / 2, 0}, (gw_point){0, 0});
        take_step(&scene);
        ck_assert_uint_gt(scene.view->moved, COUNT * 9 / 10);
    }
    end_watch(&scene);
}
END_TEST

START_TEST(a_goal_drains_if_arrivals_are_removed) {
    watch scene;
    watch_drawing(&scene, two_rooms, GW_MOVES_NO_CORNERS, NULL);
    const gw_point goal = {12, 4};
    for (int i = 0; i < 60; i++)
        add_unit(&scene, (gw_point){i % 9, i / 9}, goal);
    come_to_rest(&scene, 100);
    for (int step = 0; step < 100; step++) {
        const uint32_t unit = gw_crowd_unit_at(scene.crowd, goal);
        expect_ok(gw_crowd_remove(scene.crowd, &unit, unit != GW_NO_UNIT));
        take_step(&scene);
    }
    ck_assert(count_in_state(&scene, GW_UNIT_REMOVED) == 60 && scene.view->shared_goals == 0);
    end_watch(&scene);
}
END_TEST

// ---- Congestion

// Units cross a wall to and fro for ever. It has a door on their straight way, and two further off.
static int crossings_made(bool ignore_congestion, int kind_of_ground) {
    enum { SIDE = 31, COUNT = 120 };
    gw_crowd_options options = gw_default_crowd_options();
    options.ignore_congestion = ignore_congestion;
    watch scene;
    watch_open_square(&scene, SIDE, GW_MOVES_FOUR, &options);
    for (int y = 0; y < SIDE; y++)
        if (y % 12 != 3)
            fill_cell(&scene, (gw_point){SIDE / 2, y}, 0);
    if (kind_of_ground == 1)
        fill_cell(&scene, (gw_point){0, 0}, 7);
    if (kind_of_ground == 2)
        expect_ok(gw_map_edit_steps(scene.own.map, (gw_rect){0, 0, 1, 1},
                                    (float[]){2, 2, 2, 2, 2, 2, 2, 2}));
    for (int i = 0; i < COUNT; i++) {
        const gw_point cell = {i % 2 ? i / 20 : SIDE - 1 - i / 20, 10 + i / 2 % 10};
        add_unit(&scene, cell, (gw_point){SIDE - 1 - cell.x, cell.y});
    }
    int crossings = 0;
    for (int step = 0; step < 800; step++) {
        if (step == 400) { // The tolls must follow edits, or units would try this door for ever.
            fill_cell(&scene, (gw_point){SIDE / 2 - 1, 3}, 0);
            fill_cell(&scene, (gw_point){SIDE / 2, 6}, 1);
        }
        take_step(&scene);
        for (uint32_t i = 0; i < COUNT; i++) {
            const gw_point back = {SIDE - 1 - scene.view->cells[i].x, scene.view->cells[i].y};
            if (scene.view->states[i] != GW_UNIT_ARRIVED)
                continue;
            expect_ok(gw_crowd_send(scene.crowd, &i, &back, 1));
            crossings += step >= 400;
        }
    }
    end_watch(&scene);
    return crossings;
}

START_TEST(paths_go_round_a_jam) {
    for (int kind_of_ground = 0; kind_of_ground < 3; kind_of_ground++) {
        const int plain = crossings_made(true, kind_of_ground);
        const int steered = crossings_made(false, kind_of_ground);
        ck_assert_msg(steered > 1.3 * plain, "%d crossings, and %d unsteered", steered, plain);
    }
}
END_TEST

// ---- Holds and edits

START_TEST(a_brief_hold_is_waited_for) {
    watch scene;
    watch_drawing(&scene, two_doors, GW_MOVES_FOUR, NULL);
    const uint32_t slow = add_unit(&scene, (gw_point){5, 1}, (gw_point){10, 0});
    const uint32_t next = add_unit(&scene, (gw_point){4, 1}, (gw_point){6, 1});
    hold_unit(&scene, slow, 6);
    for (int step = 0; step < 6; step++) {
        ck_assert(scene.view->states[slow] == GW_UNIT_HELD);
        take_step(&scene);
        ck_assert(scene.view->states[next] == GW_UNIT_WAITING);
    }
    ck_assert(come_to_rest(&scene, 10) == 6);
    end_watch(&scene);
}
END_TEST

START_TEST(units_go_round_one_that_is_held_in_a_door) {
    for (int count = 1; count <= 12; count += 11) {
        watch scene;
        watch_drawing(&scene, two_doors, GW_MOVES_FOUR, NULL);
        hold_unit(&scene, add_unit(&scene, (gw_point){5, 1}, (gw_point){5, 1}), GW_HOLD_FOREVER);
        for (int i = 0; i < count; i++)
            add_unit(&scene, (gw_point){i % 4, i / 4}, (gw_point){10, 1});
        come_to_rest(&scene, 80);
        for (int i = 1; i <= count; i++)
            ck_assert(scene.view->cells[i].x > 5);
        end_watch(&scene);
    }
}
END_TEST

START_TEST(units_that_are_cut_off_or_walled_in_wait_and_say_so) {
    for (size_t count = 2; count <= 12; count += 10) {
        watch scene;
        watch_drawing(&scene, two_rooms, GW_MOVES_NO_CORNERS, NULL);
        for (int i = 0; i < (int)count; i++)
            add_unit(&scene, (gw_point){i % 4, i / 4}, (gw_point){20, 8});
        take_step(&scene);
        const gw_point buried = scene.view->cells[0];
        fill_cell(&scene, (gw_point){10, 4}, 0);
        fill_cell(&scene, buried, 0);
        expect_stillness(&scene);
        ck_assert(scene.view->states[0] == GW_UNIT_WALLED_IN);
        ck_assert(count_in_state(&scene, GW_UNIT_CUT_OFF) == count - 1);
        ck_assert(scene.view->paths_found == 0 && scene.view->fields_built == 0);
        fill_cell(&scene, (gw_point){10, 4}, 1);
        fill_cell(&scene, buried, 1);
        come_to_rest(&scene, 80);
        ck_assert(count_in_state(&scene, GW_UNIT_GATHERED) == count - 1);
        end_watch(&scene);
    }
}
END_TEST

Suite *crowd_scenes_suite(void) {
    return make_suite(
        "scenes",
        TESTS(twenty_units_each_way_get_through_a_passage, units_take_every_order_in_a_dead_end,
              two_units_do_not_push_each_other_to_and_fro_for_ever,
              units_get_home_where_weights_differ_greatly,
              a_few_units_sort_themselves_out_in_a_maze, two_units_pass_by_a_niche,
              an_arrived_unit_steps_aside_and_comes_back, units_pass_each_other_on_stairs,
              no_unit_is_pushed_off_a_ledge, units_with_one_goal_gather_round_it,
              groups_whose_ground_overlaps_come_to_rest, every_unit_of_a_large_crowd_has_its_turn,
              a_goal_drains_if_arrivals_are_removed, paths_go_round_a_jam,
              a_brief_hold_is_waited_for, units_go_round_one_that_is_held_in_a_door,
              units_that_are_cut_off_or_walled_in_wait_and_say_so),
        NULL);
}
