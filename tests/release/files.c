// Files that earlier releases wrote must open whole. Never write them again with later code. The
// maps hold the formulas and the edges below, and the batches are the answers to pair_at() on
// walls.map. A release has no file of a format that it wrote just as the one before did.
#include "harness.h"

#include "bench/report/csv.h"

#include <math.h>
#include <stdlib.h>

#define FIXTURE(name) SOURCE_DIRECTORY "/tests/release/" name

enum { WIDTH = 37, HEIGHT = 23, PAIRS = 24, MOST_COLUMNS = 64 };

static int every_weight(int x, int y) {
    return (7 * x + 31 * y) % 256;
}

static int walls_only(int x, int y) {
    return x != 30 && (x * x + 3 * y) % 11 != 0;
}

static float real_weight(int x, int y) {
    return (float)(every_weight(x, y) * (x + 1)) / 7;
}

static const gw_edge edges[] = {
    {{1, 0}, {36, 22}, GW_EDGE_LINK, 0.1F},     {{4, 2}, {5, 3}, GW_EDGE_BLOCKED_STEP, 0},
    {{9, 5}, {10, 5}, GW_EDGE_THIN_WALL, 0},    {{36, 7}, {0, 7}, GW_EDGE_BLOCKED_STEP, 0},
    {{20, 11}, {19, 12}, GW_EDGE_THIN_WALL, 0}, {{36, 22}, {2, 1}, GW_EDGE_LINK, 1234.5678F}};

static gw_pair pair_at(int i) {
    return (gw_pair){{5 * i % WIDTH, 3 * i % HEIGHT}, {(11 * i + 2) % WIDTH, (7 * i + 1) % HEIGHT}};
}

// The file must hold the first `edge_count` of the edges.
static gw_grid *open_grid(const char *file, size_t edge_count) {
    gw_grid *grid;
    expect_ok(gw_grid_load(NULL, file, NULL, &grid));
    ck_assert(grid->width == WIDTH && grid->height == HEIGHT && grid->warning_count == 0);
    ck_assert_uint_eq(grid->edge_count, edge_count);
    for (size_t i = 0; i < edge_count; i++)
        ck_assert_mem_eq(&grid->edges[i], &edges[i], sizeof *edges);
    return grid;
}

static void expect_weights(const char *file, int (*weight)(int x, int y), size_t edge_count) {
    gw_grid *grid = open_grid(file, edge_count);
    ck_assert_ptr_null(grid->real_weights);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            ck_assert_int_eq(grid->weights[y * WIDTH + x], weight(x, y));
    gw_grid_free(grid);
}

static void expect_real_weights(const char *file, size_t edge_count) {
    gw_grid *grid = open_grid(file, edge_count);
    ck_assert_ptr_nonnull(grid->real_weights);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            ck_assert_float_eq(grid->real_weights[y * WIDTH + x], real_weight(x, y));
    gw_grid_free(grid);
}

START_TEST(maps_keep_every_weight_and_edge) {
    expect_weights(FIXTURE("1.0/weighted.png"), every_weight, 0);
    expect_weights(FIXTURE("1.0/walls.map"), walls_only, 0);
    expect_weights(FIXTURE("1.1/weighted.csv"), every_weight, 0);
    expect_weights(FIXTURE("1.1/weighted-edges.png"), every_weight, COUNT_OF(edges));
    expect_real_weights(FIXTURE("1.1/real.csv"), 0);
    expect_real_weights(FIXTURE("1.1/real-edges.png"), COUNT_OF(edges));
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
    expect_pairs(FIXTURE("1.0/batch.csv"));
    expect_pairs(FIXTURE("1.0/batch-paths.csv"));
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

// No field of these files is quoted, so commas alone divide them.
static void expect_benchmark(const char *file, size_t row_count, size_t column_count) {
    row_list rows = {0};
    ck_assert_int_eq(read_csv(file, &rows), 0);
    ck_assert_uint_eq(rows.count, row_count);

    char text[4096] = "";
    FILE *stream = fopen(file, "r");
    ck_assert(stream && fread(text, 1, sizeof text - 1, stream) > 0 && feof(stream));
    fclose(stream);
    char *rest = text;
    const char *names[MOST_COLUMNS];
    for (size_t i = 0; i < column_count; i++)
        names[i] = take_field(&rest);
    for (size_t line = 0; line < row_count; line++)
        for (size_t i = 0; i < column_count; i++)
            expect_value(&rows.items[line], names[i], take_field(&rest));
    ck_assert_str_eq(rest, "");
    free(rows.items);
}

START_TEST(benchmarks_keep_every_value) {
    expect_benchmark(FIXTURE("1.0/bench.csv"), 11, 38);
    expect_benchmark(FIXTURE("1.1/bench.csv"), 10, 39);
}
END_TEST

static Suite *files_suite(void) {
    return make_suite("release-files",
                      TESTS(maps_keep_every_weight_and_edge, batches_keep_every_query,
                            benchmarks_keep_every_value),
                      NULL);
}

int main(int argc, char **argv) {
    static suite_maker *const makers[] = {files_suite};
    return run_suites(argc, argv, makers, COUNT_OF(makers));
}
