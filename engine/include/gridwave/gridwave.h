// Gridwave: exact paths on grids, on the GPU or the CPU. This header is the API's reference,
// with the two that it includes: files.h, for reading and saving maps, and crowd.h, for crowds.
//
//     gw_engine *engine; gw_map *map; gw_path *path;
//     gw_engine_create(NULL, &engine);
//     gw_map_load(engine, "level.png", NULL, &map);
//     gw_query query = gw_default_query();
//     query.start = (gw_point){3, 4}, query.goal = (gw_point){900, 700};
//     gw_find_path(map, &query, &path);
//
// The model. A map is a grid of one-byte weights: 0 is a wall, 1 to 255 is the cost of entering.
// (x, y) counts from the top left. A step costs its length (1 or the square root of 2) times the
// weight of the cell entered. Paths are optimal to 2 parts per million. A map may instead have real
// weights, and may have edges: links, blocked steps and thin walls. A query may change the rules.
//
// Rules that hold for every function, unless it says otherwise:
// - Pointer arguments must not be null, except the argument of a `_free` or `_destroy` function,
//   options, and a query whose ends are unused: for those, null means the defaults. The library
//   keeps no pointer to the caller's data.
// - A struct that the caller fills starts with its `size`. Make it with its gw_default_*()
//   function. Later releases only append fields, whose zero value is the default.
// - A struct that the library returns by pointer is read-only and may grow: never copy or declare
//   one. Results belong to the caller, and may outlive their map and engine.
// - On failure, a handle or result that was to be made is set to null.
// - Any number of threads may use one engine or map at once. A search, job or result takes one
//   thread at a time. No thread may use a handle while another destroys it.
// - A thread needs a stack of 64 KB. NVIDIA's driver, and any hooks or plugins, may need more.
// - On Windows, the names of files are UTF-8.
// - The library never prints, exits or resets the device.
#ifndef GRIDWAVE_GRIDWAVE_H
#define GRIDWAVE_GRIDWAVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define GW_VERSION_MAJOR 1
#define GW_VERSION_MINOR 2
#define GW_VERSION_PATCH 0

#if defined(__GNUC__) && !defined(_WIN32)
#define GW_API __attribute__((visibility("default")))
#else
#define GW_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// ---- Basics

#define GW_MAX_SIDE 16384 // The longest side of a map, and the largest agent size.

typedef struct gw_point {
    int32_t x, y;
} gw_point;

// A place or a heading, in cells. A cell's centre has whole coordinates.
typedef struct gw_vector {
    float x, y;
} gw_vector;

typedef struct gw_pair {
    gw_point start, goal;
} gw_pair;

typedef struct gw_rect {
    int32_t x, y, width, height;
} gw_rect;

// Whether a call worked. "No path" is an outcome, and comes with GW_OK.
typedef enum gw_status {
    GW_OK = 0,
    GW_BAD_ARGUMENT = 1,
    GW_BAD_FILE = 2, // A file could not be read, understood or written.
    GW_TOO_LARGE = 3,
    GW_OUT_OF_MEMORY = 4, // On the host, on the device or in the budget. The engine stays usable.
    GW_NO_DEVICE = 5,
    GW_DEVICE_LOST = 6, // For good: from then on only the CPU strategies and "auto" run.
    GW_UNSUPPORTED = 7, // The strategy, or the rules, cannot serve this map or query.
    GW_CANCELLED = 8,
    // CUDA refused a call, but the GPU stays usable. "auto" uses the CPU.
    GW_DEVICE_FAILED = 9
} gw_status;

typedef enum gw_outcome {
    GW_FOUND = 0,
    GW_PARTIAL = 1, // The path ends as near to the goal as it can: see GW_ALLOW_PARTIAL.
    GW_NO_PATH = 2,
    GW_START_BLOCKED = 3, // Checked before the goal.
    GW_GOAL_BLOCKED = 4,  // Of several goals: all of them.
    GW_OUTSIDE_MAP = 5    // Only in a batch, where one bad query must not spoil the rest.
} gw_outcome;

typedef enum gw_moves {
    GW_MOVES_NO_CORNERS = 0, // A diagonal step needs both cells beside it open.
    GW_MOVES_ONE_CORNER = 1, // It needs one of them.
    GW_MOVES_ALL = 2,        // It needs neither.
    GW_MOVES_FOUR = 3,       // No diagonal steps.
    // Six steps of length 1, in offset coordinates. The named rows lie half a cell to the right,
    // and the named columns half a cell down. They serve units of size 1, without GW_SMOOTH.
    GW_MOVES_HEX_ODD_ROWS = 4,
    GW_MOVES_HEX_EVEN_ROWS = 5,
    GW_MOVES_HEX_ODD_COLUMNS = 6,
    GW_MOVES_HEX_EVEN_COLUMNS = 7
} gw_moves;

// Which opposite sides of the map join.
typedef enum gw_wrap { GW_WRAP_NONE = 0, GW_WRAP_X = 1, GW_WRAP_Y = 2, GW_WRAP_XY = 3 } gw_wrap;

// The heaviest weight that a query meets may be this many times the lightest. Each must lie between
// 1e-20 and 1e20.
#define GW_MAX_WEIGHT_RATIO 2000000000

// A weight that costs nothing, for real weights and cost tables. It does not count in that ratio.
// Where a cost is not summed from a path's steps, each free step adds under 1 part in 10^8 of the
// lightest other weight, or more where the heaviest is over 100,000 times that.
#define GW_FREE 1e-36F

