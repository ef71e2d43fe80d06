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
#include "plans.h"
#include "turn.h"

enum {
    // A unit with this delay has lost patience, and always tries its own way first.
    IMPATIENT = 24,
    // One that has pushed in vain for so many steps lets the others go first.
    STEPS_TO_GIVE_WAY = 6,
    // A route that has been made dearer this often is planned again.
    MOST_STRAYS = 64,
    // One unit asks at most this many resting mates to make room.
    MOST_MATES_ASKED = 128,
    // Memory is fetched so many units ahead.
    LOOK_AHEAD = 48,
    FAR_AHEAD = 512
};

// The turns of a pusher and of those that it pushes lie in order in the crowd's list.
typedef struct traffic {
    gw_crowd *crowd;
    const gwi_ground *ground;
    gwi_spot *spots;
    size_t depth, capacity; // Of that list.
    int mates_asked;        // By the first pusher.
    gw_status status;
} traffic;

// ---- Which moves are open

// Whether a step would cross a diagonal step that has been chosen. That one would start and end in
// the two cells at its sides.
static inline bool crosses(const traffic *run, uint32_t from, int heading) {
    const int32_t *offsets = run->ground->offsets[run->spots[from].marks % GWI_PLACES];
    const gwi_spot *here = &run->spots[from];
    const int diagonal = heading % GWI_DIRECTIONS;
    const int left = here[offsets[(diagonal + 7) % GWI_DIRECTIONS]].claim;
    const int right = here[offsets[(diagonal + 1) % GWI_DIRECTIONS]].claim;
    return (diagonal % 2 & run->ground->diagonals_cross) &
           ((right == 1 + (diagonal + 2) % GWI_DIRECTIONS) |
            (left == 1 + (diagonal + 6) % GWI_DIRECTIONS));
}

static inline bool is_clear(const traffic *run, uint32_t from, gwi_move move) {
    return !run->spots[gwi_end_of(move)].claim & !crosses(run, from, gwi_heading_of(move));
}

