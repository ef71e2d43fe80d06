// The lanes of one question, and the pace at which they are shown.
//
// A race is slow motion. Each lane is first timed unwatched, and then both are slowed by the same
// factor, so a strategy that is twice as quick finishes in half the time.
#ifndef VIEWER_LANES_H
#define VIEWER_LANES_H

#include "document.h"
#include "lane.h"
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

typedef struct lanes {
    const gw_strategy_info *strategies[MAX_STRATEGIES];
    size_t strategy_count;
    obstacles barred;

    question asked; // The question as it stood at the last restart.
    lane tracks[MAX_LANES];
    double began_ms;

    // These belong to the errand during a slice.
    bool first_slice;
    double slice_ms;
    obstacles surveyed;
} lanes;

const char *speed_name(speed pace);

// How long a whole search is to take at this speed.
double speed_seconds(speed pace);

void lanes_init(lanes *race, gw_engine *engine);
void lanes_clear(lanes *race);

// SIZE_MAX if there is none by that name.
size_t lanes_find_strategy(const lanes *race, const char *name);

// Brings the library's map up to date, and puts the question to it.
void lanes_restart(lanes *race, document *sheet, const question *asked);

// A field that has only just been asked for is given a moment, or a drag would never see one.
bool lanes_may_restart(const lanes *race);

// Makes the steps of `seconds` of playing due.
void lanes_play(lanes *race, speed pace, double seconds);

// Makes so many more steps due in each lane; a negative count takes them back.
void lanes_owe(lanes *race, double steps);

// A slice. lanes_lend() returns false if none is due. lanes_work() is for the errand.
bool lanes_lend(lanes *race, speed pace);
void lanes_work(void *context);
void lanes_collect(lanes *race);

// Returns true if a job has ended.
bool lanes_tend_jobs(lanes *race);

bool lanes_have_jobs(const lanes *race);
bool lanes_running(const lanes *race);
bool lanes_due(const lanes *race);

#endif
