#include "symbols.h"

#include "engine/core/status.h"

#include <float.h>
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

static int compare_numbers(double a, double b) {
    return (a > b) - (a < b);
}

static int compare_symbols(const void *first, const void *second) {
    const gwi_symbol *a = first, *b = second;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (a->kind != GWI_WORD) {
        const int by_width = compare_numbers(a->high - a->low, b->high - b->low);
        return by_width ? by_width : compare_numbers(a->low, b->low);
    }
    if (a->text.length != b->text.length)
        return a->text.length < b->text.length ? -1 : 1;
    return memcmp(a->text.start, b->text.start, a->text.length);
}

static float find_weight(const gwi_symbols *symbols, gwi_symbol key) {
    const gwi_symbol *found =
        bsearch(&key, symbols->items, symbols->count, sizeof key, compare_symbols);
    return found ? found->weight : -1;
}

float gwi_listed_number(const gwi_symbols *symbols, double number) {
    float weight =
        find_weight(symbols, (gwi_symbol){.kind = GWI_NUMBER, .low = number, .high = number});
    for (size_t i = 0; weight < 0 && i < symbols->range_count; i++)
        if (number >= symbols->items[i].low && number <= symbols->items[i].high)
            weight = symbols->items[i].weight;
    return weight;
}

float gwi_listed_word(const gwi_symbols *symbols, gwi_text word) {
    return find_weight(symbols, (gwi_symbol){.text = word, .kind = GWI_WORD});
}

static float listed_character(const gwi_symbols *symbols, char character) {
    return gwi_is_digit(character) ? gwi_listed_number(symbols, character - '0')
                                   : gwi_listed_word(symbols, (gwi_text){&character, 1});
}

bool gwi_lists_character(const gwi_symbols *symbols, char character) {
    return listed_character(symbols, character) >= 0;
}

// E is a station, in the maps of the League of Robot Runners.
static float usual_weight(const gwi_symbols *symbols, char character) {
    float weight = -1;
    if (gwi_is_digit(character) && !symbols->is_movingai)
        weight = character == '0' ? symbols->zero : (float)(character - '0');
    else if (character && strchr(".GSE", character))
        weight = 1;
    else if (character && strchr(symbols->is_movingai ? "@OTW" : "@OTW#", character))
        weight = 0;
    return weight >= 0 && symbols->is_inverted ? (float)(weight < 1) : weight;
}

static void weigh_all_characters(gwi_symbols *symbols) {
    for (size_t i = 0; i < GWI_COUNT(symbols->characters); i++) {
        const char character = (char)i;
        const float listed = listed_character(symbols, character);
        const bool is_usual = symbols->others < 0 || character == '.' || character == '#';
        const float unlisted = is_usual ? usual_weight(symbols, character) : symbols->others;
        symbols->characters[i] = listed < 0 ? unlisted : listed;
        symbols->lists_characters |= listed >= 0;
    }
}

static gwi_symbol read_symbol(gw_symbol given, float zero) {
    const gwi_text text = gwi_text_of(given.text);
    const float weight = given.weight > 0 ? given.weight : zero;
    gwi_symbol symbol = {text, GWI_NUMBER, 0, 0, isinf(weight) ? 0 : weight};
    if (gwi_parse_number(text, &symbol.low)) {
        symbol.high = symbol.low;
        return symbol;
    }
    symbol.kind = GWI_WORD;
    // The dash of a range is not its first character, which may be a minus sign.
    const char *dash = text.length ? strchr(given.text + 1, '-') : NULL;
    if (dash &&
        gwi_parse_number(gwi_text_trim((gwi_text){text.start, (size_t)(dash - text.start)}),
                         &symbol.low) &&
        gwi_parse_number(gwi_text_trim(gwi_text_of(dash + 1)), &symbol.high))
        symbol.kind = GWI_RANGE;
    return symbol;
}

