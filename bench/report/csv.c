#include "bench/report/csv.h"

#include "bench/memory.h"
#include "common/messages.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_FIELDS = 128 };

// A spreadsheet would run text that starts with one of these. An apostrophe before it stops that.
static const char formula_starts[] = "=+-@'";

void print_csv_header(FILE *stream) {
    for (const column *which = columns; which->name; which++)
        fprintf(stream, "%s%c", which->name, which[1].name ? ',' : '\n');
}

static void print_text(FILE *stream, const char *text) {
    const char *quote = strpbrk(text, ",;\"") ? "\"" : "";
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
    const char *file;
    size_t line_number;
    const column *header[MAX_FIELDS]; // Null for an unknown column.
    size_t header_count;              // 0 until the header has been read.
} csv_reader;

// Cuts a line into unquoted fields, in place. Returns their number, or 0 if it cannot.
static size_t split_fields(char *text, char *fields[MAX_FIELDS]) {
    size_t count = 0;
    bool quoted = false;
    char *end = fields[count++] = text;
    for (; *text; text++) {
        if (*text == '"' && !(quoted && text[1] == '"')) {
            quoted = !quoted;
        } else if (*text == ',' && !quoted) {
            if (count == MAX_FIELDS)
                return 0;
            *end++ = '\0';
            fields[count++] = end;
        } else {
            text += *text == '"';
            *end++ = *text;
        }
    }
    *end = '\0';
    return quoted ? 0 : count;
}

static int take_header(csv_reader *reader, char *const *fields, size_t count) {
    for (size_t i = 0; i < count; i++)
        reader->header[i] = find_column(fields[i]);
    reader->header_count = count;
    for (const char *const *name = (const char *[]){"suite", "strategy", "median_ms", NULL}; *name;
         name++) {
        size_t i = 0;
        while (i < count && reader->header[i] != find_column(*name))
            i++;
        if (i == count)
            return fail(EXIT_BAD_INPUT, "%s is not a benchmark's CSV file: it has no column '%s'",
                        reader->file, *name);
    }
    return EXIT_OK;
}

static int take_field(const csv_reader *reader, const column *which, const char *text, row *line) {
    char *field = (char *)line + which->offset;
    if (which->kind == COLUMN_TEXT) {
        set_text(field, "%s", text + (text[0] == '\'' && strchr(formula_starts, text[1])));
    } else if (*text) {
        char *end;
        const double number = strtod(text, &end);
        if (*end || !isfinite(number))
            return fail(EXIT_BAD_INPUT, "%s:%zu: %s should be a number, not '%s'", reader->file,
                        reader->line_number, which->name, text);
        memcpy(field, &number, sizeof number);
    }
    return EXIT_OK;
}

static int take_line(csv_reader *reader, char *text, row_list *rows) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        text += strlen(byte_order_mark);
    for (size_t length = strlen(text); length > 0 && strchr(" \t\r\n", text[length - 1]);)
        text[--length] = '\0';
    if (!*text)
        return EXIT_OK;

    char *fields[MAX_FIELDS];
    const size_t count = split_fields(text, fields);
    if (reader->header_count == 0)
        return take_header(reader, fields, count);
    if (count != reader->header_count)
        return fail(EXIT_BAD_INPUT, "%s:%zu: the row does not have the header's %zu fields",
                    reader->file, reader->line_number, reader->header_count);
    row line = blank_row();
    for (size_t i = 0; i < count; i++)
        if (reader->header[i])
            TRY(take_field(reader, reader->header[i], fields[i], &line));
    append_row(rows, &line);
    return EXIT_OK;
}

// With its newline, if it has one. False at the end of the file.
static bool read_line(FILE *stream, char **text) {
    size_t length = 0;
    for (int letter = 0; letter != '\n' && (letter = getc(stream)) != EOF;) {
        *text = must_have(realloc(*text, (length | 255) + 2));
        (*text)[length++] = (char)letter;
        (*text)[length] = '\0';
    }
    return length > 0;
}

int read_csv(const char *file, row_list *rows) {
    FILE *stream = fopen(file, "rb");
    if (!stream)
        return fail(EXIT_BAD_INPUT, "cannot open %s: %s", file, strerror(errno));
    csv_reader reader = {.file = file};
    char *text = NULL;
    int code = EXIT_OK;
    while (code == EXIT_OK && read_line(stream, &text)) {
        reader.line_number++;
        code = take_line(&reader, text, rows);
    }
    if (code == EXIT_OK && ferror(stream))
        code = fail(EXIT_BAD_INPUT, "cannot read %s: %s", file, strerror(errno));
    if (code == EXIT_OK && rows->count == 0)
        code = fail(EXIT_BAD_INPUT, "%s has no rows", file);
    free(text);
    fclose(stream);
    return code;
}