// The version of the library that is running, such as "1.2.0".
GW_API const char *gw_version(void);

// One line that names the cause of this thread's last failure, valid until its next call into the
// library. Only this and its wording are kept outside the library's handles.
GW_API const char *gw_error_message(void);

// Words the whole process's later messages and warnings for users who do not write C. With
// `rows_first`, a point is "(y, x)" and a height comes before a width. `words` is null, or lists
// names from these headers, each followed by what to say in its place, and then a null:
// {"GW_LOAD_CROP", "--crop", NULL}. That list is not copied, and must last.
GW_API void gw_set_wording(bool rows_first, const char *const *words);

// Does what the gw_default_*() functions do, for languages that cannot call inline functions.
// `options` is any struct that has such a function, and `size` is its size.
GW_API gw_status gw_set_defaults(void *options, size_t size);

// Static names, such as "out-of-memory", "no-path" and "one-corner".
// Null for an unknown value.
GW_API const char *gw_status_name(gw_status status);
GW_API const char *gw_outcome_name(gw_outcome outcome);
GW_API const char *gw_moves_name(gw_moves moves);

// ---- Engines: a device or the CPU, with its threads, streams and memory

typedef struct gw_engine gw_engine;

typedef enum gw_device {
    GW_DEVICE_AUTO = 0, // The GPU if it can be used, else the CPU.
    GW_DEVICE_CPU = 1,
    GW_DEVICE_GPU = 2 // The GPU, or GW_NO_DEVICE.
} gw_device;

typedef enum gw_log_level { GW_LOG_INFO = 0, GW_LOG_WARNING = 1 } gw_log_level;

// For `threads`: the engine starts none, as is always so in WebAssembly that was built without
// them. Its jobs then advance only while one of them is polled or waited for. While "auto" is
// building an index, each query or poll goes on with that for as long again as it took itself.
#define GW_NO_THREADS SIZE_MAX

typedef struct gw_engine_options {
    size_t size;
    gw_device device;
    int32_t gpu_index;    // Which GPU, in CUDA's order.
    size_t memory_budget; // Bytes of device memory. 0: half of what is free at creation.
    size_t index_budget;  // Bytes that one index may take, on the device or the host. 0: 1 GiB.
    double max_launch_ms; // Kernels stop and resume after this long. 0: 50. A game wants about 1.
    // Hooks for host memory: both or neither. Blocks must be aligned as malloc's are. They are
    // called from any thread, until the engine and everything made from it have been freed.
    void *(*allocate)(size_t bytes, void *context);
    void (*release)(void *block, size_t bytes, void *context);
    // Hears of the device in use, indexes built and falls back to the CPU, from any thread. It must
    // not call the library.
    void (*log)(gw_log_level level, const char *message, void *context);
    void *context;  // Passed to the hooks.
    size_t threads; // For jobs and batches, at most 1024. 0: one for each processor.
    // The most of the GPU's multiprocessors to use, which leaves the rest to the program. 0: all.
    size_t max_multiprocessors;
} gw_engine_options;

static inline gw_engine_options gw_default_engine_options(void) {
    gw_engine_options options;
    memset(&options, 0, sizeof options);
    options.size = sizeof options;
    return options;
}

// Starting a GPU and warming its kernels takes some tenths of a second: make one engine, early.
// A forked child cannot use a GPU once its parent has. It can use its parent's CPU engine, unless a
// job or a background build was running at the fork: calls then give GW_UNSUPPORTED.
GW_API gw_status gw_engine_create(const gw_engine_options *options, gw_engine **engine);

// Cancels the engine's jobs and waits for them to stop. Its maps, searches, jobs and results stay
// valid and must still be freed, in any order. Submitting another job gives GW_CANCELLED.
GW_API void gw_engine_destroy(gw_engine *engine);

// Strings last as long as the engine.
typedef struct gw_engine_info {
    size_t size;
    const char *device;        // "cpu", or the GPU's name.
    const char *no_gpu_reason; // Null while a GPU is in use.
    int32_t gpu_index;         // -1 without a GPU.
    int32_t driver_version;    // As CUDA gives it: 13000 is 13.0. 0 without a GPU.
    size_t threads;            // 0 with GW_NO_THREADS.
    size_t memory_budget;
    size_t host_bytes;           // Held now, results included.
    size_t pinned_bytes;         // Page-locked host memory, which comes from CUDA.
    size_t device_bytes;         // Held now, with the blocks that are kept for reuse.
    uint64_t device_allocations; // Times that CUDA was asked for memory, so far.
    size_t multiprocessors;      // Those that the engine uses. 0 without a GPU.
} gw_engine_info;

static inline gw_engine_info gw_default_engine_info(void) {
    gw_engine_info info;
    memset(&info, 0, sizeof info);
    info.size = sizeof info;
    return info;
}

GW_API gw_status gw_engine_get_info(gw_engine *engine, gw_engine_info *info);

// Gives back the idle workspaces that the engine keeps for reuse. CUDA may wait for the device.
GW_API void gw_engine_trim(gw_engine *engine);

typedef struct gw_strategy_info {
    const char *name;
    const char *summary;
    bool needs_gpu;
    bool builds_fields;
    bool uses_index;
    bool uses_waves; // It heeds gw_query's wave_delta.
} gw_strategy_info;

