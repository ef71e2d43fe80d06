// What a page needs of the viewer: the compact layout, fingers, and the address.
#include "fixture.h"
#include "state/address.h"

#include <stdio.h>

static void touch_at(size_t count, spot first, spot second) {
    input_touch(app, (spot[]){first, second}, count);
}

static void finger(gw_point cell) {
    touch_at(1, spot_of(cell), (spot){0});
}

static void lift(void) {
    input_touch(app, NULL, 0);
    viewer_settle(app);
}

static void open_phone(void) {
    open_viewer("open:32");
    viewer_resize(app, 780, 1400, 2);
    ck_assert(app->compact);
}

static bool overlap(box a, box b) {
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height;
}

static bool has_command(const controls *list, command order) {
    for (const control *item = list->items; item < list->items + list->count; item++)
        if (item->command.action == order.action && item->command.value == order.value)
            return true;
    return false;
}

START_TEST(a_small_window_offers_every_control_at_full_size) {
    static const gw_point sizes[] = {{390, 700}, {340, 560}, {844, 340}, {640, 400}, {768, 1024}};
    open_viewer("open:32");
    type("2");
    controls whole, shown[SECTION_TOOL + 1];
    list_controls(app, &whole);
    viewer_resize(app, sizes[_i].x, sizes[_i].y, 1);
    ck_assert_double_eq(app->scale, 1);
    for (int part = SECTION_NONE; part <= SECTION_TOOL; part++) {
        if (part != SECTION_NONE)
            click((command){ACT_SECTION, part});
        list_controls(app, &shown[part]);
        const control *items = shown[part].items;
        for (size_t i = 0; i < shown[part].count; i++) {
            const box area = items[i].area;
            ck_assert(area.x >= 0 && area.x + area.width <= sizes[_i].x + 0.01 && area.y >= 0 &&
                      area.y + area.height <= sizes[_i].y);
            ck_assert(!overlap(area, plan_layout(app).stage));
            for (size_t j = 0; j < i; j++)
                ck_assert(!overlap(area, items[j].area));
        }
    }
    for (const control *item = whole.items; item < whole.items + whole.count; item++) {
        bool offered = false;
        for (size_t part = 0; part < COUNT(shown); part++)
            offered = offered || has_command(&shown[part], item->command);
        ck_assert_msg(offered, "'%s' is missing", item->label);
    }
}
END_TEST

START_TEST(one_finger_paints_and_two_only_move_the_map) {
    open_phone();
    type("w");
    finger((gw_point){10, 5});
    finger((gw_point){10, 15});
    lift();
    ck_assert(weight_at(10, 5) == 0 && weight_at(10, 15) == 0);
    const uint64_t revision = app->doc.revision;
    const double zoom = app->viewpoint.zoom;
    const spot left = spot_of((gw_point){12, 20}), right = spot_of((gw_point){18, 20});
    touch_at(1, left, right);
    touch_at(2, left, right);
    const spot spread = {2 * right.x - left.x, right.y};
    touch_at(2, left, spread);
    touch_at(1, left, right);
    touch_at(1, right, right);
    lift();
    ck_assert_uint_eq(app->doc.revision, revision);
    ck_assert_double_eq_tol(app->viewpoint.zoom, 2 * zoom, 1e-9);
    ck_assert_double_eq_tol(spot_of((gw_point){12, 20}).x, left.x, 1e-6);
    ck_assert_double_eq_tol(spot_of((gw_point){18, 20}).x, spread.x, 1e-6);

    finger((gw_point){14, 20});
    input_cancel_touch(app);
    lift();
    ck_assert_uint_eq(app->doc.revision, revision);
}
END_TEST

START_TEST(taps_add_and_remove_goals) {
    open_phone();
    type("x");
    for (size_t goals = 2; goals > 0; goals--) {
        finger((gw_point){20, 8});
        lift();
        ck_assert_uint_eq(app->asked.goal_count, goals);
    }
    ck_assert(same_cell(app->asked.goals[0], (gw_point){31, 31}));
}
END_TEST

static int open_address(const char *text) {
    static char kept[ADDRESS_SIZE];
    snprintf(kept, sizeof kept, "%s", text);
    return viewer_open_address(&chosen, kept, &app);
}

START_TEST(an_address_is_written_back_as_it_was_read) {
    static const char *const addresses[] = {
        "from=3,4&to=900,700&strategy=sequential",
        ("map=rooms:64:7&from=1,2&to=5,6&to=40,41,3,2&avoid=9,9&moves=four&wrap=xy&agent-size=2&"
         "max-cost=123.25&within=1.5&costs=2=1.5,7=inf&mean-step&partial&reproducible&move-start&"
         "walk-out&strategy=auto&race=sequential&speed=slow"),
        "map=maze:33&from=0,0&to=32,32&equal-diagonals&smooth&strategy=tiles-cpu&field",
        "map=open:32&from=8,8&to=0,0&moves=hex-odd-rows&max-cost=5&strategy=sequential&range",
        "map=open:32&from=8,8&to=0,0&camp=1,2,3,4&radius=1.5&any-angle&strategy=tiles-cpu&field",
        "map=rooms:32&from=8,8&to=0,0&strategy=auto&crowd"};
    char written[ADDRESS_SIZE];
    ck_assert_int_eq(open_address(addresses[_i]), EXIT_OK);
    viewer_write_address(app, written);
    ck_assert_str_eq(written, addresses[_i]);
}
END_TEST

START_TEST(a_bad_address_is_refused) {
    static const char *const addresses[] = {"nonsense",       "=3",
                                            "from",           "from=1",
                                            "from=5000,1",    "smooth=0",
                                            "moves=%00%",     "map=map.png",
                                            "map=open:",      "map=open:5000",
                                            "map=open:32/..", "links=map.png",
                                            "race=nonesuch",  "field&range",
                                            "window=640x400", "camp=0,0,5000,1",
                                            "camp=0.5,0,1,1", "camp=0,0"};
    ck_assert_int_eq(gw_save_weights(NULL, "map.png", 1, 1, (uint8_t[]){1}), GW_OK);
    ck_assert_int_eq(open_address(addresses[_i]), EXIT_BAD_INPUT);
    ck_assert_ptr_null(app);
}
END_TEST

TCase *phone_case(void) {
    TCase *tests = viewer_case("phone");
    tcase_add_loop_test(tests, a_small_window_offers_every_control_at_full_size, 0, 5);
    tcase_add_test(tests, one_finger_paints_and_two_only_move_the_map);
    tcase_add_test(tests, taps_add_and_remove_goals);
    tcase_add_loop_test(tests, an_address_is_written_back_as_it_was_read, 0, 6);
    tcase_add_loop_test(tests, a_bad_address_is_refused, 0, 18);
    return tests;
}
