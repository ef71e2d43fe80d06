#include "bench/cliffs/kinds.h"

#include "bench/game/world.h"
#include "bench/memory.h"
#include "common/system.h"

#include <math.h>
#include <stdlib.h>

enum { CORRIDOR_WIDTH = 4, MOST_KNOTS = 256, CAVE_ROUNDS = 4 };

// Box and Muller's method.
static double random_normal(unsigned short dice[3]) {
    const double radius = sqrt(-2 * log(1 - erand48(dice)));
    return radius * cos(2 * M_PI * erand48(dice));
}

// Adds a square of random heights, stretched over the map.
static void add_octave(float *heights, int side, int knots, unsigned short dice[3]) {
    double *coarse = allocate((size_t)knots * (size_t)knots, sizeof *coarse);
    for (int i = 0; i < knots * knots; i++)
        coarse[i] = random_normal(dice) / sqrt(knots);
    const double scale = (knots - 1.0) / side;
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++) {
            const int left = (int)(x * scale), top = (int)(y * scale);
            const double across = x * scale - left, down = y * scale - top;
            const double *above = &coarse[top * knots + left], *below = above + knots;
            heights[y * side + x] +=
                (float)((1 - down) * ((1 - across) * above[0] + across * above[1]) +
                        down * ((1 - across) * below[0] + across * below[1]));
        }
    free(coarse);
}

// Heights with a mean of 0 and a standard deviation of 1.
static float *make_hills(int side, unsigned short dice[3]) {
    const int cells = side * side;
    float *heights = allocate((size_t)cells, sizeof *heights);
    for (int knots = 4; knots <= MOST_KNOTS && knots <= side; knots *= 4)
        add_octave(heights, side, knots, dice);
    double sum = 0, squares = 0;
    for (int i = 0; i < cells; i++) {
        sum += heights[i];
        squares += (double)heights[i] * heights[i];
    }
    const double mean = sum / cells, deviation = sqrt(squares / cells - mean * mean);
    for (int i = 0; i < cells; i++)
        heights[i] = (float)((heights[i] - mean) / deviation);
    return heights;
}

static double clamp(double value, double least, double most) {
    return fmin(fmax(value, least), most);
}

// What an open cell weighs, from its height and a random number under 1.
static double weigh(map_kind kind, double height, double noise) {
    switch (kind) {
    case SMOOTH_BYTES:
        return floor(clamp(8 + 3 * height, 1, 16));
    case NOISY_BYTES:
        return floor(1 + 9 * noise);
    case MANY_WALLS:
        return noise > 0.35;
    case CAVES:
        return 1 + (height > 0.5);
    case WIDE_MAZE:
        return floor(1 + 3 * noise);
    case SMOOTH_REAL:
        return clamp(10 + 4 * height, 1, 20);
    case ROADS:
        return fabs(height) < 0.03 ? 1 : 60 + 10 * noise;
    case LOGNORMAL:
        return clamp(exp(4.6 + 1.6 * height), 1, 1e4);
    default:
        return 1;
    }
}

// Each cell follows the majority of the nine round it. Past the border, the edge cell counts again.
static bool *follow_majority(bool *open, int side) {
    bool *next = allocate((size_t)side * (size_t)side, sizeof *next);
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++) {
            const int rows[] = {y - (y > 0), y, y + (y + 1 < side)};
            const int places[] = {x - (x > 0), x, x + (x + 1 < side)};
            int votes = 0;
            for (int i = 0; i < 9; i++)
                votes += open[rows[i / 3] * side + places[i % 3]];
            next[y * side + x] = votes > 4;
        }
    free(open);
    return next;
}

static void add_cave_walls(float *weights, int side, unsigned short dice[3]) {
    bool *open = allocate((size_t)side * (size_t)side, sizeof *open);
    for (int i = 0; i < side * side; i++)
        open[i] = erand48(dice) > 0.47;
    for (int round = 0; round < CAVE_ROUNDS; round++)
        open = follow_majority(open, side);
    for (int i = 0; i < side * side; i++)
        weights[i] = open[i] ? weights[i] : 0;
    free(open);
}

static void add_maze_walls(float *weights, int side, int width, uint32_t seed) {
    gw_grid *maze = generate_grid("maze", (side + width - 1) / width, (int)(seed & INT32_MAX));
    for (int i = 0; i < side * side; i++)
        if (!maze->weights[i / side / width * maze->width + i % side / width])
            weights[i] = 0;
    gw_grid_free(maze);
}

float *generate_weights(map_kind kind, int side, uint32_t seed) {
    unsigned short dice[3] = {0x330E, (unsigned short)seed, (unsigned short)(seed >> 16)};
    float *weights = make_hills(side, dice);
    for (int i = 0; i < side * side; i++)
        weights[i] = (float)weigh(kind, weights[i], erand48(dice));
    if (kind == CAVES)
        add_cave_walls(weights, side, dice);
    if (kind == MAZE || kind == WIDE_MAZE)
        add_maze_walls(weights, side, kind == MAZE ? 1 : CORRIDOR_WIDTH, seed);
    return weights;
}
