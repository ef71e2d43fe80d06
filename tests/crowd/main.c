// test-crowd: crowds in drawn scenes and in random worlds, with every step checked.
#include "watch.h"

int main(int argc, char **argv) {
    static suite_maker *const suites[] = {crowd_calls_suite, crowd_scenes_suite,
                                          crowd_worlds_suite};
    return run_suites(argc, argv, suites, COUNT_OF(suites));
}
