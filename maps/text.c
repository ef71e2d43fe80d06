#include "text.h"

#include "engine/core/memory.h"
#include "engine/core/status.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

enum { LONGEST_QUOTE = 40, MOST_BLANK_LINES = 1000000, LONGEST_LINE = 1 << 26 };

int gwi_quoted_length(gwi_text text) {
    size_t length = GWI_MIN(text.length, (size_t)LONGEST_QUOTE);
    while (length > 0 && length < text.length && ((uint8_t)text.start[length] & 0xC0) == 0x80)
        length--; // Never cut a UTF-8 character in two.
    return (int)length;
}

gwi_text gwi_text_of(const char *string) {
    return (gwi_text){string, strlen(string)};
}

gwi_text gwi_text_after(gwi_text text, size_t count) {
    count = GWI_MIN(count, text.length);
    return (gwi_text){text.start + count, text.length - count};
}

gwi_text gwi_text_trim(gwi_text text) {
    while (text.length && gwi_is_space(text.start[0]))
        text = gwi_text_after(text, 1);
    while (text.length && gwi_is_space(text.start[text.length - 1]))
        text.length--;
    return text;
}

bool gwi_text_begins(gwi_text text, const char *word) {
    for (size_t i = 0; word[i]; i++)
        if (i == text.length || gwi_lower_case(text.start[i]) != word[i])
            return false;
    return true;
}

bool gwi_text_is(gwi_text text, const char *word) {
    return gwi_text_begins(text, word) && text.length == strlen(word);
}

static bool parts_words(char character, const char *separators) {
    return gwi_is_space(character) || (*separators && strchr(separators, character));
}

gwi_text gwi_text_word(gwi_text *rest, const char *separators) {
    while (rest->length && parts_words(rest->start[0], separators))
        *rest = gwi_text_after(*rest, 1);
    gwi_text word = {rest->start, 0};
    while (word.length < rest->length && !parts_words(word.start[word.length], separators))
        word.length++;
    *rest = gwi_text_after(*rest, word.length);
    return word;
}

// ---- Numbers

static bool take_either(gwi_text *text, char one, char other) {
    const bool found = text->length && (text->start[0] == one || text->start[0] == other);
    *text = gwi_text_after(*text, found);
    return found;
}

static double take_sign(gwi_text *text) {
    const bool negative = text->length && text->start[0] == '-';
    (void)take_either(text, '-', '+');
    return negative ? -1 : 1;
}

// Appends the digits to `value`, and counts them.
static size_t take_digits(gwi_text *text, double *value) {
    size_t count = 0;
    for (; count < text->length && gwi_is_digit(text->start[count]); count++)
        *value = *value * 10 + (text->start[count] - '0');
    *text = gwi_text_after(*text, count);
    return count;
}

// These are exact, and a look-up is several times quicker than pow().
static double power_of_ten(double exponent) {
    static const double low[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8, 1e9,
                                 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18};
    return exponent <= 18 ? low[(int)exponent] : pow(10, exponent);
}

bool gwi_parse_number(gwi_text text, double *number) {
    const double sign = take_sign(&text);
    double digits = 0;
    const size_t before = take_digits(&text, &digits);
    const size_t after = take_either(&text, '.', ',') ? take_digits(&text, &digits) : 0;
    double exponent = 0;
    if (take_either(&text, 'e', 'E')) {
        const double exponent_sign = take_sign(&text);
        if (!take_digits(&text, &exponent))
            return false;
        exponent *= exponent_sign;
    }
    exponent -= (double)after;
    // Small powers of ten are exact and their reciprocals are not, so divide.
    if (exponent != 0)
        digits = exponent < 0 ? digits / power_of_ten(-exponent) : digits * power_of_ten(exponent);
    *number = sign * digits;
    return text.length == 0 && before + after > 0 && isfinite(digits);
}

// "1,000" is a thousand to some people and one to others.
static bool may_be_thousands(gwi_text text) {
    const char *point = text.start + text.length - GWI_MIN(text.length, (size_t)4);
    return text.length > 4 && (*point == ',' || *point == '.') && gwi_is_digit(point[1]);
}

bool gwi_has_doubtful_comma(gwi_text number, char delimiter) {
    return delimiter != ';' && may_be_thousands(number) && number.start[number.length - 4] == ',' &&
           number.start[0] != '0';
}

bool gwi_parse_whole(gwi_text text, double *number) {
    double value = 0;
    if (!gwi_parse_number(text, &value) || (value != 0 && may_be_thousands(text)))
        return false;
    *number = round(value);
    return fabs(value - *number) <= 1e-14 * fabs(value); // Long runs of digits round on the way.
}

bool gwi_is_plain_integer(gwi_text text) {
    double value = 0;
    (void)take_either(&text, '-', '-');
    return take_digits(&text, &value) && !text.length;
}

// A map has millions of weights, nearly all of this size, for which printf() would be slow. A float
// times such a power of ten is exact in a double.
static bool write_plainly(float number, gwi_decimal *decimal) {
    if (!(number >= 1e-3F && number < 1e6F))
        return false;
    int places = 0;
    double digits = rintf(number);
    while ((float)(digits / power_of_ten(places)) != number)
        digits = rint(number * power_of_ten(++places));
    char *end = decimal->text + sizeof decimal->text, *first = end;
    *--first = '\0';
    for (uint64_t rest = (uint64_t)digits; rest || places >= 0; rest /= 10) {
        *--first = (char)('0' + rest % 10);
        if (--places == 0)
            *--first = '.';
    }
    memmove(decimal->text, first, (size_t)(end - first));
    return true;
}

