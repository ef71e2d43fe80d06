// Kinds of map that strain a search in different ways. Each is a function of a side and a seed.
#ifndef BENCH_CLIFFS_KINDS_H
#define BENCH_CLIFFS_KINDS_H

#include <stdint.h>

typedef enum map_kind {
    SMOOTH_BYTES, // Hills of weights from 1 to 16.
    NOISY_BYTES,  // Each cell weighs 1 to 9, at random.
    MANY_WALLS,   // 35% of the cells are walls, at random.
    CAVES,        // With weights of 1 and 2.
    MAZE,
    WIDE_MAZE,   // Its corridors are 4 wide, with random weights from 1 to 3.
    SMOOTH_REAL, // Hills of real weights from 1 to 20.
    ROADS,       // Thin winding roads of weight 1, through ground of 60 to 70.
    LOGNORMAL    // Hills of real weights from 1 to 10,000.
} map_kind;

// The kinds from this one on have real weights.
#define FIRST_REAL_KIND SMOOTH_REAL

// The caller frees the side * side weights.
float *generate_weights(map_kind kind, int side, uint32_t seed);

#endif
