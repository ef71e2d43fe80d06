// Moving AI maps (N. Sturtevant, "Benchmarks for Grid-Based Pathfinding", 2012): a header of
// "type", "height" and "width" lines, the word "map", and then a character for each cell.
#include "movingai.h"

#include "engine/core/memory.h"
#include "engine/core/status.h"
#include "text.h"

#include <math.h>

enum { MOST_TITLE_LINES = 16 };

static const char header_separators[] = ":=";

static bool opens_header(gwi_text line) {
    const gwi_text key = gwi_text_word(&line, header_separators);
    const gwi_text value = gwi_text_word(&line, header_separators);
    if (gwi_text_is(key, "type"))
        return !gwi_text_word(&line, "").length;
    return (gwi_text_is(key, "height") || gwi_text_is(key, "width")) && value.length &&
           !gwi_text_word(&line, "").length;
}

// Stops on the header's first line. If the first few lines hold no header, it stops on one that is
// not.
static gw_status skip_titles(gwi_lines *lines) {
    for (int count = 0; count <= MOST_TITLE_LINES; count++) {
        GWI_TRY(gwi_lines_next(lines));
        if (opens_header(lines->line))
            break;
    }
    return GW_OK;
}

gw_status gwi_is_movingai(const gwi_source *source, bool *is_map) {
    gwi_source start = gwi_source_of_memory(source->allocator, source->bytes,
                                            GWI_MIN(source->size, (size_t)GWI_LINE_CAPACITY));
    gwi_lines *lines = gwi_lines_create(&start, GWI_LINE_CAPACITY);
    if (!lines)
        return GW_OUT_OF_MEMORY;
    *is_map = skip_titles(lines) == GW_OK && opens_header(lines->line);
    gwi_free(lines);
    return GW_OK;
}

typedef struct header {
    bool typed;
    double width, height; // NaN until they are given.
} header;

static gw_status read_side(const char *name, gwi_text value, double *side) {
    if (!isnan(*side))
        return gwi_fail(GW_BAD_FILE, "the %s is given twice", name);
    if (!gwi_parse_whole(value, side) || *side < 1)
        return gwi_fail(GW_BAD_FILE, "the %s must be a whole number from 1 to %d, not \"%.*s\"",
                        name, GW_MAX_SIDE, GWI_QUOTE(value));
    if (*side > GW_MAX_SIDE)
        return gwi_fail(GW_TOO_LARGE, "the %s %.*s is too large: a side may be at most %d", name,
                        GWI_QUOTE(value), GW_MAX_SIDE);
    return GW_OK;
}

static gw_status read_header_line(gwi_text line, header *head) {
    gwi_text rest = line;
    const gwi_text key = gwi_text_word(&rest, header_separators);
    gwi_text value = gwi_text_word(&rest, header_separators);
    value.length += rest.length;
    if (gwi_text_is(key, "width"))
        return read_side("width", value, &head->width);
    if (gwi_text_is(key, "height"))
        return read_side("height", value, &head->height);
    if (!gwi_text_is(key, "type") || head->typed)
        return gwi_fail(GW_BAD_FILE, "expected \"height\", \"width\" or \"map\", not \"%.*s\"",
                        GWI_QUOTE(line));
    head->typed = true;
    if (!gwi_text_is(value, "octile"))
        return gwi_fail(GW_BAD_FILE, "maps of type \"%.*s\" are not supported, only \"octile\"",
                        GWI_QUOTE(value));
    return GW_OK;
}

static gw_status read_header(gwi_lines *lines, gw_point *size) {
    header head = {.width = NAN, .height = NAN};
    GWI_TRY(skip_titles(lines));
    while (!gwi_text_is(lines->line, "map")) {
        if (!lines->line.length)
            return gwi_fail(GW_BAD_FILE, "the file is cut off before the line \"map\"");
        GWI_TRY(read_header_line(lines->line, &head));
        GWI_TRY(gwi_lines_next(lines));
    }
    if (isnan(head.width) || isnan(head.height))
        return gwi_fail(GW_BAD_FILE, "the header gives no %s",
                        isnan(head.width) ? "width" : "height");
    *size = (gw_point){(int32_t)head.width, (int32_t)head.height};
    return GW_OK;
}

static gw_status read_map(gwi_grid *grid, gwi_lines *lines, const gwi_symbols *symbols,
                          float *row) {
    gw_point size = {0, 0};
    GWI_TRY(read_header(lines, &size));
    const size_t width = (size_t)size.x;
    GWI_TRY(gwi_grid_allocate(grid, size.x, size.y));
    lines->keeps_spaces = gwi_lists_character(symbols, ' ');
    for (grid->view.height = 0; grid->view.height < size.y;) {
        GWI_TRY(gwi_lines_next(lines));
        if (!lines->line.length)
            return gwi_fail(GW_BAD_FILE, "the file is cut off after %d of its %d rows",
                            grid->view.height, size.y);
        size_t count = 0;
        GWI_TRY(gwi_weigh_characters(symbols, lines->line, row, width, &count));
        if (count != width)
            return gwi_fail(GW_BAD_FILE,
                            "the row is too %s: it has %zu cells, and the width is %zu",
                            count < width ? "short" : "long", count, width);
        GWI_TRY(gwi_grid_add_row(grid, row));
    }
    lines->keeps_spaces = false;
    GWI_TRY(gwi_lines_next(lines));
    if (lines->line.length)
        return gwi_fail(GW_BAD_FILE, "there are more rows than the height, %d", size.y);
    return GW_OK;
}

gw_status gwi_read_movingai(gwi_grid *grid, gwi_source *source, const gwi_symbols *symbols) {
    gwi_lines *lines = gwi_lines_create(source, GWI_LINE_CAPACITY);
    float *row = gwi_alloc(grid->allocator, GW_MAX_SIDE, sizeof *row);
    const gw_status status =
        lines && row ? gwi_lines_locate_error(lines, read_map(grid, lines, symbols, row))
                     : GW_OUT_OF_MEMORY;
    gwi_free(row);
    gwi_free(lines);
    return status;
}

void gwi_write_movingai(FILE *stream, int32_t width, int32_t height, const uint8_t *weights) {
    GWI_ASSERT(width >= 1 && width <= GW_MAX_SIDE);
    (void)fprintf(stream, "type octile\nheight %d\nwidth %d\nmap\n", height, width);
    char part[1024];
    for (int32_t y = 0; y < height && !ferror(stream); y++) {
        for (size_t left = (size_t)width, count = 0; left > 0; left -= count) {
            for (count = 0; count < GWI_MIN(left, sizeof part); count++)
                part[count] = *weights++ ? '.' : '@';
            (void)fwrite(part, count, 1, stream);
        }
        (void)fputc('\n', stream);
    }
}
