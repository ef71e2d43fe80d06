// The program as its users run it, on the CPU.
#include "bench_tests.h"

#include "bench/report/csv.h"

#include <math.h>
#include <string.h>

static row_list rows;

static void write_room(void) {
    write_file("room.map", "type octile\nheight 3\nwidth 4\nmap\n.@..\n.@..\n....\n");
    write_file("room.map.scen", "version 1\n"
                                "0\troom.map\t4\t3\t0\t0\t0\t2\t2\n"
                                "1\troom.map\t4\t3\t0\t0\t3\t0\t6.41421\n");
}

static void run_and_read(const char *command, int code) {
    const int ended = run_shell(command);
    ck_assert_msg(ended == code, "exit %d: %.900s", ended, read_file("err"));
    ck_assert_int_eq(read_csv("gridwave-bench.csv", &rows), 0);
}

// The last row of its kind.
static const row *find(const char *suite, const char *measure, const char *strategy) {
    for (size_t i = rows.count; i-- > 0;)
        if (same_text(rows.items[i].suite, suite) && same_text(rows.items[i].measure, measure) &&
            same_text(rows.items[i].strategy, strategy))
            return &rows.items[i];
    ck_abort_msg("no row for %s, %s, %s", suite, measure, strategy);
    return NULL;
}

START_TEST(times_the_cpu_and_says_what_it_skipped) {
    run_and_read("bench --size 64,32 --runs 3 --no-charts", 0);
    expect_in("err", "skipped tiles");
    expect_in("err", "skipped the dispatch suite");
    expect_in("err", "skipped corners-cpu on terrain");
    expect_in("out", "maze:64");
    size_t terrain_rows = 0;
    for (const row *line = rows.items; line < rows.items + rows.count; line++) {
        ck_assert(is_ok(line) && line->runs == 3 && line->mismatches == 0 && line->speed_up > 0);
        ck_assert(line->lowest_ms <= line->median_ms && line->median_ms <= line->highest_ms);
        ck_assert(*line->cpu && *line->commit && !*line->gpu);
        ck_assert(!*line->answered_by || line->cold_ms > 0);
        const row *corners = find_row(&rows, line, "corners-cpu");
        ck_assert(!corners || !same_text(line->strategy, AUTOMATIC) ||
                  line->prepare_ms >= corners->prepare_ms);
        if (same_text(line->map, "terrain") && line->size == 64) {
            ck_assert_double_eq_tol(line->cost, 680.2519, 1e-3);
            terrain_rows += same_text(line->suite, "sizes");
        }
    }
    ck_assert_uint_eq(terrain_rows, 4); // With tiles-cpu, auto and heap-astar.
    for (const row *line = rows.items; line < rows.items + rows.count; line++)
        ck_assert(!same_text(line->map, "terrain") || !(line->index_bytes > 0)); // No landmarks.
#ifdef BENCH_LIBTCOD
    ck_assert(find("peers", "one path", "libtcod")->median_ms > 0);
#else
    expect_in("err", "without libtcod");
#endif
}

static const char *const rules[] = {"", "--moves four", "--moves one-corner",
                                    "--moves all --agent-size 2"};

START_TEST(runs_every_suite) {
    row_text command;
    set_text(command, "bench --suite all --size 40 --queries 120 --runs 2 --no-charts *.scen %s",
             rules[_i]);
    run_and_read(command, 0);
    ck_assert(find("sizes", "random queries", "heap-astar")->queries == 120);
    ck_assert(find("scenarios", "check", "auto")->queries == 2);
    ck_assert(find("batches", "waypoints, 100", "sequential")->per_second > 0);
    ck_assert(find("batches", "random pairs", "auto")->queries == 120);
    ck_assert(find("fields", "field", "sequential")->device_ms > 0);
    ck_assert(find("game", "edit and 120 paths", "auto")->p99_ms > 0);
    ck_assert(find("scale", "path", "sequential")->host_bytes > 0);
    ck_assert(find("crowds", "twenty each way, four", "auto")->steps < 100);
    ck_assert(find("crowds", "a new goal on each arrival, four moves", "tables")->queries == 120);
    ck_assert(find("crowds", "eight goals, and an edit every step", "auto")->runs == 2);
    if (_i == 0) {
        ck_assert_double_eq_tol(find("scenarios", "last query", "auto")->cost, 6.41421, 1e-5);
        ck_assert(find("batches", "one core", "corners-cpu")->median_ms > 0);
        ck_assert(find("game", "submit", "auto")->runs == 2);
        ck_assert(find("game", "added by an edit", "auto")->runs == 2);
        ck_assert(find("game", "a tick of the colony game, four threads", "auto")->runs == 2);
        ck_assert(find("game", "an order's field, four threads", "auto")->runs == 8);
        ck_assert(find("game", "preparing, one core", "auto")->index_bytes > 0);
    }
}

