// What crowd.h promises of each call, and the calls about maps on which a crowd relies.
#include "watch.h"

#include <stdlib.h>

static const char yard[] = "..........\n"
                           "....#.....\n"
                           "..........\n"
                           "..........\n";

START_TEST(the_checker_finds_each_kind_of_fault) {
    static const struct {
        gw_point before[2], after[2];
        const char *words;
    } faults[] = {{{{0, 0}, {2, 0}}, {{1, 0}, {1, 0}}, "share"},
                  {{{0, 0}, {1, 0}}, {{1, 0}, {0, 0}}, "swapped"},
                  {{{0, 0}, {1, 0}}, {{1, 1}, {0, 1}}, "crossed"},
                  {{{0, 0}, {0, 1}}, {{1, 1}, {1, 0}}, "crossed"},
                  {{{0, 0}, {4, 0}}, {{0, 0}, {4, 1}}, "allow"},
                  {{{0, 0}, {4, 0}}, {{2, 0}, {4, 0}}, "allow"},
                  {{{0, 0}, {4, 0}}, {{-1, 0}, {4, 0}}, "left the map"}};
    watch scene;
    watch_drawing(&scene, yard, GW_MOVES_NO_CORNERS, NULL);
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        const char *fault = check_crowd_step(&scene.checker, faults[i].before, faults[i].after, 2);
        ck_assert(fault && strstr(fault, faults[i].words));
    }
    end_watch(&scene);
}
END_TEST

START_TEST(rules_that_cannot_be_served_are_refused_with_the_reason) {
    const struct {
        gw_query rules;
        const char *words;
    } refusals[] = {{{.agent_size = 2}, "size must be 1"},
                    {{.radius = 0.6}, "at most 0.5"},
                    {{.occupied = &(gw_point){0, 0}, .occupied_count = 1}, "occupied"},
                    {{.flags = GW_ANY_ANGLE}, "cell to cell"},
                    {{.strategy = "corners-cpu"}, "corners-cpu"}};
    gw_map *map = NULL;
    gw_crowd *crowd = NULL;
    expect_ok(gw_map_create(test_engine(), 4, 4, NULL, &map));
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        gw_query rules = refusals[i].rules;
        rules.size = sizeof rules;
        expect_status(gw_crowd_create(map, &rules, NULL, &crowd), GW_UNSUPPORTED,
                      refusals[i].words);
        ck_assert(!crowd);
    }
    const gw_query no_table = {sizeof no_table, .cost_count = 1};
    expect_status(gw_crowd_create(map, &no_table, NULL, &crowd), GW_BAD_ARGUMENT, "costs is null");
    expect_status(gw_crowd_create(map, NULL, &(gw_crowd_options){0}, &crowd), GW_BAD_ARGUMENT,
                  "gw_default_crowd_options");
    expect_status(gw_crowd_create(NULL, NULL, NULL, &crowd), GW_BAD_ARGUMENT, "map is null");
    expect_status(gw_crowd_step(NULL), GW_BAD_ARGUMENT, "crowd is null");
    gw_map_destroy(map);
}
END_TEST

START_TEST(a_bad_order_changes_nothing) {
    watch scene;
    watch_drawing(&scene, yard, GW_MOVES_NO_CORNERS, NULL);
    gw_crowd *crowd = scene.crowd;
    add_unit(&scene, (gw_point){0, 0}, (gw_point){9, 0});
    const gw_point seconds[] = {{4, 1}, {0, 0}, {1, 1}, {10, 0}};
    const char *const words[] = {"4,1: that cell is a wall", "already", "twice", "outside"};
    for (size_t i = 0; i < COUNT_OF(seconds); i++)
        expect_status(gw_crowd_add(crowd, (gw_point[]){{1, 1}, seconds[i]}, NULL, 2, NULL),
                      GW_BAD_ARGUMENT, words[i]);
    const gw_point goals[] = {{0, 3}, {0, -1}};
    expect_status(gw_crowd_add(crowd, goals, goals + 1, 1, NULL), GW_BAD_ARGUMENT, "the goal 0,-1");
    expect_status(gw_crowd_send(crowd, (uint32_t[]){0, 0}, goals, 2), GW_BAD_ARGUMENT, "outside");
    expect_status(gw_crowd_send(crowd, NULL, NULL, 1), GW_BAD_ARGUMENT, "goals is null");
    expect_status(gw_crowd_hold(crowd, NULL, (uint32_t[]){9, 9}, 2), GW_BAD_ARGUMENT, "no unit 1");
    expect_status(gw_crowd_remove(crowd, (uint32_t[]){0, 7}, 2), GW_BAD_ARGUMENT, "no unit 7");
    ck_assert(scene.view->count == 1 && gw_crowd_unit_at(crowd, (gw_point){1, 1}) == GW_NO_UNIT);
    ck_assert(gw_crowd_unit_at(crowd, (gw_point){-1, 0}) == GW_NO_UNIT);
    ck_assert(come_to_rest(&scene, 20) == 9 && scene.view->cells[0].x == 9);
    end_watch(&scene);
}
END_TEST

