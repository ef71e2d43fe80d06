#include "fixtures.h"

#include <locale.h>
#include <math.h>

enum { CAPACITY = 8 };

typedef struct rows {
    gw_pair pairs[CAPACITY];
    double costs[CAPACITY];
    uint64_t lines[CAPACITY];
    size_t count;
    gw_status end; // The status of the read that gave no more.
} rows;

static rows read_rows(const char *file) {
    gw_scenario *scenario = NULL;
    OK(gw_scenario_open(NULL, file, 20, 10, &scenario));
    rows found = {0};
    gw_scenario_read(scenario, found.pairs, found.costs, found.lines, CAPACITY, &found.count);
    gw_pair pair;
    size_t more = 0;
    found.end = gw_scenario_read(scenario, &pair, NULL, NULL, 1, &more);
    ck_assert_uint_eq(more, 0);
    gw_scenario_free(scenario);
    return found;
}

static rows read_text(const char *content) {
    write_file("queries", text(content));
    return read_rows("queries");
}

static void expect_two_queries(const rows *found) {
    static const gw_pair expected[] = {{{1, 2}, {3, 4}}, {{5, 6}, {7, 8}}};
    OK(found->end);
    ck_assert_uint_eq(found->count, 2);
    ck_assert_int_eq(memcmp(found->pairs, expected, sizeof expected), 0);
}

static const char *const lists[] = {
    "1 2 3 4\n5 6 7 8\n",
    "1,2,3,4\r\n5,6,7,8",
    "\357\273\2771;2;3;4;;\r;;;;;\r5; 6; 7; 8 \r",
    "\n1\t2\t3\t4\t\n\n\n  5   6 \t 7   8\n\n",
    "\"1\",\"2\",\"3\",\"4\"\n'5','6','7','8'\n",
    "\"1,2,3,4\"\n5,6 7,8\n",
    "1.0,+2,03,4.000000000000000000e+00\n# Next\n#9,9,9,9\n5,6,7,8\n",
    "Queries for level 3\nSaved 2026-01-02, 10:00\nsep=,\n\na,b,c,d\n1,2,3,4\n5,6,7,8\n",
    "from_x,from_y,to_x,to_y,outcome,cost,path\n1,2,3,4,found,2.8,1 2;3 4\n5,6,7,8,no-path,,\n",
    "to_y,to_x,from_y,from_x\n4,3,2,1\n8,7,6,5\n",
    ",note,From X,FROM_Y,\"to x\",To-Y\n0,\"a, \"\"b\"\"\",1,2,3,4\n1,,5,6,7,8\n",
    "id\tnote\tStart X (px)\tStart Y (px)\tGoal X\tGoal Y\n9\tan ox\t1\t2\t3\t4\n\t\t5\t6\t7\t8\n",
    "\tfrom_x\tfrom_y\tto_x\tto_y\n0\t1\t2\t3\t4\n1\t5\t6\t7\t8\n",
    "cost;sx;sy;gx;gy\n2,5;1;2;3;4\n3,5;5;6;7,0;8\n",
    "start_row,start_col,goal_row,goal_col\n2,1,4,3\n#Next\n6,5,8,7\n",
    "r1,c1,r2,c2\n2,1,4,3\n6,5,8,7\n",
    "Row 0;Column 0;Row 1;Column 1\n2;1;4;3\n6;5;8;7\n",
    "destination_x,destination_y,origin_x,origin_y\n3,4,1,2\n7,8,5,6\n",
    "sx,from_x,from_y,to_x,to_y,tx\n9,1,2,3,4,9\n9,5,6,7,8,9\n",
    "ax,ay,bx,by\n1,2,3,4\n5,6,7,8\n",
    "V1 V2 V3 V4\n1 2 3 4\n5 6 7 8\n",
    "Ann,Bo,Cy,Di\nsx,sy,gx,gy\n1,2,3,4\n5,6,7,8\n",
    "# x0 x1 y0 y1\n1 3 2 4\n5 7 6 8\n",
    "x1,y1,x2,y2\n1 2 3 4\n\xEF\xBB\xBFx2,y2,x1,y1\n7,8,5,6\n"};

