// Runs queries through the kernel that gives a warp to each.
#ifndef GWI_TILES_GPU_WARPS_H
#define GWI_TILES_GPU_WARPS_H

#include "engine/search/strategy.h"
#include "kernels/tiles/warp_work.h"

typedef struct gwi_warp_run {
    const gwi_setup *setup;
    gw_report *report;
    bool waypoints;
    int64_t reach;   // As in gwi_batch_task.
    bool wide;       // Searches start with wide costs. It is set if any has come to need them.
    uint32_t growth; // The lists are this many times their usual length.
    gwi_warp_query *queries; // The longest first. Only their ends need be set.
    uint32_t count;
    // Null, or called while the device works, and at the end. Each time more of the answers are in.
    gw_status (*receive)(void *context);
    void *context;

    // The results are in this block of pinned memory, which the caller frees, even after a failure.
    void *pinned;
    const gwi_warp_answer *answers;
    const uint32_t *runs;
    bool cramped; // Queries were left unfinished because there was no room for both widths at once.
} gwi_warp_run;

// How many cells from its goal a target may be, along a row or a column.
int32_t gwi_radius_of_reach(int64_t reach);

gw_status gwi_run_warps(gwi_warp_run *run);

#endif
