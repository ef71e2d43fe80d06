// A path finder answers one path query in stages, and can stop and resume in any of them. Most
// queries need one search; a blocked end needs none; a partial path needs up to four.
#ifndef GWI_QUERY_PATH_FINDER_H
#define GWI_QUERY_PATH_FINDER_H

#include "ends.h"
#include "engine/map/nearest.h"
#include "engine/search/smooth.h"

typedef enum gwi_stage {
    GWI_FINDING_STARTS,
    GWI_FINDING_GOALS,
    GWI_TO_GOAL,         // From each start in turn. There are several only if the unit walks out.
    GWI_FLOOD_TO_STARTS, // Back from the goals, where that is quicker than trying each start.
    // The rest are for a partial path. The nearest cells that can be reached are tried first. If
    // those cost too much, a flood finds the ones that do not.
    GWI_FINDING_NEAREST,
    GWI_TO_NEAREST,
    GWI_FLOOD_IN_LIMIT,
    GWI_FINDING_AFFORDABLE,
    GWI_TO_AFFORDABLE,
    GWI_ZOOMING,       // Another finder does it all again in finer units: see rules/units.h.
    GWI_SETTLING_TIES, // Of the path that was found: see search/ties.h.
    GWI_FINISHED
} gwi_stage;

// It must not move once begun.
typedef struct gwi_path_finder {
    gwi_request *request;
    gwi_stage stage;
    gwi_walk_out walk;
    gwi_moving moving;
    gwi_points starts;
    size_t next_start;
    gwi_stage aim;            // The stage of the search from each start.
    uint64_t expanded_before; // By the request, when the latest search began.
    gw_point start;
    gwi_goal_cells targets;

    // The latest search.
    gwi_task task;
    const gwi_strategy *strategy;
    void *search; // Or null.
    gwi_stage searched_stage;
    bool search_is_done;
    bool in_maze, has_left_maze;   // One that fills only part of the map.
    double search_ms, timed_since; // Its time so far, up to when the clock was last read.
    gwi_route trial;

    // For a partial path.
    gw_rect *goals;
    gwi_nearest nearest;
    gwi_rects unread; // Of the flood's cells.

    gw_outcome outcome;
    gwi_route route; // The best so far.
    size_t goal_index;
    gwi_smoothing ties;
    struct gwi_zoomed_finder *zoomed; // Null, or that other finder.
} gwi_path_finder;

// It goes as far as the first search, unless it is paused. End the finder even after a failure.
gw_status gwi_path_finder_begin(gwi_path_finder *finder, gwi_request *request);

// Works until it has finished. It is paused after that many steps, as well as by the request's
// pace.
gw_status gwi_path_finder_advance(gwi_path_finder *finder, uint64_t steps);

// Fills a cost and a mark for each cell, from the latest search.
gw_status gwi_path_finder_inspect(gwi_path_finder *finder, float *costs, uint8_t *marks);
void gwi_path_finder_end(gwi_path_finder *finder);

#endif
