// Grids of numbers and of characters.
#include "fixtures.h"

#include <math.h>
#include <string.h>

#define LEGEND(...)                                                                                \
    OPTIONS(.symbols = (gw_symbol[]){__VA_ARGS__},                                                 \
            .symbol_count = COUNT(((gw_symbol[]){__VA_ARGS__})))

static const char *const same_grids[] = {
    "1,0,3\n2,1,0\n",
    "1,0,3,\r\n2,1,0",
    "\xEF\xBB\xBF\"1\",\"0\",\"3\"\r\"2\",\"1\",\"0\"\r",
    "1;0;3\n2;1;0\n;;\n;;\n",
    "1,nan,3\n2,1,NA\n",
    "2 3\n.#3\n2.#\n",
    "3x2\n.#3\n2.#\n",
    "|1|0|3|\n|2|1|0|\n",
    "NCOLS 3\nNROWS 2\n1 -9999 3\n2 1 0\n",
    "nrows\t2\r\nncols 3\r\nNoData_Value 7\r\n1 7\r\n3 2 1 7.0",
    "ncols 3\nnrows 2\nNODATA_value nan\n1 nan 3 2 1 -nan\n",
    "ncols 3\nnrows 2\nNODATA_value -3.40282e+38\n1 -3.4028234663852886e+38 3\n2 1 0\n",
    "1,0\t0,0\t3,0\n2\t1\t0\n",
    "  1 0  3 \n\n  2 1  0\n",
    "1.000e+00 inf 3.0\n2.000 1 Wall\n",
    "1|0|3\n2|1|-0\n",
    ".,#,3\n2,.,#\n",
    ".#3\n2.@\n",
    "S T 3\n2 G 0\n"};

START_TEST(every_form_gives_the_same_grid) {
    gw_grid *grid = decode(text(same_grids[_i]), NULL);
    expect_cells(grid, ".#3 2.#");
    expect_warning(grid, NULL);
    ck_assert_ptr_null(grid->real_weights);
    gw_grid_free(grid);
}
END_TEST

static const char *const titled[] = {"Level 3\n1,0\n2,1\n",
                                     "a,b\n1,0\n2,1\n",
                                     "# weights of ours\n1 0\n2 1\n",
                                     "The cellar\n.#\n2.\n",
                                     ",,\n,1,0\n,2,1\n",
                                     ",0,1\n0,1,0\n1,2,1\n",
                                     "\"\",\"V1\",\"V2\"\n\"1\",1,0\n\"2\",2,1\n",
                                     "\"V1\" \"V2\"\n\"1\" 1 0\n\"2\" 2 1\n",
                                     "\ta\tb\nnorth\t1\t0\nsouth\t2\t1\n",
                                     "2\n1 0\n2 1\n",
                                     "# 2 2\n1 0\n2 1\n"};

START_TEST(titles_labels_and_margins_are_passed_over_with_a_warning) {
    gw_grid *grid = decode(text(titled[_i]), NULL);
    expect_cells(grid, ".# 2.");
    expect_warning(grid, "the grid begins on line 2");
    gw_grid_free(grid);
}
END_TEST

START_TEST(weights_that_bytes_cannot_hold_are_real) {
    gw_grid *grid = decode(text("1;2\n0,5;inf\n510;7\n"), NULL);
    const float expected[] = {1, 2, 0.5F, 0, 510, 7};
    ck_assert_mem_eq(grid->real_weights, expected, sizeof expected);
    expect_same_cells(grid, 2, 3, (const uint8_t[]){1, 1, 1, 0, 255, 4});
    gw_grid_free(grid);
}
END_TEST

