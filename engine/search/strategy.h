// What a strategy is asked, and how it answers. The engine deals with blocked ends, partial paths,
// smoothing and the like; a strategy only searches.
#ifndef GWI_SEARCH_STRATEGY_H
#define GWI_SEARCH_STRATEGY_H

#include "engine/core/geometry.h"
#include "engine/core/pace.h"
#include "engine/map/layer.h"

#include <math.h>

typedef struct gwi_strategy gwi_strategy;

// What some strategies cannot serve. A request works out once which of these it needs, and each
// strategy states which it serves. strategy.c has their names, for messages.
enum {
    GWI_WEIGHTS = 1 << 0,     // Some open cell does not weigh 1.
    GWI_OTHER_MOVES = 1 << 1, // The move rule is not GW_MOVES_NO_CORNERS.
    GWI_HEXES = 1 << 2,
    GWI_LINKS = 1 << 3,      // The layer has some: see rules/links.h.
    GWI_FINE_COSTS = 1 << 4, // The layer is a fine one: see rules/steps.h.
    GWI_ONE_WAY = 1 << 5,    // Some step cannot be taken back.
    GWI_IRREGULAR = 1 << 6,  // As gwi_layer has it.
    GWI_CANONICAL = 1 << 7,
    GWI_FLOODS = 1 << 8,
    GWI_STARTING_COSTS = 1 << 9,
    GWI_STEP_COSTS = 1 << 10,
    GWI_ANY_ANGLE = 1 << 11,
    GWI_EVERY_FEATURE = (1 << 12) - 1
};
typedef uint32_t gwi_features;

// What all the searches of one request share. It outlives them.
typedef struct gwi_setup {
    gw_engine *engine;
    const gwi_strategy *strategy;
    gwi_layer *layer;

    uint64_t limit;      // The highest cost allowed, or GWI_NO_COST.
    uint64_t wave_delta; // 0: the strategy's choice.
    gwi_features needs;
    bool canonical;
    bool may_vary; // The same query need not give the same path twice.
    bool stepped;  // Each call must be brief, so an index is built only in slices, if at all.
    gwi_pace pace;
    // Null, unless the layer is only the outline of a map that was made on the device. It then
    // serves floods by `tiles`, and nothing else.
    const struct gwi_device_layer *on_device;
} gwi_setup;

// Whether it is for gw_search_advance(). A job on a lent thread is stepped too, but like any other
// job it may start the building of an index, or repair one.
static inline bool gwi_is_budgeted_by_caller(const gwi_setup *setup) {
    return setup->stepped && !setup->pace.cancel;
}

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
    int32_t drift;        // At any angle: see gwi_follow_bearing().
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
    // In place of its direction, each cell gets a bit for every one that is optimal, or else 0.
    // This is asked only of a layer with equal diagonals.
    bool choices;
} gwi_field_window;

// The cell must be in the window.
static inline size_t gwi_window_index(const gwi_field_window *window, gw_point cell) {
    return (size_t)(cell.y - window->rect.y) * window->pitch + (size_t)(cell.x - window->rect.x);
}

// A window's costs are rounded, but the whole numbers under this one can be told from them again.
static inline uint64_t gwi_exact_below(const gwi_field_window *window, double unit) {
    const double most = window->costs ? 0x1p50 : window->float_costs ? 0x1p23 - 16 : 0;
    return (uint64_t)fmax(most - fabs(window->base) * unit, 0);
}

// That whole number for any cell, or GWI_NO_COST. The window must have costs.
static inline uint64_t gwi_whole_cost(const gwi_field_window *window, double unit, gw_point cell) {
    if (!gwi_rect_holds(window->rect, cell))
        return GWI_NO_COST;
    const size_t at = gwi_window_index(window, cell);
    const double cost = window->costs ? window->costs[at] : window->float_costs[at];
    return cost < INFINITY ? (uint64_t)fmax((cost - window->base) * unit + 0.5, 0) : GWI_NO_COST;
}