// The strategies in order, ending with "auto" and any that were registered; then null. They last
// as long as the engine. gw_map_supports() says whether one can run.
GW_API const gw_strategy_info *gw_engine_strategy(gw_engine *engine, size_t index);

// ---- Queries

// Which options of a gw_query serve which calls. A call ignores the others, so one query can serve
// them all. Only a value that means nothing, such as an unknown flag, is an error in any call.
//
//                                                 question  path  batch  field  stack of fields
//   moves, agent_size, radius, costs, wrap,
//     occupied and the flags for rules                 x       x      x      x          x
//   strategy, wave_delta, within, GW_LIMIT_COST                x      x      x          x
//   the flags for paths                                        x      x
//   start                                                      x
//   goal, goals, areas                                         x             x
//   GW_WAYPOINTS                                                      x
//   GW_OUTWARD                                                               x          x
//   goal_costs, stops, the other flags for fields                            x
//
// A question is a call about regions or lines. A search in steps counts as a path, and a stack of
// paths or of distances as a batch. A job counts as its blocking call, and heeds `priority` too.
typedef enum gw_query_flags {
    // For rules.

    // A step costs its length times the mean of its two cells' weights, so both ways cost the same.
    GW_MEAN_STEP = 1 << 10,
    // A diagonal step has length 1. With this and on hexes, very many ways across open ground cost
    // the same. Paths then keep within a cell of the straight line, and fields within a few.
    GW_EQUAL_DIAGONALS = 1 << 11,
    GW_IGNORE_STEP_COSTS = 1 << 18, // Go by the weights, as if the map had no step costs.
    // Travel in any direction. Costs approximate those of continuous ground: docs/map-model.md
    // gives their error. Paths and batches are as with GW_SMOOTH, along the way that the search
    // found. It
    // needs diagonal steps on squares, with their true length, and no step costs.
    GW_ANY_ANGLE = 1 << 16,

    // For all searches.

    // Heed max_cost, which bounds the grid path: before any smoothing, from any moved start.
    GW_LIMIT_COST = 1 << 3,

    // For paths, single or in a batch.

    // When no goal can be reached, end at the reachable and affordable cell that is nearest to a
    // goal in a straight line. Ties go to the cheapest, then the lowest y, then the lowest x.
    // With GW_LIMIT_COST as well, it needs a strategy that builds fields.
    GW_ALLOW_PARTIAL = 1 << 0,
    // Pull the path taut, into lines of sight that cost no more than the grid path. They are no
    // dearer by weight times length either, which also counts the cell that they start in.
    GW_SMOOTH = 1 << 1,
    // Give the canonical path, which depends on the map and the query alone: traced from the goal,
    // it keeps its heading where that is optimal, else takes the first optimal direction clockwise
    // from north. With equal diagonals or on hexes, that path is then straightened. Without this
    // flag a named strategy still repeats itself, but "auto" may not.
    GW_REPRODUCIBLE = 1 << 2,
    // Move a blocked start to the nearest open cell in a straight line (then lowest y, lowest x).
    GW_MOVE_BLOCKED_START = 1 << 4,
    // A unit that does not fit at its start first takes the fewest steps to a cell where it does.
    // If its own cell is open, those steps are legal for a unit of size 1. Ties go to the cheapest
    // path, then the lowest y, then the lowest x. The path and its cost begin at that cell.
    GW_WALK_OUT = 1 << 12,

    // For batches.

    GW_WAYPOINTS = 1 << 5, // Give waypoints as well as costs. GW_SMOOTH implies it.

    // For fields.

    // Cost the way out from the goals, and point each cell back along it. With a unit's cell as the
    // goal and a cost limit, the field is its movement range.
    GW_OUTWARD = 1 << 6,
    // Give `float_costs` in place of `costs`. Moving a field through memory takes longer than
    // finding it, so this and the next two make it quicker.
    GW_FLOAT_COSTS = 1 << 7,
    GW_NO_COSTS = 1 << 8,       // Give the directions alone.
    GW_NO_DIRECTIONS = 1 << 9,  // Give the costs alone.
    GW_NEAREST_GOALS = 1 << 13, // Give `nearest` too.
    GW_LIST_CELLS = 1 << 14,    // Give `cells` too.
    // Let the arrays cover only the field's `window`. A small range on a large map then takes time
    // and memory for its own cells alone.
    GW_CROP_FIELD = 1 << 15
} gw_query_flags;

// An entry of a cost table.
typedef struct gw_cost {
    int32_t byte; // 0 to 255.
    float weight; // What cells of that byte weigh. 0 and infinity are walls.
} gw_cost;

// A job starts before all that have a lower priority. If no thread is free, one of those makes way
// for it, within half a millisecond on the CPU or one launch on the GPU.
typedef enum gw_priority {
    GW_PRIORITY_LOW = -1,
    GW_PRIORITY_NORMAL = 0,
    GW_PRIORITY_HIGH = 1
} gw_priority;

