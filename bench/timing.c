#include "bench/timing.h"

#include "bench/memory.h"
#include "engine/platform/clock.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

// Unless --runs says otherwise, a row is run until it has used its time, and at least a few times
// unless it is slow.
enum { FEW_RUNS = 3, MANY_RUNS = 101, USUAL_MS = 40, SLOW_MS = 250 };

// Runs with pauses between them go on for this long, the pauses included.
static const double PAUSED_MS = 600;

void add_sample(samples *times, double ms) {
    times->ms = grow_array(times->ms, times->count, sizeof ms);
    times->ms[times->count++] = ms;
    times->total_ms += ms;
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double percentile(samples *times, double rank) {
    assert(rank >= 0 && rank <= 1);
    if (times->count == 0)
        return NAN;
    qsort(times->ms, times->count, sizeof *times->ms, compare_times);
    const double place = rank * (double)(times->count - 1);
    const double below = times->ms[(size_t)floor(place)];
    return below + (place - floor(place)) * (times->ms[(size_t)ceil(place)] - below);
}

void summarise(samples *times, row *line) {
    line->runs = (double)times->count;
    line->median_ms = percentile(times, 0.5);
    if (times->count > 1)
        line->spread =
            (percentile(times, 0.75) - percentile(times, 0.25)) / 2 / fabs(line->median_ms);
    line->lowest_ms = percentile(times, 0);
    line->highest_ms = percentile(times, 1);
    line->p99_ms = percentile(times, 0.99);
    free(times->ms);
    *times = (samples){0};
}

static bool wants_more(const bench *run, const samples *times) {
    if (run->asked->runs)
        return times->count < run->asked->runs;
    if (run->pause_ms > 0)
        return times->count < FEW_RUNS ||
               times->total_ms + (double)times->count * run->pause_ms < PAUSED_MS;
    return times->count < MANY_RUNS &&
           times->total_ms < (times->count < FEW_RUNS ? SLOW_MS : USUAL_MS);
}

void time_trials(const bench *run, row *line, double once_ms, trial *work, void *context) {
    line->mismatches = 0;
    const double first_ms = work(context, line, true);
    if (!is_ok(line))
        return;
    line->first_ms = first_ms;
    samples times = {0};
    if (first_ms > once_ms && !run->asked->runs)
        add_sample(&times, first_ms);
    else
        while (is_ok(line) && wants_more(run, &times)) {
            if (run->pause_ms > 0)
                gwi_sleep_ms(run->pause_ms);
            add_sample(&times, work(context, line, false));
        }
    summarise(&times, line);
}

void divide_by_queries(row *line) {
    double *times[] = {&line->median_ms, &line->lowest_ms, &line->highest_ms, &line->p99_ms,
                       &line->first_ms};
    for (size_t i = 0; i < COUNT_OF(times); i++)
        *times[i] /= line->queries;
}

void set_over_limit(row *line) {
    if (is_ok(line))
        set_text(line->status, ROW_OVER_LIMIT);
}

bool is_bound_to_be_over_limit(const bench *run, row *line) {
    const row *end = run->rows.items + run->rows.count;
    for (const row *other = run->rows.items; other < end; other++) {
        if (!same_series(other, line) || !same_text(other->strategy, line->strategy) ||
            !(other->size < line->size))
            continue;
        // Time grows at least as fast as the side.
        if (same_text(other->status, ROW_OVER_LIMIT) ||
            other->median_ms * other->queries * line->size / other->size > run->asked->limit_ms) {
            set_over_limit(line);
            set_text(line->note, "not run, going by size %.0f", other->size);
            return true;
        }
    }
    return false;
}

void note_report(row *line, const gw_report *report) {
    set_text(line->answered_by, "%s", report->strategy);
    line->expanded = (double)report->expanded;
    line->steps = (double)report->steps;
    line->launches = (double)report->launches;
    line->device_bytes = (double)report->device_bytes;
    if (report->fallback && is_ok(line))
        set_text(line->note, "fell back to the CPU: %s", report->fallback);
}
