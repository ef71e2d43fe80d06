// Help, bad usage, failed writes, and the choice of device.
#include "shell.h"

#include <stdlib.h>

#define WITHOUT_GPU "CUDA_VISIBLE_DEVICES= gridwave "

static const example examples[] = {
    {"gridwave --help", 0, "strategies"},
    {"gridwave --version", 0, "gridwave 1."},
    {"gridwave path --version", 0, "gridwave 1."},
    {"gridwave path --help", 0, "--move-start"},
    {"gridwave help path", 0, "--move-start"},
    {"gridwave batch -h", 0, "--paths"},
    {"gridwave field --help", 0, "--outward"},
    {"gridwave info --help", 0, "--legend"},
    {"gridwave convert --help", 0, "--crop"},
    {"gridwave strategies --help", 0, "--device"},
    {"gridwave path --from '(0, 0)' --to=3,0 -- open:4", 0, "cost 3.000000"},

    {"gridwave", 2, "give a command"},
    {"gridwave walk", 2, "unknown command 'walk'"},
    {"gridwave path", 2, "needs a map"},
    {"gridwave batch room.ppm", 2, "needs a file of queries"},
    {"gridwave path room.ppm extra", 2, "unexpected argument 'extra'"},
    {"gridwave path room.ppm --fast", 2, "unknown option '--fast'"},
    {"gridwave path room.ppm --m=3", 2, "'--m' could mean --max-cost or --move-start"},
    {"gridwave path room.ppm -x", 2, "unknown option '-x'"},
    {"gridwave path room.ppm --from", 2, "--from needs a value"},
    {"gridwave path room.ppm -o", 2, "--output needs a value"},
    {"gridwave path room.ppm --smooth=yes", 2, "--smooth takes no value"},
    {"gridwave path room.ppm --strategy fastest", 2, "unknown strategy 'fastest'"},
    {"gridwave path room.ppm --moves knight", 2, "unknown move rule 'knight'"},
    {"gridwave path room.ppm --device tpu", 2, "'tpu'"},
    {"gridwave path room.ppm --from 1", 2, "X,Y"},
    {"gridwave path room.ppm --from 1,2,3", 2, "'1,2,3'"},
    {"gridwave path room.ppm --from 1.5,2", 2, "'1.5,2'"},
    {"gridwave path room.ppm --from 4294967296,0", 2, "'4294967296,0'"},
    {"gridwave path room.ppm --from 0,0 --from 1,1", 2, "twice"},
    {"gridwave path room.ppm --from -1,0", 2, "start -1,0 is outside"},
    {"gridwave path room.ppm --to 0,0 --to 5,0", 2, "goal 5,0 is outside"},
    {"gridwave path room.ppm --max-cost nan", 2, "--max-cost"},
    {"gridwave path room.ppm --max-cost -1", 2, "--max-cost"},
    {"gridwave path room.ppm --max-cost 1,5", 2, "--max-cost"},
    {"gridwave path room.ppm --agent-size 0", 2, "--agent-size"},
    {"gridwave path room.ppm --threads 2x", 2, "--threads"},
    {"gridwave path room.ppm --weights 4", 2, "dots are not read under --weights"},
    {"gridwave field room.ppm --legend fff=1", 2, "dots are not read under --weights"},
    {"gridwave info room.ppm --threshold ''", 2, "--threshold"},
    {"gridwave info room.ppm --weights 256", 2, "from 1 to 255"},
    {"gridwave info room.ppm --weights 5 --threshold 9", 2, "only one of"},
    {"gridwave info room.ppm --legend '#fff=1,#12345=2'", 2, "not '#12345=2'"},
    {"gridwave info room.ppm --legend '#fff=1,#ffffff=2'", 2, "two weights"},
    {"gridwave info missing.png", 2, "missing.png"},
    {"gridwave info 'two\nlines.png'", 2, "lines.png"},
    {": >empty.png; gridwave info empty.png", 2, "empty"},
    {"gridwave info open:16385", 2, "16384"},
    {"gridwave path terrain:8 --strategy corners-cpu", 2, "corners-cpu"},

    {"gridwave path room.ppm -o out.jpg", 2, "must end in .png"},
    {"gridwave path room.ppm -o no/out.png", 2, "no/out.png"},
    {"ln -s /dev/full full.png; gridwave path room.ppm -o full.png", 2, "No space"},
    {"ln -s /dev/full full.csv; gridwave field room.ppm -o full.csv", 2, "No space"},
    {"gridwave path room.ppm >/dev/full", 2, "No space"},
    {"gridwave path maze:255 --json >/dev/full", 2, "No space"},
    {"gridwave field open:99 -o - >/dev/full", 2, "No space"},
    {"yes 0 0 1 1 | gridwave batch room.ppm - >/dev/full", 2, "No space"},
    {"gridwave --help >/dev/full", 2, "standard output"},

    {WITHOUT_GPU "path room.ppm --device gpu", 3, "GPU"},
    {WITHOUT_GPU "path room.ppm --device 0", 3, "GPU"},
    {WITHOUT_GPU "path room.ppm --strategy tiles", 3, "GPU"},
    {WITHOUT_GPU "path open:513", 0, "(no GPU: "},
    {WITHOUT_GPU "strategies", 0, "No GPU: "},
    {WITHOUT_GPU "info room.ppm --device gpu", 0, "regions"},
    {WITHOUT_GPU "path open:512", 0, " ms\n"}, // No GPU was looked for.
};

