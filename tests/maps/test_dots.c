#include "fixtures.h"

// With no hints about colour, which these tiny pictures would get.
#define THRESHOLD(grey) OPTIONS(.mode = GW_IMAGE_THRESHOLD, .threshold = (grey))

static void expect_ends(const gw_grid *grid, gw_point start, gw_point goal) {
    ck_assert_uint_eq(grid->start_count, 1);
    ck_assert_uint_eq(grid->goal_count, 1);
    expect_point(grid->starts[0], start.x, start.y);
    expect_point(grid->goals[0], goal.x, goal.y);
}

START_TEST(dots_are_open_and_give_their_centres) {
    gw_grid *grid = draw("GGG.#.... G.G.#.RRR GGG.#.RRR ....#.RRR", THRESHOLD(128));
    expect_cells(grid, "....#.... ....#.... ....#.... ....#....");
    expect_ends(grid, (gw_point){1, 0}, (gw_point){7, 2});
    gw_grid_free(grid);
}
END_TEST

static const char *const soft_dots[] = {PICTURES "dots-pure.png", PICTURES "dots-blurred.png",
                                        PICTURES "dots-pure.jpg", PICTURES "dots-paint.jpg",
                                        PICTURES "dots-dark.jpg"};

START_TEST(soft_edges_neither_add_walls_nor_take_any) {
    gw_grid *grid = load(soft_dots[_i], NULL);
    expect_ends(grid, (gw_point){24, 12}, (gw_point){37, 30});
    uint8_t expected[48][64];
    memset(expected, 1, sizeof expected);
    for (int y = 0; y < 40; y++)
        expected[y][30] = expected[y][31] = 0;
    expect_same_cells(grid, 64, 48, expected[0]);
    expect_warning(grid, NULL);
    gw_grid_free(grid);
}
END_TEST

START_TEST(a_pale_edge_is_no_wall_at_a_high_threshold) {
    gw_grid *grid = draw("ppp.p prp.. ppp.g", THRESHOLD(230));
    expect_cells(grid, "....# ..... .....");
    gw_grid_free(grid);
}
END_TEST

START_TEST(dots_keep_their_colours_when_inverted) {
    gw_grid *grid = draw("g#.#r ##.## #####", OPTIONS(.flags = GW_LOAD_INVERT));
    expect_cells(grid, "..#.. ..#.. .....");
    expect_ends(grid, (gw_point){0, 0}, (gw_point){4, 0});
    gw_grid_free(grid);
}
END_TEST

START_TEST(two_dots_are_both_listed) {
    gw_grid *grid = draw("g.G.r", THRESHOLD(128));
    ck_assert_uint_eq(grid->start_count, 2);
    expect_point(grid->starts[0], 0, 0);
    expect_point(grid->starts[1], 2, 0);
    gw_grid_free(grid);
}
END_TEST

static const struct {
    const char *rows;
    size_t open;
    const char *warning;
} scenery[] = {{"o.t.w.b.p", 6, NULL},
               {"rrrrrrrr ........", 8, NULL},
               {"GGGGGGG GGGGGGG GGGGGGG GGGGGGG GGGGGG.", 1, NULL},
               {"G.G.G.G.G.G.G.G.G.G.G.G.G.G.G.G.G", 16, "over 16 green blobs"}};

START_TEST(other_colours_strokes_fields_and_woods_are_no_dots) {
    gw_grid *grid = draw(scenery[_i].rows, THRESHOLD(128));
    ck_assert_uint_eq(grid->start_count + grid->goal_count, 0);
    ck_assert_uint_eq(count_open(grid), scenery[_i].open);
    expect_warning(grid, scenery[_i].warning);
    gw_grid_free(grid);
}
END_TEST

static const struct {
    const char *rows, *warning;
} fat_dots[] = {
    {"...#... ..ggg.. ..ggg.. ..ggg.. ...#...", "green dot at 3,2 lies across a thin wall"},
    {"#...... .#..... ..rrr.. ..rrr.. ..rrr.. .....#. ......#", "red dot at 3,3"},
    {"...#... ..ggg.. ##ggg.. ..ggg.. .......", "thin wall"},
    {"...#... ..ggg.. ..ggg.. ..ggg.. #######", "thin wall"}, // At a junction.
    {"..#.. ..g.. ..#..", NULL},                              // In a doorway.
    {"####### ..ggg.. ..ggg.. ..ggg.. #######", NULL},        // Filling a corridor.
    {"####### ##ggg## ..ggg.. ..ggg.. .......", NULL},        // Half through a wall.
    {"...#... ..ggg.. ..ggg.. ..ggg.. .......", NULL}};       // On a wall's end.

START_TEST(a_dot_that_cuts_a_wall_gets_a_warning) {
    gw_grid *grid = draw(fat_dots[_i].rows, THRESHOLD(128));
    expect_warning(grid, fat_dots[_i].warning);
    gw_grid_free(grid);
}
END_TEST

START_TEST(a_dot_in_the_cropped_margin_moves_to_the_way_in) {
    gw_grid *grid =
        draw(".g....... ......... .###.###. .#...r.#. .#######.", OPTIONS(.flags = GW_LOAD_CROP));
    expect_ends(grid, (gw_point){3, 0}, (gw_point){4, 1});
    gw_grid_free(grid);
}
END_TEST

START_TEST(a_ragged_edge_is_cropped_with_the_margin) {
    static const char maze[] = "........... ...#.##.#.. .####.###.. .#......##. .#.####.#.. "
                               ".#......##. .##.#####.. ...........";
    gw_grid *grid = draw(maze, NULL);
    expect_warning(grid, "GW_LOAD_CROP");
    gw_grid_free(grid);
    grid = draw(maze, OPTIONS(.flags = GW_LOAD_CROP));
    expect_cells(grid, "####.### #......# #.####.# #......# ##.#####");
    expect_point(grid->origin, 1, 2);
    ck_assert_uint_eq(grid->opening_count, 2);
    gw_grid_free(grid);
}
END_TEST

void add_dot_tests(TCase *tests) {
    tcase_add_test(tests, dots_are_open_and_give_their_centres);
    tcase_add_loop_test(tests, soft_edges_neither_add_walls_nor_take_any, 0, COUNT(soft_dots));
    tcase_add_test(tests, a_pale_edge_is_no_wall_at_a_high_threshold);
    tcase_add_test(tests, dots_keep_their_colours_when_inverted);
    tcase_add_test(tests, two_dots_are_both_listed);
    tcase_add_loop_test(tests, other_colours_strokes_fields_and_woods_are_no_dots, 0,
                        COUNT(scenery));
    tcase_add_loop_test(tests, a_dot_that_cuts_a_wall_gets_a_warning, 0, COUNT(fat_dots));
    tcase_add_test(tests, a_dot_in_the_cropped_margin_moves_to_the_way_in);
    tcase_add_test(tests, a_ragged_edge_is_cropped_with_the_margin);
}
