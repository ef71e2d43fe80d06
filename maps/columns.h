// The fields of a line in a query list, and the header that names them.
#ifndef GWI_MAPS_COLUMNS_H
#define GWI_MAPS_COLUMNS_H

#include "text.h"

enum {
    GWI_MOST_FIELDS = 256,
    GWI_COORDINATES = 4,  // from_x, from_y, to_x, to_y
    GWI_ANY_DELIMITER = 0 // Commas, semicolons and spaces all part fields, and quotes are ignored.
};

typedef struct gwi_fields {
    size_t count;                    // Empty fields at the end are not counted.
    gwi_text items[GWI_MOST_FIELDS]; // The first of them, trimmed and unquoted.
    bool unclosed_quote;
} gwi_fields;

// A delimiter of ' ' is any run of spaces and tabs.
void gwi_split_fields(gwi_text line, char delimiter, gwi_fields *fields);

typedef struct gwi_columns {
    char delimiter;
    size_t count;
    size_t places[GWI_COORDINATES]; // Of each coordinate among the fields.
} gwi_columns;

extern const gwi_columns gwi_plain_columns;
extern const char *const gwi_coordinate_names[GWI_COORDINATES];

// Sets `columns` if the line is a header that names the coordinates. Naming only some is an error.
gw_status gwi_read_columns(gwi_text line, gwi_columns *columns, bool *is_header);

#endif
