// What the two corner strategies share on the host: their limits, their indexes, and what they make
// of the result of a search.
#ifndef GWI_CORNERS_INDEX_H
#define GWI_CORNERS_INDEX_H

#include "engine/map/layer_cache.h"
#include "engine/platform/atomics.h"
#include "engine/rules/corner_build.h"
#include "engine/rules/corner_query.h"
#include "engine/search/strategy.h"

// The parts of an index, from the cheapest to build to the dearest.
typedef enum gwi_corner_part { GWI_GRAPH, GWI_LANDMARKS, GWI_TABLE } gwi_corner_part;
enum { GWI_CORNER_PARTS = GWI_TABLE + 1, GWI_INDEX_BLOCKS = 3 };

// The graph, and perhaps landmarks and a table: what a search runs on. It never changes once built.
typedef struct gwi_corner_index {
    gwi_corner_graph graph;
    uint32_t edge_count;
    uint32_t *landmarks;     // Null, or their costs to every corner, as the backend lays them out.
    uint32_t lost_landmarks; // A bit for each whose costs were too dear to repair, and are all 0.
    gwi_corner_table table;
    uint32_t hub_count;
    size_t bytes; // Of all the parts.
} gwi_corner_index;

// An index with its memory. It owns the part that it adds, and holds a base that has the rest.
typedef struct gwi_stored_index {
    gwi_corner_index index;
    atomic_size_t references;
    const struct gwi_corner_backend *backend;
    struct gwi_stored_index *base;
    void *blocks[GWI_INDEX_BLOCKS];

    // While it is being built, which may be paused.
    double ms;                       // The time so far.
    size_t floods;                   // Those that are done, of its landmarks or its table.
    struct gwi_hierarchy *hierarchy; // Null, or the one that is half made.
} gwi_stored_index;

// Where a strategy's indexes are kept and built: on the host or on the device.
typedef struct gwi_corner_backend {
    gwi_index_kind kinds[GWI_CORNER_PARTS]; // Set it to GWI_CORNER_KINDS.

    const struct gwi_corner_backend *hierarchy_source; // Null if it builds its own.

    size_t (*available)(const gw_engine *engine); // The most that a new part may take. Optional.
    uint32_t (*landmark_count)(uint32_t corners);
    // Whether a table with that much room would be a full one.
    bool (*table_is_full)(const gwi_layer *layer, size_t room);

    gw_status (*allocate)(gw_engine *engine, size_t bytes, void **block);
    void (*release)(gw_engine *engine, void *block); // Takes null.
    gw_status (*cells)(gwi_layer *layer, const gwi_cell **cells);
    // Gives an index that has the graph, to be released.
    gw_status (*make_graph)(const gwi_setup *setup, gwi_stored_index **stored);

    // These fail with GW_UNSUPPORTED if the map does not suit, and the index then goes without.
    // They may be paused, and so may the one above.
    gw_status (*fill_landmarks)(const gwi_setup *setup, gwi_stored_index *stored);
    gw_status (*add_table)(const gwi_setup *setup, size_t room, gwi_stored_index *stored);

    // Optional, for a backend whose graph and landmarks survive edits. It hears of each that is
    // built.
    gw_status (*keep)(gwi_layer *layer, gwi_stored_index *stored);
} gwi_corner_backend;

extern const gwi_corner_backend gwi_host_corners, gwi_device_corners;

// A corner strategy's variant is its backend.
static inline const gwi_corner_backend *gwi_corners_backend(const gwi_strategy *strategy) {
    return strategy->variant;
}

gw_status gwi_corners_build(gwi_layer *layer, void *context, void **stored);
gwi_stored_index *gwi_corners_retain(gwi_stored_index *stored); // Takes null.
void gwi_corners_release(gw_engine *engine, void *stored);      // Takes null.
#define GWI_CORNER_KIND {.build = gwi_corners_build, .destroy = gwi_corners_release}
#define GWI_CORNER_KINDS {GWI_CORNER_KIND, GWI_CORNER_KIND, GWI_CORNER_KIND}

