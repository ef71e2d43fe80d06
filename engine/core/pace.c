#include "pace.h"

#include "engine/platform/clock.h"
#include "status.h"

// A thread that yields may lose a whole turn of the system's. If it did so at every poll, it would
// hardly run at all on a processor that it shares.
static void yield_now_and_then(void) {
    static const double TURN_MS = 1;
    static GWI_THREAD_LOCAL double last_poll, turn_began;
    const double now = gwi_now_ms();
    if (now - last_poll > TURN_MS)
        turn_began = now;
    last_poll = now;
    if (now - turn_began < TURN_MS)
        return;
    gwi_thread_yield();
    last_poll = turn_began = gwi_now_ms();
}

gw_status gwi_pace_poll(const gwi_pace *pace) {
    if (!pace)
        return GW_OK;
    if (pace->pool)
        gwi_pool_make_way(pace->pool);
    if (pace->in_background)
        yield_now_and_then();
    for (const gwi_cancel_flag *flag = pace->cancel; flag; flag = flag->parent)
        if (atomic_load(&flag->raised) ||
            (flag->callers && gwi_load_relaxed((const volatile atomic_bool *)flag->callers)))
            return gwi_fail(GW_CANCELLED, "the job was cancelled");
    return GW_OK;
}

gw_status gwi_pace_check(const gwi_pace *pace) {
    GWI_TRY(gwi_pace_poll(pace));
    return pace && pace->deadline > 0 && gwi_now_ms() >= pace->deadline ? GWI_PAUSED : GW_OK;
}

bool gwi_pace_lock(const gwi_pace *pace, gwi_mutex *lock) {
    if (!pace || (!pace->cancel && pace->deadline == 0)) {
        gwi_lock(lock);
        return true;
    }
    if (gwi_try_lock(lock))
        return true;
    gwi_thread_yield();
    return false;
}

// A loop that was paused is finished on one thread, even if it no longer has a deadline.
gw_status gwi_pace_loop(const gwi_pace *pace, gwi_thread_pool *pool, size_t items, size_t *next,
                        gwi_work work, void *context) {
    if (pace->deadline == 0 && *next == 0) {
        *next = items;
        return gwi_pool_loop(pool, items, work, context);
    }
    while (*next < items) {
        GWI_TRY(work(context, (*next)++, 0));
        GWI_TRY(gwi_pace_check(pace));
    }
    return GW_OK;
}

// A caller with a deadline cannot wait for other threads, which the system may have set aside.
size_t gwi_slice_cells(const gwi_pace *pace, gwi_thread_pool *pool) {
    if (pace && pace->deadline > 0)
        return GWI_SLICE_CELLS / 2;
    return (size_t)(pace && pace->cancel ? 4 : 16) * GWI_SLICE_CELLS *
           (gwi_pool_idle_helpers(pool) + 1);
}

void gwi_note_progress(const gwi_pace *pace, double share) {
    if (!pace || !pace->progress)
        return;
    const float now =
        pace->progress_from + (float)share * (pace->progress_to - pace->progress_from);
    if (now > gwi_load_relaxed(pace->progress))
        gwi_store_relaxed(pace->progress, now);
}
