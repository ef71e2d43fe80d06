#include "common/palette.h"

#include <math.h>

enum { RAMP_STOPS = 5 };

void weigh_bytes(const gw_query *query, float weights[UINT8_MAX + 1]) {
    for (int byte = 0; byte <= UINT8_MAX; byte++)
        weights[byte] = (float)byte;
    for (size_t i = 0; i < query->cost_count; i++)
        weights[query->costs[i].byte] = isinf(query->costs[i].weight) ? 0 : query->costs[i].weight;
}

uint8_t shade_of(double weight, double unit) {
    return weight > 0 ? (uint8_t)fmin(fmax(round(weight / unit), 1), UINT8_MAX) : 0;
}

uint32_t mix_colours(uint32_t first, uint32_t second, double share) {
    uint32_t mixed = 0;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        const double from = (first >> shift) & 0xff;
        const double to = (second >> shift) & 0xff;
        mixed |= (uint32_t)lrint(from + (to - from) * share) << shift;
    }
    return mixed;
}

static uint32_t ramp_colour(const uint32_t stops[RAMP_STOPS], double share) {
    const double place = fmin(fmax(share, 0), 1) * (RAMP_STOPS - 1);
    const int stop = (int)fmin(place, RAMP_STOPS - 2);
    return mix_colours(stops[stop], stops[stop + 1], place - stop);
}

static double weight_share(uint8_t weight, uint8_t heaviest) {
    return heaviest > 1 && weight > 1 ? fmin((weight - 1.0) / (heaviest - 1.0), 1) : 0;
}

uint32_t terrain_colour(uint8_t weight, uint8_t heaviest) {
    static const uint32_t stops[RAMP_STOPS] = {0xf7f4ec, 0xe2dac5, 0xc4b89e, 0xa0937c, 0x786d5e};
    return weight ? ramp_colour(stops, weight_share(weight, heaviest)) : COLOUR_WALL;
}

uint32_t cost_colour(double share) {
    static const uint32_t stops[RAMP_STOPS] = {0xe9f6c4, 0xa2dbb8, 0x55b9c4, 0x378bc0, 0x4a5aae};
    return ramp_colour(stops, share);
}

uint32_t reached_colour(double share, uint8_t weight, uint8_t heaviest) {
    return mix_colours(cost_colour(share), COLOUR_WALL, 0.35 * weight_share(weight, heaviest));
}
