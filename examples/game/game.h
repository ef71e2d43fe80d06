// Ten thousand units chase four targets, and the player builds walls to hold them off.
#ifndef GAME_GAME_H
#define GAME_GAME_H

#include "navigation.h"
#include "picture.h"

enum { FRAMES_A_SECOND = 60, MOST_FRAMES = 100000, BRUSH = 6 };

// What a frame cost, and what the player felt of it. All are in milliseconds.
typedef enum frame_time {
    TIME_FRAME, // The main thread's whole frame, without waiting for the next to be due.
    TIME_DELAY, // How long ago a wall may have been built that some swarm does not yet steer round.
    TIME_MAIN,  // The main thread's pathfinding and steering.
    TIME_WORKERS, // The searches that ended in this frame, on the engine's threads or the GPU.
    FRAME_TIMES
} frame_time;

typedef struct game_state {
    game_world world;
    game_navigation navigation;
    game_picture picture;
    gw_rect changed;           // The box round this frame's building and digging.
    double times[FRAME_TIMES]; // The last frame's.
    double shown[FRAME_TIMES]; // The same, smoothed so that they can be read.
    double due_ms;             // When the next frame should start.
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
