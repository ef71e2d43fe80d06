// Plays the game in a window, until the player quits.
#ifndef GAME_WINDOW_H
#define GAME_WINDOW_H

#include "game.h"

bool play_in_window(game_state *game);

#endif
