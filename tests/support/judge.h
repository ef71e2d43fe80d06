// Judges the library's results against the oracle. These calls suit any thread, and return a fault:
// null if all is well, else a line with the seed, the strategy, the query and what was wrong, which
// lasts until the thread's next fault.
#ifndef GRIDWAVE_JUDGE_H
#define GRIDWAVE_JUDGE_H

#include "oracle.h"

__attribute__((format(printf, 3, 4))) const char *
describe_fault(const test_board *board, const gw_query *query, const char *format, ...);

// Whether the query's strategy is one of the two that search the graph of corners.
bool uses_corners(const gw_query *query);

// A call must succeed, except that the corner strategies must refuse mixed weights and other move
// rules, and may refuse canonical paths, fields, and partial paths within a cost limit.
const char *judge_status(const test_board *board, const gw_query *query, bool field,
                         gw_status status);

const char *judge_path(const test_board *board, const gw_query *query, const gw_path *path);

// Neighbouring rows with one start share a flood, which makes very large batches quick to judge.
const char *judge_batch(const test_board *board, const gw_query *query, const gw_pair *pairs,
                        size_t count, const gw_batch *batch);

const char *judge_field(const test_board *board, const gw_query *query, const gw_field *field);

#endif
