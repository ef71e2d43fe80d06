#include "suites.h"

int main(int argc, char **argv) {
    static suite_maker *const makers[] = {strategies_suite, limits_suite};
    return run_suites(argc, argv, makers, COUNT_OF(makers));
}
