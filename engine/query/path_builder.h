// Makes a gw_path from a grid path's waypoints. A path may have millions of cells, so this can stop
// and resume.
#ifndef GWI_QUERY_PATH_BUILDER_H
#define GWI_QUERY_PATH_BUILDER_H

#include "engine/search/smooth.h"
#include "engine/search/waypoints.h"
#include "request.h"

// The caller sets the first four, and the rest start as zeros.
typedef struct gwi_path_builder {
    gwi_allocator *allocator;
    gw_path outline; // It has no cells. Its waypoints' jumps are marked, or listed in its `jumps`.
    const gwi_layer *layer; // With one, the cost is worked out; else the outline's stands.
    bool smooths;

    int pass;
    size_t at, cells;
    gwi_path_cost cost;
    bool has_jumps;
    gwi_smoothing smoothing;
    struct gwi_whole_path *made;
} gwi_path_builder;

// It may be paused. Once it is done, `path` is the caller's, and the builder can only be ended.
gw_status gwi_build_path(gwi_path_builder *builder, const gwi_pace *pace, gw_path **path);
void gwi_end_path_builder(gwi_path_builder *builder);

gwi_kept_report *gwi_report_of_path(gw_path *path);

// All of that at once, for an outline that has its cost and its report.
gw_status gwi_expand_path(gwi_allocator *allocator, const gw_path *outline, gw_path **path);

#endif
