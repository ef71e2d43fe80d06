// Gives each unit of a crowd a way to its goal, and keeps those ways up to date with the map.
#ifndef GWI_CROWD_PLANS_H
#define GWI_CROWD_PLANS_H

#include "units.h"

// A unit takes a goal when it is added or sent, and drops it when it is sent again or removed.
void gwi_take_goal(gw_crowd *crowd, gwi_unit *unit, uint32_t goal);
void gwi_drop_goal(gw_crowd *crowd, gwi_unit *unit);

// Whether other units have the same goal.
static inline bool gwi_has_mates(const gw_crowd *crowd, const gwi_unit *unit) {
    return crowd->ground.spots[unit->goal].bound > 1;
}

// Does one step's planning. After a failure, what was not done is still due.
gw_status gwi_plan(gw_crowd *crowd);

// Frees every route and field. A unit must then take a goal before it is used.
void gwi_forget_plans(gw_crowd *crowd);

#endif
