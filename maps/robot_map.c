// The values mean what they do to Nav2's map server (nav2_map_server/src/map_io.cpp).
//
// The library links nothing but the C library, so it reads the one shape of YAML that these files
// have: a mapping of scalars and lists, in block or flow style. The values of other keys are passed
// over, whatever their shape.
#include "robot_map.h"

#include "engine/core/status.h"
#include "text.h"

#include <inttypes.h>
#include <math.h>

enum { LONGEST_FILE = 1 << 20, LONGEST_ENTRY = 4096, FULL = 100 };

typedef enum key { IMAGE, RESOLUTION, ORIGIN, FREE, OCCUPIED, NEGATE, MODE, KEYS } key;
typedef enum robot_mode { TRINARY, SCALE, RAW } robot_mode;

static const char *const key_names[KEYS] = {
    "image", "resolution", "origin", "free_thresh", "occupied_thresh", "negate", "mode"};

// A key and its value, with comments dropped and lines joined by spaces.
typedef struct entry {
    uint64_t line; // 0 while it is empty.
    size_t length;
    char text[LONGEST_ENTRY];
} entry;

typedef struct description {
    entry known[KEYS], current;
    size_t indent; // Of the keys.
    bool has_begun, is_flow;
    char quote; // The one that is open, or 0.
    char last;  // The entry's last character that is not a space, or 0.
    int depth;  // Of the brackets that are open in the entry.
} description;

// ---- Entries

// Drops any tag, anchor or sign of a block before a value, and the quotes round it.
static gwi_text bare(gwi_text value) {
    value = gwi_text_trim(value);
    while (value.length && strchr("!&>|", value.start[0])) {
        (void)gwi_text_word(&value, "");
        value = gwi_text_trim(value);
    }
    const bool quoted = value.length >= 2 && strchr("'\"", value.start[0]) &&
                        value.start[value.length - 1] == value.start[0];
    return quoted ? (gwi_text){value.start + 1, value.length - 2} : value;
}

static gw_status end_entry(description *file) {
    const entry *found = &file->current;
    const char *colon = memchr(found->text, ':', found->length);
    if (found->line && (!colon || file->quote || file->depth))
        return gwi_fail(GW_BAD_FILE, "line %" PRIu64 ": this is not YAML: %s", found->line,
                        colon ? "a quote or a bracket is not closed" : "expected KEY: VALUE");
    for (key i = 0; colon && i < KEYS; i++) {
        if (!gwi_text_is(bare((gwi_text){found->text, (size_t)(colon - found->text)}),
                         key_names[i]))
            continue;
        if (file->known[i].line || found->length == LONGEST_ENTRY)
            return gwi_fail(GW_BAD_FILE, "line %" PRIu64 ": %s is %s", found->line, key_names[i],
                            file->known[i].line ? "given twice" : "too long");
        file->known[i] = *found;
    }
    file->current.line = file->current.length = 0;
    file->last = 0;
    return GW_OK;
}

static void append(description *file, char character, uint64_t line) {
    entry *current = &file->current;
    if (!gwi_is_space(character)) {
        file->last = character;
        current->line = current->line ? current->line : line;
    }
    if (current->line && current->length < LONGEST_ENTRY)
        current->text[current->length++] = character;
}

// Empty if there is no colon.
static gwi_text after_colon(const entry *found) {
    const char *colon = memchr(found->text, ':', found->length);
    const gwi_text whole = {found->text, found->length};
    return gwi_text_trim(
        gwi_text_after(whole, colon ? (size_t)(colon + 1 - found->text) : whole.length));
}

// Quotes and brackets count only where a key or a value begins, since plain text may hold them.
static bool is_at_start(const description *file) {
    if (!file->last || file->is_flow || file->depth)
        return !file->last || strchr(":[{,", file->last);
    gwi_text value = after_colon(&file->current);
    while (value.length && strchr("!&", value.start[0])) {
        (void)gwi_text_word(&value, "");
        value = gwi_text_trim(value);
    }
    return !value.length && memchr(file->current.text, ':', file->current.length);
}

static gw_status scan_character(description *file, char character, char before, uint64_t line) {
    // Within single quotes, two stand for one: the first closes the text, and the second reopens
    // it.
    const bool reopens = character == '\'' && before == character;
    const bool begins_value = strchr("'\"[{", character) && (reopens || is_at_start(file));
    if (file->quote) {
        if (character == file->quote && (character == '\'' || before != '\\'))
            file->quote = 0;
    } else if (!file->has_begun && character == '{') {
        file->has_begun = file->is_flow = true;
        return GW_OK;
    } else if (file->is_flow && !file->depth && (character == ',' || character == '}')) {
        return end_entry(file);
    } else if (begins_value && (character == '"' || character == '\'')) {
        file->quote = character;
    } else if (begins_value && (character == '[' || character == '{')) {
        file->depth++;
    } else if (file->depth && (character == ']' || character == '}')) {
        file->depth--;
    }
    file->has_begun = true;
    append(file, character, line);
    return GW_OK;
}

