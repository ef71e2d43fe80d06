// From image files to pixels: whole files in every format, and broken ones.
#include "fixtures.h"

#include <glob.h>

static const char walls[] = "#####.############### #.......#.......#...# #.###.#.#.#####.#.#.# "
                            "#.#...#...#...#...#.# #.#.#######.#.#####.# #.#.........#.....#.# "
                            "#.###.###########.#.# #...#.#.........#...# ###.#.#.###.###.##### "
                            "#...#...#.....#...... #.#######.###.#####.# #...........#.......# "
                            "#####################";

enum { WALL_PICTURES = 44 };

static bytes read_wall_picture(int index) {
    glob_t found;
    ck_assert_int_eq(glob(PICTURES "walls-*", 0, NULL, &found), 0);
    ck_assert_uint_eq(found.gl_pathc, WALL_PICTURES);
    const bytes file = read_file(found.gl_pathv[index]);
    globfree(&found);
    return file;
}

START_TEST(every_format_gives_the_same_map) {
    gw_grid *grid = decode(read_wall_picture(_i), NULL);
    expect_cells(grid, walls);
    ck_assert_uint_eq(grid->start_count + grid->goal_count, 0);
    gw_grid_free(grid);
}
END_TEST

START_TEST(every_cut_is_refused) {
    bytes file = read_wall_picture(_i);
    // A text image is whole once its last number has begun.
    if (file.at[0] == 'P' && file.at[1] <= '3')
        while (strchr(" \n", file.at[file.size - 1]))
            file.size--;
    // The first byte of a GIF, G, is a grid of one open cell.
    for (size_t size = file.at[0] == 'G' ? 2 : 0; size < file.size; size++)
        expect_refusal((bytes){file.at, size}, GW_BAD_FILE, size < 18 ? "" : "cut off");
}
END_TEST

#define BMP(pixels_at, header_size) "BM\0\0\0\0\0\0\0\0" pixels_at "\0\0\0" header_size "\0\0\0"
#define ONE_BY_TWO "\1\0\0\0\2\0\0\0"
#define BMP_REST "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
#define TGA(type) "\0\0" type "\0\0\0\0\0\0\0\0\0"

static const struct {
    bytes file;
    const char *cells;
} oddities[] = {
    {BYTES("P2\n# a\n3 # b\n1\n100\n49 50 # c\n100"), "#.."},
    {BYTES("\xEF\xBB\xBFP1\r\n3 1\r\n101\r\n\r\n"), "#.#"},
    {BYTES("P5 2 1 255\n\n\xFF"), "#."},
    {BYTES("P5\r\n2 1\r\n255\r\n\xFF\0"), ".#"},
    {BYTES("P5 2 1 255#a\n\xFF\0\n"), ".#"},
    {BYTES("P5 2 1 15\n\7\x08"), "#."},
    {BYTES("P5 2 1 65535\n\x7F\xFF\x80\0"), "#."},
    {BYTES("P6 1 1 1023\n\3\0\3\0\3\0P6"), "."},
    {BYTES("P4 9 2\n\x80\xFF\x7F\0"), "#.......# .#######."},
    // Top-down rows; a gap before the pixels; a 56-byte header with an alpha mask.
    {BYTES(BMP("\x36", "\x28") "\1\0\0\0\xFE\xFF\xFF\xFF\1\0\x18\0\0\0\0\0" BMP_REST
                               "\0\0\0\0\xFF\xFF\xFF\0"),
     "# ."},
    {BYTES(BMP("\x38", "\x28") ONE_BY_TWO "\1\0\x18\0\0\0\0\0" BMP_REST "--\0\0\0\0\xFF\xFF\xFF\0"),
     ". #"},
    {BYTES(BMP("\x46", "\x38") ONE_BY_TWO "\1\0\x20\0\3\0\0\0" BMP_REST
                                          "\0\0\0\xFF\0\0\xFF\0\0\xFF\0\0\xFF\0\0\0"
                                          "\xFF\0\0\0\0\0\0\0"),
     ". #"},
    // Bottom-up rows; right-to-left rows; a fourth channel that is only padding.
    {BYTES(TGA("\3") "\1\0\2\0\x08\0\0\xFF"), ". #"},
    // A plain BMP's fourth byte is unused, unless it is plainly alpha round something dark.
    {BYTES(BMP("\x36", "\x28") ONE_BY_TWO "\1\0\x20\0\0\0\0\0" BMP_REST "\0\0\0\0\xFF\xFF\xFF\xFF"),
     ". #"},
    {BYTES(BMP("\x36", "\x28") ONE_BY_TWO "\1\0\x20\0\0\0\0\0" BMP_REST "\0\0\0\0\0\0\0\xFF"),
     "# ."},
    {BYTES(TGA("\3") "\2\0\1\0\x08\x10\0\xFF"), ".#"},
    {BYTES(TGA("\2") "\2\0\1\0\x20\0\0\0\0\0\xFF\xFF\xFF\0"), "#."}};

START_TEST(odd_but_lawful_files_are_read) {
    gw_grid *grid = decode(oddities[_i].file, NULL);
    expect_cells(grid, oddities[_i].cells);
    gw_grid_free(grid);
}
END_TEST

#define PNG "\x89PNG\r\n\x1A\n"

