// What reaches the pixels.
#include "common/palette.h"
#include "draw/frame.h"
#include "draw/panel.h"
#include "fixture.h"

#include <math.h>
#include <stdlib.h>

static frame *picture;

static void make_picture(void) {
    picture = frame_create();
    ck_assert_ptr_nonnull(picture);
}

static void free_picture(void) {
    frame_destroy(picture);
}

static void compose(void) {
    app->mouse.present = false;
    ck_assert_int_eq(frame_compose(picture, app), EXIT_OK);
}

static uint32_t pixel_near(gw_point cell, int32_t across) {
    const spot at = spot_of(cell);
    return *pixel_at(&picture->surface, (int32_t)(at.x * app->scale) + across,
                     (int32_t)(at.y * app->scale));
}

static int green_of(uint32_t pixel) {
    return (int)(pixel >> 8 & 0xff);
}

START_TEST(thin_walls_and_the_path_show_on_a_large_map) {
    open_viewer("open:2048");
    // Seven walls, which between them fall at every place within a pixel.
    for (int32_t x = 1000; x < 1700; x += 101)
        ck_assert(document_paint(&app->doc, (gw_point){x, 100}, (gw_point){x, 300}, (brush){1, 0}));
    type("ri");
    compose();
    ck_assert_double_lt(app->viewpoint.zoom, 1.0 / 3);
    for (int32_t x = 1000; x < 1700; x += 101) {
        int darkest = 255;
        for (int32_t across = -1; across <= 1; across++)
            darkest = clamp(green_of(pixel_near((gw_point){x, 200}, across)), 0, darkest);
        ck_assert_int_lt(darkest, green_of(pixel_near((gw_point){x, 200}, 5)) - 64);
    }
    for (int32_t i = 100; i < 2000; i += 37)
        ck_assert_uint_eq(pixel_near((gw_point){i, i}, 0), COLOUR_PATH);
}
END_TEST

START_TEST(each_cell_shows_the_state_of_the_search) {
    open_viewer("rooms:48");
    viewer_resize(app, BASE_WIDTH * (_i + 2) / 2, BASE_HEIGHT * (_i + 2) / 2, INFINITY);
    compose();
    panes_add_due_steps(&app->panes, 300);
    viewer_settle(app);
    compose();
    const gw_search_view *view = first_pane()->view;
    int frontier = 0;
    for (int32_t i = 2 * 48; i < 46 * 48; i++) {
        const uint32_t pixel = pixel_near((gw_point){i % 48, i / 48}, 0);
        frontier += pixel == COLOUR_FRONTIER;
        ck_assert_int_eq(pixel == COLOUR_WALL, app->doc.weights[i] == 0);
        ck_assert_int_eq(pixel == COLOUR_FRONTIER, (view->marks[i] & GW_MARK_FRONTIER) != 0);
        ck_assert_int_eq(pixel == terrain_colour(1, 1),
                         app->doc.weights[i] && isinf(view->costs[i]));
    }
    ck_assert_int_gt(frontier, 5);
}
END_TEST

START_TEST(tiles_on_the_cpu_are_stepped_one_at_a_time) {
    chosen.query.strategy = "tiles-cpu";
    open_viewer("terrain:96");
    panes_add_due_steps(&app->panes, 5);
    viewer_settle(app);
    compose();
    ck_assert_uint_eq(first_pane()->steps, 5);
    const int32_t side = pane_tile_side(first_pane());
    const uint8_t *marks = first_pane()->view->marks;
    int waiting = 0;
    for (int32_t i = 0; i < 96 * 96; i++) {
        const gw_point corner = {i % 96 / side * side, i / 96 / side * side};
        ck_assert_int_eq(marks[i] & GW_MARK_ACTIVE, marks[cell_index(corner, 96)] & GW_MARK_ACTIVE);
        waiting += (marks[i] & GW_MARK_ACTIVE) != 0;
    }
    ck_assert_int_gt(waiting, 0);
    type("i");
    assert_optimal(first_pane());
}
END_TEST

START_TEST(weights_show_under_the_search) {
    open_viewer("open:32");
    type("3t");
    drag_between((gw_point){20, 5}, (gw_point){20, 5});
    app->troops.count = 0;
    compose();
    // Beside the arrows. The field charges the cell entered, so these two cost about the same.
    ck_assert_int_lt(green_of(pixel_near((gw_point){20, 5}, 7)),
                     green_of(pixel_near((gw_point){19, 5}, 7)) - 20);
}
END_TEST

