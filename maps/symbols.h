// What the characters, numbers and words of a text map weigh.
#ifndef GWI_MAPS_SYMBOLS_H
#define GWI_MAPS_SYMBOLS_H

#include "grid.h"
#include "text.h"

// Messages name the option thus, so that gw_set_wording() can put another word in its place.
#define GWI_SYMBOLS_OPTION "gw_load_options.symbols"

typedef struct gwi_symbol {
    gwi_text text;
    enum { GWI_RANGE, GWI_NUMBER, GWI_WORD } kind;
    double low, high; // The ends of a range. For a number, both are that number.
    float weight;     // A wall is 0.
} gwi_symbol;

// Throughout, a negative weight stands for one that is unknown.
typedef struct gwi_symbols {
    float characters[256]; // Those of one byte, with the usual ones.
    float others;          // Of all that is not listed.
    float zero;            // What a weight of 0 stands for: a wall, or GW_FREE.
    bool is_movingai, is_inverted;
    bool are_heights;      // Numbers are heights, and not weights.
    bool has_no_labels;    // A first row or column that counts is cells like any other.
    bool lists_characters; // Some symbol is a single character.
    size_t count, range_count;
    gwi_symbol items[]; // Sorted: ranges from the narrowest, then numbers by value, then words.
} gwi_symbols;

gw_status gwi_check_symbols(const gw_load_options *options);

// It points into the options, and ends with gwi_free(). A Moving AI map has fewer usual characters.
gw_status gwi_symbols_create(const gwi_grid *grid, const gw_load_options *options, bool is_movingai,
                             gwi_symbols **symbols);

// Lets a listed "*" stand for all that is not listed, apart from "." and "#".
void gwi_use_wildcard(gwi_symbols *symbols);

// The weight that the legend lists. It lists a number by itself, or else in the narrowest range.
float gwi_listed_number(const gwi_symbols *symbols, double number);
float gwi_listed_word(const gwi_symbols *symbols, gwi_text word);
bool gwi_lists_character(const gwi_symbols *symbols, char character);

// The weight of a cell that holds no number, without the wildcard.
float gwi_weigh_word(const gwi_symbols *symbols, gwi_text word);

// What has been met in the cells of a grid of numbers so far.
typedef struct gwi_cells {
    gwi_grid *grid; // The cells are for the row after its last.
    const gwi_symbols *symbols;
    char delimiter;
    bool may_be_tiles;         // The file may come from Tiled.
    bool has_point, has_comma; // Decimal marks.
    bool has_unlisted;         // A number that the legend leaves out.
} gwi_cells;

// Weighs the cell in column `x`, which may hold a number, a word or nothing.
gw_status gwi_weigh_cell(gwi_cells *cells, size_t x, gwi_text cell, float *weight);

// Weighs a line's first `capacity` characters, and counts them all.
gw_status gwi_weigh_characters(const gwi_symbols *symbols, gwi_text line, float *weights,
                               size_t capacity, size_t *count);

#endif
