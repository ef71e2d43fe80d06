// Rows for people to read, on standard output.
#ifndef BENCH_TABLE_H
#define BENCH_TABLE_H

#include "bench/report/row.h"

// A number with its unit, such as "12.3 µs"; empty for NaN.
void format_number(row_text text, double number, column_kind kind);

// The map as it is written on a command line, such as "terrain:512:7".
void format_map(row_text text, const row *line);

// The hardware, the driver and the commit.
void format_machine(row_text text, const row *line);

// Prints row `index`, after any heading that it needs. The rows before it have been printed.
void print_table_row(const row_list *rows, size_t index);

#endif
