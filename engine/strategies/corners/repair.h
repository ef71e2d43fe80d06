// Makes the corner graph of an edited layer from the graph that it had before.
#ifndef GWI_CORNERS_REPAIR_H
#define GWI_CORNERS_REPAIR_H

#include "engine/core/base.h"
#include "index.h"

// Long work that must stop on time is a series of passes over numbered items, a few at a step.
// Its progress starts as zeros.
typedef struct gwi_progress {
    int pass;
    size_t next; // The first item of the pass that is yet to be taken.
} gwi_progress;

typedef struct gwi_span {
    size_t first, end;
} gwi_span;

// Takes the next few of a pass's `count` items. With the last of them it moves on to the next pass.
static inline gwi_span gwi_take_items(gwi_progress *progress, size_t count, size_t most) {
    const gwi_span span = {progress->next, progress->next + GWI_MIN(most, count - progress->next)};
    progress->pass += span.end == count;
    progress->next = span.end == count ? 0 : span.end;
    return span;
}

enum { GWI_NEW_CORNER = GWI_MOST_CORNERS };

typedef struct gwi_added_edge {
    uint32_t from;
    gwi_edge edge;
} gwi_added_edge;

// How a repaired graph differs from the one before.
typedef struct gwi_graph_changes {
    uint32_t *origins; // For each corner, its earlier number or GWI_NEW_CORNER.
    gwi_added_edge *added;
    size_t added_count;
} gwi_graph_changes;

// A repair in progress. It starts as zeros.
typedef struct gwi_graph_repair {
    gwi_allocator *allocator;
    const gwi_corner_graph *before;
    gwi_stored_index *stored;
    gwi_corner_graph *graph;
    gwi_rects changed;
    gwi_graph_changes changes;
    gwi_progress progress;
    size_t rect; // The one that a pass over the changed cells has come to.

    uint32_t *successors; // For each earlier corner, its new number or GWI_NEW_CORNER.
    uint16_t *stale;      // For each corner, a bit for each sector that must be found afresh.
    uint32_t *seen_from;  // For each corner, 1 more than the last corner that had an edge to it.
    gwi_edge *fresh;      // The edges of the stale sectors, in order.
    size_t fresh_count, fresh_written;
    uint32_t written;      // Of all the edges.
    size_t replaced_count; // Of the earlier graph's edges, those that are not copied.
} gwi_graph_repair;

// Steps fill a graph that has been laid out, so that it is just what a build would make. `changed`
// covers every cell that differs. End the repair even after a failure.
gw_status gwi_begin_graph_repair(gwi_graph_repair *work, gw_engine *engine,
                                 const gwi_corner_graph *before, const gwi_rects *changed,
                                 gwi_stored_index *stored);
gw_status gwi_step_graph_repair(gwi_graph_repair *work, const gwi_setup *setup);
bool gwi_graph_is_repaired(const gwi_graph_repair *work);
void gwi_end_graph_repair(gwi_graph_repair *work);

#endif
