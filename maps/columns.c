#include "columns.h"

#include "engine/core/base.h"
#include "engine/core/status.h"

enum { NOWHERE = GWI_MOST_FIELDS, LONGEST_NAME = 24 };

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

gwi_text gwi_take_field(gwi_text *rest, char delimiter, bool *unclosed_quote) {
    skip_padding(rest, delimiter);
    if (!rest->length)
        return *rest;
    const bool spaces_part = delimiter == GWI_ANY_DELIMITER || delimiter == ' ';
    const size_t quoted = is_quote(rest->start[0]) ? quoted_length(*rest) : 0;
    *unclosed_quote = rest->start[0] == '"' && !quoted; // An apostrophe may stand alone.
    size_t end = *unclosed_quote ? rest->length : quoted;
    while (end < rest->length && !is_delimiter(rest->start[end], delimiter) &&
           !(spaces_part && is_padding(rest->start[end], delimiter)))
        end++;
    const gwi_text field = gwi_text_trim((gwi_text){rest->start, end});
    *rest = gwi_text_after(*rest, end);
    skip_padding(rest, delimiter);
    if (rest->length && is_delimiter(rest->start[0], delimiter))
        *rest = gwi_text_after(*rest, 1);
    skip_padding(rest, delimiter);
    if (quoted && quoted == field.length)
        return gwi_text_trim((gwi_text){field.start + 1, field.length - 2});
    return field;
}

void gwi_split_fields(gwi_text line, char delimiter, gwi_fields *fields) {
    const gwi_text trimmed = gwi_text_trim(line);
    fields->count = 0;
    fields->unclosed_quote = false;
    size_t index = 0;
    for (; line.length; index++) {
        const gwi_text field = gwi_take_field(&line, delimiter, &fields->unclosed_quote);
        if (index < GWI_MOST_FIELDS)
            fields->items[index] = field;
        if (field.length)
            fields->count = index + 1;
    }
    fields->count_with_empty =
        index + (trimmed.length && is_delimiter(trimmed.start[trimmed.length - 1], delimiter));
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
    static const char *const words[][11] = {
        {"from", "start", "s", "source", "src", "origin", "begin"},
        {"to", "goal", "g", "target", "t", "destination", "dst", "dest", "end", "e", "finish"}};
    for (int end = 0; end < 2; end++) {
        if (word.length == 1 && word.start[0] == first_number + end)
            return end;
        for (size_t i = 0; i < GWI_COUNT(words[end]) && words[end][i]; i++)
            if (gwi_text_is(word, words[end][i]))
                return end;
    }
    return -1;
}

// 0 for x, 1 for y, else -1. The axis begins or ends the name, and `rest` is left with the
// remainder.
static int find_axis(gwi_text name, gwi_text *rest) {
    static const struct {
        const char *word;
        int axis;
    } axes[] = {{"column", 0}, {"col", 0}, {"row", 1}, {"x", 0}, {"y", 1}};
    for (size_t i = 0; i < GWI_COUNT(axes); i++) {
        const size_t length = strlen(axes[i].word);
        if (name.length < length)
            continue;
        const bool begins = gwi_text_begins(name, axes[i].word);
        *rest = (gwi_text){name.start + (begins ? length : 0), name.length - length};
        if (begins || gwi_text_is(gwi_text_after(name, rest->length), axes[i].word))
            return axes[i].axis;
    }
    *rest = gwi_text_after(name, 1);
    if (name.length == 2 && gwi_is_digit(name.start[1]) && strchr("cr", name.start[0]))
        return name.start[0] == 'r';
    return -1;
}

// Which coordinate a name such as "to_x", "x_goal", "x2" or "start_row" means, or -1.
static int find_coordinate(gwi_text field, char first_number) {
    char buffer[LONGEST_NAME];
    gwi_text rest;
    const int axis = find_axis(simplify(field, buffer), &rest);
    const int end = axis < 0 ? -1 : find_end(rest, first_number);
    return end < 0 ? -1 : 2 * end + axis;
}

// Ends are numbered from 0 if any is numbered 0, and else from 1.
static char find_first_number(const gwi_text *fields, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char buffer[LONGEST_NAME];
        gwi_text rest;
        if (find_axis(simplify(fields[i], buffer), &rest) >= 0 && gwi_text_is(rest, "0"))
            return '0';
    }
    return '1';
}

// A header such as "row,col,row,col" names no end, but must not pass for a title.
static bool has_axes_out_of_order(gwi_text line, size_t columns) {
    gwi_fields fields;
    gwi_split_fields(line, GWI_ANY_DELIMITER, &fields);
    size_t counts[2] = {0, 0};
    bool in_order = true;
    for (size_t i = 0; fields.count == columns && i < GWI_COORDINATES; i++) {
        char buffer[LONGEST_NAME];
        gwi_text rest;
        const int axis = find_axis(simplify(fields.items[i], buffer), &rest);
        if (axis >= 0)
            counts[axis]++;
        in_order &= axis == (int)(i % 2);
    }
    return counts[0] == 2 && counts[1] == 2 && !in_order;
}

static bool has_coordinates(gwi_column_names names) {
    return strcmp(names.items[0], "from_x") == 0;
}

