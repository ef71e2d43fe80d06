// Opening, saving and quitting: nothing is lost, and nothing is replaced unasked.
#include "common/output.h"
#include "fixture.h"
#include "state/storage.h"

#include <sys/stat.h>
#include <unistd.h>

// An island in the top left corner, and no ends.
static const char LEVEL[] = "type octile\nheight 4\nwidth 6\nmap\n.@....\n@@....\n......\n......\n";

static void write_file(const char *file, const char *text) {
    problem why;
    ck_assert(save_bytes(file, text, strlen(text), &why));
}

static uint8_t saved_weight(const char *file, int32_t x, int32_t y) {
    gw_grid *grid = NULL;
    ck_assert_msg(gw_grid_load(NULL, file, NULL, &grid) == GW_OK, "%s", gw_error_message());
    const uint8_t weight = grid->weights[cell_index((gw_point){x, y}, grid->width)];
    gw_grid_free(grid);
    return weight;
}

static void open_and_paint(const char *tool_key) {
    write_file("level.map", LEVEL);
    open_viewer("level.map");
    type(tool_key);
    drag_between((gw_point){3, 2}, (gw_point){3, 2});
    ck_assert(document_unsaved(&app->doc));
}

static void enter_name(const char *name) {
    press("Ctrl+U");
    type(name);
    press("Return");
}

static void drop(const char *file) {
    begin_open(app, file);
    viewer_settle(app);
}

START_TEST(a_map_with_no_ends_gets_two_that_are_joined) {
    write_file("level.map", LEVEL);
    open_viewer("level.map");
    type("i");
    ck_assert_int_eq(first_pane()->path->outcome, GW_FOUND);
    ck_assert_double_gt(first_pane()->path->cost, 6);
}
END_TEST

START_TEST(a_bad_file_gives_its_reason_and_keeps_the_map) {
    static const char *const files[] = {"missing.png", "empty.png", "short.map", "maze:99999"};
    write_file("empty.png", "");
    write_file("short.map", "type octile\nheight 4\nwidth 6\nmap\n..\n");
    open_and_paint("w");
    type("i");
    drop(files[_i]);
    type("d");
    ck_assert(app->notice_is_error);
    ck_assert_ptr_nonnull(strstr(app->notice.text, files[_i]));
    ck_assert(app->doc.width == 6 && weight_at(3, 2) == 0 && document_unsaved(&app->doc));
    assert_optimal(first_pane());
}
END_TEST

START_TEST(a_slow_file_does_not_hold_up_the_controls) {
    open_viewer("open:32");
    ck_assert_int_eq(mkfifo("slow.map", 0600), 0);
    begin_open(app, "slow.map");
    ck_assert(!viewer_tick(app, 0));
    input_key(app, "?");
    ck_assert(app->running == WORK_LOAD && app->dialog == DIALOG_KEYS);
    FILE *writer = fopen("slow.map", "w");
    ck_assert(writer && fputs(LEVEL, writer) >= 0 && fclose(writer) == 0);
    viewer_settle(app);
    ck_assert_int_eq(app->doc.width, 6);
}
END_TEST

START_TEST(generated_maps_are_chosen_by_key_and_mouse) {
    open_viewer("maze:64");
    type("b");
    ck_assert_str_eq(app->doc.source, "maze:128");
    type("ng");
    ck_assert_str_eq(app->doc.source, "rooms:128:1");
    click((command){ACT_MAP, 0});
    ck_assert_str_eq(app->doc.source, "open:128:1");
    type("G");
    ck_assert_str_eq(document_name(&app->doc), "sample");
}
END_TEST

START_TEST(saving_offers_a_new_name_and_keeps_weights) {
    write_file("level-edited.png", "taken");
    open_and_paint("t");
    press("Ctrl+S");
    ck_assert_str_eq(app->typed, "level-edited-2.png");
    press("Return");
    ck_assert(!document_unsaved(&app->doc));
    ck_assert_int_eq(saved_weight("level-edited-2.png", 3, 2), 8);
    ck_assert_int_eq(saved_weight("level.map", 3, 2), 1);

    // As many changes as were saved, but other ones.
    press("Ctrl+Z");
    drag_between((gw_point){4, 2}, (gw_point){4, 2});
    ck_assert(document_unsaved(&app->doc));
    press("Ctrl+S");
    ck_assert_int_eq(saved_weight("level-edited-2.png", 3, 2), 1);
    ck_assert_int_eq(saved_weight("level-edited-2.png", 4, 2), 8);
}
END_TEST

