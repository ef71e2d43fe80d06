#include "engine_state.h"

#include "engine/platform/clock.h"
#include "status.h"

#include <stdarg.h>

gw_engine *gwi_engine_retain(gw_engine *engine) {
    atomic_fetch_add(&engine->references, 1);
    return engine;
}

void gwi_engine_release(gw_engine *engine) {
    if (atomic_fetch_sub(&engine->references, 1) == 1)
        engine->destroy(engine);
}

gw_status gwi_check_not_forked(const gw_engine *engine) {
    const gwi_pool_origin origin = gwi_origin_of_pool(engine->pool);
    if (origin == GWI_MADE_HERE || (origin == GWI_FORKED_IDLE && !engine->device &&
                                    gwi_origin_of_pool(engine->background) != GWI_FORKED_BUSY))
        return GW_OK;
    return gwi_fail(GW_UNSUPPORTED,
                    "this process was forked while the engine %s: make a new engine on the CPU",
                    engine->device ? "had a GPU" : "was at work on other threads");
}

gwi_allocator *gwi_engine_allocator(gw_engine *engine) {
    return engine ? engine->allocator : NULL;
}

void gwi_log(const gw_engine *engine, gw_log_level level, const char *format, ...) {
    if (!engine->options.log)
        return;
    char message[GWI_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    engine->options.log(level, message, engine->options.context);
}

gw_status gwi_parallel(gw_engine *engine, size_t items, gwi_work work, void *context) {
    return gwi_pool_loop(engine->pool, items, work, context);
}

gw_status gwi_parallel_if(gw_engine *engine, bool worth_sharing, size_t items, gwi_work work,
                          void *context) {
    if (worth_sharing)
        return gwi_parallel(engine, items, work, context);
    for (size_t item = 0; item < items; item++)
        GWI_TRY(work(context, item, 0));
    return GW_OK;
}

enum { BYTES_PER_SHARE = 1 << 17, LEAST_SHARED_BYTES = 1 << 20 };

typedef struct shared_copy {
    char *to;
    const char *from;
    size_t bytes;
} shared_copy;

static gw_status copy_share(void *context, size_t share, size_t worker) {
    (void)worker;
    const shared_copy *copy = context;
    const size_t first = share * BYTES_PER_SHARE;
    memcpy(copy->to + first, copy->from + first, GWI_MIN(copy->bytes - first, BYTES_PER_SHARE));
    return GW_OK;
}

void gwi_parallel_copy(gw_engine *engine, void *to, const void *from, size_t bytes) {
    if (bytes >= LEAST_SHARED_BYTES)
        gwi_pool_stand_by(engine->pool);
    (void)gwi_parallel_if(engine, bytes >= LEAST_SHARED_BYTES,
                          (bytes + BYTES_PER_SHARE - 1) / BYTES_PER_SHARE, copy_share,
                          &(shared_copy){to, from, bytes});
}

gwi_workspace *gwi_workspace_take(gw_engine *engine, void (*destroy)(gwi_workspace *workspace)) {
    gwi_lock(&engine->lock);
    gwi_workspace **link = &engine->workspaces;
    while (*link && (*link)->destroy != destroy)
        link = &(*link)->next;
    gwi_workspace *workspace = *link;
    if (workspace)
        *link = workspace->next;
    gwi_unlock(&engine->lock);
    return workspace;
}

void *gwi_workspace_of_size(gw_engine *engine, void (*destroy)(gwi_workspace *workspace),
                            size_t bytes) {
    void *block = gwi_workspace_take(engine, destroy);
    if (gwi_block_bytes(block) >= bytes)
        return block;
    gwi_free(block);
    return gwi_alloc(engine->allocator, 1, bytes);
}

void gwi_workspace_keep(gw_engine *engine, gwi_workspace *workspace) {
    gwi_lock(&engine->lock);
    workspace->next = engine->workspaces;
    engine->workspaces = workspace;
    gwi_unlock(&engine->lock);
}

void gwi_workspace_drop_idle(gw_engine *engine) {
    gwi_lock(&engine->lock);
    gwi_workspace *idle = engine->workspaces;
    engine->workspaces = NULL;
    gwi_unlock(&engine->lock);
    while (idle) {
        gwi_workspace *next = idle->next;
        idle->destroy(idle);
        idle = next;
    }
}

// ---- The background thread

// Null if the thread cannot be started, or the engine has been destroyed.
static gwi_thread_pool *background_thread(gw_engine *engine) {
    gwi_lock(&engine->lock);
    if (!engine->background && !atomic_load(&engine->closing.raised) &&
        gwi_pool_start(engine->allocator, !engine->threadless, &engine->background) != GW_OK) {
        gwi_pool_free(engine->background);
        engine->background = NULL;
    }
    gwi_thread_pool *pool = engine->background;
    gwi_unlock(&engine->lock);
    return pool;
}

bool gwi_queue_in_background(gw_engine *engine, gwi_pool_job *job) {
    gwi_thread_pool *pool = background_thread(engine);
    return pool && gwi_pool_queue(pool, job);
}

// A slice may overrun its deadline, and the queries that follow make up for that.
void gwi_share_time_with_background(gw_engine *engine, double ms) {
    if (!engine->threadless || !atomic_load(&engine->building_in_background) || gwi_holds_a_lock())
        return;
    double credit = gwi_load_relaxed(&engine->background_credit) + ms;
    gwi_thread_pool *pool = credit >= GWI_LENT_MS ? background_thread(engine) : NULL;
    if (pool) {
        const double began = gwi_now_ms();
        (void)gwi_pool_lend(pool, began + credit);
        credit = GWI_MIN(credit - (gwi_now_ms() - began), 0);
    }
    gwi_store_relaxed(&engine->background_credit, credit);
}

static bool free_block(gwi_pool_job *block, double deadline) {
    (void)deadline;
    gwi_free(block);
    return true;
}

// The block itself serves as the job, so this cannot run out of memory.
void gwi_free_without_waiting(gw_engine *engine, void *block) {
    if (gwi_block_bytes(block) > GWI_LARGEST_KEPT_BLOCK && !engine->threadless) {
        *(gwi_pool_job *)block = (gwi_pool_job){.run = free_block};
        if (gwi_queue_in_background(engine, block))
            return;
    }
    gwi_free(block);
}
