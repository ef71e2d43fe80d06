// The panes of one question, and the pace at which they are shown.
//
// A race is slow motion. Each pane is first timed unwatched, and then both are slowed by the same
// factor, so a strategy that is twice as quick finishes in half the time.
#ifndef VIEWER_PANES_H
#define VIEWER_PANES_H

#include "document.h"
#include "pane.h"
#include "question.h"

enum { MAX_STRATEGIES = 12, REASON_SIZE = 256 };

typedef enum speed {
    SPEED_STEPS,
    SPEED_CRAWL,
    SPEED_SLOW,
    SPEED_NORMAL,
    SPEED_FAST,
    SPEED_INSTANT
} speed;

// Why each strategy cannot answer the question; "" for one that can.
typedef struct obstacles {
    char reasons[MAX_STRATEGIES][REASON_SIZE];
} obstacles;

typedef struct pane_set {
    const gw_strategy_info *strategies[MAX_STRATEGIES];
    size_t strategy_count;
    obstacles unavailable;

    question asked; // The question as it stood at the last restart.
    pane items[MAX_PANES];
    double began_ms;

    // These belong to the worker during a slice.
    bool first_slice;
    double slice_ms;
    obstacles found_obstacles;
} pane_set;

const char *speed_name(speed pace);

// How long a whole search is to take at this speed.
double speed_seconds(speed pace);

void panes_init(pane_set *panes, gw_engine *engine);
void panes_clear(pane_set *panes);

// SIZE_MAX if there is none by that name.
size_t panes_find_strategy(const pane_set *panes, const char *name);

// Brings the library's map up to date, and puts the question to it.
void panes_restart(pane_set *panes, document *doc, const question *asked);

// False while a field that has only just been asked for is being built. Otherwise a drag would
// cancel every field before it could be shown.
bool panes_may_restart(const pane_set *panes);

// Makes the steps of `seconds` of playing due.
void panes_play(pane_set *panes, speed pace, double seconds);

// Makes so many more steps due in each pane; a negative count takes them back.
void panes_add_due_steps(pane_set *panes, double steps);

// The three stages of a slice. panes_begin_slice() returns false if none is due, and
// panes_run_slice() runs on the worker thread.
bool panes_begin_slice(pane_set *panes, speed pace);
void panes_run_slice(void *context);
void panes_end_slice(pane_set *panes);

// Returns true if a job has ended.
bool panes_poll_jobs(pane_set *panes);

bool panes_have_jobs(const pane_set *panes);
bool panes_running(const pane_set *panes);
bool panes_due(const pane_set *panes);

#endif
