// Units choose their cells one at a time, from the one that has been under way for longest. A unit
// may choose a cell whose unit has yet to choose. That unit then chooses at once, and must move. If
// it cannot, it stays and the first chooses again. This is priority inheritance with backtracking:
// K. Okumura and others, Artificial Intelligence 310, 2022.
//
// A unit that is pushed by a stranger takes whichever cell harms it least. One that is pushed by a
// mate only takes its turn early, unless it is at rest. Then it makes room, but never by going as
// far from the goal as the mate was. So such a push packs a group more closely.
#include "traffic.h"

#include "engine/core/status.h"
#include "gathering.h"
#include "order.h"
#include "passages.h"
#include "plans.h"

enum {
    MOST_LINKS_TRIED = 4,
    MOST_OPTIONS = GWI_DIRECTIONS + MOST_LINKS_TRIED,
    // A unit with this delay has lost patience, and always tries its own way first.
    IMPATIENT = 24,
    // One that has pushed in vain for so many steps lets the others go first.
    STEPS_TO_GIVE_WAY = 6,
    // A route that has been made dearer this often is planned again.
    MOST_STRAYS = 64,
    // One unit asks at most this many resting mates to make room.
    MOST_MATES_ASKED = 128,
    // Cells are fetched from memory so many units ahead. The units themselves are fetched earlier,
    // which brings most of their neighbours too.
    LOOK_AHEAD = 24,
    FAR_AHEAD = 256
};

typedef enum option_kind {
    ON_ITS_WAY,
    ASIDE,         // By its field, or with its route shifted.
    LOSES_ITS_WAY, // It can step back, or must ask whether it could get back.
} option_kind;

typedef struct option {
    gwi_move move;
    float rank; // The lowest is tried first.
    float left; // As left_to_go() will have it.
    gwi_shift shift;
    uint8_t kind;
    bool dearer; // Than its own way, by a step or more.
} option;

typedef enum turn_kind { UNFORCED, FORCED, MAKING_ROOM } turn_kind;

// One unit's choosing. The turns of a pusher and of those that it pushes lie in order.
typedef struct gwi_turn {
    gwi_unit *unit;
    gwi_move wanted; // The next on its way.
    float ceiling;   // It may move only to where it has less than this left to go.
    uint32_t partner;
    gw_point offset; // From the first pusher's cell, by the headings of the moves between.
    uint8_t kind;
    bool listed; // Until then, only the wanted move has been tried.
    uint8_t count;
    option chosen, options[MOST_OPTIONS];
} gwi_turn;

typedef struct traffic {
    gw_crowd *crowd;
    const gwi_ground *ground;
    gwi_spot *spots;
    size_t depth, capacity; // Of the crowd's turns.
    int mates_asked;        // By the first pusher.
    gw_status status;
} traffic;

// In its field's costs, or else in moves.
static float left_to_go(const gwi_unit *unit) {
    return unit->shared ? unit->shared->field->float_costs[unit->cell] : (float)unit->route.count;
}

// From 0 to 1.
static float draw(gw_crowd *crowd) {
    crowd->random = crowd->random * 6364136223846793005U + 1442695040888963407U;
    return (float)(int32_t)(crowd->random >> 48) / 65536;
}

// ---- Which moves are open

// Whether a step would cross a diagonal step that has been chosen. That one would start and end in
// the two cells at its sides.
static bool crosses(const traffic *run, uint32_t from, int heading) {
    if (heading % 2 == 0 || heading > GWI_NORTH_WEST || !run->ground->diagonals_cross)
        return false;
    const uint32_t left = gwi_beside(run->ground, from, heading - 1);
    const uint32_t right = gwi_beside(run->ground, from, (heading + 1) % GWI_DIRECTIONS);
    return run->spots[right].claim == 1 + (heading + 2) % GWI_DIRECTIONS ||
           run->spots[left].claim == 1 + (heading + 6) % GWI_DIRECTIONS;
}

static bool is_clear(const traffic *run, uint32_t from, gwi_move move) {
    return !run->spots[gwi_end_of(move)].claim && !crosses(run, from, gwi_heading_of(move));
}

static const gwi_turn *pusher_of(const traffic *run, const gwi_turn *turn) {
    return turn == run->crowd->turns ? NULL : turn - 1;
}

