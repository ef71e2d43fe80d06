// The fields of a line of text, and the header that names them.
#ifndef GWI_MAPS_COLUMNS_H
#define GWI_MAPS_COLUMNS_H

#include "text.h"

enum {
    GWI_MOST_FIELDS = 256,
    GWI_MOST_COLUMNS = 128, // That a reader may ask for.
    GWI_COORDINATES = 4,    // from_x, from_y, to_x, to_y
    GWI_ANY_DELIMITER = 0 // Commas, semicolons and spaces all part fields, and quotes are ignored.
};

// Takes a field, trimmed and unquoted, and the delimiter after it. A delimiter of ' ' is any run of
// spaces and tabs.
gwi_text gwi_take_field(gwi_text *rest, char delimiter, bool *unclosed_quote);

typedef struct gwi_fields {
    size_t count;                    // Empty fields at the end are not counted.
    size_t count_with_empty;         // Here they are.
    gwi_text items[GWI_MOST_FIELDS]; // The first of them.
    bool unclosed_quote;
} gwi_fields;

void gwi_split_fields(gwi_text line, char delimiter, gwi_fields *fields);

// The columns that a reader asks for. Those named from_x, from_y, to_x and to_y come first, if it
// has them, and also go by names such as "Start X" and "x2".
typedef struct gwi_column_names {
    const char *const *items;
    size_t count;
    size_t needed; // A header must have this many of them, from the first.
} gwi_column_names;

typedef struct gwi_columns {
    char delimiter;
    size_t count;
    size_t places[GWI_MOST_COLUMNS]; // Of each name among the fields, or GWI_MOST_FIELDS.
} gwi_columns;

// The columns of a file with no header.
gwi_columns gwi_plain_columns(gwi_column_names names);

// Whether a line that is no header of ours seems to name the columns all the same, with names that
// leave their order in doubt.
bool gwi_is_unknown_header(gwi_text line, gwi_column_names names);

// For messages about a header.
#define GWI_KNOWN_COLUMNS                                                                          \
    "name the columns from_x, from_y, to_x and to_y; start and goal, and row and col, are known "  \
    "too"

// Sets `columns` if the line is a header that has the names. Having only some is an error.
gw_status gwi_read_columns(gwi_text line, gwi_column_names names, gwi_columns *columns,
                           bool *is_header);

#endif
