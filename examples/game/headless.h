// Plays the game with no display, to time it.
#ifndef GAME_HEADLESS_H
#define GAME_HEADLESS_H

#include "game.h"

// Plays with no window and an edit every frame, and reports the times. `screenshot` may be null.
bool play_headless(game_state *game, size_t frames, const char *screenshot);

#endif
