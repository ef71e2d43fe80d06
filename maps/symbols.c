#include "symbols.h"

#include "engine/core/status.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SYMBOLS = 4096 };

gw_status gwi_check_symbols(const gw_load_options *options) {
    if (options->symbol_count > MOST_SYMBOLS || (options->symbol_count && !options->symbols))
        return gwi_fail(GW_BAD_ARGUMENT, "a legend must list 0 to %d symbols", MOST_SYMBOLS);
    for (size_t i = 0; i < options->symbol_count; i++) {
        const gw_symbol symbol = options->symbols[i];
        if (!symbol.text)
            return gwi_fail(GW_BAD_ARGUMENT, "symbol %zu has no text", i);
        if (!(symbol.weight >= 0))
            return gwi_fail(GW_BAD_ARGUMENT,
                            "the legend gives \"%s\" the weight %g: it must be 0 or more",
                            symbol.text, symbol.weight);
    }
    return GW_OK;
}

static int compare_symbols(const void *first, const void *second) {
    const gwi_symbol *a = first, *b = second;
    if (!isnan(a->number) && !isnan(b->number))
        return (a->number > b->number) - (a->number < b->number);
    if (!isnan(a->number) || !isnan(b->number))
        return isnan(a->number) ? 1 : -1;
    if (a->text.length != b->text.length)
        return a->text.length < b->text.length ? -1 : 1;
    return memcmp(a->text.start, b->text.start, a->text.length);
}

// E is a station, in the maps of the League of Robot Runners.
static void set_usual_characters(gwi_symbols *symbols) {
    for (size_t i = 0; i < GWI_COUNT(symbols->characters); i++)
        symbols->characters[i] = -1;
    for (const char *open = ".GSE"; *open; open++)
        symbols->characters[(uint8_t)*open] = 1;
    for (const char *wall = symbols->is_movingai ? "@OTW" : "@OTW#"; *wall; wall++)
        symbols->characters[(uint8_t)*wall] = 0;
    for (int digit = 0; digit <= 9 && !symbols->is_movingai; digit++)
        symbols->characters['0' + digit] = (float)digit;
}

gw_status gwi_symbols_create(gwi_allocator *allocator, const gw_load_options *options,
                             bool is_movingai, gwi_symbols **symbols) {
    const size_t count = options->symbol_count;
    gwi_symbols *made = *symbols =
        gwi_alloc(allocator, 1, sizeof *made + count * sizeof(gwi_symbol));
    if (!made)
        return GW_OUT_OF_MEMORY;
    *made = (gwi_symbols){.is_movingai = is_movingai, .count = count};
    set_usual_characters(made);
    for (size_t i = 0; i < count; i++) {
        const gw_symbol given = options->symbols[i];
        gwi_symbol *symbol = &made->items[i];
        *symbol = (gwi_symbol){gwi_text_of(given.text), 0, isinf(given.weight) ? 0 : given.weight};
        if (!gwi_parse_number(symbol->text, &symbol->number))
            symbol->number = NAN;
        if (symbol->text.length == 1)
            made->characters[(uint8_t)given.text[0]] = symbol->weight;
        made->lists_characters |=
            symbol->text.length && gwi_character_length(symbol->text) == symbol->text.length;
    }
    qsort(made->items, count, sizeof(gwi_symbol), compare_symbols);
    for (const gwi_symbol *next = made->items + 1; next < made->items + count; next++)
        if (compare_symbols(next - 1, next) == 0 && next[-1].weight != next->weight)
            return gwi_fail(GW_BAD_ARGUMENT, "the legend gives \"%s\" two weights",
                            next->text.start);
    return GW_OK;
}

const gwi_symbol *gwi_find_symbol(const gwi_symbols *symbols, gwi_text text, double number) {
    const gwi_symbol key = {text, number, 0};
    return bsearch(&key, symbols->items, symbols->count, sizeof key, compare_symbols);
}

float gwi_weigh_character(const gwi_symbols *symbols, gwi_text character) {
    if (character.length == 1)
        return symbols->characters[(uint8_t)character.start[0]];
    const gwi_symbol *symbol = gwi_find_symbol(symbols, character, NAN);
    return symbol ? symbol->weight : -1;
}

static gw_status refuse_character(const gwi_symbols *symbols, gwi_text character, size_t column) {
    const uint8_t first = (uint8_t)character.start[0];
    char name[16];
    if (first >= ' ' && first <= '~')
        (void)snprintf(name, sizeof name, "'%c'", first);
    else if (character.length > 1)
        (void)snprintf(name, sizeof name, "0x%02X ('%.*s')", first, GWI_QUOTE(character));
    else
        (void)snprintf(name, sizeof name, "0x%02X", first);
    return gwi_fail(
        GW_BAD_FILE,
        "unknown map character %s in column %zu: . G S E are open, %s, and " GWI_SYMBOLS_OPTION
        " gives a weight to any other",
        name, column,
        symbols->is_movingai ? "@ O T W are walls" : "# @ O T W are walls, digits are weights");
}

gw_status gwi_weigh_characters(const gwi_symbols *symbols, gwi_text line, float *weights,
                               size_t capacity, size_t *count) {
    size_t x = 0;
    // Nearly every row is all known ASCII, which needs no decoding.
    for (const size_t end = GWI_MIN(line.length, capacity); x < end; x++)
        if ((uint8_t)line.start[x] >= 0x80 ||
            (weights[x] = symbols->characters[(uint8_t)line.start[x]]) < 0)
            break;
    for (size_t at = x; at < line.length; x++) {
        gwi_text character = {line.start + at, 1};
        if ((uint8_t)line.start[at] >= 0x80)
            character.length = gwi_character_length(gwi_text_after(line, at));
        at += character.length;
        if (x < capacity && (weights[x] = gwi_weigh_character(symbols, character)) < 0)
            return refuse_character(symbols, character, x + 1);
    }
    *count = x;
    return GW_OK;
}
