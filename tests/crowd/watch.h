// A crowd in a world, whose every step is checked against the world's graph.
#ifndef GRIDWAVE_CROWD_WATCH_H
#define GRIDWAVE_CROWD_WATCH_H

#include "tests/model/crowd_checker.h"
#include "tests/model/world.h"

typedef struct watch {
    world own;
    graph arcs;
    gw_crowd *crowd;
    const gw_crowd_view *view;
    crowd_checker checker;
    uint64_t hash; // Of every unit's cell and state after every step.
    bool may_lack_memory, is_stepping;
} watch;

// Begins with an empty crowd in `own`, which the caller has opened.
void watch_world(watch *scene, const gw_crowd_options *options);

// The same in a drawing, whose lines each end with a newline. '#' is a wall, a digit is a weight,
// and anything else weighs 1.
void watch_drawing(watch *scene, const char *drawing, gw_moves moves,
                   const gw_crowd_options *options);
void end_watch(watch *scene);

// Call this after editing the world.
void see_edits(watch *scene);
void fill_cell(watch *scene, gw_point cell, uint8_t weight);
void add_edge(watch *scene, gw_edge edge);

uint32_t add_unit(watch *scene, gw_point cell, gw_point goal);
void hold_unit(watch *scene, uint32_t unit, uint32_t steps);

// Every open cell, in a random order. The caller frees them.
gw_point *shuffled_open_cells(watch *scene, size_t *count);

void take_step(watch *scene);

// Steps until no unit is under way, which must be within `most` steps. Returns how many it took.
int come_to_rest(watch *scene, int most);
size_t count_in_state(const watch *scene, gw_unit_state state);

Suite *crowd_calls_suite(void);
Suite *crowd_scenes_suite(void);
Suite *crowd_worlds_suite(void);

#endif
