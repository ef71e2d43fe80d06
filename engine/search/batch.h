// Batches, as strategies and the steps before and after them answer them.
#ifndef GWI_SEARCH_BATCH_H
#define GWI_SEARCH_BATCH_H

#include "strategy.h"

// Fills a batch by calling `solve` for each pair, on the engine's threads if `parallel`.
gw_status gwi_fill_batch(const gwi_batch_task *task, bool parallel, gwi_answerer *solve,
                         void *context);

// The same for each item of a stack. The answer to a flood has only its index, worker and report.
gw_status gwi_fill_stack(const gwi_stack_task *task, gwi_answerer *solve, void *context);

// Sets a pair's outcome and cost from its search's cost. Its waypoints start at index `first`,
// and are pulled taut if the task says so.
gw_status gwi_settle_answer(const gwi_batch_task *task, gwi_answer *answer, uint64_t cost,
                            size_t first);

// Gives every pair the outcome GWI_UNANSWERED.
gw_status gwi_leave_batch(const gwi_batch_task *task);

// Uses the strategy's own method for batches, or else one search for each pair.
gw_status gwi_solve_batch(const gwi_batch_task *task);

// The same, but pairs that share a goal are served from one field where that is cheaper. If the
// strategy was `named`, the paths do not depend on which indexes it has.
gw_status gwi_solve_batch_sharing(const gwi_batch_task *task, const gwi_workload *workload,
                                  bool named);

#endif