static inline bool may_take(const traffic *run, const gwi_turn *turn, gwi_move move) {
    if (!is_clear(run, turn->unit->cell, move) | (gwi_end_of(move) == turn->avoided))
        return false;
    const gwi_unit *other = gwi_unit_at(run->crowd, gwi_end_of(move));
    if (!other)
        return true;
    if (turn->kind == GWI_MAKES_ROOM &&
        (other->goal != turn->unit->goal || !gwi_is_at_rest(other) ||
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

// ---- Choosing

// Most units need weigh nothing, since their own way is free, or has a unit in it that is going on.
static bool tries_own_way_first(const traffic *run, const gwi_turn *turn, const gwi_turn *pusher) {
    const gwi_unit *unit = turn->unit;
    const uint32_t to = gwi_end_of(unit->wanted);
    if (!gwi_is_a_move(unit->wanted) || turn->kind > GWI_FORCED ||
        !may_take(run, turn, unit->wanted))
        return false;
    if (pusher && pusher->unit->goal != unit->goal &&
        (gwi_is_narrow(run->ground, to) || gwi_is_narrow(run->ground, pusher->unit->cell)))
        return false;
    const gwi_unit *other = gwi_unit_at(run->crowd, to);
    if (!other || (!pusher && unit->delay >= IMPATIENT))
        return true;
    if (other->goal == unit->goal && turn->kind == GWI_UNFORCED && !other->joined)
        return true;
    return run->spots[gwi_end_of(other->wanted)].unit == GW_NO_UNIT;
}

// Sets the latest turn's next choice. False if it has none left.
static bool choose(traffic *run, gwi_turn *turn) {
    if (!turn->count) {
        const gwi_turn *pusher = run->depth > 1 ? turn - 1 : NULL;
        if (!gwi_is_a_move(turn->chosen.move) && tries_own_way_first(run, turn, pusher)) {
            turn->chosen.move = turn->unit->wanted;
            return true;
        }
        if (!gwi_list_options(run->crowd, turn, pusher))
            return false;
    }
    while (gwi_choose_best(turn)) {
        if (may_take(run, turn, turn->chosen.move) &&
            (turn->chosen.kind != GWI_LOSES_ITS_WAY ||
             could_recover(run, turn->unit, turn->chosen.move)))
            return true;
    }
    return false;
}

// ---- Making moves

static inline void claim(const traffic *run, const gwi_unit *unit, gwi_move move) {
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

static void mend_route(traffic *run, gwi_unit *unit, gwi_option choice) {
    if (choice.kind == GWI_LOSES_ITS_WAY) {
        lose_way(run->crowd, unit);
        return;
    }
    const gw_status status =
        gwi_shift_route(run->ground, &unit->route, gwi_end_of(choice.move), choice.shift);
    run->status = status == GW_OK ? run->status : status;
    if (status != GW_OK)
        lose_way(run->crowd, unit);
    else if (choice.kind == GWI_OUT_OF_ITS_WAY && !unit->shared && ++unit->strayed == MOST_STRAYS)
        gwi_need_path(run->crowd, unit);
}

static inline void add_delay(gwi_unit *unit, int steps) {
    unit->delay = (uint8_t)GWI_MIN(GWI_MAX(unit->delay + steps, 0), UINT8_MAX);
}

static inline void make_move(traffic *run, gwi_unit *unit, gwi_option choice) {
    static const int delays[] = {
        [GWI_ON_ITS_WAY] = -1, [GWI_OUT_OF_ITS_WAY] = 2, [GWI_LOSES_ITS_WAY] = 2};
    if (!gwi_follows_field(unit)) {
        if (choice.kind == GWI_ON_ITS_WAY)
            unit->route.count--;
        else
            mend_route(run, unit, choice);
    }
    add_delay(unit, delays[choice.kind]);
    unit->cell = gwi_end_of(choice.move);
    unit->claim = (uint8_t)(1 + gwi_heading_of(choice.move));
    unit->gathered = false;
    if (unit->joined)
        gwi_note_move_of_joined(unit, choice.kind == GWI_ON_ITS_WAY);
}

static void stay(const traffic *run, gwi_unit *unit) {
    claim(run, unit, gwi_make_move(unit->cell, GWI_STAYING));
    unit->claim = 1 + GWI_STAYING;
    add_delay(unit, 1);
}

// The partner follows into the cell that the first unit has left.
static void pull(traffic *run, gwi_unit *partner, uint32_t to) {
    gwi_option choice = {.move = gwi_move_between(run->ground, partner->cell, to)};
    if (partner->claim || !gwi_is_legal(run->ground, partner->cell, choice.move) ||
        !is_clear(run, partner->cell, choice.move) ||
        !gwi_weigh_move(run->ground, partner, &choice) ||
        (choice.kind == GWI_LOSES_ITS_WAY && !could_recover(run, partner, choice.move)))
        return;
    run->spots[partner->cell].unit = GW_NO_UNIT;
    claim(run, partner, choice.move);
    make_move(run, partner, choice);
}

// ---- Pushing

// Fetches what a unit needs to weigh its moves. It is always inlined, since a compiler may drop the
// call to a function that has no effect.
static GWI_ALWAYS_INLINE void prefetch_costs(const traffic *run, const gwi_unit *unit) {
    const uint32_t north = gwi_beside(run->ground, unit->cell, GWI_NORTH);
    const uint32_t south = gwi_beside(run->ground, unit->cell, GWI_SOUTH);
    const float *planes[] = {run->ground->weights,
                             unit->shared ? unit->shared->field->float_costs : NULL};
    for (size_t i = 0; i < GWI_COUNT(planes); i++) {
        if (!planes[i])
            continue;
        gwi_prefetch(&planes[i][north]);
        gwi_prefetch(&planes[i][unit->cell]);
        gwi_prefetch(&planes[i][south]);
    }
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

// A unit that has joined its mates steps aside only towards its goal, unless it is forced.
static inline gwi_turn *begin_turn(traffic *run, gwi_unit *unit, gwi_turn_kind kind,
                                   uint32_t avoided) {
    gwi_turn *turn = &run->crowd->turns[run->depth++];
    const bool is_bound = unit->joined && kind == GWI_UNFORCED && gwi_has_mates(run->crowd, unit);
    turn->unit = unit;
    turn->chosen = (gwi_option){.move = gwi_make_move(unit->cell, GWI_STAYING)};
    turn->ceiling = is_bound ? gwi_left_to_go(unit) : INFINITY;
    turn->avoided = avoided;
    turn->offset = (gw_point){0, 0};
    turn->kind = (uint8_t)kind;
    turn->count = 0;
    return turn;
}

// Says whether the unit may push the one that stands on its next cell, if any does.
static inline bool meets(const traffic *run, gwi_unit *unit, const gwi_unit *ahead) {
    if (ahead && (ahead->joined || ahead->held) && gwi_is_a_move(unit->wanted))
        gwi_meet(run->crowd, unit, ahead);
    else
        unit->gathered = false;
    return !unit->gathered;
}

static gwi_turn_kind kind_of_push(const traffic *run, const gwi_turn *pusher, gwi_unit *unit) {
    // A unit on a detour, or one that backs away, must get past its mates as a stranger would.
    if (pusher->kind == GWI_FORCED || pusher->kind == GWI_BACKS_AWAY ||
        pusher->unit->goal != unit->goal || (unit->shared && pusher->unit->route.count))
        return GWI_FORCED;
    return gwi_is_at_rest(unit) ||
                   !meets(run, unit, gwi_unit_at(run->crowd, gwi_end_of(unit->wanted)))
               ? GWI_MAKES_ROOM
               : GWI_UNFORCED;
}

static void push(traffic *run, const gwi_turn *pusher, gwi_unit *unit) {
    prefetch_costs(run, unit);
    gwi_turn *turn = begin_turn(run, unit, kind_of_push(run, pusher, unit), pusher->unit->cell);
    turn->offset = gwi_offset_after(pusher, pusher->chosen.move);
    if (turn->kind != GWI_MAKES_ROOM)
        return;
    turn->ceiling = pusher->kind == GWI_MAKES_ROOM ? pusher->ceiling : gwi_left_to_go(pusher->unit);
    run->mates_asked++;
}

// Leaves the turns of all who can move, which are none if the first cannot.
static void find_pushes(traffic *run) {
    run->mates_asked = 0;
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
            return;
        push(run, turn, other);
    }
}

static void make_pushes(traffic *run) {
    for (bool packs = false; run->depth;) {
        const gwi_turn *turn = &run->crowd->turns[--run->depth];
        make_move(run, turn->unit, turn->chosen);
        // Those who make room stay at rest, and the mate for whom they do so needs no more tries.
        if (packs || turn->kind == GWI_MAKES_ROOM)
            gwi_gather(turn->unit);
        packs = turn->kind == GWI_MAKES_ROOM;
    }
}

// Where there is little room, a unit may lead the others round in circles. One that seems to be
// doing so goes to the back of the order, since another may find a way out.
static bool seems_stuck(const traffic *run, gwi_unit *unit, bool moved, bool backs_away) {
    const bool begins_swap = backs_away && !unit->backed_away;
    unit->has_swapped ^= begins_swap;
    return (begins_swap && !unit->has_swapped) || (!moved && unit->waited >= STEPS_TO_GIVE_WAY) ||
           (unit->delay >= GWI_URGENT_DELAY && gwi_roll_dice(run->crowd) < UINT64_MAX / 32);
}

// `partner` may be null.
static void push_through(traffic *run, gwi_unit *unit, gwi_unit *partner) {
    const uint32_t from = unit->cell;
    run->spots[from].unit = GW_NO_UNIT;
    begin_turn(run, unit, partner ? GWI_BACKS_AWAY : GWI_UNFORCED,
               partner ? partner->cell : GW_NO_UNIT);
    find_pushes(run);
    const bool moved = run->depth > 0;
    make_pushes(run);
    unit->gives_way |= seems_stuck(run, unit, moved, partner);
    unit->backs_away = moved && partner;
    if (unit->backs_away)
        pull(run, partner, from);
}

// ---- A step

// Only a unit that meets a stranger, or is about to enter a passage, can have a partner.
static inline gwi_unit *partner_of(const traffic *run, const gwi_unit *unit,
                                   const gwi_unit *ahead) {
    const uint32_t to = gwi_end_of(unit->wanted);
    return ((ahead && ahead->goal != unit->goal) || gwi_is_narrow(run->ground, to)) &&
                   gwi_lacks_room(run->crowd, to, unit->cell)
               ? gwi_partner_to_swap_with(run->crowd, unit, to)
               : NULL;
}

static inline void take_turn(traffic *run, gwi_unit *unit) {
    const gwi_move wanted = unit->wanted;
    if (gwi_has_moved(unit))
        return;
    const gwi_unit *ahead = gwi_unit_at(run->crowd, gwi_end_of(wanted));
    if (!meets(run, unit, ahead) || !gwi_is_a_move(wanted) || unit->claim)
        return;
    gwi_unit *partner = partner_of(run, unit, ahead);
    if (ahead || partner || crosses(run, unit->cell, gwi_heading_of(wanted))) {
        push_through(run, unit, partner);
        return;
    }
    run->spots[unit->cell].unit = GW_NO_UNIT;
    claim(run, unit, wanted);
    make_move(run, unit, (gwi_option){.move = wanted, .kind = GWI_ON_ITS_WAY});
}

// A move that an edit has made illegal is not wanted, while its unit waits for a new plan.
static gwi_move legal_next_move(gw_crowd *crowd, gwi_unit *unit) {
    const gwi_move next = gwi_next_move(&crowd->ground, gwi_way_of(unit));
    if (!gwi_is_a_move(next) || gwi_is_legal(&crowd->ground, unit->cell, next))
        return next;
    lose_way(crowd, unit);
    return gwi_make_move(unit->cell, GWI_STAYING);
}

// Clears the last step's claims, and finds the move that each unit wants.
static void begin_step(gw_crowd *crowd) {
    gwi_spot *const spots = crowd->ground.spots;
    uint8_t *rank = crowd->ranks;
    gwi_unit *const end = crowd->units + crowd->view.count;
    for (gwi_unit *unit = crowd->units; unit < end; unit++, rank++) {
        const gwi_unit *later = end - unit > LOOK_AHEAD ? unit + LOOK_AHEAD : unit;
        gwi_prefetch(&spots[later->cell]);
        if (later->route.count)
            gwi_prefetch(&later->route.moves[later->route.count - 1]);
        else if (later->shared)
            gwi_prefetch(&later->shared->field->directions[later->cell]);
        if (unit->removed) {
            *rank = GWI_NEEDS_NO_TURN;
            continue;
        }
        gwi_spot *spot = &spots[unit->cell];
        unit->wanted = legal_next_move(crowd, unit);
        const bool walled_in = !(spot->marks & GWI_IS_OPEN), backed_away = unit->backs_away;
        *rank = gwi_rank_of(&crowd->ground, unit);
        unit->walled_in = walled_in;
        unit->backed_away = backed_away;
        unit->backs_away = false;
        spot->claim = unit->claim = 0;
    }
}

// In a sorted crowd, the units whose turns will soon come lie in the next slots, and so do most of
// those that they will meet. This fetches them and their cells, and returns how far it has got.
static GWI_ALWAYS_INLINE size_t fetch_slots(const traffic *run, size_t fetched, size_t slot) {
    const gwi_unit *units = run->crowd->units;
    const size_t end = GWI_MIN(slot + FAR_AHEAD, run->crowd->view.count);
    if (fetched < slot || fetched > end)
        fetched = slot;
    for (; fetched < end; fetched++) {
        const uint32_t cell = units[fetched - GWI_MIN(fetched, FAR_AHEAD / 4)].cell;
        const uint32_t width = (uint32_t)run->ground->width;
        gwi_prefetch(&units[fetched].wanted);
        gwi_prefetch(&run->spots[cell - GWI_MIN(cell, width)]);
        gwi_prefetch(&run->spots[cell]);
        gwi_prefetch(&run->spots[GWI_MIN(cell + width, gwi_area_of(run->ground))]);
    }
    return fetched;
}

gw_status gwi_move_units(gw_crowd *crowd) {
    traffic run = {crowd, &crowd->ground, .spots = crowd->ground.spots};
    begin_step(crowd);
    make_room_for_turns(&run);
    GWI_TRY(run.status);
    const size_t count = gwi_list_turns(crowd);
    const uint32_t *const order = crowd->scratch;
    gwi_unit *const units = crowd->units;
    const bool is_sorted = crowd->is_sorted;
    for (size_t i = 0, fetched = 0; i < count; i++) {
        if (is_sorted) {
            fetched = fetch_slots(&run, fetched, order[i]);
            const gwi_unit *later = &units[order[GWI_MIN(i + LOOK_AHEAD / 4, count - 1)]];
            const bool is_blocked = run.spots[gwi_end_of(later->wanted)].unit != GW_NO_UNIT;
            if (is_blocked & !later->claim & !later->gathered)
                prefetch_costs(&run, later);
        }
        take_turn(&run, &units[order[i]]);
    }
    return run.status;
}
