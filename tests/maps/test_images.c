// From pixels to weights, hints and a maze's openings.
#include "fixtures.h"

#include <math.h>

static gw_grid *decode_every_grey(const gw_load_options *options) {
    char file[300] = "P5 256 1 255\n";
    const size_t header = strlen(file);
    for (size_t grey = 0; grey < 256; grey++)
        file[header + grey] = (char)grey;
    return decode((bytes){file, header + 256}, options);
}

START_TEST(greys_under_the_threshold_are_walls) {
    gw_grid *usual = decode_every_grey(NULL);
    gw_grid *high = decode_every_grey(OPTIONS(.mode = GW_IMAGE_THRESHOLD, .threshold = 230));
    gw_grid *inverted = decode_every_grey(OPTIONS(.flags = GW_LOAD_INVERT));
    for (int grey = 0; grey < 256; grey++) {
        ck_assert_uint_eq(usual->weights[grey], grey >= 128);
        ck_assert_uint_eq(high->weights[grey], grey >= 230);
        ck_assert_uint_eq(inverted->weights[grey], grey < 128);
    }
    gw_grid_free(usual);
    gw_grid_free(high);
    gw_grid_free(inverted);
}
END_TEST

START_TEST(greys_give_weights_by_the_formula) {
    for (int most = 1; most <= 255; most++) {
        gw_grid *grid = decode_every_grey(OPTIONS(.mode = GW_IMAGE_WEIGHTS, .max_weight = most));
        uint8_t expected[256] = {0};
        for (int grey = 1; grey < 256; grey++)
            expected[grey] = (uint8_t)(1 + round((255 - grey) * (most - 1) / 254.0));
        expect_same_cells(grid, 256, 1, expected);
        gw_grid_free(grid);
    }
}
END_TEST

static const gw_legend_entry legend[] = {
    {0x0000FF, 0}, {0x00A000, 5}, {0xFFFFFF, 1}, {0xFF0000, 9}};

START_TEST(a_legend_takes_the_nearest_colour) {
    gw_grid *grid =
        draw("bgG.mR", OPTIONS(.mode = GW_IMAGE_LEGEND, .legend = legend, .legend_count = 4));
    expect_cells(grid, "#55..9");
    ck_assert_uint_eq(grid->start_count + grid->goal_count, 0);
    expect_warning(grid, NULL);
    gw_grid_free(grid);
}
END_TEST

static const struct {
    gw_load_options options;
    const char *phrase;
} bad_options[] = {
    {{.mode = GW_IMAGE_THRESHOLD, .threshold = 256}, "threshold must be from 0 to 255"},
    {{.mode = GW_IMAGE_WEIGHTS}, "weight must be from 1 to 255"},
    {{.mode = GW_IMAGE_LEGEND}, "1 to 256 colours"},
    {{.mode = GW_IMAGE_LEGEND, .legend = legend, .legend_count = 4, .flags = GW_LOAD_INVERT},
     "cannot be inverted"},
    {{.threshold = 230}, "needs its mode"},
    {{.flags = 1 << 20}, "unknown load flags"}};

START_TEST(bad_options_are_refused) {
    gw_load_options options = bad_options[_i].options;
    options.size = sizeof options;
    gw_grid *grid = NULL;
    expect_failure(gw_grid_load(NULL, "open:1", &options, &grid), GW_BAD_ARGUMENT,
                   bad_options[_i].phrase);
}
END_TEST

#define MAZE_WITH_MARGIN "......... .###.###. .#.....#. .#.###... .#######. ........."

static const struct {
    const char *rows, *hint;
} hints[] = {{"#. ..", NULL},
             {"## ##", "GW_LOAD_INVERT"},
             {"bb ..", "50% of the image is coloured"},
             {"mm m#", "GW_IMAGE_THRESHOLD 230 makes grey 205 a wall"},
             {MAZE_WITH_MARGIN, "GW_LOAD_CROP"},
             {"........... .####.####. .####.####. .####.####. ...........", NULL}};

START_TEST(an_image_that_needs_a_flag_gets_a_hint) {
    gw_grid *grid = draw(hints[_i].rows, NULL);
    expect_warning(grid, hints[_i].hint);
    gw_grid_free(grid);
}
END_TEST