typedef enum gwi_repair_outcome {
    GWI_REPAIRED,
    GWI_TOO_MUCH_CHANGED, // It ran out of visits or time, or a way has left the window.
    GWI_TOO_COARSE        // It met a cost that is not under gwi_exact_below().
} gwi_repair_outcome;

// Brings the field of a flood up to date with its layer. It writes what the strategy's `field`
// would, and nothing unless the outcome is GWI_REPAIRED.
typedef struct gwi_repair_task {
    const gwi_task *flood;
    // The tiles with a cell whose steps, links or starting cost may differ from the field's.
    gwi_tile_set edited;
    gwi_field_window field;
    // The costs to read: the field's own, or a closer copy, which is then written too.
    gwi_field_window exact;
    uint64_t most_visits; // To tiles.
    double deadline;      // By gwi_now_ms().

    gwi_repair_outcome outcome;
    gwi_points tiles; // Appended: the top left cell of each that has been written.
} gwi_repair_task;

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
    // A strategy's own method for batches is given these only if it `refines_batches`.
    bool pulls_taut, smooths; // Each path goes through gwi_pull_taut().
    // Any open cell that is this near to a goal, as gwi_distance_to() measures it, counts as that
    // goal: the cheapest, then the first by y and x. The strategy may give such a pair the outcome
    // GWI_UNANSWERED, and leave it to the engine.
    int64_t reach;
} gwi_batch_task;

enum { GWI_UNANSWERED = UINT8_MAX };

// The answer to one pair of a batch, or to one item of a stack.
typedef struct gwi_answer {
    size_t index;
    size_t worker; // Under the engine's count of threads. No two threads have the same one at once.
    gw_outcome outcome;
    double cost;           // Infinite on entry.
    gwi_points *waypoints; // Append them, unless this is null.
    gw_report *report;     // This worker's counters.
} gwi_answer;

typedef gw_status gwi_answerer(void *context, gwi_answer *answer);

// Many searches, each on a map of its own or all on one. Plain weights serve units of size 1, with
// no occupied cells.
typedef struct gwi_stack_task {
    const gwi_setup *setup; // Its layer is every item's map, or null if there are weights.
    const gwi_layer_kind *rules;
    double max_cost; // It may be infinite.
    int32_t width, height;
    const void *weights;
    bool real, weights_on_device;
    size_t count;
    gw_report *report;
    bool parallel; // On the CPU, the items should go one to each thread.

    // Answers one item as an ordinary request, or fails with what is wrong with its weights.
    gwi_answerer *answer_alone;
    void *context;

    // Either paths, on maps of their own,
    const gwi_batch_task *batch;

    // or floods, which give fields or the costs of some cells. Any output may be null.
    const gw_point *sources; // They are on the map, but may be walls.
    size_t sources_each;
    bool backward;
    float *costs;
    uint8_t *directions;
    bool fields_on_device;
    const gw_point *probes; // They may be anywhere.
    size_t probe_count;
    double *probed; // Flood i's cost at probe j goes in [i * flood_stride + j * probe_stride].
    size_t flood_stride, probe_stride;
} gwi_stack_task;

static inline size_t gwi_stack_cells(const gwi_stack_task *task) {
    return (size_t)task->width * (size_t)task->height;
}

static inline size_t gwi_stack_map_bytes(const gwi_stack_task *task) {
    return gwi_stack_cells(task) * (task->real ? sizeof(float) : 1);
}

// The weights of one item, in the memory that the task says.
static inline const void *gwi_stack_weights_of(const gwi_stack_task *task, size_t index) {
    return (const char *)task->weights + index * gwi_stack_map_bytes(task);
}

