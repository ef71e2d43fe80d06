// What a strategy is asked, and how it answers. The engine deals with blocked ends, partial paths,
// smoothing and the like; a strategy only searches.
#ifndef GWI_SEARCH_STRATEGY_H
#define GWI_SEARCH_STRATEGY_H

#include "engine/core/geometry.h"
#include "engine/core/pace.h"
#include "engine/map/layer.h"

typedef struct gwi_strategy gwi_strategy;

// What all the searches of one request share. It outlives them.
typedef struct gwi_setup {
    gw_engine *engine;
    const gwi_strategy *strategy;
    gwi_layer *layer;
    uint64_t limit;      // The highest cost allowed, or GWI_NO_COST.
    uint64_t wave_delta; // 0: the strategy's choice.
    bool canonical;
    bool stepped; // Each call must be brief, so an index is built only in slices, if at all.
    gwi_pace pace;
} gwi_setup;

// GW_CANCELLED once the request has been cancelled. Check it between launches and between pairs.
gw_status gwi_check_cancelled(const gwi_setup *setup);

// One search. Its points are open cells, and outlive it.
typedef struct gwi_task {
    const gwi_setup *setup;
    const gw_point *sources; // Exactly one if there are targets.
    size_t source_count;
    const gw_point *targets; // With none, a flood: settle every cell within the limit.
    size_t target_count;
    bool backward;                // Only in a flood.
    gw_report *report;            // Add to its counters; set device_bytes.
    const uint64_t *source_costs; // In a flood: null, or what each source starts at.
} gwi_task;

// How much one call of `advance` may do. It may do less, but must make progress.
typedef struct gwi_budget {
    uint64_t steps; // UINT64_MAX for any number.
    double ms;      // Never more than the engine's bound on a launch.
} gwi_budget;

// Where a trace that was paused has got to. It starts as zeros.
typedef struct gwi_trace_state {
    bool begun, turning_round;
    gw_point at;
    int heading;
    size_t first, turned; // The index of its first waypoint, and how many it has put in order.
} gwi_trace_state;

typedef struct gwi_route {
    uint64_t cost; // GWI_NO_COST if no target is reached within the limit.
    size_t target; // The cheapest, then the first.
    // Appended: source, turns, both ends of each link, target. One point if the ends are the same.
    // Those that a jump leads to are marked with GWI_JUMP.
    gwi_points waypoints;
    gwi_trace_state trace;
} gwi_route;

// A window of a field, and where to put it. Null skips an array. A cell whose only optimal move is
// a link gets GW_NO_DIRECTION.
typedef struct gwi_field_window {
    gw_rect rect;
    size_t pitch;   // Of the arrays, which start at the window's top left.
    uint64_t limit; // Cells that cost more count as unreached.
    double base;    // Added to every cost.
    double *costs;
    float *float_costs;
    uint8_t *directions;
    bool on_device; // The arrays are, which only a GPU's strategy allows.
} gwi_field_window;

// Many searches. The strategy gives each pair its outcome, from GW_OUTSIDE_MAP on (never
// GW_PARTIAL), and its cost: with waypoints, as gwi_waypoints_cost() has it; without, the
// integer over the layer's unit; infinite if there is no path.
typedef struct gwi_batch_task {
    const gwi_setup *setup;
    const gw_pair *pairs;
    size_t count; // At least 1.
    uint8_t *outcomes;
    double *costs;
    size_t *offsets;       // count + 1 of them. Null if only costs are wanted.
    gwi_points *waypoints; // Empty on entry.
    gw_report *report;
    bool one_thread; // The batch would be over before other threads had started.
} gwi_batch_task;

// The size of some work, which is all that its price depends on.
typedef struct gwi_workload {
    gwi_layer *layer;
    size_t count;    // Searches.
    double distance; // Their mean octile distance in cells, cut short by any cost limit.
    bool flood;      // A field, with its copy to the host.
    bool waypoints;
    bool canonical;
    size_t targets; // Of a single search.
} gwi_workload;

