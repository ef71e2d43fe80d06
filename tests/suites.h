// The suites of test-library, each in the file of its name.
#ifndef GRIDWAVE_SUITES_H
#define GRIDWAVE_SUITES_H

#include "harness.h"

suite_maker arguments_suite, batches_suite, edits_suite, engines_suite, fields_suite, jobs_suite,
    kernels_suite, lockstep_suite, lockstep_model_suite, options_suite, paths_suite,
    questions_suite, scenarios_suite, steps_suite;

// The path for a query that must succeed.
gw_path *find_path(const test_board *board, const gw_query *query);

gw_engine *make_cpu_engine(size_t threads);

// A file of the source tree, or beside it. The name lasts until the next call.
const char *source_file(const char *name);

#endif
