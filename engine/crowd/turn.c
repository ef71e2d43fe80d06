// A move's rank is what it adds to the unit's way, plus the trouble that it is likely to cause. The
// lowest is tried first. Moves are ranked side by side with no branches, which lets the compiler
// use vectors: in a jam this is where most of the time goes.
#include "turn.h"

#include "passages.h"
#include "plans.h"

// Ranks count in these parts of the unit's wanted move, which is also what waiting is taken to
// cost.
enum {
    STEP = 1024,
    DEARER_THAN_WAITING = STEP * 9 / 10,
    WORST = 1000 * STEP,
    FOR_A_TAKEN_CELL = STEP / 4,
    // The least for a move that brings it no nearer. It could otherwise go to and fro for ever over
    // cheap ground, rather than push a unit that stands on dear ground.
    FOR_NO_PROGRESS = STEP * 4 / 10,
    FOR_A_LEFT_TURN = STEP / 20, // All keep to the right, so that opposite streams form lanes.
    FOR_THE_PUSHERS_WAY = STEP * 6 / 10,
    FOR_BEING_SHUT_IN = 2 * WORST
};

// What is known of each move, at the same index as in its turn.
typedef struct prospects {
    int32_t is_open[GWI_MOST_OPTIONS];
    int32_t is_taken[GWI_MOST_OPTIONS];
    float extra[GWI_MOST_OPTIONS]; // Added to the cost of its way. Infinite if it loses that.
    float left[GWI_MOST_OPTIONS];  // As gwi_left_to_go() will have it.
    int32_t trouble[GWI_MOST_OPTIONS];
} prospects;

static inline float cost_of(const gwi_ground *ground, uint32_t from, gwi_move move) {
    return gwi_heading_of(move) >= GWI_BY_LINK
               ? gwi_cost_of_link(ground, from, gwi_end_of(move))
               : gwi_cost_of_step(ground, from, gwi_heading_of(move));
}

static bool has_way(const gwi_unit *unit) {
    return gwi_is_a_move(unit->wanted) || unit->cell == unit->goal;
}

// Null unless it follows a field, and has a way there.
static const float *costs_to_go(const gwi_unit *unit) {
    return has_way(unit) && gwi_follows_field(unit) ? unit->shared->field->float_costs : NULL;
}

// ---- Weighing

// Gives the extra cost of any one move.
static float weigh(const gwi_ground *ground, const gwi_unit *unit, gwi_move move, gwi_shift *shift,
                   float *left) {
    const float *costs = costs_to_go(unit);
    *left = costs ? costs[gwi_end_of(move)] : (float)unit->route.count - 1;
    if (move == unit->wanted)
        return 0;
    if (costs)
        return cost_of(ground, unit->cell, move) + (*left - costs[unit->cell]);
    if (!has_way(unit) || gwi_heading_of(move) == GWI_BY_LINK)
        return INFINITY;
    const float extra =
        gwi_weigh_shift(ground, &unit->route, unit->cell, gwi_heading_of(move), shift);
    *left = (float)gwi_count_after_shift(&unit->route, *shift);
    return extra;
}

bool gwi_weigh_move(const gwi_ground *ground, const gwi_unit *unit, gwi_option *option) {
    float left = 0;
    const float extra = weigh(ground, unit, option->move, &option->shift, &left);
    option->kind = option->move == unit->wanted ? GWI_ON_ITS_WAY
                   : extra < INFINITY           ? GWI_OUT_OF_ITS_WAY
                                                : GWI_LOSES_ITS_WAY;
    return extra < INFINITY || !costs_to_go(unit);
}

// The same for all eight steps at once, whether or not they are open.
static void weigh_steps_by_field(const gwi_ground *ground, uint32_t cell, const float *costs,
                                 prospects *restrict seen) {
    float steps[GWI_DIRECTIONS];
    gwi_costs_of_steps(ground, cell, steps);
    for (int i = 0; i < GWI_DIRECTIONS; i++)
        seen->left[i] = costs[gwi_beside(ground, cell, i)];
    for (int i = 0; i < GWI_DIRECTIONS; i++)
        seen->extra[i] = steps[i] + (seen->left[i] - costs[cell]);
}

static void weigh_moves(const gwi_ground *ground, gwi_turn *turn, prospects *seen) {
    const float *costs = costs_to_go(turn->unit);
    if (costs)
        weigh_steps_by_field(ground, turn->unit->cell, costs, seen);
    for (int i = costs ? GWI_DIRECTIONS : 0; i < turn->count; i++) {
        seen->extra[i] = seen->left[i] = 0;
        if (seen->is_open[i])
            seen->extra[i] =
                weigh(ground, turn->unit, turn->moves[i], &turn->shifts[i], &seen->left[i]);
    }
}

