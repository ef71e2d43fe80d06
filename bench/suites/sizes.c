// Sizes and Peers: one query at a time, on each kind of map at each size.
#include "bench/suites/sizes.h"

#include "bench/peers/heap_astar.h"
#include "bench/peers/libtcod.h"
#include "bench/peers/peer.h"
#include "bench/track.h"

#include <math.h>

const usual_maps sized_maps = {{"open", "scatter", "terrain", "maze"},
                               {32, 64, 128, 256, 512, 1024, 2048}};

static const char *name_measure(const track *place) {
    return place->run->asked->queries || place->route->queries.count > 1 ? "random queries"
                                                                         : "end to end";
}

static void time_strategy(track *place, const gw_strategy_info *strategy) {
    attempt go;
    if (!begin_attempt(&go, place, strategy, name_measure(place)))
        return;
    go.line.queries = (double)place->route->queries.count;
    row as_size = go.line;
    set_text(as_size.suite, "sizes");
    const row *known = find_row(&place->run->rows, &as_size, strategy->name);
    if (known && !same_text(go.line.suite, known->suite)) {
        as_size = *known;
        set_text(as_size.suite, "%s", go.line.suite);
        go.line = as_size;
        go.line.over_best = NAN;
    } else if (!is_bound_to_be_over_limit(place->run, &go.line) && prepare_attempt(&go, strategy)) {
        time_paths(&go, &place->route->queries, FIRST_STEPPED);
    }
    record_row(place->run, &go.line);
}

static void time_strategies(track *place) {
    const gw_strategy_info *strategy;
    for (size_t at = 0; (strategy = next_strategy(place->run, NULL, &at));)
        time_strategy(place, strategy);
    run_peer(place, &heap_astar_peer, name_measure(place));
}

static int visit_sized_maps(bench *run, void (*work)(track *place)) {
    if (run->sized_maps.count == 0) {
        run->sized_maps = list_maps(run->asked, &sized_maps);
        TRY(load_courses(&run->sized_maps, run->asked, AS_PLANNED, run->info.threads));
    }
    return visit_tracks(run, run->sized_maps.items, run->sized_maps.count, work);
}

int run_sizes(bench *run) {
    return visit_sized_maps(run, time_strategies);
}

#ifdef BENCH_LIBTCOD
static bool is_a_default(const gw_strategy_info *strategy) {
    return same_text(strategy->name, BASELINE) || same_text(strategy->name, AUTOMATIC);
}

// Our own rows are those of the sizes suite, if it has run.
static void time_peers(track *place) {
    const gw_strategy_info *strategy;
    for (size_t at = 0; (strategy = next_strategy(place->run, is_a_default, &at));)
        time_strategy(place, strategy);
    run_peer(place, &libtcod_peer, name_measure(place));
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
