#include "world.h"

#include "separation.h"

#include <SDL.h>
#include <math.h>

#ifndef __clang_analyzer__
#define STB_PERLIN_IMPLEMENTATION
#endif
#include <stb_perlin.h>

// In cells and frames.
static const float UNIT_SPEED = 1.3F, TARGET_SPEED = 0.45F;
// The share of the way from its velocity to the one that it wants that a unit goes in each frame.
static const float AGILITY = 0.3F;
enum { MOST_FRAMES_LOST = 30 };

// A random number from 0 up to, but not including, 1.
static float random_share(game_world *world) {
    world->random_state = world->random_state * 1664525U + 1013904223U;
    return (float)(world->random_state >> 8) / (1 << 24);
}

uint8_t world_tile(const game_world *world, gw_vector position) {
    const bool inside = position.x >= -0.5F && position.y >= -0.5F && position.x < SIDE - 0.5F &&
                        position.y < SIDE - 0.5F;
    return inside ? world->tiles[cell_at(position).y][cell_at(position).x] : WALL;
}

gw_vector world_random_place(game_world *world) {
    gw_vector place = {0, 0};
    for (int tries = 0; tries < 20 && (tries == 0 || world_tile(world, place) == WALL); tries++) {
        place.x = random_share(world) * (SIDE - 1);
        place.y = random_share(world) * (SIDE - 1);
    }
    return place;
}

static uint8_t natural_tile(float x, float y) {
    if (stb_perlin_fbm_noise3(x / 85, y / 85, 0.5F, 2, 0.45F, 3) > 0.17F)
        return WALL;
    return stb_perlin_fbm_noise3(x / 140, y / 140, 7.5F, 2, 0.5F, 3) > 0.27F ? MARSH : FLOOR;
}

void world_generate(game_world *world) {
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            world->tiles[y][x] = natural_tile((float)x, (float)y);
    static const gw_point portals[PORTALS] = {{120, 140}, {880, 860}, {890, 130}, {130, 880}};
    for (int i = 0; i < PORTALS; i++) {
        world->portals[i] = portals[i];
        world_paint(world, portals[i], 8 * PORTAL_SIDE, FLOOR);
    }
    static const float marsh_weights[SWARMS] = {3, 1, 1.5F, 8};
    for (int i = 0; i < SWARMS; i++) {
        game_swarm *swarm = &world->swarms[i];
        swarm->marsh_weight = marsh_weights[i];
        const gw_point quarter = {(1 + i % 2 * 2) * SIDE / 4, (1 + i / 2 * 2) * SIDE / 4};
        world_paint(world, quarter, 8, FLOOR);
        swarm->target = centre_of(quarter);
        for (int j = 0; j < SWARM_SIZE; j++)
            swarm->positions[j] = world_random_place(world);
    }
}

gw_rect world_paint(game_world *world, gw_point centre, int32_t side, uint8_t tile) {
    const int32_t left = SDL_clamp(centre.x - side / 2, 0, SIDE);
    const int32_t top = SDL_clamp(centre.y - side / 2, 0, SIDE);
    const int32_t right = SDL_clamp(centre.x - side / 2 + side, 0, SIDE);
    const int32_t bottom = SDL_clamp(centre.y - side / 2 + side, 0, SIDE);
    for (int32_t y = top; y < bottom; y++) {
        for (int32_t x = left; x < right; x++) {
            world->tiles[y][x] = tile;
            world->built[y][x] = tile == WALL;
        }
    }
    return (gw_rect){left, top, right - left, bottom - top};
}

// A heading leads into no wall, but a push may, and a wall may be newer than the field. So each
// step is checked against the tiles.
static void slide(const game_world *world, gw_vector *at, gw_vector step) {
    if (world_tile(world, (gw_vector){at->x + step.x, at->y}) != WALL)
        at->x += step.x;
    if (world_tile(world, (gw_vector){at->x, at->y + step.y}) != WALL)
        at->y += step.y;
}

// A unit wants to go along its heading, and away from those who crowd it.
static void move_unit(game_world *world, game_swarm *swarm, int unit, gw_vector push) {
    gw_vector *position = &swarm->positions[unit], *velocity = &swarm->velocities[unit];
    const gw_vector heading = swarm->headings[unit];
    const uint8_t tile = world_tile(world, *position);
    const bool caught = distance_between(*position, swarm->target) < CATCH_DISTANCE;
    swarm->frames_lost[unit] = heading.x == 0 && heading.y == 0 ? swarm->frames_lost[unit] + 1 : 0;
    if (caught || tile == WALL || swarm->frames_lost[unit] > MOST_FRAMES_LOST) {
        swarm->catches += caught;
        swarm->frames_lost[unit] = 0;
        *position = world_random_place(world);
        *velocity = (gw_vector){0, 0};
        return;
    }
    const gw_vector wish = {heading.x + push.x, heading.y + push.y};
    const float length = SDL_max(1, distance_between(wish, (gw_vector){0, 0}));
    velocity->x += AGILITY * (wish.x / length - velocity->x);
    velocity->y += AGILITY * (wish.y / length - velocity->y);
    const float speed = UNIT_SPEED / (tile == MARSH ? swarm->marsh_weight : 1);
    slide(world, position, (gw_vector){velocity->x * speed, velocity->y * speed});
}

void world_move_units(game_world *world) {
    _Static_assert((int)SWARM_SIZE <= MOST_SEPARATED, "a swarm is separated as a whole");
    gw_vector pushes[SWARM_SIZE];
    for (game_swarm *swarm = world->swarms; swarm < world->swarms + SWARMS; swarm++) {
        find_pushes(swarm->positions, SWARM_SIZE, pushes);
        for (int unit = 0; unit < SWARM_SIZE; unit++)
            move_unit(world, swarm, unit, pushes[unit]);
    }
}

bool world_move_target(game_swarm *swarm, gw_vector towards) {
    const gw_vector offset = {towards.x - swarm->target.x, towards.y - swarm->target.y};
    const float distance = hypotf(offset.x, offset.y);
    const float share = distance > TARGET_SPEED ? TARGET_SPEED / distance : 1;
    swarm->target.x += offset.x * share;
    swarm->target.y += offset.y * share;
    return distance <= TARGET_SPEED;
}

unsigned world_catches(const game_world *world) {
    unsigned catches = 0;
    for (int i = 0; i < SWARMS; i++)
        catches += world->swarms[i].catches;
    return catches;
}
