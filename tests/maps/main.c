#define _GNU_SOURCE
#include "fixtures.h"

#include <ftw.h>
#include <unistd.h>

#ifdef _WIN32
#define mkdtemp(name) (_mktemp(name) && mkdir(name) == 0)
#endif

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

static Suite *make_suite(void) {
    static const struct {
        const char *name;
        void (*add)(TCase *tests);
    } topics[] = {{"generators", add_generator_tests},
                  {"movingai", add_movingai_tests},
                  {"formats", add_format_tests},
                  {"images", add_image_tests},
                  {"dots", add_dot_tests},
                  {"scenarios", add_scenario_tests},
                  {"text-grids", add_text_grid_tests},
                  {"robot-maps", add_robot_map_tests},
                  {"saving", add_saving_tests},
                  {"saved-edges", add_saved_edge_tests},
                  {"faults", add_fault_tests},
                  {"real-files", add_real_file_tests}};
    Suite *suite = suite_create("maps");
    for (int i = 0; i < COUNT(topics); i++) {
        TCase *tests = tcase_create(topics[i].name);
        tcase_set_timeout(tests, 120);
        topics[i].add(tests);
        suite_add_tcase(suite, tests);
    }
    return suite;
}

int main(void) {
    char scratch[] = "/tmp/gridwave-maps-XXXXXX";
    if (!mkdtemp(scratch) || chdir(scratch) != 0) {
        perror(scratch);
        return EXIT_FAILURE;
    }
    SRunner *runner = srunner_create(make_suite());
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    if (chdir("..") == 0)
        nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
