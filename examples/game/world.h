// The game's own state: caves with portals, and four swarms that each chase a target. A unit that
// catches its target starts again somewhere else. Nothing here searches: see navigation.h.
#ifndef GAME_WORLD_H
#define GAME_WORLD_H

#include <gridwave/gridwave.h>

enum { SIDE = 1024, SWARMS = 4, SWARM_SIZE = 2500, CATCH_DISTANCE = 12 };

// Portals are square pads, and 0 and 1 lead to each other, as do 2 and 3.
enum { PORTALS = 4, PORTAL_SIDE = 9 };

// The array of tiles is the map that Gridwave is given. Each swarm has its own weight for marsh.
enum { WALL = 0, FLOOR = 1, MARSH = 3 };

typedef struct vector {
    float x, y;
} vector;

typedef struct game_unit {
    vector position, velocity;
    // Where navigation wants it to go. It is zero if no path leads to the target.
    vector heading;
    int frames_lost;
} game_unit;

typedef struct game_swarm {
    game_unit units[SWARM_SIZE];
    vector target;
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

static inline gw_point cell_at(vector position) {
    return (gw_point){(int32_t)position.x, (int32_t)position.y};
}

static inline vector centre_of(gw_point cell) {
    return (vector){(float)cell.x + 0.5F, (float)cell.y + 0.5F};
}

// Outside the map, all is wall.
uint8_t world_tile(const game_world *world, vector position);

// The world must start zeroed.
void world_generate(game_world *world);

// An open place, unless the player has left almost none.
vector world_random_place(game_world *world);

// Builds or digs a square round a cell. Returns the part of it that is on the map.
gw_rect world_paint(game_world *world, gw_point centre, int32_t side, uint8_t tile);

void world_move_units(game_world *world);

// Returns whether the target has arrived.
bool world_move_target(game_swarm *swarm, vector towards);

unsigned world_catches(const game_world *world);

#endif
