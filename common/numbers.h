// Numbers as text. A field has millions, and printf() would take ten times as long as its search.
#ifndef COMMON_NUMBERS_H
#define COMMON_NUMBERS_H

#include <stdint.h>
#include <stdio.h>

// Writes up to 20 characters and no terminator, and returns their end.
char *put_whole(char *text, int64_t number);

// Prints what "%.6f" does.
void print_cost(FILE *stream, double cost);

#endif