START_TEST(the_original_is_replaced_only_when_asked) {
    open_and_paint("w");
    press("Ctrl+S");
    enter_name("./level.map");
    press("Return");
    ck_assert_int_eq(app->dialog, DIALOG_REPLACE);
    press("Escape");
    ck_assert_int_eq(saved_weight("level.map", 3, 2), 1);
    press("Return");
    click((command){ACT_REPLY, REPLY_ACCEPT});
    ck_assert_int_eq(saved_weight("level.map", 3, 2), 0);
}
END_TEST

START_TEST(a_bare_name_is_saved_as_png) {
    write_file("cave.png", "taken");
    open_and_paint("t");
    press("Ctrl+S");
    enter_name("./cave");
    ck_assert_int_eq(app->dialog, DIALOG_REPLACE);
    type("R");
    ck_assert_int_eq(saved_weight("cave.png", 3, 2), 8);
}
END_TEST

START_TEST(a_failed_save_keeps_the_file_the_edits_and_the_window) {
    open_and_paint("t");
    type("q");
    press("Return");
    enter_name(_i ? "level.map" : "no-such-folder/level.png");
    if (_i)
        type("r"); // A .map cannot hold weights.
    ck_assert(app->notice_is_error && app->notice.text[0]);
    ck_assert(!app->quit && document_unsaved(&app->doc));
    ck_assert_int_eq(saved_weight("level.map", 3, 2), 1);
    press("Ctrl+S");
    press("Return");
    ck_assert(!app->quit && !document_unsaved(&app->doc));
}
END_TEST

START_TEST(leaving_unsaved_edits_asks_first) {
    open_and_paint("w");
    type("q");
    ck_assert(!app->quit && app->dialog == DIALOG_UNSAVED);
    press("Escape");
    drop("open:32");
    ck_assert(app->doc.width == 6 && app->dialog == DIALOG_UNSAVED);
    press("Return");
    press("Ctrl+U");
    input_text(app, "carte éé");
    press("Backspace");
    type(".png");
    press("Return");
    ck_assert_int_eq(saved_weight("carte é.png", 3, 2), 0);
    ck_assert(!app->quit && app->doc.width == 32);

    drag_between((gw_point){9, 9}, (gw_point){9, 9});
    type("qd");
    ck_assert(app->quit);
}
END_TEST

START_TEST(keys_that_outrun_the_loading_all_count) {
    open_viewer("open:32");
    input_key(app, "g");
    viewer_tick(app, 0);
    input_key(app, "g");
    input_key(app, "b");
    input_key(app, "g");
    press("b");
    ck_assert_str_eq(app->doc.source, "maze:128");
}
END_TEST

TCase *files_case(void) {
    TCase *tests = viewer_case("files");
    tcase_add_test(tests, a_map_with_no_ends_gets_two_that_are_joined);
    tcase_add_loop_test(tests, a_bad_file_gives_its_reason_and_keeps_the_map, 0, 4);
    tcase_add_test(tests, a_slow_file_does_not_hold_up_the_controls);
    tcase_add_test(tests, generated_maps_are_chosen_by_key_and_mouse);
    tcase_add_test(tests, keys_that_outrun_the_loading_all_count);
    tcase_add_test(tests, saving_offers_a_new_name_and_keeps_weights);
    tcase_add_test(tests, the_original_is_replaced_only_when_asked);
    tcase_add_test(tests, a_bare_name_is_saved_as_png);
    tcase_add_loop_test(tests, a_failed_save_keeps_the_file_the_edits_and_the_window, 0, 2);
    tcase_add_test(tests, leaving_unsaved_edits_asks_first);
    return tests;
}
