#include "common/values.h"

#include "common/messages.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

// The take_ functions skip blanks, and move `*text` past what they read.

static bool take_word(const char **text, const char *word) {
    *text += strspn(*text, " \t");
    const size_t length = strlen(word);
    if (strncasecmp(*text, word, length) != 0)
        return false;
    *text += length;
    return true;
}

static bool take_integer(const char **text, int64_t least, int64_t most, int64_t *value) {
    char *end = NULL;
    errno = 0;
    *value = strtoll(*text, &end, 10);
    const bool read = end != *text && errno == 0;
    *text = end;
    return read && *value >= least && *value <= most;
}

// A finite decimal one.
static bool take_number(const char **text, double *value) {
    char *end = NULL;
    *value = strtod(*text, &end);
    const size_t length = (size_t)(end - *text);
    const bool is_decimal = strcspn(*text, "xX") >= length;
    *text = end;
    return length > 0 && is_decimal && isfinite(*value);
}

// A number from 0 up, or a word for a wall, which gives infinity.
static bool take_weight(const char **text, float *weight) {
    *weight = INFINITY;
    if (take_word(text, "wall") || take_word(text, "inf"))
        return true;
    double number = 0;
    const bool read = take_number(text, &number);
    *weight = (float)fmin(number, FLT_MAX);
    return read && (number == 0 || (number >= FLT_MIN && number <= FLT_MAX));
}

// Six hexadecimal digits, or three that stand for six as in CSS. The # may be left out, since a
// shell can take it for a comment.
static bool take_colour(const char **text, uint32_t *rgb) {
    take_word(text, "#");
    const size_t count = strspn(*text, "0123456789abcdefABCDEF");
    if (count != 3 && count != 6)
        return false;
    char digits[7] = "";
    for (size_t i = 0; i < 6; i++)
        digits[i] = (*text)[i * count / 6];
    *rgb = (uint32_t)strtoul(digits, NULL, 16);
    *text += count;
    return true;
}

static bool at_end(const char *text) {
    return text[strspn(text, " \t")] == '\0';
}

int parse_integer(const char *option, const char *text, int64_t least, int64_t most,
                  int64_t *value) {
    const char *rest = text;
    if (take_integer(&rest, least, most, value) && at_end(rest))
        return EXIT_OK;
    return fail(EXIT_BAD_INPUT,
                "--%s takes a whole number from %" PRId64 " to %" PRId64 ", not '%s'", option,
                least, most, text);
}

int parse_int32(const char *option, const char *text, int32_t least, int32_t most, int32_t *value) {
    int64_t wide = 0;
    TRY(parse_integer(option, text, least, most, &wide));
    *value = (int32_t)wide;
    return EXIT_OK;
}

int parse_number(const char *option, const char *text, double least, double *value) {
    const char *rest = text;
    if (take_number(&rest, value) && at_end(rest) && *value >= least)
        return EXIT_OK;
    if (isinf(least))
        return fail(EXIT_BAD_INPUT, "--%s takes a number, not '%s'", option, text);
    return fail(EXIT_BAD_INPUT, "--%s takes a number, %g or more, not '%s'", option, least, text);
}

size_t read_numbers(const char *text, double *numbers, size_t most) {
    const bool bracketed = take_word(&text, "(");
    size_t count = 0;
    do {
        if (count == most || !take_number(&text, &numbers[count]))
            return 0;
        count++;
    } while (take_word(&text, ","));
    return take_word(&text, ")") == bracketed && at_end(text) ? count : 0;
}

bool is_word(const char *text, const char *word) {
    return take_word(&text, word) && at_end(text);
}

int parse_moves(const char *option, const char *text, gw_moves *moves) {
    for (gw_moves rule = GW_MOVES_NO_CORNERS; gw_moves_name(rule); rule++) {
        if (strcmp(text, gw_moves_name(rule)) == 0) {
            *moves = rule;
            return EXIT_OK;
        }
    }
    return fail(
        EXIT_BAD_INPUT,
        "unknown move rule '%s': --%s takes no-corners, one-corner, all, four, hex-odd-rows, "
        "hex-even-rows, hex-odd-columns or hex-even-columns",
        text, option);
}

const char *wrap_name(gw_wrap wrap) {
    static const char *const names[] = {"none", "x", "y", "xy"};
    return names[wrap];
}