// The size of some work, which is all that its price depends on.
typedef struct gwi_workload {
    gwi_layer *layer;
    size_t count;     // Searches.
    double distance;  // Their mean octile distance in cells, cut short by any cost limit.
    double corridors; // The share of their ground that is corridors, or 0 for the whole map's.
    bool flood;       // A field, with its copy to the host.
    bool waypoints;
    bool canonical;
    bool for_device; // The field is wanted in the device's memory.
    size_t targets;  // Of a single search.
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

// A strategy's entry in the engine's table. That of "auto" has only its `info`.
struct gwi_strategy {
    gw_strategy_info info;
    gwi_features serves;
    // Its index is the layer's landmarks, which survive edits and which other strategies share.
    bool uses_landmarks;
    // A new map runs an empty search, so that the first real one finds a workspace in the pool.
    bool warms_maps;
    bool refines_batches; // Its `batch` heeds a task's reach, and pulls paths taut.
    const void *variant;  // For strategies that share their functions.

    // Optional, and quick. "auto" considers only the strategies that have it.
    gwi_price (*price)(const gwi_strategy *strategy, const gwi_workload *workload);
    // Optional. Fails with GW_UNSUPPORTED, and the reason, if the layer is too large for it.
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

    // Optional. The first strategy that has it serves every field, whichever built that.
    gw_status (*repair)(gwi_repair_task *task);

    // Optional. Without it the engine runs single searches, on its threads for a CPU strategy.
    gw_status (*batch)(const gwi_batch_task *task);
    // Optional, both or neither. The first says whether the second can serve a stack, and is
    // quicker than a request for each item would be. `named` says that the query names this one.
    // The second may still leave it to such requests, by failing with GW_UNSUPPORTED.
    bool (*suits_stack)(const gwi_stack_task *task, bool named);
    gw_status (*stack)(const gwi_stack_task *task);
    // Optional. Settles what `check` cannot tell without building an index, and fails as it does.
    gw_status (*confirm)(const gwi_setup *setup);
    // Optional. Builds only the cheapest index that is missing. "auto" prefers it to `prepare`.
    gw_status (*improve)(const gwi_setup *setup);
    // Optional. Builds the best index that fits the budget, and gives its size.
    gw_status (*prepare)(const gwi_setup *setup, size_t *bytes);
};

// ---- Running searches

// Whether the engine can run the strategy at all: GW_NO_DEVICE or GW_DEVICE_LOST if not.
gw_status gwi_check_device(const gw_engine *engine, const gwi_strategy *strategy);

// Whether the strategy can serve the setup, whose layer is ready. A failure gives the reason.
gw_status gwi_fits(const gwi_setup *setup, const gwi_strategy *strategy);

// Any number of steps, for as long as one launch may take.
gwi_budget gwi_full_budget(const gwi_setup *setup);

// These run one search from beginning to end.
gw_status gwi_solve(const gwi_task *task, bool waypoints, gwi_route *route);
gw_status gwi_flood(const gwi_task *task, const gwi_field_window *window);

// Rectangles that cover all the cells that a flood has reached. They may overlap.
gwi_rects gwi_flood_extent(const gwi_task *task, void *search);

// Adds one report's counters to another's.
void gwi_add_work(gw_report *total, const gw_report *part);

// ---- An engine's list of strategies

enum { GWI_MOST_BUILT_IN = 16 };

// The engine's strategies in order, with "auto" and the plugins; then null.
const gwi_strategy *gwi_strategy_at(gw_engine *engine, size_t index);

// The first that serves those features, which runs on the CPU and needs no index.
const gwi_strategy *gwi_plainest_strategy(const gw_engine *engine, gwi_features needs);

// Null for "auto".
gw_status gwi_find_strategy(gw_engine *engine, const char *name, const gwi_strategy **strategy);

// Lists one more. On success the engine owns it: a block from gwi_alloc() that starts with the
// gwi_strategy, and holds its strings.
gw_status gwi_add_strategy(gw_engine *engine, gwi_strategy *strategy);

#endif
