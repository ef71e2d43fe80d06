#include "table.h"

#include "engine/core/status.h"

#include <math.h>

enum { MOST_TITLE_LINES = 100, MOST_IDLE_LINES = 1000000 };

// ---- Fields

static gwi_text field_of(const gwi_table *table, size_t name) {
    const size_t place = table->columns.places[name];
    return place < GWI_MIN(table->fields.count, (size_t)GWI_MOST_FIELDS)
               ? table->fields.items[place]
               : gwi_text_of("");
}

bool gwi_table_has(const gwi_table *table, size_t name) {
    return field_of(table, name).length > 0;
}

void gwi_table_text(const gwi_table *table, size_t name, char *text, size_t size) {
    const gwi_text field = field_of(table, name);
    size_t length = 0;
    for (size_t i = 0; i < field.length && length + 1 < size; i++) {
        text[length++] = field.start[i];
        i += field.start[i] == '"' && i + 1 < field.length && field.start[i + 1] == '"';
    }
    text[length] = '\0';
}

gw_status gwi_table_number(const gwi_table *table, size_t name, double *number) {
    const gwi_text field = field_of(table, name);
    const char *column = table->form->names.items[name];
    if (!gwi_parse_number(field, number))
        return gwi_fail(GW_BAD_FILE, "%s must be a number, not \"%.*s\"", column, GWI_QUOTE(field));
    if (gwi_has_doubtful_comma(field, table->columns.delimiter))
        return gwi_fail(GW_BAD_FILE, "%s is \"%.*s\", whose comma may mark decimals or thousands",
                        column, GWI_QUOTE(field));
    return GW_OK;
}

gw_status gwi_read_coordinate(const char *name, gwi_text field, int32_t *coordinate) {
    double value = 0;
    if (!gwi_parse_whole(field, &value))
        return gwi_fail(GW_BAD_FILE, "%s must be a whole number, not \"%.*s\"", name,
                        GWI_QUOTE(field));
    if (fabs(value) > INT32_MAX)
        return gwi_fail(GW_BAD_FILE, "%s is %.*s, which is beyond any map", name, GWI_QUOTE(field));
    *coordinate = (int32_t)value;
    return GW_OK;
}

gw_status gwi_table_point(const gwi_table *table, size_t x_name, gw_point *point) {
    const char *const *names = table->form->names.items;
    GWI_TRY(gwi_read_coordinate(names[x_name], field_of(table, x_name), &point->x));
    return gwi_read_coordinate(names[x_name + 1], field_of(table, x_name + 1), &point->y);
}

gw_status gwi_refuse_row(gw_status status, const char *message) {
    return gwi_fail(status, "%s", message);
}

// ---- Rows

static gw_status refuse_count(const gwi_table *table, size_t count) {
    const gwi_column_names names = table->form->names;
    char wanted[128] = "as in the header";
    for (size_t i = 0, length = 0; !table->has_header && i < names.count; i++) {
        (void)snprintf(wanted + length, sizeof wanted - length, i ? ", %s" : "%s", names.items[i]);
        length = strlen(wanted);
    }
    return gwi_fail(GW_BAD_FILE, "expected %zu fields (%s), but \"%.*s\" has %zu",
                    table->columns.count, wanted, GWI_QUOTE(table->lines->line), count);
}

static gw_status split_row(gwi_table *table) {
    const gwi_table_form *form = table->form;
    const gwi_columns *columns = &table->columns;
    const bool clipped = table->lines->clipped;
    gwi_fields *fields = &table->fields;
    gwi_split_fields(table->lines->whole_line, columns->delimiter, fields);
    // Numbers alone cannot be mistaken, even if they are not parted as their header is.
    if (!form->needs_header && columns->count == form->names.count &&
        fields->count != columns->count)
        gwi_split_fields(table->lines->line, GWI_ANY_DELIMITER, fields);
    // With no header, semicolons part a row whose commas mark decimals.
    if (!table->has_header && fields->count > columns->count &&
        memchr(table->lines->line.start, ';', table->lines->line.length))
        gwi_split_fields(table->lines->line, ';', fields);
    size_t needed = 0;
    for (size_t i = 0; i < form->names.needed; i++)
        needed = GWI_MAX(needed, columns->places[i] + 1);
    if (clipped && fields->count <= needed)
        return gwi_fail(GW_TOO_LARGE, "the coordinates must lie in the line's first %d bytes",
                        GWI_LINE_CAPACITY);
    if (fields->unclosed_quote && !clipped)
        return gwi_fail(GW_BAD_FILE, "a quote is not closed");
    if (form->needs_header && fields->count_with_empty < columns->count)
        return refuse_count(table, fields->count_with_empty);
    if ((!form->needs_header && fields->count < needed) || fields->count > columns->count)
        return refuse_count(table, fields->count);
    return GW_OK;
}

