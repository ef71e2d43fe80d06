// gridwave batch: a stream of queries, answered a chunk at a time.
#include "commands.h"
#include "common/numbers.h"
#include "common/places.h"
#include "common/progress.h"
#include "report.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

// A chunk is as large as it can be while memory stays bounded and the progress bar moves. The first
// is sized from the map alone, and each later one from the time and waypoints of the last.
enum {
    MIN_CHUNK = 4,
    MAX_FIRST_CHUNK = 4096,
    MAX_CHUNK = 1 << 18,
    MAX_GROWTH = 16,
    FIRST_CHUNK_CELLS = 1 << 27,
    CHUNK_WAYPOINTS = 1 << 22,
    CHUNK_MS = 1000,
    MISMATCHES_SHOWN = 10,
    NAME_SIZE = 256
};

typedef struct chunk {
    gw_pair pairs[MAX_CHUNK];
    double listed[MAX_CHUNK];
    uint64_t lines[MAX_CHUNK];
    size_t count;
} chunk;

typedef struct batch_run {
    const invocation *asked;
    const char *file; // As messages name it.
    gw_scenario *scenario;
    gwi_table *table; // In place of the scenario, for queries in metres.
    gwi_table_form form;
    gw_status failure;
    problem why;
    chunk *rows;
    gw_batch *answers;

    size_t queries, found, checked, mismatches, errors;
    size_t placeholders;     // Mismatches where the scenario lists a cost of 0.
    uint64_t first_mismatch; // Its line.
    double ms;
    bool fell_back;
    // "auto" chooses for each chunk. The largest chunk's choice stands for the batch.
    size_t largest_chunk;
    char strategy[NAME_SIZE], device[NAME_SIZE];
} batch_run;

// A listed cost is that of the whole grid path, whatever limit or smoothing was asked for.
static bool agrees(const gw_query *query, double listed, gw_outcome outcome, double cost) {
    if (isinf(listed))
        return outcome != GW_FOUND;
    const double tolerance = fmax(0.01, 1e-5 * listed);
    if (outcome != GW_FOUND)
        return (query->flags & GW_LIMIT_COST) && listed + tolerance > query->max_cost;
    return cost <= listed + tolerance && ((query->flags & GW_SMOOTH) || cost >= listed - tolerance);
}

// Published scenarios list their costs for the default rules, on the map as it is.
static bool has_usual_rules(const invocation *asked) {
    const settings *chosen = &asked->chosen;
    const gw_query *query = &chosen->query;
    return query->moves == GW_MOVES_NO_CORNERS && query->agent_size <= 1 && query->radius == 0 &&
           !query->cost_count && query->wrap == GW_WRAP_NONE && !query->occupied_count &&
           query->within == 0 && !(query->flags & (GW_MEAN_STEP | GW_EQUAL_DIAGONALS)) &&
           !chosen->edge_count && !uses_step_costs(asked);
}

static void say_mismatch(const batch_run *run, size_t i) {
    char listed[48] = "no path";
    char got[48];
    if (isfinite(run->rows->listed[i]))
        snprintf(listed, sizeof listed, "cost %.10g", run->rows->listed[i]);
    if (run->answers->outcomes[i] == GW_FOUND)
        snprintf(got, sizeof got, "cost %.6f", run->answers->costs[i]);
    else
        snprintf(got, sizeof got, "%s", gw_outcome_name(run->answers->outcomes[i]));
    say("%s: line %" PRIu64 ": mismatch: the scenario lists %s, and the answer is %s%s", run->file,
        run->rows->lines[i], listed, got,
        run->mismatches == MISMATCHES_SHOWN ? " (any more are only counted)" : "");
}

static void tally_row(batch_run *run, size_t i) {
    const gw_outcome outcome = run->answers->outcomes[i];
    const double listed = run->rows->listed[i];
    run->queries++;
    run->found += outcome == GW_FOUND;
    if (outcome == GW_OUTSIDE_MAP) {
        const gw_pair pair = run->rows->pairs[i];
        run->errors++;
        const coordinates *frame = &run->asked->frame;
        say("%s: line %" PRIu64 ": %s to %s %s", run->file, run->rows->lines[i],
            write_point(frame, pair.start, ',').text, write_point(frame, pair.goal, ',').text,
            outside_map(run->asked->grid, frame).text);
    } else if (!isnan(listed) && !run->asked->no_check) {
        run->checked++;
        if (agrees(&run->asked->chosen.query, listed, outcome, run->answers->costs[i]))
            return;
        run->placeholders += isinf(listed) != 0;
        if (++run->mismatches == 1)
            run->first_mismatch = run->rows->lines[i];
        if (run->mismatches <= MISMATCHES_SHOWN && has_usual_rules(run->asked))
            say_mismatch(run, i);
    }
}

