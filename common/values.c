#include "common/values.h"

#include "common/messages.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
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
    char *end = NULL;
    *value = strtod(text, &end);
    if (end != text && at_end(end) && !strpbrk(text, "xX") && isfinite(*value) && *value >= least)
        return EXIT_OK;
    return fail(EXIT_BAD_INPUT, "--%s takes a number, %g or more, not '%s'", option, least, text);
}

int parse_point(const char *option, const char *text, gw_point *point) {
    const char *rest = text;
    int64_t x = 0;
    int64_t y = 0;
    const bool bracketed = take_word(&rest, "(");
    if (!take_integer(&rest, INT32_MIN, INT32_MAX, &x) || !take_word(&rest, ",") ||
        !take_integer(&rest, INT32_MIN, INT32_MAX, &y) || take_word(&rest, ")") != bracketed ||
        !at_end(rest))
        return fail(EXIT_BAD_INPUT, "--%s takes a cell as X,Y, such as 3,4, not '%s'", option,
                    text);
    *point = (gw_point){(int32_t)x, (int32_t)y};
    return EXIT_OK;
}

int parse_moves(const char *option, const char *text, gw_moves *moves) {
    for (gw_moves rule = GW_MOVES_NO_CORNERS; rule <= GW_MOVES_FOUR; rule++) {
        if (strcmp(text, gw_moves_name(rule)) == 0) {
            *moves = rule;
            return EXIT_OK;
        }
    }
    return fail(EXIT_BAD_INPUT,
                "unknown move rule '%s': --%s takes no-corners, one-corner, all or four", text,
                option);
}

static bool take_legend_entry(const char **text, gw_legend_entry *entry) {
    int64_t weight = 0;
    if (!take_colour(text, &entry->rgb) || !take_word(text, "="))
        return false;
    if (!take_word(text, "wall") && !take_integer(text, 0, UINT8_MAX, &weight))
        return false;
    entry->weight = (uint32_t)weight;
    return take_word(text, ",") || at_end(*text);
}

int parse_legend(const char *option, const char *text, gw_legend_entry *entries, size_t capacity,
                 size_t *count) {
    *count = 0;
    do {
        const char *start = text;
        gw_legend_entry entry;
        if (!take_legend_entry(&text, &entry))
            return fail(EXIT_BAD_INPUT,
                        "--%s takes entries such as #09785d=2 or #0952c6=wall, with weights up to "
                        "255, not '%.*s'",
                        option, (int)strcspn(start, ","), start);
        if (*count == capacity)
            return fail(EXIT_BAD_INPUT, "--%s takes at most %zu colours", option, capacity);
        entries[(*count)++] = entry;
    } while (!at_end(text));
    return EXIT_OK;
}
