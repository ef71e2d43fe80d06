// How each curve looks. A strategy looks the same in every chart.
#ifndef BENCH_STYLES_H
#define BENCH_STYLES_H

#include <stdbool.h>
#include <stdio.h>

// False for a strategy that the table of styles lacks, such as a plugin.
bool has_own_style(const char *strategy);

// Prints the `with` clause of a gnuplot curve. Strategies with no style of their own take the spare
// styles in turn.
void print_curve_style(FILE *script, const char *strategy, size_t unstyled_before);

#endif
