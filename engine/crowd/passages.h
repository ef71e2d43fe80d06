// Passages one cell wide, in which units cannot pass each other. Pushing alone never sorts out two
// units whose goals lie in such a passage in the wrong order, so one backs out with the other
// following, and they change places at a junction. The idea is the swap of K. Okumura, "Improving
// LaCAM for scalable eventually optimal multi-agent pathfinding", IJCAI 2023.
#ifndef GWI_CROWD_PASSAGES_H
#define GWI_CROWD_PASSAGES_H

#include "units.h"

static inline bool gwi_is_narrow(const gwi_ground *ground, uint32_t cell) {
    const uint32_t steps = ground->spots[cell].steps, after_first = steps & (steps - 1);
    return !(after_first & (after_first - 1));
}

// Counts the ways on from a cell for a unit that has come from `before`, up to 2, and gives one.
int gwi_count_exits(const gw_crowd *crowd, uint32_t cell, uint32_t before, uint32_t *exit);

// Whether a unit that is pushed into a cell from `before` would have nowhere to step aside.
static inline bool gwi_lacks_room(const gw_crowd *crowd, uint32_t cell, uint32_t before) {
    uint32_t exit = 0;
    const uint32_t steps = crowd->ground.spots[cell].steps;
    const bool is_wide = gwi_bit_count(steps) > 4 && !crowd->long_holds;
    return !is_wide && gwi_count_exits(crowd, cell, before, &exit) < 2;
}

// Whether a unit on this way, from its next cell on, would drive `other` before it to the far side
// of its own goal with no room to step aside, though `other` has no business there.
bool gwi_would_shut_in(const gw_crowd *crowd, gwi_way way, const gwi_unit *other);

// The neighbour that a unit should draw after it as it backs away from its next cell, which lacks
// room. Null if it need not back away, or cannot.
gwi_unit *gwi_partner_to_swap_with(const gw_crowd *crowd, const gwi_unit *unit, uint32_t next);

#endif
