// The first 64 KiB settle the grid's form: where it begins, what parts its cells, and which columns
// come before them. From there on, every line is a row of that form or an error.
#include "text_grid.h"

#include "border.h"
#include "columns.h"
#include "engine/core/status.h"
#include "esri.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_TITLE_LINES = 16, LONGEST_ROW = 1 << 20, MOST_EMPTY_ROWS = 1 << 20, NO_DELIMITER = 0 };

// Follows a row or a column, to learn whether it counts up by one as labels do.
typedef struct tally {
    double first;
    size_t length;
    bool is_broken;
} tally;

// What a line holds, before it is known to be a row.
typedef struct line_shape {
    uint64_t number;
    size_t length;
    char delimiter;        // With NO_DELIMITER, each character is a cell.
    size_t margin, end;    // The empty cells that it begins with, and the end of the last full one.
    size_t known, unknown; // Full cells that have a weight, and that have none.
    bool begins_quoted, ends_quoted;
    tally cells;
    double size[2]; // The one or two whole numbers that are all it holds, or else 0.
} line_shape;

typedef struct reader {
    gwi_grid *grid;
    gwi_symbols *symbols;
    gwi_cells cells;
    float *row;

    bool has_grid, is_esri, has_labels;
    bool keeps_empty; // The legend gives empty cells a weight.
    uint64_t first_line;
    size_t margin;        // The columns before the cells, which hold labels or nothing.
    line_shape size_line; // Its number is 0 if the file has none.

    uint64_t empty_line;       // The first empty row since the last full one, or 0.
    int32_t open_rows;         // Those that end with an empty cell.
    tally rows[2], columns[2]; // The first two of each.
    bool is_foreign;           // Some row is not written as gwi_write_csv() writes them.
    bool warned_of_character;
} reader;

static void count_up(tally *run, gwi_text cell) {
    double number = 0;
    if (run->is_broken)
        return;
    run->is_broken = !gwi_is_plain_integer(cell) || !gwi_parse_number(cell, &number);
    run->first = run->length ? run->first : number;
    run->is_broken |= number != run->first + (double)run->length++;
}

// Whether it counts from 0 or 1, and has at least so many cells.
static bool counts(const tally *run, size_t least) {
    return !run->is_broken && run->length >= least && (run->first == 0 || run->first == 1);
}

// ---- The form

static line_shape measure_cells(const gwi_symbols *symbols, gwi_text line, char delimiter) {
    line_shape shape = {.delimiter = delimiter};
    gwi_text previous = {line.start, 0};
    bool unclosed = false;
    for (size_t x = 0; line.length; x++) {
        gwi_text cell = {line.start, gwi_character_length(line)};
        shape.ends_quoted = line.start[0] == '"';
        shape.begins_quoted |= x == 0 && shape.ends_quoted;
        if (delimiter == NO_DELIMITER)
            line = gwi_text_after(line, cell.length);
        else
            cell = gwi_take_field(&line, delimiter, &unclosed);
        if (!cell.length)
            continue;
        // The names in a header differ, so a word that repeats is a tile.
        const bool repeats = delimiter != NO_DELIMITER && cell.length == previous.length &&
                             memcmp(cell.start, previous.start, cell.length) == 0;
        double number = 0;
        if (repeats || gwi_parse_number(cell, &number) || gwi_weigh_word(symbols, cell) >= 0)
            shape.known++;
        else
            shape.unknown++;
        shape.margin = shape.end ? shape.margin : x;
        shape.end = x + 1;
        count_up(&shape.cells, cell);
        previous = cell;
    }
    return shape;
}

// Whether a line was meant as a row, however badly, rather than as a title or a header.
static bool looks_like_row(const line_shape *line) {
    const bool is_prose = line->delimiter == ' ' || line->delimiter == NO_DELIMITER;
    return line->known > line->unknown ||
           (line->known && line->known == line->unknown && !is_prose);
}

static void read_size(gwi_text line, double size[2]) {
    static const char separators[] = ",;|\"xX";
    const gwi_text first = gwi_text_word(&line, separators);
    const gwi_text second = gwi_text_word(&line, separators);
    if (!gwi_parse_whole(first, &size[0]) ||
        !gwi_parse_whole(second.length ? second : first, &size[1]) ||
        gwi_text_word(&line, separators).length)
        size[0] = size[1] = 0;
}