START_TEST(measures_weighted_maps_with_and_without_landmarks) {
    run_and_read("bench --suite weighted --size 96 rooms:100 --queries 40 --runs 8 --threads 4", 0);
    expect_in("err", "skipped the weighted suite's GPU rows");
    for (const row *line = rows.items; line < rows.items + rows.count; line++) {
        ck_assert(is_ok(line) && line->runs == 8 && line->mismatches == 0);
        ck_assert(line->speed_up > 0 || strstr(line->measure, "edit") ||
                  strstr(line->measure, "last weights"));
    }
    const row *plain = find("weighted", "random queries, one core, warm, no index", "tiles-cpu");
    const row *prepared = find("weighted", "random queries, one core, prepared", "tiles-cpu");
    ck_assert(same_text(plain->map, "rooms:100") && plain->queries == 40);
    ck_assert(isnan(plain->index_bytes) && prepared->index_bytes > 0);
    ck_assert_double_eq_tol(plain->cost, prepared->cost, 1e-3);
    ck_assert(
        find("weighted", "batch with waypoints, all threads, prepared", "tiles-cpu")->per_second >
        0);
    ck_assert(find("weighted", "field of directions, all threads, warm, no index", "tiles-cpu")
                  ->median_ms > 0);
    ck_assert(
        find("weighted", "bytes to first path, four, one core, cold map", "sequential")->first_ms >
        0);
    const row *edited = find("weighted", "an edit and queries, one core, prepared", "tiles-cpu");
    ck_assert(same_text(edited->map, "terrain") && strstr(edited->note, "over 8 edits; raise"));
    expect_in("out", "the time prepared afresh");
}

START_TEST(measures_a_scenario_prepared_and_edited) {
    run_and_read("bench --suite hard --runs 4 --no-charts *.scen", 0);
    expect_in("err", "skipped the hard suite's GPU rows");
    ck_assert_uint_eq(rows.count, 4);
    for (const row *line = rows.items; line < rows.items + rows.count; line++)
        ck_assert(is_ok(line) && line->runs == 4 && line->mismatches == 0);
    ck_assert(find("hard", "one core, prepared", "corners-cpu")->index_bytes > 0);
    ck_assert(find("hard", "one core, smoothed, prepared", "corners-cpu")->cost <=
              find("hard", "one core, prepared", "corners-cpu")->cost);
    ck_assert(strstr(find("hard", "an edit and queries, one core", "auto")->note, "all 4 edits"));
}

START_TEST(compares_each_case_with_its_plain_one) {
    write_file("slopes.csv", "0.5,1.25,0,2\n3.5,0.75,1,8\n");
    run_and_read("bench --suite cliffs --size 64 --queries 40 --runs 2 slopes.csv", 0);
    for (const row *line = rows.items; line < rows.items + rows.count; line++) {
        ck_assert(is_ok(line) && line->runs == 2 && line->mismatches == 0);
        ck_assert(line->over_plain > 0 || same_text(line->strategy, "heap-astar"));
    }
    const row *path = find("cliffs", "prepared path, one core", "auto");
    ck_assert_str_eq(path[-1].map, "slopes.csv as bytes");
    ck_assert_double_eq_tol(path->over_plain * path[-1].median_ms / path->median_ms, 1, 1e-3);
    const row *maze = find("cliffs", "long path on a new map, all threads", "auto");
    ck_assert_str_eq(maze[-1].strategy, "heap-astar");
    ck_assert_double_eq_tol(maze->over_plain * maze[-1].median_ms / maze->median_ms, 1, 1e-3);
    ck_assert(find("cliffs", "preparing, all threads", "auto")->host_bytes > 0);
}

START_TEST(runs_the_chosen_rows_and_their_plain_cases) {
    run_and_read("bench --row tensor/links,occupied --size 32 --runs 1", 0);
    const char *const maps[] = {"bytes", "occupied", "bytes", "links"};
    ck_assert_uint_eq(rows.count, COUNT_OF(maps));
    for (size_t i = 0; i < rows.count; i++)
        ck_assert_str_eq(rows.items[i].map, maps[i]);
}

START_TEST(filters_rows) {
    run_and_read("bench --map rooms --size 40 --seed 7,8 --strategy sequential --no-charts", 0);
    ck_assert_uint_eq(rows.count, 2);
    ck_assert(rows.items[0].seed == 7 && rows.items[1].seed == 8);
    expect_in("out", "rooms:40:8");
}