// What to search for, and how. A batch takes its ends from its pairs; a field has no start.
typedef struct gw_query {
    size_t size;
    gw_point start;
    gw_point goal;
    // Several goals in place of `goal`, if goal_count is not 0. The cheapest wins, then the first.
    const gw_point *goals;
    size_t goal_count;
    const char *strategy; // Null: "auto". A named strategy runs as named, or the call fails.
    gw_moves moves;
    // The side of a square unit, named by its top-left cell. It fits where all its cells are open,
    // and pays the heaviest of them. 0: 1.
    int32_t agent_size;
    uint64_t flags;    // gw_query_flags, joined with |.
    double max_cost;   // With GW_LIMIT_COST. Inclusive, to within the precision of costs.
    double wave_delta; // A wave expands the cells whose f is within this of the lowest. 0: tuned.

    // A cost table, for a map of bytes. A byte that is not listed weighs itself.
    const gw_cost *costs;
    size_t cost_count;
    gw_wrap wrap; // On hexes, the rows or columns that alternate must be even in number to wrap.
    gw_priority priority; // Of a job.
    // Walls for this query alone. Those under the unit at its start are exempt, and so are those
    // under it at the goals of an outward field.
    const gw_point *occupied;
    size_t occupied_count;
    // Rectangles in place of `goal` and `goals`, if area_count is not 0. Each counts as one goal.
    const gw_rect *areas;
    size_t area_count;
    // Any cell whose centre is within this distance of the centre of a goal's cell counts as that
    // goal, which may then be a wall. The centres of hexes that touch are 1 apart.
    double within;
    // In a field: null, or for each goal a finite cost, of either sign, at which it starts.
    const double *goal_costs;
    // In a field: cells after which it stops. It holds those of them that have a way, and every
    // cell that costs no more than the dearest. If none has a way, it is whole. An occupied one has
    // no way, so leave the group's own cells out of `occupied`.
    const gw_point *stops;
    size_t stop_count;
    // The radius of a round unit, in cells. It fits where its centre is at least this far from
    // every wall, as gw_map_wall_distances() measures, and its steps, smoothed lines and sight keep
    // as far away. The centre of a large unit is that of its square, which must fit too.
    double radius;
} gw_query;

static inline gw_query gw_default_query(void) {
    gw_query query;
    memset(&query, 0, sizeof query);
    query.size = sizeof query;
    return query;
}

// Who answered, and what it took. It is part of its result, strings included.
typedef struct gw_report {
    const char *strategy; // Never "auto": the one that it chose.
    const char *device;   // "cpu", or the GPU's name.
    const char *fallback; // Null, or the GPU's failure that made "auto" use the CPU.
    uint64_t map_version;
    double ms;         // Time spent in the library, in all.
    double copy_ms;    // The part of it spent bringing a field from the device.
    uint64_t expanded; // Cells or corners expanded, repeats included. A tile counts all its cells.
    uint64_t steps;    // See gw_search_advance().
    uint64_t launches; // Kernels launched.
    size_t device_bytes; // The map's copy, the index and the workspace that were used.
} gw_report;

// ---- Maps

typedef struct gw_map gw_map;

// Copies width * height weights, row by row. Null weights make an open map. The map comes back
// ready for units of size 1, under the move rule of the engine's latest search, or else the
// default. Others are prepared when first used. It keeps the 16 sets of rules (moves, size, costs
// and so on) that were used last, with their indexes. docs/embedding.md gives their memory.
GW_API gw_status gw_map_create(gw_engine *engine, int32_t width, int32_t height,
                               const uint8_t *weights, gw_map **map);

// The same for real weights. 0 and infinity are walls. A negative weight or NaN is an error, and so
// are weights past GW_MAX_WEIGHT_RATIO. Costs are within 1 part in 10,000 of the best.
GW_API gw_status gw_map_create_real(gw_engine *engine, int32_t width, int32_t height,
                                    const float *weights, gw_map **map);
GW_API bool gw_map_is_real(const gw_map *map);

// Searches and jobs in flight go on, with the map as they found it.
GW_API void gw_map_destroy(gw_map *map);

// Gives the map one more owner, and returns it. It lasts until each owner has destroyed it.
GW_API gw_map *gw_map_retain(gw_map *map);

// The engine that made the map. Until the map is destroyed it can make others, even if it has been
// destroyed itself.
GW_API gw_engine *gw_map_engine(gw_map *map);

GW_API int32_t gw_map_width(const gw_map *map);
GW_API int32_t gw_map_height(const gw_map *map);

// Starts at 1, and grows by 1 with each edit that changes a cell, a step cost or an edge.
GW_API uint64_t gw_map_version(gw_map *map);

// A rectangle that holds the cells, and both ends of the edges, that were edited to make a version.
// `edges` may be null, and gets whether any were. Only the last 256 edits are remembered: for any
// other version, these are the whole map and true.
GW_API gw_rect gw_map_edited(gw_map *map, uint64_t version, bool *edges);

// Copy a rectangle of weights out or in. It must lie inside the map, and may be empty. Rows are
// `stride` bytes apart; 0 means rect.width. An edit does not wait for searches and jobs, and they
// do not see it. One that fails changes nothing.
GW_API gw_status gw_map_read(gw_map *map, gw_rect rect, uint8_t *weights, size_t stride);
GW_API gw_status gw_map_edit(gw_map *map, gw_rect rect, const uint8_t *weights, size_t stride);

// An edit that gives one weight to the whole rectangle.
GW_API gw_status gw_map_fill(gw_map *map, gw_rect rect, uint8_t weight);

// The same for floats, whose rows are `stride` floats apart. Walls read as 0. Any map can be read
// as floats and edited with bytes; the reverse is GW_UNSUPPORTED.
GW_API gw_status gw_map_read_real(gw_map *map, gw_rect rect, float *weights, size_t stride);
GW_API gw_status gw_map_edit_real(gw_map *map, gw_rect rect, const float *weights, size_t stride);

