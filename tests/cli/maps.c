// gridwave info and convert, the image options, and published maps.
#include "shell.h"

static const example examples[] = {
    {"gridwave info split.ppm --json", 0,
     "{\"width\": 5, \"height\": 2, \"open\": 8, \"regions\": 2,"},
    {"gridwave info room.ppm --json", 0, "\"starts\": [[0, 0]], \"goals\": [[4, 0]]"},
    {"gridwave info split.ppm --json", 0, "{\"colour\": \"#ffffff\", \"share\": 0.8}"},
    {"gridwave info split.ppm", 0, "#000000  20.0%"},
    {"gridwave info split.ppm --invert --json", 0, "\"open\": 2,"},
    {"gridwave info slope.ppm --json", 0, "\"open\": 3,"},
    {"gridwave info slope.ppm --threshold 129 --json", 0, "\"open\": 2,"},
    {"gridwave info slope.ppm --legend '#FFF=wall, 808080 = 7, #000000=1' --json", 0,
     "\"open\": 2, \"regions\": 1, \"max_weight\": 7"},
    {"gridwave info room.ppm --agent-size 2 --json", 0, "\"regions\": 2"},
    {"echo P1 2 2 0 1 1 0 >x.pbm; gridwave info x.pbm --moves all --json", 0, "\"regions\": 1"},
    {"echo P1 2 1 1 1 >black.pbm; gridwave info black.pbm 2>&1", 0, "gridwave: warning: "},
    // The library's warnings name its own options, and the command puts its flags in their place.
    {"echo P1 2 1 1 1 >black.pbm; gridwave info black.pbm 2>&1", 0,
     "wall: try --invert, another --threshold, --weights or --legend\n"},
    {"gridwave info split.ppm --legend fff=wall 2>&1", 0, "wall: --legend must list the colours"},
    {"gridwave info open:4 --invert 2>&1", 0, "so --invert can change nothing\n"},
    {"echo P2 2 1 255 205 0 >grey.pgm; gridwave info grey.pgm 2>&1", 0,
     "--weights makes greys costs, and --threshold 230 makes grey 205 a wall\n"},
    {"echo P1 6 5 011011 010001 010001 010001 011011 >maze.pbm; gridwave info maze.pbm 2>&1", 0,
     "outside: --crop trims it\n"},
    {"gridwave convert split.ppm -o a.map --json && cat a.map", 0,
     "{\"width\": 5, \"height\": 2}\ntype octile\nheight 2\nwidth 5\nmap\n..@..\n..@..\n"},
    {"gridwave convert split.ppm", 2, "needs -o"},
    {"gridwave convert split.ppm -o a.gif", 2, ".png or .map"},
    {"gridwave convert terrain:8 -o a.map", 2, "weights"},
};

START_TEST(examples_behave) {
    check_example(&examples[_i]);
}
END_TEST

START_TEST(a_converted_map_reopens_with_its_weights) {
    ck_assert_int_eq(run("gridwave convert terrain:32 -o saved.png").code, 0);
    json_t *path = run_json(0, "gridwave path saved.png --from 0,0 --to 31,31");
    ck_assert_double_eq_tol(number_of(path, "cost"), 423.9432, 1e-3);
}
END_TEST

void add_map_tests(Suite *suite) {
    TCase *tests = add_case(suite, "maps");
    tcase_add_loop_test(tests, examples_behave, 0, COUNT_OF(examples));
    tcase_add_test(tests, a_converted_map_reopens_with_its_weights);
}

#define IMAGES "\"$SHARED\"/images/"
#define SCENARIO(name) "\"$SHARED\"/movingai/" name ".map \"$SHARED\"/movingai/" name ".map.scen"

static const example published[] = {
    {"gridwave path " IMAGES "markers.png", 0, "cost 891.386868"},
    {"gridwave path " IMAGES "depot.pgm --from 20,20 --to 580,280", 0, "cost 667.695526"},
    {"gridwave info " IMAGES "tb3_sandbox.pgm --threshold 230 --json", 0, "\"open\": 7903,"},
    {"gridwave info " IMAGES "coloured-terrain.png 2>&1", 0, "--legend"},
    {"gridwave batch " SCENARIO("brc000d") " --json", 0, "\"mismatches\": 0,"},
    {"gridwave batch " SCENARIO("AR0011SR") " --json", 0, "\"mismatches\": 0,"},
};

START_TEST(published_maps_give_their_known_answers) {
    check_example(&published[_i]);
}
END_TEST

void add_shared_tests(Suite *suite) {
    tcase_add_loop_test(add_case(suite, "shared"), published_maps_give_their_known_answers, 0,
                        COUNT_OF(published));
}