START_TEST(takes_a_map_and_queries_of_the_users_own) {
    write_file("orders.csv", "0,0,3,0\n1,0,3,0\n");
    run_and_read("bench --suite sizes,scenarios room.map --scenario orders.csv --runs 1", 0);
    ck_assert_str_eq(find("sizes", "random queries", "auto")->map, "room.map");
    ck_assert(find("scenarios", "check", "auto")->queries == 2);
}

START_TEST(fails_on_a_wrong_answer_and_does_not_time_it) {
    write_file("room.map.scen", "version 1\n1\troom.map\t4\t3\t0\t0\t3\t0\t6\n");
    run_and_read("bench --suite scenarios room.map.scen", 1);
    expect_in("err", "sequential gave a wrong answer in scenarios room.map: from 0,0 to 3,0");
    const row *line = find("scenarios", "last query", "sequential");
    ck_assert(same_text(line->status, ROW_WRONG) && line->mismatches == 1 &&
              isnan(line->median_ms));
}

START_TEST(stops_at_the_limit_and_goes_no_larger) {
    run_and_read("bench --suite sizes --map terrain --size 256,300 --limit 0.000001", 0);
    for (const row *line = rows.items; line < rows.items + rows.count; line++) {
        ck_assert(same_text(line->status, ROW_OVER_LIMIT) && isnan(line->median_ms));
        ck_assert_str_eq(line->note, line->size == 256 ? "" : "not run, going by size 256");
    }
}

// The second map would take minutes.
START_TEST(keeps_its_rows_when_killed) {
    run_and_read(
        "\"$BENCH\" --device cpu --strategy sequential --runs 100000 open:1 terrain:256 &\n"
        "until [ -s gridwave-bench.csv ]; do sleep 0.05; done; kill -9 $!",
        0);
    ck_assert(rows.count == 1 && same_text(rows.items[0].map, "open:1"));
}

static const struct {
    const char *command;
    int code;
    const char *words;
} refusals[] = {
    {"bench --suite speed", 2, "unknown suite 'speed'"},
    {"bench --strategy tile", 2, "unknown strategy 'tile'"},
    {"bench --size 32,16385", 2, "16385"},
    {"bench --row batch/occupied", 2, "unknown row 'batch/occupied'"},
    {"echo 0.5,2 >real.csv; bench real.csv", 2, "only --suite cliffs"},
    {"bench --size ,", 2, "--size needs a value"},
    {"bench --runs 0", 2, "--runs"},
    {"bench absent.png", 2, "absent.png"},
    {"bench absent.scen", 2, "cannot open absent.scen"},
    {"cp room.map.scen lone.scen; bench lone.scen", 2, "--map"},
    {"echo 0,0,9,9 >q.csv; bench room.map --scenario q.csv", 2, "q.csv:1: the query is outside"},
    {"bench --plugin room.map", 2, "cannot load the plugin"},
    {"bench open:8 -o /dev/full", 2, "cannot write /dev/full"},
    {"bench open:8 --strategy tiles", 3, "nothing was left to measure"},
};

START_TEST(refuses_bad_input_and_keeps_the_last_run) {
    write_file("gridwave-bench.csv", "the last run");
    ck_assert_int_eq(run_shell(refusals[_i].command), refusals[_i].code);
    expect_in("err", refusals[_i].words);
    ck_assert_str_eq(read_file("gridwave-bench.csv"), "the last run");
}

void add_program_tests(Suite *suite) {
    TCase *tests = add_case(suite, "program");
    tcase_add_checked_fixture(tests, write_room, NULL);
    tcase_add_test(tests, times_the_cpu_and_says_what_it_skipped);
    tcase_add_loop_test(tests, runs_every_suite, 0, COUNT_OF(rules));
    tcase_add_test(tests, measures_weighted_maps_with_and_without_landmarks);
    tcase_add_test(tests, measures_a_scenario_prepared_and_edited);
    tcase_add_test(tests, compares_each_case_with_its_plain_one);
    tcase_add_test(tests, runs_the_chosen_rows_and_their_plain_cases);
    tcase_add_test(tests, filters_rows);
    tcase_add_test(tests, takes_a_map_and_queries_of_the_users_own);
    tcase_add_test(tests, fails_on_a_wrong_answer_and_does_not_time_it);
    tcase_add_test(tests, stops_at_the_limit_and_goes_no_larger);
    tcase_add_test(tests, keeps_its_rows_when_killed);
    tcase_add_loop_test(tests, refuses_bad_input_and_keeps_the_last_run, 0, COUNT_OF(refusals));
}
