// What a crowd knows of its units, and the way that each would take if it were alone.
#ifndef GWI_CROWD_UNITS_H
#define GWI_CROWD_UNITS_H

#include "route.h"
#include "tolls.h"

// A goal that has a field.
typedef struct gwi_shared_goal {
    uint32_t cell;
    size_t units;
    gw_field *field;
    uint64_t changes; // The crowd's, when the field was last brought up to date.
} gwi_shared_goal;

// What a unit needs of the planner. Each need takes the place of those before it.
typedef enum gwi_need {
    GWI_NEEDS_NOTHING,
    GWI_MAY_GAIN,    // An edit may have opened a better way.
    GWI_NEEDS_A_PATH // It has none, or one that is spoilt.
} gwi_need;

typedef struct gwi_unit {
    // A unit with a shared goal has a route only while it goes round held units. Any other unit's
    // route leads to its goal, unless it is empty.
    gwi_route route;
    gwi_shared_goal *shared;
    uint32_t number; // By which the caller knows it.
    uint32_t cell, goal;
    uint32_t held;    // For so many more steps.
    uint8_t need;     // A gwi_need.
    uint8_t waited;   // Steps for which it has not moved.
    uint8_t delay;    // It grows while the unit makes no headway, and shrinks while it does.
    uint8_t strayed;  // Steps that have made its route dearer since it was planned.
    uint8_t pause;    // Steps until it may look for a way round held units again.
    bool has_swapped; // It has begun an odd number of swaps.
    bool removed;

    // For gathering.h.
    uint8_t tries, roamed;
    bool joined, gathered;

    // Of the latest step.
    uint8_t claim;   // As its cell's.
    gwi_move wanted; // The next move on its way, unless that is not legal.
    bool walled_in;
    bool gives_way;               // It goes to the back of the order.
    bool backs_away, backed_away; // With another following: in this step, and in the one before.
} gwi_unit;

struct gw_crowd {
    gw_crowd_view view;
    gw_crowd_options options;
    gwi_ground ground;

    // A unit lies in a slot of `units`, and moves to another when a large crowd is sorted. Within
    // the crowd it is known by that slot.
    gwi_unit *units;
    // These lie in one block. The first four go by the units' numbers.
    uint32_t *slots;
    gw_point *cells, *goals;
    uint8_t *states;
    uint32_t *order;   // Every slot, from the unit that has been under way for longest.
    uint8_t *ranks;    // For order.h, by slot.
    uint32_t *scratch; // For any one stage of a step.
    size_t capacity;   // Of each array.
    size_t living;     // Units that have not been removed.
    size_t first_free; // No lower number is free.

    // For plans.c.
    uint64_t changes;         // Steps that have found the ground changed.
    gwi_shared_goal **shared; // From the one that was updated longest ago.
    size_t path_needs;        // At least as many as there are units that need a path.
    bool may_gain;            // Some units may.
    size_t next_gainer;
    size_t long_holds; // Units that were held for long, after the last step.
    size_t delayed;    // Units with paths of their own that were being held up then.
    gwi_tolls tolls;
    gw_batch *batch;

    // For traffic.c.
    struct gwi_turn *turns;
    bool is_sorted; // The slots, and not `order`, give the order of turns.
    uint64_t random;
};

// Others go round a unit that is held for this many more steps, and wait for any other.
enum { GWI_LONG_HOLD = 3 };

// A unit with this delay is being held up.
enum { GWI_HELD_UP = 12 };

static inline bool gwi_is_at_rest(const gwi_unit *unit) {
    return unit->cell == unit->goal || unit->gathered;
}

static inline gwi_unit *gwi_unit_at(const gw_crowd *crowd, uint32_t cell) {
    const uint32_t slot = crowd->ground.spots[cell].unit;
    return slot == GW_NO_UNIT ? NULL : &crowd->units[slot];
}

// During a step.
static inline bool gwi_has_moved(const gwi_unit *unit) {
    return (uint8_t)(unit->claim - 1) < GWI_STAYING;
}

static inline bool gwi_follows_field(const gwi_unit *unit) {
    return unit->shared && !unit->route.count;
}

// In its field's costs, or else in moves.
static inline float gwi_left_to_go(const gwi_unit *unit) {
    return unit->shared ? unit->shared->field->float_costs[unit->cell] : (float)unit->route.count;
}

// The highest bits are the most random.
static inline uint64_t gwi_roll_dice(gw_crowd *crowd) {
    return crowd->random = crowd->random * 6364136223846793005U + 1442695040888963407U;
}

static inline void gwi_need_path(gw_crowd *crowd, gwi_unit *unit) {
    crowd->path_needs += unit->need != GWI_NEEDS_A_PATH;
    unit->need = GWI_NEEDS_A_PATH;
}

// ---- Ways

// A walk along a unit's way: first its route, and then any field.
typedef struct gwi_way {
    const gwi_unit *unit;
    uint32_t cell;
    uint32_t left; // Moves of the route.
} gwi_way;

static inline gwi_way gwi_way_of(const gwi_unit *unit) {
    return (gwi_way){unit, unit->cell, unit->route.count};
}

// The next move, which an edit may have made illegal. Its heading is GWI_STAYING at the end.
static inline gwi_move gwi_next_move(const gwi_ground *ground, gwi_way way) {
    if (way.left)
        return way.unit->route.moves[way.left - 1];
    const gw_field *field = way.unit->shared ? way.unit->shared->field : NULL;
    const int direction = field ? field->directions[way.cell] : GW_NO_DIRECTION;
    if (direction == GW_NO_DIRECTION)
        return gwi_make_move(way.cell, GWI_STAYING);
    if (direction == GW_LINK_DIRECTION) {
        const gw_point to = gw_field_next(field, gwi_cell_point(ground, way.cell));
        return gwi_move_between(ground, way.cell, gwi_cell_number(ground, to));
    }
    const int shifted = ground->spots[way.cell].marks & GWI_SHIFTED_HEX;
    return gwi_step_from(ground, way.cell, ground->headings[shifted][direction]);
}

// False at the end.
static inline bool gwi_walk_on(const gwi_ground *ground, gwi_way *way) {
    const gwi_move move = gwi_next_move(ground, *way);
    way->cell = gwi_end_of(move);
    way->left -= way->left > 0;
    return gwi_heading_of(move) != GWI_STAYING;
}

#endif
