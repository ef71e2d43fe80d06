#include "fixtures.h"

#include "reference.h"

bytes text(const char *string) {
    return (bytes){string, strlen(string)};
}

void write_file(const char *name, bytes content) {
    FILE *file = fopen(name, "wb");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fwrite(content.at, 1, content.size, file), content.size);
    ck_assert_int_eq(fclose(file), 0);
}

bytes read_file(const char *name) {
    static char buffer[1 << 18];
    FILE *file = fopen(name, "rb");
    ck_assert_msg(file, "cannot open %s", name);
    const size_t size = fread(buffer, 1, sizeof buffer - 1, file);
    ck_assert(feof(file));
    fclose(file);
    buffer[size] = '\0';
    return (bytes){buffer, size};
}

gw_grid *load(const char *source, const gw_load_options *options) {
    gw_grid *grid = NULL;
    OK(gw_grid_load(NULL, source, options, &grid));
    return grid;
}

gw_grid *decode(bytes file, const gw_load_options *options) {
    gw_grid *grid = NULL;
    OK(gw_grid_decode(NULL, file.at, file.size, options, &grid));
    return grid;
}

static int row_width(const char *rows) {
    return (int)strcspn(rows, " ");
}

static int row_count(const char *rows) {
    return ((int)strlen(rows) + 1) / (row_width(rows) + 1);
}

gw_grid *draw(const char *rows, const gw_load_options *options) {
    static const uint32_t palette[128] = {['#'] = 0x000000, ['.'] = 0xFFFFFF, ['g'] = 0x00FF00,
                                          ['G'] = 0x008000, ['r'] = 0xFF0000, ['R'] = 0xED1C24,
                                          ['b'] = 0x0952C6, ['o'] = 0xFF7F27, ['t'] = 0x09785D,
                                          ['w'] = 0x8B4513, ['p'] = 0xFFC8C8, ['m'] = 0xCDCDCD};
    char file[4096];
    ck_assert_uint_lt(3 * strlen(rows) + 32, sizeof file);
    size_t size = (size_t)sprintf(file, "P6 %d %d 255\n", row_width(rows), row_count(rows));
    for (; *rows; rows++)
        for (int shift = 16; shift >= 0 && *rows != ' '; shift -= 8)
            file[size++] = (char)(palette[(size_t)*rows] >> shift);
    return decode((bytes){file, size}, options);
}

void expect_cells(const gw_grid *grid, const char *rows) {
    char found[4096];
    ck_assert_uint_lt(2 * count_cells(grid), sizeof found);
    size_t length = 0;
    for (size_t i = 0; i < count_cells(grid); i++) {
        if (i && i % (size_t)grid->width == 0)
            found[length++] = ' ';
        found[length++] = "#.23456789+"[grid->weights[i] < 10 ? grid->weights[i] : 10];
    }
    found[length] = '\0';
    ck_assert_str_eq(found, rows);
}

void expect_same_cells(const gw_grid *grid, int32_t width, int32_t height, const uint8_t *weights) {
    ck_assert_int_eq(grid->width, width);
    ck_assert_int_eq(grid->height, height);
    ck_assert_mem_eq(grid->weights, weights, count_cells(grid));
}

void expect_point(gw_point point, int32_t x, int32_t y) {
    ck_assert_msg(point.x == x && point.y == y, "%d,%d is not %d,%d", point.x, point.y, x, y);
}

void expect_warning(const gw_grid *grid, const char *phrase) {
    const char *first = grid->warning_count ? grid->warnings[0] : "";
    ck_assert_msg(grid->warning_count == (phrase != NULL) && (!phrase || strstr(first, phrase)),
                  "%zu warnings, the first \"%s\"", grid->warning_count, first);
    ck_assert_msg(!strstr(first, "--"), "the library names a program's flag: \"%s\"", first);
}

void expect_failure(gw_status status, gw_status expected, const char *phrase) {
    ck_assert_msg(status == expected && strstr(gw_error_message(), phrase),
                  "expected \"%s\", but got %s: %s", phrase, gw_status_name(status),
                  gw_error_message());
}

void expect_refusal(bytes file, gw_status expected, const char *phrase) {
    gw_grid *grid = NULL;
    expect_failure(gw_grid_decode(NULL, file.at, file.size, NULL, &grid), expected, phrase);
    ck_assert_ptr_null(grid);
}

size_t count_cells(const gw_grid *grid) {
    return (size_t)grid->width * (size_t)grid->height;
}

size_t count_open(const gw_grid *grid) {
    size_t count = 0;
    for (size_t i = 0; i < count_cells(grid); i++)
        count += grid->weights[i] != 0;
    return count;
}

double optimal_cost(const gw_grid *grid, gw_point start, gw_point goal) {
    reference_map map =
        reference_map_make(grid->weights, grid->width, grid->height, GW_MOVES_NO_CORNERS, 1);
    const double cost = reference_cost(&map, start, goal, NULL);
    reference_map_free(&map);
    return cost;
}