static bool may_take(const traffic *run, const gwi_turn *turn, gwi_move move) {
    const gwi_turn *pusher = pusher_of(run, turn);
    if (!is_clear(run, turn->unit->cell, move) ||
        (pusher && pusher->unit->cell == gwi_end_of(move)))
        return false;
    const gwi_unit *other = gwi_unit_at(run->crowd, gwi_end_of(move));
    if (!other)
        return true;
    if (turn->kind == MAKING_ROOM && (other->goal != turn->unit->goal || !gwi_is_at_rest(other) ||
                                      run->mates_asked >= MOST_MATES_ASKED))
        return false;
    return !other->held && run->depth < run->capacity;
}

// No unit is pushed over a one-way step or link that would strand it.
static bool could_recover(traffic *run, const gwi_unit *unit, gwi_move move) {
    const gwi_ground *ground = run->ground;
    const uint32_t to = gwi_end_of(move);
    if (gwi_is_legal(ground, to, gwi_move_between(ground, to, unit->cell)))
        return true;
    const uint32_t home = gwi_is_a_move(unit->wanted) ? unit->goal : unit->cell;
    bool reachable = false;
    const gw_status status =
        gw_map_reachable(ground->map, &ground->rules, gwi_cell_point(ground, to),
                         gwi_cell_point(ground, home), &reachable);
    run->status = status == GW_OK ? run->status : status;
    return reachable;
}

// ---- Ranking moves

// What one turn's options are weighed against.
typedef struct ranking {
    float step; // What the wanted move costs, and so what waiting is taken to cost.
    float left; // As left_to_go() has it.
    bool has_way;
    uint32_t pushers_next; // The cell that its pusher will want next.
    bool shuts_in;         // To go there is to be shut in.
} ranking;

static float cost_of(const gwi_ground *ground, uint32_t from, gwi_move move) {
    return gwi_heading_of(move) == GWI_BY_LINK
               ? gwi_cost_of_link(ground, from, gwi_end_of(move))
               : gwi_cost_of_step(ground, from, gwi_heading_of(move));
}

// Fills in the option, with its extra cost in steps as its rank. False if it is ruled out.
static bool weigh(const traffic *run, const gwi_turn *turn, const ranking *basis, option *choice) {
    const gwi_unit *unit = turn->unit;
    const int heading = gwi_heading_of(choice->move);
    float extra = INFINITY, left = INFINITY;
    if (basis->has_way && gwi_follows_field(unit)) {
        left = unit->shared->field->float_costs[gwi_end_of(choice->move)];
        extra = cost_of(run->ground, unit->cell, choice->move) + (left - basis->left);
        if (left == INFINITY)
            return false;
    } else if (basis->has_way && heading != GWI_BY_LINK) {
        extra = gwi_weigh_shift(run->ground, &unit->route, unit->cell, heading, &choice->shift);
        left = extra < INFINITY ? (float)gwi_count_after_shift(&unit->route, choice->shift) : left;
    }
    choice->kind = extra < INFINITY ? ASIDE : LOSES_ITS_WAY;
    choice->rank = GWI_MIN(extra / basis->step, 1000);
    choice->dearer = choice->rank > 0.9F;
    choice->left = left;
    return turn->ceiling == INFINITY || left < turn->ceiling;
}

static gw_point offset_after(const gwi_turn *turn, gwi_move move) {
    const int heading = gwi_heading_of(move);
    return heading < GWI_DIRECTIONS
               ? (gw_point){turn->offset.x + gwi_dx(heading), turn->offset.y + gwi_dy(heading)}
               : turn->offset;
}

// The first pusher's cell is free. In a packed group, a push that keeps near it soon ends there,
// and so a stranger gets through by turning a few units round it.
static float distance_after(const gwi_turn *turn, gwi_move move) {
    const gw_point offset = offset_after(turn, move);
    return (float)(GWI_MAX(offset.x, -offset.x) + GWI_MAX(offset.y, -offset.y));
}

// A group has room only at its edge. So a mate that finds no free cell asks its outermost
// neighbour.
static float rank_of_room(const traffic *run, const gwi_turn *turn, const option *choice) {
    const float share = choice->left / turn->ceiling;
    return gwi_unit_at(run->crowd, gwi_end_of(choice->move)) ? 2 - share : share;
}