// The same for a list of cells, on either kind of map. It is one edit, in which a cell that is
// listed twice takes its last weight. A map of bytes takes only whole numbers up to 255, and walls.
GW_API gw_status gw_map_read_cells(gw_map *map, const gw_point *cells, size_t count,
                                   float *weights);
GW_API gw_status gw_map_edit_cells(gw_map *map, const gw_point *cells, size_t count,
                                   const float *weights);

// Step costs. `costs` holds eight planes of the rectangle, one for each direction, clockwise from
// north. costs[(d * rect.height + y) * rect.width + x] is the whole cost of the step from that cell
// in direction d. Infinity and 0 forbid the step, and read as infinity; GW_FREE is free. They have
// the limits and the precision of real weights. A step that has never been set costs its length.
//
// Once a map has them, its weights say only what is wall, and the move rule and the edges still say
// which steps exist. Sight ignores them. It is then GW_UNSUPPORTED to ask, without
// GW_IGNORE_STEP_COSTS, for a large unit, GW_MEAN_STEP, GW_EQUAL_DIAGONALS, GW_SMOOTH or a cost
// table that does more than make walls. So is reading the step costs of a map that has none.
GW_API gw_status gw_map_edit_steps(gw_map *map, gw_rect rect, const float *costs);
GW_API gw_status gw_map_read_steps(gw_map *map, gw_rect rect, float *costs);
GW_API bool gw_map_has_steps(gw_map *map);

// Real ground, as rectangular cells. The arrays hold width * height values, row by row.
typedef struct gw_ground {
    size_t size;
    // In metres, or in any unit if there are no heights. A width of 0 is 1, and a height of 0 is
    // the width.
    double cell_width, cell_height;
    // Those two are degrees of longitude and latitude, and the map's top edge lies at the latitude
    // `north`. Cells then narrow towards the poles, and lengths are metres on the WGS 84 ellipsoid.
    bool in_degrees;
    double north;
    // Null, or heights in metres. A step then costs the seconds that it takes on foot, by Tobler's
    // hiking function. No step leads from or to a height of NaN.
    const float *heights;
    double max_slope; // The most that a step may rise or fall, over its length. 0: 3.
    // Null, or real weights. A step's cost is multiplied by the mean of its two cells'.
    const float *weights;
} gw_ground;

static inline gw_ground gw_default_ground(void) {
    gw_ground ground;
    memset(&ground, 0, sizeof ground);
    ground.size = sizeof ground;
    return ground;
}

// Fills 8 * width * height step costs, for gw_map_edit_steps(). Without heights or weights each is
// the step's length. One that leaves the map leads to the opposite side, in case a query wraps.
GW_API gw_status gw_ground_steps(const gw_ground *ground, int32_t width, int32_t height,
                                 float *costs);

// The cells of a blocked step or a thin wall must touch, if only at a corner or across
// opposite sides of the map.
typedef enum gw_edge_kind {
    // A one-way jump, for `cost` in all. It can be taken while the unit fits at both ends.
    GW_EDGE_LINK = 0,
    GW_EDGE_BLOCKED_STEP = 1, // That one step is forbidden, to every cell of a unit.
    // No step, smoothed line or sight passes between the cells, and no unit stands astride it. A
    // diagonal step treats its end as the move rule treats the corner of a wall.
    GW_EDGE_THIN_WALL = 2
} gw_edge_kind;

typedef struct gw_edge {
    gw_point from, to;
    gw_edge_kind kind;
    // Of a link: above 0, and up to 1e10 times the lightest weight, or 1e5 times beside free cells.
    // Searches, fields and batches without waypoints may round it, as they do a
    // goal's starting cost, by up to 1 part in 20,000 of the lightest weight.
    float cost;
} gw_edge;

// Edits, like those of weights. A new link replaces one with the same ends, and of several in one
// call the cheapest stays. To remove an edge that is not there is no error.
GW_API gw_status gw_map_add_edges(gw_map *map, const gw_edge *edges, size_t count);
GW_API gw_status gw_map_remove_edges(gw_map *map, const gw_edge *edges, size_t count);

// Copies out up to `capacity` edges, by the y and then the x of `from`. *count gets how many the
// map has. A thin wall's `from` is the first of its cells in that order.
GW_API gw_status gw_map_read_edges(gw_map *map, gw_edge *edges, size_t capacity, size_t *count);

// GW_OK if the query's strategy can run here, with these options, on this map. The ends are unused.
// It may build an index, to learn whether that fits the budget. Any occupied cell may be a path's
// start, so the strategy must also serve the map without them.
GW_API gw_status gw_map_supports(gw_map *map, const gw_query *query);

// Does now what the query's strategy, move rule and agent size would do later, if ever: move masks,
// region labels, the upload, and any index that fits the budget and is built in a few seconds. An
// index_budget over 1 GiB asks for larger and slower ones. Landmarks survive edits.
// `index_bytes` may be null, and gets their size.
GW_API gw_status gw_map_prepare(gw_map *map, const gw_query *query, size_t *index_bytes);

// The calls from here to the next heading take their rules from `query`. Those that start from a
// cell count it as a path's start, which is never occupied.

// Copies out a rectangle as a unit meets it, row by row. `moves` gets a bit for each step that may
// be taken from a cell, across the wrap too: the lowest is north, and the rest follow clockwise.
// `weights` gets what the unit pays there, which is 0 where it does not fit, and 1 in any other
// cell where step costs apply.
GW_API gw_status gw_map_read_moves(gw_map *map, const gw_query *query, gw_rect rect, uint8_t *moves,
                                   float *weights);

