// The programs' colours, as 0xRRGGBB. The marks are from Okabe and Ito's colour-blind-safe set, and
// both ramps change steadily in lightness, so that nothing rests on hue alone.
#ifndef COMMON_PALETTE_H
#define COMMON_PALETTE_H

#include <gridwave/gridwave.h>

enum {
    COLOUR_WALL = 0x1d2330,
    COLOUR_PATH = 0xd55e00,     // Vermilion.
    COLOUR_OUTLINE = 0xffffff,  // Round the path and the ends, to part them from any ground.
    COLOUR_START = 0x009e73,    // Bluish green. Draw it round, and the goal as a diamond.
    COLOUR_GOAL = 0xcc79a7,     // Reddish purple.
    COLOUR_FRONTIER = 0xf0e442, // Yellow.
    COLOUR_ACTIVE = 0xe69f00,   // Orange.
    COLOUR_LINK = 0x0072b2,     // Blue. Thin walls and blocked steps have the wall's colour.
    COLOUR_OCCUPIED = 0x4b5265, // Slate grey.
    COLOUR_BEYOND = 0x0e121a    // Beyond the map's edge.
};

// What each byte weighs under the query's cost table. A wall is 0.
void weigh_bytes(const gw_query *query, float weights[UINT8_MAX + 1]);

// A weight as the user writes it.
static inline double shown_weight(double weight) {
    return weight > GW_FREE ? weight : 0;
}

// The byte that shows a weight, where a byte of 1 stands for `unit`. Only a wall is 0.
uint8_t shade_of(double weight, double unit);

// From `first` at share 0 to `second` at 1.
uint32_t mix_colours(uint32_t first, uint32_t second, double share);

// A wall, or ground from pale at weight 1 to brown at `heaviest`, the map's greatest weight.
uint32_t terrain_colour(uint8_t weight, uint8_t heaviest);

// From pale green at share 0, through teal, to blue at 1. Shares outside that are clamped.
uint32_t cost_colour(double share);

// The cost's colour, darker on heavier ground so that the terrain shows through.
uint32_t reached_colour(double share, uint8_t weight, uint8_t heaviest);

#endif