START_TEST(a_legend_weighs_tiles_words_and_characters) {
    gw_grid *grid =
        decode(text("-1,17.0,grass\n17,4,-1\n"), LEGEND({"-1", INFINITY}, {"17", 2}, {"grass", 1}));
    expect_cells(grid, "#2. 24#");
    expect_warning(grid, "the first is 4, at 1,1");
    gw_grid_free(grid);
    grid = decode(text("0110\n1001\n"), LEGEND({"0", 1}, {"1", 0}));
    expect_cells(grid, ".##. #..#");
    gw_grid_free(grid);
    grid = decode(text("\xE2\x96\x88 x\n   \n"), LEGEND({"\xE2\x96\x88", 0}, {" ", 1}, {"x", 3}));
    expect_cells(grid, "#.3 ...");
    gw_grid_free(grid);
    grid = decode((bytes)BYTES("\xFF\xFE\x88\x25.\0\n\0.\0\x88\x25"), LEGEND({"\xE2\x96\x88", 0}));
    expect_cells(grid, "#. .#");
    gw_grid_free(grid);
    grid = decode(text("type octile\nheight 1\nwidth 4\nmap\nExS@\n"), LEGEND({"x", 3}, {"S", 5}));
    expect_cells(grid, ".35#");
    expect_warning(grid, NULL);
    gw_grid_free(grid);
}
END_TEST

static const struct {
    const char *file;
    gw_symbol legend[4];
    const char *cells, *warning;
} legends[] = {
    {"0,2147483655,-2147483641,-536870905,1073741824,-1\n",
     {{"0", 1}, {"7", 0}, {"-1", 2}},
     ".###.2",
     NULL},
    {"-3,5,12,17,200,mud\n", {{"-5--1", 1}, {"1-99", 2}, {"10-15", 3}, {"*", 0}}, ".232##", NULL},
    {"2147483655,4\n", {{"5-9", 0}, {"*", 1}}, "#.", NULL},
    {"1,*,2\n", {{"*", 0}}, ".#2", "weigh themselves"},
    {"X.#O7\n", {{"X", 0}, {"*", 2}}, "#.#22", NULL},
    {"X*#7\n", {{"X", 0}, {"*", 2}}, "#2#7", NULL},
    {"012\n900\n", {{"0", 1}, {"1-9", 0}}, ".## #..", NULL},
    {",,\n,x,\n,,\n", {{"", 1}, {"x", 0}}, "... .#. ...", NULL},
    {"\t\tx\r\n\t\t\r\n", {{"", 1}, {"x", 0}}, "..# ...", NULL},
    {"1,1,\n1,2,\n", {{"", 0}}, "..# .2#", "weigh themselves"},
    {"XTX\n", {{"X", 0}}, "###", "T was read as wall"}};

START_TEST(a_legend_takes_ranges_flipped_tiles_empty_cells_and_the_rest) {
    size_t count = 0;
    while (count < 4 && legends[_i].legend[count].text)
        count++;
    gw_grid *grid = decode(text(legends[_i].file),
                           OPTIONS(.symbols = legends[_i].legend, .symbol_count = count));
    expect_cells(grid, legends[_i].cells);
    expect_warning(grid, legends[_i].warning);
    gw_grid_free(grid);
}
END_TEST

START_TEST(a_grid_is_inverted) {
    static const char *const files[] = {"0,1,0\n5,0,wall\n", "010\n501\n", "#.#\n5#.\n"};
    gw_grid *grid = decode(text(files[_i]), OPTIONS(.flags = GW_LOAD_INVERT));
    expect_cells(grid, ".#. #.#");
    expect_warning(grid, NULL);
    gw_grid_free(grid);
}
END_TEST

// A floor with an entrance; shelves; a rock in a field; a slope.
static const struct {
    const char *file, *warning;
} shapes[] = {{"1 0 1 1 1\n1 0 0 0 1\n1 1 1 0 1\n1 0 0 0 1\n1 1 1 1 1\n", "GW_LOAD_INVERT"},
              {"1 1 1 1 1\n1 0 1 0 1\n1 0 1 0 1\n1 0 1 0 1\n1 1 1 1 1\n", NULL},
              {"1 1 1\n1 0 1\n1 1 1\n", NULL},
              {"0 1 2\n1 2 3\n2 3 4\n", NULL}};

START_TEST(only_a_grid_that_looks_inside_out_is_warned_of) {
    gw_grid *grid = decode(text(shapes[_i].file), NULL);
    expect_warning(grid, shapes[_i].warning);
    gw_grid_free(grid);
}
END_TEST

