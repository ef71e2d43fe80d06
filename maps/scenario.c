// Moving AI scenarios and query lists, read a line at a time.
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "table.h"

#include <math.h>

// A scenario's row is a bucket, the map's name, which may hold spaces, and these numbers.
enum { MAP_WIDTH, MAP_HEIGHT, FROM_X, FROM_Y, TO_X, TO_Y, COST, ROW_NUMBERS };

struct gw_scenario {
    gwi_table *table;
    int32_t width, height;
    gw_pair pair; // Of the last row that was read, as is the cost.
    double cost;
    gw_status failure;
    char message[GWI_MESSAGE_SIZE]; // The failure's, kept for the calls that follow it.
};

static const char *const coordinate_names[GWI_COORDINATES] = {"from_x", "from_y", "to_x", "to_y"};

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

static gw_status read_movingai_row(const gwi_lines *lines, gw_scenario *scenario) {
    gwi_fields fields;
    const gwi_text *numbers = split_movingai_row(lines->line, &fields);
    double width = 0;
    double height = 0;
    if (!numbers || lines->clipped || !gwi_parse_whole(numbers[MAP_WIDTH], &width) ||
        !gwi_parse_whole(numbers[MAP_HEIGHT], &height))
        return gwi_fail(GW_BAD_FILE,
                        "expected a bucket, map, width, height, four coordinates and a cost, not "
                        "\"%.*s\"",
                        GWI_QUOTE(lines->line));
    if (width != scenario->width || height != scenario->height)
        return gwi_fail(GW_BAD_FILE, "the scenario is for a %.0fx%.0f map, but this map is %dx%d",
                        width, height, scenario->width, scenario->height);
    int32_t values[GWI_COORDINATES];
    for (size_t i = 0; i < GWI_COORDINATES; i++)
        GWI_TRY(gwi_read_coordinate(coordinate_names[i], numbers[FROM_X + i], &values[i]));
    scenario->pair = (gw_pair){{values[0], values[1]}, {values[2], values[3]}};
    if (!gwi_parse_number(numbers[COST], &scenario->cost) || scenario->cost < 0)
        return gwi_fail(GW_BAD_FILE, "the cost must be a number, 0 or more, not \"%.*s\"",
                        GWI_QUOTE(numbers[COST]));
    if (scenario->cost == 0 && (values[0] != values[2] || values[1] != values[3]))
        scenario->cost = INFINITY;
    return GW_OK;
}

static gw_status read_row(const gwi_table *table, void *context) {
    gw_scenario *scenario = context;
    if (table->in_other_form)
        return read_movingai_row(table->lines, scenario);
    scenario->cost = NAN;
    GWI_TRY(gwi_table_point(table, 0, &scenario->pair.start));
    return gwi_table_point(table, 2, &scenario->pair.goal);
}

static bool is_version(gwi_text line) {
    static const char separators[] = ",;\"";
    double version = 0;
    return gwi_text_is(gwi_text_word(&line, separators), "version") &&
           gwi_parse_number(gwi_text_word(&line, separators), &version) &&
           !gwi_text_word(&line, ",;|\"").length;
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

static const gwi_table_form queries = {
    .names = {coordinate_names, GWI_COORDINATES, GWI_COORDINATES},
    .row_name = "query",
    .expected = "a Moving AI scenario, or four whole numbers a line",
    .is_other_heading = is_version,
    .is_other_row = looks_like_movingai_row};

gw_status gw_scenario_open(gw_engine *engine, const char *file, int32_t width, int32_t height,
                           gw_scenario **scenario) {
    GWI_REQUIRE(scenario);
    *scenario = NULL;
    GWI_REQUIRE(file);
    if (!*file)
        return gwi_fail(GW_BAD_FILE, "the name of the file of queries is empty");
    gwi_allocator *allocator = gwi_engine_allocator(engine);
    gw_scenario *opened = gwi_alloc_zeroed(allocator, 1, sizeof *opened);
    if (!opened)
        return GW_OUT_OF_MEMORY;
    opened->width = width;
    opened->height = height;
    const gw_status status = gwi_table_open(allocator, file, &queries, &opened->table);
    if (status == GW_OK)
        *scenario = opened;
    else
        gw_scenario_free(opened);
    return status;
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
        bool is_query = false;
        scenario->failure = gwi_table_next(scenario->table, read_row, scenario, &is_query);
        if (scenario->failure != GW_OK)
            (void)snprintf(scenario->message, sizeof scenario->message, "%s", gw_error_message());
        if (scenario->failure != GW_OK || !is_query)
            break;
        pairs[*count] = scenario->pair;
        if (costs)
            costs[*count] = scenario->cost;
        if (lines)
            lines[*count] = scenario->table->lines->number;
        ++*count;
    }
    if (*count || scenario->failure == GW_OK)
        return GW_OK;
    return gwi_fail(scenario->failure, "%s", scenario->message);
}

double gw_scenario_progress(const gw_scenario *scenario) {
    return gwi_table_progress(scenario->table);
}

void gw_scenario_free(gw_scenario *scenario) {
    if (!scenario)
        return;
    gwi_table_close(scenario->table);
    gwi_free(scenario);
}
