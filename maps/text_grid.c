// The first 64 KiB settle where the grid begins and what parts its cells. From there on, every line
// is a row of that form or an error.
#include "text_grid.h"

#include "columns.h"
#include "engine/core/status.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

enum { MOST_TITLE_LINES = 16, LONGEST_ROW = 1 << 20, NO_DELIMITER = -1 };

typedef struct reader {
    gwi_grid *grid;
    const gwi_symbols *symbols;
    int delimiter; // NO_DELIMITER: each character is a cell.
    bool has_grid;
    uint64_t first_line;
    float *row;
    bool has_point, has_comma; // The decimal marks that have been met.
    bool has_unlisted;         // A number has been met that the legend leaves out.
} reader;

// ---- Cells

static bool is_wall_word(gwi_text cell) {
    return gwi_text_is(cell, "inf") || gwi_text_is(cell, "+inf") || gwi_text_is(cell, "infinity") ||
           gwi_text_is(cell, "wall");
}

// The weight of a cell that is no number, or a negative one if it is unknown.
static float weigh_word(const gwi_symbols *symbols, gwi_text cell) {
    const gwi_symbol *symbol = gwi_find_symbol(symbols, cell, NAN);
    if (symbol)
        return symbol->weight;
    if (is_wall_word(cell))
        return 0;
    return cell.length == 1 ? gwi_weigh_character(symbols, cell) : -1;
}

static gw_status refuse_cell(const reader *read, size_t x, gwi_text cell, const char *cause) {
    return gwi_fail(GW_BAD_FILE, "cell %zu,%d is \"%.*s\", %s", x, read->grid->view.height,
                    GWI_QUOTE(cell), cause);
}

static gw_status weigh_number(reader *read, size_t x, gwi_text cell, double number) {
    read->has_point |= memchr(cell.start, '.', cell.length) != NULL;
    read->has_comma |= memchr(cell.start, ',', cell.length) != NULL;
    if (gwi_has_doubtful_comma(cell, (char)read->delimiter) || (read->has_point && read->has_comma))
        return refuse_cell(read, x, cell,
                           "and the file leaves it unclear which mark is the decimal one: write "
                           "numbers with a point, and with no mark for thousands");
    const gwi_symbol *symbol = gwi_find_symbol(read->symbols, cell, number);
    if (symbol) {
        read->row[x] = symbol->weight;
        return GW_OK;
    }
    if (number < 0)
        return refuse_cell(
            read, x, cell,
            "but a weight cannot be negative: if it is a tile's number, " GWI_SYMBOLS_OPTION
            " gives it a weight");
    if (number > FLT_MAX || (number > 0 && number < FLT_MIN))
        return refuse_cell(read, x, cell, "which is beyond the range of weights");
    if (read->symbols->count && !read->has_unlisted)
        gwi_grid_warn(read->grid,
                      "numbers that " GWI_SYMBOLS_OPTION " leaves out weigh themselves, and 0 is a "
                      "wall: the first is %.*s, at %zu,%d",
                      GWI_QUOTE(cell), x, read->grid->view.height);
    read->has_unlisted = true;
    read->row[x] = fabsf((float)number);
    return GW_OK;
}

static gw_status weigh_cell(reader *read, size_t x, gwi_text cell) {
    double number = 0;
    if (gwi_parse_number(cell, &number))
        return weigh_number(read, x, cell, number);
    read->row[x] = weigh_word(read->symbols, cell);
    if (read->row[x] >= 0)
        return GW_OK;
    if (!cell.length)
        return gwi_fail(GW_BAD_FILE,
                        "cell %zu,%d is empty: a wall is 0, and rows and columns take no labels", x,
                        read->grid->view.height);
    return refuse_cell(read, x, cell,
                       "which is not a number: " GWI_SYMBOLS_OPTION " can give it a weight");
}

// ---- The form

static bool is_padding_only(gwi_text text, int delimiter) {
    const char separators[] = {'"', (char)delimiter, '\0'};
    return !gwi_text_word(&text, separators).length;
}

static int find_delimiter(const gwi_symbols *symbols, gwi_text line) {
    // A comma comes after those that may part numbers with decimal commas.
    for (const char *mark = ";\t|, "; *mark; mark++)
        if (memchr(line.start, *mark, line.length) && symbols->characters[(uint8_t)*mark] < 0)
            return *mark;
    return NO_DELIMITER;
}

