// Keeps the corner indexes in host memory, and builds them on the engine's threads.
#include "cpu_backend.h"

#include "cpu_graph.h"
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "flooded_table.h"
#include "hierarchy.h"
#include "history.h"
#include "landmarks.h"

#include <math.h>

static gw_status allocate(gw_engine *engine, size_t bytes, void **block) {
    // The allocator hands a large block out again only for the same size, and an edit changes the
    // sizes of the graph's blocks a little. So they are rounded up by as much as a sixteenth.
    size_t step = 1;
    while (step <= bytes / 32)
        step *= 2;
    *block = gwi_alloc(engine->allocator, bytes / step + 1, step);
    return *block ? GW_OK : GW_OUT_OF_MEMORY;
}

static gw_status host_cells(gwi_layer *layer, const gwi_cell **cells) {
    *cells = layer->cells;
    return GW_OK;
}

static gw_status make_graph(const gwi_setup *setup, gwi_stored_index **stored) {
    return gwi_finish_host_graph(&gwi_host_corners, setup, stored);
}

static uint32_t landmark_count(uint32_t corners) {
    (void)corners;
    return GWI_HOST_LANDMARKS;
}

// ---- The table

enum {
    // A larger table is little quicker than hubs, since less of it stays in the cache.
    LARGEST_FULL_SIDE = 3500,
    LARGEST_TOP_SIDE = 2048
};

// A hierarchy is given up if it would take more than this, which is a second or two of work. A
// budget over the usual one raises these limits in proportion.
static const double USUAL_BUDGET = 1 << 30;
static const double MOST_HUB_BYTES = 40e6;
static const double MOST_READS = 1.2e9;
// It is not even tried on more corners than this, unless they form nearly a tree, as in a maze.
// Those are quick to rank, and have few hubs each, so their bound on hubs goes by the corner.
static const double MOST_CORNERS = 1 << 17;
static const double MOST_CORNERS_OF_A_TREE = 1 << 20;
static const double HUB_BYTES_TO_A_CORNER = 200;
// Failing that, a full table is flooded if it takes no more than this: see
// gwi_flooded_table_reads().
static const double MOST_FLOODED_READS = 6e8;

static double budget_scale(const gw_engine *engine) {
    return fmax((double)engine->options.index_budget / USUAL_BUDGET, 1);
}

// About how many walls stand free, so that paths pass on both sides. By Euler's formula it is the
// steps between open cells, less the cells and the open squares of four.
static gw_status count_islands(const gwi_setup *setup, double *islands) {
    const gwi_layer *layer = setup->layer;
    int64_t total = -layer->census.open;
    for (int32_t y = 0; y < layer->height; y++) {
        GWI_TRY(gwi_check_cancelled(setup));
        const gwi_cell *row = layer->cells + (size_t)y * (size_t)layer->pitch;
        int32_t sum = 0;
        for (int32_t x = 0; x < layer->width; x++)
            sum += gwi_can_move(row[x], GWI_EAST) + gwi_can_move(row[x], GWI_SOUTH) -
                   gwi_can_move(row[x], GWI_SOUTH_EAST);
        total += sum;
    }
    *islands = (double)GWI_MAX(total, 0);
    return GW_OK;
}

// Paths weave between islands in so many ways that the top of a hierarchy becomes nearly a complete
// graph. The guess at its reads is seldom too high, on scattered walls, rooms, streets or coasts.
gw_status gwi_check_hierarchy_prospects(const gwi_setup *setup, const gwi_corner_index *index) {
    const double scale = budget_scale(setup->engine);
    const double corners = index->graph.count;
    double islands = INFINITY;
    const bool nearly_a_tree = index->edge_count < 2.5 * corners;
    if (corners <= scale * (nearly_a_tree ? MOST_CORNERS_OF_A_TREE : MOST_CORNERS))
        GWI_TRY(count_islands(setup, &islands));
    const double ways = islands * (index->edge_count + 1.0) / corners;
    if (ways * ways / 5 > scale * MOST_READS)
        return gwi_fail(GW_UNSUPPORTED, "this map has too many corners for a hierarchy");
    return GW_OK;
}

// A budget over the usual one asks for the full table, if that takes no more than half of it.
static bool table_is_full(const gwi_layer *layer, size_t room) {
    const uint32_t corners = (uint32_t)layer->census.corners;
    const size_t bytes = gwi_square_table_bytes(corners);
    const bool asked_for =
        budget_scale(layer->engine) > 1 && bytes <= layer->engine->options.index_budget / 2;
    return (corners <= LARGEST_FULL_SIDE || asked_for) && bytes <= room;
}

static gw_status add_hierarchy(const gwi_setup *setup, size_t room, double scale,
                               gwi_stored_index *stored) {
    gwi_corner_index *index = &stored->index;
    const uint32_t corners = index->graph.count;
    const bool full = table_is_full(setup->layer, room);
    const double affordable = sqrt((double)room / 2 / sizeof(uint32_t));
    const uint32_t side =
        full ? corners : (uint32_t)fmin(affordable, fmin(corners - 1, LARGEST_TOP_SIDE));
    const size_t bytes = gwi_square_table_bytes(side) + (full ? 0 : gwi_hub_bounds_bytes(corners));
    if (side == 0 || bytes > room)
        return gwi_fail(GW_UNSUPPORTED, "no table of corners fits in %zu bytes", room);
    GWI_TRY(gwi_check_hierarchy_prospects(setup, index));
    const double allowed = fmax(scale * MOST_HUB_BYTES, HUB_BYTES_TO_A_CORNER * corners);
    const size_t hub_bytes = (size_t)fmin((double)(room - bytes), allowed);
    gwi_corner_table table;
    GWI_TRY(gwi_build_hierarchy(setup, &index->graph, side, hub_bytes,
                                (uint64_t)fmin(scale * MOST_READS, 1e18), &table));
    index->table = table;
    stored->blocks[0] = table.costs;
    stored->blocks[1] = table.hubs;
    index->hub_count = (uint32_t)(gwi_block_bytes(table.hubs) / sizeof(gwi_hub));
    index->bytes += bytes + index->hub_count * sizeof(gwi_hub);
    return GW_OK;
}

static gw_status add_table(const gwi_setup *setup, size_t room, gwi_stored_index *stored) {
    const double scale = budget_scale(setup->engine);
    const gw_status status = add_hierarchy(setup, room, scale, stored);
    gwi_corner_index *index = &stored->index;
    const size_t bytes = gwi_square_table_bytes(index->graph.count);
    if (status != GW_UNSUPPORTED || bytes > room ||
        gwi_flooded_table_reads(index) > scale * MOST_FLOODED_READS)
        return status;
    GWI_TRY(allocate(setup->engine, bytes, &stored->blocks[0]));
    index->table = (gwi_corner_table){.side = index->graph.count, .costs = stored->blocks[0]};
    index->bytes += bytes;
    return gwi_flood_table(setup, index);
}

const gwi_corner_backend gwi_host_corners = {
    .kinds = GWI_CORNER_KINDS,
    .landmark_count = landmark_count,
    .table_is_full = table_is_full,
    .allocate = allocate,
    .release = gwi_free_without_waiting,
    .cells = host_cells,
    .make_graph = make_graph,
    .fill_landmarks = gwi_fill_corner_landmarks,
    .add_table = add_table,
    .keep = gwi_keep_corner_index,
};
