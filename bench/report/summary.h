// The conclusions that are printed below the table.
#ifndef BENCH_SUMMARY_H
#define BENCH_SUMMARY_H

#include "bench/report/row.h"

// What the rows say together: where each strategy overtakes the baseline, how close "auto" comes to
// the best, and geometric means over the scenarios.
void print_summary(const row_list *rows);

#endif
