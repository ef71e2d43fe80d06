#include "bench/report/csv.h"

#include "common/messages.h"
#include "maps/table.h"

#include <assert.h>
#include <math.h>

// A spreadsheet would run text that starts with one of these. An apostrophe before it stops that.
static const char formula_starts[] = "=+-@'";

void print_csv_header(FILE *stream) {
    for (const column *which = columns; which->name; which++)
        fprintf(stream, "%s%c", which->name, which[1].name ? ',' : '\n');
}

static void print_text(FILE *stream, const char *text) {
    const char *quote =
        strpbrk(text, ",;\"") || (*text && strchr(formula_starts, *text)) ? "\"" : "";
    fprintf(stream, "%s%s", quote, *text && strchr(formula_starts, *text) ? "'" : "");
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', stream);
        fputc(*text, stream);
    }
    fputs(quote, stream);
}

void print_csv_row(FILE *stream, const row *line) {
    for (const column *which = columns; which->name; which++) {
        const bool exact = which->kind == COLUMN_COUNT || which->kind == COLUMN_BYTES ||
                           which->kind == COLUMN_COST;
        if (which->kind == COLUMN_TEXT)
            print_text(stream, column_text(line, which));
        else if (isfinite(column_number(line, which)))
            fprintf(stream, "%.*g", exact ? 12 : 5, column_number(line, which));
        fputc(which[1].name ? ',' : '\n', stream);
    }
}

typedef struct csv_reader {
    const char *names[GWI_MOST_COLUMNS];
    size_t count;
    row_list *rows;
} csv_reader;

static gw_status read_row(const gwi_table *table, void *context) {
    const csv_reader *reader = context;
    row line = blank_row();
    for (size_t i = 0; i < reader->count; i++) {
        const column *which = find_column(reader->names[i]);
        char *field = (char *)&line + which->offset;
        if (!gwi_table_has(table, i))
            continue;
        if (which->kind == COLUMN_TEXT) {
            char text[TEXT_SIZE + 1];
            gwi_table_text(table, i, text, sizeof text);
            set_text(field, "%s", text + (text[0] == '\'' && strchr(formula_starts, text[1])));
            continue;
        }
        double number = 0;
        const gw_status status = gwi_table_number(table, i, &number);
        if (status != GW_OK)
            return status;
        memcpy(field, &number, sizeof number);
    }
    append_row(reader->rows, &line);
    return GW_OK;
}

int read_csv(const char *file, row_list *rows) {
    enum { NEEDED = 3 };
    csv_reader reader = {{"suite", "strategy", "median_ms"}, NEEDED, rows};
    for (const column *which = columns; which->name; which++) {
        size_t i = 0;
        while (i < NEEDED && strcmp(which->name, reader.names[i]) != 0)
            i++;
        assert(reader.count < GWI_MOST_COLUMNS);
        if (i == NEEDED)
            reader.names[reader.count++] = which->name;
    }
    const gwi_table_form form = {
        .names = {reader.names, reader.count, NEEDED},
        .row_name = "result",
        .expected = "a benchmark's CSV file, with the columns suite, strategy and median_ms",
        .needs_header = true};
    TRY(check_status(gwi_read_table(file, &form, read_row, &reader)));
    return rows->count ? EXIT_OK : fail(EXIT_BAD_INPUT, "%s has no rows", file);
}
