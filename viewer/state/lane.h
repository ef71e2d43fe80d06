// One strategy's answer to the question: a search that is watched step by step and timed again
// unwatched, or a field. The watched search runs in slices on the errand thread:
//
//     lane_lend(lane, steps);  lane_work(lane, ms);  lane_collect(lane);
//
// lane_work() touches only the fields down to `slice`, so the rest can be drawn meanwhile.
#ifndef VIEWER_LANE_H
#define VIEWER_LANE_H

#include "common/messages.h"

// As good as no limit, and exact as a double.
#define ALL_STEPS (UINT64_C(1) << 62)

typedef enum lane_state { LANE_RUNNING, LANE_DONE, LANE_FAILED } lane_state;

typedef struct lane_slice {
    gw_search *search;
    uint64_t steps; // How many it may take.
    uint64_t rehearsed_steps;
    const gw_search_view *view;
    gw_path *path;
    double inspect_ms;
    gw_status status;
    problem why;
} lane_slice;

typedef struct lane_timing {
    int runs;  // How many unwatched runs have ended. The figures are valid from the first.
    bool over; // No more will be made.
    double ms; // The quickest.
    double cost;
} lane_timing;

typedef struct lane {
    gw_map *map;
    gw_query query;
    bool on_gpu;
    lane_slice slice;
    gw_job *job; // An unwatched run, or the field.
    bool builds_field;
    bool lent;

    lane_state state;
    gw_status status; // With `why`, for LANE_FAILED.
    problem why;
    // After a restart these show the last answer until there is news, so that a drag does not
    // flicker. `view` is null while the search is lent.
    const gw_search_view *view;
    gw_path *path;
    gw_field *field;
    char strategy[48], device[96];
    uint64_t expanded, steps;
    uint64_t total_steps; // How many the watched search is to take; 0 until that is known.
    double inspect_ms;
    lane_timing timing;

    double owed;       // Steps that it is due to take.
    uint64_t revision; // Grows whenever there is a new view, field or final cost to shade by.
} lane;

// Drops the work in progress, and what is shown as well.
void lane_clear(lane *track);

// Drops the work in progress. What `query` points to must last until the next restart.
void lane_restart(lane *track, gw_map *map, const gw_query *query, bool builds_field);
void lane_fail(lane *track, gw_status status, const char *reason);

// Whether a slice would do anything.
bool lane_has_steps(const lane *track);
void lane_lend(lane *track, uint64_t steps);
void lane_work(lane *track, double ms);
void lane_collect(lane *track);

// Whether the field, or an unwatched run, is still to come.
bool lane_has_jobs(const lane *track);

// Starts the next job, or takes in one that has ended. Returns true if it took one in.
bool lane_tend_jobs(lane *track);

// The cost known for a cell of the map: infinite if it is not reached, NaN if nothing is known.
double lane_cost(const lane *track, gw_point cell);

#endif