// Prices in microseconds, from measurements. The engine corrects them by the times that it sees.
typedef struct gwi_price {
    double run;      // The work, with the index that it would use.
    double build;    // What it would first spend on that index: 0 if it is there.
    double prepared; // The work, after `prepare`.
    double prepare;  // What `prepare` would take: 0 if there is nothing left to build.
    bool unsuited;   // Another strategy is always quicker at such work, so it is not worth a try.
    bool lasting;    // What it would build survives edits.
} gwi_price;

// How a strategy searches.
typedef struct gwi_methods {
    const void *variant; // For strategies that share their functions.

    // Optional. Fails with GW_UNSUPPORTED, and the reason, if it cannot serve the setup.
    gw_status (*check)(const gwi_setup *setup);

    // If `begin` fails it leaves nothing. The task outlives the search.
    gw_status (*begin)(const gwi_task *task, void **search);
    gw_status (*advance)(void *search, gwi_budget budget, bool *done);
    // Fills width * height costs and marks, as in gw_search_view.
    gw_status (*inspect)(void *search, float *costs, uint8_t *marks);
    // After a search with targets. Without `waypoints`, the cost and the target are enough.
    // It may be paused.
    gw_status (*route)(void *search, bool waypoints, gwi_route *route);
    // After a flood, if info.builds_fields.
    gw_status (*field)(void *search, const gwi_field_window *window);
    // Likewise, and during one: the integer costs of some cells so far, or GWI_NO_COST.
    gw_status (*probe)(void *search, const gw_point *cells, size_t count, uint64_t *costs);
    // Optional, for a flood. The first lowers its limit. The second lists rectangles that cover all
    // the cells that it has reached.
    void (*lower_limit)(void *search, uint64_t limit);
    void (*reached)(void *search, gwi_rects *rects);
    void (*end)(void *search);

    // Optional. Without it the engine runs single searches, on its threads for a CPU strategy.
    gw_status (*batch)(const gwi_batch_task *task);
    // Optional. Settles what `check` cannot tell without building an index, and fails as it does.
    gw_status (*confirm)(const gwi_setup *setup);
    // Optional. Builds only the cheapest index that is missing. "auto" prefers it to `prepare`.
    gw_status (*improve)(const gwi_setup *setup);
    // Optional. Builds the best index that fits the budget, and gives its size.
    gw_status (*prepare)(const gwi_setup *setup, size_t *bytes);
} gwi_methods;

enum { GWI_MOST_BUILT_IN = 16 };

// An entry of the strategy table.
struct gwi_strategy {
    gw_strategy_info info;
    const gwi_methods
        *methods; // Null for "auto", and for a GPU's strategy in a build without CUDA.
    // Optional, and quick. "auto" considers only the strategies that have it.
    gwi_price (*price)(const gwi_strategy *strategy, const gwi_workload *workload);
    // Optional. Before a batch, builds the indexes that the batch repays, and may set `one_thread`.
    gw_status (*plan)(gwi_batch_task *task, const gwi_workload *workload);
    // Its index is the layer's landmarks, which survive edits and which other strategies share.
    bool uses_landmarks;
    // A new map runs an empty search, so that the first real one finds a workspace in the pool.
    bool warms_maps;
};

// The engine's strategies in order, with "auto" and the plugins; then null.
const gwi_strategy *gwi_strategy_at(gw_engine *engine, size_t index);

// Null for "auto".
gw_status gwi_find_strategy(gw_engine *engine, const char *name, const gwi_strategy **strategy);

// Lists one more. On success the engine owns it: a block from gwi_alloc() that starts with the
// gwi_strategy, and holds its strings.
gw_status gwi_add_strategy(gw_engine *engine, gwi_strategy *strategy);

// Adds one report's counters to another's.
void gwi_add_work(gw_report *total, const gw_report *part);

#endif