static gw_status scan_line(description *file, const gwi_lines *lines) {
    gwi_text line = lines->line;
    const size_t indent = (size_t)(line.start - lines->whole_line.start);
    if (!file->has_begun && gwi_text_begins(line, "---"))
        line = gwi_text_trim(gwi_text_after(line, 3));
    if (!line.length || (!file->quote && line.start[0] == '#') ||
        (!file->has_begun && line.start[0] == '%'))
        return GW_OK;
    if (!file->has_begun)
        file->indent = indent;
    // A list may be indented no further than its key.
    if (!file->is_flow && !file->quote && !file->depth && indent <= file->indent &&
        line.start[0] != '-')
        GWI_TRY(end_entry(file));
    char before = ' ';
    append(file, before, lines->number);
    for (size_t i = 0; i < line.length; before = line.start[i++]) {
        if (!file->quote && line.start[i] == '#' && gwi_is_space(before))
            break;
        GWI_TRY(scan_character(file, line.start[i], before, lines->number));
    }
    return GW_OK;
}

// Reads the file's first document.
static gw_status scan(description *file, gwi_lines *lines) {
    for (;;) {
        GWI_TRY(gwi_lines_locate_error(lines, gwi_lines_next(lines)));
        if (gwi_source_position(lines->source) > LONGEST_FILE)
            return gwi_fail(GW_TOO_LARGE, "a robot map's YAML file may be at most 1 MiB");
        const bool ends =
            gwi_text_begins(lines->whole_line, "---") || gwi_text_is(lines->whole_line, "...");
        if (!lines->line.length || (file->has_begun && ends))
            return end_entry(file);
        GWI_TRY(scan_line(file, lines));
    }
}

// ---- Values

// Empty if the key is missing.
static gwi_text value_of(const description *file, key which) {
    return after_colon(&file->known[which]);
}

static gw_status refuse_value(const description *file, key which, const char *wanted) {
    if (!file->known[which].line)
        return gwi_fail(GW_BAD_FILE, "a robot map needs \"%s\": %s", key_names[which], wanted);
    return gwi_fail(GW_BAD_FILE, "line %" PRIu64 ": %s must be %s, not \"%.*s\"",
                    file->known[which].line, key_names[which], wanted,
                    GWI_QUOTE(value_of(file, which)));
}

// The place of the value among some words, or -1.
static int find_word(gwi_text value, const char *const *words, int count) {
    while (count > 0 && !gwi_text_is(bare(value), words[count - 1]))
        count--;
    return count - 1;
}

static gw_status read_share(const description *file, key which, float *share) {
    double number = 0;
    if (!gwi_parse_number(bare(value_of(file, which)), &number) || number < 0 || number > 1)
        return refuse_value(file, which, "a number from 0 to 1");
    *share = (float)number;
    return GW_OK;
}

static gw_status read_frame(const description *file, gw_frame *frame) {
    if (!gwi_parse_number(bare(value_of(file, RESOLUTION)), &frame->resolution) ||
        frame->resolution <= 0)
        return refuse_value(file, RESOLUTION, "the metres across a cell, above 0");
    // The saver writes a yaw that is no number when the map was given no orientation.
    static const char *const no_yaw[] = {"nan", "-nan", ".nan"};
    double *const numbers[] = {&frame->x, &frame->y, &frame->yaw};
    gwi_text rest = bare(value_of(file, ORIGIN));
    bool sound = gwi_text_begins(rest, "[") || gwi_text_begins(rest, "- ");
    size_t count = 0;
    for (gwi_text item; sound && (item = gwi_text_word(&rest, "[],")).length;) {
        if (gwi_text_is(item, "-") || !bare(item).length)
            continue;
        sound = count < GWI_COUNT(numbers);
        if (sound &&
            (numbers[count] != &frame->yaw || find_word(item, no_yaw, GWI_COUNT(no_yaw)) < 0))
            sound = gwi_parse_number(bare(item), numbers[count]);
        count++;
    }
    return sound && count == GWI_COUNT(numbers)
               ? GW_OK
               : refuse_value(file, ORIGIN, "three numbers, [x, y, yaw]");
}

static gw_status read_negate(const description *file, bool *negated) {
    static const char *const words[] = {"false", "true", "no", "yes", "n", "y", "off", "on"};
    const gwi_text value = value_of(file, NEGATE);
    const int word = find_word(value, words, GWI_COUNT(words));
    double number = 0;
    if (file->known[NEGATE].line && word < 0 && !gwi_parse_whole(bare(value), &number))
        return refuse_value(file, NEGATE, "0, 1, false, true, no or yes");
    *negated = word < 0 ? number != 0 : word % 2;
    return GW_OK;
}

