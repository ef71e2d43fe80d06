// Moving AI scenarios and query lists, read a line at a time.
//
// Titles may come before the first query. After it, only blank lines, comments and repeated headers
// are passed over: any other line is a query or an error.
#include "columns.h"
#include "engine/core/engine_state.h"
#include "engine/core/status.h"

#include <math.h>

enum { MOST_TITLE_LINES = 100, MOST_IDLE_LINES = 1000000 };

// A scenario's row is a bucket, the map's name, which may hold spaces, and these numbers.
enum { MAP_WIDTH, MAP_HEIGHT, FROM_X, FROM_Y, TO_X, TO_Y, COST, ROW_NUMBERS };

struct gw_scenario {
    gwi_source source;
    gwi_lines *lines;
    int32_t width, height;
    gwi_columns columns;
    bool is_movingai;
    bool has_header;
    bool has_queries;
    int titles;
    gw_status failure;
    char message[GWI_MESSAGE_SIZE]; // The failure's, kept for the calls that follow it.
    char name[];
};

typedef struct query {
    gw_pair pair;
    double cost;
} query;

// ---- Rows

static gw_status read_pair(const gwi_text *fields, const size_t *places, gw_pair *pair) {
    int32_t values[GWI_COORDINATES];
    for (size_t i = 0; i < GWI_COORDINATES; i++) {
        const gwi_text field = fields[places[i]];
        double value = 0;
        if (!gwi_parse_whole(field, &value))
            return gwi_fail(GW_BAD_FILE, "%s must be a whole number, not \"%.*s\"",
                            gwi_coordinate_names[i], GWI_QUOTE(field));
        if (fabs(value) > INT32_MAX)
            return gwi_fail(GW_BAD_FILE, "%s is %.*s, which is beyond any map",
                            gwi_coordinate_names[i], GWI_QUOTE(field));
        values[i] = (int32_t)value;
    }
    *pair = (gw_pair){{values[0], values[1]}, {values[2], values[3]}};
    return GW_OK;
}

// The numbers at the end of a scenario's row, or null if the row is too short to hold them.
static const gwi_text *split_movingai_row(gwi_text line, gwi_fields *fields) {
    // Spaces first, since a comma may be a decimal one, or part of the map's name.
    static const char delimiters[] = {'\t', ';', ' ', GWI_ANY_DELIMITER};
    for (size_t i = 0; i < GWI_COUNT(delimiters); i++) {
        gwi_split_fields(line, delimiters[i], fields);
        if (fields->count >= 2 + ROW_NUMBERS && fields->count <= GWI_MOST_FIELDS)
            return &fields->items[fields->count - ROW_NUMBERS];
    }
    return NULL;
}

static gw_status read_movingai_row(const gw_scenario *scenario, gwi_text line, query *found) {
    gwi_fields fields;
    const gwi_text *numbers = split_movingai_row(line, &fields);
    double width = 0;
    double height = 0;
    if (!numbers || scenario->lines->clipped || !gwi_parse_whole(numbers[MAP_WIDTH], &width) ||
        !gwi_parse_whole(numbers[MAP_HEIGHT], &height))
        return gwi_fail(GW_BAD_FILE,
                        "expected a bucket, map, width, height, four coordinates and a cost, not "
                        "\"%.*s\"",
                        GWI_QUOTE(line));
    if (width != scenario->width || height != scenario->height)
        return gwi_fail(GW_BAD_FILE, "the scenario is for a %.0fx%.0f map, but this map is %dx%d",
                        width, height, scenario->width, scenario->height);
    GWI_TRY(read_pair(&numbers[FROM_X], gwi_plain_columns.places, &found->pair));
    if (!gwi_parse_number(numbers[COST], &found->cost) || found->cost < 0)
        return gwi_fail(GW_BAD_FILE, "the cost must be a number, 0 or more, not \"%.*s\"",
                        GWI_QUOTE(numbers[COST]));
    const gw_pair pair = found->pair;
    if (found->cost == 0 && (pair.start.x != pair.goal.x || pair.start.y != pair.goal.y))
        found->cost = INFINITY;
    return GW_OK;
}

