// Hexes, edges, cost tables and real weights.
#include "common/options.h"
#include "common/palette.h"
#include "draw/frame.h"
#include "fixture.h"

#include <math.h>
#include <stdio.h>

static spot window_spot(spot place) {
    return camera_to_window(&app->viewpoint, plan_layout(app).cards[0].viewport, place);
}

static void stroke(spot from, spot to) {
    input_press(app, BUTTON_LEFT, window_spot(from));
    input_move(app, window_spot(to));
    input_release(app);
    viewer_settle(app);
}

static void expect_cost(double cost) {
    ck_assert_int_eq(first_pane()->state, PANE_DONE);
    ck_assert_msg(first_pane()->path->cost == cost || fabs(first_pane()->path->cost - cost) < 1e-4,
                  "the cost is %f, not %f", first_pane()->path->cost, cost);
}

static uint32_t colour_at(spot place) {
    frame *picture = frame_create();
    app->mouse.present = false;
    ck_assert_int_eq(frame_compose(picture, app), EXIT_OK);
    const spot at = window_spot(place);
    const uint32_t tone = *pixel_at(&picture->surface, (int32_t)at.x, (int32_t)at.y);
    frame_destroy(picture);
    return tone;
}

// The options are as typed, and a null ends them.
static void open_with(const char *source, char **words) {
    int count = 0;
    while (words[count])
        count++;
    const option_group groups[] = {rule_options(&chosen), model_options(&chosen),
                                   start_options(&chosen), goal_options(&chosen),
                                   limit_options(&chosen)};
    operands found;
    ck_assert_int_eq(
        parse_command_line(
            &(command_line){.name = "view", .groups = groups, .group_count = COUNT(groups)}, count,
            words, &found),
        EXIT_OK);
    open_viewer(source);
    type("i");
}

#define OPEN(source, ...) open_with(source, (char *[]){"view", __VA_ARGS__, NULL})

static void write_text(const char *file, const char *text) {
    FILE *stream = fopen(file, "w");
    ck_assert_ptr_nonnull(stream);
    fputs(text, stream);
    ck_assert_int_eq(fclose(stream), 0);
}

START_TEST(a_thin_wall_is_drawn_undone_and_removed) {
    OPEN("open:8", "--moves", "four");
    type("h");
    stroke((spot){3.95, 0.5}, (spot){4.05, 7.5});
    ck_assert_uint_eq(app->doc.edges.count, 8);
    expect_cost(INFINITY);
    ck_assert_uint_eq(colour_at((spot){4, 2.5}), COLOUR_WALL);
    press("Ctrl+Z");
    expect_cost(14);
    ck_assert(!document_unsaved(&app->doc));
    press("Ctrl+Y");
    expect_cost(INFINITY);
    stroke((spot){4.1, 2.5}, (spot){4.1, 2.5});
    ck_assert_uint_eq(app->doc.edges.count, 7);
    expect_cost(14);
}
END_TEST

START_TEST(a_ledge_is_passed_only_from_the_side_that_was_clicked) {
    OPEN("open:8", "--moves", "all");
    type("y");
    stroke((spot){_i ? 4.1 : 3.9, 0.5}, (spot){_i ? 3.9 : 4.1, 7.5});
    ck_assert_uint_eq(app->doc.edges.count, 8 + 14);
    expect_cost(_i ? INFINITY : 7 * sqrt(2));
    stroke((spot){4.1, 0.5}, (spot){4.1, 7.5});
    ck_assert_uint_eq(app->doc.edges.count, 0);
}
END_TEST

START_TEST(links_are_placed_saved_and_removed) {
    OPEN("open:8", "--moves", "four");
    type("k.");
    drag_between((gw_point){1, 1}, (gw_point){6, 6});
    expect_cost(6);
    type(".");
    drag_between((gw_point){1, 1}, (gw_point){6, 6});
    expect_cost(7);
    press("Ctrl+Z");
    expect_cost(6);
    press("Ctrl+S");
    press("Return");
    drag_between((gw_point){6, 6}, (gw_point){6, 6});
    expect_cost(14);
    press("Ctrl+Z");
    begin_open(app, "open-8-edited.png");
    viewer_settle(app);
    ck_assert_str_eq(app->doc.source, "open-8-edited.png");
    ck_assert_uint_eq(app->doc.edges.count, 1);
    ck_assert_float_eq(app->doc.edges.items[0].cost, 2);
}
END_TEST

// Undone changes that a new one discards must still reach the library's map.
START_TEST(edits_between_two_frames_all_arrive) {
    OPEN("open:8", "--moves", "four");
    type("k");
    drag_between((gw_point){1, 1}, (gw_point){6, 6});
    document_undo(&app->doc);
    type("w");
    drag_between((gw_point){4, 4}, (gw_point){4, 4});
    expect_cost(14);
}
END_TEST

START_TEST(hexes_are_picked_and_drawn_where_they_lie) {
    OPEN("open:8", "--moves", (char *)gw_moves_name((gw_moves)_i));
    type("w");
    const spot centre = cell_centre((gw_moves)_i, (gw_point){3, 3});
    const bool rows = _i <= GW_MOVES_HEX_EVEN_ROWS;
    const spot corner = {centre.x + (rows ? 0 : 0.54), centre.y + (rows ? 0.54 : 0)};
    stroke(corner, corner);
    ck_assert_uint_eq(weight_at(3, 3), 0);
    ck_assert_uint_eq(colour_at(corner), COLOUR_WALL);
    ck_assert_uint_ne(colour_at((spot){centre.x + 0.45, centre.y - 0.45}), COLOUR_WALL);
    type("4");
    ck_assert_ptr_nonnull(first_pane()->field);
}
END_TEST

START_TEST(the_rule_flags_reach_the_query) {
    write_text("row.csv", "1,2,2,1,1,7,1,1\n");
    OPEN("row.csv", "--from", "0,0", "--to", "4,0,2,1", "--within", "1", "--costs", "2=1.5,7=wall");
    expect_cost(4);
    ck_assert_uint_eq(weight_at(5, 0), 0);
    type("z");
    expect_cost(2);
}
END_TEST

START_TEST(a_map_of_real_weights_is_edited_and_undone) {
    write_text("real.csv", "1,0.25,0.125,0.5,1\n");
    OPEN("real.csv", "--from", "0,0", "--to", "4,0");
    expect_cost(1.875);
    type("t");
    drag_between((gw_point){2, 0}, (gw_point){2, 0});
    expect_cost(9.75);
    press("Ctrl+Z");
    expect_cost(1.875);
}
END_TEST

TCase *model_case(void) {
    TCase *tests = viewer_case("model");
    tcase_add_test(tests, a_thin_wall_is_drawn_undone_and_removed);
    tcase_add_loop_test(tests, a_ledge_is_passed_only_from_the_side_that_was_clicked, 0, 2);
    tcase_add_test(tests, links_are_placed_saved_and_removed);
    tcase_add_test(tests, edits_between_two_frames_all_arrive);
    tcase_add_loop_test(tests, hexes_are_picked_and_drawn_where_they_lie, GW_MOVES_HEX_ODD_ROWS,
                        GW_MOVES_HEX_EVEN_COLUMNS + 1);
    tcase_add_test(tests, the_rule_flags_reach_the_query);
    tcase_add_test(tests, a_map_of_real_weights_is_edited_and_undone);
    return tests;
}
