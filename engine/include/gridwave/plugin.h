// Plugins: your own evaluation of neighbours, inside the wave search of the built-in strategies.
//
// For each wave the engine picks the cells to expand and calls the plugin, which queues kernels
// that do this, in any order and with any launches:
//
//     for each cell `from` in frontier, and each legal move from it to a cell `to`:
//         atomicMin(&costs[to], costs[from] + length * weight of (backward ? from : to))
//
// The engine builds the next frontier from the neighbours that gained, and in the end traces the
// path. Any other change to the costs gives wrong answers: `gridwave-bench --plugin` checks.
#ifndef GRIDWAVE_PLUGIN_H
#define GRIDWAVE_PLUGIN_H

#include "gridwave/gridwave.h"

#ifdef __cplusplus
extern "C" {
#endif

// The length of a step, in the integers that searches add.
#define GW_STRAIGHT_LENGTH 408
#define GW_DIAGONAL_LENGTH 577

// One wave. The struct lasts for the call, and its arrays, which are on the device, until the work
// queued on `stream` is done. Later releases only append fields: `size` says which are there.
typedef struct gw_wave {
    size_t size;
    void *stream;      // A cudaStream_t. Work on other streams must follow it, and rejoin it.
    int32_t gpu_index; // The stream's GPU, which is the current one during the call.
    int32_t width, height;
    int32_t pitch; // Cell (x, y) has the index y * pitch + x, in each array of cells.
    // The low byte is the weight. Bit 8 + d is set if the move in direction d is legal. Directions
    // run from 0 to 7, clockwise from north (y - 1). Legal moves never leave the map.
    const uint16_t *cells;
    // For each cell, a uint32_t or, if `wide`, a uint64_t. Adding a step to one never wraps. A
    // search whose costs outgrow 32 bits starts again with wide ones.
    void *costs;
    const uint32_t *frontier; // The indexes of the cells to expand, each once, in no fixed order.
    size_t frontier_count;    // At least 1.
    bool wide;
    bool backward; // The search runs against the way that units walk, as a field's does.
} gw_wave;

typedef struct gw_plugin {
    size_t size;
    const char *name;    // For gw_query's strategy: 1 to 63 letters, digits, '-' and '_'.
    const char *summary; // One line. May be null.
    // Called once a wave, on the thread that runs the search; several searches may call it at once,
    // unless the engine has a `max_multiprocessors`, under which they take turns.
    // It need not wait for its work, and must not call the library. Any status but GW_OK ends the
    // search, which fails with that status.
    gw_status (*evaluate)(const gw_wave *wave, void *context);
    void *context;
} gw_plugin;

static inline gw_plugin gw_default_plugin(void) {
    gw_plugin plugin;
    memset(&plugin, 0, sizeof plugin);
    plugin.size = sizeof plugin;
    return plugin;
}

// Lists the plugin as a strategy of this engine, under a name that is not yet taken. "auto" never
// picks it. The strings are copied; `evaluate` and `context` must last while searches use them.
// Without a GPU the plugin is listed all the same, and a query that names it gets GW_NO_DEVICE.
GW_API gw_status gw_engine_add_plugin(gw_engine *engine, const gw_plugin *plugin);

// A plugin in a shared object defines this function, and needs no link to the library, which does
// not define it. A program finds it by the name GW_PLUGIN_ENTRY, and adds what it returns.
#ifdef _WIN32
__declspec(dllexport) const gw_plugin *gw_describe_plugin(void);
#else
GW_API const gw_plugin *gw_describe_plugin(void);
#endif
typedef const gw_plugin *(*gw_plugin_entry)(void);
#define GW_PLUGIN_ENTRY "gw_describe_plugin"

#ifdef __cplusplus
}
#endif

#endif
