// The library's crowd, as the viewer shows it. Its units are dealt out in turn into teams, of which
// one makes for the start and one for each goal, so that they must pass each other.
#ifndef VIEWER_CROWD_H
#define VIEWER_CROWD_H

#include "question.h"

typedef struct crowd_unit {
    gw_point cell, last; // Where it is, and where it was when it was last copied.
    bool has_way;
} crowd_unit;

// A copy of the units, which can be drawn while the crowd is taking a step.
typedef struct crowd_copy {
    crowd_unit units[MAX_UNITS];
    size_t count, arrived, without_way;
} crowd_copy;

// Team 0 is the start's, and the goals' follow.
static inline size_t team_of(const question *asked, size_t number) {
    return number % (asked->goal_count + 1);
}

// Sends the teams to the question's ends. It first makes the crowd if that is null, and fills it if
// it is empty, with units in the same places every time.
gw_status crowd_send_teams(gw_map *map, const gw_query *rules, const question *asked,
                           gw_crowd **crowd);

void crowd_copy_units(const gw_crowd *crowd, crowd_copy *copy);

#endif
