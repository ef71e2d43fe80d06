// gridwave field: every cell's cost to the nearest goal.
#include "field.h"

#include "common/ends.h"
#include "common/output.h"
#include "field_tables.h"
#include "pictures.h"
#include "report.h"

#include <math.h>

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

static int save_field(const invocation *asked, const gw_field *field, const field_totals *totals) {
    const field_table table = {asked, field};
    problem why;
    if (prints_table(asked))
        print_field_csv(stdout, &table);
    else if (has_extension(asked->output, ".png"))
        return save_field_picture(asked, field, totals->lowest, totals->highest);
    else if (!save_text(asked->output, print_field_csv, &table, &why))
        return fail(EXIT_BAD_INPUT, "%s", why.text);
    return flush_output();
}

static int print_field_json(const invocation *asked, const gw_field *field,
                            const field_totals *totals) {
    TRY(print_members(add_report(json_pack("{s:i, s:i, s:I, s:o}", "width", field->width, "height",
                                           field->height, "reached", (json_int_t)totals->reached,
                                           "highest_cost", cost_to_json(totals->highest)),
                                 field->report)));
    if (lists_cells(asked) && !asked->output) {
        fputs(", \"cells\": [", stdout);
        print_cells_json(&(field_table){asked, field});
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

static int present_field(const invocation *asked, const gw_field *field) {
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
        TRY(save_field(asked, field, &totals));
    if (asked->json)
        TRY(print_field_json(asked, field, &totals));
    else
        describe_field(asked, field, &totals);
    return totals.reached ? EXIT_OK : EXIT_NEGATIVE;
}

static int check_field_output(const invocation *asked) {
    const bool nearest = asked->chosen.query.flags & GW_NEAREST_GOALS;
    const bool is_picture = asked->output && has_extension(asked->output, ".png");
    if (asked->directions && nearest && !lists_cells(asked))
        return fail(EXIT_BAD_INPUT, "a grid holds --directions or --nearest: --list gives both");
    if (prints_table(asked))
        return asked->json ? fail(EXIT_BAD_INPUT, "--json and -o - both want standard output")
                           : EXIT_OK;
    if (lists_cells(asked) && is_picture)
        return fail(EXIT_BAD_INPUT, "--list writes CSV or JSON, not a picture");
    if (asked->directions && !lists_cells(asked) && (!asked->output || is_picture))
        return fail(EXIT_BAD_INPUT, "--directions needs -o FILE.csv or -o -");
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
    const int code = present_field(asked, field);
    gw_field_free(field);
    return code;
}

static const option_spec options[] = {
    {"output", 'o', "FILE", "write a .png or a .csv; - prints the CSV"},
    {"directions", OPTION_DIRECTIONS, NULL,
     "fill the CSV with steps (N, NE, ..., link), not costs"},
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
