// How long work is cancelled, makes way for urgent jobs, and keeps to a caller's budget.
//
// Long work goes in slices, and calls one of these functions between them. Work that may be paused
// keeps its place in some lasting state. It returns GWI_PAUSED, which GWI_TRY passes up like a
// failure, and goes on when it is called again. Each call must do at least one slice.
#ifndef GWI_CORE_PACE_H
#define GWI_CORE_PACE_H

#include "base.h"
#include "engine/platform/atomics.h"
#include "engine/platform/threads.h"
#include "thread_pool.h"

#define GWI_PAUSED ((gw_status)15) // It never reaches the caller.

// A simple pass over this many cells takes a tenth of a millisecond or so.
enum { GWI_SLICE_CELLS = 1 << 16 };

// A flag counts as raised if it is, or if any of its parents is.
typedef struct gwi_cancel_flag {
    atomic_bool raised;
    const struct gwi_cancel_flag *parent;
    const volatile bool *callers; // Null, or a flag of the caller's that raises it too.
} gwi_cancel_flag;

// A null pace, or one of zeros, never interrupts.
typedef struct gwi_pace {
    const gwi_cancel_flag *cancel;
    gwi_thread_pool *pool; // Whose more urgent jobs the work makes way for.
    bool in_background;    // The work gives its processor to any thread that wants it.
    double deadline;       // By gwi_now_ms(), or 0.
    // How much of a job is done, from 0 to 1, and the part of that range which this work covers.
    _Atomic float *progress;
    float progress_from, progress_to;
} gwi_pace;

// GW_CANCELLED, or else GW_OK after making way. For work that cannot be paused.
gw_status gwi_pace_poll(const gwi_pace *pace);

// The same, or GWI_PAUSED if the deadline has passed.
gw_status gwi_pace_check(const gwi_pace *pace);

// Takes the lock of some work that threads share, for one slice. Work that can be interrupted does
// not wait for it, and gets false.
bool gwi_pace_lock(const gwi_pace *pace, gwi_mutex *lock);

// As gwi_pool_loop(), from the item `*next` on. With a deadline it may be paused between items.
gw_status gwi_pace_loop(const gwi_pace *pace, gwi_thread_pool *pool, size_t items, size_t *next,
                        gwi_work work, void *context);

// How many cells a slice should have, which is more if idle threads will share it.
size_t gwi_slice_cells(const gwi_pace *pace, gwi_thread_pool *pool);

// Reports that this share of the work is done.
void gwi_note_progress(const gwi_pace *pace, double share);

#endif