static char find_delimiter(const gwi_symbols *symbols, const gwi_lines *lines) {
    // A comma comes after those that may part numbers with decimal commas. Tabs alone are empty
    // cells.
    const gwi_text trimmed = gwi_text_trim(lines->line);
    const bool has_empty_cells = gwi_listed_word(symbols, gwi_text_of("")) >= 0;
    const gwi_text line = has_empty_cells ? lines->whole_line : trimmed;
    for (const char *mark = ";\t|, "; *mark; mark++)
        if (memchr(line.start, *mark, line.length) && !gwi_lists_character(symbols, *mark))
            return *mark;
    return NO_DELIMITER;
}

static line_shape measure_line(const gwi_symbols *symbols, const gwi_lines *lines) {
    const char delimiter = find_delimiter(symbols, lines);
    line_shape shape = measure_cells(
        symbols, delimiter == NO_DELIMITER ? lines->line : lines->whole_line, delimiter);
    if (delimiter == ' ' && !looks_like_row(&shape)) {
        const line_shape characters = measure_cells(symbols, lines->line, NO_DELIMITER);
        shape = looks_like_row(&characters) ? characters : shape;
    }
    shape.number = lines->number;
    shape.length = lines->line.length;
    // NumPy writes a header after "# ", and that mark is then no cell.
    if (lines->line.length > 2 && memcmp(lines->line.start, "# ", 2) == 0 && shape.end == 3) {
        read_size(gwi_text_after(lines->line, 2), shape.size);
        shape.unknown += shape.size[0] > 0;
    } else {
        read_size(lines->line, shape.size);
    }
    return shape;
}

// Whether a line gives the size of a grid whose first row is the next.
static bool gives_size(const line_shape *line, const line_shape *next) {
    const double width = (double)next->end;
    // A size may be as wide as the grid by chance, but is then seldom written as its rows are.
    const bool has_two = line->delimiter != NO_DELIMITER || line->size[0] != line->size[1];
    const bool differs =
        line->end != next->end || line->unknown || (has_two && next->delimiter == NO_DELIMITER);
    return next->end > 1 && differs && (line->size[0] == width || line->size[1] == width);
}

// Whether a line names the columns of the next, but for a first column of labels. pandas and R's
// write.csv() leave that column's name empty. R's write.table() leaves it out, and quotes the
// labels.
static bool heads_labels(const line_shape *line, const line_shape *next) {
    if (line->delimiter != next->delimiter ||
        line->known + line->unknown != line->end - line->margin)
        return false;
    if (line->margin)
        return next->margin + 1 == line->margin && next->end == line->end;
    return next->end == line->end + 1 && line->begins_quoted && next->begins_quoted &&
           !next->ends_quoted;
}

// Lines such as 0110 may be one column of numbers, or rows of digits. The current line is the
// first.
static gw_status tell_digits_apart(reader *read, gwi_lines *lines, size_t length,
                                   bool is_whole_file) {
    bool is_even = true;
    // The sample's last line may be cut short.
    while (lines->line.length && (is_whole_file || lines->source->at < lines->source->size)) {
        // Hundreds of digits are too many for a number, which settles it too.
        double number = 0;
        if (!gwi_parse_number(lines->line, &number) &&
            (lines->line.length == 1 || gwi_weigh_word(read->symbols, lines->line) < 0))
            return GW_OK;
        is_even &= lines->line.length == length;
        if (gwi_lines_next(lines) != GW_OK)
            break;
    }
    if (length > 1 && is_even)
        return gwi_fail(GW_BAD_FILE,
                        "each line could be one number or a row of digits: part the cells with "
                        "commas (end each line with one, for a single column), or give the digits "
                        "weights with " GWI_SYMBOLS_OPTION "");
    read->cells.delimiter = ',';
    return GW_OK;
}

enum { SAMPLED_LINES = MOST_TITLE_LINES + 3 };

// Measures the first lines that hold something, and returns how many. Those that follow are left
// empty.
static size_t sample_lines(reader *read, gwi_lines *lines, line_shape shapes[SAMPLED_LINES]) {
    size_t count = 0;
    while (count < SAMPLED_LINES && gwi_lines_next(lines) == GW_OK && lines->line.length) {
        if (gwi_is_esri_header(lines->line)) {
            read->has_grid = read->is_esri = true;
            read->first_line = lines->number;
            return 0;
        }
        shapes[count] = measure_line(read->symbols, lines);
        count +=
            shapes[count].end || (read->keeps_empty && shapes[count].delimiter != NO_DELIMITER);
    }
    return count;
}