START_TEST(units_keep_their_numbers_and_new_ones_take_the_lowest) {
    watch scene;
    watch_drawing(&scene, yard, GW_MOVES_NO_CORNERS, NULL);
    for (uint32_t i = 0; i < 5; i++)
        ck_assert(add_unit(&scene, (gw_point){(int32_t)i, 0}, (gw_point){(int32_t)i, 3}) == i);
    expect_ok(gw_crowd_remove(scene.crowd, (uint32_t[]){3, 1, 3}, 3));
    ck_assert(scene.view->count == 5 && scene.view->under_way == 3);
    ck_assert_str_eq(gw_unit_state_name((gw_unit_state)scene.view->states[3]), "removed");
    expect_status(gw_crowd_remove(scene.crowd, &(uint32_t){1}, 1), GW_BAD_ARGUMENT, "no unit 1");
    take_step(&scene);
    uint32_t added[3];
    expect_ok(gw_crowd_add(scene.crowd, (gw_point[]){{7, 0}, {8, 0}, {9, 0}}, NULL, 3, added));
    ck_assert(added[0] == 1 && added[1] == 3 && added[2] == 5);
    ck_assert(count_in_state(&scene, GW_UNIT_ARRIVED) == 3);
    come_to_rest(&scene, 10);
    ck_assert(same_cell(scene.view->cells[4], (gw_point){4, 3}));
    end_watch(&scene);
}
END_TEST

START_TEST(planning_keeps_to_its_bounds) {
    gw_crowd_options options = gw_default_crowd_options();
    options.max_paths = 2;
    options.max_fields = 1;
    watch scene;
    watch_drawing(&scene, yard, GW_MOVES_NO_CORNERS, &options);
    for (int x = 0; x < 8; x++) {
        add_unit(&scene, (gw_point){x, 0}, (gw_point){9, 0});
        add_unit(&scene, (gw_point){x, 3}, (gw_point){9, 3});
    }
    for (int x = 0; x < 5; x++)
        add_unit(&scene, (gw_point){x, 2}, (gw_point){x + 1, 2});
    take_step(&scene);
    ck_assert(scene.view->paths_found == 2 && scene.view->fields_built == 1);
    ck_assert(count_in_state(&scene, GW_UNIT_PLANNING) >= 8);
    for (int step = 0; step < 6; step++) {
        fill_cell(&scene, (gw_point){4, 1}, (uint8_t)(1 + step));
        take_step(&scene);
        ck_assert(scene.view->paths_found <= 2 && scene.view->fields_built == 1);
    }
    ck_assert(scene.view->shared_goals == 2 && count_in_state(&scene, GW_UNIT_PLANNING) == 0);
    end_watch(&scene);
}
END_TEST

START_TEST(a_crowd_outlives_its_map_and_engine) {
    const gw_engine_options options = test_engine_options();
    gw_engine *engine = NULL;
    gw_map *map = NULL;
    gw_crowd *crowd = NULL;
    expect_ok(gw_engine_create(&options, &engine));
    expect_ok(gw_map_create(engine, 8, 8, NULL, &map));
    expect_ok(gw_crowd_create(map, NULL, NULL, &crowd));
    gw_engine_destroy(engine);
    gw_map *another = NULL;
    expect_ok(gw_map_create(gw_map_engine(map), 2, 2, NULL, &another));
    gw_map_destroy(another);
    gw_map_destroy(map);
    expect_ok(gw_crowd_add(crowd, &(gw_point){0, 0}, &(gw_point){7, 7}, 1, NULL));
    expect_ok(gw_crowd_step(crowd));
    ck_assert(gw_crowd_unit_at(crowd, (gw_point){1, 1}) == 0);
    gw_crowd_destroy(crowd);
}
END_TEST

