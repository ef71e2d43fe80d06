// gridwave field: every cell's cost to the nearest goal.
#include "commands.h"
#include "common/ends.h"
#include "common/numbers.h"
#include "common/output.h"
#include "pictures.h"
#include "report.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

// ---- A field as text: a grid with a line for each row of the map, or a list of the cells with a
// way

typedef struct field_table {
    const invocation *asked;
    const gw_field *field;
    const gw_vector *headings; // At each cell's centre, or null if they were not asked for.
} field_table;

static const char *direction_name(uint8_t direction) {
    static const char *const names[] = {
        "N", "NE", "E", "SE", "S", "SW", "W", "NW", [GW_LINK_DIRECTION] = "link"};
    return direction == GW_NO_DIRECTION ? "goal" : names[direction];
}

// In degrees clockwise from north, or NaN where the way ends or takes a link.
static double heading_of(const field_table *table, size_t cell) {
    const gw_vector heading = table->headings[cell];
    const double degrees = atan2((double)heading.x, -(double)heading.y) * 180 / M_PI;
    return heading.x == 0 && heading.y == 0 ? NAN : fmod(round(100 * degrees) / 100 + 360, 360);
}

static void print_grid_cell(FILE *stream, const field_table *table, size_t cell) {
    const gw_field *field = table->field;
    const double heading = table->headings ? heading_of(table, cell) : NAN;
    if (!isnan(heading))
        fprintf(stream, "%.2f", heading);
    else if (table->asked->directions || table->headings)
        fputs(direction_name(field->directions[cell]), stream);
    else if (field->nearest)
        fprintf(stream, "%" PRIu32, field->nearest[cell]);
    else
        print_cost(stream, field->costs[cell]);
}

static void print_grid(FILE *stream, const field_table *table) {
    const gw_field *field = table->field;
    size_t cell = 0;
    for (int32_t y = 0; y < field->height && !ferror(stream); y++) {
        for (int32_t x = 0; x < field->width; x++, cell++) {
            if (isfinite(field->costs[cell]))
                print_grid_cell(stream, table, cell);
            else if (field->width == 1)
                fputs("\"\"", stream); // Readers of CSV drop a line that has nothing on it.
            fputc(x + 1 < field->width ? ',' : '\n', stream);
        }
    }
}

typedef struct listed_cell {
    size_t index;
    point_text at, next;
    const char *direction;
    double heading;
} listed_cell;

static listed_cell list_cell(const field_table *table, size_t place) {
    const gw_field *field = table->field;
    const coordinates *frame = &table->asked->frame;
    const gw_point cell = field->cells[place];
    const size_t index = (size_t)cell.y * (size_t)field->width + (size_t)cell.x;
    return (listed_cell){
        index, write_point(frame, cell, ','), write_point(frame, gw_field_next(field, cell), ','),
        direction_name(field->directions[index]), table->headings ? heading_of(table, index) : NAN};
}

static void print_list(FILE *stream, const field_table *table) {
    const gw_field *field = table->field;
    fprintf(stream, "x,y,cost,direction,next_x,next_y%s%s\n", field->nearest ? ",nearest" : "",
            table->headings ? ",heading" : "");
    for (size_t i = 0; i < field->cell_count && !ferror(stream); i++) {
        const listed_cell cell = list_cell(table, i);
        fprintf(stream, "%s,", cell.at.text);
        print_cost(stream, field->costs[cell.index]);
        fprintf(stream, ",%s,%s", cell.direction, cell.next.text);
        if (field->nearest)
            fprintf(stream, ",%" PRIu32, field->nearest[cell.index]);
        if (table->headings)
            fputc(',', stream);
        if (!isnan(cell.heading))
            fprintf(stream, "%.2f", cell.heading);
        fputc('\n', stream);
    }
}

// `context` is a field_table, whose options choose the form of the CSV.
static void print_field_csv(FILE *stream, const void *context) {
    const field_table *table = context;
    (table->asked->chosen.query.flags & GW_LIST_CELLS ? print_list : print_grid)(stream, table);
}