// What else counts against a move, in steps.
static float hindrance(const traffic *run, const gwi_turn *turn, const ranking *basis,
                       gwi_move move) {
    const gwi_unit *unit = turn->unit, *other = gwi_unit_at(run->crowd, gwi_end_of(move));
    // Chance breaks ties. It has more say the more often a unit is pushed off its goal, so that two
    // units cannot push each other to and fro for ever.
    float against = draw(run->crowd) * (0.02F + (unit->joined ? 0.25F * (float)unit->delay : 0));
    if (other)
        against += gwi_end_of(other->wanted) == unit->cell ? 0.4F : 0.2F;
    if (other && turn->kind == FORCED && unit->joined && gwi_has_mates(run->crowd, unit))
        against += 4 * distance_after(turn, move);
    if (gwi_end_of(move) == basis->pushers_next)
        against += basis->shuts_in ? 2000 : 0.6F;
    // All keep to the right, so that opposite streams form lanes.
    if (gwi_is_a_move(turn->wanted) && (gwi_heading_of(move) - gwi_heading_of(turn->wanted)) & 4)
        against += 0.05F;
    return against;
}

static void add_option(const traffic *run, gwi_turn *turn, const ranking *basis, gwi_move move) {
    option choice = {move, .left = basis->left - (gwi_follows_field(turn->unit) ? basis->step : 1),
                     .kind = ON_ITS_WAY};
    const bool backs_away = turn->partner != GW_NO_UNIT;
    if (!may_take(run, turn, move) || (move != turn->wanted && !weigh(run, turn, basis, &choice)))
        return;
    if (backs_away) {
        if (move == turn->wanted || gwi_end_of(move) == run->crowd->units[turn->partner].cell)
            return;
        choice.rank = choice.kind == ASIDE ? 0 : 1000;
    } else if (choice.dearer && turn->kind == UNFORCED) {
        return; // It would rather wait.
    }
    choice.rank = turn->kind == MAKING_ROOM ? rank_of_room(run, turn, &choice)
                                            : choice.rank + hindrance(run, turn, basis, move);
    turn->options[turn->count++] = choice;
}

// A unit that is free to wait never turns by more than a right angle.
static uint32_t headings_worth_weighing(const gwi_turn *turn) {
    const int heading = gwi_heading_of(turn->wanted);
    if (turn->kind != UNFORCED || turn->partner != GW_NO_UNIT || heading >= GWI_DIRECTIONS)
        return UINT8_MAX;
    return 0xC7C7U << heading >> GWI_DIRECTIONS;
}

static void list_options(const traffic *run, gwi_turn *turn) {
    const gwi_ground *ground = run->ground;
    const gwi_unit *unit = turn->unit;
    const gwi_turn *pusher = pusher_of(run, turn);
    const uint32_t steps = run->spots[unit->cell].steps;
    ranking basis = {1, left_to_go(unit), gwi_is_a_move(turn->wanted) || unit->cell == unit->goal,
                     .pushers_next = GW_NO_UNIT};
    if (gwi_is_a_move(turn->wanted))
        basis.step = cost_of(ground, unit->cell, turn->wanted);
    else if (steps)
        basis.step = gwi_cost_of_step(ground, unit->cell, gwi_lowest_bit(steps));
    if (pusher && pusher->chosen.kind == ON_ITS_WAY && pusher->unit->goal != unit->goal) {
        gwi_way way = gwi_way_of(pusher->unit);
        (void)gwi_walk_on(ground, &way);
        basis.pushers_next = gwi_end_of(gwi_next_move(ground, way));
        basis.shuts_in = gwi_would_shut_in(run->crowd, way, unit);
    }
    turn->listed = true;
    if (gwi_is_a_move(turn->wanted))
        add_option(run, turn, &basis, turn->wanted);
    for (uint32_t left = steps & headings_worth_weighing(turn); left; left &= left - 1) {
        const gwi_move move = gwi_step_from(ground, unit->cell, gwi_lowest_bit(left));
        if (move != turn->wanted)
            add_option(run, turn, &basis, move);
    }
    const gwi_ground_link *links = NULL;
    const size_t link_count = gwi_links_from(ground, unit->cell, &links);
    for (size_t i = 0; i < link_count && turn->count < MOST_OPTIONS; i++) {
        const gwi_move move = gwi_make_move(links[i].to, GWI_BY_LINK);
        if (move != turn->wanted && links[i].to != unit->cell && gwi_is_open(ground, links[i].to))
            add_option(run, turn, &basis, move);
    }
}

