#include "window.h"

#include <SDL.h>

// A quick drag must leave no gaps.
static void paint_stroke(game_state *game, gw_point to, gw_point moved, Uint32 buttons) {
    if (!(buttons & (SDL_BUTTON_LMASK | SDL_BUTTON_RMASK)))
        return;
    const int dabs = SDL_max(1, SDL_max(abs(moved.x), abs(moved.y)));
    for (int i = 0; i <= dabs; i++)
        game_paint(game, (gw_point){to.x - moved.x * i / dabs, to.y - moved.y * i / dabs},
                   buttons & SDL_BUTTON_LMASK ? WALL : FLOOR);
}

// Returns whether to go on. The renderer's logical size makes the pointer's position a cell.
static bool handle_events(game_state *game) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT ||
            (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE))
            return false;
        if (event.type == SDL_MOUSEBUTTONDOWN)
            paint_stroke(game, (gw_point){event.button.x, event.button.y}, (gw_point){0, 0},
                         (Uint32)SDL_BUTTON(event.button.button));
        if (event.type == SDL_MOUSEMOTION)
            paint_stroke(game, (gw_point){event.motion.x, event.motion.y},
                         (gw_point){event.motion.xrel, event.motion.yrel}, event.motion.state);
    }
    return true;
}

static bool play(game_state *game, SDL_Renderer *renderer) {
    SDL_Texture *texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32,
                                             SDL_TEXTUREACCESS_STREAMING, SIDE, SIDE);
    if (!texture)
        return fail_with_sdl();
    SDL_SetTextureScaleMode(texture, SDL_ScaleModeLinear);
    SDL_RenderSetLogicalSize(renderer, SIDE, SIDE);
    while (handle_events(game)) {
        if (!game_play_frame(game))
            return false;
        SDL_UpdateTexture(texture, NULL, game->picture.pixels, SIDE * CHANNELS);
        SDL_RenderClear(renderer);
        SDL_RenderCopy(renderer, texture, NULL, NULL);
        SDL_RenderPresent(renderer);
    }
    return true;
}

bool play_in_window(game_state *game) {
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return fail_with_sdl();
    // With no display, SDL silently picks this driver.
    if (strcmp(SDL_GetCurrentVideoDriver(), "offscreen") == 0) {
        SDL_SetError("there is no display: --frames N plays without one");
        return fail_with_sdl();
    }
    SDL_Window *window =
        SDL_CreateWindow("Gridwave swarms", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 900,
                         900, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    SDL_Renderer *renderer = window ? SDL_CreateRenderer(window, -1, 0) : NULL;
    const bool played = renderer ? play(game, renderer) : fail_with_sdl();
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    return played;
}
