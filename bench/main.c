// gridwave-bench: checks the strategies against the reference, then times them.
#include "bench/memory.h"
#include "bench/peers/heap_astar.h"
#include "bench/peers/libtcod.h"
#include "bench/peers/table_crowd.h"
#include "bench/renderer.h"
#include "bench/report/charts.h"
#include "bench/report/csv.h"
#include "bench/report/summary.h"
#include "bench/report/table.h"
#include "bench/suites/batches.h"
#include "bench/suites/cliffs.h"
#include "bench/suites/crowds.h"
#include "bench/suites/fields.h"
#include "bench/suites/game.h"
#include "bench/suites/hard.h"
#include "bench/suites/kernels.h"
#include "bench/suites/scale.h"
#include "bench/suites/scenarios.h"
#include "bench/suites/sharing.h"
#include "bench/suites/sizes.h"
#include "bench/suites/weighted.h"
#include "common/progress.h"

#include <stdlib.h>

// What a suite searches, which decides whether it runs when none is named.
typedef enum subject { MAPS, KERNELS, SCENARIOS, ONLY_BY_NAME } subject;

typedef struct suite {
    const char *name;
    int (*run)(bench *run);
    subject about;
} suite;

// Game comes first, since it times the engine's very first query.
static const suite suites[] = {
    {"game", run_game, ONLY_BY_NAME},
    {"sizes", run_sizes, MAPS},
    {"peers", run_peers, MAPS},
    {"dispatch", run_dispatch, KERNELS},
    {"compaction", run_compaction, KERNELS},
    {"scenarios", run_scenarios, SCENARIOS},
    {"batches", run_batches, SCENARIOS},
    {"fields", run_fields, ONLY_BY_NAME},
    {"weighted", run_weighted, ONLY_BY_NAME},
    {"hard", run_hard, ONLY_BY_NAME},
    {"sharing", run_sharing, ONLY_BY_NAME},
    {CLIFFS, run_cliffs, ONLY_BY_NAME},
    {"crowds", run_crowds, ONLY_BY_NAME},
    {"scale", run_scale, ONLY_BY_NAME},
};

static bool is_chosen(const plan *asked, const suite *which) {
    if (asked->suites.count > 0)
        return has_name(&asked->suites, which->name) || has_name(&asked->suites, "all");
    if (asked->scenarios.count > 0)
        return which->about == SCENARIOS;
    const bool narrowed = asked->kinds.count + asked->own_maps.count + asked->plugins.count > 0;
    return which->about == MAPS || (which->about == KERNELS && !narrowed);
}

static int check_suites(const plan *asked) {
    for (size_t i = 0; i < asked->suites.count; i++) {
        const char *name = asked->suites.items[i];
        bool known = same_text(name, "all");
        for (size_t j = 0; j < COUNT_OF(suites); j++)
            known |= same_text(name, suites[j].name);
        if (!known)
            return fail(EXIT_BAD_INPUT, "unknown suite '%s' (see 'gridwave-bench --help')", name);
    }
    return EXIT_OK;
}

static int check_strategies(const bench *run) {
    for (size_t i = 0; i < run->asked->strategies.count; i++) {
        const char *name = run->asked->strategies.items[i];
        bool known = same_text(name, HEAP_ASTAR) || same_text(name, LIBTCOD) ||
                     same_text(name, TABLE_CROWD) || is_kernel_method(name);
        for (size_t j = 0; gw_engine_strategy(run->engine, j); j++)
            known |= same_text(name, gw_engine_strategy(run->engine, j)->name);
        if (!known)
            return fail(EXIT_BAD_INPUT, "unknown strategy '%s' (see 'gridwave strategies')", name);
    }
    return EXIT_OK;
}

static int run_suites(bench *run) {
    const plan *asked = run->asked;
    const double start = now_ms();
    for (size_t i = 0; i < COUNT_OF(suites); i++)
        run->suite_count += is_chosen(asked, &suites[i]);
    for (size_t i = 0; i < COUNT_OF(suites); i++) {
        if (!is_chosen(asked, &suites[i]))
            continue;
        set_text(run->template.suite, "%s", suites[i].name);
        run->suite_share = 0;
        TRY(suites[i].run(run));
        run->suites_done++;
    }
    hide_progress();
    if (run->rows.count == 0)
        return fail(run->missed_gpu ? EXIT_NO_RESOURCES : EXIT_BAD_INPUT,
                    "nothing was left to measure");
    print_summary(&run->rows);
    printf("\nSaved %zu rows in %s, after %.0f s\n", run->rows.count, asked->csv_file,
           (now_ms() - start) / 1000);
    const int code = asked->no_charts ? EXIT_OK : draw_charts(&run->rows, asked->csv_file, false);
    return run->code != EXIT_OK ? run->code : code;
}

static int measure(const plan *asked) {
    TRY(check_suites(asked));
    bench run;
    int code = open_bench(&run, asked);
    if (code == EXIT_OK)
        code = check_strategies(&run);
    if (code == EXIT_OK)
        code = run_suites(&run);
    close_bench(&run);
    return code;
}

static int show_saved(const plan *asked) {
    row_list rows = {0};
    int code = read_csv(asked->saved_file, &rows);
    if (code == EXIT_OK) {
        for (size_t i = 0; i < rows.count; i++)
            print_table_row(&rows, i);
        print_summary(&rows);
        if (!asked->no_charts)
            code = draw_charts(&rows, asked->saved_file, true);
    }
    free(rows.items);
    return code;
}

int main(int argc, char **argv) {
#ifdef BENCH_MICRO
    if (argc == 3 && same_text(argv[1], RENDERER_ARGUMENT))
        return be_the_renderer((int)strtol(argv[2], NULL, 10));
#endif
    begin_program("gridwave-bench");
    plan asked;
    int code = read_plan(&asked, argc, argv);
    if (code == EXIT_OK && !asked.finished)
        code = asked.saved_file ? show_saved(&asked) : measure(&asked);
    free_plan(&asked);
    return end_program(code);
}