gw_status gwi_corners_check(const gwi_setup *setup);
gw_status gwi_corners_confirm(const gwi_setup *setup);

// For a backend's `make_graph`, in this order. The first gives an index whose graph is laid out but
// for its edges; release it even after a failure. The last is told how the graph was made.
gw_status gwi_corners_begin_graph(const gwi_corner_backend *backend, const gwi_setup *setup,
                                  gwi_stored_index **stored);
gw_status gwi_corners_allocate_edges(const gwi_setup *setup, gwi_stored_index *stored,
                                     size_t count);
gw_status gwi_corners_end_graph(const gwi_setup *setup, gwi_stored_index *stored, bool repaired,
                                double ms);

static inline size_t gwi_corner_landmark_bytes(const gwi_corner_backend *backend,
                                               uint32_t corners) {
    // The spare corner lets a backend align the costs.
    return gwi_size_product(backend->landmark_count(corners), (corners + 1) * sizeof(uint32_t));
}

static inline size_t gwi_square_table_bytes(uint32_t side) {
    return gwi_size_product(side, side * sizeof(uint32_t));
}

static inline size_t gwi_hub_bounds_bytes(uint32_t corners) {
    return (2 * (size_t)corners + 1) * sizeof(uint32_t);
}

// Builds the parts that are missing and fit, in order, as far as `last`. Gives the best index at
// hand, which lasts while the layer is held. It waits only for a thread that is building one of
// those parts.
gw_status gwi_corners_need(const gwi_corner_backend *backend, const gwi_setup *setup,
                           gwi_corner_part last, const gwi_corner_index **index);

// The parts that a layer has, and those that it could have.
typedef struct gwi_corner_survey {
    const gwi_corner_index *index;    // The best at hand. Null if the graph is not built.
    double degree;                    // The mean count of edges at a corner.
    bool buildable[GWI_CORNER_PARTS]; // It is untried, better than what is at hand, and may fit.
    uint32_t landmarks;               // How many there are, or would be.
    bool full_table;                  // The table is a full one, or would be.
} gwi_corner_survey;

// It never waits. While some thread builds a part above the graph, none of those is buildable.
gwi_corner_survey gwi_corners_survey(const gwi_corner_backend *backend, gwi_layer *layer);

// Builds or repairs the graph if need be, and gives the best index at hand.
gw_status gwi_corners_best(const gwi_setup *setup, const gwi_corner_index **index);

// Builds the cheapest part that is missing.
gw_status gwi_corners_improve(const gwi_setup *setup);
gw_status gwi_corners_prepare(const gwi_setup *setup, size_t *bytes);

// ---- Answers

// The highest f that a request's searches keep.
static inline uint32_t gwi_corners_bound(const gwi_setup *setup) {
    return (uint32_t)GWI_MIN(setup->limit, UINT32_MAX);
}

// A search that is not stepped may take its answer from the table.
static inline bool gwi_corners_unstepped(gwi_budget budget) {
    return budget.steps == UINT64_MAX;
}

// The failure of a search that met its ceiling.
gw_status gwi_corners_too_long(const gwi_setup *setup);

// A path's cost as a batch with waypoints gives it.
double gwi_corners_exact_cost(uint32_t cost, uint32_t diagonal_steps);

// Turns the positions that a tracer noted into waypoints, from the source on.
void gwi_corners_unwind(const gwi_position *turn_list, size_t count, gw_point *waypoints);

// A search's state, in host memory.
typedef struct gwi_corner_state {
    gwi_arrival arrival;
    uint32_t count; // Of the positions and costs. 0 if there was no search.
    const gwi_position *positions;
    const uint32_t *costs;
} gwi_corner_state;

// Fills a view: first the costs, then a mark for each visit that waits.
void gwi_corners_show_costs(const gwi_task *task, gwi_corner_state state, float *costs,
                            uint8_t *marks);
void gwi_corners_show_visit(const gwi_task *task, gwi_corner_state state, gwi_visit visit,
                            uint8_t *marks);

#endif