START_TEST(a_crowd_moves_to_another_map_and_to_other_rules) {
    for (int count = 1; count <= 9; count += 8) {
        watch scene;
        watch_drawing(&scene, yard, GW_MOVES_NO_CORNERS, NULL);
        for (int i = 0; i < count; i++)
            add_unit(&scene, (gw_point){2 - i / 4, i % 4}, (gw_point){9, 0});
        take_step(&scene);
        gw_map_destroy(scene.own.map);
        expect_ok(gw_map_create(test_engine(), 9, 4, NULL, &scene.own.map));
        expect_status(gw_crowd_set_map(scene.crowd, scene.own.map, NULL), GW_BAD_ARGUMENT, "9x4");
        gw_map_destroy(scene.own.map);
        expect_ok(gw_map_create(test_engine(), 10, 4, NULL, &scene.own.map));
        for (int y = 0; y < 3; y++)
            fill_cell(&scene, (gw_point){4, y}, 0);
        expect_ok(gw_crowd_set_map(scene.crowd, scene.own.map, NULL));
        take_step(&scene);
        scene.own.rules.moves = GW_MOVES_FOUR;
        see_edits(&scene);
        expect_ok(gw_crowd_set_map(scene.crowd, scene.own.map, &scene.own.rules));
        come_to_rest(&scene, 50);
        for (int i = 0; i < count; i++)
            ck_assert(scene.view->cells[i].x > 4);
        end_watch(&scene);
    }
}
END_TEST

// ---- Edits

static void expect_edited(gw_map *map, uint64_t version, gw_rect rect, bool edges) {
    bool said = !edges;
    const gw_rect found = gw_map_edited(map, version, &said);
    ck_assert(memcmp(&found, &rect, sizeof rect) == 0 && said == edges);
}

START_TEST(a_map_says_where_it_was_edited) {
    const gw_rect whole = {0, 0, 9, 7};
    const float steps[8] = {2, 2, 2, 2, 2, 2, 2, 2};
    gw_map *map = NULL;
    expect_ok(gw_map_create(test_engine(), whole.width, whole.height, NULL, &map));
    expect_ok(gw_map_fill(map, (gw_rect){1, 2, 3, 4}, 0));
    expect_ok(gw_map_fill(map, (gw_rect){1, 2, 1, 1}, 0));
    expect_ok(gw_map_edit_cells(map, (gw_point[]){{5, 1}, {2, 3}}, 2, steps));
    expect_ok(gw_map_add_edges(map, &(gw_edge){{8, 6}, {6, 0}, GW_EDGE_LINK, 1}, 1));
    expect_ok(gw_map_edit_steps(map, (gw_rect){4, 4, 1, 1}, steps));
    expect_ok(gw_map_edit_steps(map, (gw_rect){5, 4, 1, 1}, steps));
    expect_edited(map, 1, whole, true);
    expect_edited(map, 2, (gw_rect){1, 2, 3, 4}, false);
    expect_edited(map, 3, (gw_rect){2, 1, 4, 3}, false);
    expect_edited(map, 4, (gw_rect){6, 0, 3, 7}, true);
    expect_edited(map, 5, whole, false);
    expect_edited(map, 7, whole, true);
    for (int i = 0; i < 255; i++)
        expect_ok(gw_map_fill(map, (gw_rect){0, 0, 1, 1}, (uint8_t)(i % 2)));
    expect_edited(map, 5, whole, true);
    expect_edited(map, 6, (gw_rect){5, 4, 1, 1}, false);
    gw_map_destroy(map);
}
END_TEST

START_TEST(a_crowd_sees_more_edits_than_its_map_remembers) {
    watch scene;
    watch_drawing(&scene, yard, GW_MOVES_FOUR, NULL);
    add_unit(&scene, (gw_point){0, 0}, (gw_point){9, 0});
    take_step(&scene);
    fill_cell(&scene, (gw_point){4, 0}, 0);
    for (int i = 0; i < 300; i++)
        fill_cell(&scene, (gw_point){0, 3}, (uint8_t)(i % 2));
    ck_assert(come_to_rest(&scene, 20) == 12);
    end_watch(&scene);
}
END_TEST

Suite *crowd_calls_suite(void) {
    return make_suite(
        "calls",
        TESTS(the_checker_finds_each_kind_of_fault,
              rules_that_cannot_be_served_are_refused_with_the_reason, a_bad_order_changes_nothing,
              units_keep_their_numbers_and_new_ones_take_the_lowest, planning_keeps_to_its_bounds,
              a_crowd_outlives_its_map_and_engine, a_crowd_moves_to_another_map_and_to_other_rules,
              a_map_says_where_it_was_edited, a_crowd_sees_more_edits_than_its_map_remembers),
        NULL);
}
