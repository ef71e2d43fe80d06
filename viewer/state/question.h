// What the user is asking of the map.
#ifndef VIEWER_QUESTION_H
#define VIEWER_QUESTION_H

#include "common/geometry.h"

enum { MAX_GOALS = 64, MAX_PANES = 2 };

// For an army or a crowd: the most units, and how many cells are tried for each.
enum { MAX_UNITS = 1500, PLACING_TRIES = 64 };

typedef enum mode {
    MODE_SEARCH,
    MODE_RACE,
    // Every cell's cost and direction to the nearest goal.
    MODE_FIELD,
    // Every cell within the cost limit of the start.
    MODE_RANGE,
    // Units that share no cell, on their way to the start and the goals.
    MODE_CROWD
} mode;

typedef struct question {
    mode mode;
    size_t strategies[MAX_PANES]; // Places in the engine's list.
    gw_point start;
    gw_point goals[MAX_GOALS];
    // The size of each goal that is a rectangle, or else zeros. Its corner is in `goals`.
    gw_rect areas[MAX_GOALS];
    size_t goal_count;
    gw_moves moves;
    gw_wrap wrap;
    int32_t agent_size;
    double radius;
    uint64_t flags;
    double max_cost;    // Always set: a range heeds it even without GW_LIMIT_COST.
    gw_rect camp;       // Where an army or a crowd sets out from.
    bool camp_is_given; // Otherwise it is the whole map.
    unsigned round;     // Grows when the user asks for the same again, from the beginning.
    // These come from the command line, and the lists lie in its settings.
    double within;
    const gw_cost *costs;
    const gw_point *occupied;
    size_t cost_count, occupied_count;
} question;

static inline bool asks_for_field(const question *asked) {
    return asked->mode == MODE_FIELD || asked->mode == MODE_RANGE;
}

// A crowd's teams share fields.
static inline bool needs_fields(const question *asked) {
    return asks_for_field(asked) || asked->mode == MODE_CROWD;
}

static inline size_t count_units(const question *asked) {
    const int cells_a_unit = asked->camp_is_given ? 2 : 12;
    return (size_t)clamp(asked->camp.width * asked->camp.height / cells_a_unit, 4, MAX_UNITS);
}

static inline size_t count_panes(const question *asked) {
    return asked->mode == MODE_RACE ? MAX_PANES : 1;
}

static inline bool limits_cost(const question *asked) {
    return asked->mode == MODE_RANGE || (asked->flags & GW_LIMIT_COST);
}

static inline gw_rect area_of_goal(const question *asked, size_t index) {
    const gw_rect size = asked->areas[index];
    return (gw_rect){asked->goals[index].x, asked->goals[index].y, size.width ? size.width : 1,
                     size.height ? size.height : 1};
}

// These two compare questions about one map.

static inline bool same_rules(const question *a, const question *b) {
    return a->mode == b->mode && a->round == b->round && a->strategies[0] == b->strategies[0] &&
           a->moves == b->moves && a->wrap == b->wrap && a->agent_size == b->agent_size &&
           a->radius == b->radius && a->flags == b->flags && a->max_cost == b->max_cost;
}

static inline bool same_ends(const question *a, const question *b) {
    bool same = same_cell(a->start, b->start) && a->goal_count == b->goal_count;
    for (size_t i = 0; same && i < a->goal_count; i++) {
        const gw_rect first = area_of_goal(a, i), second = area_of_goal(b, i);
        same = memcmp(&first, &second, sizeof first) == 0;
    }
    return same;
}

// The query points into the question, whose areas it completes.
static inline gw_query make_query(question *asked, const char *strategy) {
    const bool range = asked->mode == MODE_RANGE;
    gw_query query = gw_default_query();
    query.start = asked->start;
    query.goals = range ? &asked->start : asked->goals;
    query.goal_count = range ? 1 : asked->goal_count;
    for (size_t i = 0; !range && i < asked->goal_count; i++) {
        const gw_rect area = asked->areas[i] = area_of_goal(asked, i);
        if (area.width > 1 || area.height > 1) {
            query.goal_count = 0;
            query.areas = asked->areas;
            query.area_count = asked->goal_count;
        }
    }
    query.within = range ? 0 : asked->within;
    query.costs = asked->costs;
    query.cost_count = asked->cost_count;
    query.occupied = asked->occupied;
    query.occupied_count = asked->occupied_count;
    query.wrap = asked->wrap;
    query.strategy = strategy;
    query.moves = asked->moves;
    query.agent_size = asked->agent_size;
    query.radius = asked->radius;
    query.flags = asked->flags | (range ? GW_OUTWARD | GW_LIMIT_COST : 0);
    query.max_cost = asked->max_cost;
    return query;
}

#endif
