#include "passages.h"

// Units do not look further than this along a passage.
enum { LONGEST_PASSAGE = 256 };

// A cell gives no room if it is held, or is a dead end in which a unit rests.
static bool gives_room(const gw_crowd *crowd, uint32_t cell) {
    const gwi_spot *spot = &crowd->ground.spots[cell];
    const bool dead_end = !(spot->steps & (spot->steps - 1)) && !(spot->marks & GWI_HAS_LINKS);
    if ((!dead_end && !crowd->long_holds) || spot->unit == GW_NO_UNIT)
        return true;
    const gwi_unit *unit = &crowd->units[spot->unit];
    return unit->held < GWI_LONG_HOLD && !(dead_end && gwi_is_at_rest(unit));
}

int gwi_count_exits(const gw_crowd *crowd, uint32_t cell, uint32_t before, uint32_t *exit) {
    const gwi_ground *ground = &crowd->ground;
    int count = 0;
    for (uint32_t left = ground->spots[cell].steps; left && count < 2; left &= left - 1) {
        const uint32_t to = gwi_beside(ground, cell, gwi_lowest_bit(left));
        if (to != before && gives_room(crowd, to))
            *exit = to, count++;
    }
    const gwi_ground_link *links = NULL;
    const size_t link_count = gwi_links_from(ground, cell, &links);
    for (size_t i = 0; i < link_count && count < 2; i++)
        if (links[i].to != before && gwi_is_open(ground, links[i].to))
            *exit = links[i].to, count++;
    return count;
}

bool gwi_would_shut_in(const gw_crowd *crowd, gwi_way way, const gwi_unit *other) {
    const gwi_ground *ground = &crowd->ground;
    const uint32_t goal = way.unit->goal;
    if (goal == other->goal || way.left > LONGEST_PASSAGE || way.cell == goal)
        return false;
    uint32_t before = way.cell, exit = 0;
    int length = 0;
    for (; way.cell != goal; length++) {
        before = way.cell;
        if (length == LONGEST_PASSAGE || !gwi_walk_on(ground, &way) ||
            gwi_count_exits(crowd, way.cell, before, &exit) > 1)
            return false;
    }
    gwi_way others = gwi_way_of(other);
    for (int i = 0; i <= length && others.cell != goal; i++)
        if (!gwi_walk_on(ground, &others))
            return true;
    return others.cell != goal || !gwi_walk_on(ground, &others) || others.cell == before;
}

static bool can_back_out(const gw_crowd *crowd, uint32_t cell, uint32_t before) {
    for (int length = 0; length < LONGEST_PASSAGE; length++) {
        uint32_t exit = 0;
        const int exits = gwi_count_exits(crowd, cell, before, &exit);
        if (exits != 1)
            return exits > 1;
        before = cell, cell = exit;
    }
    return false;
}

// The unit on a cell, if it has yet to move in this step and is able to.
static gwi_unit *undecided_at(const gw_crowd *crowd, uint32_t cell) {
    gwi_unit *unit = gwi_unit_at(crowd, cell);
    return unit && !unit->claim && !unit->held ? unit : NULL;
}

// A neighbour that would follow the unit into a passage, but must go in first.
static gwi_unit *neighbour_to_let_by(const gw_crowd *crowd, const gwi_unit *unit, uint32_t next) {
    const gwi_ground *ground = &crowd->ground;
    for (uint32_t left = ground->spots[unit->cell].steps; left; left &= left - 1) {
        const uint32_t cell = gwi_beside(ground, unit->cell, gwi_lowest_bit(left));
        gwi_unit *other = cell == next ? NULL : undecided_at(crowd, cell);
        if (!other || gwi_end_of(other->wanted) != unit->cell || other->goal == unit->goal)
            continue;
        gwi_way way = gwi_way_of(other);
        if (gwi_walk_on(ground, &way) && gwi_end_of(gwi_next_move(ground, way)) == next &&
            gwi_would_shut_in(crowd, way, unit))
            return other;
    }
    return NULL;
}

gwi_unit *gwi_partner_to_swap_with(const gw_crowd *crowd, const gwi_unit *unit, uint32_t next) {
    gwi_unit *partner = undecided_at(crowd, next);
    if (!partner || !gwi_would_shut_in(crowd, gwi_way_of(unit), partner))
        partner =
            gwi_is_narrow(&crowd->ground, next) ? neighbour_to_let_by(crowd, unit, next) : NULL;
    return partner && can_back_out(crowd, unit->cell, next) ? partner : NULL;
}
