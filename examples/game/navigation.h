// All of the game's pathfinding. A swarm steers by the headings of one field, which is updated
// after each edit, and replaced when its target has moved on. A target follows one smoothed path to
// a random place. All those come from jobs, so no frame waits for a search.
#ifndef GAME_NAVIGATION_H
#define GAME_NAVIGATION_H

#include "world.h"

typedef struct swarm_searches {
    gw_field *field; // Null while the update job has it.
    gw_job *update_job, *build_job;
    gw_vector goal;             // Where the target was when the latest build was submitted.
    double field_ms, update_ms; // When the map was as the headings know it, and as the update does.
    gw_path *path;              // The target's. Null while it waits for another.
    gw_job *path_job;
    size_t waypoint; // The one that the target is walking to.
} swarm_searches;

typedef struct game_navigation {
    gw_engine *engine;
    gw_map *map;
    swarm_searches searches[SWARMS];
    unsigned edits, fields_built, updates;
    char device[64];       // What built the last field.
    double main_thread_ms; // Spent in the calls below, apart from starting and stopping.
    double workers_ms;     // Spent by the jobs that have been collected.
} game_navigation;

// On a monotonic clock.
double game_clock_ms(void);

// The age of the oldest field in use: a swarm may not know of a wall that was built so long ago.
double navigation_delay_ms(const game_navigation *navigation);

// Blocks: call it behind the loading screen. Call navigation_stop() even if it fails.
gw_status navigation_start(game_navigation *navigation, const game_world *world, gw_device device);
void navigation_stop(game_navigation *navigation);

// Passes on a rectangle of tiles that have changed.
gw_status navigation_edit(game_navigation *navigation, const game_world *world, gw_rect changed);

// Once a frame: collects finished jobs, submits new ones, steers the units and moves the targets.
gw_status navigation_update(game_navigation *navigation, game_world *world);

#endif
