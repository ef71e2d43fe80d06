// A move's rank is counted in steps: first what it adds to the unit's way, and then the trouble
// that it is likely to cause. The lowest is tried first.
#include "turn.h"

#include "passages.h"
#include "plans.h"

// What one turn's moves are weighed against.
typedef struct scales {
    const gwi_ground *ground;
    const gwi_unit *unit;
    const float *costs; // Its field's, if it follows that.
    bool has_way;
    float left;     // As gwi_left_to_go() has it.
    float per_step; // 1 over the cost of its wanted move, which is what waiting is taken to cost.
} scales;

typedef struct weight {
    float extra; // In steps.
    float left;
    int kind; // A gwi_option_kind.
} weight;

static inline float cost_of(const gwi_ground *ground, uint32_t from, gwi_move move) {
    return gwi_heading_of(move) >= GWI_BY_LINK
               ? gwi_cost_of_link(ground, from, gwi_end_of(move))
               : gwi_cost_of_step(ground, from, gwi_heading_of(move));
}

static GWI_ALWAYS_INLINE scales scales_for(const gwi_ground *ground, const gwi_unit *unit) {
    const uint32_t steps = ground->spots[unit->cell].steps;
    const bool goes_on = gwi_is_a_move(unit->wanted);
    const bool has_way = goes_on || unit->cell == unit->goal;
    const float step = goes_on ? cost_of(ground, unit->cell, unit->wanted)
                       : steps ? gwi_cost_of_step(ground, unit->cell, gwi_lowest_bit(steps))
                               : 1;
    const float *costs =
        has_way && gwi_follows_field(unit) ? unit->shared->field->float_costs : NULL;
    return (scales){ground, unit, costs, has_way, gwi_left_to_go(unit), 1 / step};
}

// Fills in the shift if the unit's route would need one.
static GWI_ALWAYS_INLINE weight weigh(const scales *basis, gwi_move move, gwi_shift *shift) {
    const gwi_unit *unit = basis->unit;
    const int heading = gwi_heading_of(move);
    const bool is_wanted = move == unit->wanted;
    weight found = {INFINITY, INFINITY, GWI_ASIDE};
    if (basis->costs) {
        found.left = basis->costs[gwi_end_of(move)];
        found.extra = cost_of(basis->ground, unit->cell, move) + (found.left - basis->left);
    } else if (is_wanted) {
        found.left = basis->left - 1;
    } else if (basis->has_way && heading != GWI_BY_LINK) {
        found.extra = gwi_weigh_shift(basis->ground, &unit->route, unit->cell, heading, shift);
        found.left = (float)gwi_count_after_shift(&unit->route, *shift);
    }
    const bool is_lost = found.extra == INFINITY;
    found.extra = is_wanted ? 0 : GWI_MIN(GWI_MAX(found.extra * basis->per_step, -1), 1000);
    found.kind = !is_wanted * (GWI_ASIDE + (found.extra > 0.9F) + is_lost);
    return found;
}

bool gwi_weigh_move(const gwi_ground *ground, const gwi_unit *unit, gwi_option *option) {
    const scales basis = scales_for(ground, unit);
    const weight found = weigh(&basis, option->move, &option->shift);
    option->kind = (uint8_t)found.kind;
    return found.left < INFINITY || !basis.costs;
}

// ---- Ranks

// What counts against a move, apart from its cost.
typedef struct troubles {
    uint64_t dice;
    float chance;
    uint32_t pushers_next; // The cell that its pusher will want next.
    float in_pushers_way;
    bool is_packed; // It has joined its mates, and a stranger is passing through them.
} troubles;

static troubles troubles_of(gw_crowd *crowd, const gwi_turn *turn, const gwi_turn *pusher) {
    const gwi_unit *unit = turn->unit;
    // Chance breaks ties. It has more say the more often a unit is pushed off its goal, so that two
    // units cannot push each other to and fro for ever.
    troubles found = {gwi_roll_dice(crowd), 0.02F + (unit->joined ? 0.25F * (float)unit->delay : 0),
                      .pushers_next = GW_NO_UNIT};
    if (pusher && pusher->chosen.kind == GWI_ON_ITS_WAY && pusher->unit->goal != unit->goal) {
        gwi_way way = gwi_way_of(pusher->unit);
        way.cell = unit->cell;
        way.left -= way.left > 0;
        found.pushers_next = gwi_end_of(gwi_next_move(&crowd->ground, way));
        const bool shuts_in = gwi_lacks_room(crowd, found.pushers_next, unit->cell) &&
                              gwi_would_shut_in(crowd, way, unit);
        found.in_pushers_way = shuts_in ? 2000 : 0.6F;
    }
    found.is_packed = turn->kind == GWI_FORCED && unit->joined && gwi_has_mates(crowd, unit);
    return found;
}

// The first pusher's cell is free. In a packed group, a push that keeps near it soon ends there,
// and so a stranger gets through by turning a few units round it.
static float distance_after(const gwi_turn *turn, gwi_move move) {
    const gw_point offset = gwi_offset_after(turn, move);
    return (float)GWI_MIN(GWI_MAX(offset.x, -offset.x) + GWI_MAX(offset.y, -offset.y), 100);
}

