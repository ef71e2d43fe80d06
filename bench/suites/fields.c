// Fields: every cell's way to the map's goal. The copy from the device is timed apart.
#include "bench/suites/fields.h"

#include "bench/track.h"
#include "common/progress.h"

#include <math.h>
#include <stdlib.h>

static const usual_maps field_maps = {{"scatter", "terrain"}, {128, 512, 2048}};

typedef struct field_calls {
    attempt go;
    const uint64_t *units; // The reference's field.
    gw_field *field;
    samples search_times, copy_times;
} field_calls;

static double try_field(void *context, row *line, bool first) {
    field_calls *calls = context;
    const double start = now_ms();
    const gw_status status = gw_build_field(calls->go.place->map, &calls->go.query, &calls->field);
    const double ms = now_ms() - start;
    if (!succeeded(line, status))
        return ms;
    const gw_report *report = calls->field->report;
    note_report(line, report);
    if (first) {
        const judge court = make_judge(&calls->go, &calls->go.place->route->queries);
        judge_field(&court, calls->field, calls->units);
    } else {
        add_sample(&calls->search_times, ms - report->copy_ms);
        add_sample(&calls->copy_times, report->copy_ms);
    }
    return ms;
}

static void time_field(track *place, const gw_strategy_info *strategy, const uint64_t *units) {
    field_calls calls = {.units = units};
    row *line = &calls.go.line;
    if (!strategy->builds_fields) {
        if (place->run->asked->strategies.count > 0)
            say_skipped(place->run, strategy->name, "it builds no fields");
        return;
    }
    if (!begin_attempt(&calls.go, place, strategy, "field"))
        return;
    calls.go.query.goal = place->route->queries.pairs[0].goal;
    line->queries = 1;
    // An index would not help, so nothing is prepared.
    if (!is_bound_to_be_over_limit(place->run, line))
        time_trials(place->run, line, HUGE_VAL, try_field, &calls);
    line->device_ms = percentile(&calls.search_times, 0.5);
    line->copy_ms = percentile(&calls.copy_times, 0.5);
    record_row(place->run, line);
    free(calls.search_times.ms);
    free(calls.copy_times.ms);
    gw_field_free(calls.field);
}

static void visit_map(track *place) {
    const course *route = place->route;
    uint64_t *units = reference_flood(&route->reference, &route->queries.pairs[0].goal, 1, true);
    const gw_strategy_info *strategy;
    for (size_t at = 0; (strategy = next_strategy(place->run, is_tuned, &at));)
        time_field(place, strategy, units);
    free(units);
}

int run_fields(bench *run) {
    return visit_maps(run, list_maps(run->asked, &field_maps), OWN_ENDS_UNSOLVED, visit_map);
}