static gw_status read_row(gwi_table *table, gwi_row_reader read, void *context) {
    if (!table->in_other_form)
        GWI_TRY(split_row(table));
    return read(table, context);
}

// ---- Other lines

// A spreadsheet's errors, such as #N/A and #REF!, are no comments.
static bool is_comment(gwi_text line) {
    const bool capital = line.length > 1 && line.start[1] >= 'A' && line.start[1] <= 'Z';
    const bool word = line.length > 2 && line.start[2] >= 'a' && line.start[2] <= 'z';
    return line.start[0] == '#' && (!capital || word);
}

static bool is_empty_row(gwi_text line) {
    return !gwi_text_word(&line, ",;|\"").length;
}

// Whether a line was meant as a row, however badly, rather than as a title.
static bool looks_like_row(gwi_text line) {
    const bool delimited = memchr(line.start, ',', line.length) ||
                           memchr(line.start, ';', line.length) ||
                           memchr(line.start, '\t', line.length);
    size_t numbers = 0;
    size_t words = 0;
    size_t leading_numbers = 0;
    for (gwi_text word; (word = gwi_text_word(&line, ",;|\"'()[]")).length;) {
        double value = 0;
        if (gwi_parse_number(word, &value))
            numbers++;
        else
            words++;
        leading_numbers = words ? leading_numbers : numbers;
    }
    return numbers > words || leading_numbers >= 2 ||
           (delimited && numbers + words == GWI_COORDINATES && (leading_numbers || numbers >= 2));
}

// Takes in a line that says how to read the rows, if this is one.
static gw_status read_heading(gwi_table *table, gwi_text line, bool *is_heading) {
    const bool other = table->form->is_other_heading && table->form->is_other_heading(line);
    bool named = false;
    GWI_TRY(gwi_read_columns(line, table->form->names, &table->columns, &named));
    *is_heading = other || named;
    if (*is_heading) {
        table->in_other_form = other;
        table->has_header = true;
    }
    return GW_OK;
}

static gw_status count_title(gwi_table *table, gwi_text line) {
    if (gwi_text_begins(line, "type octile"))
        return gwi_fail(GW_BAD_FILE, "this is a map: expected %s", table->form->expected);
    if (++table->titles > MOST_TITLE_LINES)
        return gwi_fail(GW_BAD_FILE, "there is no %s in the first %d lines of text",
                        table->form->row_name, MOST_TITLE_LINES);
    return GW_OK;
}

// It is an error only if no known header follows, since it may be a title.
static void note_unknown_header(gwi_table *table, gwi_text line) {
    if (gwi_is_unknown_header(line, table->form->names))
        table->unknown_header = table->lines->number;
}

// A line before the first row.
static gw_status read_preamble(gwi_table *table, gwi_text line, bool *is_row) {
    const gwi_table_form *form = table->form;
    *is_row = false;
    bool is_heading = false;
    if (is_comment(line)) {
        // NumPy writes its header as a comment. One that is no whole header is only a comment.
        const gwi_text text = gwi_text_trim(gwi_text_after(line, 1));
        gwi_columns columns;
        if (!table->has_header &&
            gwi_read_columns(text, form->names, &columns, &is_heading) == GW_OK && is_heading)
            return read_heading(table, text, &is_heading);
        note_unknown_header(table, text);
        return GW_OK;
    }
    GWI_TRY(read_heading(table, table->lines->whole_line, &is_heading));
    if (is_heading)
        return GW_OK;
    *is_row = table->has_header || (!form->needs_header && looks_like_row(line));
    if (*is_row && !table->has_header)
        table->in_other_form = form->is_other_row && form->is_other_row(line);
    if (*is_row && !table->has_header && !table->in_other_form && table->unknown_header) {
        table->lines->number = table->unknown_header;
        return gwi_fail(GW_BAD_FILE,
                        "the header does not say which column is which: " GWI_KNOWN_COLUMNS);
    }
    if (*is_row)
        return GW_OK;
    note_unknown_header(table, line);
    return count_title(table, line);
}

