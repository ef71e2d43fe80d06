// What an engine owns, and lends to every other part of the library. engine/engine.c makes one.
#ifndef GWI_CORE_ENGINE_STATE_H
#define GWI_CORE_ENGINE_STATE_H

#include "engine/platform/atomics.h"
#include "engine/platform/threads.h"
#include "pace.h"

// A host workspace that the engine keeps between searches. Put this first in its struct. The
// `destroy` function names its kind.
typedef struct gwi_workspace {
    void (*destroy)(struct gwi_workspace *workspace);
    struct gwi_workspace *next;
} gwi_workspace;

struct gw_engine {
    atomic_size_t references;           // Its maker's, and one for each snapshot and layer.
    void (*destroy)(gw_engine *engine); // Called when the last of those is released.
    gw_engine_options options;          // With the defaults filled in.
    gwi_allocator *allocator;
    gwi_thread_pool *pool;
    bool threadless; // Its pools have no threads. `options.threads` is then 1, for the caller's.
    gwi_cancel_flag closing;
    struct gwi_device *device;         // Null without a GPU.
    struct gwi_contention *contention; // Null unless the GPU's load is being watched.
    char no_gpu_reason[256];
    // The first serves any query, and the last is "auto".
    const struct gwi_strategy *const *built_in;
    size_t built_in_count;

    // The rule of the latest search, for which a new map is made ready.
    _Atomic gw_moves last_moves;
    _Atomic uint32_t last_step_flags; // Its flags for rules.
    atomic_bool building_in_background;
    _Atomic double background_credit; // With no threads: the milliseconds that it is owed.
    _Atomic uint64_t lasting_indexes; // Counts the builds of indexes that survive edits.

    gwi_mutex lock; // Guards what follows.
    gwi_workspace *workspaces;
    gwi_thread_pool
        *background; // One thread for building and freeing indexes. Null until it is needed.
    struct gwi_strategy **plugins;
    size_t plugin_count;
};

gw_engine *gwi_engine_retain(gw_engine *engine);
void gwi_engine_release(gw_engine *engine);

// Fails in a forked child that cannot use this engine of its parent's.
gw_status gwi_check_not_forked(const gw_engine *engine);

// Null for a null engine, which the allocators take to mean malloc.
gwi_allocator *gwi_engine_allocator(gw_engine *engine);

void gwi_log(const gw_engine *engine, gw_log_level level, const char *format, ...) GWI_PRINTF(3, 4);

// gwi_pool_loop() on the engine's threads.
gw_status gwi_parallel(gw_engine *engine, size_t items, gwi_work work, void *context);

// Waking the threads takes about as long as a simple pass over this many cells does.
enum { GWI_CELLS_WORTH_SHARING = 1 << 17 };

// As gwi_parallel(), but on the caller's thread alone unless the loop is `worth_sharing`.
gw_status gwi_parallel_if(gw_engine *engine, bool worth_sharing, size_t items, gwi_work work,
                          void *context);

// As memcpy(), on idle threads too if the copy is large.
void gwi_parallel_copy(gw_engine *engine, void *to, const void *from, size_t bytes);

// False if the background thread cannot be started, or the engine has been destroyed.
bool gwi_queue_in_background(gw_engine *engine, gwi_pool_job *job);

// How long a job works at a time on a lent thread.
#define GWI_LENT_MS 0.5

// Says that the caller has just worked for this long. An engine with no threads then works as long
// on its background job, if it has one, though never for less than GWI_LENT_MS at a time.
void gwi_share_time_with_background(gw_engine *engine, double ms);

// As gwi_free(). A block that is too large for the allocator to keep takes milliseconds to give
// back to the system, so that is left to the background thread.
void gwi_free_without_waiting(gw_engine *engine, void *block);

// An idle workspace of that kind, or null. It may last have served another map.
gwi_workspace *gwi_workspace_take(gw_engine *engine, void (*destroy)(gwi_workspace *workspace));
// For a kind that is a single block: an idle one with that many bytes, or a new one, or null.
void *gwi_workspace_of_size(gw_engine *engine, void (*destroy)(gwi_workspace *workspace),
                            size_t bytes);
void gwi_workspace_keep(gw_engine *engine, gwi_workspace *workspace);
void gwi_workspace_drop_idle(gw_engine *engine);

#endif
