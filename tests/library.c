// test-library: all that gridwave.h promises, through the public API alone.
#include "suites.h"

#include <stdio.h>
#include <stdlib.h>

gw_path *find_path(const test_board *board, const gw_query *query) {
    gw_path *path;
    if (gw_find_path(board->map, query, &path) != GW_OK)
        ck_abort_msg("%s", describe_fault(board, query, "%s", gw_error_message()));
    return path;
}

gw_engine *make_cpu_engine(size_t threads) {
    gw_engine_options options = gw_default_engine_options();
    options.device = GW_DEVICE_CPU;
    options.threads = threads;
    gw_engine *engine;
    expect_ok(gw_engine_create(&options, &engine));
    return engine;
}

// GRIDWAVE_SOURCE serves a program that has been copied away from its build.
const char *source_file(const char *name) {
    static char file[4096];
    const char *root = getenv("GRIDWAVE_SOURCE");
    (void)snprintf(file, sizeof file, "%s/%s", root ? root : SOURCE_DIRECTORY, name);
    return file;
}

int main(int argc, char **argv) {
    static suite_maker *const suites[] = {
        kernels_suite, paths_suite,     options_suite,   lockstep_suite,      steps_suite,
        batches_suite, fields_suite,    edits_suite,     questions_suite,     jobs_suite,
        engines_suite, arguments_suite, scenarios_suite, lockstep_model_suite};
    return run_suites(argc, argv, suites, COUNT_OF(suites));
}
