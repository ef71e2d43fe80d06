// A header of keys and numbers, in any order and case, and then the cells from the top left. Spaces
// part the cells, and lines may break anywhere among them.
#include "esri.h"

#include "engine/core/status.h"

#include <math.h>

enum {
    COLUMNS,
    ROWS,
    LEFT,
    BOTTOM,
    FIRST_X,
    FIRST_Y,
    CELL_SIZE,
    CELL_WIDTH,
    CELL_HEIGHT,
    NO_DATA,
    KEYS
};

// The format's own mark for missing data, in a file that names no other.
enum { USUAL_NO_DATA = -9999 };

// The key's place, or KEYS.
static size_t take_key(gwi_text *line) {
    static const char *const names[KEYS] = {"ncols",     "nrows",       "xllcorner", "yllcorner",
                                            "xllcenter", "yllcenter",   "cellsize",  "dx",
                                            "dy",        "nodata_value"};
    const gwi_text word = gwi_text_word(line, "");
    size_t key = 0;
    while (key < KEYS && !gwi_text_is(word, names[key]))
        key++;
    return key;
}

bool gwi_is_esri_header(gwi_text line) {
    return take_key(&line) < KEYS;
}

// A key that is missing stays NaN. Stops on the first line of cells.
static gw_status read_header(gwi_lines *lines, const gwi_symbols *symbols, double values[KEYS]) {
    bool given[KEYS] = {false};
    gwi_text rest = lines->line;
    for (size_t key; (key = take_key(&rest)) < KEYS; rest = lines->line) {
        rest = gwi_text_trim(rest);
        // A mark such as nan is a wall in any grid.
        const bool is_wall =
            key == NO_DATA && rest.length > 1 && gwi_weigh_word(symbols, rest) >= 0;
        if (given[key] || (!is_wall && !gwi_parse_number(rest, &values[key])))
            return gwi_fail(
                GW_BAD_FILE,
                "each key of an ESRI grid comes once, with one number, but this is \"%.*s\"",
                GWI_QUOTE(lines->line));
        given[key] = true;
        GWI_TRY(gwi_lines_next(lines));
    }
    if (values[COLUMNS] != floor(values[COLUMNS]) || values[ROWS] != floor(values[ROWS]))
        return gwi_fail(GW_BAD_FILE,
                        "an ESRI grid's header needs ncols and nrows, as whole numbers");
    if (!given[NO_DATA])
        values[NO_DATA] = USUAL_NO_DATA;
    return gwi_check_sides(values[COLUMNS], values[ROWS]);
}

static void set_frame(gwi_grid *grid, const double values[KEYS]) {
    const double size = isnan(values[CELL_SIZE]) ? values[CELL_WIDTH] : values[CELL_SIZE];
    const gw_frame frame = {.resolution = size,
                            .x = isnan(values[LEFT]) ? values[FIRST_X] - size / 2 : values[LEFT],
                            .y = isnan(values[BOTTOM]) ? values[FIRST_Y] - size / 2
                                                       : values[BOTTOM]};
    if (fabs(values[CELL_HEIGHT] - size) > 1e-6 * size)
        gwi_grid_warn(grid, "the cells are %g by %g, and were read as squares", size,
                      values[CELL_HEIGHT]);
    else if (size > 0 && isfinite(frame.x) && isfinite(frame.y))
        grid->view.frame = frame;
}

// A mark with a fraction or an exponent may have fewer digits in the header than in the cells.
static bool is_missing(gwi_text cell, double mark) {
    double number = 0;
    const bool is_exact = mark == floor(mark) && fabs(mark) <= UINT32_MAX;
    return gwi_parse_number(cell, &number) &&
           fabs(number - mark) <= (is_exact ? 0 : 2e-6 * fabs(mark));
}

gw_status gwi_read_esri(gwi_grid *grid, gwi_lines *lines, const gwi_symbols *symbols, float *row) {
    double values[KEYS];
    for (size_t key = 0; key < KEYS; key++)
        values[key] = NAN;
    GWI_TRY(read_header(lines, symbols, values));
    set_frame(grid, values);
    gw_grid *view = &grid->view;
    view->width = (int32_t)values[COLUMNS];
    const int32_t height = (int32_t)values[ROWS];
    gwi_cells cells = {.grid = grid, .symbols = symbols, .delimiter = ' '};
    size_t x = 0;
    while (lines->line.length) {
        if (lines->clipped)
            return gwi_fail(GW_TOO_LARGE, "the line is longer than %zu MiB", lines->capacity >> 20);
        for (gwi_text cell, rest = lines->line; (cell = gwi_text_word(&rest, "")).length;) {
            if (view->height == height)
                return gwi_fail(GW_BAD_FILE, "there are more cells than the header's %dx%d",
                                view->width, height);
            const gwi_text meant = is_missing(cell, values[NO_DATA]) ? gwi_text_of("nan") : cell;
            GWI_TRY(gwi_weigh_cell(&cells, x, meant, &row[x]));
            x = (x + 1) % (size_t)view->width;
            if (x == 0)
                GWI_TRY(gwi_grid_add_row(grid, row));
        }
        GWI_TRY(gwi_lines_next(lines));
    }
    if (view->height < height)
        return gwi_fail(GW_BAD_FILE, "the file is cut off after %d of its %d rows", view->height,
                        height);
    return GW_OK;
}