static void find_first_row(reader *read, const line_shape *shapes, size_t count) {
    for (size_t i = 0; i < count && i <= MOST_TITLE_LINES && !read->has_grid; i++) {
        const line_shape *line = &shapes[i];
        const bool is_row = looks_like_row(line) || !line->end;
        const bool is_last = i + 1 == count;
        // Numbers name columns only if they count them. Among empty cells, two may do so by chance.
        const bool may_head = !is_row || counts(&line->cells, 2 + (size_t)read->keeps_empty);
        read->has_labels = !is_last && may_head && heads_labels(line, line + 1) && line[1].known;
        if (!is_last && gives_size(line, line + 1))
            read->size_line = *line++;
        else if (read->has_labels)
            line++;
        else if (!is_row)
            continue;
        read->has_grid = true;
        read->cells.delimiter = line->delimiter;
        read->margin =
            (read->keeps_empty && !read->has_labels ? 0 : line->margin) + read->has_labels;
        // A row of unknown characters is as long as the rows under it, unlike a title.
        while (line > shapes && line->delimiter == NO_DELIMITER && !read->size_line.number &&
               line[-1].length == line->length)
            line--;
        read->first_line = line->number;
    }
}

// Starts the sample's lines afresh, and moves to the first whose number is at least `first`.
static gw_status rewind_sample(const reader *read, gwi_source *sample, uint64_t first,
                               gwi_lines **lines) {
    gwi_free(*lines);
    sample->at = 0;
    *lines = gwi_lines_create(sample, GWI_LINE_CAPACITY);
    if (!*lines)
        return GW_OUT_OF_MEMORY;
    (*lines)->keeps_spaces = read->keeps_empty || gwi_lists_character(read->symbols, ' ');
    while ((*lines)->number < first && gwi_lines_next(*lines) == GW_OK && (*lines)->line.length)
        continue;
    return GW_OK;
}

static gw_status find_form(reader *read, gwi_source *sample, bool is_whole_file,
                           gwi_lines **lines) {
    line_shape shapes[SAMPLED_LINES];
    GWI_TRY(rewind_sample(read, sample, 0, lines));
    find_first_row(read, shapes, sample_lines(read, *lines, shapes));
    if (!read->has_grid)
        return gwi_fail(GW_BAD_FILE,
                        "not a Moving AI map, a PNG, BMP, TGA, GIF, JPEG or PNM image, nor a grid "
                        "of numbers or of known characters (" GWI_SYMBOLS_OPTION " adds others)");
    GWI_TRY(rewind_sample(read, sample, read->first_line, lines));
    // In a grid that has asterisks, the legend's asterisk means them.
    const gwi_text row = (*lines)->line;
    if (!memchr(row.start, '*', row.length) &&
        !memchr(sample->bytes + sample->at, '*', sample->size - sample->at))
        gwi_use_wildcard(read->symbols);
    if (read->is_esri || read->cells.delimiter != NO_DELIMITER || read->symbols->lists_characters ||
        read->symbols->is_inverted)
        return GW_OK;
    return tell_digits_apart(read, *lines, row.length, is_whole_file);
}

// ---- Rows

static bool is_empty_row(gwi_text text, char delimiter) {
    const char separators[] = {'"', delimiter, '\0'};
    return !gwi_text_word(&text, separators).length;
}

// People give these characters other meanings too, such as O for open ground.
static void warn_of_usual_walls(reader *read, gwi_text row) {
    const gwi_symbols *symbols = read->symbols;
    const char *doubtful =
        symbols->lists_characters && read->cells.delimiter == NO_DELIMITER ? "OTW@0" : "O";
    for (; *doubtful && !read->warned_of_character; doubtful++) {
        read->warned_of_character = memchr(row.start, *doubtful, row.length) &&
                                    symbols->characters[(uint8_t)*doubtful] == 0 &&
                                    symbols->others < 0 && !gwi_lists_character(symbols, *doubtful);
        if (read->warned_of_character)
            gwi_grid_warn(
                read->grid,
                "the character %c was read as wall, which it is unless " GWI_SYMBOLS_OPTION
                " gives it a weight, as in %c=1",
                *doubtful, *doubtful);
    }
}

static gw_status weigh_cell(reader *read, size_t x, gwi_text cell) {
    const size_t y = (size_t)read->grid->view.height;
    if (y < GWI_COUNT(read->rows))
        count_up(&read->rows[y], cell);
    if (x < GWI_COUNT(read->columns))
        count_up(&read->columns[x], cell);
    if (cell.length == 1 && !gwi_is_digit(cell.start[0]))
        warn_of_usual_walls(read, cell);
    return x < GW_MAX_SIDE ? gwi_weigh_cell(&read->cells, x, cell, &read->row[x]) : GW_OK;
}

