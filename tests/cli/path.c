// gridwave path: outcomes, ends, JSON and pictures.
#include "../../common/palette.h"
#include "shell.h"

#include <stdlib.h>

static const example examples[] = {
    {"gridwave path room.ppm", 0, "found: cost 6.828427, 6 steps from 0,0 to 4,0\n"},
    {"gridwave path room.ppm --prepare", 0, "found: cost 6.828427, 6 steps from 0,0 to 4,0\n"},
    {"gridwave path terrain:64 --prepare --strategy tiles-cpu", 0, "cost 680.25"},
    {"gridwave path terrain:64 --prepare --strategy corners-cpu", 2, "corners-cpu"},
    {"gridwave info room.ppm --prepare", 2, "--prepare"},
    {"gridwave path room.ppm --moves four", 0, "cost 8.000000"},
    {"gridwave path room.ppm --moves all", 0, "cost 5.656854"},
    {"gridwave path room.ppm --to 0,0", 0, "cost 0.000000, 0 steps"},
    {"gridwave path room.ppm --from 3,0", 0, "1 step from 3,0 to 4,0"},
    {"gridwave path room.ppm --to 4,0 --to 0,2 --to 4,2", 0, "to 0,2 (goal 2 of 3)"},
    {"gridwave path room.ppm --to 0,2 --max-cost 2", 0, "cost 2.000000"},
    {"gridwave path room.ppm --to 0,2 --max-cost 1.9", 1, "no-path"},
    {"gridwave path room.ppm --to 0,2 --max-cost 0", 1, "within a cost of 0"},
    {"gridwave path room.ppm --from 2,0", 1, "start-blocked: the start, 2,0, is a wall"},
    {"gridwave path room.ppm --from 2,0 --move-start", 0, "from 1,0 (moved from 2,0)"},
    {"gridwave path room.ppm --to 2,0", 1, "goal-blocked"},
    {"gridwave path room.ppm --to 2,0 --to 2,1", 1, "all 2 goals are blocked"},
    {"gridwave path room.ppm --agent-size 2", 1, "size 2 does not fit at the goal"},
    {"gridwave path split.ppm --from 0,0 --to 4,1", 1, "no-path"},
    {"gridwave path split.ppm --from 0,0 --to 4,1 --partial", 0,
     "partial: cost 1.414214, 1 step from 0,0 to 1,1"},
    {"gridwave path open:9 --to 4,3 --smooth", 0, "cost 5.000000, 2 waypoints"},
    {"gridwave path slope.ppm --weights 9 --from 0,0 --to 1,0", 0, "cost 5.000000"},
    {"gridwave path slope.ppm --weights 9 --from 1,0 --to 0,0", 0, "cost 1.000000"},
    {"gridwave path split.ppm", 2, "--from X,Y"},
    {"gridwave path split.ppm --from 0,0", 2, "no goal: give --to X,Y"},
};

START_TEST(examples_behave) {
    check_example(&examples[_i]);
}
END_TEST

START_TEST(two_dots_matter_only_when_that_end_is_needed) {
    write_image("two.ppm", "G.......\n........\n.......G\n........\n........\nR.......\n");
    check_example(&(example){"gridwave path two.ppm", 2, "2 green dots, at 0,0 and 7,2"});
    check_example(&(example){"gridwave path two.ppm --from 0,1", 0, "cost 4.000000"});
}
END_TEST

START_TEST(a_maze_is_entered_and_left_by_its_openings) {
    write_image("maze.ppm", ".......\n"
                            ".#.###.\n"
                            ".#...#.\n"
                            ".###.#.\n"
                            ".......\n");
    const shell_result uncropped = run("gridwave path maze.ppm");
    ck_assert_int_eq(uncropped.code, 2);
    expect_words(uncropped.err, "--crop");
    check_example(&(example){"gridwave path maze.ppm --crop", 0, "4 steps from 1,0 to 3,2"});
}
END_TEST

