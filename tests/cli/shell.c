#include "shell.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef __clang_analyzer__ // The linter is to judge our code, not stb's.
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_PNG
#include <stb_image.h>

enum { COMMAND_SIZE = 1024, TIMEOUT_SECONDS = 120 };

static void read_text(const char *file, char **text) {
    FILE *stream = fopen(file, "r");
    ck_assert_ptr_nonnull(stream);
    size_t capacity = 0;
    free(*text);
    *text = NULL;
    if (getdelim(text, &capacity, '\0', stream) < 0) {
        free(*text);
        *text = strdup("");
    }
    fclose(stream);
}

static shell_result run_command(const char *command) {
    static char *out;
    static char *err;
    char line[2 * COMMAND_SIZE];
    snprintf(line, sizeof line, "(%s) </dev/null >.out 2>.err", command);
    const int status = system(line); // NOLINT: going through a shell is the point.
    read_text(".out", &out);
    read_text(".err", &err);
    ck_assert_msg(WIFEXITED(status) && !strstr(err, "Sanitizer") && !strstr(err, "runtime error"),
                  "%s: %.2000s", command, err);
    return (shell_result){WEXITSTATUS(status), out, err};
}

shell_result run(const char *format, ...) {
    char command[COMMAND_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    return run_command(command);
}

json_t *run_json(int code, const char *format, ...) {
    static json_t *object;
    char command[COMMAND_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    const shell_result result = run("%s --json", command);
    ck_assert_msg(result.code == code, "%s: exit %d: %.500s", command, result.code, result.err);
    json_decref(object);
    object = json_loads(result.out, JSON_REJECT_DUPLICATES, NULL);
    ck_assert_msg(json_is_object(object), "%s: not one object: %.500s", command, result.out);
    return object;
}

const char *text_of(json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    ck_assert_msg(text, "%s is not a string", key);
    return text;
}

double number_of(json_t *object, const char *key) {
    json_t *number = json_object_get(object, key);
    ck_assert_msg(json_is_number(number), "%s is not a number", key);
    return json_number_value(number);
}

void expect_words(const char *text, const char *words) {
    ck_assert_msg(strstr(text, words), "no '%s' in: %.1000s", words, text);
}

void check_example(const example *each) {
    const shell_result result = run_command(each->command);
    ck_assert_msg(result.code == each->code, "%s: exit %d, not %d: %.500s", each->command,
                  result.code, each->code, result.err);
    if (each->code < 2) {
        expect_words(result.out, each->words);
        return;
    }
    expect_words(result.err, each->words);
    ck_assert_msg(strncmp(result.err, "gridwave: ", 10) == 0 &&
                      strcspn(result.err, "\n") + 1 == strlen(result.err),
                  "%s: not one line: %.1000s", each->command, result.err);
    ck_assert_str_eq(result.out, "");
}

void write_text(const char *file, const char *text) {
    FILE *stream = fopen(file, "w");
    ck_assert_ptr_nonnull(stream);
    fputs(text, stream);
    ck_assert_int_eq(fclose(stream), 0);
}

static const char *pixel_for(char letter) {
    switch (letter) {
    case '#':
        return "0 0 0";
    case 'G':
        return "0 255 0";
    case 'R':
        return "255 0 0";
    case '+':
        return "128 128 128";
    default:
        return "255 255 255";
    }
}

void write_image(const char *file, const char *rows) {
    FILE *stream = fopen(file, "w");
    ck_assert_ptr_nonnull(stream);
    const size_t width = strcspn(rows, "\n");
    fprintf(stream, "P3 %zu %zu 255\n", width, strlen(rows) / (width + 1));
    for (const char *letter = rows; *letter; letter++)
        if (*letter != '\n')
            fprintf(stream, "%s\n", pixel_for(*letter));
    ck_assert_int_eq(fclose(stream), 0);
}

reference_map load_reference(const char *source, gw_moves moves, int32_t agent_size) {
    gw_grid *grid = NULL;
    ck_assert_int_eq(gw_grid_load(NULL, source, NULL, &grid), GW_OK);
    const reference_map map =
        reference_map_make(grid->weights, grid->width, grid->height, moves, agent_size);
    gw_grid_free(grid);
    return map;
}

picture read_picture(const char *file) {
    picture image = {0};
    image.rgb = stbi_load(file, &image.width, &image.height, NULL, 3);
    ck_assert_ptr_nonnull(image.rgb);
    return image;
}

uint32_t colour_at(const picture *image, int map_width, double x, double y) {
    const double scale = (double)image->width / map_width;
    const uint8_t *rgb =
        image->rgb + 3 * ((size_t)(y * scale) * (size_t)image->width + (size_t)(x * scale));
    return (uint32_t)rgb[0] << 16 | (uint32_t)rgb[1] << 8 | rgb[2];
}

static void enter_fresh_folder(void) {
    char folder[] = "test-XXXXXX";
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    write_image("room.ppm", "G.#.R\n"
                            "..#..\n"
                            ".....\n");
    write_image("split.ppm", "..#..\n"
                             "..#..\n");
    write_image("slope.ppm", ".+#.\n");
}

TCase *add_case(Suite *suite, const char *name) {
    TCase *tests = tcase_create(name);
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(tests, enter_fresh_folder, NULL);
    suite_add_tcase(suite, tests);
    return tests;
}