static gw_status read_list_row(const gw_scenario *scenario, gwi_text line, query *found) {
    const gwi_columns *columns = &scenario->columns;
    const bool clipped = scenario->lines->clipped;
    gwi_fields fields;
    gwi_split_fields(scenario->lines->whole_line, columns->delimiter, &fields);
    // Four numbers cannot be mistaken, even if they are not parted as their header is.
    if (columns->count == GWI_COORDINATES && fields.count != GWI_COORDINATES)
        gwi_split_fields(line, GWI_ANY_DELIMITER, &fields);
    size_t needed = 0;
    for (size_t i = 0; i < GWI_COORDINATES; i++)
        needed = GWI_MAX(needed, columns->places[i] + 1);
    if (clipped && fields.count <= needed)
        return gwi_fail(GW_TOO_LARGE, "the coordinates must lie in the line's first %d bytes",
                        GWI_LINE_CAPACITY);
    if (fields.unclosed_quote && !clipped)
        return gwi_fail(GW_BAD_FILE, "a quote is not closed");
    if (fields.count < needed || fields.count > columns->count)
        return gwi_fail(GW_BAD_FILE, "expected %zu fields (%s), but \"%.*s\" has %zu",
                        columns->count,
                        scenario->has_header ? "as in the header" : "from_x, from_y, to_x, to_y",
                        GWI_QUOTE(line), fields.count);
    found->cost = NAN;
    return read_pair(fields.items, columns->places, &found->pair);
}

static gw_status read_row(const gw_scenario *scenario, gwi_text line, query *found) {
    return scenario->is_movingai ? read_movingai_row(scenario, line, found)
                                 : read_list_row(scenario, line, found);
}

// ---- Other lines

// A spreadsheet's errors, such as #N/A and #REF!, are no comments.
static bool is_comment(gwi_text line) {
    const bool capital = line.length > 1 && line.start[1] >= 'A' && line.start[1] <= 'Z';
    const bool word = line.length > 2 && line.start[2] >= 'a' && line.start[2] <= 'z';
    return line.start[0] == '#' && (!capital || word);
}

static bool is_empty_row(gwi_text line) {
    return !gwi_text_word(&line, ",;|\"").length;
}

static bool is_version(gwi_text line) {
    static const char separators[] = ",;\"";
    double version = 0;
    return gwi_text_is(gwi_text_word(&line, separators), "version") &&
           gwi_parse_number(gwi_text_word(&line, separators), &version) && is_empty_row(line);
}

// Whether a line was meant as a query, however badly, rather than as a title.
static bool looks_like_row(gwi_text line) {
    const bool delimited = memchr(line.start, ',', line.length) ||
                           memchr(line.start, ';', line.length) ||
                           memchr(line.start, '\t', line.length);
    size_t numbers = 0;
    size_t words = 0;
    size_t leading_numbers = 0;
    for (gwi_text word; (word = gwi_text_word(&line, ",;|\"'()[]")).length;) {
        double value = 0;
        if (gwi_parse_number(word, &value))
            numbers++;
        else
            words++;
        leading_numbers = words ? leading_numbers : numbers;
    }
    return numbers > words || leading_numbers >= 2 ||
           (delimited && numbers + words == GWI_COORDINATES && (leading_numbers || numbers >= 2));
}

// A scenario that has lost its "version" line still has a name before its numbers.
static bool looks_like_movingai_row(gwi_text line) {
    gwi_fields fields;
    const gwi_text *numbers = split_movingai_row(line, &fields);
    double value = 0;
    for (size_t i = 0; numbers && i < ROW_NUMBERS; i++)
        if (!gwi_parse_number(numbers[i], &value))
            return false;
    return numbers && !gwi_parse_number(fields.items[1], &value);
}

// Takes in a line that says how to read the rows, if this is one.
static gw_status read_heading(gw_scenario *scenario, gwi_text line, bool *is_heading) {
    const bool versioned = is_version(line);
    bool named = false;
    GWI_TRY(gwi_read_columns(line, &scenario->columns, &named));
    *is_heading = versioned || named;
    if (*is_heading) {
        scenario->is_movingai = versioned;
        scenario->has_header = true;
    }
    return GW_OK;
}

static gw_status count_title(gw_scenario *scenario, gwi_text line) {
    if (gwi_text_begins(line, "type octile"))
        return gwi_fail(GW_BAD_FILE, "this is a map, not a scenario or a list of queries");
    if (++scenario->titles > MOST_TITLE_LINES)
        return gwi_fail(GW_BAD_FILE, "there is no query in the first %d lines of text",
                        MOST_TITLE_LINES);
    return GW_OK;
}

// A line before the first query.
static gw_status read_preamble(gw_scenario *scenario, gwi_text line, bool *is_row) {
    *is_row = false;
    bool is_heading = false;
    if (is_comment(line)) {
        // NumPy writes its header as a comment. One that is no whole header is only a comment.
        const gwi_text text = gwi_text_trim(gwi_text_after(line, 1));
        gwi_columns columns;
        if (!scenario->has_header && gwi_read_columns(text, &columns, &is_heading) == GW_OK &&
            is_heading)
            return read_heading(scenario, text, &is_heading);
        return GW_OK;
    }
    GWI_TRY(read_heading(scenario, scenario->lines->whole_line, &is_heading));
    if (is_heading)
        return GW_OK;
    *is_row = scenario->has_header || looks_like_row(line);
    if (*is_row && !scenario->has_header)
        scenario->is_movingai = looks_like_movingai_row(line);
    return *is_row ? GW_OK : count_title(scenario, line);
}

