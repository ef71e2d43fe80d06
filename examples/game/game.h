// Ten thousand units chase four targets, and the player builds walls to hold them off.
#ifndef GAME_GAME_H
#define GAME_GAME_H

#include "navigation.h"
#include "picture.h"

enum { FRAMES_A_SECOND = 60, MOST_FRAMES = 100000, BRUSH = 6 };

typedef struct game_state {
    game_world world;
    game_navigation navigation;
    game_picture picture;
    gw_rect changed;       // The box round this frame's building and digging.
    double pathfinding_ms; // What the last frame's pathfinding took of the main thread.
    double shown_ms;       // The same, smoothed so that it can be read.
    double due_ms;         // When the next frame should start.
} game_state;

// Prints the cause of a failure. Returns whether there was none.
bool game_check(gw_status status);

// Prints SDL's last error, and returns false.
bool fail_with_sdl(void);

// Builds or digs with the brush.
void game_paint(game_state *game, gw_point cell, uint8_t tile);

// Waits until the next frame is due, plays it and draws it.
bool game_play_frame(game_state *game);

#endif