static void tally_report(batch_run *run, const gw_report *report) {
    run->ms += report->ms;
    if (!run->fell_back)
        say_fallback(report);
    run->fell_back |= report->fallback != NULL;
    if (run->rows->count >= run->largest_chunk) {
        run->largest_chunk = run->rows->count;
        snprintf(run->strategy, sizeof run->strategy, "%s", report->strategy);
        snprintf(run->device, sizeof run->device, "%s", report->device);
    }
}

static void print_path_columns(const invocation *asked, const gw_path *path, bool with_jumps) {
    putchar(',');
    print_points(asked, path, false);
    if (with_jumps) {
        putchar(',');
        print_jumps(asked, path, ';');
    }
}

static int print_path(const invocation *asked, const gw_batch *answers, size_t i, bool with_jumps) {
    const size_t first = answers->offsets[i];
    const gw_path waypoints = {.waypoints = answers->waypoints + first,
                               .waypoint_count = answers->offsets[i + 1] - first,
                               .jumps = answers->jumps ? answers->jumps + first : NULL};
    gw_path *path = NULL;
    if (waypoints.waypoint_count && !(asked->chosen.query.flags & GW_SMOOTH))
        TRY(check_status(gw_batch_path(answers, i, &path)));
    print_path_columns(asked, path ? path : &waypoints, with_jumps);
    gw_path_free(path);
    return EXIT_OK;
}

static int print_rows(const batch_run *run, bool with_header) {
    const invocation *asked = run->asked;
    const bool with_paths = asked->chosen.query.flags & GW_WAYPOINTS;
    const bool with_jumps = with_paths && may_jump(asked);
    hide_progress();
    if (with_header)
        printf("from_x,from_y,to_x,to_y,outcome,cost%s%s\n", with_paths ? ",path" : "",
               with_jumps ? ",jumps" : "");
    for (size_t i = 0; i < run->rows->count && !ferror(stdout); i++) {
        const gw_pair pair = run->rows->pairs[i];
        const gw_outcome outcome = run->answers->outcomes[i];
        printf("%s,%s,%s,", write_point(&asked->frame, pair.start, ',').text,
               write_point(&asked->frame, pair.goal, ',').text,
               outcome == GW_OUTSIDE_MAP ? "error" : gw_outcome_name(outcome));
        if (isfinite(run->answers->costs[i]))
            print_cost(stdout, run->answers->costs[i]);
        if (with_paths)
            TRY(print_path(asked, run->answers, i, with_jumps));
        putchar('\n');
    }
    return flush_output();
}

static int answer_chunk(batch_run *run) {
    const invocation *asked = run->asked;
    TRY(check_status(gw_find_paths(asked->map, &asked->chosen.query, run->rows->pairs,
                                   run->rows->count, &run->answers)));
    if (!asked->json)
        TRY(print_rows(run, run->queries == 0));
    for (size_t i = 0; i < run->rows->count; i++)
        tally_row(run, i);
    tally_report(run, run->answers->report);
    return EXIT_OK;
}

static size_t clamp_chunk(double size, size_t most) {
    return (size_t)fmax(MIN_CHUNK, fmin(size, (double)most));
}

static size_t next_chunk_size(const gw_batch *last) {
    double growth = fmin(MAX_GROWTH, CHUNK_MS / (last->report->ms + 1));
    if (last->offsets)
        growth = fmin(growth, CHUNK_WAYPOINTS / ((double)last->offsets[last->count] + 1));
    return clamp_chunk((double)last->count * growth, MAX_CHUNK);
}

static gw_status read_query_in_metres(const gwi_table *table, void *context) {
    const batch_run *run = context;
    chunk *rows = run->rows;
    rows->listed[rows->count] = NAN;
    rows->lines[rows->count] = table->lines->number;
    return read_pair(table, &run->asked->frame, &rows->pairs[rows->count]);
}

// The queries before a bad line are answered first, so its failure is kept for the next chunk.
static int read_chunk(batch_run *run, size_t size) {
    chunk *rows = run->rows;
    assert(size <= MAX_CHUNK);
    if (run->scenario)
        return check_status(gw_scenario_read(run->scenario, rows->pairs, rows->listed, rows->lines,
                                             size, &rows->count));
    rows->count = 0;
    for (bool has_row = true; has_row && rows->count < size && run->failure == GW_OK;) {
        run->failure = gwi_table_next(run->table, read_query_in_metres, run, &has_row);
        if (run->failure == GW_OK)
            rows->count += has_row;
        else
            set_problem(&run->why, "%s", gw_error_message());
    }
    return rows->count || run->failure == GW_OK
               ? EXIT_OK
               : fail(exit_code_of(run->failure), "%s", run->why.text);
}