START_TEST(all_sixteen_bits_count_as_weights) {
    const gw_load_options *options = OPTIONS(.mode = GW_IMAGE_WEIGHTS, .max_weight = 255);
    gw_grid *grid = decode(text("P2 4 1 1023 0 1 512 1023"), options);
    ck_assert_mem_eq(grid->real_weights, ((float[]){0, 255, 128, 1}), 4 * sizeof(float));
    gw_grid_free(grid);
    grid = load(SOURCE_DIR "/tests/cli/reports/deep.png", options);
    ck_assert_double_eq_tol(grid->real_weights[0], 1 + 254 * (65535 - 100) / 65534.0, 1e-4);
    gw_grid_free(grid);
    // A picture that 8 bits can hold gives the same map at either depth.
    grid = load(PICTURES "walls-rgba16.png", options);
    ck_assert_ptr_null(grid->real_weights);
    gw_grid_free(grid);
}
END_TEST

START_TEST(main_colours_come_commonest_first) {
    gw_grid *grid = draw("#b.b b..b", NULL);
    ck_assert_uint_eq(grid->colour_count, 3);
    ck_assert(grid->colours[0].rgb == 0x0952C6 && grid->colours[0].share == 0.5F);
    ck_assert(grid->colours[1].rgb == 0xFFFFFF && grid->colours[1].share == 0.375F);
    ck_assert(grid->colours[2].rgb == 0x000000 && grid->colours[2].share == 0.125F);
    gw_grid_free(grid);
}
END_TEST

START_TEST(thousands_of_colours_are_grouped) {
    enum { HEADER = 15, PIXELS = 128 * 256 };
    static char file[HEADER + 3 * PIXELS] = "P6 128 256 255\n";
    memset(&file[HEADER], 255, sizeof file - HEADER);
    for (int i = 0; i < PIXELS / 2; i++) {
        file[HEADER + 3 * i] = (char)(i % 128);
        file[HEADER + 3 * i + 1] = (char)(i / 128);
    }
    gw_grid *grid = decode((bytes){file, sizeof file}, NULL);
    ck_assert_uint_eq(grid->colour_count, 16);
    ck_assert(grid->colours[0].rgb == 0xFFFFFF && grid->colours[0].share == 0.5F);
    gw_grid_free(grid);
}
END_TEST

START_TEST(cropping_brings_out_the_openings) {
    gw_grid *whole = draw(MAZE_WITH_MARGIN, NULL);
    ck_assert_uint_eq(whole->opening_count, 0);
    gw_grid *grid = draw(MAZE_WITH_MARGIN, OPTIONS(.flags = GW_LOAD_CROP));
    expect_cells(grid, "###.### #.....# #.###.. #######");
    expect_warning(grid, NULL);
    expect_point(grid->origin, 1, 1);
    ck_assert_uint_eq(grid->opening_count, 2);
    expect_point(grid->openings[0], 3, 0);
    expect_point(grid->openings[1], 6, 2);
    gw_grid_free(whole);
    gw_grid_free(grid);
}
END_TEST

START_TEST(a_wide_or_corner_gap_is_one_opening) {
    gw_grid *grid = draw("..##### ......# #.....# ##...##", NULL);
    ck_assert_uint_eq(grid->opening_count, 2);
    expect_point(grid->openings[0], 0, 0);
    expect_point(grid->openings[1], 3, 3);
    gw_grid_free(grid);
}
END_TEST

START_TEST(an_open_border_has_no_openings) {
    gw_grid *parted = draw("..#.. ..#.. ..#..", NULL);
    ck_assert_uint_eq(parted->opening_count, 0);
    gw_grid *empty = draw("... ...", OPTIONS(.flags = GW_LOAD_CROP));
    expect_cells(empty, "... ...");
    gw_grid_free(parted);
    gw_grid_free(empty);
}
END_TEST

void add_image_tests(TCase *tests) {
    tcase_add_test(tests, greys_under_the_threshold_are_walls);
    tcase_add_test(tests, greys_give_weights_by_the_formula);
    tcase_add_test(tests, a_legend_takes_the_nearest_colour);
    tcase_add_loop_test(tests, bad_options_are_refused, 0, COUNT(bad_options));
    tcase_add_loop_test(tests, an_image_that_needs_a_flag_gets_a_hint, 0, COUNT(hints));
    tcase_add_test(tests, all_sixteen_bits_count_as_weights);
    tcase_add_test(tests, main_colours_come_commonest_first);
    tcase_add_test(tests, thousands_of_colours_are_grouped);
    tcase_add_test(tests, cropping_brings_out_the_openings);
    tcase_add_test(tests, a_wide_or_corner_gap_is_one_opening);
    tcase_add_test(tests, an_open_border_has_no_openings);
}