START_TEST(every_list_gives_the_same_queries) {
    const rows found = read_text(lists[_i]);
    expect_two_queries(&found);
    ck_assert(isnan(found.costs[0]) && isnan(found.costs[1]));
}
END_TEST

static const char *const scenarios[] = {
    "version 1\n0\ta.map\t20\t10\t1\t2\t3\t4\t2.82843\n0\ta.map\t20\t10\t5\t6\t7\t8\t0\n",
    "\xEF\xBB\xBFVersion 1.0 \r\n\r\n0 a.map 20 10 1 2 3 4 2.82843 \r\n0 a.map 20 10 5 6 7 8 0.00",
    "version 1\n0 my caf\xC3\xA9 2, b.map 20 10 1 2 3 4 2,82843\nversion 1\n0 b 20 10 5 6 7 8 0\n",
    "version 1,,,,,,,,\n0,a.map,20,10,1,2,3,4,2.82843\n0,a.map,20,10,5,6,7,8,0\n",
    "0\ta.map\t20\t10\t1\t2\t3\t4\t282843e-5\n0\ta.map\t20\t10\t5\t6\t7\t8\t0\n"};

START_TEST(every_scenario_gives_the_same_costs) {
    const rows found = read_text(scenarios[_i]);
    expect_two_queries(&found);
    ck_assert_double_eq(found.costs[0], 2.82843);
    ck_assert_double_infinite(found.costs[1]);
}
END_TEST

// Few systems have a locale with decimal commas installed, so this one makes its own.
START_TEST(the_locale_changes_nothing) {
#ifdef _WIN32
    ck_assert_ptr_nonnull(setlocale(LC_NUMERIC, "German"));
#else
    write_file("commas.def", text("LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\n"
                                  "grouping 3\nEND LC_NUMERIC\n"));
    // NOLINTNEXTLINE(bugprone-command-processor,cert-env33-c): a fixed command.
    const int made = system("localedef -c -i ./commas.def ./commas >/dev/null 2>&1");
    if (made < 0 || setenv("LOCPATH", ".", 1) != 0 || !setlocale(LC_NUMERIC, "commas")) {
        puts("SKIP reading under another locale: localedef could not make one");
        return;
    }
#endif
    ck_assert_str_eq(localeconv()->decimal_point, ",");
    ck_assert_double_eq(read_text(scenarios[0]).costs[0], 2.82843);
    setlocale(LC_NUMERIC, "C");
}
END_TEST

START_TEST(points_outside_the_map_are_passed_on) {
    const rows found = read_text("version 1\n\n0 a 20 10 -1 2 30 4 5\n0 a 20 10 1 1 1 1 0\n");
    OK(found.end);
    expect_point(found.pairs[0].start, -1, 2);
    expect_point(found.pairs[0].goal, 30, 4);
    ck_assert(found.lines[0] == 3 && found.lines[1] == 4 && found.costs[1] == 0);
}
END_TEST

