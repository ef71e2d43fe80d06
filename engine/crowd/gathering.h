// When units that share a goal stop trying to reach it.
//
// Such units are mates, and all others are strangers. A unit joins its mates when it reaches the
// goal, or is stopped beside one that has joined. It then has a few tries at pushing further in.
// Once those are spent it has gathered: it pushes nobody, and moves only when its next cell is
// free. So a group comes to rest, even where other groups want the same ground.
#ifndef GWI_CROWD_GATHERING_H
#define GWI_CROWD_GATHERING_H

#include "units.h"

enum {
    GWI_TRIES_TO_GATHER = 6,
    // A unit that gets this far by itself has left its mates, and must join them again.
    GWI_MOVES_TO_LEAVE = 8
};

// Decides whether a unit has gathered, and counts its try if not. `ahead` stands on its next cell.
void gwi_meet(gw_crowd *crowd, gwi_unit *unit, const gwi_unit *ahead);

// Whether a unit that gathered during this step has since been given a reason to go on.
bool gwi_may_close_up(const gw_crowd *crowd, const gwi_unit *unit);

static inline void gwi_gather(gwi_unit *unit) {
    unit->tries = GWI_TRIES_TO_GATHER;
    unit->joined = true;
    unit->gathered = unit->cell != unit->goal;
}

static inline void gwi_note_move_of_joined(gwi_unit *unit, bool on_its_way) {
    unit->roamed = (uint8_t)(on_its_way ? unit->roamed + 1 : GWI_MAX(unit->roamed - 1, 0));
    if (unit->roamed == GWI_MOVES_TO_LEAVE) {
        unit->joined = false;
        unit->tries = unit->roamed = 0;
    }
}

#endif
