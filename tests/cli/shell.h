// Runs the command as its users do, from a shell, in a folder that holds a few small maps.
#ifndef CLI_TESTS_SHELL_H
#define CLI_TESTS_SHELL_H

#include "reference.h"

#include <check.h>
#include <jansson.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

// The strings last until the next run.
typedef struct shell_result {
    int code;
    const char *out, *err;
} shell_result;

shell_result run(const char *format, ...) __attribute__((format(printf, 1, 2)));

// The command must exit with `code` and print one JSON object, which lasts until the next call.
json_t *run_json(int code, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *text_of(json_t *object, const char *key);
double number_of(json_t *object, const char *key);

// A command, its exit code, and words that it must print.
typedef struct example {
    const char *command;
    int code;
    const char *words;
} example;

// With code 0 or 1 the words are on standard output. With 2 or 3 they are in the only line on
// standard error, and nothing else is printed.
void check_example(const example *each);
void expect_words(const char *text, const char *words);

void write_text(const char *file, const char *text);

// Draws a PPM: # is black, G green, R red, + mid-grey, and anything else white. Lines end with \n.
void write_image(const char *file, const char *rows);

// A generated map, as the reference sees it.
reference_map load_reference(const char *source, gw_moves moves, int32_t agent_size);

typedef struct picture {
    int width, height;
    uint8_t *rgb; // The caller frees it.
} picture;

picture read_picture(const char *file);

// The colour at a place given in cells, of a map that is `map_width` cells wide.
uint32_t colour_at(const picture *image, int map_width, double x, double y);

// A case whose tests each start in a fresh folder with room.ppm, split.ppm and slope.ppm.
TCase *add_case(Suite *suite, const char *name);

void add_usage_tests(Suite *suite);
void add_path_tests(Suite *suite);
void add_batch_tests(Suite *suite);
void add_field_tests(Suite *suite);
void add_map_tests(Suite *suite);
void add_model_tests(Suite *suite);
void add_report_tests(Suite *suite);

// Tests on other people's maps, which the variable SHARED leads to.
void add_shared_tests(Suite *suite);

#endif