START_TEST(controls_fit_the_window_and_keep_apart) {
    open_viewer("open:32");
    type(_i ? "2" : "1");
    controls list;
    list_controls(app, &list);
    for (const control *item = list.items; item < list.items + list.count; item++) {
        const box area = item->area;
        ck_assert(area.x + area.width <= BASE_WIDTH && area.y + area.height <= BASE_HEIGHT);
        if (item->command.action != ACT_NOTHING)
            ck_assert_ptr_eq(control_at(&list, (spot){area.x, area.y}), item);
    }
}
END_TEST

START_TEST(numbers_are_grouped) {
    ck_assert_str_eq(number_phrase(0, 0).text, "0");
    ck_assert_str_eq(number_phrase(999.999, 2).text, "1,000.00");
    ck_assert_str_eq(number_phrase(123456789, 0).text, "123,456,789");
}
END_TEST

static void act_at_random(unsigned short seed[3]) {
    static const char *const keys[] = {"Space",  "Right",  "r",      "i", "1", "2", "3", "4", "+",
                                       "-",      "f",      "s",      "d", "m", "p", "o", "a", "A",
                                       "l",      "c",      "v",      "w", "t", "e", "x", "]", "?",
                                       "Escape", "Ctrl+Z", "Ctrl+Y", "5", "O", ")", "(", "M", "z"};
    const box stage = plan_layout(app).stage;
    const spot at = {stage.x + erand48(seed) * stage.width, stage.y + erand48(seed) * stage.height};
    const long choice = nrand48(seed) % 16;
    if (choice < 7)
        input_key(app, keys[(size_t)nrand48(seed) % COUNT(keys)]);
    else if (choice < 10)
        input_move(app, at);
    else if (choice < 13)
        input_press(app, choice == 10 ? BUTTON_RIGHT : BUTTON_LEFT, at);
    else if (choice == 13)
        input_release(app);
    else if (choice == 14)
        input_wheel(app, 20 * erand48(seed) - 10);
    else
        viewer_resize(app, 300 + (int)(nrand48(seed) % 500), 200 + (int)(nrand48(seed) % 300), 1);
}

// The frame that comes of all the kept bytes must be the one that a fresh start would draw.
START_TEST(random_use_leaves_nothing_stale) {
    static const gw_point sizes[] = {{1, 1}, {3000, 1}, {33, 65}};
    static uint8_t weights[3000];
    memset(weights, 1, sizeof weights);
    ck_assert_int_eq(gw_save_weights(NULL, "map.png", sizes[_i].x, sizes[_i].y, weights), GW_OK);
    open_viewer("map.png");
    unsigned short seed[3] = {(unsigned short)_i};
    viewer_resize(app, BASE_WIDTH / 2, BASE_HEIGHT / 2, 1);
    for (int i = 0; i < 400; i++) {
        act_at_random(seed);
        if (nrand48(seed) % 2)
            viewer_tick(app, 0.1);
        ck_assert_int_eq(frame_compose(picture, app), EXIT_OK);
        if (i % 50 < 49)
            continue;
        viewer_settle(app);
        frame *fresh = frame_create();
        ck_assert(fresh && frame_compose(fresh, app) == EXIT_OK &&
                  frame_compose(picture, app) == EXIT_OK);
        const size_t pixels = (size_t)fresh->surface.width * (size_t)fresh->surface.height;
        ck_assert(
            memcmp(fresh->surface.pixels, picture->surface.pixels, pixels * sizeof(uint32_t)) == 0);
        frame_destroy(fresh);
    }
}
END_TEST

TCase *drawing_case(void) {
    TCase *tests = viewer_case("drawing");
    tcase_add_checked_fixture(tests, make_picture, free_picture);
    tcase_add_test(tests, thin_walls_and_the_path_show_on_a_large_map);
    tcase_add_loop_test(tests, each_cell_shows_the_state_of_the_search, 0, 3);
    tcase_add_test(tests, tiles_on_the_cpu_are_stepped_one_at_a_time);
    tcase_add_test(tests, weights_show_under_the_search);
    tcase_add_loop_test(tests, controls_fit_the_window_and_keep_apart, 0, 2);
    tcase_add_test(tests, numbers_are_grouped);
    tcase_add_loop_test(tests, random_use_leaves_nothing_stale, 0, 3);
    return tests;
}