// Whether a line was meant as a row, however badly, rather than as a title or a header.
static bool looks_like_row(const gwi_symbols *symbols, gwi_text line, int delimiter) {
    size_t known = 0, unknown = 0;
    for (bool unclosed = false; line.length;) {
        double number = 0;
        gwi_text cell = {line.start, gwi_character_length(line)};
        if (delimiter == NO_DELIMITER)
            line = gwi_text_after(line, cell.length);
        else
            cell = gwi_take_field(&line, (char)delimiter, &unclosed);
        if (gwi_parse_number(cell, &number) || gwi_text_is(cell, "nan") ||
            weigh_word(symbols, cell) >= 0)
            known++;
        else
            unknown += cell.length > 0;
    }
    const bool is_prose = delimiter == ' ' || delimiter == NO_DELIMITER;
    return known > unknown || (known && known == unknown && !is_prose);
}

// Lines such as 0110 may be one column of numbers, or rows of digits. The current line is the
// first.
static gw_status tell_digits_apart(reader *read, gwi_lines *lines, bool is_whole_file) {
    const size_t length = lines->line.length;
    bool is_even = true;
    do {
        double number = 0;
        if (!is_whole_file && lines->source->at == lines->source->size)
            break; // The sample's last line may be cut short.
        // Hundreds of digits are too many for a number, which settles it too.
        if (!gwi_parse_number(lines->line, &number) && !is_wall_word(lines->line))
            return GW_OK;
        is_even &= lines->line.length == length;
    } while (gwi_lines_next(lines) == GW_OK && lines->line.length);
    if (length > 1 && is_even)
        return gwi_fail(GW_BAD_FILE,
                        "each line could be one number or a row of digits: part the cells with "
                        "commas (end each line with one, for a single column), or give the digits "
                        "weights with " GWI_SYMBOLS_OPTION);
    read->delimiter = ',';
    return GW_OK;
}

static gw_status find_form(reader *read, gwi_lines *lines, bool is_whole_file) {
    size_t title_length = 0;
    for (int titles = 0; titles <= MOST_TITLE_LINES; titles++) {
        if (gwi_lines_next(lines) != GW_OK || !lines->line.length)
            return GW_OK;
        read->delimiter = find_delimiter(read->symbols, lines->line);
        const bool has_spaces = read->delimiter == ' ';
        if (!looks_like_row(read->symbols, lines->line, read->delimiter)) {
            read->delimiter = NO_DELIMITER;
            if (!has_spaces || !looks_like_row(read->symbols, lines->line, NO_DELIMITER)) {
                // A row of unknown characters is as long as the rows under it, unlike a title.
                if (lines->line.length != title_length)
                    read->first_line = lines->number;
                title_length = lines->line.length;
                continue;
            }
        }
        if (read->delimiter != NO_DELIMITER || lines->line.length != title_length)
            read->first_line = lines->number;
        read->has_grid = true;
        if (read->delimiter == NO_DELIMITER && !read->symbols->lists_characters)
            return tell_digits_apart(read, lines, is_whole_file);
        return GW_OK;
    }
    return GW_OK;
}

// ---- Rows

static gw_status weigh_row(reader *read, const gwi_lines *lines, size_t *count) {
    if (read->delimiter == NO_DELIMITER)
        return gwi_weigh_characters(read->symbols, lines->line, read->row, GW_MAX_SIDE, count);
    gwi_text rest = lines->whole_line;
    // Empty fields at the end are no cells: LDtk ends its rows with a comma.
    while (rest.length && (gwi_is_space(rest.start[rest.length - 1]) ||
                           rest.start[rest.length - 1] == read->delimiter))
        rest.length--;
    for (*count = 0; rest.length; ++*count) {
        bool unclosed = false;
        const gwi_text cell = gwi_take_field(&rest, (char)read->delimiter, &unclosed);
        if (!cell.length && is_padding_only(rest, read->delimiter))
            break;
        if (*count < GW_MAX_SIDE)
            GWI_TRY(weigh_cell(read, *count, cell));
    }
    return GW_OK;
}

static bool counts_columns(const float *row, size_t count) {
    for (size_t x = 0; x < count; x++)
        if (row[x] != (float)x)
            return false;
    return count > 2;
}

