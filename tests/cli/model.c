// The flags of the map model. Each cost here can be checked by counting steps.
#include "../../common/palette.h"
#include "shell.h"

#include <math.h>
#include <stdlib.h>

#define ACROSS "gridwave path open:5 --from 0,0 --to 4,0 "
#define SPLIT "gridwave path split.ppm --from 0,0 --to 4,0 "
#define LINK "echo 1,0,3,0,2.5 >l.csv; "
#define ROW "echo 1,2,7,2,1 >row.csv; gridwave path row.csv --from 0,0 --to 3,0 "

static const example rules[] = {
    {ROW, 0, "cost 11.000000"},
    {ROW "--costs 2=1.5", 0, "cost 10.000000"},
    {ROW "--costs 2=1.5 --costs ' 7 = 0.5 '", 0, "cost 3.500000"},
    {ROW "--costs '2=1.5,7=wall'", 1, "no-path"},
    {ROW "--mean-step", 0, "cost 10.500000"},
    {"gridwave path split.ppm --from 0,0 --to 4,0 --costs 0=3", 0, "cost 6.000000"},
    {"gridwave path open:5 --equal-diagonals", 0, "cost 4.000000"},
    {"gridwave path open:5 --from 0,0 --to 4,3 --any-angle", 0, "cost 5.000000, 2 waypoints"},
    {"gridwave path open:5 --any-angle --moves four", 2, "four moves"},
    {"gridwave path open:5 --any-angle --equal-diagonals", 2, "--any-angle cannot serve"},
    {"gridwave path open:4 --from 0,0 --to 1,1 --moves hex-odd-rows", 0, "cost 2.000000"},
    {"gridwave path open:4 --from 0,0 --to 1,1 --moves hex-even-rows", 0, "cost 1.000000"},
    {"gridwave path open:4 --from 0,0 --to 1,1 --moves hex-odd-columns", 0, "cost 2.000000"},
    {"gridwave path open:4 --from 0,0 --to 1,1 --moves hex-even-columns", 0, "cost 1.000000"},
    {ACROSS "--wrap x", 0, "cost 1.000000, 1 step with 1 jump"},
    {ACROSS "--wrap y", 0, "cost 4.000000, 4 steps from"},
    {"gridwave path open:5 --wrap xy --json", 0, "\"jumps\": [1], \"path\": [[0,0],[4,4]]}"},
    {LINK SPLIT "--links l.csv --json", 0, "\"jumps\": [2], \"path\": [[0,0],[1,0],[3,0],[4,0]]}"},
    {LINK SPLIT "--links l.csv --smooth", 0, "cost 4.500000, 4 waypoints with 1 jump"},
    {LINK "gridwave path split.ppm --from 4,0 --to 0,0 --links l.csv", 1, "no-path"},
    {"printf 'Stairs\\r\\nCost;From X;From Y;To X;To Y\\r\\n2,5;1;0;3;0\\r\\n' >l.csv; " SPLIT
     "--links l.csv",
     0, "cost 4.500000"},
    {"echo '1;0;3;0;2,5' >l.csv; " SPLIT "--links l.csv", 0, "cost 4.500000"},
    {": >none.csv; " ACROSS "--links none.csv", 0, "cost 4.000000"},
    {"echo 1,0,2,0 >b.csv; " ACROSS "--moves four --block b.csv", 0, "cost 6.000000"},
    {"echo 2,0,1,0 >b.csv; " ACROSS "--moves four --block b.csv", 0, "cost 4.000000"},
    {"echo 2,0,1,0 >b.csv; " ACROSS "--moves four --thin-walls b.csv", 0, "cost 6.000000"},
    {"echo 0,0,4,0 >b.csv; " ACROSS "--moves four --wrap x --block b.csv", 0, "cost 3.000000"},
    {ACROSS "--moves four --avoid 2,0 --avoid 2,1 --avoid 0,0", 0, "cost 8.000000"},
    {ACROSS "--avoid 4,0", 1, "the goal, 4,0, is occupied"},
    {ACROSS "--within 2", 0, "cost 2.000000, 2 steps from 0,0 to 2,0, within 2 of 4,0"},
    {"gridwave path split.ppm --from 0,0 --to 2,0 --within 1", 0, "cost 1.000000"},
    {"gridwave path open:5 --from 0,4 --to 3,1,2,4", 0, "cost 3.000000, 3 steps from 0,4 to 3,4"},
    {"gridwave path open:5 --from 0,4 --to 3,1,2,4 --to 0,2", 0, "to 0,2 (goal 2 of 2)"},
    {"gridwave path split.ppm --from 0,0 --to 2,0,1,2", 1, "nowhere in the 1 by 2 cells at 2,0"},
    {"gridwave path split.ppm --from 2,0 --to 4,0 --walk-out", 0, "from 3,0 (walked out from 2,0)"},
    {"echo 0.25,1e3,0.5 >r.csv; gridwave path r.csv --from 0,0 --to 2,0", 0, "cost 1000.5"},

    {LINK "echo 0 0 4 0 | gridwave batch split.ppm - --links l.csv --paths", 0,
     "cost,path,jumps\n0,0,4,0,found,4.500000,0 0;1 0;3 0;4 0,2\n"},
    {LINK "echo 4 0 0 0 | gridwave batch split.ppm - --links l.csv --paths --smooth", 0,
     "no-path,,,\n"},
    {"echo 0 0 4 0 | gridwave batch open:5 - --within 1 --avoid 1,0 --moves four", 0,
     "found,5.000000"},
    {"echo 2 0 4 0 | gridwave batch split.ppm - --walk-out", 0, "found,1.000000"},

    {LINK "gridwave field split.ppm --to 4,0 --links l.csv --directions -o -", 0,
     "E,link,,E,goal\n"},
    {"gridwave field open:3 --to 0,0 --goal-cost -5 --to 2,0 --moves four -o -", 0,
     "-5.000000,-4.000000,-3.000000\n"},
    {"gridwave field open:2 --to 0,0 --goal-cost -5 --moves four --json", 0,
     "\"highest_cost\": -3.0"},
    {"gridwave field split.ppm --to 0,0 --to 3,0,2,2 --nearest -o -", 0, "0,0,,1,1\n0,0,,1,1\n"},
    {"gridwave field open:9 --to 0,0 --moves four --stop 2,0 --stop 0,1", 0, "6 cells reached"},
    {"gridwave field open:9 --to 0,0 --outward --max-cost 1 --list", 0,
     "x,y,cost,direction,next_x,next_y\n0,0,0.000000,goal,0,0\n1,0,1.000000,W,0,0\n0,1,1.000000,N,"
     "0,0\n"},
    {"gridwave field split.ppm --to 4,1 --max-cost 0 --list --nearest --json", 0,
     "\"cells\": [{\"cell\": [4,1], \"cost\": 0, \"direction\": \"goal\", \"next\": [4,1], "
     "\"nearest\": 0}]}"},
    {"gridwave field open:8 --to 4,4 --moves hex-odd-rows --max-cost 2", 0, "19 cells reached"},

    {LINK "echo 0,0,1,0 >w.csv; gridwave convert split.ppm --links l.csv --thin-walls w.csv -o "
          "e.png && gridwave info e.png",
     0, "1 link, 0 blocked steps, 1 thin wall\n"},
    {LINK
     "gridwave convert split.ppm --links l.csv -o e.png && gridwave path e.png --from 0,0 --to 4,0",
     0, "cost 4.500000"},
    {"echo 0.1,0,7 >r.csv; gridwave convert r.csv -o r.png && gridwave convert r.png -o s.csv && "
     "cat s.csv",
     0, "0.1,0,7\n"},
    {"echo 0.1,0,2.7 >r.csv; gridwave info r.csv --json", 0,
     "\"open\": 2, \"regions\": 2, \"max_weight\": 2.7,"},
    {"gridwave info split.ppm --wrap x --json", 0, "\"regions\": 1,"},
};

