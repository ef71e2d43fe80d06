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

// Reads up to `most` finite numbers with commas between them, also with blanks or in round
// brackets. Returns how many, or 0 if the text is anything else. It says nothing.
size_t read_numbers(const char *text, double *numbers, size_t most);

// Whether the text is this word, in any case and with any blanks round it.
bool is_word(const char *text, const char *word);

// One of gw_moves_name()'s names.
int parse_moves(const char *option, const char *text, gw_moves *moves);

int parse_wrap(const char *option, const char *text, gw_wrap *wrap);
const char *wrap_name(gw_wrap wrap);

enum { MAX_COSTS = 256, MAX_LEGEND_COLOURS = 256, MAX_SYMBOLS = 4096, LONGEST_SYMBOL = 32 };

// "2=1.5,7=wall,...". It adds to the `*count` entries that are there.
int parse_costs(const char *option, const char *text, gw_cost costs[MAX_COSTS], size_t *count);

// An entry such as 100=3 may be a colour or a tile, so it is in both lists.
typedef struct legend {
    gw_legend_entry colours[MAX_LEGEND_COLOURS];
    size_t colour_count;
    bool only_colours; // Every entry is among them.
    gw_symbol symbols[MAX_SYMBOLS];
    size_t symbol_count;
    char texts[MAX_SYMBOLS][LONGEST_SYMBOL];
} legend;

// "#09785d=2,#0952c6=wall,..." or "x=3,17=1.5,-1=wall,...".
int parse_legend(const char *option, const char *text, legend *entries);

#endif
