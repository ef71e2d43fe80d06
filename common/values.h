// Strict readers of options' values. Each takes the whole text or nothing, and returns an exit
// code; `option` is the long name without its dashes, for the message.
#ifndef COMMON_VALUES_H
#define COMMON_VALUES_H

#include <gridwave/gridwave.h>

// Both limits are inclusive.
int parse_integer(const char *option, const char *text, int64_t least, int64_t most,
                  int64_t *value);
int parse_int32(const char *option, const char *text, int32_t least, int32_t most, int32_t *value);

// A finite decimal number, `least` or more.
int parse_number(const char *option, const char *text, double least, double *value);

// "X,Y", also with blanks or in round brackets.
int parse_point(const char *option, const char *text, gw_point *point);

// One of gw_moves_name()'s names.
int parse_moves(const char *option, const char *text, gw_moves *moves);

// "#09785d=2,#0952c6=wall,...".
int parse_legend(const char *option, const char *text, gw_legend_entry *entries, size_t capacity,
                 size_t *count);

#endif
