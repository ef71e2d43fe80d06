// The game's own state: caves with portals, and four swarms that each chase a target. A unit that
// catches its target starts again somewhere else. Nothing here searches: see navigation.h.
#ifndef GAME_WORLD_H
#define GAME_WORLD_H

#include <gridwave/gridwave.h>
#include <math.h>

enum { SIDE = 1024, SWARMS = 4, SWARM_SIZE = 2500, CATCH_DISTANCE = 12 };

// Portals are square pads, and 0 and 1 lead to each other, as do 2 and 3.
enum { PORTALS = 4, PORTAL_SIDE = 9 };

// The array of tiles is the map that Gridwave is given. Each swarm has its own weight for marsh.
enum { WALL = 0, FLOOR = 1, MARSH = 3 };

// Each array has an item for each unit. As in Gridwave, a cell's centre has whole coordinates.
typedef struct game_swarm {
    gw_vector positions[SWARM_SIZE], velocities[SWARM_SIZE];
    gw_vector headings[SWARM_SIZE]; // From navigation. One is zero if no way leads to the target.
    int frames_lost[SWARM_SIZE];
    gw_vector target;
    float marsh_weight; // How many times slower than on the floor it walks there.
    unsigned catches;
} game_swarm;

typedef struct game_world {
    uint8_t tiles[SIDE][SIDE];
    bool built[SIDE][SIDE]; // The walls that the player made.
    game_swarm swarms[SWARMS];
    gw_point portals[PORTALS]; // Their top left cells.
    uint32_t random_state;
} game_world;

static inline gw_point cell_at(gw_vector position) {
    return (gw_point){(int32_t)(position.x + 0.5F), (int32_t)(position.y + 0.5F)};
}

static inline gw_vector centre_of(gw_point cell) {
    return (gw_vector){(float)cell.x, (float)cell.y};
}

static inline float distance_between(gw_vector a, gw_vector b) {
    return sqrtf((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

// Outside the map, all is wall.
uint8_t world_tile(const game_world *world, gw_vector position);

// The world must start zeroed.
void world_generate(game_world *world);

// An open place, unless the player has left almost none.
gw_vector world_random_place(game_world *world);

// Builds or digs a square round a cell. Returns the part of it that is on the map.
gw_rect world_paint(game_world *world, gw_point centre, int32_t side, uint8_t tile);

void world_move_units(game_world *world);

// Returns whether the target has arrived.
bool world_move_target(game_swarm *swarm, gw_vector towards);

unsigned world_catches(const game_world *world);

#endif