// Most units need weigh nothing, since their own way is free, or has a unit in it that is going on.
static bool tries_own_way_first(const traffic *run, const gwi_turn *turn) {
    if (!gwi_is_a_move(turn->wanted) || turn->partner != GW_NO_UNIT || turn->kind == MAKING_ROOM ||
        !may_take(run, turn, turn->wanted))
        return false;
    const uint32_t to = gwi_end_of(turn->wanted);
    const gwi_turn *pusher = pusher_of(run, turn);
    if (pusher && pusher->unit->goal != turn->unit->goal &&
        (gwi_is_narrow(run->ground, to) || gwi_is_narrow(run->ground, pusher->unit->cell)))
        return false;
    const gwi_unit *other = gwi_unit_at(run->crowd, to);
    if (!other || (!pusher && turn->unit->delay >= IMPATIENT))
        return true;
    if (other->goal == turn->unit->goal && turn->kind == UNFORCED && !other->joined)
        return true;
    const gwi_move others = other->wanted;
    return gwi_is_a_move(others) && run->spots[gwi_end_of(others)].unit == GW_NO_UNIT;
}

// Sets the turn's next choice. False if it has none left.
static bool choose(traffic *run, gwi_turn *turn) {
    if (!turn->listed && !gwi_is_a_move(turn->chosen.move) && tries_own_way_first(run, turn)) {
        turn->chosen = (option){.move = turn->wanted, .kind = ON_ITS_WAY};
        return true;
    }
    if (!turn->listed)
        list_options(run, turn);
    while (turn->count) {
        option *best = turn->options;
        for (option *other = best + 1; other < turn->options + turn->count; other++)
            best = other->rank < best->rank ? other : best;
        turn->chosen = *best;
        *best = turn->options[--turn->count];
        if (may_take(run, turn, turn->chosen.move) &&
            (turn->chosen.kind != LOSES_ITS_WAY ||
             could_recover(run, turn->unit, turn->chosen.move)))
            return true;
    }
    return false;
}

// ---- Making moves

static void claim(const traffic *run, const gwi_unit *unit, gwi_move move) {
    gwi_spot *spot = &run->spots[gwi_end_of(move)];
    spot->unit = (uint32_t)(unit - run->crowd->units);
    spot->claim = (uint8_t)(1 + gwi_heading_of(move));
}

static void lose_way(gw_crowd *crowd, gwi_unit *unit) {
    const bool had_way = unit->route.count || unit->cell == unit->goal;
    unit->route.count = 0;
    if (had_way && !unit->shared)
        gwi_need_path(crowd, unit);
}

static void make_move(traffic *run, gwi_unit *unit, const option *choice) {
    const uint32_t to = gwi_end_of(choice->move);
    if (choice->kind == ON_ITS_WAY) {
        unit->route.count -= unit->route.count > 0;
    } else if (choice->kind == LOSES_ITS_WAY) {
        lose_way(run->crowd, unit);
    } else if (!gwi_follows_field(unit)) {
        const gw_status status = gwi_shift_route(run->ground, &unit->route, to, choice->shift);
        run->status = status == GW_OK ? run->status : status;
        if (status != GW_OK)
            lose_way(run->crowd, unit);
        else if (choice->dearer && !unit->shared && ++unit->strayed == MOST_STRAYS)
            gwi_need_path(run->crowd, unit);
    }
    if (choice->dearer)
        unit->delay = (uint8_t)GWI_MIN(unit->delay + 2, GWI_LONGEST_DELAY);
    else if (choice->kind == ON_ITS_WAY)
        unit->delay = (uint8_t)GWI_MAX(unit->delay - 1, 0);
    unit->cell = to;
    unit->claim = (uint8_t)(1 + gwi_heading_of(choice->move));
    unit->gathered = false;
    if (unit->joined)
        gwi_note_move_of_joined(unit, choice->kind == ON_ITS_WAY);
}

static void stay(const traffic *run, gwi_unit *unit) {
    claim(run, unit, gwi_make_move(unit->cell, GWI_STAYING));
    unit->claim = 1 + GWI_STAYING;
    unit->delay = (uint8_t)GWI_MIN(unit->delay + 1, GWI_LONGEST_DELAY);
}

