// Rows as CSV (RFC 4180), with a header that names the columns.
#ifndef BENCH_CSV_H
#define BENCH_CSV_H

#include "bench/report/row.h"

#include <stdio.h>

void print_csv_header(FILE *stream);
void print_csv_row(FILE *stream, const row *line);

// Appends a saved file's rows, also after a spreadsheet has saved it. Columns are taken by name,
// and unknown ones ignored. Returns an exit code.
int read_csv(const char *file, row_list *rows);

#endif
