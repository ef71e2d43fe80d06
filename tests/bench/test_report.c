// The CSV file, and the table and charts that are made from one.
#include "bench_tests.h"

#include "bench/report/csv.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const awkward_names[] = {"a,b \"c\"", "=1+1", "'quoted'", "é `touch ran` @x $1",
                                            "'; system 'touch ran"};

static void save_rows(const char *file, const char *name) {
    FILE *stream = fopen(file, "w");
    ck_assert_ptr_nonnull(stream);
    print_csv_header(stream);
    for (int size = 32; size <= 64; size *= 2) {
        row line = blank_row();
        set_text(line.suite, "sizes");
        set_text(line.map, "%s", name);
        set_text(line.strategy, "%s", name);
        set_text(line.cpu, "%s", name);
        line.size = size;
        line.median_ms = 0.125;
        print_csv_row(stream, &line);
    }
    fclose(stream);
}

START_TEST(reads_back_what_it_wrote) {
    save_rows("run.csv", awkward_names[_i]);
    ck_assert_ptr_null(strstr(read_file("run.csv"), ",="));
    ck_assert_ptr_null(strstr(read_file("run.csv"), "\"="));
    row_list rows = {0};
    ck_assert_int_eq(read_csv("run.csv", &rows), 0);
    ck_assert_uint_eq(rows.count, 2);
    ck_assert_str_eq(rows.items[1].map, awkward_names[_i]);
    ck_assert(rows.items[1].size == 64 && rows.items[1].median_ms == 0.125);
    ck_assert(isnan(rows.items[1].speed_up));
    free(rows.items);
}

START_TEST(draws_names_as_text) {
    if (run_shell("command -v gnuplot") != 0) {
        puts("SKIP: charts need gnuplot");
        return;
    }
    save_rows("|it's 1.csv", awkward_names[_i]);
    ck_assert_int_eq(run_shell("bench --from-csv \"|it's 1.csv\""), 0);
    ck_assert_mem_eq(read_file("|it's 1-sizes.png"), "\x89PNG", 4);
    ck_assert_int_ne(access("ran", F_OK), 0);
}

// Versions 5 and 6 of gnuplot agree only on an octal escape of three digits with no digit after it.
START_TEST(writes_escapes_that_every_gnuplot_reads) {
    save_rows("run.csv", "map 1");
    write_file("gnuplot", "#!/bin/sh\ncat >script; exit 1\n");
    ck_assert_int_eq(run_shell("chmod +x gnuplot; PATH=$PWD:$PATH; bench --from-csv run.csv"), 2);
    expect_in("script", "map\\040\\061");
    ck_assert_int_eq(run_shell("grep -E '\\\\[0-9]{4}' script"), 1);
}

// As a spreadsheet might save it, with columns moved, dropped and added.
static const char edited_run[] = "\xEF\xBB\xBFmap,size,seed,mine,suite,strategy,status,median_ms,"
                                 "over_best,answered_by\r\n"
                                 "maze,32,0,x,sizes,sequential,ok,1,,\r\n"
                                 "maze,32,0,x,sizes,tiles,ok,0.5,,\r\n"
                                 "maze,32,0,x,sizes,streams,ok,9,,\r\n"
                                 "\r\n"
                                 "maze,64,0,x,sizes,sequential,ok,2,,\r\n"
                                 "maze,64,0,x,sizes,tiles,ok,3,,\r\n"
                                 "maze,64,0,x,sizes,auto,ok,3.2,1.6,tiles\r\n"
                                 "maze,128,0,x,sizes,sequential,ok,4,,\r\n"
                                 "maze,128,0,x,sizes,tiles,ok,3.5,,\r\n"
                                 "maze,128,0,x,sizes,streams,over limit,,,\r\n"
                                 "maze,128,0,x,\"sizes\",auto,ok,3.6,1.03,tiles";

START_TEST(sums_up_a_saved_run) {
    write_file("run.csv", edited_run);
    ck_assert_int_eq(run_shell("bench --from-csv run.csv --no-charts | tr -s ' '"), 0);
    expect_in("out", "\n tiles 500 µs");
    expect_in("out", "\n streams over limit\n");
    expect_in("out", "\n tiles 128\n streams never\n");
    expect_in("out", "in 1 of 2 rows\n maze:64");
}

START_TEST(sets_the_gpu_against_the_best_of_the_cpu) {
    write_file("run.csv", "suite,map,size,seed,strategy,status,median_ms,cold_ms\n"
                          "sizes,terrain,32,0,sequential,ok,4,5\n"
                          "sizes,terrain,32,0,tiles-cpu,ok,1,2\n"
                          "sizes,terrain,32,0,tiles,ok,2,3\n"
                          "sizes,terrain,64,0,sequential,ok,16,17\n"
                          "sizes,terrain,64,0,tiles-cpu,ok,4,5\n"
                          "sizes,terrain,64,0,tiles,ok,3,6\n");
    ck_assert_int_eq(run_shell("bench --from-csv run.csv --no-charts | tr -s ' '"), 0);
    expect_in("out", "sequential, warm or prepared\n terrain\n tiles-cpu 32\n tiles 32\n");
    expect_in("out", "CPU strategy, warm or prepared\n terrain\n tiles 64\n");
    expect_in("out", "CPU strategy, cold\n terrain\n tiles never\n");
}

START_TEST(says_when_gnuplot_is_missing) {
    write_file("run.csv", edited_run);
    ck_assert_int_eq(run_shell("PATH=/none; bench --from-csv run.csv"), 2);
    expect_in("err", "install gnuplot");
    ck_assert_int_eq(run_shell("PATH=/none; bench --suite sizes --size 8,16 --runs 1"), 0);
    expect_in("err", "install gnuplot");
}

static const char *const bad_files[][2] = {
    {"", "has no rows"},
    {"from_x,from_y\n1,2\n", "with the columns suite, strategy and median_ms"},
    {"suite,strategy,median_ms\nsizes,tiles,fast\n", "run.csv: line 2: median_ms"},
    {"suite,strategy,median_ms\nsizes,tiles,1\nsizes,til", "run.csv: line 3:"},
    {"suite,strategy,median_ms\nsizes,\"tiles,1\n", "run.csv: line 2:"},
};

START_TEST(refuses_a_bad_file) {
    write_file("run.csv", bad_files[_i][0]);
    ck_assert_int_eq(run_shell("bench --from-csv run.csv"), 2);
    expect_in("err", bad_files[_i][1]);
}

void add_report_tests(Suite *suite) {
    TCase *tests = add_case(suite, "report");
    tcase_add_loop_test(tests, reads_back_what_it_wrote, 0, COUNT_OF(awkward_names));
    tcase_add_loop_test(tests, draws_names_as_text, 0, COUNT_OF(awkward_names));
    tcase_add_test(tests, writes_escapes_that_every_gnuplot_reads);
    tcase_add_test(tests, sums_up_a_saved_run);
    tcase_add_test(tests, sets_the_gpu_against_the_best_of_the_cpu);
    tcase_add_test(tests, says_when_gnuplot_is_missing);
    tcase_add_loop_test(tests, refuses_a_bad_file, 0, COUNT_OF(bad_files));
}
