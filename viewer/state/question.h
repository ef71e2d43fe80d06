// What the user is asking of the map.
#ifndef VIEWER_QUESTION_H
#define VIEWER_QUESTION_H

#include "geometry.h"

enum { MAX_GOALS = 64, MAX_PANES = 2 };

typedef enum mode {
    MODE_SEARCH,
    MODE_RACE,
    // Every cell's cost and direction to the nearest goal.
    MODE_FIELD,
    // Every cell within the cost limit of the start.
    MODE_RANGE
} mode;

typedef struct question {
    mode mode;
    size_t strategies[MAX_PANES]; // Places in the engine's list.
    gw_point start;
    gw_point goals[MAX_GOALS];
    size_t goal_count;
    gw_moves moves;
    int32_t agent_size;
    uint64_t flags;
    double max_cost; // Always set: a range heeds it even without GW_LIMIT_COST.
} question;

static inline bool asks_for_field(const question *asked) {
    return asked->mode == MODE_FIELD || asked->mode == MODE_RANGE;
}

static inline size_t count_panes(const question *asked) {
    return asked->mode == MODE_RACE ? MAX_PANES : 1;
}

static inline bool limits_cost(const question *asked) {
    return asked->mode == MODE_RANGE || (asked->flags & GW_LIMIT_COST);
}

// The query points into the question.
static inline gw_query make_query(const question *asked, const char *strategy) {
    const bool range = asked->mode == MODE_RANGE;
    gw_query query = gw_default_query();
    query.start = asked->start;
    query.goals = range ? &asked->start : asked->goals;
    query.goal_count = range ? 1 : asked->goal_count;
    query.strategy = strategy;
    query.moves = asked->moves;
    query.agent_size = asked->agent_size;
    query.flags = asked->flags | (range ? GW_OUTWARD | GW_LIMIT_COST : 0);
    query.max_cost = asked->max_cost;
    return query;
}

#endif
