// What an engine offers the rest of the library.
#ifndef GWI_ENGINE_H
#define GWI_ENGINE_H

#include "strategy.h"

GWI_BEGIN_C

// The options in force, with the defaults filled in.
const gw_engine_options *gwi_engine_options(const gw_engine *engine);
gwi_device *gwi_engine_device(const gw_engine *engine); // Null without a GPU.
size_t gwi_engine_threads(const gw_engine *engine);

void gwi_log(const gw_engine *engine, gw_log_level level, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Calls `work` for each item, on the caller's thread and any idle ones. `worker` is under
// gwi_engine_threads(). Stops at the first failure, and returns it with its message.
typedef gw_status (*gwi_work)(void *context, size_t item, size_t worker);
gw_status gwi_parallel(gw_engine *engine, size_t items, gwi_work work, void *context);

// A host workspace that the engine keeps between searches. Put this first in its struct. The
// `destroy` function names its kind.
typedef struct gwi_workspace {
    void (*destroy)(struct gwi_workspace *workspace);
    struct gwi_workspace *next;
} gwi_workspace;

// An idle workspace of that kind, or null. It may last have served another map.
gwi_workspace *gwi_workspace_take(gw_engine *engine, void (*destroy)(gwi_workspace *workspace));
void gwi_workspace_keep(gw_engine *engine, gwi_workspace *workspace);

// Lists one more strategy. On success the engine owns it: a block from gwi_alloc() that starts
// with the gwi_strategy, and holds its strings and its variant.
gw_status gwi_engine_add_strategy(gw_engine *engine, gwi_strategy *strategy);

GWI_END_C

#endif
