// gridwave field: its CSV, its JSON and its picture.
#include "../../common/palette.h"
#include "shell.h"

#include <math.h>
#include <stdlib.h>

static const example examples[] = {
    {"gridwave field room.ppm", 0, "13 cells reached"},
    {"gridwave field room.ppm --prepare", 0, "13 cells reached"},
    {"gridwave field split.ppm --to 0,0 -o f.csv >log; cat f.csv", 0,
     "0.000000,1.000000,,,\n1.000000,1.414"},
    {"gridwave field split.ppm --to 0,0 --to 4,1 --directions -o -", 0,
     "goal,W,,SE,S\nN,NW,,E,goal\n"},
    {"gridwave field slope.ppm --weights 9 --to 0,0 -o -", 0, "0.000000,1.000000,,\n"},
    {"gridwave field slope.ppm --weights 9 --to 0,0 -o - --outward", 0, "0.000000,5.000000,,\n"},
    {"gridwave field open:2 --to 0,0 --goal-cost 8.9999996 -o -", 0, "9.000000,10.000000\n"},
    {"gridwave field open:2 --to 0,0 --goal-cost -0.9921875 -o -", 0, "-0.992188,0.007812\n"},
    {"gridwave field split.ppm --to 0,0 --headings -o -", 0, "goal,270.00,,,\n0.00,315.00,,,\n"},
    {"gridwave field open:41 --to 40,30 --any-angle --headings --list | grep ^0,0,", 0, ",126."},
    {"gridwave field open:2 --to 0,0 --headings --nearest --list", 0,
     "nearest,heading\n0,0,0.000000,goal,0,0,0,\n1,0,1.000000,W,0,0,0,270.00\n"},
    {"gridwave field open:2 --to 0,0 --headings --list --json", 0, "[0,0], \"heading\": null}"},
    {"gridwave field open:2 --to 0,0 --headings --directions -o -", 2, "a grid holds one of"},
    {"gridwave field open:2 --to 0,0 --headings", 2, "--headings needs"},
    {"gridwave field open:9 --to 4,4 --max-cost 1", 0, "5 cells reached"},
    {"echo P1 1 2 0 1 >thin.pbm; gridwave field thin.pbm --to 0,0 -o -", 0, "0.000000\n\"\"\n"},
    {"gridwave field split.ppm --to 0,0 --radius 1 -o -", 0, "0.000000,,,,\n1.000000,,,,\n"},
    {"gridwave path split.ppm --from 1,0 --to 0,0 --radius 1", 1, "radius 1 does not fit"},
    {"gridwave field split.ppm --to 0,0 --radius -1", 2, "--radius"},
    {"gridwave walls split.ppm -o -", 0, "1.500000,0.500000,0.000000,0.500000,1.500000\n"},
    {"gridwave walls split.ppm --json", 0, "\"distance\": 1.5"},
    {"gridwave walls open:3", 0, "no walls"},
    {"gridwave walls split.ppm -o walls.png", 2, ".csv"},
    {"gridwave field split.ppm --to 2,0", 1, "goal-blocked"},
    {"gridwave field split.ppm", 2, "--to X,Y"},
    {"gridwave field room.ppm -o field.txt", 2, ".png or .csv"},
    {"gridwave field room.ppm -o - --json", 2, "standard output"},
    {"gridwave field room.ppm --directions", 2, "--directions needs"},
};

START_TEST(examples_behave) {
    check_example(&examples[_i]);
}
END_TEST

START_TEST(the_csv_and_totals_equal_the_reference) {
    reference_map map = load_reference("terrain:33:5", GW_MOVES_ONE_CORNER, 1);
    uint64_t *units = reference_flood(&map, (gw_point[]){{0, 0}, {32, 32}}, 2, true);
    json_t *totals =
        run_json(0, "gridwave field terrain:33:5 --to 0,0 --to 32,32 --moves one-corner -o f.csv");
    const char *text = run("cat f.csv").out;
    int reached = 0;
    double highest = 0;
    for (int cell = 0; cell < 33 * 33; cell++) {
        const size_t length = strcspn(text, ",\n");
        const double cost = length ? strtod(text, NULL) : INFINITY;
        ck_assert(reference_same_cost(cost, reference_units_to_cost(units[cell])));
        ck_assert_int_eq(text[length], cell % 33 == 32 ? '\n' : ',');
        reached += length > 0;
        highest = length ? fmax(highest, cost) : highest;
        text += length + 1;
    }
    ck_assert_str_eq(text, "");
    ck_assert_double_eq(number_of(totals, "reached"), reached);
    ck_assert_double_eq_tol(number_of(totals, "highest_cost"), highest, 1e-6);
    free(units);
    reference_map_free(&map);
}
END_TEST

START_TEST(the_picture_darkens_with_the_cost) {
    ck_assert_int_eq(run("gridwave field room.ppm -o field.png").code, 0);
    const picture image = read_picture("field.png");
    ck_assert_uint_eq(colour_at(&image, 5, 4.5, 0.5), COLOUR_GOAL);
    ck_assert_uint_eq(colour_at(&image, 5, 2.5, 0.5), COLOUR_WALL);
    ck_assert_uint_gt(colour_at(&image, 5, 3.05, 0.05) >> 16,
                      colour_at(&image, 5, 0.05, 0.05) >> 16);
    free(image.rgb);
}
END_TEST

void add_field_tests(Suite *suite) {
    TCase *tests = add_case(suite, "field");
    tcase_add_loop_test(tests, examples_behave, 0, COUNT_OF(examples));
    tcase_add_test(tests, the_csv_and_totals_equal_the_reference);
    tcase_add_test(tests, the_picture_darkens_with_the_cost);
}