static gw_status read_line(gwi_table *table, gwi_row_reader read, void *context, bool *is_row) {
    const gwi_text line = table->lines->line;
    *is_row = !is_empty_row(line) && !(table->has_rows && is_comment(line));
    if (*is_row && !table->has_rows)
        GWI_TRY(read_preamble(table, line, is_row));
    if (!*is_row)
        return GW_OK;
    const gw_status status = read_row(table, read, context);
    if (status != GW_BAD_FILE)
        return status;
    // Files that were joined repeat their headings.
    bool is_heading = false;
    GWI_TRY(read_heading(table, table->lines->whole_line, &is_heading));
    *is_row = !is_heading;
    return is_heading ? GW_OK : status;
}

static gw_status find_row(gwi_table *table, gwi_row_reader read, void *context, bool *has_row) {
    const gwi_table_form *form = table->form;
    for (int idle = 0; idle <= MOST_IDLE_LINES; idle++) {
        GWI_TRY(gwi_lines_next(table->lines));
        const bool ended = !table->lines->line.length;
        if (ended && table->titles && !table->has_header && !table->has_rows)
            return gwi_fail(GW_BAD_FILE, "the file ends with no %s: expected %s", form->row_name,
                            form->expected);
        if (!ended)
            GWI_TRY(read_line(table, read, context, has_row));
        table->has_rows |= *has_row;
        if (ended || *has_row)
            return GW_OK;
    }
    return gwi_fail(GW_TOO_LARGE, "more than %d lines in a row hold no %s", MOST_IDLE_LINES,
                    form->row_name);
}

// ---- Files

gw_status gwi_table_next(gwi_table *table, gwi_row_reader read, void *context, bool *has_row) {
    *has_row = false;
    const gw_status status =
        gwi_lines_locate_error(table->lines, find_row(table, read, context, has_row));
    return status == GW_OK ? GW_OK : gwi_fail(status, "%s: %s", table->name, gw_error_message());
}

static gw_status open_table(gwi_allocator *allocator, const char *file, const gwi_table_form *form,
                            gwi_table **table, bool *is_empty) {
    const bool is_input = strcmp(file, "-") == 0;
    const char *name = is_input ? "standard input" : file;
    gwi_table *opened = gwi_alloc_zeroed(allocator, 1, sizeof *opened + strlen(name) + 1);
    if (!opened)
        return GW_OUT_OF_MEMORY;
    memcpy(opened->name, name, strlen(name) + 1);
    opened->form = form;
    opened->columns = gwi_plain_columns(form->names);
    gwi_source *source = &opened->source;
    gw_status status = gwi_source_open(source, allocator, is_input ? NULL : file);
    *is_empty = source->stream && source->failure == GW_OK && source->size == 0;
    if (status == GW_OK) {
        opened->lines = gwi_lines_create(source, GWI_LINE_CAPACITY);
        status = opened->lines ? GW_OK : GW_OUT_OF_MEMORY;
    }
    if (status != GW_OK) {
        gwi_table_close(opened);
        return gwi_fail(status, "%s: %s", name, gw_error_message());
    }
    *table = opened;
    return GW_OK;
}

gw_status gwi_table_open(gwi_allocator *allocator, const char *file, const gwi_table_form *form,
                         gwi_table **table) {
    bool is_empty = false;
    return open_table(allocator, file, form, table, &is_empty);
}

void gwi_table_close(gwi_table *table) {
    if (!table)
        return;
    gwi_source_close(&table->source);
    gwi_free(table->lines);
    gwi_free(table);
}

gw_status gwi_read_table(const char *file, const gwi_table_form *form, gwi_row_reader read,
                         void *context) {
    gwi_table *table = NULL;
    bool is_empty = false;
    gw_status status = open_table(NULL, file, form, &table, &is_empty);
    for (bool has_row = true; status == GW_OK && has_row;)
        status = gwi_table_next(table, read, context, &has_row);
    gwi_table_close(table);
    return is_empty ? GW_OK : status;
}

double gwi_table_progress(const gwi_table *table) {
    const gwi_source *source = &table->source;
    if (source->length <= 0)
        return -1;
    return fmin((double)gwi_source_position(source) / (double)source->length, 1);
}
