#include "gathering.h"

#include "plans.h"

static bool is_beside_joined_mate(const gw_crowd *crowd, const gwi_unit *unit) {
    const gwi_ground *ground = &crowd->ground;
    for (uint32_t left = ground->spots[unit->cell].steps; left; left &= left - 1) {
        const uint32_t cell = gwi_beside(ground, unit->cell, gwi_lowest_bit(left));
        const gwi_unit *other = gwi_unit_at(crowd, cell);
        if (other && other->joined && other->goal == unit->goal)
            return true;
    }
    return false;
}

// Whether a unit may gather behind another. No stranger keeps it from its goal, unless it is held.
static bool is_settled(const gwi_unit *unit, const gwi_unit *ahead) {
    return ahead->cell == unit->goal && ahead->goal != unit->goal ? ahead->held > 0 : ahead->joined;
}

void gwi_meet(gw_crowd *crowd, gwi_unit *unit, const gwi_unit *ahead) {
    const bool is_mate = ahead->goal == unit->goal, is_on_goal = ahead->cell == unit->goal;
    unit->gathered = false;
    if (!is_settled(unit, ahead) || (!is_mate && !gwi_has_mates(crowd, unit)))
        return;
    unit->joined = unit->joined || is_mate || is_on_goal || is_beside_joined_mate(crowd, unit);
    if (!unit->joined)
        return;
    unit->gathered = unit->tries == GWI_TRIES_TO_GATHER;
    if (!unit->gathered && (!is_mate || gwi_is_at_rest(ahead) || ahead->held))
        unit->tries++;
    // A route that was shifted may lead the long way round, or back through its mates.
    if (unit->gathered && unit->strayed)
        gwi_need_path(crowd, unit);
}

bool gwi_may_close_up(const gw_crowd *crowd, const gwi_unit *unit) {
    const gwi_move next = gwi_next_move(&crowd->ground, gwi_way_of(unit));
    const gwi_unit *ahead = gwi_unit_at(crowd, gwi_end_of(next));
    return unit->gathered && (unit->need == GWI_NEEDS_A_PATH || !ahead || !is_settled(unit, ahead));
}
