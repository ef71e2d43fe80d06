// One run of the benchmark: the engine under test, and the rows so far.
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "bench/test_map.h"

#include <stdio.h>

typedef struct bench {
    const plan *asked;
    gw_engine *engine;
    gw_engine_info info;
    test_map_list scenarios;
    test_map_list sized_maps; // The sizes and peers suites share them.
    row template;             // The machine, and the suite that is running.
    row_list rows;
    name_list skips;
    bool missed_gpu; // Something was skipped for want of one.
    size_t suites_done, suite_count;
    // The share of the running suite that is done, from 0 to 1.
    double suite_share;
    double pause_ms; // Before each timed run.
    int code;        // The exit code that the rows call for.
} bench;

// Starts the engine, adds the plugins and loads the user's files. Returns an exit code; the bench
// must be closed either way.
int open_bench(bench *run, const plan *asked);
void close_bench(bench *run);

// Begins a row, and names it beside the progress bar. `input` may be null.
row begin_row(const bench *run, const test_map *input, const char *measure, const char *strategy);

// Compares the row with those before it, prints it, and saves the CSV file again, so that a run
// that is killed keeps its rows. The program ends if it cannot be saved.
void record_row(bench *run, row *line);

// Says what is skipped and why, once.
void say_skipped(bench *run, const char *what, const char *why);

// Whether there is a GPU. If not, says that `what` is skipped.
bool has_gpu_for(bench *run, const char *what);

// Whether --strategy lets it run.
bool is_wanted(const bench *run, const char *name);

typedef bool strategy_test(const gw_strategy_info *strategy);

// Steps through the strategies that --strategy names, or else the `usual` ones (null: all), and
// skips those that cannot run here. "auto" comes last, so that it is given the others' indexes and
// can be compared with them. *position starts at 0.
const gw_strategy_info *next_strategy(bench *run, strategy_test *usual, size_t *position);

#endif