// Prints the list as the items of a JSON array.
static void print_cells_json(const field_table *table) {
    const gw_field *field = table->field;
    for (size_t i = 0; i < field->cell_count && !ferror(stdout); i++) {
        const listed_cell cell = list_cell(table, i);
        printf("%s{\"cell\": [%s], \"cost\": %.15g, \"direction\": \"%s\", \"next\": [%s]",
               i ? ", " : "", cell.at.text, field->costs[cell.index], cell.direction,
               cell.next.text);
        if (field->nearest)
            printf(", \"nearest\": %" PRIu32, field->nearest[cell.index]);
        if (!isnan(cell.heading))
            printf(", \"heading\": %.2f", cell.heading);
        else if (table->headings)
            fputs(", \"heading\": null", stdout);
        putchar('}');
    }
}

// ---- The command

typedef struct field_totals {
    size_t reached;
    double lowest, highest;
} field_totals;

static bool lists_cells(const invocation *asked) {
    return asked->chosen.query.flags & GW_LIST_CELLS;
}

// A list goes to standard output unless it has somewhere else to go.
static bool prints_table(const invocation *asked) {
    return asked->output ? strcmp(asked->output, "-") == 0 : lists_cells(asked) && !asked->json;
}

static int save_field(const field_table *table, const field_totals *totals) {
    const invocation *asked = table->asked;
    problem why;
    if (prints_table(asked))
        print_field_csv(stdout, table);
    else if (has_extension(asked->output, ".png"))
        return save_field_picture(asked, table->field, totals->lowest, totals->highest);
    else if (!save_text(asked->output, print_field_csv, table, &why))
        return fail(EXIT_BAD_INPUT, "%s", why.text);
    return flush_output();
}

static int print_field_json(const field_table *table, const field_totals *totals) {
    const invocation *asked = table->asked;
    const gw_field *field = table->field;
    TRY(print_members(add_report(json_pack("{s:i, s:i, s:I, s:o}", "width", field->width, "height",
                                           field->height, "reached", (json_int_t)totals->reached,
                                           "highest_cost", cost_to_json(totals->highest)),
                                 field->report)));
    if (lists_cells(asked) && !asked->output) {
        fputs(", \"cells\": [", stdout);
        print_cells_json(table);
        putchar(']');
    }
    puts("}");
    return EXIT_OK;
}

static void describe_field(const invocation *asked, const gw_field *field,
                           const field_totals *totals) {
    FILE *stream = prints_table(asked) ? stderr : stdout;
    if (totals->reached)
        fprintf(stream, "%zu cell%s reached, at costs up to %.6f\n", totals->reached,
                plural(totals->reached), totals->highest);
    else if (asked->chosen.query.goal_costs && asked->chosen.query.flags & GW_LIMIT_COST)
        fputs("no cell reached: no goal is open and starts within the cost limit\n", stream);
    else
        fprintf(stream, "%s: no goal is open\n", gw_outcome_name(GW_GOAL_BLOCKED));
    print_report(stream, asked, field->report);
}

static int find_headings(const invocation *asked, const gw_field *field, gw_vector **headings) {
    gw_vector *point = *headings = calloc(count_cells(asked->grid), sizeof **headings);
    if (!point)
        return fail(EXIT_NO_RESOURCES, "out of memory for the headings");
    for (int32_t y = 0; y < field->height; y++)
        for (int32_t x = 0; x < field->width; x++)
            *point++ = (gw_vector){(float)x, (float)y};
    return check_status(gw_field_headings(field, *headings, count_cells(asked->grid), *headings));
}

