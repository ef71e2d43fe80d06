#include "bench_tests.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[] = "/tmp/gridwave-bench-test-XXXXXX";

static int shell(const char *line) {
    const int status = system(line); // NOLINT(cert-env33-c,bugprone-command-processor)
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void enter_folder(void) {
    char name[sizeof folder + 16];
    snprintf(name, sizeof name, "%s/XXXXXX", folder);
    ck_assert(mkdtemp(name) && chdir(name) == 0);
}

TCase *add_case(Suite *suite, const char *name) {
    TCase *tests = tcase_create(name);
    tcase_add_checked_fixture(tests, enter_folder, NULL);
    tcase_set_timeout(tests, 120);
    suite_add_tcase(suite, tests);
    return tests;
}

void write_file(const char *name, const char *text) {
    FILE *stream = fopen(name, "w");
    ck_assert(stream && fputs(text, stream) >= 0 && fclose(stream) == 0);
}

const char *read_file(const char *name) {
    static char text[1 << 18];
    FILE *stream = fopen(name, "r");
    text[stream ? fread(text, 1, sizeof text - 1, stream) : 0] = '\0';
    if (stream)
        fclose(stream);
    return text;
}

int run_shell(const char *command) {
    char line[2048];
    snprintf(line, sizeof line, "bench() { \"$BENCH\" --device cpu \"$@\"; }; { %s\n} >out 2>err",
             command);
    return shell(line);
}

void expect_in(const char *file, const char *words) {
    const char *text = read_file(file);
    ck_assert_msg(strstr(text, words), "%s lacks '%s': %.900s", file, words, text);
}

int main(void) {
    if (!mkdtemp(folder) || setenv("BENCH", BENCH_PROGRAM, 1) != 0 ||
        setenv("FOLDER", folder, 1) != 0)
        return EXIT_FAILURE;
    Suite *suite = suite_create("bench");
    add_verifier_tests(suite);
    add_report_tests(suite);
    add_program_tests(suite);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return shell("rm -r \"$FOLDER\"") == 0 && failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