static gw_status weigh_fields(reader *read, gwi_text rest, size_t *count) {
    const char delimiter = read->cells.delimiter;
    while (rest.length && gwi_is_space(rest.start[rest.length - 1]) &&
           (delimiter != '\t' || rest.start[rest.length - 1] != '\t'))
        rest.length--;
    bool ends_empty = rest.length && rest.start[rest.length - 1] == delimiter;
    for (size_t column = 0; rest.length; column++) {
        bool unclosed = false;
        const gwi_text cell = gwi_take_field(&rest, delimiter, &unclosed);
        if (column + read->has_labels < read->margin && cell.length)
            return gwi_fail(GW_BAD_FILE,
                            "column %zu holds \"%.*s\", but the first row's cell 0,0 is empty "
                            "there: a wall is 0, or " GWI_SYMBOLS_OPTION
                            " can give empty cells a weight, as in =wall",
                            column + 1, GWI_QUOTE(cell));
        if (column < read->margin)
            continue;
        if (!cell.length && !read->keeps_empty && is_empty_row(rest, delimiter)) {
            ends_empty = true;
            break;
        }
        GWI_TRY(weigh_cell(read, (*count)++, cell));
    }
    if (ends_empty && read->keeps_empty)
        return weigh_cell(read, (*count)++, gwi_text_of(""));
    read->open_rows += ends_empty;
    return GW_OK;
}

// Spreadsheets end their lines with CR, R quotes its labels, and pandas writes the float 1 as 1.0.
static bool is_written_by_others(const gwi_lines *lines) {
    const gwi_text row = lines->whole_line;
    bool differs = lines->after_return;
    for (size_t i = 0; i < row.length; i++)
        differs |= !strchr("0123456789,.e+-", row.start[i]) ||
                   (i && row.start[i - 1] == '.' && row.start[i] == '0' &&
                    (i + 1 == row.length || row.start[i + 1] == ','));
    return differs;
}

static gw_status read_row(reader *read, gwi_lines *lines) {
    gw_grid *view = &read->grid->view;
    size_t count = 0;
    if (lines->clipped)
        return gwi_fail(GW_TOO_LARGE, "the row is longer than %d MiB", LONGEST_ROW >> 20);
    if (read->empty_line) {
        lines->number = read->empty_line;
        return gwi_fail(GW_BAD_FILE,
                        "the row is empty, and leaving it out would move the rows under it: delete "
                        "it, or " GWI_SYMBOLS_OPTION " can give empty cells a weight, as in =wall");
    }
    if (read->cells.delimiter == NO_DELIMITER) {
        GWI_TRY(gwi_weigh_characters(read->symbols, lines->line, read->row, GW_MAX_SIDE, &count));
        warn_of_usual_walls(read, lines->line);
    } else {
        GWI_TRY(weigh_fields(read, lines->whole_line, &count));
    }
    if (!read->rows[0].is_broken || !read->columns[0].is_broken)
        read->is_foreign = read->is_foreign || is_written_by_others(lines);
    if (view->height == 0) {
        GWI_TRY(gwi_check_sides((double)count, 1));
        view->width = (int32_t)count;
    }
    if (count != (size_t)view->width)
        return gwi_fail(GW_BAD_FILE, "the row is too %s: it has %zu cells, and the first has %d",
                        count < (size_t)view->width ? "short" : "long", count, view->width);
    return gwi_grid_add_row(read->grid, read->row);
}

// Empty rows may follow the grid, as a spreadsheet leaves them. A blank line is no row at all.
static gw_status read_rows(reader *read, gwi_lines *lines) {
    const char delimiter = read->cells.delimiter;
    lines->keeps_spaces = delimiter != NO_DELIMITER || gwi_lists_character(read->symbols, ' ');
    for (uint64_t last_row = lines->number; lines->line.length;) {
        const gwi_text line = lines->whole_line;
        const bool has_cells = gwi_text_trim(line).length ||
                               (delimiter == '\t' && memchr(line.start, '\t', line.length));
        if (delimiter == NO_DELIMITER ||
            (read->keeps_empty ? has_cells : !is_empty_row(line, delimiter))) {
            GWI_TRY(read_row(read, lines));
            last_row = lines->number;
        } else if (lines->number - last_row > MOST_EMPTY_ROWS) {
            return gwi_fail(GW_TOO_LARGE, "more than %d empty rows in a row", MOST_EMPTY_ROWS);
        } else if (has_cells && !read->empty_line) {
            read->empty_line = lines->number;
        }
        GWI_TRY(gwi_lines_next(lines));
    }
    return gwi_check_sides(read->grid->view.width, read->grid->view.height);
}

