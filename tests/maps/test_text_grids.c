// Grids of numbers and of characters.
#include "fixtures.h"

#include <math.h>

#define LEGEND(...)                                                                                \
    OPTIONS(.symbols = (gw_symbol[]){__VA_ARGS__},                                                 \
            .symbol_count = COUNT(((gw_symbol[]){__VA_ARGS__})))

static const char *const same_grids[] = {"1,0,3\n2,1,0\n",
                                         "1,0,3,\r\n2,1,0",
                                         "\xEF\xBB\xBF\"1\",\"0\",\"3\"\r\"2\",\"1\",\"0\"\r",
                                         "1;0;3\n;;\n2;1;0\n;;\n",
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

static const char *const titled[] = {"Level 3\n1,0\n2,1\n", "a,b\n1,0\n2,1\n",
                                     "# weights of ours\n1 0\n2 1\n", "The cellar\n.#\n2.\n"};

START_TEST(a_title_is_passed_over_with_a_warning) {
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
    const char *file, *phrase;
} refusals[] = {{"0110\n1001\n", "one number or a row of digits"},
                {"1.5\n2.5\n", "one number or a row of digits"},
                {"1,2\n3\n", "line 2: the row is too short"},
                {"..\n...\n", "line 2: the row is too long"},
                {"1,2\n3,nan\n", "line 2: cell 1,1 is \"nan\""},
                {"1,2,x\n", "line 1: cell 2,0 is \"x\""},
                {"1,-1\n", "cell 1,0 is \"-1\", but a weight cannot be negative"},
                {",0,1\n0,5,5\n", "cell 0,0 is empty"},
                {"1,\"1,500\"\n", "which mark is the decimal one"},
                {"1.000;2,5\n", "which mark is the decimal one"},
                {"1,1e60\n", "beyond the range"},
                {"0.001,100\n", "cell 1,0 weighs 100 and cell 0,0 weighs 0.001"},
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
    tcase_add_loop_test(tests, a_title_is_passed_over_with_a_warning, 0, COUNT(titled));
    tcase_add_test(tests, weights_that_bytes_cannot_hold_are_real);
    tcase_add_test(tests, a_legend_weighs_tiles_words_and_characters);
    tcase_add_loop_test(tests, a_doubtful_grid_is_refused, 0, COUNT(refusals));
    tcase_add_loop_test(tests, real_weights_reopen_exactly, 0, COUNT(sizes));
}