static const struct {
    const char *file;
    size_t good;
    const char *message;
} faults[] = {
    {"1,2,3,4\n5,6,7\n1,2,3,4\n", 1, "queries: line 2: expected 4 fields"},
    {"1,2,3,4\r\n\r\nlunch\r\n1,2,3,4\r\n", 1, "line 3: expected 4 fields"},
    {"1,2,3,4\n#N/A,2,3,4\n", 1, "line 2: from_x must be a whole number, not \"#N/A\""},
    {"1,2,3,4\n1,,3,4\n", 1, "line 2: from_y must be"},
    {"1,2,3\n1,2,3,4\n", 0, "line 1: expected 4 fields"},
    {"l,2,3,4\n1,2,3,4\n", 0, "line 1: from_x must be"},
    {"0,1,2,3,4\n", 0, "has 5"},
    {"1 2 3 4.5\n", 0, "to_y must be a whole number"},
    {"1 2 3 1.000\n", 0, "to_y must be a whole number"},
    {"1 2 3 4294967300\n", 0, "beyond any map"},
    {"from_x,from_y,to_x,to_y\nnone\n", 0, "line 2: expected 4 fields"},
    {"from_x,from_y,to_x\n1,2,3\n", 0, "line 1: the header has no column to_y"},
    {"from_x,from_y,to_x,to_y,to_y\n", 0, "two columns for to_y"},
    {"row,col,row,col\n1,2,3,4\n", 0, "line 1: the header's columns are not in the order"},
    {"goal_i,goal_j,start_i,start_j\n1,2,3,4\n", 0, "line 1: the header does not say"},
    {"Title\n# i1 j1 i2 j2\n1 2 3 4\n", 0, "line 2: the header does not say"},
    {"ziel_x;ziel_y;anfang_x;anfang_y\n1;2;3;4\n", 0, "name the columns from_x"},
    {"bx,by,ax,ay\n1,2,3,4\n", 0, "name the columns from_x"},
    {"cat_x dog_x cat_y dog_y\n1 2 3 4\n", 0, "not in the order"},
    {"n,from_x,from_y,to_x,to_y\n1,5,1,2,3,4\n", 0, "line 2: expected 5 fields"},
    {"from_x,from_y,to_x,to_y,n\n1,2,3,4,\"a\n", 0, "line 2: a quote is not closed"},
    {"Dear reader,\nhello.\n", 0, "no query"},
    {"type octile\nheight 1\n", 0, "this is a map"},
    {"version 1\n0 a 10 20 1 2 3 4 5\n", 0, "line 2: the scenario is for a 10x20 map"},
    {"version 1\n0 a 20 10 1 2 3 4 5\n0 a 20 10 1 2 3", 1, "line 3: expected a bucket"},
    {"version 1\n0 a 20 10 1 2 3 4 -1\n", 0, "line 2: the cost must be"}};

START_TEST(a_bad_line_fails_after_the_good_ones) {
    const rows found = read_text(faults[_i].file);
    ck_assert_uint_eq(found.count, faults[_i].good);
    expect_failure(found.end, GW_BAD_FILE, faults[_i].message);
}
END_TEST

START_TEST(a_long_path_column_is_passed_over) {
    FILE *file = fopen("queries", "w");
    ck_assert_ptr_nonnull(file);
    fputs("from_x,from_y,to_x,to_y,path\n1,2,3,4,\"", file);
    for (int i = 0; i < 100000; i++)
        fputs("1,2 ", file);
    fputs("\"\n5,6,7,8,\n", file);
    fclose(file);
    ck_assert_ptr_nonnull(freopen("queries", "r", stdin));
    const rows found = read_rows("-");
    expect_two_queries(&found);
    ck_assert_uint_eq(found.lines[1], 3);
}
END_TEST

START_TEST(progress_follows_the_bytes) {
    write_file("queries", text("1 2 3 4\n5 6 7 8\n"));
    gw_scenario *scenario = NULL;
    OK(gw_scenario_open(NULL, "queries", 20, 10, &scenario));
    for (int read = 0; read <= 2; read++) {
        ck_assert_double_eq(gw_scenario_progress(scenario), read / 2.0);
        gw_pair pair;
        size_t count = 0;
        OK(gw_scenario_read(scenario, &pair, NULL, NULL, 1, &count));
    }
    gw_scenario_free(scenario);
}
END_TEST

START_TEST(missing_empty_and_binary_files_are_refused) {
    gw_scenario *scenario = NULL;
    expect_failure(gw_scenario_open(NULL, "absent", 1, 1, &scenario), GW_BAD_FILE, "absent: No");
    expect_failure(gw_scenario_open(NULL, "/dev/null", 1, 1, &scenario), GW_BAD_FILE, "empty");
    expect_failure(gw_scenario_open(NULL, "", 1, 1, &scenario), GW_BAD_FILE, "name");
    expect_failure(read_rows("/dev/zero").end, GW_BAD_FILE, "line 1: this is binary data");
}
END_TEST

void add_scenario_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_list_gives_the_same_queries, 0, COUNT(lists));
    tcase_add_loop_test(tests, every_scenario_gives_the_same_costs, 0, COUNT(scenarios));
    tcase_add_test(tests, the_locale_changes_nothing);
    tcase_add_test(tests, points_outside_the_map_are_passed_on);
    tcase_add_loop_test(tests, a_bad_line_fails_after_the_good_ones, 0, COUNT(faults));
    tcase_add_test(tests, a_long_path_column_is_passed_over);
    tcase_add_test(tests, progress_follows_the_bytes);
    tcase_add_test(tests, missing_empty_and_binary_files_are_refused);
}