static int present_field(const field_table *table) {
    const invocation *asked = table->asked;
    const gw_field *field = table->field;
    field_totals totals = {0, INFINITY, -INFINITY};
    for (size_t i = 0, count = count_cells(asked->grid); i < count; i++) {
        const double cost = field->costs[i];
        if (isfinite(cost)) {
            totals.reached++;
            totals.lowest = cost < totals.lowest ? cost : totals.lowest;
            totals.highest = cost > totals.highest ? cost : totals.highest;
        }
    }
    say_fallback(field->report);
    if (asked->output || prints_table(asked))
        TRY(save_field(table, &totals));
    if (asked->json)
        TRY(print_field_json(table, &totals));
    else
        describe_field(asked, field, &totals);
    return totals.reached ? EXIT_OK : EXIT_NEGATIVE;
}

static int check_field_output(const invocation *asked) {
    const bool nearest = asked->chosen.query.flags & GW_NEAREST_GOALS;
    const bool is_picture = asked->output && has_extension(asked->output, ".png");
    if (asked->directions + asked->headings + nearest > 1 && !lists_cells(asked))
        return fail(EXIT_BAD_INPUT,
                    "a grid holds one of --directions, --headings and --nearest: --list gives all");
    if (prints_table(asked))
        return asked->json ? fail(EXIT_BAD_INPUT, "--json and -o - both want standard output")
                           : EXIT_OK;
    if (lists_cells(asked) && is_picture)
        return fail(EXIT_BAD_INPUT, "--list writes CSV or JSON, not a picture");
    if ((asked->directions || asked->headings) && !lists_cells(asked) &&
        (!asked->output || is_picture))
        return fail(EXIT_BAD_INPUT, "--%s needs -o FILE.csv or -o -",
                    asked->directions ? "directions" : "headings");
    if (nearest && !lists_cells(asked) && !asked->output)
        return fail(EXIT_BAD_INPUT, "--nearest needs -o FILE, -o - or --list");
    return check_output(asked, (const char *[]){".png", ".csv", NULL});
}

static int run_field(invocation *asked) {
    gw_query *query = &asked->chosen.query;
    TRY(check_field_output(asked));
    TRY(load_grid(asked));
    if (query->flags & GW_WALK_OUT)
        say("warning: a field has no start, so --walk-out changes nothing");
    problem why;
    if (!choose_goals(&asked->chosen, asked->grid, query, &why))
        return fail(EXIT_BAD_INPUT, "%s", why.text);
    TRY(open_map(asked, ONE_SEARCH));
    gw_field *field = NULL;
    TRY(check_status(gw_build_field(asked->map, query, &field)));
    gw_vector *headings = NULL;
    int code = asked->headings ? find_headings(asked, field, &headings) : EXIT_OK;
    if (code == EXIT_OK)
        code = present_field(&(field_table){asked, field, headings});
    free(headings);
    gw_field_free(field);
    return code;
}

static const option_spec options[] = {
    {"output", 'o', "FILE", "write a .png or a .csv; - prints the CSV"},
    {"directions", OPTION_DIRECTIONS, NULL,
     "fill the CSV with steps (N, NE, ..., link), not costs"},
    {"headings", OPTION_HEADINGS, NULL,
     "give the way down from each cell, in degrees clockwise from north"},
    {"nearest", OPTION_NEAREST, NULL, "give the goal that each cell leads to, counted from 0"},
    {"list", OPTION_LIST, NULL, "list the cells that have a way, in place of the grid"},
    {"outward", OPTION_OUTWARD, NULL,
     "cost the way out from the goals; with --max-cost, a unit's movement range"},
    PREPARE_OPTION,
    {0}};

const command field_command = {
    .name = "field",
    .summary = "find every cell's cost to the nearest goal",
    .usage = "MAP --to X,Y[,W,H]... [-o FIELD.png | FIELD.csv] [OPTION]...",
    .about = "Finds every cell's cost to the nearest goal, and the direction to step.",
    .notes = MAP_NOTES "\n\nThe CSV has a line for each row of the map. Unreachable cells are "
                       "empty.",
    .operands = {"a map"},
    .options = options,
    .shared = {goal_options, field_options, limit_options},
    .run = run_field};