// Counts the regions, which are the sets of open cells that can all reach each other.
GW_API gw_status gw_map_count_regions(gw_map *map, const gw_query *query, size_t *regions);

#define GW_NO_REGION UINT32_MAX

// A region's number is y * width + x of its first cell. A wall has GW_NO_REGION.
GW_API gw_status gw_map_region(gw_map *map, const gw_query *query, gw_point cell, uint32_t *region);

// Whether any path leads from one cell to another. The first call under new rules labels the whole
// map; after that, only the parts that are edited.
GW_API gw_status gw_map_reachable(gw_map *map, const gw_query *query, gw_point from, gw_point to,
                                  bool *reachable);

// Whether the straight line between the centres of two cells crosses only open cells. Where it
// meets a corner exactly, the diagonal step must be legal (under GW_MOVES_FOUR: cut no corner).
// Thin walls stop it, and blocked steps do not. It never wraps. With a radius, the unit must fit at
// each of those cells, and the line must keep that far from every wall.
GW_API gw_status gw_map_line_of_sight(gw_map *map, const gw_query *query, gw_point from,
                                      gw_point to, bool *clear);

// The last three calls for many cells or pairs at once, which is many times quicker. If `cells` is
// null, they are the map's first `count` cells, row by row.
GW_API gw_status gw_map_regions(gw_map *map, const gw_query *query, const gw_point *cells,
                                size_t count, uint32_t *regions);
GW_API gw_status gw_map_reachable_pairs(gw_map *map, const gw_query *query, const gw_pair *pairs,
                                        size_t count, bool *reachable);
GW_API gw_status gw_map_lines_of_sight(gw_map *map, const gw_query *query, const gw_pair *pairs,
                                       size_t count, bool *clear);

// Moves each cell that is blocked or occupied as GW_MOVE_BLOCKED_START moves a start. On a map with
// no open cell they stay where they are.
GW_API gw_status gw_map_move_to_open(gw_map *map, const gw_query *query, gw_point *cells,
                                     size_t count);

// The exact distance from the centre of each cell of a rectangle to the nearest wall, row by row.
// That is to the wall's square or hex, so it is 0.5 beside a wall and 0 in one. Occupied cells and
// thin walls count, and the map's border does not: with no wall at all, distances are infinite. The
// unit's size and radius are unused.
GW_API gw_status gw_map_wall_distances(gw_map *map, const gw_query *query, gw_rect rect,
                                       float *distances);

// How many of a path's cells or waypoints, from the first, can still be walked: `count` if all.
// Each must follow the last by a clear line that takes no blocked step, or by a jump.
GW_API gw_status gw_map_check_path(gw_map *map, const gw_query *query, const gw_point *points,
                                   size_t count, size_t *walkable);

// ---- One path

typedef struct gw_path {
    gw_outcome outcome;
    // Infinite without a path. With GW_SMOOTH it is the waypoints' cost: each stretch of a segment
    // pays the weight of the cell that it lies in, and the first stretch that of the last cell.
    double cost;
    const gw_point *cells; // Every cell of the grid path, with both ends.
    size_t cell_count;
    const gw_point *waypoints; // Both ends and each turn; with GW_SMOOTH, the any-angle path.
    size_t waypoint_count;
    size_t goal_index; // Which of several goals was reached, or is the first nearest the end.
    const gw_report *report;
    // Null, or for each waypoint: 1 if a jump leads to it, which is a link or a step that wraps,
    // and else 0. Both ends of a jump, or of a step that is blocked the other way, are waypoints.
    const uint8_t *jumps;
} gw_path;

// A point outside the map is GW_BAD_ARGUMENT.
GW_API gw_status gw_find_path(gw_map *map, const gw_query *query, gw_path **path);
GW_API void gw_path_free(gw_path *path);

// Finds a short path on weights that will serve no other, many times sooner than a map is made.
// They are bytes, floats or doubles, row by row, as `weight_size` says, and NaN is a wall too.
// It returns GW_OK with a null *path for anything else, which needs a map: a path that proves long,
// a blocked end, bad weights or options, hexes, or any option but the move rule, the flags for
// rules, GW_LIMIT_COST and the flags that move a path's ends.
GW_API gw_status gw_try_short_path(gw_engine *engine, int32_t width, int32_t height,
                                   const void *weights, size_t weight_size, const gw_query *query,
                                   gw_path **path);

// ---- Batches

typedef struct gw_batch {
    size_t count;
    const uint8_t *outcomes; // gw_outcome values.
    const double *costs;     // Infinite without a path.
    // With GW_WAYPOINTS, query i has waypoints[offsets[i]] up to, but not including,
    // waypoints[offsets[i + 1]]. Unless smoothed, straight or diagonal runs join them. Else null.
    const size_t *offsets;
    const gw_point *waypoints;
    const gw_report *report;
    const uint8_t *jumps; // Null, or one for each of the waypoints, as in gw_path.
} gw_batch;

// Answers each pair with the options of `query`. On entry *batch must be null, or an earlier result
// whose memory is to be reused. A failure frees it.
GW_API gw_status gw_find_paths(gw_map *map, const gw_query *query, const gw_pair *pairs,
                               size_t count, gw_batch **batch);