#define EDGES(flag, row)                                                                           \
    "printf 'from_x,from_y,to_x,to_y%s\\n\\n%s\\n' " row " >e.csv; " ACROSS flag " e.csv"

static const example faults[] = {
    {EDGES("--links", ",cost 0,0,5,0,1"), 2,
     "e.csv: line 3: the link from 0,0 to 5,0 is outside the map"},
    {EDGES("--links", ",cost 0,0,4,0,0"), 2, "e.csv: line 3: the link from 0,0 to 4,0 costs 0"},
    {EDGES("--links", ",cost 0,0,4,0,-2"), 2, "costs -2, but needs a finite cost above 0"},
    {EDGES("--links", ",cost 0,0,4,0,nan"), 2, "line 3: cost must be a number"},
    {EDGES("--links", ",cost 0,0,4,0"), 2, "line 3: expected 5 fields"},
    {EDGES("--links", "'' 0,0,4,0"), 2, "line 1: the header has no column cost"},
    {EDGES("--block", "'' 0,0,2,0"), 2,
     "e.csv: line 3: the blocked step from 0,0 to 2,0 is between cells that do not touch"},
    {EDGES("--block", "'' 1,1,1,1"), 2, "do not touch"},
    {EDGES("--block", "'' 0,0,4,0"), 2, "do not touch without --wrap x"},
    {EDGES("--wrap x --thin-walls", "'' 0,0,0,4"), 2, "do not touch without --wrap y"},
    {EDGES("--thin-walls", "'' 0,0,1,1"), 2, "do not touch along a side under --moves no-corners"},
    {EDGES("--moves four --block", "'' 0,0,1,1"), 2, "do not touch under --moves four"},
    {EDGES("--moves hex-odd-rows --thin-walls", "'' 0,0,1,1"), 2, "under --moves hex-odd-rows"},
    {EDGES("--moves hex-even-rows --thin-walls", "'' 0,0,1,1"), 0, "found"},
    {EDGES("--block", "'' 0,0,0.5,1"), 2, "to_x must be a whole number"},
    {ACROSS "--links missing.csv", 2, "missing.csv"},
    {ACROSS "--moves hex-odd-rows --wrap y", 2, "5"},
    {"gridwave path open:4 --moves hex-odd-rows --agent-size 2", 2, "unsupported"},
    {ACROSS "--wrap z", 2, "x, y, xy"},
    {ACROSS "--costs 2=-1", 2, "not '2=-1'"},
    {ACROSS "--costs 1=1,256=2", 2, "not '256=2'"},
    {ACROSS "--costs 2=1,2=3", 2, "two weights"},
    {ACROSS "--avoid 9,9", 2, "the occupied cell 9,9 is outside"},
    {ACROSS "--within -1", 2, "--within"},
    {ACROSS "--to 3,3,3,1", 2, "the goal 3,3,3,1 is outside"},
    {ACROSS "--to 3,3,0,1", 2, "X,Y,W,H"},
    {"gridwave field open:5 --goal-cost 1 --to 0,0", 2, "must follow the --to"},
    {"gridwave field open:5 --nearest", 2, "--nearest needs"},
    {"printf '1,2\\n3,-4\\n' >r.csv; gridwave info r.csv", 2, "r.csv: line 2: cell 1,1 is \"-4\""},
    {LINK "gridwave convert split.ppm --links l.csv -o e.map", 2, "cannot hold links"},
    {LINK "gridwave field split.ppm --to 0,0 --links l.csv -o l.csv", 2, "would be lost"},
    {"echo 0.5,1 >r.csv; gridwave convert r.csv -o r.map", 2, "cannot hold real weights"},
};

