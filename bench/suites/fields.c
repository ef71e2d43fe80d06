// Fields: every cell's cost and direction to the map's goal. The copy from the device is timed
// separately.
#include "bench/suites/fields.h"

#include "bench/measurement.h"

#include <stdlib.h>

static const usual_maps field_maps = {{"scatter", "terrain"}, {128, 512, 2048}};

static void time_strategy(engine_map *target, const gw_strategy_info *strategy,
                          const uint64_t *units) {
    if (!strategy->builds_fields) {
        if (target->run->asked->strategies.count > 0)
            say_skipped(target->run, strategy->name, "it builds no fields");
        return;
    }
    measurement current;
    if (!begin_measurement(&current, target, strategy, "field"))
        return;
    current.line.queries = 1;
    // An index would not help, so nothing is prepared.
    if (!is_bound_to_be_over_limit(target->run, &current.line))
        time_field(&current, units);
    record_row(target->run, &current.line);
}

static void visit_map(engine_map *target) {
    const test_map *input = target->input;
    uint64_t *units = reference_flood(&input->reference, &input->queries.pairs[0].goal, 1, true);
    const gw_strategy_info *strategy;
    for (size_t at = 0; (strategy = next_strategy(target->run, is_tuned, &at));)
        time_strategy(target, strategy, units);
    free(units);
}

int run_fields(bench *run) {
    return visit_maps(run, list_maps(run->asked, &field_maps), OWN_ENDS_UNSOLVED, visit_map);
}
