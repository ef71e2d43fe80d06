// Files that release 1.0's programs wrote must open whole. Never write them again with later code.
// The maps were converted from pictures of the two formulas below, and the batches are the answers
// to pair_at() on walls.map.
#include "harness.h"

#include "bench/report/csv.h"

#include <math.h>
#include <stdlib.h>

#define FIXTURE(name) SOURCE_DIRECTORY "/tests/release/1.0/" name

enum { WIDTH = 37, HEIGHT = 23, PAIRS = 24, BENCH_ROWS = 11, BENCH_COLUMNS = 38 };

static int every_weight(int x, int y) {
    return (7 * x + 31 * y) % 256;
}

static int walls_only(int x, int y) {
    return x != 30 && (x * x + 3 * y) % 11 != 0;
}

static gw_pair pair_at(int i) {
    return (gw_pair){{5 * i % WIDTH, 3 * i % HEIGHT}, {(11 * i + 2) % WIDTH, (7 * i + 1) % HEIGHT}};
}

static void expect_weights(const char *file, int (*weight)(int x, int y)) {
    gw_grid *grid;
    expect_ok(gw_grid_load(NULL, file, NULL, &grid));
    ck_assert(grid->width == WIDTH && grid->height == HEIGHT && grid->warning_count == 0);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            ck_assert_int_eq(grid->weights[y * WIDTH + x], weight(x, y));
    gw_grid_free(grid);
}

START_TEST(maps_keep_every_weight) {
    expect_weights(FIXTURE("weighted.png"), every_weight);
    expect_weights(FIXTURE("walls.map"), walls_only);
}
END_TEST

static void expect_pairs(const char *file) {
    gw_scenario *scenario;
    gw_pair pairs[PAIRS + 1];
    size_t count;
    expect_ok(gw_scenario_open(NULL, file, WIDTH, HEIGHT, &scenario));
    expect_ok(gw_scenario_read(scenario, pairs, NULL, NULL, COUNT_OF(pairs), &count));
    ck_assert_uint_eq(count, PAIRS);
    for (int i = 0; i < PAIRS; i++) {
        const gw_pair expected = pair_at(i);
        ck_assert_mem_eq(&pairs[i], &expected, sizeof expected);
    }
    expect_ok(gw_scenario_read(scenario, pairs, NULL, NULL, COUNT_OF(pairs), &count));
    ck_assert_uint_eq(count, 0);
    gw_scenario_free(scenario);
}

START_TEST(batches_keep_every_query) {
    expect_pairs(FIXTURE("batch.csv"));
    expect_pairs(FIXTURE("batch-paths.csv"));
}
END_TEST

static void expect_value(const row *line, const char *name, const char *text) {
    const column *which = find_column(name);
    ck_assert_msg(which, "the column %s is no longer known", name);
    if (which->kind == COLUMN_TEXT)
        ck_assert_str_eq(column_text(line, which), text);
    else if (*text)
        ck_assert_double_eq(column_number(line, which), strtod(text, NULL));
    else
        ck_assert_double_nan(column_number(line, which));
}

static const char *take_field(char **rest) {
    char *field = *rest, *end = field + strcspn(field, ",\n");
    *rest = *end ? end + 1 : end;
    *end = '\0';
    return field;
}

// No field of this file is quoted, so commas alone divide them.
START_TEST(a_benchmark_keeps_every_value) {
    row_list rows = {0};
    ck_assert_int_eq(read_csv(FIXTURE("bench.csv"), &rows), 0);
    ck_assert_uint_eq(rows.count, BENCH_ROWS);

    char text[4096] = "";
    FILE *stream = fopen(FIXTURE("bench.csv"), "r");
    ck_assert(stream && fread(text, 1, sizeof text - 1, stream) > 0 && feof(stream));
    fclose(stream);
    char *rest = text;
    const char *names[BENCH_COLUMNS];
    for (size_t i = 0; i < BENCH_COLUMNS; i++)
        names[i] = take_field(&rest);
    for (size_t line = 0; line < BENCH_ROWS; line++)
        for (size_t i = 0; i < BENCH_COLUMNS; i++)
            expect_value(&rows.items[line], names[i], take_field(&rest));
    ck_assert_str_eq(rest, "");
    free(rows.items);
}
END_TEST

static Suite *files_suite(void) {
    return make_suite(
        "release-files",
        TESTS(maps_keep_every_weight, batches_keep_every_query, a_benchmark_keeps_every_value),
        NULL);
}

int main(int argc, char **argv) {
    static suite_maker *const makers[] = {files_suite};
    return run_suites(argc, argv, makers, COUNT_OF(makers));
}
