// Ranks the corners, by taking them out of the graph one at a time.
#ifndef GWI_CORNERS_CONTRACTION_H
#define GWI_CORNERS_CONTRACTION_H

#include "engine/rules/corner_query.h"
#include "engine/search/strategy.h"

// An edge of the graph or a short cut over several, as one of its ends holds it.
typedef struct gwi_ranked_edge {
    uint32_t to, length;
    uint16_t
        onward; // A bit for each sector by which a shortest path can go on, if it came by this.
    uint16_t sector; // The bit of the sector by which this edge leaves.
} gwi_ranked_edge;

typedef struct gwi_corner_edges {
    uint32_t first, count, capacity;
} gwi_corner_edges;

// Each corner keeps only its edges to higher corners. Any two corners that a path joins have a
// shortest one that only rises and then only falls.
typedef struct gwi_contraction {
    uint32_t *order; // The corners, from the lowest rank to the highest.
    gwi_corner_edges *lists;
    gwi_ranked_edge *edges;
} gwi_contraction;

// Fails with GW_UNSUPPORTED if it would read more than `most_reads` edges, or if a path may cost
// more than GWI_TABLE_CEILING. Free the result even after a failure.
gw_status gwi_contract(const gwi_setup *setup, const gwi_corner_graph *graph, uint64_t most_reads,
                       gwi_contraction *result);
void gwi_contraction_free(gwi_contraction *contraction);

static inline const gwi_ranked_edge *gwi_edges_up(const gwi_contraction *contraction,
                                                  uint32_t corner) {
    return contraction->edges + contraction->lists[corner].first;
}

#endif
