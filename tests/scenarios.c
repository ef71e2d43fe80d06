// The Moving AI benchmarks, with their published costs. They are not ours to ship, so they are read
// from ../shared/movingai where that exists. GRIDWAVE_SCENARIO_ROWS sets how many rows of each to
// try, evenly spread.
#include "suites.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_ROWS = 20000 };

typedef struct scenario_rows {
    gw_pair pairs[MOST_ROWS];
    double costs[MOST_ROWS];
    size_t count;
} scenario_rows;

static const char *scenario_file(const char *name, const char *extension) {
    char file[256];
    (void)snprintf(file, sizeof file, "../shared/movingai/%s%s", name, extension);
    return source_file(file);
}

static size_t rows_wanted(const gw_strategy_info *strategy) {
    const char *setting = getenv("GRIDWAVE_SCENARIO_ROWS");
    if (setting)
        return strtoul(setting, NULL, 10);
    if (strategy->uses_waves)
        return 1;
    if (strategy->uses_index)
        return testing_gpu() ? MOST_ROWS : 60;
    return testing_gpu() ? 100 : 12;
}

static void read_rows(const test_board *board, const char *name, size_t wanted,
                      scenario_rows *rows) {
    gw_scenario *scenario;
    size_t total;
    expect_ok(gw_scenario_open(NULL, scenario_file(name, ".map.scen"), board->width, board->height,
                               &scenario));
    expect_ok(gw_scenario_read(scenario, rows->pairs, rows->costs, NULL, MOST_ROWS, &total));
    gw_scenario_free(scenario);
    rows->count = wanted < total ? wanted : total;
    ck_assert_uint_gt(rows->count, 0);
    for (size_t i = 0; i < rows->count; i++) {
        const size_t row = (2 * i + 1) * total / (2 * rows->count);
        rows->pairs[i] = rows->pairs[row];
        rows->costs[i] = rows->costs[row];
    }
}

static const char *row_flaw(const reference_map *map, const scenario_rows *rows,
                            const gw_batch *batch, size_t i) {
    const double listed = rows->costs[i];
    if (isinf(listed) || batch->outcomes[i] != GW_FOUND)
        return isinf(listed) && isinf(batch->costs[i]) ? NULL : "the outcome is not the listed one";
    const gw_point *waypoints = batch->waypoints + batch->offsets[i];
    const size_t count = batch->offsets[i + 1] - batch->offsets[i];
    double walked;
    const char *flaw = reference_walk_waypoints(map, waypoints, count, &walked);
    if (flaw)
        return flaw;
    const bool right = same_point(waypoints[0], rows->pairs[i].start) &&
                       same_point(waypoints[count - 1], rows->pairs[i].goal) &&
                       reference_same_cost(walked, batch->costs[i]) &&
                       fabs(walked - listed) <= fmax(0.01, 1e-5 * listed);
    return right ? NULL : "the path has the wrong ends or cost";
}

static void try_rows(const test_board *board, const char *name, const gw_strategy_info *strategy) {
    static scenario_rows rows;
    read_rows(board, name, rows_wanted(strategy), &rows);
    gw_query query = query_across(board, strategy->name);
    query.flags = GW_WAYPOINTS;
    gw_batch *batch = NULL;
    expect_ok(gw_find_paths(board->map, &query, rows.pairs, rows.count, &batch));
    reference_map map = board_reference(board, &query);
    for (size_t i = 0; i < rows.count; i++) {
        const char *flaw = row_flaw(&map, &rows, batch, i);
        if (flaw) {
            query.start = rows.pairs[i].start;
            query.goal = rows.pairs[i].goal;
            expect_no_fault(describe_fault(board, &query, "on %s, %s: got %f, listed %f", name,
                                           flaw, batch->costs[i], rows.costs[i]));
        }
    }
    reference_map_free(&map);
    gw_batch_free(batch);
}

START_TEST(published_costs_are_met) {
    static const char *const names[] = {"AcrosstheCape",  "Berlin_0_1024", "brc202d", "maze512-4-0",
                                        "random512-10-0", "16room_000",    "brc000d", "AR0011SR"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (access(scenario_file(names[i], ".map"), R_OK) != 0) {
            report_skip(names[i], "it is not in ../shared/movingai");
            continue;
        }
        test_board board = board_loaded(test_engine(), scenario_file(names[i], ".map"));
        for (int strategy = 0; strategy < strategy_count(); strategy++)
            try_rows(&board, names[i], strategy_at(strategy));
        board_free(&board);
    }
}
END_TEST

Suite *scenarios_suite(void) {
    return make_suite("scenarios", TESTS(published_costs_are_met), NULL);
}
