// Rows with named columns, as people and spreadsheets save them: queries, edges, a benchmark's
// results. This is the one part of maps/ that the programs use directly.
//
// Titles may come before the first row. After it, only blank lines, comments and repeated headers
// are passed over: any other line is a row or an error.
#ifndef GWI_MAPS_TABLE_H
#define GWI_MAPS_TABLE_H

#include "columns.h"

typedef struct gwi_table_form {
    gwi_column_names names;
    const char *row_name; // For messages: "query".
    const char *expected; // For messages: "four whole numbers a line".
    bool needs_header;    // Its rows must then have all the header's fields, even if empty.
    // Null, or they recognise the heading and the rows of another form, which the reader splits.
    bool (*is_other_heading)(gwi_text line);
    bool (*is_other_row)(gwi_text line);
} gwi_table_form;

typedef struct gwi_table {
    const gwi_table_form *form;
    gwi_source source;
    gwi_lines *lines;
    gwi_columns columns;
    gwi_fields fields; // Of the current row, unless that is in the other form.
    bool in_other_form, has_header, has_rows;
    int titles;
    uint64_t unknown_header; // The line of one that was not understood, or 0.
    char name[];             // The file's, as messages give it.
} gwi_table;

// Takes in the current row. It must change nothing if it fails, since the line may be a header.
typedef gw_status (*gwi_row_reader)(const gwi_table *table, void *context);

// "-" is standard input. The form must outlast the table. A null allocator is malloc.
gw_status gwi_table_open(gwi_allocator *allocator, const char *file, const gwi_table_form *form,
                         gwi_table **table);
void gwi_table_close(gwi_table *table); // Takes null.

// Gives the next row to `read`, if there is one. A failure's message names the file and the line.
gw_status gwi_table_next(gwi_table *table, gwi_row_reader read, void *context, bool *has_row);

// The same for every row of a file, which may be empty.
gw_status gwi_read_table(const char *file, const gwi_table_form *form, gwi_row_reader read,
                         void *context);

// The share of the file that has been read; negative if its length is unknown.
double gwi_table_progress(const gwi_table *table);

// These read the current row's field for one of the form's names. A missing one is empty.
bool gwi_table_has(const gwi_table *table, size_t name);
void gwi_table_text(const gwi_table *table, size_t name, char *text, size_t size);
gw_status gwi_table_number(const gwi_table *table, size_t name, double *number);
gw_status gwi_table_point(const gwi_table *table, size_t x_name, gw_point *point);

gw_status gwi_read_coordinate(const char *name, gwi_text field, int32_t *coordinate);

// Sets the message, for a row reader that is outside the library, and returns the status.
gw_status gwi_refuse_row(gw_status status, const char *message);

#endif