static gwi_turn *begin_turn(traffic *run, gwi_unit *unit, gwi_move wanted, uint32_t partner) {
    gwi_turn *turn = &run->crowd->turns[run->depth++];
    turn->unit = unit;
    turn->wanted = wanted;
    turn->ceiling = unit->joined && partner == GW_NO_UNIT && gwi_has_mates(run->crowd, unit)
                        ? left_to_go(unit)
                        : INFINITY;
    turn->partner = partner;
    turn->offset = (gw_point){0, 0};
    turn->kind = UNFORCED;
    turn->count = 0;
    turn->listed = false;
    turn->chosen = (option){.move = gwi_make_move(unit->cell, GWI_STAYING)};
    return turn;
}

// Says whether the unit may push whoever is in its way.
static bool meets_way(const traffic *run, gwi_unit *unit, gwi_move wanted) {
    const gwi_unit *ahead =
        gwi_is_a_move(wanted) ? gwi_unit_at(run->crowd, gwi_end_of(wanted)) : NULL;
    if (ahead && (ahead->joined || ahead->held))
        gwi_meet(run->crowd, unit, ahead);
    else
        unit->gathered = false;
    return !unit->gathered;
}

static void push(traffic *run, gwi_unit *unit) {
    gwi_turn *turn = begin_turn(run, unit, unit->wanted, GW_NO_UNIT);
    const gwi_turn *pusher = turn - 1;
    turn->offset = offset_after(pusher, pusher->chosen.move);
    // A unit on a detour, or one that backs away, must get past its mates as a stranger would.
    if (pusher->kind == FORCED || pusher->unit->goal != unit->goal ||
        pusher->partner != GW_NO_UNIT || (unit->shared && pusher->unit->route.count)) {
        turn->kind = FORCED;
        turn->ceiling = INFINITY;
    } else if (gwi_is_at_rest(unit) || !meets_way(run, unit, turn->wanted)) {
        turn->kind = MAKING_ROOM;
        turn->ceiling = pusher->kind == MAKING_ROOM ? pusher->ceiling : left_to_go(pusher->unit);
        run->mates_asked++;
    }
}

// The partner follows into the cell that the first unit has left.
static void pull(traffic *run, gwi_unit *partner, uint32_t to) {
    gwi_turn turn = {partner, partner->wanted, .ceiling = INFINITY};
    option choice = {gwi_move_between(run->ground, partner->cell, to), .kind = ON_ITS_WAY};
    const ranking basis = {1, left_to_go(partner),
                           .has_way = gwi_is_a_move(turn.wanted) || partner->cell == partner->goal};
    if (partner->claim || !gwi_is_legal(run->ground, partner->cell, choice.move) ||
        !is_clear(run, partner->cell, choice.move) ||
        (choice.move != turn.wanted && !weigh(run, &turn, &basis, &choice)) ||
        (choice.kind == LOSES_ITS_WAY && !could_recover(run, partner, choice.move)))
        return;
    run->spots[partner->cell].unit = GW_NO_UNIT;
    claim(run, partner, choice.move);
    make_move(run, partner, &choice);
}

// Room for turns is made as it is needed, since few pushes are long.
static void make_room_for_turns(traffic *run) {
    gwi_turn *turns =
        gwi_reserve(run->ground->allocator, run->crowd->turns, run->depth + 2, sizeof *turns);
    if (!turns) {
        run->status = GW_OUT_OF_MEMORY;
        return;
    }
    run->crowd->turns = turns;
    run->capacity = gwi_block_bytes(turns) / sizeof *turns;
}