static int answer_all(batch_run *run) {
    chunk *rows = run->rows;
    size_t size =
        clamp_chunk(FIRST_CHUNK_CELLS / (double)count_cells(run->asked->grid), MAX_FIRST_CHUNK);
    for (;;) {
        const double share =
            run->scenario ? gw_scenario_progress(run->scenario) : gwi_table_progress(run->table);
        TRY(read_chunk(run, size));
        if (rows->count == 0)
            break;
        show_progress(share, "%zu queries answered", run->queries);
        TRY(answer_chunk(run));
        size = next_chunk_size(run->answers);
    }
    hide_progress();
    return run->queries ? EXIT_OK : fail(EXIT_BAD_INPUT, "%s holds no queries", run->file);
}

static int summarise_batch(const batch_run *run) {
    const gw_report report = {.strategy = run->strategy, .device = run->device, .ms = run->ms};
    if (run->asked->json)
        return print_json(
            add_report(json_pack("{s:I, s:I, s:I, s:I}", "queries", (json_int_t)run->queries,
                                 "found", (json_int_t)run->found, "mismatches",
                                 (json_int_t)run->mismatches, "errors", (json_int_t)run->errors),
                       &report));
    fprintf(stderr, "%zu %s, %zu found", run->queries, run->queries == 1 ? "query" : "queries",
            run->found);
    if (run->checked)
        fprintf(stderr, ", %zu mismatch%s", run->mismatches, run->mismatches == 1 ? "" : "es");
    if (run->errors)
        fprintf(stderr, ", %zu error%s", run->errors, plural(run->errors));
    fputs("; ", stderr);
    print_report(stderr, run->asked, &report);
    return EXIT_OK;
}

static int run_scenario(invocation *asked, batch_run *run) {
    const char *file = asked->words.items[1];
    TRY(check_status(asked->chosen.in_metres
                         ? gwi_table_open(NULL, file, &run->form, &run->table)
                         : gw_scenario_open(NULL, file, asked->grid->width, asked->grid->height,
                                            &run->scenario)));
    TRY(open_map(asked, MANY_SEARCHES));
    run->rows = malloc(sizeof *run->rows);
    if (!run->rows)
        return fail(EXIT_NO_RESOURCES, "out of memory for the queries");
    TRY(answer_all(run));
    if (run->placeholders && run->placeholders == run->mismatches)
        say("hint: each mismatch lists a cost of 0, which means no path: if the costs in %s are "
            "only placeholders, give --no-check",
            run->file);
    else if (run->mismatches && !has_usual_rules(asked))
        say("%s: the listed costs differ, first on line %" PRIu64
            ": a scenario's costs assume eight moves "
            "with no corners cut and no other rule, and --no-check skips them",
            run->file, run->first_mismatch);
    TRY(summarise_batch(run));
    if (run->errors)
        return EXIT_BAD_INPUT;
    return run->mismatches ? EXIT_NEGATIVE : EXIT_OK;
}

static int run_batch(invocation *asked) {
    TRY(load_grid(asked));
    const char *file = asked->words.items[1];
    batch_run run = {.asked = asked,
                     .file = strcmp(file, "-") == 0 ? "standard input" : file,
                     .form = form_of_pairs("query", false)};
    const int code = run_scenario(asked, &run);
    gw_batch_free(run.answers);
    free(run.rows);
    gw_scenario_free(run.scenario);
    gwi_table_close(run.table);
    return code;
}

const command batch_command = {
    .name = "batch",
    .summary = "answer a list of queries, or check a Moving AI scenario",
    .usage = "MAP QUERIES [--paths] [OPTION]...",
    .about = "Answers each query, and prints CSV: from_x,from_y,to_x,to_y,outcome,cost[,path].",
    .notes = MAP_NOTES "\n\n"
                       "QUERIES is a Moving AI .scen, whose listed costs are checked, or lines of "
                       "four\nintegers; - is standard input. With --json, only the totals are "
                       "printed.",
    .operands = {"a map", "a file of queries, or - for standard input"},
    .options =
        (const option_spec[]){
            {"paths", OPTION_PATHS, NULL, "add each path's cells, as X Y;X Y;..."},
            {"no-check", OPTION_NO_CHECK, NULL, "ignore the costs that a scenario lists"},
            PREPARE_OPTION,
            {0}},
    .shared = {limit_options, path_options},
    .run = run_batch};