// Moves to the grid's first line, and says what was passed over. A size above characters needs no
// word.
static gw_status skip_to_grid(reader *read, gwi_lines *lines) {
    // The bar that begins each row of a Markdown table is no column.
    const bool has_margin = read->margin > (read->cells.delimiter == '|');
    if (has_margin)
        gwi_grid_warn(
            read->grid, "the grid begins on line %" PRIu64 ", in column %zu%s", read->first_line,
            read->margin + 1,
            read->has_labels ? ": the row above and the column before were taken for labels" : "");
    for (bool warned = has_margin;;) {
        GWI_TRY(gwi_lines_next(lines));
        if (lines->number >= read->first_line || !lines->line.length)
            return GW_OK;
        const bool is_size = lines->number == read->size_line.number;
        if (warned || (is_size && read->cells.delimiter == NO_DELIMITER))
            continue;
        const char *role =
            is_empty_row(lines->line, read->cells.delimiter) ? "a margin" : "a title";
        gwi_grid_warn(read->grid, "the grid begins on line %" PRIu64 ": \"%.*s\" was taken for %s",
                      read->first_line, GWI_QUOTE(lines->line), is_size ? "its size" : role);
        warned = true;
    }
}

// ---- The whole

// A slope counts up too, but then so does the row or column beside it.
static bool may_be_labels(const tally runs[2], size_t least) {
    return counts(&runs[0], least) && runs[1].length && runs[1].is_broken;
}

// Whether a column holds both whole numbers and fractions, under the first row.
static bool has_mixed_column(const gw_grid *grid) {
    const size_t width = (size_t)grid->width, cells = width * (size_t)grid->height;
    const float *weights = grid->real_weights;
    for (size_t i = 2 * width; weights && i < cells; i++)
        if ((weights[i] == floorf(weights[i])) !=
            (weights[i - width] == floorf(weights[i - width])))
            return true;
    return false;
}

// Release 1.1 saved weights that count with nothing to mark them. Of the usual programs, only
// pandas writes labels in that very form. Its labels count from 0, and it writes a column all as
// integers or all as floats.
static gw_status check_for_labels(const reader *read) {
    const bool in_column = may_be_labels(read->columns, 3);
    const bool in_row = may_be_labels(read->rows, read->rows[0].first == 0 ? 3 : 5);
    if (read->has_labels || read->symbols->has_no_labels || (!in_column && !in_row))
        return GW_OK;
    const int first = (int)(in_column ? read->columns : read->rows)->first;
    const char *line = in_column ? "column" : "row";
    if (read->is_foreign || read->first_line > 1 ||
        (first == 0 && !has_mixed_column(&read->grid->view)))
        return gwi_fail(GW_BAD_FILE,
                        "line %" PRIu64 ": the first %s counts %d, %d, %d, so it may hold labels "
                        "or an index and not weights: save the grid without them or, if they are "
                        "weights, open it with GW_LOAD_NO_LABELS",
                        read->first_line, line, first, first + 1, first + 2);
    gwi_grid_warn(read->grid,
                  "the first %s counts %d, %d, %d, and was read as weights: if it holds labels, "
                  "save the grid without them",
                  line, first, first + 1, first + 2);
    return GW_OK;
}

// Refuses what shows only once every row has been read.
static gw_status check_whole(const reader *read) {
    const gw_grid *view = &read->grid->view;
    const double *size = read->size_line.size;
    if (read->size_line.number && size[0] * size[1] != (double)view->width * view->height)
        return gwi_fail(GW_BAD_FILE,
                        "line %" PRIu64 " gives a size of %.0f by %.0f, but the grid is %d by %d",
                        read->size_line.number, size[0], size[1], view->width, view->height);
    // LDtk and Tiled end each row with a comma, but not the last. We end a single column so.
    if (read->open_rows == view->height && view->width > 1 && view->height > 1 &&
        read->cells.delimiter != '|')
        return gwi_fail(GW_BAD_FILE,
                        "line %" PRIu64 ": the last column, %d, is empty in this and every row: "
                        "delete it, or " GWI_SYMBOLS_OPTION
                        " can give empty cells a weight, as in =wall",
                        read->first_line, view->width + 1);
    return check_for_labels(read);
}

