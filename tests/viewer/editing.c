// Brushes, the history, and the camera.
#include "fixture.h"

#include <math.h>
#include <stdlib.h>

START_TEST(a_quick_stroke_leaves_no_gap_under_any_rule) {
    open_viewer("open:40");
    type("immw");
    ck_assert_int_eq(app->asked.moves, GW_MOVES_ALL);
    drag_between((gw_point){0, 39 - 11 * _i}, (gw_point){39 - 5 * _i, 0});
    ck_assert_int_eq(first_pane()->path->outcome, GW_NO_PATH);
    press("Ctrl+Z");
    ck_assert_double_eq_tol(first_pane()->path->cost, 39 * sqrt(2), 1e-9);
}
END_TEST

START_TEST(brushes_have_a_size_and_a_weight) {
    open_viewer("open:32");
    type("]]]].");
    drag_between((gw_point){10, 10}, (gw_point){10, 10});
    int painted = 0;
    for (int32_t i = 0; i < 32 * 32; i++)
        painted += weight_at(i % 32, i / 32) == 9;
    ck_assert_int_eq(painted, 21); // Five by five, less the corners.
    ck_assert(weight_at(8, 10) == 9 && weight_at(12, 10) == 9 && weight_at(8, 8) == 1);
    type("e[[[[[[");
    drag_between((gw_point){10, 10}, (gw_point){10, 10});
    ck_assert(weight_at(10, 10) == 1 && weight_at(11, 10) == 9);
}
END_TEST

START_TEST(undo_and_redo_retrace_every_stroke_and_no_answer_is_stale) {
    enum { SIDE = 48, STROKES = 24 };
    static uint8_t states[STROKES + 1][SIDE * SIDE];
    unsigned short seed[3] = {7};
    open_viewer("terrain:48");
    type("i]]");
    memcpy(states[0], app->doc.weights, sizeof states[0]);
    for (int i = 1; i <= STROKES; i++) {
        type(i % 3 ? (i % 3 == 1 ? "w" : "t") : "e");
        const gw_point from = {4 + (int32_t)(nrand48(seed) % 40),
                               4 + (int32_t)(nrand48(seed) % 40)};
        drag_between(from, (gw_point){(int32_t)(nrand48(seed) % 70) - 10, 2 * i});
        memcpy(states[i], app->doc.weights, sizeof states[i]);
        assert_optimal(first_pane());
    }
    for (int i = STROKES - 1; i >= -1; i--) {
        press("Ctrl+Z");
        ck_assert_mem_eq(app->doc.weights, states[i < 0 ? 0 : i], sizeof states[0]);
        assert_optimal(first_pane());
    }
    ck_assert(!document_unsaved(&app->doc));
    for (int i = 1; i <= STROKES + 1; i++) {
        click((command){ACT_REDO, 0});
        ck_assert_mem_eq(app->doc.weights, states[i > STROKES ? STROKES : i], sizeof states[0]);
    }
    uint8_t held[SIDE * SIDE];
    ck_assert_int_eq(gw_map_read(app->doc.map, (gw_rect){0, 0, SIDE, SIDE}, held, 0), GW_OK);
    ck_assert_mem_eq(held, states[STROKES], sizeof held);
}
END_TEST

START_TEST(the_camera_zooms_at_the_pointer_pans_and_fits) {
    open_viewer("open:300");
    const gw_point cell = {200, 70};
    const spot before = spot_of(cell);
    const double fitted = app->viewpoint.zoom;
    input_move(app, before);
    input_wheel(app, 6);
    ck_assert_double_gt(app->viewpoint.zoom, 3 * fitted);
    ck_assert_double_eq_tol(spot_of(cell).x, before.x, 1e-6);
    ck_assert_double_eq_tol(spot_of(cell).y, before.y, 1e-6);

    input_press(app, BUTTON_MIDDLE, before);
    input_move(app, (spot){before.x - 40, before.y + 25});
    ck_assert_double_eq_tol(spot_of(cell).x, before.x - 40, 1e-6);
    ck_assert_double_eq_tol(spot_of(cell).y, before.y + 25, 1e-6);
    input_release(app);

    type("f");
    ck_assert_double_eq(app->viewpoint.zoom, fitted);
    viewer_resize(app, 2 * BASE_WIDTH, 2 * BASE_HEIGHT, 2);
    ck_assert(app->scale == 2 && app->viewpoint.zoom == fitted);
    viewer_resize(app, 2 * BASE_WIDTH, 2 * BASE_HEIGHT, 1);
    ck_assert_double_gt(app->viewpoint.zoom, 2 * fitted);
}
END_TEST

START_TEST(either_pane_of_a_race_takes_edits) {
    open_viewer("open:32");
    type("2w");
    input_press(app, BUTTON_LEFT,
                cell_spot(app, plan_layout(app).cards[1].viewport, (gw_point){7, 9}));
    ck_assert_int_eq(weight_at(7, 9), 0);
    type("i");
    assert_optimal(&app->panes.items[0]);
    assert_optimal(&app->panes.items[1]);
}
END_TEST

TCase *editing_case(void) {
    TCase *tests = viewer_case("editing");
    tcase_add_loop_test(tests, a_quick_stroke_leaves_no_gap_under_any_rule, 0, 3);
    tcase_add_test(tests, brushes_have_a_size_and_a_weight);
    tcase_add_test(tests, undo_and_redo_retrace_every_stroke_and_no_answer_is_stale);
    tcase_add_test(tests, the_camera_zooms_at_the_pointer_pans_and_fits);
    tcase_add_test(tests, either_pane_of_a_race_takes_edits);
    return tests;
}
