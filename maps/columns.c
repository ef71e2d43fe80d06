#include "columns.h"

enum { NOWHERE = GWI_MOST_FIELDS, LONGEST_NAME = 24 };

const gwi_columns gwi_plain_columns = {GWI_ANY_DELIMITER, GWI_COORDINATES, {0, 1, 2, 3}};
const char *const gwi_coordinate_names[GWI_COORDINATES] = {"from_x", "from_y", "to_x", "to_y"};

// ---- Splitting

static bool is_quote(char character) {
    return character == '"' || character == '\'';
}

static bool is_padding(char character, char delimiter) {
    if (delimiter == GWI_ANY_DELIMITER && is_quote(character))
        return true;
    return gwi_is_space(character) && (character != delimiter || delimiter == ' ');
}

// Each of these ends one field, so two in a row have an empty field between them.
static bool is_delimiter(char character, char delimiter) {
    if (delimiter == GWI_ANY_DELIMITER)
        return character == ',' || character == ';' || character == '|';
    return character == delimiter && delimiter != ' ';
}

static void skip_padding(gwi_text *rest, char delimiter) {
    while (rest->length && is_padding(rest->start[0], delimiter))
        *rest = gwi_text_after(*rest, 1);
}

// The length of the quoted text that `rest` begins with, quotes included. 0 if it is not closed.
static size_t quoted_length(gwi_text rest) {
    for (size_t i = 1; i < rest.length; i++) {
        if (rest.start[i] != rest.start[0])
            continue;
        if (i + 1 == rest.length || rest.start[i + 1] != rest.start[0])
            return i + 1;
        i++; // A doubled quote stands for itself.
    }
    return 0;
}

static gwi_text take_field(gwi_text *rest, char delimiter, bool *unclosed_quote) {
    const bool spaces_part = delimiter == GWI_ANY_DELIMITER || delimiter == ' ';
    const size_t quoted = is_quote(rest->start[0]) ? quoted_length(*rest) : 0;
    *unclosed_quote = rest->start[0] == '"' && !quoted; // An apostrophe may stand alone.
    size_t end = *unclosed_quote ? rest->length : quoted;
    while (end < rest->length && !is_delimiter(rest->start[end], delimiter) &&
           !(spaces_part && is_padding(rest->start[end], delimiter)))
        end++;
    const gwi_text field = gwi_text_trim((gwi_text){rest->start, end});
    *rest = gwi_text_after(*rest, end);
    if (quoted && quoted == field.length)
        return gwi_text_trim((gwi_text){field.start + 1, field.length - 2});
    return field;
}

void gwi_split_fields(gwi_text line, char delimiter, gwi_fields *fields) {
    fields->count = 0;
    fields->unclosed_quote = false;
    skip_padding(&line, delimiter);
    for (size_t index = 0; line.length; index++) {
        const gwi_text field = take_field(&line, delimiter, &fields->unclosed_quote);
        if (index < GWI_MOST_FIELDS)
            fields->items[index] = field;
        if (field.length)
            fields->count = index + 1;
        skip_padding(&line, delimiter);
        if (line.length && is_delimiter(line.start[0], delimiter))
            line = gwi_text_after(line, 1);
        skip_padding(&line, delimiter);
    }
}

// ---- Headers

// A name's letters and digits in lower case, without any unit: "Start X (px)" gives "startx".
static gwi_text simplify(gwi_text name, char buffer[LONGEST_NAME]) {
    size_t length = 0;
    for (size_t i = 0; i < name.length && length < LONGEST_NAME; i++) {
        const char character = gwi_lower_case(name.start[i]);
        if (length && (character == '(' || character == '['))
            break;
        if (gwi_is_digit(character) || (character >= 'a' && character <= 'z'))
            buffer[length++] = character;
    }
    return (gwi_text){buffer, length};
}

// 0 for the start, 1 for the goal, else -1. Numbered ends count from `first_number`.
static int find_end(gwi_text word, char first_number) {
    static const char *const words[][7] = {
        {"from", "start", "s", "source", "src", "origin", "begin"},
        {"to", "goal", "g", "target", "dst", "dest", "end"}};
    for (int end = 0; end < 2; end++) {
        if (word.length == 1 && word.start[0] == first_number + end)
            return end;
        for (size_t i = 0; i < GWI_COUNT(words[end]); i++)
            if (gwi_text_is(word, words[end][i]))
                return end;
    }
    return -1;
}

// Which coordinate a name such as "to_x", "x_goal" or "x2" means, or -1.
static int find_coordinate(gwi_text field, char first_number) {
    char buffer[LONGEST_NAME];
    const gwi_text name = simplify(field, buffer);
    for (int axis = 0; axis < 2 && name.length; axis++) {
        int end = -1;
        if (name.start[0] == "xy"[axis])
            end = find_end(gwi_text_after(name, 1), first_number);
        else if (name.start[name.length - 1] == "xy"[axis])
            end = find_end((gwi_text){name.start, name.length - 1}, '\0');
        if (end >= 0)
            return 2 * end + axis;
    }
    return -1;
}

typedef struct reading {
    gwi_columns columns;
    size_t named;  // Coordinates that have a column.
    int ambiguous; // One that has two, or -1.
} reading;

static reading read_with(gwi_text line, char delimiter) {
    gwi_fields fields;
    gwi_split_fields(line, delimiter, &fields);
    const size_t count = GWI_MIN(fields.count, (size_t)GWI_MOST_FIELDS);
    char first_number = '1';
    for (size_t i = 0; i < count; i++)
        if (gwi_text_is(fields.items[i], "x0") || gwi_text_is(fields.items[i], "x_0"))
            first_number = '0';
    reading found = {{delimiter, fields.count, {NOWHERE, NOWHERE, NOWHERE, NOWHERE}}, 0, -1};
    for (size_t i = 0; i < count; i++) {
        const int coordinate = find_coordinate(fields.items[i], first_number);
        if (coordinate < 0)
            continue;
        if (found.columns.places[coordinate] == NOWHERE)
            found.named++;
        else
            found.ambiguous = coordinate;
        found.columns.places[coordinate] = i;
    }
    return found;
}

gw_status gwi_read_columns(gwi_text line, gwi_columns *columns, bool *is_header) {
    static const char delimiters[] = {',', ';', '\t', '|', ' ', GWI_ANY_DELIMITER};
    reading best = {0};
    for (size_t i = 0; i < GWI_COUNT(delimiters); i++) {
        const reading found = read_with(line, delimiters[i]);
        if (found.named > best.named)
            best = found;
    }
    *is_header = best.named >= 2;
    if (!*is_header)
        return GW_OK;
    for (size_t i = 0; i < GWI_COORDINATES; i++)
        if (best.columns.places[i] == NOWHERE)
            return gwi_fail(GW_BAD_FILE, "the header has no column %s", gwi_coordinate_names[i]);
    if (best.ambiguous >= 0)
        return gwi_fail(GW_BAD_FILE, "the header has two columns for %s",
                        gwi_coordinate_names[best.ambiguous]);
    *columns = best.columns;
    return GW_OK;
}