// Whether one weight serves every open cell, as when a file only marks its walls.
static bool has_one_weight(const gwi_grid *grid) {
    uint8_t open = 0;
    for (size_t i = 0; i < gwi_grid_cells(grid); i++) {
        open = open ? open : grid->weights[i];
        if (grid->weights[i] && grid->weights[i] != open)
            return false;
    }
    return !grid->real_weights;
}

static gw_status read_grid(reader *read, gwi_source *source, gwi_lines **lines) {
    const size_t size = GWI_MIN(source->size, (size_t)GWI_LINE_CAPACITY);
    gwi_source sample = gwi_source_of_memory(source->allocator, source->bytes, size);
    GWI_TRY(find_form(read, &sample, source->ended && size == source->size, lines));
    const bool keeps_spaces = (*lines)->keeps_spaces && !read->is_esri;
    gwi_free(*lines);
    // A short file needs no more than twice its size, even once UTF-16 has become UTF-8.
    *lines = gwi_lines_create(source, source->ended ? GWI_MIN(2 * source->size, (size_t)LONGEST_ROW)
                                                    : LONGEST_ROW);
    read->row = gwi_alloc(source->allocator, GW_MAX_SIDE, sizeof *read->row);
    if (!*lines || !read->row)
        return GW_OUT_OF_MEMORY;
    (*lines)->keeps_spaces = keeps_spaces;
    gw_status status = skip_to_grid(read, *lines);
    if (status == GW_OK)
        status = read->is_esri ? gwi_read_esri(read->grid, *lines, read->symbols, read->row)
                               : read_rows(read, *lines);
    GWI_TRY(gwi_lines_locate_error(*lines, status));
    GWI_TRY(check_whole(read));
    if (read->cells.has_unlisted && !read->symbols->count && read->symbols->zero == 0 &&
        gwi_looks_inside_out(read->grid) && has_one_weight(read->grid))
        gwi_grid_warn(read->grid, "the map looks inside out, with a floor of 0: 0 "
                                  "is read as wall, and GW_LOAD_INVERT swaps them");
    return GW_OK;
}

gw_status gwi_read_text_grid(gwi_grid *grid, gwi_source *source, gwi_symbols *symbols) {
    reader read = {.grid = grid,
                   .symbols = symbols,
                   .cells = {.grid = grid, .symbols = symbols, .may_be_tiles = true},
                   .keeps_empty = gwi_listed_word(symbols, gwi_text_of("")) >= 0};
    gwi_lines *lines = NULL;
    const gw_status status = read_grid(&read, source, &lines);
    gwi_free(lines);
    gwi_free(read.row);
    return status;
}

// ---- Writing

static float weight_at(const gw_grid *grid, size_t cell) {
    return grid->real_weights ? grid->real_weights[cell] : grid->weights[cell];
}

// Whether the first row or column begins as labels would.
static bool begins_by_counting(const gw_grid *grid) {
    const size_t width = (size_t)grid->width;
    const float first = weight_at(grid, 0);
    return (first == 0 || first == 1) &&
           ((width > 2 && weight_at(grid, 1) == first + 1 && weight_at(grid, 2) == first + 2) ||
            (grid->height > 2 && weight_at(grid, width) == first + 1 &&
             weight_at(grid, 2 * width) == first + 2));
}

void gwi_write_csv(FILE *stream, const gw_grid *grid) {
    // Beside free cells, walls are written in a way that GW_LOAD_FREE_ZERO leaves alone.
    bool has_free = false;
    for (size_t i = 0; grid->real_weights && i < (size_t)grid->width * (size_t)grid->height; i++)
        has_free |= grid->real_weights[i] == GW_FREE;
    size_t cell = 0;
    for (int32_t y = 0; y < grid->height && !ferror(stream); y++) {
        for (int32_t x = 0; x < grid->width; x++, cell++) {
            if (x)
                (void)fputc(',', stream);
            if (has_free && !grid->weights[cell])
                (void)fputs("inf", stream);
            else if (grid->real_weights)
                (void)fputs(gwi_decimal_of(grid->real_weights[cell]).text, stream);
            else
                (void)fprintf(stream, "%d", grid->weights[cell]);
            if (cell == 0 && (grid->weights[0] || !has_free) && begins_by_counting(grid))
                (void)fputs(".0", stream);
        }
        // Without a comma, a single column could pass for rows of digits.
        (void)fputs(grid->width == 1 ? ",\n" : "\n", stream);
    }
}
