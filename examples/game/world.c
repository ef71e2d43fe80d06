#include "world.h"

#include <SDL.h>
#include <math.h>

#ifndef __clang_analyzer__
#define STB_PERLIN_IMPLEMENTATION
#endif
#include <stb_perlin.h>

// In cells and frames.
static const float UNIT_SPEED = 1.3F, TARGET_SPEED = 0.45F;
enum { MOST_FRAMES_LOST = 30 };

// A random number from 0 up to, but not including, 1.
static float random_share(game_world *world) {
    world->random_state = world->random_state * 1664525U + 1013904223U;
    return (float)(world->random_state >> 8) / (1 << 24);
}

uint8_t world_tile(const game_world *world, vector position) {
    const bool inside =
        position.x >= 0 && position.y >= 0 && position.x < SIDE && position.y < SIDE;
    return inside ? world->tiles[cell_at(position).y][cell_at(position).x] : WALL;
}

vector world_random_place(game_world *world) {
    vector place = {0, 0};
    for (int tries = 0; tries < 20 && (tries == 0 || world_tile(world, place) == WALL); tries++) {
        place.x = random_share(world) * SIDE;
        place.y = random_share(world) * SIDE;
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
            swarm->units[j].position = world_random_place(world);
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

// A field is some frames old and may point into a new wall, so each step is checked against the
// tiles.
static void slide(const game_world *world, game_unit *unit, float share) {
    vector *at = &unit->position;
    const vector step = {unit->velocity.x * share, unit->velocity.y * share};
    if (world_tile(world, (vector){at->x + step.x, at->y}) != WALL)
        at->x += step.x;
    else
        unit->velocity.x *= -0.5F;
    if (world_tile(world, (vector){at->x, at->y + step.y}) != WALL)
        at->y += step.y;
    else
        unit->velocity.y *= -0.5F;
}

// Inertia and jostling keep a swarm from walking in single file.
static void move_unit(game_world *world, game_swarm *swarm, game_unit *unit) {
    const uint8_t tile = world_tile(world, unit->position);
    const bool caught = hypotf(unit->position.x - swarm->target.x,
                               unit->position.y - swarm->target.y) < CATCH_DISTANCE;
    const bool lost = unit->heading.x == 0 && unit->heading.y == 0;
    unit->frames_lost = lost ? unit->frames_lost + 1 : 0;
    if (caught || tile == WALL || unit->frames_lost > MOST_FRAMES_LOST) {
        swarm->catches += caught;
        *unit = (game_unit){.position = world_random_place(world)};
        return;
    }
    unit->velocity.x +=
        0.12F * (unit->heading.x - unit->velocity.x) + 0.3F * (random_share(world) - 0.5F);
    unit->velocity.y +=
        0.12F * (unit->heading.y - unit->velocity.y) + 0.3F * (random_share(world) - 0.5F);
    slide(world, unit, UNIT_SPEED / (tile == MARSH ? swarm->marsh_weight : 1));
}

void world_move_units(game_world *world) {
    for (game_swarm *swarm = world->swarms; swarm < world->swarms + SWARMS; swarm++)
        for (int i = 0; i < SWARM_SIZE; i++)
            move_unit(world, swarm, &swarm->units[i]);
}

bool world_move_target(game_swarm *swarm, vector towards) {
    const vector offset = {towards.x - swarm->target.x, towards.y - swarm->target.y};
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
