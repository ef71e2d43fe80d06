// gridwave field: every cell's cost to the nearest goal.
#include "field.h"

#include "common/ends.h"
#include "common/output.h"
#include "pictures.h"
#include "report.h"

#include <math.h>

typedef struct field_table {
    const gw_field *field;
    bool directions;
} field_table;

static void print_cell(FILE *stream, const field_table *table, size_t cell) {
    static const char *const compass[] = {"N", "NE", "E", "SE", "S", "SW", "W", "NW"};
    const uint8_t direction = table->field->directions[cell];
    if (table->directions)
        fputs(direction == GW_NO_DIRECTION ? "goal" : compass[direction], stream);
    else
        fprintf(stream, "%.6f", table->field->costs[cell]);
}

static void print_table(FILE *stream, const void *context) {
    const field_table *table = context;
    const gw_field *field = table->field;
    size_t cell = 0;
    for (int32_t y = 0; y < field->height && !ferror(stream); y++) {
        for (int32_t x = 0; x < field->width; x++, cell++) {
            if (isfinite(field->costs[cell]))
                print_cell(stream, table, cell);
            else if (field->width == 1)
                fputs("\"\"", stream); // Readers of CSV drop a line that has nothing on it.
            fputc(x + 1 < field->width ? ',' : '\n', stream);
        }
    }
}

static bool prints_table(const invocation *asked) {
    return asked->output && strcmp(asked->output, "-") == 0;
}

static int save_field(const invocation *asked, const gw_field *field, double highest) {
    const field_table table = {field, asked->directions};
    problem why;
    if (prints_table(asked))
        print_table(stdout, &table);
    else if (has_extension(asked->output, ".png"))
        return save_field_picture(asked->output, asked->grid, &asked->chosen.query, field, highest);
    else if (!save_text(asked->output, print_table, &table, &why))
        return fail(EXIT_BAD_INPUT, "%s", why.text);
    return flush_output();
}

static int summarise_field(const invocation *asked, const gw_field *field, size_t reached,
                           double highest) {
    if (asked->json)
        return print_json(
            add_report(json_pack("{s:i, s:i, s:I, s:o}", "width", field->width, "height",
                                 field->height, "reached", (json_int_t)reached, "highest_cost",
                                 cost_to_json(reached ? highest : INFINITY)),
                       field->report));
    FILE *stream = prints_table(asked) ? stderr : stdout;
    if (reached)
        fprintf(stream, "%zu cell%s reached, at costs up to %.6f\n", reached, plural(reached),
                highest);
    else
        fprintf(stream, "%s: no goal is open\n", gw_outcome_name(GW_GOAL_BLOCKED));
    print_report(stream, asked, field->report);
    return EXIT_OK;
}

static int present_field(const invocation *asked, const gw_field *field) {
    size_t reached = 0;
    double highest = 0;
    for (size_t i = 0, count = count_cells(asked->grid); i < count; i++) {
        if (isfinite(field->costs[i])) {
            reached++;
            highest = field->costs[i] > highest ? field->costs[i] : highest;
        }
    }
    say_fallback(field->report);
    if (asked->output)
        TRY(save_field(asked, field, highest));
    TRY(summarise_field(asked, field, reached, highest));
    return reached ? EXIT_OK : EXIT_NEGATIVE;
}

static int check_field_output(const invocation *asked) {
    if (prints_table(asked))
        return asked->json ? fail(EXIT_BAD_INPUT, "--json and -o - both want standard output")
                           : EXIT_OK;
    if (asked->directions && !(asked->output && has_extension(asked->output, ".csv")))
        return fail(EXIT_BAD_INPUT, "--directions needs -o FILE.csv or -o -");
    return check_output(asked, ".png", ".csv");
}

static int run_field(invocation *asked) {
    gw_query *query = &asked->chosen.query;
    TRY(check_field_output(asked));
    TRY(load_grid(asked));
    problem why;
    if (!choose_goals(&asked->chosen, asked->grid, query, &why))
        return fail(EXIT_BAD_INPUT, "%s", why.text);
    TRY(open_map(asked, ONE_SEARCH));
    gw_field *field = NULL;
    TRY(check_status(gw_build_field(asked->map, query, &field)));
    const int code = present_field(asked, field);
    gw_field_free(field);
    return code;
}

static const option_spec options[] = {
    {"output", 'o', "FILE", "write a .png or a .csv; - prints the CSV"},
    {"directions", OPTION_DIRECTIONS, NULL, "fill the CSV with steps (N, NE, ...), not costs"},
    {"outward", OPTION_OUTWARD, NULL,
     "cost the way out from the goals; with --max-cost, a unit's movement range"},
    PREPARE_OPTION,
    {0}};

const command field_command = {
    .name = "field",
    .summary = "find every cell's cost to the nearest goal",
    .usage = "MAP --to X,Y... [-o FIELD.png | FIELD.csv] [OPTION]...",
    .about = "Finds every cell's cost to the nearest goal, and the direction to step.",
    .notes = MAP_NOTES "\n\nThe CSV has a line for each row of the map. Unreachable cells are "
                       "empty.",
    .operands = {"a map"},
    .options = options,
    .shared = {goal_options, limit_options},
    .run = run_field};