static const struct {
    bytes file;
    gw_status status;
    const char *phrase;
} refusals[] = {
    {BYTES(PNG "\0\0\0\x0DIHDR\0\0\x40\1\0\0\0\1\x08\0\0\0\0----"), GW_TOO_LARGE, "16385x1"},
    {BYTES(PNG "\0\0\0\x0DIHDR\0\0\x40\0\0\0\x40\0\x10\6\0\0\0----"), GW_TOO_LARGE, "16-bit RGBA"},
    {BYTES("\xFF\xD8\xFF\xC0\0\x08\x08\x40\1\0\1\1"), GW_TOO_LARGE, "1x16385"},
    {BYTES("GIF89a\1\x40\1\0\0\0\0"), GW_TOO_LARGE, "16385x1"},
    {BYTES(BMP("\x36", "\x28") "\1\0\0\0\0\0\0\x80\1\0\x18\0\0\0\0\0"), GW_TOO_LARGE,
     "1x2147483648"},
    {BYTES(TGA("\3") "\xFF\xFF\1\0\x08\0"), GW_TOO_LARGE, "65535x1"},
    {BYTES("P5 4294967297 1 255\n"), GW_TOO_LARGE, "4294967297x1"},
    {BYTES("P5 0 1 255\n"), GW_BAD_FILE, "no cells"},
    {BYTES("P5 1 1 65536\n\0\0"), GW_BAD_FILE, "maxval is 65536"},
    {BYTES("P2 1 1 15 16"), GW_BAD_FILE, "sample of 16"},
    {BYTES("P2 2 1 15 1 -1"), GW_BAD_FILE, "expected a number"},
    {BYTES("P1 2 1 0 1 1"), GW_BAD_FILE, "more than its header's 2x1"},
    {BYTES("\x89PNG\n\x1A\n\0\0\0"), GW_BAD_FILE, "copied as text"},
    {BYTES("\xFF\xD8\xFF\xC9\0\x08\x08\0\1\0\1\1"), GW_BAD_FILE, "arithmetic-coded"},
    {BYTES("\xFF\xD8\xFF\xC4\0\5\0\xFF\xFF"), GW_BAD_FILE, "Huffman"},
    {BYTES("\xFF\xD8\xFF\xC0\0\x08\x08\x40\0\x40\0\1\xFF\xDA\0\2\xFF\xD9"), GW_BAD_FILE, "cut off"},
    {BYTES("<?xml version=\"1.0\"?>\n<svg/>"), GW_BAD_FILE, "SVG files"},
    {BYTES("P7\nWIDTH 1\nHEIGHT 1\nDEPTH 1\nMAXVAL 255\nENDHDR\n\0"), GW_BAD_FILE, "PAM files"},
    {BYTES("/* XPM */\nstatic char *map[] = {"), GW_BAD_FILE, "XPM files"},
    {BYTES("image: depot.pgm\n"), GW_BAD_FILE, "YAML"},
    {BYTES("BMW and other cars, in plain text"), GW_BAD_FILE, "not a Moving AI map"}};

START_TEST(bad_headers_are_refused) {
    expect_refusal(refusals[_i].file, refusals[_i].status, refusals[_i].phrase);
}
END_TEST

START_TEST(foreign_formats_are_named) {
    expect_refusal(read_file(PICTURES "foreign.webp"), GW_BAD_FILE, "WebP");
    expect_refusal(read_file(PICTURES "foreign.tiff"), GW_BAD_FILE, "TIFF");
    expect_refusal(read_file(PICTURES "foreign.bmp"), GW_BAD_FILE, "run-length BMP");
}
END_TEST

START_TEST(no_changed_byte_of_a_png_goes_unseen) {
    const bytes file = read_file(PICTURES "walls-grey8.png");
    char copy[512];
    ck_assert_uint_le(file.size, sizeof copy);
    for (size_t at = 0; at < file.size; at++) {
        memcpy(copy, file.at, file.size);
        copy[at] ^= 1;
        gw_grid *grid = NULL;
        ck_assert_int_ne(gw_grid_decode(NULL, copy, file.size, NULL, &grid), GW_OK);
    }
}
END_TEST

START_TEST(a_photograph_is_turned_upright) {
    // Where the opening in the top wall ends up, for each orientation.
    static const gw_point openings[] = {{5, 0}, {15, 0}, {15, 12}, {5, 12},
                                        {0, 5}, {12, 5}, {12, 15}, {0, 15}};
    char file[2048] = "\xFF\xD8\xFF\xE1\0\x1C"
                      "Exif\0\0MM\0*\0\0\0\x08\0\1\x01\x12\0\3\0\0\0\1\0?";
    enum { ORIENTATION = 31, REST = 32 };
    const bytes plain = read_file(PICTURES "walls-grey.jpg");
    ck_assert_uint_le(REST + plain.size, sizeof file);
    file[ORIENTATION] = (char)(1 + _i);
    memcpy(&file[REST], plain.at + 2, plain.size - 2);
    gw_grid *grid = decode((bytes){file, REST + plain.size - 2}, NULL);
    ck_assert_int_eq(grid->width, _i < 4 ? 21 : 13);
    ck_assert_uint_eq(grid->weights[openings[_i].y * grid->width + openings[_i].x], 1);
    gw_grid_free(grid);
}
END_TEST

void add_format_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_format_gives_the_same_map, 0, WALL_PICTURES);
    tcase_add_loop_test(tests, every_cut_is_refused, 0, WALL_PICTURES);
    tcase_add_loop_test(tests, odd_but_lawful_files_are_read, 0, COUNT(oddities));
    tcase_add_loop_test(tests, bad_headers_are_refused, 0, COUNT(refusals));
    tcase_add_test(tests, foreign_formats_are_named);
    tcase_add_test(tests, no_changed_byte_of_a_png_goes_unseen);
    tcase_add_loop_test(tests, a_photograph_is_turned_upright, 0, 8);
}
