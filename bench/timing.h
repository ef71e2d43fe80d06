// How a row gets its numbers: the work is first run once and verified, and only then timed.
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include "bench/bench.h"

typedef struct samples {
    double *ms;
    size_t count;
    double total_ms;
} samples;

void add_sample(samples *times, double ms);

// From rank 0 for the lowest sample to 1 for the highest, interpolated. NaN if there are none.
double percentile(samples *times, double rank);

// Puts the samples' figures in the row, and frees them.
void summarise(samples *times, row *line);

// Does the row's work once, and returns the milliseconds that it took. The first time it checks the
// answers in full. It sets the row's status if anything is amiss.
typedef double trial(void *context, row *line, bool first);

// Runs the first trial and then, while all is well, the timed ones. If the first took more than
// `once_ms`, warming up was a small part of it, so it is used as the only sample.
void time_trials(const bench *run, row *line, double once_ms, trial *work, void *context);

// Turns the times of a whole run into those of one query.
void divide_by_queries(row *line);

void set_over_limit(row *line);

// Marks the row as over the limit, with no run, if a smaller map of its kind shows that it is.
bool is_bound_to_be_over_limit(const bench *run, row *line);

// Copies the report's counters, and the name of the strategy that answered, into the row.
void note_report(row *line, const gw_report *report);

#endif