static void push_through(traffic *run, gwi_unit *unit, gwi_move wanted, uint32_t partner) {
    const uint32_t from = unit->cell;
    run->spots[from].unit = GW_NO_UNIT;
    run->mates_asked = 0;
    begin_turn(run, unit, wanted, partner);
    while (run->depth) {
        if (run->depth == run->capacity)
            make_room_for_turns(run);
        gwi_turn *turn = &run->crowd->turns[run->depth - 1];
        if (!choose(run, turn)) {
            stay(run, turn->unit);
            run->depth--;
            continue;
        }
        gwi_unit *other = gwi_unit_at(run->crowd, gwi_end_of(turn->chosen.move));
        claim(run, turn->unit, turn->chosen.move);
        if (!other)
            break;
        push(run, other);
    }
    const bool moved = run->depth > 0;
    for (bool packs = false; run->depth;) {
        const gwi_turn *turn = &run->crowd->turns[--run->depth];
        make_move(run, turn->unit, &turn->chosen);
        // Those who make room stay at rest, and the mate for whom they do so needs no more tries.
        if (packs || turn->kind == MAKING_ROOM) {
            turn->unit->tries = GWI_TRIES_TO_GATHER;
            turn->unit->joined = true;
            turn->unit->gathered = turn->unit->cell != turn->unit->goal;
        }
        packs = turn->kind == MAKING_ROOM;
    }
    unit->gives_way |= !moved && unit->waited >= STEPS_TO_GIVE_WAY;
    unit->backs_away = moved && partner != GW_NO_UNIT;
    if (moved && partner != GW_NO_UNIT)
        pull(run, &run->crowd->units[partner], from);
}

// ---- A step

static void take_turn(traffic *run, gwi_unit *unit) {
    if (gwi_has_moved(unit))
        return;
    const gwi_move wanted = unit->wanted;
    if (!meets_way(run, unit, wanted) || !gwi_is_a_move(wanted) || unit->claim)
        return;
    const uint32_t to = gwi_end_of(wanted);
    const gwi_unit *ahead = gwi_unit_at(run->crowd, to);
    const uint32_t partner = ahead || gwi_is_narrow(run->ground, to)
                                 ? gwi_partner_to_swap_with(run->crowd, unit, to)
                                 : GW_NO_UNIT;
    if (ahead || partner != GW_NO_UNIT || crosses(run, unit->cell, gwi_heading_of(wanted))) {
        push_through(run, unit, wanted, partner);
        return;
    }
    run->spots[unit->cell].unit = GW_NO_UNIT;
    claim(run, unit, wanted);
    make_move(run, unit, &(option){.move = wanted, .kind = ON_ITS_WAY});
}

// Clears the last step's claims, and finds the move that each unit wants. One that an edit has made
// illegal is not wanted, while its unit waits for a new plan.
static void begin_step(gw_crowd *crowd) {
    const gwi_ground *ground = &crowd->ground;
    gwi_unit *const end = crowd->units + crowd->view.count;
    for (gwi_unit *unit = crowd->units; unit < end; unit++) {
        const gwi_unit *later = end - unit > LOOK_AHEAD ? unit + LOOK_AHEAD : unit;
        gwi_prefetch(&ground->spots[later->cell]);
        if (later->route.count)
            gwi_prefetch(&later->route.moves[later->route.count - 1]);
        else if (later->shared)
            gwi_prefetch(&later->shared->field->directions[later->cell]);
        crowd->ranks[unit - crowd->units] = GWI_NEEDS_NO_TURN;
        if (unit->removed)
            continue;
        gwi_move wanted = gwi_next_move(ground, gwi_way_of(unit));
        if (gwi_is_a_move(wanted) && !gwi_is_legal(ground, unit->cell, wanted)) {
            lose_way(crowd, unit);
            wanted = gwi_make_move(unit->cell, GWI_STAYING);
        }
        unit->wanted = wanted;
        unit->walled_in = !gwi_is_open(ground, unit->cell);
        ground->spots[unit->cell].claim = unit->claim = 0;
        crowd->ranks[unit - crowd->units] = gwi_rank_of(ground, unit);
        unit->backs_away = false;
    }
}

gw_status gwi_move_units(gw_crowd *crowd) {
    traffic run = {crowd, &crowd->ground, .spots = crowd->ground.spots};
    begin_step(crowd);
    make_room_for_turns(&run);
    GWI_TRY(run.status);
    const size_t count = gwi_list_turns(crowd);
    const uint32_t *order = crowd->scratch;
    for (size_t i = 0; i < count; i++) {
        if (i + FAR_AHEAD < count) {
            const gwi_unit *later = &crowd->units[order[i + FAR_AHEAD]];
            gwi_prefetch(later);
            gwi_prefetch(&later->removed);
        }
        if (i + LOOK_AHEAD < count) {
            const gwi_unit *later = &crowd->units[order[i + LOOK_AHEAD]];
            gwi_prefetch(&run.spots[later->cell]);
            gwi_prefetch(&run.spots[gwi_end_of(later->wanted)]);
        }
        take_turn(&run, &crowd->units[order[i]]);
    }
    return run.status;
}
