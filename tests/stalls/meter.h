// An engine of one thread whose work is counted, and whose threads can be held at a chosen point.
//
// The library counts the cells that each thread passes over. The linker's --wrap makes each
// thread's clock follow that count, so that budgets and choices are the same on every machine. It
// also tells the meter whenever a job looks up from its work, or ends.
#ifndef STALLS_METER_H
#define STALLS_METER_H

#include "harness.h"

#include <stdatomic.h>

enum { CELLS_PER_MS = 655360, MOST_JOBS_NOTED = 16 };

typedef struct meter_readings {
    gw_engine *engine;
    test_board board;
    atomic_size_t bytes;                   // Held now.
    atomic_size_t largest_freed_by_caller; // Of the blocks that the test's own thread has freed.
    atomic_int graphs, tables;             // The builds that the log has told of.

    // Of the jobs' thread. A stretch is the work between one look at the queue and the next.
    _Atomic uint64_t job_work, longest_stretch;
    int32_t ended[MOST_JOBS_NOTED]; // The x of the start of each job that has ended, in order.
    size_t ended_count;
} meter_readings;

extern meter_readings meter;

// Threads that share a search wait for each other by the clock, and waiting counts no work.
extern atomic_bool uses_real_clock;

// Makes the engine and the board. An index budget of 0 is the default.
void start_meter(const char *source, size_t index_budget);
void stop_meter(void);

// The work of this thread since it last asked.
uint64_t work_done(void);

// The work of one gw_find_path(), which must have that outcome.
uint64_t path_work(const gw_query *query, gw_outcome outcome);

// These hold one of the engine's threads: at a job's first look up after that much more work, or at
// the next allocation.
void hold_jobs_after(uint64_t work);
void hold_next_allocation(void);
void await_hold(void);
void let_go(void);

// Waits until the background thread has done all that it was given.
void await_background(void);

#endif