// Every grid of up to five cells by five whose top and left count from 0, from 1 or not at all.
START_TEST(saved_weights_that_count_are_not_taken_for_labels) {
    const int width = _i % 5 + 1, height = _i / 5 % 5 + 1, first = _i / 25 % 2;
    for (int sides = 0; sides < 4; sides++) {
        uint8_t weights[25];
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++)
                weights[y * width + x] =
                    (uint8_t)((sides & 1 && !y) || (sides & 2 && !x) ? first + x + y : 7);
        OK(gw_save_weights(NULL, "counting.csv", width, height, weights));
        gw_grid *grid = load("counting.csv", NULL);
        expect_same_cells(grid, width, height, weights);
        for (size_t i = 0; i < grid->warning_count; i++)
            ck_assert_ptr_null(strstr(grid->warnings[i], "counts"));
        gw_grid_free(grid);
    }
}
END_TEST

// Each is what release 1.1 wrote for some map. Those with a null warning are what pandas writes
// too.
static const struct {
    const char *file, *warning;
    int32_t width, height;
    float last;
} counting[] = {{"1,5,5\n2,5,5\n3,0,5\n", "the first column counts 1, 2, 3", 3, 3, 5},
                {"1,2,3,4,5\n1,1,1,1,9\n", "the first row counts 1, 2, 3", 5, 2, 9},
                {"0,0.5\n1,4\n2,1.05\n", "the first column counts 0, 1, 2", 2, 3, 1.05F},
                {"0,1,2\n1,1,0.5\n1,1,1\n", "the first row counts 0, 1, 2", 3, 3, 1},
                {"0,1,2\n1,1,1\n", NULL, 3, 2, 1},
                {"0,7,0.5\n1,7,1.5\n2,7,2.5\n", NULL, 3, 3, 2.5F}};

START_TEST(counting_weights_of_release_1_1_open_unless_pandas_writes_the_same) {
    const char *warning = counting[_i].warning;
    if (!warning)
        expect_refusal(text(counting[_i].file), GW_BAD_FILE, "open it with GW_LOAD_NO_LABELS");
    gw_grid *grid =
        decode(text(counting[_i].file), OPTIONS(.flags = warning ? 0 : GW_LOAD_NO_LABELS));
    expect_warning(grid, warning);
    ck_assert(grid->width == counting[_i].width && grid->height == counting[_i].height);
    const size_t last = count_cells(grid) - 1;
    ck_assert_float_eq(grid->real_weights ? grid->real_weights[last] : (float)grid->weights[last],
                       counting[_i].last);
    gw_grid_free(grid);
}
END_TEST

static const struct {
    const char *file, *phrase;
} refusals[] = {{"0110\n1001\n", "one number or a row of digits"},
                {"1.5\n2.5\n", "one number or a row of digits"},
                {"1,2\n3\n", "line 2: the row is too short"},
                {"..\n...\n", "line 2: the row is too long"},
                {"1,2\n3,none\n", "line 2: cell 1,1 is \"none\""},
                {"1;0;3\n;;\n2;1;0\n", "line 2: the row is empty"},
                {"1\t0\n\t\n2\t1\n", "line 2: the row is empty"},
                {"1,1,\n1,2,\n", "the last column, 3, is empty"},
                {"1\t1\t\r\n1\t2\t\r\n", "the last column, 3, is empty"},
                {"1,,1\n", "cell 1,0 is empty"},
                {"1,5,5\r\n2,5,5\r\n3,0,5\r\n", "the first column counts 1, 2, 3"},
                {"\"1\",5,5\n\"2\",5,5\n\"3\",0,5\n", "the first column counts 1, 2, 3"},
                {"1 5 5\n2 5 5\n3 0 5\n", "the first column counts 1, 2, 3"},
                {"0,0.5\n1,4.0\n2,1.5\n", "the first column counts 0, 1, 2"},
                {"id,a,b\n0,5,5\n1,5,5\n2,0,5\n", "the first column counts 0, 1, 2"},
                {"0,1,2\n1,1,1\n", "the first row counts 0, 1, 2"},
                {"3 4\n....\n....\n", "gives a size of 3 by 4, but the grid is 4 by 2"},
                {"tree,tree\n1,1\n", "line 1: cell 0,0 is \"tree\""},
                {"1,1073741825\n", "a tile that Tiled flipped"},
                {"ncols 2\nnrows 2\n1 1 1\n", "cut off after 1 of its 2 rows"},
                {"ncols 1\nnrows 1\n1 1\n", "more cells than"},
                {"ncols 1\n1\n", "needs ncols and nrows"},
                {"1,2,x\n", "line 1: cell 2,0 is \"x\""},
                {"1,-1\n", "cell 1,0 is \"-1\", but a weight cannot be negative"},
                {",1,1\n0,5,5\n", "cell 0,0 is empty"},
                {"1,\"1,500\"\n", "which mark is the decimal one"},
                {"1.000;2,5\n", "which mark is the decimal one"},
                {"1,1e60\n", "beyond the range"},
                {"0.001,1e7\n", "cell 1,0 weighs 1e+07 and cell 0,0 weighs 0.001"},
                {"xxx\n.#.\n", "line 1: unknown map character 'x'"},
                {"###\n# #\n", "line 2: unknown map character ' ' in column 2"},
                {"1,2\nThe end\n", "line 2: cell 0,1"}};