// Expands one query of a batch to cells. The batch must have waypoints that were not smoothed.
GW_API gw_status gw_batch_path(const gw_batch *batch, size_t index, gw_path **path);
GW_API void gw_batch_free(gw_batch *batch);

// Expands `count` paths to cells at once. Their waypoints, offsets and jumps are as a batch has
// them, and not smoothed; `jumps` may be null. `cell_offsets` gets count + 1 offsets of the same
// kind, the last of which is how many cells there are. They are written if `capacity` holds them.
GW_API gw_status gw_expand_waypoints(const gw_point *waypoints, const uint8_t *jumps,
                                     const size_t *offsets, size_t count, size_t *cell_offsets,
                                     gw_point *cells, size_t capacity);

// ---- Fields

#define GW_NO_DIRECTION 255
#define GW_LINK_DIRECTION 8 // The way on is a link: gw_field_next() follows it.
#define GW_NO_GOAL UINT32_MAX

// Each array holds the cells of `window`, row by row, or is null if the flags leave it out.
typedef struct gw_field {
    int32_t width, height;
    const double *costs; // From each cell to the nearest goal. Infinite if there is no way.
    // The first optimal step from each cell, 0 to 7 clockwise from north; with equal diagonals or
    // on hexes, the one that keeps its way straight. A jump or a one-way step is taken only where
    // no other step is optimal. GW_NO_DIRECTION where the way ends, at a goal, and where there is
    // none.
    const uint8_t *directions;
    const gw_report *report;

    const float *float_costs; // With GW_FLOAT_COSTS: each cost, rounded to the nearest float.
    const uint32_t *nearest; // With GW_NEAREST_GOALS: the goal that its way ends at, or GW_NO_GOAL.
    const gw_point *cells;   // With GW_LIST_CELLS: those that have a way, by y and then x.
    size_t cell_count;
    gw_rect window; // The whole map, unless GW_CROP_FIELD is set. No cell outside it has a way.
} gw_field;

// Blocked goals are ignored. With GW_LIMIT_COST, cells that cost more have no way. Every strategy
// gives the same field. On entry *field must be null, or an
// earlier result whose memory is to be reused: a small field of a large map then takes time only
// for its own cells. A failure frees it.
//
// A field remembers its query, and shares with its map the weights that it was built on. It keeps
// those, and what is left of their engine, until it is freed or updated.
GW_API gw_status gw_build_field(gw_map *map, const gw_query *query, gw_field **field);

// Brings a field up to date with its map, in place, and in time for what has changed. It then
// equals a fresh field for its query, bit for bit, though a cropped one may have another window.
// Where much has changed it is built again, as some kinds are once: see docs/fields.md.
// Only `cells` and a cropped field's arrays may move. A failure does not free it: it is left as it
// was or, if the work had begun, with no ways until it is next updated.
GW_API gw_status gw_update_field(gw_map *map, gw_field **field);

// The cell to step to from `cell`; `cell` itself where it has no direction or is outside the map.
GW_API gw_point gw_field_next(const gw_field *field, gw_point cell);

// Unit vectors down the field at any points, for units that move freely. A unit that follows them
// by at most half a cell at a time goes from cell to cell only by steps that its rules allow, and
// arrives. A heading is zero in a cell where the way ends, where there is none, and where it goes
// on by a link. One may lead across a side that wraps, and points past such a side count as on the
// map. On hexes, both are in columns and rows, as if the cells were squares.
//
// The first call works out the map's moves, and the field keeps them. Any number of threads may
// ask one field at once. The two arrays may be the same.
GW_API gw_status gw_field_headings(const gw_field *field, const gw_vector *points, size_t count,
                                   gw_vector *headings);

// The way from `cell` to its goal or, in an outward field, from the goal out to `cell`, with the
// field's cost there, and its `nearest` if it has that. It must have costs and directions.
GW_API gw_status gw_field_path(const gw_field *field, gw_point cell, gw_path **path);
GW_API void gw_field_free(gw_field *field);

// ---- Stacks: many maps or many fields in one call, in host or device memory.

typedef enum gw_stack_flags {
    GW_STACK_REAL = 1 << 0,      // The weights are floats, as gw_map_create_real() takes them.
    GW_STACK_ON_DEVICE = 1 << 1, // The weights are in the memory of the engine's GPU.
    GW_STACK_FIELDS_ON_DEVICE = 1 << 2 // So are the arrays that gw_stack_fields() fills.
} gw_stack_flags;

// The maps of one call: either one `map` for all its items, or plain weights for each.
//
// Nothing in device memory passes through the host, unless the query names a strategy other than
// "tiles", or has a wrap, a `within` or a flag that moves a path's ends or smooths it; or the map
// has links; or plain weights meet occupied cells or an agent size above 1; or waypoints or
// directions are wanted with equal diagonals or on hexes. With GW_ANY_ANGLE, so do paths, and
// fields of more than 16 goals.
typedef struct gw_stack {
    size_t size;
    gw_map *map; // If it is not null, the next four are unused.
    gw_engine *engine;
    const void *weights; // For each item in turn, width * height bytes or floats, row by row.
    int32_t width, height;
    uint64_t flags; // gw_stack_flags, joined with |.
    // A cudaStream_t or CUstream; null is CUDA's legacy default stream. Device memory is used only
    // after the work that is queued there, and is finished with when the call returns.
    void *stream;
    // Null, or a flag that another thread may set to end the call with GW_CANCELLED.
    const volatile bool *cancel;
} gw_stack;

