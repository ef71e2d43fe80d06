// Lines, words and numbers, as people save them. Nothing here depends on the locale.
#ifndef GWI_MAPS_TEXT_H
#define GWI_MAPS_TEXT_H

#include "source.h"

#define GWI_UTF8_MARK "\xEF\xBB\xBF"

// A stretch of text, with no terminator.
typedef struct gwi_text {
    const char *start;
    size_t length;
} gwi_text;

// The arguments of a "%.*s" that quotes the user's text, or its beginning.
#define GWI_QUOTE(text) gwi_quoted_length(text), (text).start
int gwi_quoted_length(gwi_text text);

static inline bool gwi_is_digit(int character) {
    return character >= '0' && character <= '9';
}

static inline bool gwi_is_space(int character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
}

static inline char gwi_lower_case(char character) {
    return (char)(character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character);
}

gwi_text gwi_text_of(const char *string);
gwi_text gwi_text_after(gwi_text text, size_t count);
gwi_text gwi_text_trim(gwi_text text);

// These ignore the case of `text`. The word is in lower case.
bool gwi_text_is(gwi_text text, const char *word);
bool gwi_text_begins(gwi_text text, const char *word);

// Takes the next word from `rest`; it is empty at the end. Spaces and any `separators` part words.
gwi_text gwi_text_word(gwi_text *rest, const char *separators);

// A decimal number with a point or a comma, and perhaps an exponent.
bool gwi_parse_number(gwi_text text, double *number);

// The same with no fraction: 12, +12, 12.0 or 1.2e+01. It may be too large for any integer type.
bool gwi_parse_whole(gwi_text text, double *number);

// Whether a number such as 1,500 may mean thousands. Where semicolons part fields, it does not.
bool gwi_has_doubtful_comma(gwi_text number, char delimiter);

// Whether the text is only digits, with or without a minus sign.
bool gwi_is_plain_integer(gwi_text text);

// The shortest decimal, with a point, that reads back as this float.
typedef struct gwi_decimal {
    char text[24];
} gwi_decimal;

gwi_decimal gwi_decimal_of(float number);

// The UTF-8 bytes of a character under 0x10000, with the first in the lowest bits.
uint32_t gwi_utf8_of(uint32_t code);

// The bytes of the UTF-8 character that the text begins with. It must not be empty.
size_t gwi_character_length(gwi_text text);

enum { GWI_LINE_CAPACITY = 1 << 16 };

typedef struct gwi_lines {
    gwi_source *source;
    enum { GWI_BYTES, GWI_UTF16_LOW_FIRST, GWI_UTF16_HIGH_FIRST } encoding;
    bool after_return; // The last line ended with CR, so an LF that follows is part of that end.
    uint64_t number;   // Of the current line, from 1.
    gwi_text line;     // Trimmed. It is empty only at the end of the input.
    // The line before trimming, since leading tabs may stand for empty fields.
    gwi_text whole_line;
    bool clipped;      // The line is longer than the buffer, and its tail has not been read.
    bool keeps_spaces; // Set this to have lines given untrimmed, and only empty ones passed over.
    uint32_t pending;  // The UTF-8 bytes that are left of a UTF-16 character, the next lowest.
    size_t capacity;
    char buffer[];
} gwi_lines;

// Holds the first `capacity` bytes of a line. Null if out of memory. Ends with gwi_free().
gwi_lines *gwi_lines_create(gwi_source *source, size_t capacity);

// Moves to the next line that is not blank.
gw_status gwi_lines_next(gwi_lines *lines);

// Puts the current line's number before the message, and yields the status.
gw_status gwi_lines_locate_error(const gwi_lines *lines, gw_status status);

#endif
