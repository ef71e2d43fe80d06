#include "harness.h"
#include "suites.h"

int main(int argc, char **argv) {
    static suite_maker *const makers[] = {registering_suite, evaluating_suite, waves_suite};
    return run_suites(argc, argv, makers, COUNT_OF(makers));
}
