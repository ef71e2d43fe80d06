// Draws the world, a pixel to a cell, with the units as trails of light.
#ifndef GAME_PICTURE_H
#define GAME_PICTURE_H

#include "world.h"

// A pixel's bytes are red, green, blue and alpha.
enum { CHANNELS = 4 };
typedef uint8_t pixel_buffer[SIDE][SIDE][CHANNELS];

// It must start zeroed.
typedef struct game_picture {
    pixel_buffer ground, trails, pixels;
} game_picture;

void picture_draw_ground(game_picture *picture, const game_world *world, gw_rect changed);

// Fills `pixels`, with a line of text at the top and another at the bottom.
void picture_draw_frame(game_picture *picture, const game_world *world, char *top, char *bottom);

#endif
