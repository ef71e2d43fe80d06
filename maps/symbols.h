// What the characters, numbers and words of a text map weigh.
#ifndef GWI_MAPS_SYMBOLS_H
#define GWI_MAPS_SYMBOLS_H

#include "text.h"

// Messages name the option thus, so that a program can put its own word for it in its place.
#define GWI_SYMBOLS_OPTION "gw_load_options.symbols"

typedef struct gwi_symbol {
    gwi_text text;
    double number; // NaN if the text is no number.
    float weight;  // A wall is 0.
} gwi_symbol;

typedef struct gwi_symbols {
    float characters[256]; // Those of one byte, with the usual ones. Negative if unknown.
    bool is_movingai;
    bool lists_characters; // Some symbol is a single character.
    size_t count;
    gwi_symbol items[]; // Sorted: numbers by value, and then words.
} gwi_symbols;

gw_status gwi_check_symbols(const gw_load_options *options);

// It points into the options, and ends with gwi_free(). A Moving AI map has fewer usual characters.
gw_status gwi_symbols_create(gwi_allocator *allocator, const gw_load_options *options,
                             bool is_movingai, gwi_symbols **symbols);

// The listed symbol that has this number or, for NaN, this text. Null if there is none.
const gwi_symbol *gwi_find_symbol(const gwi_symbols *symbols, gwi_text text, double number);

// Negative if the character is unknown.
float gwi_weigh_character(const gwi_symbols *symbols, gwi_text character);

// Weighs a line's first `capacity` characters, and counts them all.
gw_status gwi_weigh_characters(const gwi_symbols *symbols, gwi_text line, float *weights,
                               size_t capacity, size_t *count);

#endif
