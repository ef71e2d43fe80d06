// What a strategy is asked, and how it answers. The engine deals with blocked ends, partial paths,
// smoothing and the like; a strategy only searches.
#ifndef GWI_STRATEGY_H
#define GWI_STRATEGY_H

#include "layer.h"

GWI_BEGIN_C

typedef struct gwi_strategy gwi_strategy;
typedef struct gwi_batch gwi_batch;

// What all the work of one public call shares. It outlives the searches that are given it.
typedef struct gwi_call {
    gw_engine *engine;
    const gwi_strategy *strategy;
    gwi_layer *layer;
    uint64_t limit;      // The highest cost allowed, or GWI_NO_COST.
    uint64_t wave_delta; // 0: the strategy's choice.
    bool canonical;
    const struct gwi_flag *cancel; // Null if the call cannot be cancelled.
} gwi_call;

// GW_CANCELLED once the call has been cancelled. Check it between launches and between rows.
gw_status gwi_call_check(const gwi_call *call);

// One search. Its points are open cells, and outlive it.
typedef struct gwi_task {
    const gwi_call *call;
    const gw_point *sources; // Exactly one if there are targets.
    size_t source_count;
    const gw_point *targets; // With none, a flood: settle every cell within the limit.
    size_t target_count;
    bool backward;     // Only in a flood.
    gw_report *report; // Add to its counters; set device_bytes.
} gwi_task;

// How much one call of `advance` may do. It may do less, but must make progress.
typedef struct gwi_budget {
    uint64_t steps; // UINT64_MAX for any number.
    double ms;      // Never more than the engine's bound on a launch.
} gwi_budget;

typedef struct gwi_route {
    uint64_t cost;        // GWI_NO_COST if no target is reached within the limit.
    size_t target;        // The cheapest, then the first.
    gwi_points waypoints; // Appended: source, turns, target. One point if the two are the same.
} gwi_route;

// Many searches. The strategy gives each pair its outcome, from GW_OUTSIDE_MAP on (never
// GW_PARTIAL), and its cost: with waypoints, straight + diagonal * GWI_ROOT_TWO; without, the
// integer / GWI_STRAIGHT; infinite if there is no path.
typedef struct gwi_batch_task {
    const gwi_call *call;
    const gw_pair *pairs;
    size_t count; // At least 1.
    uint8_t *outcomes;
    double *costs;
    size_t *offsets;       // count + 1 of them. Null if only costs are wanted.
    gwi_points *waypoints; // Empty on entry.
    gw_report *report;
} gwi_batch_task;

// Work that `auto` wants priced.
typedef struct gwi_workload {
    gwi_layer *layer;
    size_t count;    // Searches.
    double distance; // Their mean octile distance in cells, cut short by any cost limit.
    bool flood;      // A field, with its copy to the host.
    bool waypoints;
    bool canonical;
} gwi_workload;

// Prices in microseconds, from measurements. The engine corrects them by the times that it sees.
typedef struct gwi_price {
    double run;      // The work, with the index that it would use.
    double build;    // What it would first spend on that index: 0 if it is there.
    double prepared; // The work, after `prepare`.
    double prepare;  // What `prepare` would take: 0 if there is nothing left to build.
} gwi_price;

struct gwi_strategy {
    gw_strategy_info info;
    const void *variant; // For strategies that share their functions.

    // Optional. Fails with GW_UNSUPPORTED, and the reason, if it cannot serve the call.
    gw_status (*check)(const gwi_call *call);

    // If `begin` fails it leaves nothing. The task outlives the search.
    gw_status (*begin)(const gwi_task *task, void **search);
    gw_status (*advance)(void *search, gwi_budget budget, bool *done);
    // Fills width * height costs and marks, as in gw_search_view.
    gw_status (*inspect)(void *search, float *costs, uint8_t *marks);
    // After a search with targets. Without `waypoints`, the cost and the target are enough.
    gw_status (*route)(void *search, bool waypoints, gwi_route *route);
    // After a flood, if info.builds_fields: a window of the field, packed row by row as in
    // gw_field. `directions` may be null.
    gw_status (*field)(void *search, gw_rect window, double *costs, uint8_t *directions);
    void (*end)(void *search);

    // Optional. Without it the engine runs single searches, on its threads for a CPU strategy.
    gw_status (*batch)(const gwi_batch_task *task);
    // Optional. Builds the best index that fits the budget, and gives its size.
    gw_status (*prepare)(const gwi_call *call, size_t *bytes);
    // Optional, and quick. `auto` considers only strategies that have it.
    gwi_price (*price)(const gwi_workload *workload);
};

extern const gwi_strategy gwi_sequential, gwi_tiles, gwi_corners, gwi_corners_cpu;
extern const gwi_strategy gwi_device_function, gwi_neighbour_lists, gwi_single_kernel, gwi_streams,
    gwi_kernel_per_neighbour;

// One row's answer. Append its waypoints, unless `waypoints` is null.
typedef struct gwi_row {
    size_t index;
    size_t worker; // Under gwi_engine_threads(). No two threads have the same one at once.
    gw_outcome outcome;
    double cost; // Infinite on entry.
    gwi_points *waypoints;
    gw_report *report; // This worker's counters.
} gwi_row;

// Fills a batch by calling `answer` for each row, on the engine's threads if `parallel`.
gw_status gwi_fill_batch(const gwi_batch_task *task, bool parallel,
                         gw_status (*answer)(void *context, gwi_row *row), void *context);

// The cost of waypoints that straight and diagonal runs join.
double gwi_waypoints_cost(const gwi_layer *layer, const gw_point *waypoints, size_t count);

GWI_END_C

#endif