START_TEST(the_json_path_is_legal_and_optimal) {
    const gw_moves moves = (gw_moves)_i;
    reference_map map = load_reference("terrain:40:3", moves, 1);
    json_t *answer = run_json(0, "gridwave path terrain:40:3 --moves %s", gw_moves_name(moves));
    json_t *points = json_object_get(answer, "path");
    const size_t count = json_array_size(points);
    gw_point *cells = reference_allocate(count, sizeof *cells);
    for (size_t i = 0; i < count; i++)
        ck_assert_int_eq(json_unpack(json_array_get(points, i), "[ii!]", &cells[i].x, &cells[i].y),
                         0);
    double walked = 0;
    ck_assert_pstr_eq(reference_walk_cells(&map, cells, count, &walked), NULL);
    ck_assert(cells[0].x + cells[0].y == 0 && cells[count - 1].x + cells[count - 1].y == 78);
    ck_assert_double_eq_tol(number_of(answer, "cost"), walked, 1e-9);
    ck_assert(reference_same_cost(walked, reference_cost(&map, cells[0], cells[count - 1], NULL)));
    ck_assert_str_eq(text_of(answer, "outcome"), "found");
    ck_assert_str_eq(text_of(answer, "device"), "cpu");
    ck_assert_double_ge(number_of(answer, "ms"), 0);
    free(cells);
    reference_map_free(&map);
}
END_TEST

START_TEST(json_has_every_key_whatever_the_outcome) {
    json_t *none = run_json(1, "gridwave path split.ppm --from 0,0 --to 4,1");
    ck_assert_int_eq(json_unpack(none, "{s:n, s:n, s:[!]}", "cost", "goal_index", "path"), 0);
    ck_assert_str_eq(text_of(none, "outcome"), "no-path");
    json_t *smooth = run_json(0, "gridwave path open:9 --to 8,8 --to 4,3 --smooth");
    ck_assert_uint_eq(json_array_size(json_object_get(smooth, "path")), 2);
    ck_assert_double_eq(number_of(smooth, "goal_index"), 1);
}
END_TEST

START_TEST(a_reproducible_path_keeps_its_heading) {
    expect_words(run("gridwave path open:9 --to 3,1 --reproducible --threads 3 --json").out,
                 "\"path\": [[0,0],[1,1],[2,1],[3,1]]");
}
END_TEST

START_TEST(the_picture_shows_walls_path_and_ends) {
    ck_assert_int_eq(run("gridwave path room.ppm -o 'été 1.PNG'").code, 0);
    const picture image = read_picture("été 1.PNG");
    ck_assert_int_ge(image.width, 200);
    ck_assert_int_eq(image.width * 3, image.height * 5);
    ck_assert_uint_eq(colour_at(&image, 5, 0.5, 0.5), COLOUR_START);
    ck_assert_uint_eq(colour_at(&image, 5, 4.5, 0.5), COLOUR_GOAL);
    ck_assert_uint_eq(colour_at(&image, 5, 2.5, 0.5), COLOUR_WALL);
    ck_assert_uint_eq(colour_at(&image, 5, 2.5, 2.5), COLOUR_PATH);
    free(image.rgb);
}
END_TEST

START_TEST(the_path_stays_visible_in_a_reduced_picture) {
    run("{ echo P4 16384 1; head -c 2048 /dev/zero; } >long.pbm");
    ck_assert_int_eq(run("gridwave path long.pbm --from 0,0 --to 16383,0 -o out.png").code, 0);
    const picture image = read_picture("out.png");
    ck_assert(image.width == 4096 && image.height == 1);
    const uint32_t middle = colour_at(&image, 16384, 8000, 0);
    ck_assert_uint_lt(middle & 0xff, 0x60); // Vermilion has no blue, and the ground has much.
    free(image.rgb);
}
END_TEST

void add_path_tests(Suite *suite) {
    TCase *tests = add_case(suite, "path");
    tcase_add_loop_test(tests, examples_behave, 0, COUNT_OF(examples));
    tcase_add_test(tests, two_dots_matter_only_when_that_end_is_needed);
    tcase_add_test(tests, a_maze_is_entered_and_left_by_its_openings);
    tcase_add_loop_test(tests, the_json_path_is_legal_and_optimal, 0, GW_MOVES_FOUR + 1);
    tcase_add_test(tests, json_has_every_key_whatever_the_outcome);
    tcase_add_test(tests, a_reproducible_path_keeps_its_heading);
    tcase_add_test(tests, the_picture_shows_walls_path_and_ends);
    tcase_add_test(tests, the_path_stays_visible_in_a_reduced_picture);
}
