// A pane shows one strategy's answer to the question: a field, a crowd, or a search that is watched
// step by step and timed again unwatched. A new field is a job. The watched search, the crowd and
// a field's update run in slices on the worker thread:
//
//     pane_begin_slice(pane, steps);  pane_run_slice(pane, ms);  pane_end_slice(pane);
//
// pane_run_slice() runs on the worker and touches only the fields down to `slice`, so the main
// thread can draw the rest meanwhile.
#ifndef VIEWER_PANE_H
#define VIEWER_PANE_H

#include "common/messages.h"
#include "crowd.h"

// A number of steps that no search reaches, and that a double holds exactly.
#define ALL_STEPS (UINT64_C(1) << 62)

typedef enum pane_state { PANE_RUNNING, PANE_DONE, PANE_FAILED } pane_state;

typedef enum pane_task { TASK_SEARCH, TASK_FIELD, TASK_UPDATE, TASK_CROWD } pane_task;

typedef struct pane_slice {
    gw_search *search;
    gw_field *field; // While it is being updated.
    gw_crowd *crowd;
    bool has_orders;      // The crowd has been sent to the ends as they now are.
    uint64_t crowd_steps; // Taken in this slice, in `crowd_ms`.
    double crowd_ms;
    uint64_t last_step; // That the crowd may take.
    uint64_t steps;     // How many it may take.
    uint64_t counted_steps;
    const gw_search_view *view;
    gw_path *path;
    double inspect_ms;
    gw_status status;
    problem why;
} pane_slice;

typedef struct pane_timing {
    int runs;  // How many unwatched runs have ended. The figures are valid from the first.
    bool over; // No more will be made.
    double ms; // The quickest.
    double cost;
} pane_timing;

typedef struct pane {
    gw_map *map;
    const question *asked;
    gw_query query;
    pane_task task;
    bool on_gpu;
    pane_slice slice;
    gw_job *job; // An unwatched run, or the field.
    bool in_slice;

    pane_state state;
    gw_status status; // With `why`, for PANE_FAILED.
    problem why;
    // After a restart these keep the last answer until there is a new one, so that a drag does not
    // flicker. `view` and `field` are null during a slice that may change them.
    const gw_search_view *view;
    gw_path *path;
    gw_field *field;
    crowd_copy people;
    char strategy[48], device[96];
    uint64_t expanded, steps;
    uint64_t total_steps; // How many the watched search is to take; 0 until that is known.
    double inspect_ms;
    pane_timing timing;

    double steps_due; // Steps that it is due to take.
    // Whether those come with the passing of time. If so, a crowd's last step is drawn as a glide,
    // of which the share `glide_left` is still to be shown.
    bool plays;
    double glide_left;
    uint64_t revision; // Grows whenever there is a new view, field or final cost to shade by.
} pane;

// Drops the work in progress, and what is shown as well.
void pane_clear(pane *this_pane);

// Drops the work in progress. What `asked` and `query` point to must last until the next restart.
// If `goes_on`, the question allows a field to be updated, or a crowd to walk on from where it is.
void pane_restart(pane *this_pane, gw_map *map, const question *asked, const gw_query *query,
                  bool goes_on);
void pane_fail(pane *this_pane, gw_status status, const char *reason);

// Whether a slice would do anything.
bool pane_has_steps(const pane *this_pane);
void pane_begin_slice(pane *this_pane, uint64_t steps);
void pane_run_slice(pane *this_pane, double ms);
void pane_end_slice(pane *this_pane);

// Whether the field, or an unwatched run, is still to come.
bool pane_has_jobs(const pane *this_pane);

// Starts the next job, or takes in one that has ended. Returns true if it took one in.
bool pane_poll_jobs(pane *this_pane);

// The cost known for a cell of the map: infinite if it is not reached, NaN if nothing is known.
double pane_cost(const pane *this_pane, gw_point cell);

// The side of the tiles that the pane's search visits, or 0 if it has none.
int32_t pane_tile_side(const pane *this_pane);

#endif
