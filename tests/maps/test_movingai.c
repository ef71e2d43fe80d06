#include "fixtures.h"

#define HEADER "type octile\nheight 2\nwidth 4\nmap\n"
#define ROWS ".GS@\nOTW.\n"
#define CELLS "...# ###."

static const char *const forms[] = {
    HEADER ROWS,
    HEADER ".GS@\nOTW.",
    "\xEF\xBB\xBF" HEADER ROWS,
    "type octile\r\nheight 2\r\nwidth 4\r\nmap\r\n.GS@\r\nOTW.\r\n",
    "type octile\rheight 2\rwidth 4\rmap\r.GS@\rOTW.\r",
    "\n\ntype octile \n\nheight\t2\t\nwidth  4\xC2\xA0\nmap \n\n.GS@  \n \n  OTW.\t\n\n\n",
    "TYPE Octile\nWidth 4\nHEIGHT 2\nMap\n" ROWS,
    "Level one\n# by us\nwidth: 4\nheight = 2\nmap\n" ROWS};

START_TEST(every_form_gives_the_same_map) {
    gw_grid *grid = decode(text(forms[_i]), NULL);
    expect_cells(grid, CELLS);
    expect_warning(grid, NULL);
    gw_grid_free(grid);
}
END_TEST

START_TEST(utf16_is_read) {
    static const char plain[] = HEADER ROWS;
    char wide[2 * sizeof plain] = {0};
    wide[_i] = '\xFF';
    wide[1 - _i] = '\xFE';
    for (int i = 0; plain[i]; i++)
        wide[2 + 2 * i + _i] = plain[i];
    gw_grid *grid = decode((bytes){wide, sizeof wide}, NULL);
    expect_cells(grid, CELLS);
    gw_grid_free(grid);
}
END_TEST

static const struct {
    const char *file;
    gw_status status;
    const char *message;
} faults[] = {
    {HEADER ".GS@\nOTW\n", GW_BAD_FILE, "line 6: the row is too short"},
    {HEADER "\r\n.GS@.\nOTW.\n", GW_BAD_FILE, "line 6: the row is too long"},
    {HEADER ".GS@\nO#W.\n", GW_BAD_FILE, "line 6: unknown map character '#' in column 2"},
    {HEADER ".\xC3\xA9@\n", GW_BAD_FILE, "line 5: unknown map character 0xC3"},
    {HEADER ".GS@\n", GW_BAD_FILE, "line 5: the file is cut off after 1 of its 2 rows"},
    {HEADER ROWS "....\n", GW_BAD_FILE, "line 7: there are more rows"},
    {"type octile-corner\nheight 2\n", GW_BAD_FILE, "line 1: maps of type \"octile-corner\""},
    {"type octile\nheight 2\nmap\n", GW_BAD_FILE, "line 3: the header gives no width"},
    {"type octile\nheight 2\nheight 2\n", GW_BAD_FILE, "line 3: the height is given twice"},
    {"type octile\nheight 2\nwidth 4\n" ROWS, GW_BAD_FILE, "line 4: expected \"height\""},
    {"type octile\nheight 2 3\n", GW_BAD_FILE, "line 2: the height must be a whole number"},
    {"type octile\nheight -2\n", GW_BAD_FILE, "line 2: the height must be"},
    {"type octile\nwidth 16385\n", GW_TOO_LARGE, "line 2: the width 16385 is too large"},
    {"type octile\nwidth 4294967300\n", GW_TOO_LARGE, "line 2: the width 4294967300"},
    {"version 1\n0 a.map 4 2 0 0 1 0 1\n", GW_BAD_FILE, "this is a scenario"}};

START_TEST(a_fault_names_its_file_and_line) {
    static const char name[] = "carte d'\xC3\xA9t\xC3\xA9.map";
    write_file(name, text(faults[_i].file));
    gw_grid *grid = NULL;
    expect_failure(gw_grid_load(NULL, name, NULL, &grid), faults[_i].status, faults[_i].message);
    ck_assert_ptr_eq(strstr(gw_error_message(), name), gw_error_message());
}
END_TEST

START_TEST(every_cut_is_refused) {
    for (size_t size = 0; size < strlen(HEADER ROWS) - 1; size++)
        expect_refusal((bytes){HEADER ROWS, size}, GW_BAD_FILE, "");
}
END_TEST

START_TEST(image_options_get_a_warning) {
    gw_grid *grid = decode(text(HEADER ROWS), OPTIONS(.flags = GW_LOAD_INVERT));
    expect_cells(grid, CELLS);
    expect_warning(grid, "not an image");
    gw_grid_free(grid);
}
END_TEST

void add_movingai_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_form_gives_the_same_map, 0, COUNT(forms));
    tcase_add_loop_test(tests, utf16_is_read, 0, 2);
    tcase_add_loop_test(tests, a_fault_names_its_file_and_line, 0, COUNT(faults));
    tcase_add_test(tests, every_cut_is_refused);
    tcase_add_test(tests, image_options_get_a_warning);
}