START_TEST(examples_behave) {
    check_example(&examples[_i]);
}
END_TEST

static const char *const writers[] = {"path terrain:64 -o old.png", "field terrain:64 -o old.png",
                                      "field terrain:64 -o old.csv",
                                      "convert terrain:256 -o old.png"};

START_TEST(a_failed_write_keeps_the_old_file) {
    write_text("old.png", "old");
    write_text("old.csv", "old");
    const shell_result result = run("ulimit -f 2; gridwave %s", writers[_i]);
    ck_assert_int_eq(result.code, 2);
    // Windows has no such limit, and so no words for it.
    expect_words(result.err, getenv("GRIDWAVE_UNDER_WINE") ? "cannot write old." : "too large");
    ck_assert_str_eq(run("cat old.png old.csv; ls -A | grep -v -e ppm -e old").out,
                     "oldold.err\n.out\n");
}
END_TEST

START_TEST(the_map_is_never_overwritten) {
    run("gridwave convert maze:9 -o maze.png && cp maze.png copy.png");
    check_example(
        &(example){"gridwave path maze.png --from 0,0 --to 8,8 -o ./maze.png", 2, "it is the map"});
    ck_assert_int_eq(run("cmp maze.png copy.png").code, 0);
}
END_TEST

// With a GPU, this runs the GPU's strategies too.
START_TEST(each_listed_strategy_runs_as_named_or_exits_3) {
    json_t *list = json_incref(json_object_get(run_json(0, "gridwave strategies"), "strategies"));
    ck_assert_uint_ge(json_array_size(list), 10);
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *strategy = json_array_get(list, i);
        const char *name = text_of(strategy, "name");
        ck_assert_str_ne(text_of(strategy, "summary"), "");
        if (json_is_false(json_object_get(strategy, "available"))) {
            const char *required = getenv("GRIDWAVE_REQUIRE_GPU");
            ck_assert_msg(!required || strcmp(required, "1") != 0, "%s is unavailable", name);
            ck_assert_int_eq(run("gridwave path room.ppm --strategy %s", name).code, 3);
            continue;
        }
        json_t *path = run_json(0, "gridwave path scatter:32 --strategy %s", name);
        ck_assert_double_eq_tol(number_of(path, "cost"), 50.2843, 1e-4);
        ck_assert_int_eq(strcmp(text_of(path, "strategy"), name) == 0, strcmp(name, "auto") != 0);
    }
    json_decref(list);
}
END_TEST

void add_usage_tests(Suite *suite) {
    TCase *tests = add_case(suite, "usage");
    tcase_add_loop_test(tests, examples_behave, 0, COUNT_OF(examples));
    tcase_add_loop_test(tests, a_failed_write_keeps_the_old_file, 0, COUNT_OF(writers));
    tcase_add_test(tests, the_map_is_never_overwritten);
    tcase_add_test(tests, each_listed_strategy_runs_as_named_or_exits_3);
}
