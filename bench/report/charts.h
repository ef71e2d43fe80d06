// Log-log charts of the rows, drawn by gnuplot.
#ifndef BENCH_CHARTS_H
#define BENCH_CHARTS_H

#include "bench/report/row.h"

// Writes NAME-CHART.png beside NAME.csv, for each chart that the rows have a curve for. Without
// gnuplot it says so, and fails only if the charts are `required`. Returns an exit code.
int draw_charts(const row_list *rows, const char *csv_file, bool required);

#endif