gw_status gwi_symbols_create(const gwi_grid *grid, const gw_load_options *options, bool is_movingai,
                             gwi_symbols **symbols) {
    const size_t count = options->symbol_count;
    gwi_symbols *made = *symbols =
        gwi_alloc(grid->allocator, 1, sizeof *made + count * sizeof(gwi_symbol));
    if (!made)
        return GW_OUT_OF_MEMORY;
    *made = (gwi_symbols){.others = -1,
                          .zero = options->flags & GW_LOAD_FREE_ZERO ? GW_FREE : 0,
                          .is_movingai = is_movingai,
                          .are_heights = options->flags & GW_LOAD_HEIGHTS,
                          .has_no_labels = options->flags & GW_LOAD_NO_LABELS,
                          .is_inverted = !is_movingai && options->flags & GW_LOAD_INVERT,
                          .count = count};
    for (size_t i = 0; i < count; i++) {
        const gwi_symbol symbol = made->items[i] = read_symbol(options->symbols[i], made->zero);
        if (symbol.kind == GWI_RANGE && symbol.low > symbol.high)
            return gwi_fail(GW_BAD_ARGUMENT, "the legend's range %s must run from low to high",
                            symbol.text.start);
        made->range_count += symbol.kind == GWI_RANGE;
        made->lists_characters |=
            symbol.text.length && gwi_character_length(symbol.text) == symbol.text.length;
    }
    qsort(made->items, count, sizeof(gwi_symbol), compare_symbols);
    for (const gwi_symbol *next = made->items + 1; next < made->items + count; next++)
        if (compare_symbols(next - 1, next) == 0 && next[-1].weight != next->weight)
            return gwi_fail(GW_BAD_ARGUMENT, "the legend gives \"%s\" two weights",
                            next->text.start);
    weigh_all_characters(made);
    return GW_OK;
}

void gwi_use_wildcard(gwi_symbols *symbols) {
    symbols->others = gwi_listed_word(symbols, gwi_text_of("*"));
    weigh_all_characters(symbols);
}

// ---- Characters

static float weigh_character(const gwi_symbols *symbols, gwi_text character) {
    if (character.length == 1)
        return symbols->characters[(uint8_t)character.start[0]];
    const float listed = gwi_listed_word(symbols, character);
    return listed < 0 ? symbols->others : listed;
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
        if (x < capacity && (weights[x] = weigh_character(symbols, character)) < 0)
            return refuse_character(symbols, character, x + 1);
    }
    *count = x;
    return GW_OK;
}

// ---- Cells

float gwi_weigh_word(const gwi_symbols *symbols, gwi_text word) {
    static const char *const walls[] = {"inf", "+inf", "infinity", "wall", "nan", "-nan", "na"};
    const float listed = gwi_listed_word(symbols, word);
    if (listed >= 0)
        return listed;
    for (size_t i = 0; i < GWI_COUNT(walls); i++)
        if (gwi_text_is(word, walls[i]))
            return 0;
    return word.length == 1 ? symbols->characters[(uint8_t)word.start[0]] : -1;
}

// Tiled keeps a tile's flips and turns in the top four of its 32 bits, and writes the whole with or
// without a sign. Returns the tile, or -1 if the number is not of that form.
static double unflip(gwi_text cell, double number) {
    enum { FIRST_FLAG = 1 << 28, MOST_TILES = 1 << 20 };
    if (fabs(number) < MOST_TILES || number < INT32_MIN || number > UINT32_MAX ||
        !gwi_is_plain_integer(cell))
        return -1;
    const uint32_t tile = (uint32_t)(int64_t)number % FIRST_FLAG;
    return tile < MOST_TILES ? (double)tile : -1;
}

// The message ends by saying that a legend can weigh the cell.
static gw_status refuse_cell(const gwi_cells *cells, size_t x, gwi_text cell, const char *cause) {
    return gwi_fail(GW_BAD_FILE,
                    "cell %zu,%d is \"%.*s\", %s " GWI_SYMBOLS_OPTION " can give it a weight", x,
                    cells->grid->view.height, GWI_QUOTE(cell), cause);
}