// ---- Troubles

// The first pusher's cell is free. In a packed group, a push that keeps near it soon ends there,
// and so a stranger gets through by turning a few units round it.
static void keep_push_near(const gwi_turn *turn, prospects *seen) {
    for (int i = 0; i < turn->count; i++) {
        const gw_point offset = gwi_offset_after(turn, turn->moves[i]);
        const int32_t distance = GWI_MAX(offset.x, -offset.x) + GWI_MAX(offset.y, -offset.y);
        seen->trouble[i] = seen->is_taken[i] * 4 * STEP * GWI_MIN(distance, 100);
    }
}

// A group has room only at its edge. So a mate that finds no free cell asks its outermost
// neighbour.
static void seek_room(const gwi_turn *turn, prospects *seen) {
    for (int i = 0; i < turn->count; i++) {
        const float share = seen->left[i] < turn->ceiling ? seen->left[i] / turn->ceiling : 1;
        seen->trouble[i] = (int32_t)(WORST * (seen->is_taken[i] ? 2 - share : share));
    }
}

// What a turn's keys are made from, apart from its prospects.
typedef struct scales {
    gwi_move wanted;
    float per_cost; // Turns a cost into a rank.
    float ceiling;
    float left;           // What it has to go from where it stands.
    int32_t most_extra;   // More than this rules a move out.
    int32_t most_counted; // And more than this adds nothing to its rank.
    int32_t may_go_on, may_lose_way;
    int32_t dice, chance;
    uint32_t pushers_next; // The cell that its pusher will want next.
    int32_t for_pushers_next;
} scales;

static void heed_pusher(const gw_crowd *crowd, const gwi_unit *unit, const gwi_turn *pusher,
                        scales *basis) {
    if (!pusher || pusher->chosen.kind != GWI_ON_ITS_WAY || pusher->unit->goal == unit->goal)
        return;
    gwi_way way = gwi_way_of(pusher->unit);
    way.cell = unit->cell;
    way.left -= way.left > 0;
    basis->pushers_next = gwi_end_of(gwi_next_move(&crowd->ground, way));
    const bool shuts_in = gwi_lacks_room(crowd, basis->pushers_next, unit->cell) &&
                          gwi_would_shut_in(crowd, way, unit);
    // To flee straight before a pusher may be far cheaper than to step aside, but never ends their
    // meeting. So a unit that is held up now and then steps aside whatever that costs.
    const bool must_dodge = shuts_in || (unit->delay >= GWI_HELD_UP && basis->dice == 0);
    basis->for_pushers_next = must_dodge ? FOR_BEING_SHUT_IN : FOR_THE_PUSHERS_WAY;
}

static scales scales_for(gw_crowd *crowd, const gwi_turn *turn) {
    const gwi_ground *ground = &crowd->ground;
    const gwi_unit *unit = turn->unit;
    const uint32_t steps = ground->spots[unit->cell].steps;
    const float step = gwi_is_a_move(unit->wanted) ? cost_of(ground, unit->cell, unit->wanted)
                       : steps ? gwi_cost_of_step(ground, unit->cell, gwi_lowest_bit(steps))
                               : 1;
    const float *costs = costs_to_go(unit);
    // Chance breaks ties. It has more say the more often a unit is pushed off its goal, so that two
    // units cannot push each other to and fro for ever.
    return (scales){.wanted = unit->wanted,
                    .per_cost = STEP / GWI_MAX(step, 1e-30F),
                    .ceiling = turn->ceiling,
                    .left = costs ? costs[unit->cell] : (float)unit->route.count,
                    .most_extra = turn->kind == GWI_UNFORCED ? DEARER_THAN_WAITING : WORST,
                    .most_counted = turn->kind <= GWI_FORCED ? WORST : -STEP,
                    .may_go_on = turn->kind != GWI_BACKS_AWAY,
                    .may_lose_way = !costs && turn->ceiling == INFINITY,
                    .dice = (int32_t)(gwi_roll_dice(crowd) >> 60),
                    .chance = 1 + unit->joined * unit->delay * STEP / 64,
                    .pushers_next = GW_NO_UNIT};
}

// ---- Listing

