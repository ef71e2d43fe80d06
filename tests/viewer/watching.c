// Playing, stepping, racing, the query's options, and fields.
#include "fixture.h"

#include <math.h>
#include <stdlib.h>

START_TEST(the_sample_plays_to_its_answer_and_then_rests) {
    open_viewer("");
    press("Space");
    play_for(viewer_seconds(app) / 2);
    ck_assert_int_eq(first_pane()->state, PANE_RUNNING);
    ck_assert_double_eq_tol((double)first_pane()->steps, (double)first_pane()->total_steps / 2, 2);
    play_for(viewer_seconds(app));
    assert_optimal(first_pane());
    ck_assert(!viewer_busy(app) && !viewer_playing(app));
    ck_assert(!viewer_tick(app, 1));
}
END_TEST

START_TEST(steps_pauses_and_restarts) {
    open_viewer("rooms:64");
    play_for(1);
    ck_assert_uint_eq(first_pane()->steps, 0);
    for (uint64_t step = 1; step <= 3; step++) {
        press("Right");
        ck_assert_uint_eq(first_pane()->steps, step);
    }
    ck_assert_double_eq(pane_cost(first_pane(), (gw_point){1, 0}), 1);
    ck_assert(isinf(pane_cost(first_pane(), (gw_point){40, 40})));
    for (int i = 0; i < 5; i++)
        press("Down");
    type(" ");
    play_for(0.25);
    ck_assert_uint_eq(first_pane()->steps, 4);
    type("r");
    ck_assert_uint_eq(first_pane()->steps, 0);
}
END_TEST

START_TEST(in_instant_mode_the_path_follows_the_pointer) {
    open_viewer("terrain:64");
    type("i");
    input_press(app, BUTTON_LEFT, spot_of(app->asked.goals[0]));
    for (int32_t x = 60; x > 0; x -= 7) {
        input_move(app, spot_of((gw_point){x, 30}));
        viewer_settle(app);
        ck_assert(same_cell(app->asked.goals[0], (gw_point){x, 30}));
        assert_optimal(first_pane());
    }
    input_move(app, (spot){-500, 5000});
    ck_assert(same_cell(app->asked.goals[0], (gw_point){0, 63}));
}
END_TEST

START_TEST(every_strategy_is_watched_to_the_plain_path_or_gives_its_reason) {
    chosen.engine.device = getenv("GRIDWAVE_REQUIRE_GPU") ? GW_DEVICE_GPU : GW_DEVICE_AUTO;
    chosen.query.flags = _i ? GW_REPRODUCIBLE : 0;
    open_viewer(_i ? "terrain:100" : "scatter:100");
    for (size_t i = 0; i < app->panes.strategy_count; i++) {
        const char *name = app->panes.strategies[i]->name;
        const gw_query query = make_query(&app->asked, name);
        click((command){ACT_STRATEGY, (int)i});
        if (gw_map_supports(app->doc.map, &query) != GW_OK) {
            ck_assert_str_eq(app->notice.text, gw_error_message());
            ck_assert_uint_ne(app->asked.strategies[0], i);
            continue;
        }
        while (first_pane()->state == PANE_RUNNING) {
            panes_add_due_steps(&app->panes, first_pane()->steps < 5 ? 1 : 50);
            viewer_settle(app);
        }
        assert_optimal(first_pane());
        gw_path *plain = NULL;
        ck_assert_int_eq(gw_find_path(app->doc.map, &query, &plain), GW_OK);
        // `auto` keeps to one path only when asked to.
        if (strcmp(name, "auto") != 0 || _i) {
            ck_assert_uint_eq(first_pane()->path->cell_count, plain->cell_count);
            ck_assert_msg(memcmp(first_pane()->path->cells, plain->cells,
                                 plain->cell_count * sizeof *plain->cells) == 0,
                          "%s took another path when watched", name);
        }
        gw_path_free(plain);
    }
}
END_TEST

START_TEST(keys_pass_over_strategies_that_cannot_run) {
    open_viewer("rooms:64");
    type("s");
    ck_assert(is_strategy(0, "tiles-cpu"));
    type("s");
    ck_assert(is_strategy(0, "corners-cpu"));
    type("m");
    ck_assert_int_eq(first_pane()->state, PANE_FAILED);
    ck_assert_ptr_nonnull(strstr(first_pane()->why.text, "no-corners"));
    type("SSi");
    ck_assert(is_strategy(0, "sequential"));
    assert_optimal(first_pane());
}
END_TEST

START_TEST(a_race_slows_both_panes_by_one_factor) {
    open_viewer("scatter:128");
    type("2 ");
    pane *items = app->panes.items;
    ck_assert(is_strategy(0, "sequential") && is_strategy(1, "corners-cpu"));
    items[0].timing.ms = 8;
    items[1].timing.ms = 2;
    play_for(viewer_seconds(app) / 8);
    ck_assert_double_eq_tol((double)items[0].steps, (double)items[0].total_steps / 8, 2);
    ck_assert_double_eq_tol((double)items[1].steps, (double)items[1].total_steps / 2, 2);
    play_for(viewer_seconds(app) / 4);
    ck_assert_int_eq(items[0].state, PANE_RUNNING);
    assert_optimal(&items[1]);
    play_for(viewer_seconds(app));
    assert_optimal(&items[0]);
}
END_TEST

