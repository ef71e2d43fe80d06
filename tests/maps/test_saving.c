#include "fixtures.h"

#include "engine/platform/files.h"

#include <glob.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>
#ifndef _WIN32
#include <sys/resource.h>
#include <sys/wait.h>
#endif

START_TEST(a_png_reopens_with_its_exact_weights) {
    uint8_t weights[256];
    for (int heaviest = 0; heaviest < 256; heaviest++) {
        for (int i = 0; i < COUNT(weights); i++)
            weights[i] = (uint8_t)(i % (heaviest + 1));
        OK(gw_save_weights(NULL, "saved.PNG", 32, 8, weights));
        gw_grid *grid = load("saved.PNG", NULL);
        expect_same_cells(grid, 32, 8, weights);
        expect_warning(grid, heaviest ? NULL : "every cell is a wall");
        gw_grid_free(grid);
    }
}
END_TEST

START_TEST(an_option_overrides_the_stored_weights) {
    OK(gw_save_weights(NULL, "saved.png", 3, 1, (const uint8_t[]){0, 1, 128}));
    gw_grid *grid = load("saved.png", OPTIONS(.mode = GW_IMAGE_THRESHOLD, .threshold = 128));
    expect_cells(grid, "#..");
    gw_grid_free(grid);
}
END_TEST

START_TEST(a_map_file_has_the_usual_form) {
    OK(gw_save_weights(NULL, "saved.map", 3, 2, (const uint8_t[]){1, 0, 1, 1, 1, 0}));
    ck_assert_str_eq(read_file("saved.map").at, "type octile\nheight 2\nwidth 3\nmap\n.@.\n..@\n");
}
END_TEST

static const char *const names[] = {"kept.png", "kept.map"};

// The files are far longer than one read, and the rows as long as they may be.
START_TEST(large_files_reopen) {
    gw_grid *made = load("scatter:1024", NULL);
    OK(gw_save_weights(NULL, names[_i], GW_MAX_SIDE, 64, made->weights));
    gw_grid *grid = load(names[_i], NULL);
    expect_same_cells(grid, GW_MAX_SIDE, 64, made->weights);
    gw_grid_free(made);
    gw_grid_free(grid);
}
END_TEST

START_TEST(what_cannot_be_saved_is_refused) {
    static const uint8_t heavy[] = {2};
    expect_failure(gw_save_weights(NULL, "no.map", 1, 1, heavy), GW_UNSUPPORTED, "hold weights");
    ck_assert_int_ne(access("no.map", F_OK), 0);
    expect_failure(gw_save_weights(NULL, "no.jpg", 1, 1, heavy), GW_BAD_ARGUMENT, ".png or .map");
    expect_failure(gw_save_weights(NULL, "no.png", 0, 1, heavy), GW_BAD_ARGUMENT, "no cells");
    expect_failure(gw_save_weights(NULL, "no.png", 1, 16385, heavy), GW_TOO_LARGE, "16384");
    expect_failure(gw_save_weights(NULL, "no/a.png", 1, 1, heavy), GW_BAD_FILE, "no/a.png: No");
#ifndef _WIN32
    ck_assert_int_eq(symlink("/dev/full", "full.png"), 0);
    expect_failure(gw_save_weights(NULL, "full.png", 1, 1, heavy), GW_BAD_FILE, "No space");
#endif
}
END_TEST

#ifndef _WIN32 // It cannot limit the size of files. tests/platform has other failures.
START_TEST(a_failed_save_leaves_the_old_file) {
    gw_grid *grid = load("scatter:1024", NULL);
    write_file(names[_i], text("old"));
    struct rlimit usual;
    ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 16, usual.rlim_max});
    const gw_status status = gw_save_weights(NULL, names[_i], 1024, 1024, grid->weights);
    setrlimit(RLIMIT_FSIZE, &usual);
    expect_failure(status, GW_BAD_FILE, "cannot write kept");
    ck_assert_str_eq(read_file(names[_i]).at, "old");
    glob_t left;
    ck_assert_int_eq(glob("*kept.???*?", GLOB_PERIOD, NULL, &left), GLOB_NOMATCH);
    gw_grid_free(grid);
}
END_TEST
#endif

#ifndef _WIN32
START_TEST(a_dangling_link_gets_its_target) {
    ck_assert(mkdir("links", 0777) == 0 && symlink("second.map", "links/first.map") == 0 &&
              symlink("../target.map", "links/second.map") == 0);
    OK(gw_save_weights(NULL, "links/first.map", 1, 1, (const uint8_t[]){1}));
    ck_assert_str_eq(read_file("target.map").at, "type octile\nheight 1\nwidth 1\nmap\n.\n");
    ck_assert_int_eq(readlink("links/first.map", (char[16]){0}, 16), strlen("second.map"));
    ck_assert_int_eq(symlink("loop.map", "loop.map"), 0);
    expect_failure(gw_save_weights(NULL, "loop.map", 1, 1, (const uint8_t[]){1}), GW_BAD_FILE,
                   "symbolic links");
}
END_TEST

static bool write_until_interrupted(FILE *stream, void *context) {
    (void)context;
    signal(SIGINT, SIG_DFL);
    return fputs("half", stream) >= 0 && fflush(stream) == 0 && raise(SIGINT) == 0;
}

START_TEST(an_interrupt_leaves_only_the_old_file) {
    ck_assert_int_eq(mkdir("interrupted", 0777), 0);
    write_file("interrupted/kept.map", text("old"));
    const pid_t child = fork();
    if (child == 0)
        _exit(gwi_replace_file("interrupted/kept.map", write_until_interrupted, NULL));
    int status = 0;
    ck_assert(waitpid(child, &status, 0) == child && WIFSIGNALED(status) &&
              WTERMSIG(status) == SIGINT);
    ck_assert_str_eq(read_file("interrupted/kept.map").at, "old");
    ck_assert_msg(unlink("interrupted/kept.map") == 0 && rmdir("interrupted") == 0,
                  "a draft is left");
}
END_TEST
#endif

void add_saving_tests(TCase *tests) {
#ifndef _WIN32
    tcase_add_test(tests, a_dangling_link_gets_its_target);
    tcase_add_test(tests, an_interrupt_leaves_only_the_old_file);
#endif
    tcase_add_test(tests, a_png_reopens_with_its_exact_weights);
    tcase_add_test(tests, an_option_overrides_the_stored_weights);
    tcase_add_test(tests, a_map_file_has_the_usual_form);
    tcase_add_loop_test(tests, large_files_reopen, 0, COUNT(names));
    tcase_add_test(tests, what_cannot_be_saved_is_refused);
#ifndef _WIN32
    tcase_add_loop_test(tests, a_failed_save_leaves_the_old_file, 0, COUNT(names));
#endif
}
