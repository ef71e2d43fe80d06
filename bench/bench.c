#include "bench/bench.h"

#include "bench/memory.h"
#include "bench/report/csv.h"
#include "bench/report/table.h"
#include "commit.h"
#include "common/output.h"
#include "common/progress.h"
#include "common/system.h"

#include <gridwave/plugin.h>

#include <math.h>
#include <stdlib.h>

static void describe_machine(const gw_engine_info *info, row *line) {
    set_text(line->cpu, "unknown CPU");
    find_processor_name(line->cpu, sizeof line->cpu);
    line->threads = (double)info->threads;
    set_text(line->commit, "%s", GRIDWAVE_COMMIT);
    if (info->no_gpu_reason)
        return;
    set_text(line->gpu, "%s", info->device);
    set_text(line->driver, "CUDA %d.%d", info->driver_version / 1000,
             info->driver_version % 1000 / 10);
}

// The plugin is never unloaded, because the CUDA runtime in it runs code when the program exits.
static int add_plugin(gw_engine *engine, const char *file) {
    const char *cause = NULL;
    const gw_plugin_entry describe = (gw_plugin_entry)load_function(file, GW_PLUGIN_ENTRY, &cause);
    if (!describe)
        return fail(EXIT_BAD_INPUT, "cannot load the plugin: %s", cause);
    return check_status(gw_engine_add_plugin(engine, describe()));
}

// Loads the user's maps once now, so that a mistyped name is reported before any suite has run.
static int check_own_maps(const plan *asked) {
    for (size_t i = 0; i < asked->own_maps.count; i++) {
        gw_grid *grid;
        TRY(check_status(gw_grid_load(NULL, asked->own_maps.items[i], &asked->shared.load, &grid)));
        say_warnings(grid);
        const bool is_plain = !grid->real_weights && !grid->edge_count && !grid->step_costs;
        gw_grid_free(grid);
        if (!is_plain && !(asked->suites.count == 1 && has_name(&asked->suites, CLIFFS)))
            return fail(EXIT_BAD_INPUT,
                        "%s has real weights, step costs or edges, which only --suite cliffs takes",
                        asked->own_maps.items[i]);
    }
    return EXIT_OK;
}

int open_bench(bench *run, const plan *asked) {
    *run = (bench){.asked = asked, .info = gw_default_engine_info(), .template = blank_row()};
    TRY(check_own_maps(asked));

    const double start = now_ms();
    TRY(check_status(gw_engine_create(&asked->shared.engine, &run->engine)));
    run->template.start_up_ms = now_ms() - start;
    TRY(check_status(gw_engine_get_info(run->engine, &run->info)));
    describe_machine(&run->info, &run->template);
    for (size_t i = 0; i < asked->plugins.count; i++)
        TRY(add_plugin(run->engine, asked->plugins.items[i]));

    run->scenarios = list_scenarios(asked);
    return load_test_maps(&run->scenarios, asked, AS_PLANNED, run->info.threads);
}

void close_bench(bench *run) {
    hide_progress();
    gw_engine_destroy(run->engine);
    free_test_maps(&run->scenarios);
    free_test_maps(&run->sized_maps);
    free(run->rows.items);
    free_names(&run->skips);
}

row begin_row(const bench *run, const test_map *input, const char *measure, const char *strategy) {
    row line = run->template;
    set_text(line.measure, "%s", measure);
    set_text(line.strategy, "%s", strategy);
    if (input) {
        set_text(line.map, "%s", input->name);
        line.size = fmax(input->grid->width, input->grid->height);
        line.seed = input->seed;
    }
    row_text map;
    format_map(map, &line);
    show_progress(((double)run->suites_done + run->suite_share) / (double)run->suite_count,
                  "%s %s %s", line.suite, map, strategy);
    return line;
}

static void compare_with_others(const row_list *rows, row *line) {
    const row *baseline = find_row(rows, line, BASELINE);
    if (baseline)
        line->speed_up = baseline->median_ms / line->median_ms;
    if (!same_text(line->strategy, AUTOMATIC))
        return;
    for (const row *other = rows->items; other < rows->items + rows->count; other++)
        if (other != line && *other->answered_by && same_work(other, line)) // Not a peer.
            line->over_best = fmax(line->over_best, line->median_ms / other->median_ms);
}

static void report_fault(bench *run, const row *line) {
    const bool wrong = same_text(line->status, ROW_WRONG);
    if (!wrong && !same_text(line->status, ROW_FAILED))
        return;
    row_text map;
    format_map(map, line);
    say("%s %s in %s %s: %s", line->strategy, wrong ? "gave a wrong answer" : "failed", line->suite,
        map, line->note);
    run->code = wrong || run->code == EXIT_NEGATIVE ? EXIT_NEGATIVE : EXIT_NO_RESOURCES;
}

static void print_rows(FILE *stream, const void *list) {
    const row_list *rows = list;
    print_csv_header(stream);
    for (size_t i = 0; i < rows->count; i++)
        print_csv_row(stream, &rows->items[i]);
}

void record_row(bench *run, row *line) {
    if (!is_ok(line))
        line->median_ms = line->spread = line->lowest_ms = line->highest_ms = line->p99_ms =
            line->per_second = NAN;
    append_row(&run->rows, line);
    line = &run->rows.items[run->rows.count - 1];
    compare_with_others(&run->rows, line);

    problem why;
    if (!save_text(run->asked->csv_file, print_rows, &run->rows, &why))
        exit(fail(EXIT_BAD_INPUT, "%s", why.text));
    hide_progress();
    print_table_row(&run->rows, run->rows.count - 1);
    fflush(stdout);
    report_fault(run, line);
}

void say_skipped(bench *run, const char *what, const char *why) {
    row_text text;
    set_text(text, "%s: %s", what, why);
    if (!has_name(&run->skips, text))
        say("skipped %s", text);
    add_name(&run->skips, text);
}

bool has_gpu_for(bench *run, const char *what) {
    if (run->info.no_gpu_reason) {
        say_skipped(run, what, run->info.no_gpu_reason);
        run->missed_gpu = true;
    }
    return !run->info.no_gpu_reason;
}

bool is_wanted(const bench *run, const char *name) {
    return run->asked->strategies.count == 0 || has_name(&run->asked->strategies, name);
}

const gw_strategy_info *next_strategy(bench *run, strategy_test *usual, size_t *position) {
    size_t count = 0;
    while (gw_engine_strategy(run->engine, count))
        count++;
    // Two passes through the table: the second is for "auto".
    while (*position < 2 * count) {
        const size_t at = (*position)++;
        const gw_strategy_info *strategy = gw_engine_strategy(run->engine, at % count);
        if (same_text(strategy->name, AUTOMATIC) != (at >= count) ||
            !is_wanted(run, strategy->name) ||
            (run->asked->strategies.count == 0 && usual && !usual(strategy)))
            continue;
        if (!strategy->needs_gpu || has_gpu_for(run, strategy->name))
            return strategy;
    }
    return NULL;
}
