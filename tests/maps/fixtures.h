// What the tests of map files share. They run in a scratch folder, and name files relative to it.
#ifndef GRIDWAVE_TESTS_MAPS_FIXTURES_H
#define GRIDWAVE_TESTS_MAPS_FIXTURES_H

#include <check.h>
#include <gridwave/gridwave.h>
#include <stdio.h>
#include <stdlib.h>

#define PICTURES SOURCE_DIR "/tests/maps/pictures/"
#define SHARED SOURCE_DIR "/../shared/"
#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

typedef struct bytes {
    const char *at;
    size_t size;
} bytes;

// A string literal that may hold zeros, in a table.
#define BYTES(literal) {(literal), sizeof(literal) - 1}

#define OK(call) ck_assert_msg((call) == GW_OK, "%s", gw_error_message())
#define OPTIONS(...) (&(gw_load_options){.size = sizeof(gw_load_options), __VA_ARGS__})

bytes text(const char *string);
void write_file(const char *name, bytes content);

// The bytes last until the next call.
bytes read_file(const char *name);

gw_grid *load(const char *source, const gw_load_options *options);
gw_grid *decode(bytes file, const gw_load_options *options);

// Decodes rows, parted by spaces, in which a character is a pixel: see the palette in fixtures.c.
gw_grid *draw(const char *rows, const gw_load_options *options);

// Rows are parted by spaces. '#' is a wall, '.' weighs 1, and a digit that much.
void expect_cells(const gw_grid *grid, const char *rows);
void expect_same_cells(const gw_grid *grid, int32_t width, int32_t height, const uint8_t *weights);
void expect_point(gw_point point, int32_t x, int32_t y);

// The grid's one warning must hold this phrase. Null means that it has none.
void expect_warning(const gw_grid *grid, const char *phrase);
void expect_failure(gw_status status, gw_status expected, const char *phrase);
void expect_refusal(bytes file, gw_status expected, const char *phrase);

size_t count_cells(const gw_grid *grid);
size_t count_open(const gw_grid *grid);

// By the reference search, with no corners cut.
double optimal_cost(const gw_grid *grid, gw_point start, gw_point goal);

void add_dot_tests(TCase *tests);
void add_fault_tests(TCase *tests);
void add_format_tests(TCase *tests);
void add_generator_tests(TCase *tests);
void add_image_tests(TCase *tests);
void add_movingai_tests(TCase *tests);
void add_real_file_tests(TCase *tests);
void add_robot_map_tests(TCase *tests);
void add_saving_tests(TCase *tests);
void add_saved_edge_tests(TCase *tests);
void add_scenario_tests(TCase *tests);
void add_text_grid_tests(TCase *tests);

#endif
