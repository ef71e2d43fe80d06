// End-to-end tests of the gridwave command that lies beside this program.
//     test-cli [FOLDER-OF-SHARED-MAPS]
#define _GNU_SOURCE // For nftw().
#include "shell.h"

#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool put_command_on_path(const char *program) {
    char self[PATH_MAX];
    char path[2 * PATH_MAX];
    if (!realpath(program, self))
        return false;
    snprintf(path, sizeof path, "%s:/usr/bin:/bin", dirname(self));
    return setenv("PATH", path, 1) == 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

int main(int argc, char **argv) {
    Suite *suite = suite_create("cli");
    add_usage_tests(suite);
    add_path_tests(suite);
    add_batch_tests(suite);
    add_field_tests(suite);
    add_map_tests(suite);
    add_model_tests(suite);
    add_report_tests(suite);
    char shared[PATH_MAX];
    if (argc > 1 && realpath(argv[1], shared) && setenv("SHARED", shared, 1) == 0)
        add_shared_tests(suite);
    else
        puts("SKIP the command on published maps: ../shared is absent");

    char folder[] = "/tmp/gridwave-cli-XXXXXX";
    if (!put_command_on_path(argv[0]) || !mkdtemp(folder) || chdir(folder) != 0) {
        perror("test-cli");
        return EXIT_FAILURE;
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