static gw_status read_row(reader *read, const gwi_lines *lines) {
    gw_grid *view = &read->grid->view;
    size_t count = 0;
    if (lines->clipped)
        return gwi_fail(GW_TOO_LARGE, "the row is longer than %d MiB", LONGEST_ROW >> 20);
    GWI_TRY(weigh_row(read, lines, &count));
    if (count == 0)
        return GW_OK; // A spreadsheet's empty row.
    if (view->height == 0) {
        GWI_TRY(gwi_check_sides((double)count, 1));
        view->width = (int32_t)count;
        if (read->delimiter != NO_DELIMITER && counts_columns(read->row, count))
            gwi_grid_warn(read->grid, "the first row counts 0, 1, 2 and so on, and was read as "
                                      "weights: if it is a header, save the grid without one");
    }
    if (count != (size_t)view->width)
        return gwi_fail(GW_BAD_FILE, "the row is too %s: it has %zu cells, and the first has %d",
                        count < (size_t)view->width ? "short" : "long", count, view->width);
    return gwi_grid_add_row(read->grid, read->row);
}

static gw_status read_rows(reader *read, gwi_lines *lines) {
    for (bool titled = false;;) {
        GWI_TRY(gwi_lines_next(lines));
        if (!lines->line.length)
            return gwi_check_sides(read->grid->view.width, read->grid->view.height);
        if (lines->number >= read->first_line) {
            GWI_TRY(read_row(read, lines));
        } else if (!titled && !is_padding_only(lines->line, read->delimiter)) {
            gwi_grid_warn(read->grid,
                          "the grid begins on line %" PRIu64 ": \"%.*s\" was taken for a title",
                          read->first_line, GWI_QUOTE(lines->line));
            titled = true;
        }
    }
}

static gw_status read_grid(reader *read, gwi_source *source, gwi_lines **lines) {
    const bool keeps_spaces = read->symbols->characters[' '] >= 0;
    const size_t size = GWI_MIN(source->size, (size_t)GWI_LINE_CAPACITY);
    gwi_source sample = gwi_source_of_memory(source->allocator, source->bytes, size);
    if (!(*lines = gwi_lines_create(&sample, GWI_LINE_CAPACITY)))
        return GW_OUT_OF_MEMORY;
    (*lines)->keeps_spaces = keeps_spaces;
    GWI_TRY(find_form(read, *lines, source->ended && size == source->size));
    if (!read->has_grid)
        return gwi_fail(
            GW_BAD_FILE,
            "not a Moving AI map, a PNG, BMP, TGA, GIF, JPEG or PNM image, nor a grid of "
            "numbers or of known characters (" GWI_SYMBOLS_OPTION " adds others)");
    gwi_free(*lines);
    // A short file needs no more than twice its size, even once UTF-16 has become UTF-8.
    *lines = gwi_lines_create(source, source->ended ? GWI_MIN(2 * source->size, (size_t)LONGEST_ROW)
                                                    : LONGEST_ROW);
    read->row = gwi_alloc(source->allocator, GW_MAX_SIDE, sizeof *read->row);
    if (!*lines || !read->row)
        return GW_OUT_OF_MEMORY;
    (*lines)->keeps_spaces = keeps_spaces;
    return gwi_lines_locate_error(*lines, read_rows(read, *lines));
}

gw_status gwi_read_text_grid(gwi_grid *grid, gwi_source *source, const gwi_symbols *symbols) {
    reader read = {.grid = grid, .symbols = symbols};
    gwi_lines *lines = NULL;
    const gw_status status = read_grid(&read, source, &lines);
    gwi_free(lines);
    gwi_free(read.row);
    return status;
}

void gwi_write_csv(FILE *stream, const gw_grid *grid) {
    size_t cell = 0;
    for (int32_t y = 0; y < grid->height && !ferror(stream); y++) {
        for (int32_t x = 0; x < grid->width; x++, cell++) {
            if (x)
                (void)fputc(',', stream);
            if (grid->real_weights)
                (void)fputs(gwi_decimal_of(grid->real_weights[cell]).text, stream);
            else
                (void)fprintf(stream, "%d", grid->weights[cell]);
        }
        // Without a comma, a single column could pass for rows of digits.
        (void)fputs(grid->width == 1 ? ",\n" : "\n", stream);
    }
}
