// The order in which units take their turns. Among units of one rank, the one that has been under
// way for longest goes first. So each unit's time comes, when it can push any other out of its way.
#ifndef GWI_CROWD_ORDER_H
#define GWI_CROWD_ORDER_H

#include "passages.h"

// A unit in a passage goes before those outside, so it is not pushed back, and others follow it
// through. That lasts until the ones who wait at the other end have waited too long.
typedef enum gwi_rank { GWI_URGENT, GWI_IN_PASSAGE, GWI_ORDINARY, GWI_NEEDS_NO_TURN } gwi_rank;

enum { GWI_URGENT_DELAY = 96 };

static inline uint8_t gwi_rank_of(const gwi_ground *ground, const gwi_unit *unit) {
    const bool is_urgent = (unit->delay >= GWI_URGENT_DELAY) | unit->backs_away;
    const int rank = is_urgent ? GWI_URGENT : GWI_ORDINARY - gwi_is_narrow(ground, unit->cell);
    return (uint8_t)(unit->held || unit->cell == unit->goal ? GWI_NEEDS_NO_TURN : rank);
}

// Memory is slow to reach at random. So every few steps a large crowd's units are sorted by the
// district that they stand in, and they then take their turns district by district. A failure
// changes nothing.
gw_status gwi_sort_if_large(gw_crowd *crowd);

// Lists the turns of a step in the crowd's scratch, and counts them. `ranks` holds gwi_rank values.
size_t gwi_list_turns(gw_crowd *crowd);

// After a step, when `ranks` holds 1 for each unit that keeps its place and 0 for each that goes to
// the back.
void gwi_update_order(gw_crowd *crowd);

#endif
