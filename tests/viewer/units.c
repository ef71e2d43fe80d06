// Armies, crowds, and the fields that follow edits.
#include "fixture.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_TICKS = 3000 };

static gw_point cell_of_walker(size_t index) {
    const gw_vector place = app->troops.places[index];
    return (gw_point){clamp((int)lroundf(place.x), 0, app->doc.width - 1),
                      clamp((int)lroundf(place.y), 0, app->doc.height - 1)};
}

START_TEST(an_army_keeps_off_walls_and_arrives) {
    static const char *const rules[] = {"", "O", "mmm", "M", "zzz", "j", "u"};
    open_viewer("terrain:64");
    type("3k");
    drag_between((gw_point){5, 5}, (gw_point){50, 50});
    type(rules[_i]);
    type(" ");
    const army *troops = &app->troops;
    ck_assert_uint_gt(troops->walking, 100);
    int ticks = 0;
    for (; ticks < MOST_TICKS && viewer_playing(app); ticks++) {
        play_for(viewer_seconds(app) / 100);
        for (size_t i = 0; i < troops->count; i++)
            if (!weight_at(cell_of_walker(i).x, cell_of_walker(i).y))
                ck_abort_msg("walker %zu is in a wall", i);
    }
    ck_assert_msg(ticks > 50 && ticks < 130, "the walk took %d%% of its time", ticks);
    for (size_t i = 0; i < troops->count; i++)
        ck_assert(same_cell(cell_of_walker(i), app->asked.goals[0]));
}
END_TEST

START_TEST(at_any_angle_an_army_walks_straight_to_the_goal) {
    open_viewer("open:128");
    type("O3");
    const army before = app->troops;
    viewer_walk_army(app, 20, INFINITY);
    size_t checked = 0;
    for (size_t i = 0; i < before.count; i++) {
        const gw_vector from = before.places[i], to = app->troops.places[i];
        if (hypotf(127 - from.x, 127 - from.y) < 60)
            continue;
        ck_assert_float_eq_tol(atan2f(to.y - from.y, to.x - from.x),
                               atan2f(127 - from.y, 127 - from.x), 0.06F);
        checked++;
    }
    ck_assert_uint_gt(checked, 500);
}
END_TEST

static void assert_field_is_right(void) {
    reference_map map = reference_of_map();
    uint64_t *units = reference_flood(&map, app->asked.goals, 1, true);
    for (int32_t i = 0; i < 48 * 48; i++)
        if (!reference_same_cost(pane_cost(first_pane(), (gw_point){i % 48, i / 48}),
                                 reference_units_to_cost(units[i])))
            ck_abort_msg("cell %d has the wrong cost", i);
    free(units);
    reference_map_free(&map);
}

START_TEST(a_field_is_updated_after_an_edit_and_built_for_a_new_question) {
    open_viewer("terrain:48");
    type("3w");
    const gw_field *field = first_pane()->field;
    drag_between((gw_point){10, 40}, (gw_point){40, 20});
    ck_assert_int_eq(first_pane()->task, TASK_UPDATE);
    ck_assert_ptr_eq(first_pane()->field, field);
    assert_field_is_right();
    press("Ctrl+Z");
    ck_assert_ptr_eq(first_pane()->field, field);
    assert_field_is_right();

    // An edit that comes while the goal's new field is being built must not update the old one.
    input_press(app, BUTTON_LEFT, spot_of(app->asked.goals[0]));
    input_move(app, spot_of((gw_point){0, 0}));
    viewer_tick(app, 0);
    drag_between((gw_point){10, 40}, (gw_point){40, 20});
    assert_field_is_right();
    type("m");
    ck_assert_int_eq(first_pane()->task, TASK_FIELD);
    assert_field_is_right();
}
END_TEST

static void assert_units_keep_apart(void) {
    const crowd_copy *people = &first_pane()->people;
    bool taken[32][32] = {0};
    for (const crowd_unit *member = people->units; member < people->units + people->count;
         member++) {
        const gw_point cell = member->cell;
        if (taken[cell.y][cell.x] || (member->has_way && !weight_at(cell.x, cell.y)))
            ck_abort_msg("a unit is at %d,%d, where it may not be", cell.x, cell.y);
        taken[cell.y][cell.x] = true;
    }
}

static void play_crowd_to_rest(void) {
    for (int tick = 0; tick < MOST_TICKS && viewer_playing(app); tick++) {
        play_for(0.1);
        assert_units_keep_apart();
    }
    ck_assert(viewer_at_rest(app));
}

START_TEST(a_crowd_walks_on_as_the_map_is_drawn) {
    open_viewer("open:32");
    type("5w");
    const crowd_copy *people = &first_pane()->people;
    const crowd_copy before = *people;
    ck_assert_uint_eq(people->count, 85);
    press("Right");
    ck_assert_uint_eq(first_pane()->steps, 1);

    // Every frame of the stroke brings an edit, and has time for a sixth of a step.
    type(" ");
    input_press(app, BUTTON_LEFT, spot_of((gw_point){16, 0}));
    for (int32_t y = 1; y < 32; y++) {
        input_move(app, spot_of((gw_point){16, y}));
        play_for(1.0 / 60);
    }
    input_release(app);
    ck_assert_uint_eq(first_pane()->steps, 6);
    play_crowd_to_rest();
    ck_assert_uint_gt(people->without_way, 20);
    ck_assert_uint_eq(people->arrived + people->without_way, 85);

    press("Ctrl+Z");
    play_crowd_to_rest();
    ck_assert_uint_eq(people->arrived, 85);
    for (size_t i = 0; i < people->count; i++) {
        const gw_point end = i % 2 ? app->asked.goals[0] : app->asked.start;
        ck_assert_double_lt(hypot(people->units[i].cell.x - end.x, people->units[i].cell.y - end.y),
                            13);
    }
    type("r");
    for (size_t i = 0; i < people->count; i++)
        ck_assert(same_cell(people->units[i].cell, before.units[i].cell));
}
END_TEST

START_TEST(a_crowd_follows_its_ends_and_says_what_it_cannot_do) {
    open_viewer("rooms:32");
    type("O5i");
    const uint64_t steps = first_pane()->steps;
    const gw_point goal = {20, 5};
    drag_between(app->asked.goals[0], goal);
    ck_assert_uint_gt(first_pane()->steps, steps);
    ck_assert_uint_eq(first_pane()->people.arrived, first_pane()->people.count);
    ck_assert_uint_eq(gw_crowd_unit_at(first_pane()->slice.crowd, goal) % 2, 1);
    type("a");
    ck_assert_int_eq(first_pane()->status, GW_UNSUPPORTED);
    ck_assert_uint_eq(first_pane()->people.count, 0);
    type("A");
    ck_assert_int_eq(first_pane()->state, PANE_DONE);
}
END_TEST

TCase *units_case(void) {
    TCase *tests = viewer_case("units");
    tcase_add_loop_test(tests, an_army_keeps_off_walls_and_arrives, 0, 7);
    tcase_add_test(tests, at_any_angle_an_army_walks_straight_to_the_goal);
    tcase_add_test(tests, a_field_is_updated_after_an_edit_and_built_for_a_new_question);
    tcase_add_test(tests, a_crowd_walks_on_as_the_map_is_drawn);
    tcase_add_test(tests, a_crowd_follows_its_ends_and_says_what_it_cannot_do);
    return tests;
}