static GWI_ALWAYS_INLINE float rank_of(const gwi_turn *turn, troubles *against, gwi_move move,
                                       weight found, bool is_taken) {
    // A group has room only at its edge. So a mate that finds no free cell asks its outermost
    // neighbour.
    if (turn->kind == GWI_MAKES_ROOM) {
        const float share = found.left < turn->ceiling ? found.left / turn->ceiling : 1;
        return 1000 * (is_taken ? 2 - share : share);
    }
    float rank = turn->kind == GWI_BACKS_AWAY && found.extra < 1000 ? 0 : found.extra;
    rank += (float)(int32_t)((against->dice <<= 4) >> 59) * against->chance / 32;
    rank += (float)is_taken * (against->is_packed ? 4 * distance_after(turn, move) : 0.25F);
    rank += (float)(gwi_end_of(move) == against->pushers_next) * against->in_pushers_way;
    // All keep to the right, so that opposite streams form lanes.
    const int turning = gwi_heading_of(move) - gwi_heading_of(turn->unit->wanted);
    return rank + (float)(turning >> 2 & gwi_is_a_move(turn->unit->wanted)) * 0.05F;
}

// ---- Listing

static GWI_ALWAYS_INLINE void add_option(gwi_turn *turn, const scales *basis, troubles *against,
                                         gwi_move move) {
    gwi_option *option = &turn->options[turn->count];
    option->move = move;
    const weight found = weigh(basis, move, &option->shift);
    const bool is_taken = basis->ground->spots[gwi_end_of(move)].unit != GW_NO_UNIT;
    const float rank = rank_of(turn, against, move, found, is_taken);
    const bool is_wanted = found.kind == GWI_ON_ITS_WAY;
    const bool is_lost = found.kind == GWI_LOSES_ITS_WAY;
    const bool is_allowed = is_lost ? !basis->costs & (turn->ceiling == INFINITY)
                                    : is_wanted | (found.left < turn->ceiling);
    const bool is_refused = ((turn->kind == GWI_UNFORCED) & (found.kind >= GWI_OUT_OF_ITS_WAY)) |
                            ((turn->kind == GWI_BACKS_AWAY) & is_wanted);
    option->kind = (uint8_t)found.kind;
    turn->keys[turn->count] = (uint32_t)(int32_t)((rank + 1) * 4096) * 16 + turn->count;
    turn->count = (uint8_t)(turn->count + (is_allowed & !is_refused));
}

// A unit that is free to wait never turns by more than a right angle.
static uint32_t headings_worth_weighing(const gwi_turn *turn) {
    const int heading = gwi_heading_of(turn->unit->wanted);
    return turn->kind == GWI_UNFORCED && heading < GWI_DIRECTIONS
               ? 0xC7C7U << heading >> GWI_DIRECTIONS
               : UINT8_MAX;
}

static void add_links(gwi_turn *turn, const scales *basis, troubles *against) {
    const gwi_unit *unit = turn->unit;
    if (gwi_heading_of(unit->wanted) == GWI_BY_LINK)
        add_option(turn, basis, against, unit->wanted);
    const gwi_ground_link *links = NULL;
    const size_t count = gwi_links_from(basis->ground, unit->cell, &links);
    for (size_t i = 0; i < count && turn->count < GWI_MOST_OPTIONS; i++) {
        const gwi_move move = gwi_make_move(links[i].to, GWI_BY_LINK);
        if (move != unit->wanted && links[i].to != unit->cell &&
            gwi_is_open(basis->ground, links[i].to))
            add_option(turn, basis, against, move);
    }
}

void gwi_list_options(gw_crowd *crowd, gwi_turn *restrict turn, const gwi_turn *pusher) {
    const gwi_ground *ground = &crowd->ground;
    const uint32_t cell = turn->unit->cell;
    const gwi_spot spot = ground->spots[cell];
    const int32_t *offsets = ground->offsets[spot.marks % GWI_PLACES];
    uint32_t clear = 0;
    for (int heading = 0; heading < GWI_DIRECTIONS; heading++) {
        const uint32_t to = cell + (uint32_t)offsets[heading];
        clear |= (uint32_t)(!ground->spots[to].claim & (to != turn->avoided)) << heading;
    }
    clear &= spot.steps & headings_worth_weighing(turn);
    turn->listed = true;
    if (!clear && !(spot.marks & GWI_HAS_LINKS))
        return;
    const scales basis = scales_for(ground, turn->unit);
    troubles against = troubles_of(crowd, turn, pusher);
    for (; clear; clear &= clear - 1) {
        const int heading = gwi_lowest_bit(clear);
        add_option(turn, &basis, &against,
                   gwi_make_move(cell + (uint32_t)offsets[heading], heading));
    }
    if (spot.marks & GWI_HAS_LINKS)
        add_links(turn, &basis, &against);
}
