// Sizes and Peers: one query at a time, on each kind of map at each size.
#include "bench/suites/sizes.h"

#include "bench/measurement.h"
#include "bench/peers/heap_astar.h"
#include "bench/peers/libtcod.h"
#include "bench/peers/peer.h"

#include <math.h>
#include <stdlib.h>

const usual_maps sized_maps = {{"open", "scatter", "terrain", "maze"},
                               {32, 64, 128, 256, 512, 1024, 2048}};

static const char *name_measure(const engine_map *target) {
    return target->run->asked->queries || target->input->queries.count > 1 ? "random queries"
                                                                           : "one path";
}

// From the map's bytes to the first query's path, on a new map each time.
static void time_cold(measurement *current) {
    enum { COLD_RUNS = 3, COLD_MS = 50 };
    const engine_map *warm = current->target;
    query_set first = spread_queries(&warm->input->queries, 1);
    row line = current->line;
    samples times = {0};
    while (is_ok(&line) && times.count < COLD_RUNS && times.total_ms < COLD_MS)
        add_sample(&times, time_on_new_map(warm, &current->query, &first, &line));
    current->line.cold_ms = percentile(&times, 0.5);
    if (!is_ok(&line))
        current->line = line;
    free(times.ms);
    free_queries(&first);
}

static void time_strategy(engine_map *target, const gw_strategy_info *strategy) {
    measurement current;
    if (!begin_measurement(&current, target, strategy, name_measure(target)))
        return;
    current.line.queries = (double)target->input->queries.count;
    row as_size = current.line;
    set_text(as_size.suite, "sizes");
    const row *known = find_row(&target->run->rows, &as_size, strategy->name);
    if (known && !same_text(current.line.suite, known->suite)) {
        as_size = *known;
        set_text(as_size.suite, "%s", current.line.suite);
        current.line = as_size;
        current.line.over_best = NAN;
    } else if (!is_bound_to_be_over_limit(target->run, &current.line) &&
               prepare_measurement(&current, strategy)) {
        time_paths(&current, &target->input->queries, FIRST_STEPPED);
        if (is_ok(&current.line) && is_tuned(strategy))
            time_cold(&current);
    }
    record_row(target->run, &current.line);
}

static void time_strategies(engine_map *target) {
    const gw_strategy_info *strategy;
    for (size_t at = 0; (strategy = next_strategy(target->run, NULL, &at));)
        time_strategy(target, strategy);
    run_peer(target, &heap_astar_peer, name_measure(target));
}

static int visit_sized_maps(bench *run, void (*work)(engine_map *target)) {
    if (run->sized_maps.count == 0) {
        run->sized_maps = list_maps(run->asked, &sized_maps);
        TRY(load_test_maps(&run->sized_maps, run->asked, AS_PLANNED, run->info.threads));
    }
    return visit_engine_maps(run, run->sized_maps.items, run->sized_maps.count, work);
}

int run_sizes(bench *run) {
    return visit_sized_maps(run, time_strategies);
}

#ifdef BENCH_LIBTCOD
static bool is_a_default(const gw_strategy_info *strategy) {
    return same_text(strategy->name, BASELINE) || same_text(strategy->name, AUTOMATIC);
}

// Our own rows are those of the sizes suite, if it has run.
static void time_peers(engine_map *target) {
    const gw_strategy_info *strategy;
    for (size_t at = 0; (strategy = next_strategy(target->run, is_a_default, &at));)
        time_strategy(target, strategy);
    run_peer(target, &libtcod_peer, name_measure(target));
}

int run_peers(bench *run) {
    return is_wanted(run, LIBTCOD) ? visit_sized_maps(run, time_peers) : EXIT_OK;
}
#else
int run_peers(bench *run) {
    say_skipped(run, "the peers suite", "the benchmark was built without libtcod");
    return EXIT_OK;
}
#endif
