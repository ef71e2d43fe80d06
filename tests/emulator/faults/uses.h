// Each kind of call that a program makes, in a form that can be tried under a fault and judged
// afterwards.
#ifndef FAULTS_USES_H
#define FAULTS_USES_H

#include "harness.h"

enum { USE_PAIRS = 5 };

typedef struct use_attempt {
    test_board *board;
    gw_query query;
    gw_point goals[2];
    gw_pair pairs[USE_PAIRS];
    // What came back. `flaw` is for what a use notices itself.
    gw_path *path;
    gw_batch *batch;
    gw_field *field;
    const char *flaw;
} use_attempt;

typedef struct library_use {
    const char *name;
    gw_status (*run)(use_attempt *attempt);
    bool needs_fields;
    bool any_strategy_will_do; // It never reaches the strategy, so it need not be tried with all.
} library_use;

// The last has no name.
extern const library_use library_uses[];

// A tiny map with a wall to go round and a sealed cell. It has weights if the strategy takes them.
test_board use_board(gw_engine *engine, const char *strategy);

// A query from corner to corner.
void attempt_begin(use_attempt *attempt, test_board *board, const char *strategy);

// The report of whichever result there is, or null.
const gw_report *attempt_report(const use_attempt *attempt);

// Judges and frees the results, and returns a fault as judge.h describes. A failure must have left
// none, and the map must hold the board's weights.
const char *attempt_end(use_attempt *attempt, gw_status status);

// Begins, runs and ends an attempt that must succeed.
const char *attempt_whole(const library_use *use, test_board *board, const char *strategy);

#endif