// Which of the names a field means, or -1.
static int find_name(gwi_text field, gwi_column_names names, char first_number) {
    char buffers[2][LONGEST_NAME];
    const gwi_text simple = simplify(field, buffers[0]);
    for (size_t i = 0; i < names.count; i++) {
        const gwi_text name = simplify(gwi_text_of(names.items[i]), buffers[1]);
        if (name.length == simple.length && memcmp(name.start, simple.start, name.length) == 0)
            return (int)i;
    }
    return has_coordinates(names) ? find_coordinate(field, first_number) : -1;
}

typedef struct reading {
    gwi_columns columns;
    size_t named;  // Names that have a column.
    int ambiguous; // One that has two, or -1.
} reading;

static reading read_with(gwi_text line, gwi_column_names names, char delimiter) {
    gwi_fields fields;
    gwi_split_fields(line, delimiter, &fields);
    const size_t count = GWI_MIN(fields.count, (size_t)GWI_MOST_FIELDS);
    const char first_number = find_first_number(fields.items, count);
    reading found = {{delimiter, fields.count, {0}}, 0, -1};
    for (size_t i = 0; i < names.count; i++)
        found.columns.places[i] = NOWHERE;
    for (size_t i = 0; i < count; i++) {
        const int name = find_name(fields.items[i], names, first_number);
        if (name < 0)
            continue;
        // The names that we write ourselves win over any others.
        const bool is_own = gwi_text_is(fields.items[i], names.items[name]);
        size_t *place = &found.columns.places[name];
        if (*place == NOWHERE)
            found.named++;
        else if (is_own == gwi_text_is(fields.items[*place], names.items[name]))
            found.ambiguous = name;
        if (*place == NOWHERE || is_own)
            *place = i;
    }
    return found;
}

static char last_of(gwi_text text) {
    return text.start[text.length - 1];
}

// Whether names such as V1, V2, V3, V4 or ax, ay, bx, by say nothing against the usual order.
static bool keeps_usual_order(const gwi_text names[GWI_COORDINATES]) {
    bool are_numbered = true, are_axes = true;
    char ends[GWI_COORDINATES] = {0};
    for (int i = 0; i < GWI_COORDINATES; i++) {
        gwi_text rest;
        are_axes &= find_axis(names[i], &rest) == i % 2 && rest.length <= 1;
        if (are_axes && rest.length)
            ends[i] = rest.start[0];
        are_numbered &= names[i].length == names[0].length &&
                        memcmp(names[i].start, names[0].start, names[0].length - 1) == 0 &&
                        last_of(names[i]) == last_of(names[0]) + i;
    }
    return are_numbered || (are_axes && ends[0] <= ends[2]);
}

static bool are_alike(gwi_text first, gwi_text second) {
    return first.start[0] == second.start[0] || last_of(first) == last_of(second);
}

bool gwi_is_unknown_header(gwi_text line, gwi_column_names names) {
    for (const char *delimiter = ",;\t| "; *delimiter && has_coordinates(names); delimiter++) {
        gwi_fields fields;
        gwi_split_fields(line, *delimiter, &fields);
        if (fields.count != names.count)
            continue;
        char buffers[GWI_COORDINATES][LONGEST_NAME];
        gwi_text simple[GWI_COORDINATES];
        for (size_t i = 0; i < GWI_COORDINATES; i++) {
            simple[i] = simplify(fields.items[i], buffers[i]);
            if (!simple[i].length) // A name in another script has no letter that we know.
                return *delimiter != ' ' && fields.items[i].length;
        }
        // Spaces part the words of a title too, but those do not come in pairs as coordinates do.
        const bool is_header = *delimiter != ' ' ||
                               (are_alike(simple[0], simple[1]) && are_alike(simple[2], simple[3]));
        return is_header && !keeps_usual_order(simple);
    }
    return false;
}

gwi_columns gwi_plain_columns(gwi_column_names names) {
    GWI_ASSERT(names.count <= GWI_MOST_COLUMNS);
    gwi_columns columns = {GWI_ANY_DELIMITER, names.count, {0}};
    for (size_t i = 0; i < names.count; i++)
        columns.places[i] = i;
    return columns;
}

gw_status gwi_read_columns(gwi_text line, gwi_column_names names, gwi_columns *columns,
                           bool *is_header) {
    static const char delimiters[] = {',', ';', '\t', '|', ' ', GWI_ANY_DELIMITER};
    reading best = {0};
    for (size_t i = 0; i < GWI_COUNT(delimiters); i++) {
        const reading found = read_with(line, names, delimiters[i]);
        if (found.named > best.named)
            best = found;
    }
    *is_header = best.named >= 2;
    if (!*is_header && has_coordinates(names) && has_axes_out_of_order(line, names.count))
        return gwi_fail(GW_BAD_FILE,
                        "the header's columns are not in the order x, y, x, y: " GWI_KNOWN_COLUMNS);
    if (!*is_header)
        return GW_OK;
    for (size_t i = 0; i < names.needed; i++)
        if (best.columns.places[i] == NOWHERE)
            return gwi_fail(GW_BAD_FILE, "the header has no column %s%s", names.items[i],
                            i < GWI_COORDINATES && has_coordinates(names) ? ": " GWI_KNOWN_COLUMNS
                                                                          : "");
    if (best.ambiguous >= 0)
        return gwi_fail(GW_BAD_FILE, "the header has two columns for %s",
                        names.items[best.ambiguous]);
    *columns = best.columns;
    return GW_OK;
}