static GWI_ALWAYS_INLINE int32_t key_of(const scales *basis, const prospects *seen, gwi_move move,
                                        int i) {
    const int32_t is_wanted = move == basis->wanted, is_lost = seen->extra[i] == INFINITY;
    const float scaled = seen->extra[i] * basis->per_cost;
    const float least = seen->left[i] < basis->left ? -STEP : FOR_NO_PROGRESS;
    const float floored = scaled > least ? scaled : least;
    const int32_t extra = (int32_t)(floored < WORST ? floored : WORST) & (is_wanted - 1);
    const int32_t is_low = seen->left[i] < basis->ceiling;
    const int32_t is_allowed = seen->is_open[i] & (extra <= basis->most_extra) &
                               ((is_wanted & basis->may_go_on) | (is_lost & basis->may_lose_way) |
                                ((is_wanted | is_lost) < is_low));
    const int32_t kind = (GWI_ASIDE + (extra > DEARER_THAN_WAITING) + is_lost) & (is_wanted - 1);
    const int32_t turning = gwi_heading_of(move) - gwi_heading_of(basis->wanted);
    const int32_t rank = STEP + (is_lost ? WORST : GWI_MIN(extra, basis->most_counted)) +
                         seen->trouble[i] + ((5 * i ^ basis->dice) & 15) * basis->chance +
                         (gwi_end_of(move) == basis->pushers_next ? basis->for_pushers_next : 0) +
                         (turning & 4 ? FOR_A_LEFT_TURN : 0);
    return is_allowed ? gwi_make_key(rank, kind, i) : GWI_NO_KEY;
}

// A unit that is free to wait never turns by more than a right angle.
static uint32_t headings_worth_weighing(const gwi_turn *turn) {
    const int heading = gwi_heading_of(turn->unit->wanted);
    return turn->kind == GWI_UNFORCED && heading < GWI_DIRECTIONS
               ? 0xC7C7U << heading >> GWI_DIRECTIONS
               : UINT8_MAX;
}

// Says whether the move is open.
static GWI_ALWAYS_INLINE int32_t look_at(const gwi_ground *ground, gwi_turn *turn, prospects *seen,
                                         int i, gwi_move move, int32_t is_legal) {
    const gwi_spot *spot = &ground->spots[gwi_end_of(move)];
    turn->moves[i] = move;
    seen->is_taken[i] = spot->unit != GW_NO_UNIT;
    seen->trouble[i] = seen->is_taken[i] * FOR_A_TAKEN_CELL;
    return seen->is_open[i] = is_legal & !spot->claim & (gwi_end_of(move) != turn->avoided);
}

static void look_at_links(const gwi_ground *ground, gwi_turn *turn, prospects *seen) {
    const gwi_unit *unit = turn->unit;
    if (gwi_heading_of(unit->wanted) == GWI_BY_LINK)
        (void)look_at(ground, turn, seen, turn->count++, unit->wanted, true);
    const gwi_ground_link *links = NULL;
    const size_t count = gwi_links_from(ground, unit->cell, &links);
    for (size_t i = 0; i < count && turn->count < GWI_MOST_OPTIONS; i++) {
        const gwi_move move = gwi_make_move(links[i].to, GWI_BY_LINK);
        if (move != unit->wanted && links[i].to != unit->cell &&
            gwi_is_legal(ground, unit->cell, move))
            (void)look_at(ground, turn, seen, turn->count++, move, true);
    }
}

// False if no move is open.
static bool look_round(const gwi_ground *ground, gwi_turn *restrict turn,
                       prospects *restrict seen) {
    const uint32_t cell = turn->unit->cell;
    const gwi_spot here = ground->spots[cell];
    const int32_t *offsets = ground->offsets[here.marks % GWI_PLACES];
    const uint32_t steps = here.steps & headings_worth_weighing(turn);
    int32_t any = 0;
    for (int i = 0; i < GWI_DIRECTIONS; i++)
        any |= look_at(ground, turn, seen, i, gwi_make_move(cell + (uint32_t)offsets[i], i),
                       (int32_t)(steps >> i & 1));
    turn->count = GWI_DIRECTIONS;
    if (here.marks & GWI_HAS_LINKS)
        look_at_links(ground, turn, seen);
    return any || turn->count > GWI_DIRECTIONS;
}

bool gwi_list_options(gw_crowd *crowd, gwi_turn *restrict turn, const gwi_turn *pusher) {
    const gwi_unit *unit = turn->unit;
    prospects seen;
    if (!look_round(&crowd->ground, turn, &seen))
        return false;
    weigh_moves(&crowd->ground, turn, &seen);
    if (turn->kind == GWI_MAKES_ROOM)
        seek_room(turn, &seen);
    else if (turn->kind == GWI_FORCED && unit->joined && gwi_has_mates(crowd, unit))
        keep_push_near(turn, &seen);
    scales basis = scales_for(crowd, turn);
    heed_pusher(crowd, unit, pusher, &basis);
    for (int i = 0; i < GWI_DIRECTIONS; i++)
        turn->keys[i] = key_of(&basis, &seen, turn->moves[i], i);
    for (int i = GWI_DIRECTIONS; i < turn->count; i++)
        turn->keys[i] = key_of(&basis, &seen, turn->moves[i], i);
    return true;
}
