// One frame, the same with a window and without.
#include "game.h"

#include <SDL.h>
#include <stdio.h>

bool game_check(gw_status status) {
    if (status != GW_OK)
        fprintf(stderr, "example-game: %s\n", gw_error_message());
    return status == GW_OK;
}

bool fail_with_sdl(void) {
    fprintf(stderr, "example-game: %s\n", SDL_GetError());
    return false;
}

void game_paint(game_state *game, gw_point cell, uint8_t tile) {
    const gw_rect dab = world_paint(&game->world, cell, BRUSH, tile);
    const gw_rect old = game->changed;
    SDL_Rect both = {0};
    SDL_UnionRect(&(SDL_Rect){old.x, old.y, old.width, old.height},
                  &(SDL_Rect){dab.x, dab.y, dab.width, dab.height}, &both);
    game->changed = (gw_rect){both.x, both.y, both.w, both.h};
}

static void wait_until_due(game_state *game) {
    const double now = (double)SDL_GetTicks64();
    if (now < game->due_ms)
        SDL_Delay((Uint32)(game->due_ms - now));
    game->due_ms = SDL_max(game->due_ms, now) + 1e3 / FRAMES_A_SECOND;
}

static void draw(game_state *game) {
    char status[160];
    char help[160];
    snprintf(help, sizeof help,
             "Left button: build walls     Right button: dig     Esc: quit     %s",
             game->navigation.device);
    snprintf(status, sizeof status,
             "%u catches   frame %.1f ms   swarms react in %.0f ms   paths %.1f + workers %.0f ms",
             world_catches(&game->world), game->shown[TIME_FRAME], game->shown[TIME_DELAY],
             game->shown[TIME_MAIN], game->shown[TIME_WORKERS]);
    picture_draw_ground(&game->picture, &game->world, game->changed);
    picture_draw_frame(&game->picture, &game->world, status, help);
}

bool game_play_frame(game_state *game) {
    wait_until_due(game);
    const double began = game_clock_ms();
    game->navigation.main_thread_ms = game->navigation.workers_ms = 0;
    if (!game_check(navigation_edit(&game->navigation, &game->world, game->changed)) ||
        !game_check(navigation_update(&game->navigation, &game->world)))
        return false;
    world_move_units(&game->world);
    draw(game);
    game->changed = (gw_rect){0};
    game->times[TIME_FRAME] = game_clock_ms() - began;
    game->times[TIME_DELAY] = navigation_delay_ms(&game->navigation);
    game->times[TIME_MAIN] = game->navigation.main_thread_ms;
    game->times[TIME_WORKERS] = game->navigation.workers_ms;
    for (int i = 0; i < FRAME_TIMES; i++)
        game->shown[i] += 0.03 * (game->times[i] - game->shown[i]);
    return true;
}
