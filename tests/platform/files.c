// Files on every system: names in UTF-8, and saving that is whole or not at all. The tests run in a
// folder of their own, and remove what they make.
#include "engine/platform/files.h"
#include "harness.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#include <wchar.h>
#define mkdir(name, mode) mkdir(name)
#define NULL_DEVICE "NUL"
// The system's own spelling of a name, and its call that takes it.
#define NATIVE(name) L##name
#define remove_native _wremove
#else
#define NULL_DEVICE "/dev/null"
#define NATIVE(name) name
#define remove_native remove
#endif

static bool write_text(FILE *stream, void *text) {
    return fputs(text, stream) >= 0;
}

static bool give_up_halfway(FILE *stream, void *text) {
    return !write_text(stream, text) || fflush(stream) != 0;
}

static void expect_contents(const char *name, const char *expected) {
    char text[64] = "";
    FILE *stream = gwi_open_file(name);
    ck_assert_ptr_nonnull(stream);
    ck_assert_int_eq(gwi_bytes_left(stream), (int64_t)strlen(expected));
    ck_assert_uint_eq(fread(text, 1, sizeof text - 1, stream), strlen(expected));
    ck_assert_int_eq(fclose(stream), 0);
    ck_assert_str_eq(text, expected);
}

static int count_files(void) {
    DIR *folder = opendir(".");
    ck_assert_ptr_nonnull(folder);
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
    closedir(folder);
    return count;
}

// No one code page has all of these letters, and the last takes two units of UTF-16.
START_TEST(a_name_is_utf8) {
    const uint8_t weights[] = {1, 0, 7};
    gw_grid *grid = NULL;
    expect_ok(gw_save_weights(NULL, "é карта 地図 \U0001F5FA.png", 3, 1, weights));
    expect_ok(gw_grid_load(NULL, "é карта 地図 \U0001F5FA.png", NULL, &grid));
    ck_assert_mem_eq(grid->weights, weights, sizeof weights);
    gw_grid_free(grid);
    ck_assert_int_eq(remove_native(NATIVE("é карта 地図 \U0001F5FA.png")), 0);
}
END_TEST

START_TEST(a_file_is_replaced_by_the_very_bytes) {
    ck_assert_int_eq(gwi_replace_file("kept", write_text, "a longer, older text"), 0);
    ck_assert_int_eq(gwi_replace_file("kept", write_text, "a\nb\r\n\032c"), 0);
    expect_contents("kept", "a\nb\r\n\032c");
    ck_assert_int_eq(count_files(), 1);
    ck_assert_int_eq(remove("kept"), 0);
}
END_TEST

START_TEST(a_failure_leaves_things_as_they_were) {
    ck_assert_int_eq(gwi_replace_file("kept", give_up_halfway, "new"), ECANCELED);
    ck_assert_int_eq(count_files(), 0);
    ck_assert_int_eq(gwi_replace_file("kept", write_text, "old"), 0);
    ck_assert_int_eq(gwi_replace_file("kept", give_up_halfway, "new"), ECANCELED);
    expect_contents("kept", "old");
    ck_assert_int_eq(count_files(), 1);
    ck_assert_int_eq(remove("kept"), 0);
}
END_TEST

START_TEST(a_refusal_gives_its_cause) {
    ck_assert_int_eq(mkdir("folder", 0777), 0);
    ck_assert_int_eq(gwi_replace_file("folder", write_text, "new"), EISDIR);
    ck_assert_int_eq(rmdir("folder"), 0);
    ck_assert_int_eq(gwi_replace_file("folder/file", write_text, "new"), ENOENT);
    ck_assert(!gwi_open_file("missing") && errno == ENOENT);
    ck_assert(!gwi_open_file("") && errno == ENOENT);
}
END_TEST

START_TEST(a_device_is_written_directly) {
    ck_assert_int_eq(gwi_replace_file(NULL_DEVICE, write_text, "new"), 0);
    ck_assert_int_eq(count_files(), 0);
}
END_TEST

// Windows's plain names end at 260 characters.
START_TEST(a_path_may_be_long) {
    char name[251] = "";
    memset(name, 'n', sizeof name - 1);
    ck_assert_int_eq(gwi_replace_file(name, write_text, "old"), 0);
    ck_assert_int_eq(gwi_replace_file(name, write_text, "new"), 0);
    expect_contents(name, "new");
#ifdef _WIN32
    wchar_t folder[260], whole[1024];
    swprintf(whole, COUNT_OF(whole), L"\\\\?\\%ls\\%hs", _wgetcwd(folder, COUNT_OF(folder)), name);
    ck_assert_int_eq(_wremove(whole), 0);
#else
    ck_assert_int_eq(remove(name), 0);
#endif
}
END_TEST

#ifdef _WIN32
START_TEST(a_name_that_is_not_utf8_is_refused) {
    ck_assert_int_eq(gwi_replace_file("caf\xE9", write_text, "new"), EILSEQ);
    ck_assert(!gwi_open_file("caf\xE9") && errno == EILSEQ);
}
END_TEST

// The C library opens a file so that nobody else may replace it.
START_TEST(a_file_that_is_held_open_stays_whole) {
    ck_assert_int_eq(gwi_replace_file("kept", write_text, "old"), 0);
    FILE *held = fopen("kept", "rb");
    ck_assert_int_ne(gwi_replace_file("kept", write_text, "new"), 0);
    ck_assert_int_eq(fclose(held), 0);
    expect_contents("kept", "old");
    ck_assert_int_eq(count_files(), 1);
    ck_assert_int_eq(remove("kept"), 0);
}
END_TEST

static Suite *windows_suite(void) {
    return make_suite(
        "windows", TESTS(a_name_that_is_not_utf8_is_refused, a_file_that_is_held_open_stays_whole),
        NULL);
}
#endif

static Suite *files_suite(void) {
    return make_suite("files",
                      TESTS(a_name_is_utf8, a_file_is_replaced_by_the_very_bytes,
                            a_failure_leaves_things_as_they_were, a_refusal_gives_its_cause,
                            a_device_is_written_directly, a_path_may_be_long),
                      NULL);
}

int main(int argc, char **argv) {
    static suite_maker *const suites[] = {
        files_suite,
#ifdef _WIN32
        windows_suite,
#endif
    };
    char folder[64];
    (void)snprintf(folder, sizeof folder, "gridwave-files-%ld", (long)getpid());
    if (mkdir(folder, 0777) != 0 || chdir(folder) != 0) {
        perror(folder);
        return EXIT_FAILURE;
    }
    const int code = run_suites(argc, argv, suites, COUNT_OF(suites));
    if (chdir("..") == 0)
        (void)rmdir(folder);
    return code;
}
