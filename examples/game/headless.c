// The game at its real pace, with a builder in place of the player.
#include "headless.h"

#include <SDL.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// Arcs round random places, a dab to a frame. A dab that lands on a wall digs, so each one changes
// the map.
static void build_or_dig(game_state *game, size_t frame, gw_vector *centre) {
    const size_t dabs = 40;
    const float radius = 70;
    if (frame % dabs == 0)
        *centre = world_random_place(&game->world);
    const float angle = (float)frame * (BRUSH - 1) / radius;
    const gw_vector place = {SDL_clamp(centre->x + radius * cosf(angle), 0, SIDE - 1),
                             SDL_clamp(centre->y + radius * sinf(angle), 0, SIDE - 1)};
    game_paint(game, cell_at(place), world_tile(&game->world, place) == WALL ? FLOOR : WALL);
}

static int compare_times(const void *a, const void *b) {
    const double first = *(const double *)a;
    const double second = *(const double *)b;
    return (first > second) - (first < second);
}

static void report_times(const char *name, double *times, size_t frames) {
    double sum = 0;
    for (size_t frame = 0; frame < frames; frame++)
        sum += times[frame];
    qsort(times, frames, sizeof *times, compare_times);
    printf("%-36s %8.2f %8.2f %8.2f %8.2f\n", name, sum / (double)frames, times[frames / 2],
           times[frames * 99 / 100], times[frames - 1]);
}

static void report(game_state *game, double times[FRAME_TIMES][MOST_FRAMES], size_t frames) {
    const game_navigation *navigation = &game->navigation;
    printf("%d units on a %dx%d map, %zu frames: %u edits, %u catches\n", SWARMS * SWARM_SIZE, SIDE,
           SIDE, frames, navigation->edits, world_catches(&game->world));
    printf("%u fields built and %u updates; the last was built on %s\n", navigation->fields_built,
           navigation->updates, navigation->device);
    static const char *const names[FRAME_TIMES] = {
        "whole frame, on the main thread", "until every swarm knows of a wall",
        "pathfinding, on the main thread", "searches, on the workers or the GPU"};
    printf("%-36s %8s %8s %8s %8s\n", "ms", "mean", "median", "p99", "most");
    for (int i = 0; i < FRAME_TIMES; i++)
        report_times(names[i], times[i], frames);
}

static bool save_screenshot(game_picture *picture, const char *file) {
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormatFrom(
        picture->pixels, SIDE, SIDE, 8 * CHANNELS, SIDE * CHANNELS, SDL_PIXELFORMAT_RGBA32);
    const bool saved = surface && SDL_SaveBMP(surface, file) == 0;
    SDL_FreeSurface(surface);
    return saved || fail_with_sdl();
}

bool play_headless(game_state *game, size_t frames, const char *screenshot) {
    static double times[FRAME_TIMES][MOST_FRAMES];
    gw_vector centre = {0, 0};
    for (size_t frame = 0; frame < frames; frame++) {
        build_or_dig(game, frame, &centre);
        if (!game_play_frame(game))
            return false;
        for (int i = 0; i < FRAME_TIMES; i++)
            times[i][frame] = game->times[i];
    }
    report(game, times, frames);
    return !screenshot || save_screenshot(&game->picture, screenshot);
}
