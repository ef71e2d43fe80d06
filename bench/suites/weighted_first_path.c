#include "bench/suites/weighted_first_path.h"

#include "bench/measurement.h"
#include "bench/parallel.h"

#include <math.h>

enum { RULES = GW_MOVES_FOUR + 1 };

typedef struct ruled_maps {
    int32_t agent_size;
    // Copies of one test map that share its grid, each with its own reference and right answer.
    test_map inputs[RULES];
} ruled_maps;

static void solve_under_rule(void *context, size_t rule) {
    ruled_maps *maps = context;
    test_map *input = &maps->inputs[rule];
    const gw_grid *grid = input->grid;
    input->reference = reference_map_make(grid->weights, grid->width, grid->height, (gw_moves)rule,
                                          maps->agent_size);
    input->queries = single_query(input->queries.pairs[0].start, input->queries.pairs[0].goal);
    solve_queries(&input->reference, &input->queries, 1, 1);
}

typedef struct new_map_calls {
    engine_map like;
    gw_query query;
} new_map_calls;

static double try_new_map(void *context, row *line, bool first) {
    const new_map_calls *calls = context;
    (void)first;
    return time_on_new_map(&calls->like, &calls->query, &calls->like.input->queries, line);
}

// Returns the median time, or NaN.
static double time_side(bench *run, test_map *input, const first_path_side *side,
                        double baseline_ms) {
    if (!side->strategy)
        return NAN;
    new_map_calls calls = {{.run = run, .engine = side->engine, .input = input},
                           run->asked->shared.query};
    calls.query.strategy = side->strategy->name;
    calls.query.moves = input->reference.moves;
    row_text measure;
    set_text(measure, "bytes to first path, %s, %s, cold map", gw_moves_name(calls.query.moves),
             side->place);
    row line = begin_row(run, input, measure, side->strategy->name);
    line.queries = 1;
    // The first run finds no memory kept for reuse, as on a new engine.
    gw_engine_trim(side->engine);
    time_trials(run, &line, HUGE_VAL, try_new_map, &calls);
    const double ms = is_ok(&line) ? line.median_ms : (double)NAN;
    line.speed_up = baseline_ms / ms;
    record_row(run, &line);
    return ms;
}

void time_first_paths(bench *run, test_map *input, const first_path_side *sides, size_t count) {
    ruled_maps maps = {.agent_size = run->asked->shared.query.agent_size};
    for (size_t rule = 0; rule < RULES; rule++)
        maps.inputs[rule] = *input;
    run_in_parallel(run->info.threads, RULES, solve_under_rule, &maps);
    for (test_map *ruled = maps.inputs; ruled < maps.inputs + RULES; ruled++) {
        const double baseline_ms = time_side(run, ruled, &sides[0], NAN);
        for (size_t i = 1; i < count; i++)
            time_side(run, ruled, &sides[i], baseline_ms);
        reference_map_free(&ruled->reference);
        free_queries(&ruled->queries);
    }
}