START_TEST(rules_give_their_costs) {
    check_example(&rules[_i]);
}
END_TEST

START_TEST(bad_input_is_named) {
    check_example(&faults[_i]);
}
END_TEST

START_TEST(a_picture_shows_edges_and_draws_no_line_for_a_wrap) {
    write_text("w.csv", "2,3,2,4\n");
    write_text("l.csv", "1,2,3,2,9\n");
    ck_assert_int_eq(run(ACROSS "--wrap x --thin-walls w.csv --links l.csv -o p.png").code, 0);
    const picture image = read_picture("p.png");
    ck_assert_uint_eq(colour_at(&image, 5, 2.5, 0.5), colour_at(&image, 5, 2.5, 1.5));
    ck_assert_uint_eq(colour_at(&image, 5, 0.02, 0.5), COLOUR_PATH);
    ck_assert_uint_eq(colour_at(&image, 5, 2.5, 4), COLOUR_WALL);
    ck_assert_uint_eq(colour_at(&image, 5, 1.55, 2.5), COLOUR_LINK);
    free(image.rgb);
}
END_TEST

START_TEST(a_picture_shows_hexes_in_their_places) {
    write_text("h.txt", "....\n.#..\n....\n");
    ck_assert_int_eq(
        run("gridwave path h.txt --from 0,0 --to 1,0 --moves hex-odd-rows -o p.png").code, 0);
    picture image = read_picture("p.png");
    // The map is 4.5 hexes wide, so these places are in half hexes.
    const double row = sqrt(3) + 2 / sqrt(3);
    ck_assert_uint_eq(colour_at(&image, 9, 4.8, row), COLOUR_WALL);
    ck_assert_uint_eq(colour_at(&image, 9, 4, row + 1), COLOUR_WALL);
    ck_assert_uint_ne(colour_at(&image, 9, 4.8, row + 1), COLOUR_WALL);
    ck_assert_uint_eq(colour_at(&image, 9, 0.4, row), COLOUR_BEYOND);
    free(image.rgb);
}
END_TEST

void add_model_tests(Suite *suite) {
    TCase *tests = add_case(suite, "model");
    tcase_add_loop_test(tests, rules_give_their_costs, 0, COUNT_OF(rules));
    tcase_add_loop_test(tests, bad_input_is_named, 0, COUNT_OF(faults));
    tcase_add_test(tests, a_picture_shows_edges_and_draws_no_line_for_a_wrap);
    tcase_add_test(tests, a_picture_shows_hexes_in_their_places);
}