// The server gives each cell an occupancy up to 100, or none. We let it weigh 1 more than that, and
// make walls of those that are full or unknown. Floats make a grey at a threshold fall as it does
// there.
static gw_status read_greys(const description *file, gwi_robot_map *map) {
    static const char *const modes[] = {"trinary", "scale", "raw"};
    const int mode =
        file->known[MODE].line ? find_word(value_of(file, MODE), modes, GWI_COUNT(modes)) : TRINARY;
    if (mode < 0)
        return refuse_value(file, MODE, "trinary, scale or raw");
    bool negated = false;
    float free_up_to = 0, occupied_from = 0;
    GWI_TRY(read_negate(file, &negated));
    GWI_TRY(read_share(file, FREE, &free_up_to));
    GWI_TRY(read_share(file, OCCUPIED, &occupied_from));
    for (int grey = 0; grey <= UINT8_MAX; grey++) {
        const float lightness = (float)grey / UINT8_MAX;
        const float darkness = negated ? lightness : 1 - lightness;
        float occupancy = FULL;
        if (mode == RAW)
            occupancy = (float)grey;
        else if (darkness <= free_up_to)
            occupancy = 0;
        else if (darkness < occupied_from && mode == SCALE)
            occupancy = roundf((darkness - free_up_to) / (occupied_from - free_up_to) * FULL);
        map->grey_weights[grey] = occupancy < FULL ? (uint8_t)(1 + occupancy) : 0;
    }
    map->opens_unknown = mode == TRINARY && !negated && map->grey_weights[GWI_UNKNOWN_GREY];
    return GW_OK;
}

// Takes the digits of an escape such as \xE9 or \u5730, and writes its character as UTF-8.
static char *put_escaped(gwi_text *rest, size_t digits, char *out) {
    static const char hexadecimal[] = "0123456789abcdef";
    uint32_t code = 0;
    for (const char *digit;
         digits && rest->length && (digit = strchr(hexadecimal, gwi_lower_case(rest->start[0])));
         digits--) {
        code = 16 * code + (uint32_t)(digit - hexadecimal);
        *rest = gwi_text_after(*rest, 1);
    }
    for (uint32_t bytes = gwi_utf8_of(code); bytes; bytes >>= 8)
        *out++ = (char)(bytes & 0xFF);
    return out;
}

// A relative name is taken from the folder of the YAML file.
static gw_status read_image_name(const description *file, const char *yaml_file, gwi_grid *grid) {
    const gwi_text value = value_of(file, IMAGE);
    gwi_text name = bare(value);
    if (!name.length)
        return refuse_value(file, IMAGE, "the name of its image");
    const bool is_absolute =
        strchr("/\\", name.start[0]) || (name.length > 1 && name.start[1] == ':');
    size_t folder = is_absolute ? 0 : strlen(yaml_file);
    while (folder > 0 && !strchr("/\\", yaml_file[folder - 1]))
        folder--;
    char *out = gwi_alloc_zeroed(grid->allocator, folder + name.length + 1, 1);
    if (!out)
        return GW_OUT_OF_MEMORY;
    grid->view.image_file = out;
    (void)snprintf(out, folder + 1, "%s", yaml_file);
    out += folder;
    const char quote = value.start[0];
    while (name.length) {
        const bool escapes =
            name.length > 1 &&
            (quote == '"' ? name.start[0] == '\\' : quote == '\'' && name.start[0] == quote);
        const char character = name.start[escapes];
        name = gwi_text_after(name, 1 + (size_t)escapes);
        if (escapes && (character == 'x' || character == 'u'))
            out = put_escaped(&name, character == 'x' ? 2 : 4, out);
        else
            *out++ = character;
    }
    return GW_OK;
}

bool gwi_names_robot_map(const char *file) {
    const char *dot = strrchr(file, '.');
    return dot && (gwi_text_is(gwi_text_of(dot), ".yaml") || gwi_text_is(gwi_text_of(dot), ".yml"));
}

gw_status gwi_read_robot_map(gwi_grid *grid, gwi_source *source, const char *file,
                             gwi_robot_map *map) {
    description *found = gwi_alloc_zeroed(grid->allocator, 1, sizeof *found);
    gwi_lines *lines = gwi_lines_create(source, GWI_LINE_CAPACITY);
    gw_status status = found && lines ? scan(found, lines) : GW_OUT_OF_MEMORY;
    if (status == GW_OK)
        status = read_image_name(found, file, grid);
    if (status == GW_OK)
        status = read_frame(found, &grid->view.frame);
    if (status == GW_OK)
        status = read_greys(found, map);
    gwi_free(lines);
    gwi_free(found);
    return status;
}
