// A trial makes a call and judges it. Each returns a fault, as judge.h describes, and passes if a
// corner strategy rightly refuses. They need no test framework, and suit any thread.
#ifndef GRIDWAVE_TRIAL_H
#define GRIDWAVE_TRIAL_H

#include "judge.h"

const char *trial_path(test_board *board, const gw_query *query);

// A search that is advanced a few steps at a time must find the very path of gw_find_path().
const char *trial_stepped(test_board *board, const gw_query *query);

const char *trial_pairs(test_board *board, const gw_query *query, const gw_pair *pairs,
                        size_t count);

// A batch of random pairs.
const char *trial_batch(test_board *board, const gw_query *query, size_t count);

const char *trial_field(test_board *board, const gw_query *query);

// Paths between random ends under each move rule in turn.
const char *trial_rules(test_board *board, const char *strategy, int count);

// Paths with random options, among which come stepped searches, small batches, fields and edits.
// Adds the number of queries asked to *asked, which may be null.
const char *trial_mixture(test_board *board, const char *strategy, int count, size_t *asked);

#endif
