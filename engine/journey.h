// A journey answers one path query by a series of searches, and can stop and resume. Most need one
// search; a blocked end needs none; a partial path needs up to three.
#ifndef GWI_JOURNEY_H
#define GWI_JOURNEY_H

#include "request.h"

typedef enum gwi_leg {
    GWI_TO_GOAL,
    GWI_SURVEY,     // A flood, to learn which cells are affordable.
    GWI_TO_NEAREST, // To the cells that come nearest to a goal.
    GWI_ARRIVED
} gwi_leg;

// It must not move once begun.
typedef struct gwi_journey {
    gwi_request *request;
    gwi_leg leg;
    gw_point start;
    gwi_points targets;
    gwi_task task;
    const gwi_strategy *strategy; // Of `search`, which is the latest leg's, or null.
    void *search;
    gwi_leg searched_leg;
    double leg_ms;

    gw_outcome outcome;
    gwi_route route;
    size_t goal_index;
} gwi_journey;

// End the journey even after a failure.
gw_status gwi_journey_begin(gwi_journey *journey, gwi_request *request);

// Works for that many steps or about that long, unless it arrives first.
gw_status gwi_journey_advance(gwi_journey *journey, uint64_t steps, double ms);

// Fills a cost and a mark for each cell, from the latest search.
gw_status gwi_journey_inspect(gwi_journey *journey, float *costs, uint8_t *marks);
void gwi_journey_end(gwi_journey *journey);

// The result of a journey that has arrived.
gw_status gwi_journey_path(const gwi_journey *journey, gw_path **path);

// Makes a path from a grid path's waypoints. `shown` replaces them in the result, if not null.
gw_status gwi_make_path(gwi_heap *heap, const gw_path *outline, const gwi_points *shown,
                        gw_path **path);

#endif
