// Fields: every cell's cost and direction to the map's goal. The copy from the device is timed
// separately.
#include "bench/suites/fields.h"

#include "bench/measurement.h"
#include "common/progress.h"

#include <math.h>
#include <stdlib.h>

static const usual_maps field_maps = {{"scatter", "terrain"}, {128, 512, 2048}};

typedef struct field_calls {
    measurement current;
    const uint64_t *units; // The reference's field.
    gw_field *field;
    samples search_times, copy_times;
} field_calls;

static double try_field(void *context, row *line, bool first) {
    field_calls *calls = context;
    const double start = now_ms();
    const gw_status status =
        gw_build_field(calls->current.target->map, &calls->current.query, &calls->field);
    const double ms = now_ms() - start;
    if (!succeeded(line, status))
        return ms;
    const gw_report *report = calls->field->report;
    note_report(line, report);
    if (first) {
        const verifier checker =
            make_verifier(&calls->current, &calls->current.target->input->queries);
        verify_field(&checker, calls->field, calls->units);
    } else {
        add_sample(&calls->search_times, ms - report->copy_ms);
        add_sample(&calls->copy_times, report->copy_ms);
    }
    return ms;
}

static void time_field(engine_map *target, const gw_strategy_info *strategy,
                       const uint64_t *units) {
    field_calls calls = {.units = units};
    row *line = &calls.current.line;
    if (!strategy->builds_fields) {
        if (target->run->asked->strategies.count > 0)
            say_skipped(target->run, strategy->name, "it builds no fields");
        return;
    }
    if (!begin_measurement(&calls.current, target, strategy, "field"))
        return;
    calls.current.query.goal = target->input->queries.pairs[0].goal;
    line->queries = 1;
    // An index would not help, so nothing is prepared.
    if (!is_bound_to_be_over_limit(target->run, line))
        time_trials(target->run, line, HUGE_VAL, try_field, &calls);
    line->device_ms = percentile(&calls.search_times, 0.5);
    line->copy_ms = percentile(&calls.copy_times, 0.5);
    record_row(target->run, line);
    free(calls.search_times.ms);
    free(calls.copy_times.ms);
    gw_field_free(calls.field);
}

static void visit_map(engine_map *target) {
    const test_map *input = target->input;
    uint64_t *units = reference_flood(&input->reference, &input->queries.pairs[0].goal, 1, true);
    const gw_strategy_info *strategy;
    for (size_t at = 0; (strategy = next_strategy(target->run, is_tuned, &at));)
        time_field(target, strategy, units);
    free(units);
}

int run_fields(bench *run) {
    return visit_maps(run, list_maps(run->asked, &field_maps), OWN_ENDS_UNSOLVED, visit_map);
}