int parse_wrap(const char *option, const char *text, gw_wrap *wrap) {
    for (*wrap = GW_WRAP_NONE; *wrap <= GW_WRAP_XY; ++*wrap)
        if (is_word(text, wrap_name(*wrap)))
            return EXIT_OK;
    return fail(EXIT_BAD_INPUT, "--%s takes x, y, xy or none, not '%s'", option, text);
}

static bool take_entry_end(const char **text) {
    return take_word(text, ",") || at_end(*text);
}

int parse_costs(const char *option, const char *text, gw_cost costs[MAX_COSTS], size_t *count) {
    do {
        const char *start = text;
        int64_t byte = 0;
        float weight = 0;
        if (!take_integer(&text, 0, UINT8_MAX, &byte) || !take_word(&text, "=") ||
            !take_weight(&text, &weight) || !take_entry_end(&text))
            return fail(
                EXIT_BAD_INPUT,
                "--%s takes entries such as 2=1.5 or 7=wall, which give a byte from 0 to 255 "
                "a weight of 0 or more, not '%.*s'",
                option, (int)strcspn(start, ","), start);
        size_t place = 0;
        while (place < *count && costs[place].byte != byte)
            place++;
        if (place < *count && costs[place].weight != weight)
            return fail(EXIT_BAD_INPUT, "--%s gives %d two weights", option, (int)byte);
        costs[place] = (gw_cost){(int32_t)byte, weight};
        *count += place == *count;
    } while (!at_end(text));
    return EXIT_OK;
}

// A key may be any one character, even a space, a comma or an equals sign. It may also be empty.
static bool take_key(const char **text, char key[LONGEST_SYMBOL]) {
    const size_t blanks = strspn(*text, " \t");
    const bool is_blank = blanks && (*text)[blanks] == '=' && (*text)[blanks + 1] != '=';
    *text += blanks - is_blank;
    const bool is_empty = **text == '=' && (*text)[1] != '=';
    size_t length = **text && !is_empty ? 1 + strcspn(*text + 1, "=,") : 0;
    const char *start = *text;
    *text += length;
    while (length > 1 && start[length - 1] == ' ')
        length--;
    snprintf(key, LONGEST_SYMBOL, "%.*s", (int)length, start);
    return length < LONGEST_SYMBOL && take_word(text, "=");
}

static int add_legend_entry(const char *option, const char **text, legend *entries) {
    const char *start = *text;
    char key[LONGEST_SYMBOL];
    float weight = 0;
    uint32_t rgb = 0;
    const bool read = take_key(text, key) && take_weight(text, &weight) && take_entry_end(text);
    const char *digits = key;
    const bool is_colour = take_colour(&digits, &rgb) && at_end(digits) &&
                           (isinf(weight) || (weight <= UINT8_MAX && weight == floorf(weight)));
    const bool is_symbol = key[0] != '#' || !key[1];
    if (!read || (!is_colour && !is_symbol))
        return fail(EXIT_BAD_INPUT,
                    "--%s takes colours with whole weights up to 255, such as #09785d=2 or "
                    "#0952c6=wall, or characters and tiles, such as x=3 or 17=1.5, not '%.*s'",
                    option, (int)strcspn(start, ","), start);
    if (is_symbol ? entries->symbol_count == MAX_SYMBOLS
                  : entries->colour_count == MAX_LEGEND_COLOURS)
        return fail(EXIT_BAD_INPUT, "--%s takes at most %d colours, or %d characters and tiles",
                    option, MAX_LEGEND_COLOURS, MAX_SYMBOLS);
    entries->only_colours &= is_colour && entries->colour_count < MAX_LEGEND_COLOURS;
    if (entries->only_colours)
        entries->colours[entries->colour_count++] =
            (gw_legend_entry){rgb, isinf(weight) ? UINT32_MAX : (uint32_t)weight};
    if (is_symbol) {
        const char *kept = memcpy(entries->texts[entries->symbol_count], key, sizeof key);
        entries->symbols[entries->symbol_count++] = (gw_symbol){kept, weight};
    }
    return EXIT_OK;
}

int parse_legend(const char *option, const char *text, legend *entries) {
    entries->colour_count = entries->symbol_count = 0;
    entries->only_colours = true;
    do
        TRY(add_legend_entry(option, &text, entries));
    while (!at_end(text));
    return EXIT_OK;
}
