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
    char help[] = "Left button: build walls     Right button: dig     Esc: quit";
    snprintf(status, sizeof status,
             "%d units     %u catches     pathfinding: %.2f ms a frame     %s", SWARMS * SWARM_SIZE,
             world_catches(&game->world), game->shown_ms,
             game->navigation.searches[0].field->report->device);
    picture_draw_ground(&game->picture, &game->world, game->changed);
    picture_draw_frame(&game->picture, &game->world, status, help);
}

bool game_play_frame(game_state *game) {
    wait_until_due(game);
    game->navigation.main_thread_ms = 0;
    if (!game_check(navigation_edit(&game->navigation, &game->world, game->changed)) ||
        !game_check(navigation_update(&game->navigation, &game->world)))
        return false;
    game->pathfinding_ms = game->navigation.main_thread_ms;
    game->shown_ms += 0.03 * (game->pathfinding_ms - game->shown_ms);
    world_move_units(&game->world);
    draw(game);
    game->changed = (gw_rect){0};
    return true;
}