static gw_status read_line(gw_scenario *scenario, gwi_text line, query *found, bool *is_row) {
    *is_row = !is_empty_row(line) && !(scenario->has_queries && is_comment(line));
    if (*is_row && !scenario->has_queries)
        GWI_TRY(read_preamble(scenario, line, is_row));
    if (!*is_row || read_row(scenario, line, found) == GW_OK)
        return GW_OK;
    // Files that were joined repeat their headings.
    bool is_heading = false;
    GWI_TRY(read_heading(scenario, scenario->lines->whole_line, &is_heading));
    *is_row = !is_heading;
    return is_heading ? GW_OK : read_row(scenario, line, found);
}

static gw_status read_query(gw_scenario *scenario, query *found, bool *is_query) {
    *is_query = false;
    for (int idle = 0; idle <= MOST_IDLE_LINES; idle++) {
        GWI_TRY(gwi_lines_next(scenario->lines));
        const gwi_text line = scenario->lines->line;
        if (!line.length && scenario->titles && !scenario->has_header && !scenario->has_queries)
            return gwi_fail(GW_BAD_FILE, "the file ends with no query: expected a Moving AI "
                                         "scenario, or four whole numbers a line");
        if (line.length)
            GWI_TRY(read_line(scenario, line, found, is_query));
        scenario->has_queries |= *is_query;
        if (!line.length || *is_query)
            return GW_OK;
    }
    return gwi_fail(GW_TOO_LARGE, "more than %d lines in a row hold no query", MOST_IDLE_LINES);
}

// ---- The API

gw_status gw_scenario_open(gw_engine *engine, const char *file, int32_t width, int32_t height,
                           gw_scenario **scenario) {
    GWI_REQUIRE(scenario);
    *scenario = NULL;
    GWI_REQUIRE(file);
    if (!*file)
        return gwi_fail(GW_BAD_FILE, "the name of the file of queries is empty");
    const bool is_input = strcmp(file, "-") == 0;
    const char *name = is_input ? "standard input" : file;
    gwi_heap *heap = gwi_engine_heap(engine);
    gw_scenario *opened = gwi_alloc_zeroed(heap, 1, sizeof *opened + strlen(name) + 1);
    if (!opened)
        return GW_OUT_OF_MEMORY;
    memcpy(opened->name, name, strlen(name) + 1);
    opened->width = width;
    opened->height = height;
    opened->columns = gwi_plain_columns;
    gw_status status = gwi_source_open(&opened->source, heap, is_input ? NULL : file);
    if (status == GW_OK) {
        opened->lines = gwi_lines_create(&opened->source);
        status = opened->lines ? GW_OK : GW_OUT_OF_MEMORY;
    }
    if (status != GW_OK) {
        gw_scenario_free(opened);
        return gwi_fail(status, "%s: %s", name, gw_error_message());
    }
    *scenario = opened;
    return GW_OK;
}

gw_status gw_scenario_read(gw_scenario *scenario, gw_pair *pairs, double *costs, uint64_t *lines,
                           size_t capacity, size_t *count) {
    GWI_REQUIRE(count);
    *count = 0;
    GWI_REQUIRE(scenario);
    GWI_REQUIRE(pairs);
    if (!capacity)
        return gwi_fail(GW_BAD_ARGUMENT, "%s: the capacity is 0", __func__);
    while (*count < capacity && scenario->failure == GW_OK) {
        query found = {0};
        bool is_query = false;
        scenario->failure =
            gwi_lines_locate_error(scenario->lines, read_query(scenario, &found, &is_query));
        if (scenario->failure != GW_OK)
            (void)snprintf(scenario->message, sizeof scenario->message, "%s", gw_error_message());
        if (scenario->failure != GW_OK || !is_query)
            break;
        pairs[*count] = found.pair;
        if (costs)
            costs[*count] = found.cost;
        if (lines)
            lines[*count] = scenario->lines->number;
        ++*count;
    }
    if (*count || scenario->failure == GW_OK)
        return GW_OK;
    return gwi_fail(scenario->failure, "%s: %s", scenario->name, scenario->message);
}

double gw_scenario_progress(const gw_scenario *scenario) {
    const gwi_source *source = &scenario->source;
    if (source->length <= 0)
        return -1;
    return fmin((double)gwi_source_position(source) / (double)source->length, 1);
}

void gw_scenario_free(gw_scenario *scenario) {
    if (!scenario)
        return;
    gwi_source_close(&scenario->source);
    gwi_free(scenario->lines);
    gwi_free(scenario);
}
