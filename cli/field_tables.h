// A field as text: a grid with a line for each row of the map, or a list of the cells with a way.
#ifndef CLI_FIELD_TABLES_H
#define CLI_FIELD_TABLES_H

#include "invocation.h"

#include <stdio.h>

typedef struct field_table {
    const invocation *asked;
    const gw_field *field;
} field_table;

// `context` is a field_table, whose options choose the form of the CSV.
void print_field_csv(FILE *stream, const void *context);

// The list, as the items of a JSON array.
void print_cells_json(const field_table *table);

#endif
