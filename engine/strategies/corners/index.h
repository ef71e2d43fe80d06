// What the two corner strategies share on the host: their limits, and their indexes.
#ifndef GWI_CORNERS_INDEX_H
#define GWI_CORNERS_INDEX_H

#include "engine/map/layer_cache.h"
#include "engine/rules/corner_build.h"
#include "engine/rules/corner_query.h"
#include "engine/search/strategy.h"

// Where a strategy's indexes are kept and built: on the host or on the device.
typedef struct gwi_corner_backend {
    // By gwi_table_kind, with the graph for GWI_NO_TABLE. Set it to GWI_CORNER_INDEXES.
    gwi_index_kind indexes[GWI_FULL_TABLE + 1];

    size_t (*available)(const gw_engine *engine); // The most that a new table may take. Optional.

    gw_status (*allocate)(gw_engine *engine, size_t bytes, void **block);
    void (*release)(gw_engine *engine, void *block); // Takes null.
    gw_status (*cells)(gwi_layer *layer, const gwi_cell **cells);
    gw_status (*run_step)(const gwi_setup *setup, const gwi_corner_graph *graph,
                          gwi_build_step step);
    // Replaces each count by the sum of those before it, and puts the total after them.
    gw_status (*sum)(const gwi_setup *setup, uint32_t *counts, uint32_t count, uint32_t *total);
    // Fails with GW_UNSUPPORTED if a cost is over GWI_TABLE_CEILING.
    gw_status (*fill_table)(const gwi_setup *setup, const gwi_corner_graph *graph,
                            gwi_distance_table table);
} gwi_corner_backend;

// The graph, and perhaps a table: what a search runs on.
typedef struct gwi_corner_index {
    gwi_corner_graph graph;
    gwi_distance_table table;
    uint32_t edge_count;
    size_t bytes; // Of the graph and the table.
} gwi_corner_index;

// A corner strategy's variant is its backend.
static inline const gwi_corner_backend *gwi_corners_backend(const gwi_strategy *strategy) {
    return strategy->methods->variant;
}

gw_status gwi_corners_build(gwi_layer *layer, void *context, void **index);
void gwi_corners_destroy(gw_engine *engine, void *index);
#define GWI_CORNER_INDEX {.build = gwi_corners_build, .destroy = gwi_corners_destroy}
#define GWI_CORNER_INDEXES {GWI_CORNER_INDEX, GWI_CORNER_INDEX, GWI_CORNER_INDEX}

gw_status gwi_corners_check(const gwi_setup *setup);

size_t gwi_table_bytes(gwi_table_kind kind, uint32_t corners);

// Builds an index unless it is there. A table whose costs are too high comes out as none.
gw_status gwi_corners_need(const gwi_setup *setup, gwi_table_kind kind,
                           const gwi_corner_index **index);

// The indexes that a layer has, and those that it could have.
typedef struct gwi_corner_survey {
    const gwi_corner_index *index;      // The best at hand. Null if the graph is not built.
    gwi_table_kind table;               // That index's.
    double degree;                      // The mean count of edges at a corner.
    bool buildable[GWI_FULL_TABLE + 1]; // It is better than the one at hand, and fits the budget.
    gwi_table_kind fullest;             // The best that is at hand or buildable.
} gwi_corner_survey;

gwi_corner_survey gwi_corners_survey(const gwi_corner_backend *backend, gwi_layer *layer);

// Builds the graph if need be, and gives it with the best table at hand. The index lasts while the
// layer is held.
gw_status gwi_corners_best(const gwi_setup *setup, const gwi_corner_index **index);
gw_status gwi_corners_prepare(const gwi_setup *setup, size_t *bytes);

#endif