START_TEST(the_options_reach_the_search) {
    open_viewer("open:32");
    type("ia");
    ck_assert_int_eq(first_pane()->path->outcome, GW_GOAL_BLOCKED);
    type("p");
    ck_assert_int_eq(first_pane()->path->outcome, GW_PARTIAL);
    ck_assert_double_eq_tol(first_pane()->path->cost, 30 * sqrt(2), 1e-9);
    type("pAl");
    ck_assert_int_eq(first_pane()->path->outcome, GW_NO_PATH);
    while (app->asked.max_cost < 31 * sqrt(2))
        type("c");
    ck_assert_double_eq(app->asked.max_cost, 45);
    assert_optimal(first_pane());
    drag_between((gw_point){31, 31}, (gw_point){30, 10});
    type("o");
    ck_assert_double_eq_tol(first_pane()->path->cost, hypot(30, 10), 1e-9);
    type("ommm");
    ck_assert_double_eq(first_pane()->path->cost, 40);
}
END_TEST

START_TEST(any_angle_takes_a_strategy_that_serves_it) {
    open_viewer("open:64");
    type("i");
    drag_between((gw_point){63, 63}, (gw_point){60, 25});
    click((command){ACT_FLAG, GW_ANY_ANGLE});
    ck_assert(is_strategy(0, "tiles-cpu"));
    ck_assert_double_eq_tol(first_pane()->path->cost, 65, 1e-6);
    type("3");
    ck_assert_double_eq_tol(pane_cost(first_pane(), (gw_point){0, 0}), 65, 0.65);
    type("1O");
    assert_optimal(first_pane());
}
END_TEST

START_TEST(a_round_unit_needs_a_wide_gap) {
    open_viewer("open:32");
    type("iw");
    drag_between((gw_point){15, 0}, (gw_point){15, 13});
    drag_between((gw_point){15, 17}, (gw_point){15, 31});
    type(")))");
    ck_assert_double_eq(app->asked.radius, 1.5);
    ck_assert_int_eq(first_pane()->path->outcome, GW_FOUND);
    click((command){ACT_RADIUS, 1});
    ck_assert_int_eq(first_pane()->path->outcome, GW_NO_PATH);
    type("(((((");
    ck_assert_double_eq(app->asked.radius, 0);
    assert_optimal(first_pane());
}
END_TEST

START_TEST(step_costs_can_be_set_aside) {
    chosen.ground.cell_width = 3;
    chosen.ground.cell_height = 4;
    open_viewer("open:32");
    type("i");
    ck_assert_double_eq_tol(first_pane()->path->cost, 31 * 5, 1e-4);
    click((command){ACT_FLAG, GW_IGNORE_STEP_COSTS});
    assert_optimal(first_pane());
}
END_TEST

START_TEST(goals_are_added_and_removed) {
    open_viewer("open:32");
    type("ix");
    drag_between((gw_point){9, 9}, (gw_point){5, 0});
    ck_assert_uint_eq(first_pane()->path->goal_index, 1);
    ck_assert_double_eq(first_pane()->path->cost, 5);
    input_press(app, BUTTON_RIGHT, spot_of((gw_point){5, 0}));
    input_press(app, BUTTON_RIGHT, spot_of((gw_point){31, 31}));
    viewer_settle(app);
    ck_assert_uint_eq(app->asked.goal_count, 1);
    ck_assert_double_eq_tol(first_pane()->path->cost, 31 * sqrt(2), 1e-9);
    for (int32_t i = 0; i < 2 * MAX_GOALS; i++)
        input_press(app, BUTTON_LEFT, spot_of((gw_point){2 + i % 12 * 2, 2 + i / 12 * 2}));
    ck_assert_uint_eq(app->asked.goal_count, MAX_GOALS);
}
END_TEST

START_TEST(fields_and_ranges_match_the_reference) {
    const bool range = _i;
    open_viewer("terrain:48");
    type(range ? "4" : "3");
    reference_map map = reference_of_map();
    uint64_t *units =
        reference_flood(&map, range ? &app->asked.start : app->asked.goals, 1, !range);
    size_t reached = 0;
    for (int32_t i = 0; i < 48 * 48; i++) {
        const double cost = reference_units_to_cost(units[i]);
        const double shown = pane_cost(first_pane(), (gw_point){i % 48, i / 48});
        ck_assert(
            reference_same_cost(shown, range && cost > app->asked.max_cost ? INFINITY : cost));
        reached += isfinite(shown) != 0;
    }
    ck_assert_uint_gt(reached, 1);
    free(units);
    reference_map_free(&map);
}
END_TEST

TCase *watching_case(void) {
    TCase *tests = viewer_case("watching");
    tcase_add_test(tests, the_sample_plays_to_its_answer_and_then_rests);
    tcase_add_test(tests, steps_pauses_and_restarts);
    tcase_add_test(tests, in_instant_mode_the_path_follows_the_pointer);
    tcase_add_loop_test(tests, every_strategy_is_watched_to_the_plain_path_or_gives_its_reason, 0,
                        2);
    tcase_add_test(tests, keys_pass_over_strategies_that_cannot_run);
    tcase_add_test(tests, a_race_slows_both_panes_by_one_factor);
    tcase_add_test(tests, the_options_reach_the_search);
    tcase_add_test(tests, any_angle_takes_a_strategy_that_serves_it);
    tcase_add_test(tests, a_round_unit_needs_a_wide_gap);
    tcase_add_test(tests, step_costs_can_be_set_aside);
    tcase_add_test(tests, goals_are_added_and_removed);
    tcase_add_loop_test(tests, fields_and_ranges_match_the_reference, 0, 2);
    return tests;
}