static inline gw_stack gw_default_stack(void) {
    gw_stack stack;
    memset(&stack, 0, sizeof stack);
    stack.size = sizeof stack;
    return stack;
}

// In these calls, lists of points are in host memory. After a failure the caller's arrays may be
// partly written.

// As gw_find_paths(), with pair i on the stack's map i.
GW_API gw_status gw_stack_paths(const gw_stack *stack, const gw_query *query, const gw_pair *pairs,
                                size_t count, gw_batch **batch);

// Writes `count` fields, one after another, as gw_field's `float_costs` and `directions`. Either
// array may be null. Field i is of map i, and has the `goals_each` goals that start at
// goals[i * goals_each]. `strategy` may be null, and gets the name of one that was used. Where
// a direction is GW_LINK_DIRECTION, only gw_build_field() can say which link it means.
GW_API gw_status gw_stack_fields(const gw_stack *stack, const gw_query *query,
                                 const gw_point *goals, size_t goals_each, size_t count,
                                 float *costs, uint8_t *directions, const char **strategy);

// Sets costs[s * goal_count + g], in host memory, to what gw_find_paths() gives from start s to
// goal g. The stack must have a `map`.
GW_API gw_status gw_stack_distances(const gw_stack *stack, const gw_query *query,
                                    const gw_point *starts, size_t start_count,
                                    const gw_point *goals, size_t goal_count, double *costs);

// ---- Searches in steps: to watch one, or to spread it over frames

typedef struct gw_search gw_search;

typedef enum gw_mark {
    GW_MARK_FRONTIER = 1 << 0, // Reached, and waiting to be expanded.
    GW_MARK_ACTIVE = 1 << 1    // In a tile that is waiting for a visit.
} gw_mark;

// A search's own state, read from wherever it runs. Both arrays hold width * height cells.
typedef struct gw_search_view {
    int32_t width, height;
    const float *costs;   // The best known so far from the start. Infinite if not reached.
    const uint8_t *marks; // gw_mark values, joined with |.
    const gw_report *report;
} gw_search_view;

// The search sees the map as it is now, and finds the path that gw_find_path() would. This call
// does little: getting the map ready, and tracing and smoothing the path, are left to the budgets
// of gw_search_advance(), and so is finding that a named strategy's index is over its budget. Until
// it is freed it holds a workspace.
GW_API gw_status gw_search_begin(gw_map *map, const gw_query *query, gw_search **search);

// Works until the search is done, or for max_steps, or for about max_ms; 0 sets no limit. A step
// is one cell, corner or tile on the CPU, one wave, or one round of tile visits on the GPU. After a
// failure the search can only be freed.
GW_API gw_status gw_search_advance(gw_search *search, uint64_t max_steps, double max_ms,
                                   bool *done);

// The view belongs to the search, and lasts until the next call on it.
GW_API gw_status gw_search_inspect(gw_search *search, const gw_search_view **view);

// Does the work that is left, and gives the path. The search can still be inspected.
GW_API gw_status gw_search_finish(gw_search *search, gw_path **path);
GW_API void gw_search_free(gw_search *search);

// ---- Jobs: the same calls on the engine's threads

typedef struct gw_job gw_job;

// These copy their arguments and return at once. A job sees the map as it is now. Jobs of one
// priority start in the order of submission.
GW_API gw_status gw_submit_path(gw_map *map, const gw_query *query, gw_job **job);
GW_API gw_status gw_submit_batch(gw_map *map, const gw_query *query, const gw_pair *pairs,
                                 size_t count, gw_job **job);
GW_API gw_status gw_submit_field(gw_map *map, const gw_query *query, gw_job **job);

// gw_update_field() as a job. It takes the field and sets *field to null, unless this call fails.
// gw_job_take_field() gives it back. A job that fails, or is cancelled in time, frees it.
GW_API gw_status gw_submit_update(gw_map *map, gw_field **field, gw_job **job);

// gw_map_prepare() as a job, which has no result. What it has built stays if it is cancelled.
GW_API gw_status gw_submit_prepare(gw_map *map, const gw_query *query, gw_job **job);

// The share of a preparation's stages that are done, from 0 to 1. For other jobs, 0 until they end.
// Never blocks.
GW_API double gw_job_progress(gw_job *job);

// Whether the job has ended, with a result or a failure. Never blocks. If it has not ended and the
// engine has no threads, this first works on the engine's jobs for about a millisecond.
GW_API bool gw_job_poll(gw_job *job);

// Waits for the end, and returns the job's status.
GW_API gw_status gw_job_wait(gw_job *job);

// Asks the job to end with GW_CANCELLED, unless it ends first. Never blocks, and may be called
// while another thread waits. A job that has not started ends when its turn comes.
GW_API void gw_job_cancel(gw_job *job);

// Wait for a job of the matching kind and hand over its result, once.
GW_API gw_status gw_job_take_path(gw_job *job, gw_path **path);
GW_API gw_status gw_job_take_batch(gw_job *job, gw_batch **batch);
GW_API gw_status gw_job_take_field(gw_job *job, gw_field **field);

// Cancels the job if it still runs, and frees any result that was not taken. Never blocks. A job
// that has not started lets go of everything at once.
GW_API void gw_job_free(gw_job *job);

#ifdef __cplusplus
}
#endif

#include "crowd.h"
#include "files.h"

#endif
