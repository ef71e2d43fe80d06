// A path finder answers one path query in stages, each of which is a search, and can stop and
// resume. Most queries need one stage; a blocked end needs none; a partial path needs up to three.
#ifndef GWI_QUERY_PATH_FINDER_H
#define GWI_QUERY_PATH_FINDER_H

#include "request.h"

typedef enum gwi_stage {
    GWI_TO_GOAL,
    GWI_FLOOD_IN_LIMIT, // A flood, to learn which cells are affordable.
    GWI_TO_NEAREST,     // To the cells that come nearest to a goal.
    GWI_FINISHED
} gwi_stage;

// It must not move once begun.
typedef struct gwi_path_finder {
    gwi_request *request;
    gwi_stage stage;
    gw_point start;
    gwi_points targets;
    gwi_task task;
    const gwi_strategy *strategy; // Of `search`, which is the latest stage's, or null.
    void *search;
    gwi_stage searched_stage;
    double stage_ms;

    gw_outcome outcome;
    gwi_route route;
    size_t goal_index;
} gwi_path_finder;

// End the finder even after a failure.
gw_status gwi_path_finder_begin(gwi_path_finder *finder, gwi_request *request);

// Works for that many steps or about that long, unless it finishes first.
gw_status gwi_path_finder_advance(gwi_path_finder *finder, uint64_t steps, double ms);

// Fills a cost and a mark for each cell, from the latest search.
gw_status gwi_path_finder_inspect(gwi_path_finder *finder, float *costs, uint8_t *marks);
void gwi_path_finder_end(gwi_path_finder *finder);

#endif
