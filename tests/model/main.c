// test-model: random mixtures of cost tables, real weights, hexes, wrap, edges, occupied cells and
// reach, against the reference of graph.h; and cases whose answers are known.
#include "harness.h"
#include "suites.h"

int main(int argc, char **argv) {
    static suite_maker *const suites[] = {
        model_cases_suite,        model_paths_suite,      model_fields_suite,
        model_questions_suite,    model_step_costs_suite, model_stacks_suite,
        model_stack_limits_suite, model_ties_suite,       model_radius_suite,
        model_batches_suite,      model_updates_suite,    model_headings_suite,
        model_any_angle_suite,    model_large_suite};
#ifdef EMULATED // It is too slow for the last.
    return run_suites(argc, argv, suites, COUNT_OF(suites) - 1);
#else
    return run_suites(argc, argv, suites, COUNT_OF(suites));
#endif
}