static gw_status weigh_unlisted(gwi_cells *cells, size_t x, gwi_text cell, double number,
                                float *weight) {
    if (number < 0)
        return refuse_cell(
            cells, x, cell,
            "but a weight cannot be negative: if it is a tile or marks missing data,");
    if (number > FLT_MAX || (number > 0 && number < FLT_MIN))
        return refuse_cell(cells, x, cell, "which is beyond the range of weights:");
    if (cells->symbols->count && !cells->has_unlisted)
        gwi_grid_warn(cells->grid,
                      "numbers that " GWI_SYMBOLS_OPTION
                      " leaves out weigh themselves, and 0 is %s: the first is %.*s, at %zu,%d",
                      cells->symbols->zero > 0 ? "free" : "a wall", GWI_QUOTE(cell), x,
                      cells->grid->view.height);
    cells->has_unlisted = true;
    *weight = number > 0 ? (float)number : cells->symbols->zero;
    return GW_OK;
}

// A cell with no number has no height, and must be a wall. The legend can make one of a number too.
static gw_status keep_height(gwi_cells *cells, size_t x, gwi_text cell, double number,
                             float *weight) {
    gwi_grid *grid = cells->grid;
    const bool is_wall = isnan(number) ? gwi_weigh_word(cells->symbols, cell) == 0
                                       : gwi_listed_number(cells->symbols, number) == 0;
    if (!is_wall && !(fabs(number) <= FLT_MAX))
        return gwi_fail(GW_BAD_FILE,
                        "cell %zu,%d is \"%.*s\", which is not a height: a wall is nan", x,
                        grid->view.height, GWI_QUOTE(cell));
    const size_t index = gwi_grid_cells(grid) + x;
    float *heights = gwi_reserve(grid->allocator, grid->heights, index + 1, sizeof *heights);
    if (!heights)
        return GW_OUT_OF_MEMORY;
    grid->view.heights = grid->heights = heights;
    heights[index] = is_wall ? NAN : (float)number;
    *weight = !is_wall;
    return GW_OK;
}

static gw_status weigh_number(gwi_cells *cells, size_t x, gwi_text cell, double number,
                              float *weight) {
    const gwi_symbols *symbols = cells->symbols;
    cells->has_point |= memchr(cell.start, '.', cell.length) != NULL;
    cells->has_comma |= memchr(cell.start, ',', cell.length) != NULL;
    if (gwi_has_doubtful_comma(cell, cells->delimiter) || (cells->has_point && cells->has_comma))
        return gwi_fail(GW_BAD_FILE,
                        "cell %zu,%d is \"%.*s\", and the file leaves it unclear which mark is the "
                        "decimal one: write "
                        "numbers with a point, and with no mark for thousands",
                        x, cells->grid->view.height, GWI_QUOTE(cell));
    if (symbols->are_heights)
        return keep_height(cells, x, cell, number, weight);
    const double tile = cells->may_be_tiles ? unflip(cell, number) : -1;
    if (symbols->is_inverted) {
        *weight = number == 0;
        return GW_OK;
    }
    if (!symbols->count)
        return tile > 0 ? refuse_cell(cells, x, cell,
                                      "which may be a tile that Tiled flipped: add \".0\" to it if "
                                      "it is a weight, or else")
                        : weigh_unlisted(cells, x, cell, number, weight);
    *weight = gwi_listed_number(symbols, number);
    if (*weight < 0 && tile >= 0)
        *weight = gwi_listed_number(symbols, number = tile);
    if (*weight < 0)
        *weight = symbols->others;
    return *weight < 0 ? weigh_unlisted(cells, x, cell, number, weight) : GW_OK;
}

gw_status gwi_weigh_cell(gwi_cells *cells, size_t x, gwi_text cell, float *weight) {
    double number = 0;
    if (gwi_parse_number(cell, &number))
        return weigh_number(cells, x, cell, number, weight);
    if (cells->symbols->are_heights)
        return keep_height(cells, x, cell, NAN, weight);
    *weight = gwi_weigh_word(cells->symbols, cell);
    if (*weight < 0 && cell.length)
        *weight = cells->symbols->others;
    if (*weight >= 0)
        return GW_OK;
    if (cell.length)
        return refuse_cell(cells, x, cell, "which is not a number:");
    return gwi_fail(GW_BAD_FILE,
                    "cell %zu,%d is empty: a wall is 0, or " GWI_SYMBOLS_OPTION
                    " can give empty cells a weight, as in =wall",
                    x, cells->grid->view.height);
}
