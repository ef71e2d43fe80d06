// gridwave batch: its CSV, its checks, and streaming.
#include "shell.h"

#include <stdlib.h>
#include <sys/resource.h>

#define HEADER "from_x,from_y,to_x,to_y,outcome,cost"
#define SCENARIO_ROW "0\troom.map\t5\t3\t0\t0\t"

static const example examples[] = {
    {"echo 0 0 0 2 | gridwave batch room.ppm -", 0, HEADER "\n0,0,0,2,found,2.000000\n"},
    {"echo 0 0 0 2 | gridwave batch room.ppm - --prepare", 0, "\n0,0,0,2,found,2.000000\n"},
    {"echo 0 0 4 0 | gridwave batch split.ppm -", 0, "\n0,0,4,0,no-path,\n"},
    {"echo 2 0 0 0 | gridwave batch split.ppm - --paths", 0, "\n2,0,0,0,start-blocked,,\n"},
    {"echo 0 0 0 2 | gridwave batch room.ppm - --paths", 0,
     HEADER ",path\n0,0,0,2,found,2.000000,0 0;0 1;0 2\n"},
    {"echo 0 0 4 3 | gridwave batch open:9 - --paths --smooth", 0, ",5.000000,0 0;4 3\n"},
    {"echo 0 0 4 3 | gridwave batch open:9 - --smooth", 0, HEADER "\n0,0,4,3,found,5.000000\n"},
    {"echo 0 0 4 0 | gridwave batch split.ppm - --partial", 0, ",partial,1.000000\n"},
    {"echo 0 0 0 2 | gridwave batch room.ppm - --max-cost 1", 0, ",no-path,\n"},
    {"echo 0 0 0 2 | gridwave batch room.ppm - --paths | gridwave batch room.ppm -", 0,
     "\n0,0,0,2,found,2.000000\n"},
    {"gridwave batch room.ppm missing.txt", 2, "missing.txt"},
    {"gridwave batch room.ppm -", 2, "standard input"},
};

START_TEST(examples_behave) {
    check_example(&examples[_i]);
}
END_TEST

static const struct {
    const char *row, *options;
    int mismatches;
} listings[] = {{"4\t0\t6.83", "", 0},
                {"4\t0\t6.84", "", 1},
                {"4\t0\t6.81", "", 1},
                {"4\t0\t0", "", 1},
                {"2\t0\t0", "", 0},
                {"2\t0\t2", "", 1},
                {"2\t0\t0", "--partial", 0},
                {"4\t0\t6.83", "--moves four", 1},
                {"4\t0\t6.83", "--smooth", 0},
                {"4\t0\t5", "--smooth", 1},
                {"4\t0\t6.83", "--max-cost 5", 0},
                {"4\t0\t4", "--max-cost 5", 1}};

START_TEST(listed_costs_are_checked) {
    run("echo 'version 1\n" SCENARIO_ROW "%s' >room.scen", listings[_i].row);
    const int mismatches = listings[_i].mismatches;
    json_t *totals =
        run_json(mismatches, "gridwave batch room.ppm room.scen %s", listings[_i].options);
    ck_assert_double_eq(number_of(totals, "queries"), 1);
    ck_assert_double_eq(number_of(totals, "mismatches"), mismatches);
    if (mismatches)
        expect_words(run("gridwave batch room.ppm room.scen %s", listings[_i].options).err,
                     strstr(listings[_i].options, "--moves") ? "differ, first on line 2"
                                                             : "room.scen: line 2: mismatch");
}
END_TEST

START_TEST(a_row_outside_the_map_spoils_no_other) {
    write_text("rows.txt", "0 0 1 0\n0 0 5 0\n0 0 0 1\n");
    const shell_result result = run("gridwave batch room.ppm rows.txt");
    ck_assert_int_eq(result.code, 2);
    ck_assert_str_eq(result.out,
                     HEADER "\n0,0,1,0,found,1.000000\n0,0,5,0,error,\n0,0,0,1,found,1.000000\n");
    expect_words(result.err, "rows.txt: line 2: 0,0 to 5,0 is outside the map");
    json_t *totals = run_json(2, "gridwave batch room.ppm rows.txt");
    ck_assert(number_of(totals, "found") == 2 && number_of(totals, "errors") == 1);
}
END_TEST

START_TEST(a_bad_line_stops_the_batch_after_the_rows_before_it) {
    write_text("rows.txt", "0 0 1 0\n0 0 oops\n0 0 0 1\n");
    const shell_result result = run("gridwave batch room.ppm rows.txt");
    ck_assert_int_eq(result.code, 2);
    ck_assert_str_eq(result.out, HEADER "\n0,0,1,0,found,1.000000\n");
    expect_words(result.err, "rows.txt");
}
END_TEST

START_TEST(rows_keep_their_order_across_chunks) {
    run("seq 0 9999 | awk '{ print 0, 0, $1 %% 61, 0 }' >rows.txt");
    const shell_result result =
        run("gridwave batch open:64 rows.txt --paths | awk -F, 'NR > 1 && $6 == (NR - 2) %% 61 "
            "&& split($7, cells, \";\") == $6 + 1 { right++ } END { print right, NR }'");
    ck_assert_str_eq(result.out, "10000 10001\n");
}
END_TEST

// The peak of all the commands that this test has run so far, in kilobytes.
static long peak_memory_for(int queries) {
    json_t *totals =
        run_json(0, "yes 0 0 0 0 | head -n %d | gridwave batch room.ppm - --device cpu", queries);
    ck_assert_double_eq(number_of(totals, "found"), queries);
    struct rusage usage;
    ck_assert_int_eq(getrusage(RUSAGE_CHILDREN, &usage), 0);
    return usage.ru_maxrss;
}

START_TEST(memory_does_not_grow_with_the_input) {
    setenv("ASAN_OPTIONS", "quarantine_size_mb=1", 1); // Or freed blocks would be counted.
    // Chunks grow at a pace that depends on the machine, and the largest takes under 24 MB.
    const long few = peak_memory_for(1000000);
    ck_assert_int_lt(peak_memory_for(4000000), few + 24576); // The extra pairs alone take 48 MB.
}
END_TEST

void add_batch_tests(Suite *suite) {
    TCase *tests = add_case(suite, "batch");
    tcase_add_loop_test(tests, examples_behave, 0, COUNT_OF(examples));
    tcase_add_loop_test(tests, listed_costs_are_checked, 0, COUNT_OF(listings));
    tcase_add_test(tests, a_row_outside_the_map_spoils_no_other);
    tcase_add_test(tests, a_bad_line_stops_the_batch_after_the_rows_before_it);
    tcase_add_test(tests, rows_keep_their_order_across_chunks);
    tcase_add_test(tests, memory_does_not_grow_with_the_input);
}
