// test-stalls: no call costs more than its job.
#include "suites.h"

int main(int argc, char **argv) {
    static suite_maker *const suites[] = {calls_suite, budgets_suite,    refusals_suite,
                                          jobs_suite,  background_suite, small_stack_suite};
    return run_suites(argc, argv, suites, COUNT_OF(suites));
}
