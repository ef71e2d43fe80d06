// All of the game's pathfinding. A swarm follows one field to its target, and a target follows one
// smoothed path to a random place. Both come from jobs, so no frame waits for a search.
#ifndef GAME_NAVIGATION_H
#define GAME_NAVIGATION_H

#include "world.h"

typedef struct swarm_searches {
    gw_field *field; // In use until the next one is ready.
    gw_job *field_job;
    double field_ms, job_ms; // When the field and the job were asked for.
    gw_path *path;           // The target's. Null while it waits for another.
    gw_job *path_job;
    size_t waypoint; // The one that the target is walking to.
} swarm_searches;

typedef struct game_navigation {
    gw_engine *engine;
    gw_map *map;
    swarm_searches searches[SWARMS];
    unsigned edits, fields_built;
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
