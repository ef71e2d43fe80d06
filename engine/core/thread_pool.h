// An engine's threads. They run jobs by priority, and when there are none they help with loops.
//
// A pool may have no threads. Its loops then run on their callers, and its jobs run in slices, on
// whichever thread is lent to it.
#ifndef GWI_CORE_THREAD_POOL_H
#define GWI_CORE_THREAD_POOL_H

#include "memory.h"

enum { GWI_MOST_THREADS = 1024 };

typedef struct gwi_thread_pool gwi_thread_pool;

// The owner of a job puts this first in its own struct.
typedef struct gwi_pool_job {
    // Returns whether the job has ended. On the pool's own threads the deadline is 0, and it must
    // end. On a lent one it should stop at about that time, and will be called again.
    bool (*run)(struct gwi_pool_job *job, double deadline);
    gw_priority priority;
    struct gwi_pool_job *previous, *next; // Null unless it is queued.
} gwi_pool_job;

gw_status gwi_pool_start(gwi_allocator *allocator, size_t count, gwi_thread_pool **result);

// Runs the jobs that are queued, and ends the threads. Loops then run on their callers alone.
void gwi_pool_stop(gwi_thread_pool *pool);
void gwi_pool_free(gwi_thread_pool *pool);

// In a forked child, a pool starts new threads when it needs them. But if the parent's were at
// work, whatever they had locked stays locked.
typedef enum gwi_pool_origin { GWI_MADE_HERE, GWI_FORKED_IDLE, GWI_FORKED_BUSY } gwi_pool_origin;
gwi_pool_origin gwi_origin_of_pool(const gwi_thread_pool *pool); // Takes null.

// False once the threads have been stopped.
bool gwi_pool_queue(gwi_thread_pool *pool, gwi_pool_job *job);

// Lends this thread to a pool that has none, for one slice of its first job. False if no job waits.
bool gwi_pool_lend(gwi_thread_pool *pool, double deadline);

// Takes a job out of the queue. False if it is running or has ended.
bool gwi_pool_withdraw(gwi_thread_pool *pool, gwi_pool_job *job);

// If this thread is running a job and holds no lock, it runs any waiting jobs of a higher priority
// before it goes on. Those could not be left to wait for a lock that the same thread holds.
void gwi_pool_make_way(gwi_thread_pool *pool);

// From now on, this thread runs its loops alone and leaves the other processors to the program.
void gwi_pool_work_alone(void);

// Hints, which may be out of date at once. The first says how many threads would help with a loop
// now, and the second whether a helper should leave its loop for a job.
size_t gwi_pool_idle_helpers(gwi_thread_pool *pool);
bool gwi_pool_has_jobs(gwi_thread_pool *pool);

// Keeps idle threads awake for a millisecond, since waking them takes longer than a short loop
// does.
void gwi_pool_stand_by(gwi_thread_pool *pool);

// Calls `work` for each item, on the caller's thread and any idle ones. `worker` is less than the
// count of threads, and no two threads have the same one at once. The loop stops at the first
// failure, and returns it with its message.
typedef gw_status (*gwi_work)(void *context, size_t item, size_t worker);
gw_status gwi_pool_loop(gwi_thread_pool *pool, size_t items, gwi_work work, void *context);

#endif
