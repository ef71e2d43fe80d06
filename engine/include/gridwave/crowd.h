// Crowds: units that walk to their goals and never share a cell. gridwave.h includes this header,
// and its opening rules hold here too. docs/crowds.md says how units behave, and where they fail.
//
//     gw_crowd *crowd;
//     gw_crowd_create(map, &rules, NULL, &crowd);
//     gw_crowd_add(crowd, cells, goals, count, NULL);
//     gw_crowd_step(crowd);                             // Once in each tick of the game.
//     const gw_point *now = gw_crowd_units(crowd)->cells;
//
// Between steps the map may be edited, and units added, removed, sent elsewhere and held. A call
// that does one of those four things changes nothing if it fails. The same calls give the same
// moves on every machine and device, with any number of threads. A crowd takes one thread at a
// time.
#ifndef GRIDWAVE_CROWD_H
#define GRIDWAVE_CROWD_H

#ifndef GRIDWAVE_GRIDWAVE_H
#error "Include <gridwave/gridwave.h>, which includes this header."
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gw_crowd gw_crowd;

// The first two bound the planning in one step. They count work and not time, so that every machine
// plans alike. Units whose turn has not come wait, or go on by their old plans.
typedef struct gw_crowd_options {
    size_t size;
    size_t max_paths;  // Paths found in a step. 0: no limit.
    size_t max_fields; // Fields built or updated in a step. 0: no limit.
    // The most goals that have a field at once. Eight or more units with one goal share a field,
    // and other units have a path each. 0: as many as have 2^26 cells in all, but at least 8.
    size_t max_shared_goals;
    // Every path is a cheapest one. Otherwise, while many units are held up, paths go round them.
    bool ignore_congestion;
} gw_crowd_options;

static inline gw_crowd_options gw_default_crowd_options(void) {
    gw_crowd_options options;
    memset(&options, 0, sizeof options);
    options.size = sizeof options;
    return options;
}

// Makes a crowd with no units, which keeps the map until it is destroyed. Of `rules` it heeds the
// moves, radius, costs, wrap, strategy and the flags for rules. A unit that is larger than a cell,
// occupied cells and travel at any angle are GW_UNSUPPORTED.
GW_API gw_status gw_crowd_create(gw_map *map, const gw_query *rules,
                                 const gw_crowd_options *options, gw_crowd **crowd);
GW_API void gw_crowd_destroy(gw_crowd *crowd);

// Moves the crowd to a map of the same size, on any engine, as if its own had been edited to match
// that one. `rules` may be null. Otherwise they take the place of the crowd's, and every unit plans
// again. A failure changes nothing.
GW_API gw_status gw_crowd_set_map(gw_crowd *crowd, gw_map *map, const gw_query *rules);

// ---- Giving orders

// A unit is known by its number, which is its own until it is removed. A new unit takes the lowest
// number that is free. Where a list of `units` is null, it means the numbers 0 to count - 1.
#define GW_NO_UNIT UINT32_MAX

// Puts a unit on each of the cells, which must be open and free. With null `goals`, each has its
// own cell as its goal. `units` may be null, and gets their numbers.
GW_API gw_status gw_crowd_add(gw_crowd *crowd, const gw_point *cells, const gw_point *goals,
                              size_t count, uint32_t *units);
GW_API gw_status gw_crowd_remove(gw_crowd *crowd, const uint32_t *units, size_t count);

// Gives each unit a goal, which may be any cell of the map. To repeat a unit's goal changes
// nothing.
GW_API gw_status gw_crowd_send(gw_crowd *crowd, const uint32_t *units, const gw_point *goals,
                               size_t count);

#define GW_HOLD_FOREVER UINT32_MAX

// Keeps each unit where it is for its number of `steps`, in place of any earlier hold: 0 releases
// it. Nobody can push it. Others wait for it or, if it will stay long, go round.
GW_API gw_status gw_crowd_hold(gw_crowd *crowd, const uint32_t *units, const uint32_t *steps,
                               size_t count);

// ---- Stepping

// Catches up with the map's edits, plans, and moves each unit by one step or link, or not at all.
// No two units share a cell, swap through each other or cross diagonals. After a failure that still
// holds and the crowd can go on, but it may no longer agree with its copies on other machines.
GW_API gw_status gw_crowd_step(gw_crowd *crowd);

// ---- Reading

typedef enum gw_unit_state {
    GW_UNIT_MOVING = 0,   // It has a way to its goal, and has just moved.
    GW_UNIT_WAITING = 1,  // It has a way, but has not just moved.
    GW_UNIT_ARRIVED = 2,  // It stands on its goal.
    GW_UNIT_GATHERED = 3, // It rests against others that have its goal, as near to it as it can.
    GW_UNIT_HELD = 4,
    GW_UNIT_PLANNING = 5,  // It has no way yet: it has new orders, or planning is bounded.
    GW_UNIT_CUT_OFF = 6,   // No way leads to its goal. It tries again after each edit.
    GW_UNIT_WALLED_IN = 7, // Its own cell has become a wall.
    GW_UNIT_REMOVED = 8    // No unit has this number.
} gw_unit_state;

// A static name, such as "cut-off". Null for an unknown value.
GW_API const char *gw_unit_state_name(gw_unit_state state);

typedef struct gw_crowd_view {
    // The arrays go by the units' numbers, and have `count` items. That never falls.
    size_t count;
    const gw_point *cells; // (-1, -1) for GW_UNIT_REMOVED, as its goal is.
    const gw_point *goals;
    const uint8_t *states; // gw_unit_state values.

    uint64_t steps;      // Taken so far.
    size_t moved;        // Units that moved in the last step.
    size_t under_way;    // Units that are moving, waiting or planning. At 0, all are at rest.
    size_t paths_found;  // In the last step.
    size_t fields_built; // Or updated, in the last step.
    size_t shared_goals; // Goals that have a field.
} gw_crowd_view;

// The view belongs to the crowd, and is always up to date. Its arrays may move when units are
// added. Null for a null crowd.
GW_API const gw_crowd_view *gw_crowd_units(const gw_crowd *crowd);

// The unit that stands on a cell. GW_NO_UNIT if none does, or the cell is outside the map.
GW_API uint32_t gw_crowd_unit_at(const gw_crowd *crowd, gw_point cell);

#ifdef __cplusplus
}
#endif

#endif