gwi_decimal gwi_decimal_of(float number) {
    gwi_decimal decimal;
    if (write_plainly(number, &decimal))
        return decimal;
    double read = 0;
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
        (void)snprintf(decimal.text, sizeof decimal.text, "%.*g", digits, (double)number);
        if (gwi_parse_number(gwi_text_of(decimal.text), &read) && (float)read == number)
            break;
    }
    char *comma = strchr(decimal.text, ','); // The program may have set a locale.
    if (comma)
        *comma = '.';
    return decimal;
}

// ---- Lines

uint32_t gwi_utf8_of(uint32_t code) {
    const uint32_t last = 0x80 | (code & 0x3F);
    if (code < 0x800)
        return code < 0x80 ? code : last << 8 | 0xC0 | code >> 6;
    return last << 16 | (0x80 | (code >> 6 & 0x3F)) << 8 | 0xE0 | code >> 12;
}

size_t gwi_character_length(gwi_text text) {
    size_t length = 1;
    while ((uint8_t)text.start[0] >= 0xC0 && length < GWI_MIN(text.length, (size_t)4) &&
           ((uint8_t)text.start[length] & 0xC0) == 0x80)
        length++;
    return length;
}

gwi_lines *gwi_lines_create(gwi_source *source, size_t capacity) {
    gwi_lines *lines = gwi_alloc(source->allocator, 1, sizeof *lines + capacity);
    if (!lines)
        return NULL;
    *lines = (gwi_lines){.source = source, .capacity = capacity};

    if (gwi_source_accept(source, "\xFF\xFE"))
        lines->encoding = GWI_UTF16_LOW_FIRST;
    else if (gwi_source_accept(source, "\xFE\xFF"))
        lines->encoding = GWI_UTF16_HIGH_FIRST;
    return lines;
}

// The next byte of the text as UTF-8. A character that needs two units of UTF-16 becomes "??".
static int take_wide_character(gwi_lines *lines) {
    if (lines->pending) {
        const int byte = (int)(lines->pending & 0xFF);
        lines->pending >>= 8;
        return byte;
    }
    const int first = gwi_source_take(lines->source);
    const int second = gwi_source_take(lines->source);
    if (first == EOF || second == EOF)
        return first == EOF ? EOF : '?';
    const int unit =
        lines->encoding == GWI_UTF16_LOW_FIRST ? first + 256 * second : second + 256 * first;
    if (unit == 0xA0 || unit == 0xFEFF) // A no-break space, or a second byte-order mark.
        return ' ';
    if (unit >= 0xD800 && unit < 0xE000)
        return '?';
    const uint32_t bytes = gwi_utf8_of((uint32_t)unit);
    lines->pending = bytes >> 8;
    return (int)(bytes & 0xFF);
}

// The next character, with LF for every kind of line end.
static inline int take_character(gwi_lines *lines) {
    for (;;) {
        int character = lines->encoding == GWI_BYTES ? gwi_source_take(lines->source)
                                                     : take_wide_character(lines);
        if (character == 0xC2 && lines->encoding == GWI_BYTES &&
            gwi_source_peek(lines->source) == 0xA0) { // A no-break space.
            lines->source->at++;
            character = ' ';
        }
        const bool ends_return = lines->after_return && character == '\n';
        lines->after_return = character == '\r';
        if (!ends_return)
            return character == '\r' ? '\n' : character;
    }
}

static gw_status skip_tail(gwi_lines *lines) {
    for (size_t length = lines->capacity; length <= LONGEST_LINE; length++) {
        const int character = take_character(lines);
        if (character == '\n' || character == EOF)
            return GW_OK;
    }
    return gwi_fail(GW_TOO_LARGE, "the line is longer than %d MiB", LONGEST_LINE >> 20);
}

static gw_status read_line(gwi_lines *lines, bool *ended) {
    if (lines->clipped)
        GWI_TRY(skip_tail(lines));
    size_t length = 0;
    int character = 0;
    while (length < lines->capacity) {
        character = take_character(lines);
        if (character == '\n' || character == EOF)
            break;
        lines->buffer[length++] = (char)character;
    }
    *ended = character == EOF;
    lines->number += length || !*ended;
    lines->clipped = length == lines->capacity;
    gwi_text line = {lines->buffer, length};
    // Files that were joined keep a byte-order mark in the middle.
    if (gwi_text_begins(line, GWI_UTF8_MARK))
        line = gwi_text_after(line, strlen(GWI_UTF8_MARK));
    lines->line = lines->keeps_spaces ? line : gwi_text_trim(line);
    lines->whole_line = line;
    if (memchr(lines->buffer, 0, length))
        return gwi_fail(GW_BAD_FILE, "this is binary data, where text was expected");
    if (lines->clipped && !lines->line.length)
        return gwi_fail(GW_TOO_LARGE, "the line begins with %zu spaces", lines->capacity);
    return GW_OK;
}

gw_status gwi_lines_next(gwi_lines *lines) {
    for (int blank = 0; blank <= MOST_BLANK_LINES; blank++) {
        bool ended = false;
        GWI_TRY(read_line(lines, &ended));
        if (ended) // Half a line must not pass for a whole one after a failed read.
            return gwi_source_status(lines->source, GW_OK);
        if (lines->line.length)
            return GW_OK;
    }
    return gwi_fail(GW_TOO_LARGE, "more than %d blank lines in a row", MOST_BLANK_LINES);
}

gw_status gwi_lines_locate_error(const gwi_lines *lines, gw_status status) {
    if (status == GW_OK || status == GW_OUT_OF_MEMORY)
        return status;
    return gwi_fail(status, "line %" PRIu64 ": %s", lines->number, gw_error_message());
}
