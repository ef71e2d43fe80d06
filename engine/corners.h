// What the two corner strategies share on the host: their limits, the building of their indexes,
// and the choice between those.
#ifndef GWI_CORNERS_H
#define GWI_CORNERS_H

#include "corner_build.h"
#include "corner_query.h"
#include "engine.h"

// Times in microseconds, measured on an H200 and its Xeon host.
typedef struct gwi_corner_rates {
    // The caller's: for any call, for starting the workers, for each row and each of its waypoints,
    // and for any graph.
    double call, start, row, waypoint, graph;
    // The rest are one worker's, which is a thread or a warp.
    double graph_cell, graph_corner;
    double link;      // Linking both ends and a look in the table, for each edge that corners have.
    double expansion; // One corner of a search.
    double hop;       // One corner of a traced path.
    double guide_cost; // One corner of a guide's row.
} gwi_corner_rates;

// Where a strategy's indexes live, and who works on them: the host or the device.
typedef struct gwi_corner_home {
    // By gwi_guide_kind, with the graph for GWI_NO_GUIDE. Set it to GWI_CORNER_INDEXES.
    gwi_index_kind indexes[GWI_TABLE_GUIDE + 1];
    gwi_corner_rates rates;
    double (*workers)(const gw_engine *engine);
    size_t (*room)(const gw_engine *engine); // The most that a new guide may take. Optional.

    gw_status (*allocate)(gw_engine *engine, size_t bytes, void **block);
    void (*release)(gw_engine *engine, void *block); // Takes null.
    gw_status (*cells)(gwi_layer *layer, const gwi_cell **cells);
    gw_status (*run_step)(const gwi_call *call, const gwi_corner_graph *graph, gwi_build_step step);
    // Replaces each count by the sum of those before it, and puts the total after them.
    gw_status (*sum)(const gwi_call *call, uint32_t *counts, uint32_t count, uint32_t *total);
    // Fails with GW_UNSUPPORTED if a cost is over GWI_GUIDE_CEILING.
    gw_status (*fill_guide)(const gwi_call *call, const gwi_corner_graph *graph, gwi_guide guide);
} gwi_corner_home;

// The graph, and perhaps a guide: what a search runs on.
typedef struct gwi_corner_index {
    gwi_corner_graph graph;
    gwi_guide guide;
    uint32_t edge_count;
    size_t bytes; // Of the graph and the guide.
} gwi_corner_index;

// ---- corner_index.c

gw_status gwi_corners_build(gwi_layer *layer, void *context, void **index);
void gwi_corners_destroy(gw_engine *engine, void *index);
#define GWI_CORNER_INDEX {gwi_corners_build, gwi_corners_destroy}
#define GWI_CORNER_INDEXES {GWI_CORNER_INDEX, GWI_CORNER_INDEX, GWI_CORNER_INDEX}

gw_status gwi_corners_check(const gwi_call *call);
size_t gwi_corners_graph_bytes(const gwi_layer *layer, size_t edges);
size_t gwi_guide_bytes(gwi_guide_kind kind, uint32_t corners);

// Builds an index unless it is there. A guide whose costs are too high comes out as none.
gw_status gwi_corners_need(const gwi_corner_home *home, const gwi_call *call, gwi_guide_kind kind,
                           const gwi_corner_index **index);

// ---- corner_plan.c

// Builds the graph if need be, and gives it with the best guide at hand. A guide is built first if
// `batch`, which may be null, repays it. The index lasts while the layer is held.
gw_status gwi_corners_plan(const gwi_corner_home *home, const gwi_call *call,
                           const gwi_batch_task *batch, const gwi_corner_index **index);
gw_status gwi_corners_prepare(const gwi_corner_home *home, const gwi_call *call, size_t *bytes);
gwi_price gwi_corners_price(const gwi_corner_home *home, const gwi_workload *workload);
// Whether a planned batch repays the starting of the workers.
bool gwi_corners_worth_sharing(const gwi_corner_home *home, const gwi_batch_task *batch);

// ---- corner_answer.c

// The highest f that a call's searches keep.
static inline uint32_t gwi_corners_bound(const gwi_call *call) {
    return (uint32_t)GWI_MIN(call->limit, UINT32_MAX);
}

// A search that is not stepped may take its answer from the table.
static inline bool gwi_corners_unstepped(gwi_budget budget) {
    return budget.steps == UINT64_MAX;
}

// The failure of a search that met its ceiling.
gw_status gwi_corners_too_long(const gwi_call *call);

// A path's cost as a batch with waypoints gives it.
double gwi_corners_exact_cost(uint32_t cost, uint32_t diagonal_steps);

// Turns what a pen drew into waypoints, from the source on.
void gwi_corners_unwind(const gwi_place *trail, size_t count, gw_point *waypoints);

// A search's state, in host memory.
typedef struct gwi_corner_state {
    gwi_arrival arrival;
    uint32_t count; // Of the places and costs. 0 if there was no search.
    const gwi_place *places;
    const uint32_t *costs;
} gwi_corner_state;

// Fills a view: first the costs, then a mark for each visit that waits.
void gwi_corners_show_costs(const gwi_task *task, gwi_corner_state state, float *costs,
                            uint8_t *marks);
void gwi_corners_show_visit(const gwi_task *task, gwi_corner_state state, gwi_visit visit,
                            uint8_t *marks);

#endif