START_TEST(a_doubtful_grid_is_refused) {
    expect_refusal(text(refusals[_i].file), GW_BAD_FILE, refusals[_i].phrase);
}
END_TEST

static const gw_point sizes[] = {{1, 1}, {1, 40}, {3, 2}, {GW_MAX_SIDE, 3}};

START_TEST(real_weights_reopen_exactly) {
    const gw_point size = sizes[_i];
    static float weights[GW_MAX_SIDE * 3];
    for (int i = 0; i < COUNT(weights); i++)
        weights[i] = i % 7 == 6 ? 0 : expf((float)(i % 89) / 10 - 3);
    gw_engine *engine = NULL;
    gw_map *map = NULL;
    OK(gw_engine_create(
        &(gw_engine_options){.size = sizeof(gw_engine_options), .device = GW_DEVICE_CPU}, &engine));
    OK(gw_map_create_real(engine, size.x, size.y, weights, &map));
    for (int i = 0; i < 2; i++) {
        const char *file = i ? "real.png" : "real.csv";
        OK(gw_map_save(map, file));
        gw_grid *grid = load(file, NULL);
        ck_assert(grid->width == size.x && grid->height == size.y);
        ck_assert_mem_eq(grid->real_weights, weights, (size_t)(size.x * size.y) * sizeof(float));
        gw_grid_free(grid);
    }
    expect_failure(gw_map_save(map, "real.map"), GW_UNSUPPORTED, "real weights");
    gw_map_destroy(map);
    gw_engine_destroy(engine);
}
END_TEST

void add_text_grid_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_form_gives_the_same_grid, 0, COUNT(same_grids));
    tcase_add_loop_test(tests, titles_labels_and_margins_are_passed_over_with_a_warning, 0,
                        COUNT(titled));
    tcase_add_test(tests, weights_that_bytes_cannot_hold_are_real);
    tcase_add_test(tests, a_legend_weighs_tiles_words_and_characters);
    tcase_add_loop_test(tests, a_legend_takes_ranges_flipped_tiles_empty_cells_and_the_rest, 0,
                        COUNT(legends));
    tcase_add_loop_test(tests, a_grid_is_inverted, 0, 3);
    tcase_add_loop_test(tests, only_a_grid_that_looks_inside_out_is_warned_of, 0, COUNT(shapes));
    tcase_add_loop_test(tests, saved_weights_that_count_are_not_taken_for_labels, 0, 50);
    tcase_add_loop_test(tests, counting_weights_of_release_1_1_open_unless_pandas_writes_the_same,
                        0, COUNT(counting));
    tcase_add_loop_test(tests, a_doubtful_grid_is_refused, 0, COUNT(refusals));
    tcase_add_loop_test(tests, real_weights_reopen_exactly, 0, COUNT(sizes));
}
