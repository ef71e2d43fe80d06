// What steps cost on any layer, for host and device alike.
//
// On a plain layer a step costs its cell's byte times 408 or 577. A fine layer keeps a float for
// each cell too, and rounds its product with a step's length. That serves fractions, real weights,
// free cells, the mean step, equal diagonals and hexes. A layer with step costs is a fine one
// that also keeps a float for each step, and rounds that instead. Searches add whole numbers on
// all.
#ifndef GWI_RULES_STEPS_H
#define GWI_RULES_STEPS_H

#include "moves.h"

// A cell's part of a step costs its weight times `units`, plus `bias`, rounded down. The bias is a
// half, which rounds to the nearest, or more where free cells must still cost something.
typedef struct gwi_length {
    float units, bias;
} gwi_length;

typedef struct gwi_steps {
    const float *weights; // Laid out as the cells are. Null on a plain layer.
    // Null without step costs. Else the cost of the step from each of `area` cells in each
    // direction, or 0 if it is forbidden, as gwi_step_index() lays them out. Both lengths are then
    // the same, and an open cell's weight is only a guide to what its steps cost.
    const float *each;
    uint32_t area;
    gwi_length straight, diagonal; // They are halved if `mean`.
    bool mean;                     // A step pays for both of its cells.
    bool any_angle;                // Steps are blended too, as any_angle.h says.
} gwi_steps;

// Which of its two cells a step pays for, in the direction that a search goes. With step
// costs it pays as it enters, by the direction that it comes from.
typedef enum gwi_payer {
    GWI_PAYS_ENTERED = 1,
    GWI_PAYS_LEFT = 2,
    GWI_PAYS_BOTH = 3,
    GWI_PAYS_BY_DIRECTION = 4 | GWI_PAYS_ENTERED
} gwi_payer;

// A unit pays for the cell that it enters. A backward search walks against the unit, so that is the
// cell which the search leaves.
GWI_INLINE gwi_payer gwi_payer_of(bool mean, bool backward) {
    return mean ? GWI_PAYS_BOTH : backward ? GWI_PAYS_LEFT : GWI_PAYS_ENTERED;
}

GWI_INLINE gwi_payer gwi_payer_under(const gwi_steps *steps, bool backward) {
    return steps->each ? GWI_PAYS_BY_DIRECTION : gwi_payer_of(steps->mean, backward);
}

// The device must not fuse the two operations, or it would round otherwise than the host.
GWI_INLINE float gwi_unrounded_cost(float weight, gwi_length length) {
#ifdef __CUDA_ARCH__
    return __fadd_rn(__fmul_rn(weight, length.units), length.bias);
#else
    return weight * length.units + length.bias;
#endif
}

GWI_INLINE uint64_t gwi_rounded_cost(float weight, gwi_length length) {
    return (uint64_t)(int64_t)gwi_unrounded_cost(weight, length);
}

// A search with 32-bit costs takes no cell's part of a step to cost more than this. Whatever costs
// it finds below this are exact even so, since their paths cannot have taken such a step.
enum { GWI_DEAREST_NARROW_PART = (1 << 28) - 16 };

// Floats that are not negative are in the same order as their bits. Compilers will vectorise a
// minimum of those, but not of floats.
GWI_INLINE uint32_t gwi_narrow_cost(float weight, gwi_length length) {
    float cost = gwi_unrounded_cost(weight, length);
    const float dearest = (float)GWI_DEAREST_NARROW_PART;
    int32_t bits = 0, most = 0;
    memcpy(&bits, &cost, sizeof bits);
    memcpy(&most, &dearest, sizeof most);
    bits = bits < most ? bits : most;
    memcpy(&cost, &bits, sizeof bits);
    return (uint32_t)(int32_t)cost;
}

GWI_INLINE uint64_t gwi_fine_step_cost(const gwi_steps *steps, float from, float to, int direction,
                                       bool backward) {
    const gwi_length length = direction & 1 ? steps->diagonal : steps->straight;
    const gwi_payer payer = gwi_payer_of(steps->mean, backward);
    return (payer & GWI_PAYS_LEFT ? gwi_rounded_cost(from, length) : 0) +
           (payer & GWI_PAYS_ENTERED ? gwi_rounded_cost(to, length) : 0);
}

// The same on a plain layer, given the two cells.
GWI_INLINE uint32_t gwi_step_cost(uint32_t from, uint32_t to, int direction, bool backward) {
    const bool entered = gwi_payer_of(false, backward) == GWI_PAYS_ENTERED;
    return gwi_weight(entered ? to : from) * gwi_step_length(direction);
}

// A cell's weight, in the terms that the lengths multiply.
GWI_INLINE float gwi_weight_at(const gwi_steps *steps, const gwi_cell *cells, ptrdiff_t at) {
    return steps->weights ? steps->weights[at] : (float)gwi_weight(cells[at]);
}

// Step costs come in runs of this many cells, with a run for each direction in turn. All that one
// row of a tile needs is then in one place.
enum { GWI_STEP_RUN = 16 };

GWI_INLINE size_t gwi_step_index(ptrdiff_t from, int direction) {
    const size_t within = (size_t)from % GWI_STEP_RUN;
    return ((size_t)from - within) * GWI_DIRECTIONS + (size_t)direction * GWI_STEP_RUN + within;
}

// On a layer with step costs, that of the step from a cell.
GWI_INLINE float gwi_own_step_cost(const gwi_steps *steps, ptrdiff_t from, int direction) {
    return steps->each[gwi_step_index(from, direction)];
}

// What a search pays to come to a cell from its neighbour in some direction. It means nothing if
// that neighbour is off the map.
GWI_INLINE float gwi_arrival_cost(const gwi_steps *steps, int32_t pitch, ptrdiff_t cell,
                                  int direction, bool backward) {
    const ptrdiff_t from = cell + (backward ? 0 : gwi_dy(direction) * pitch + gwi_dx(direction));
    return (size_t)from < steps->area
               ? gwi_own_step_cost(steps, from, backward ? direction : direction ^ 4)
               : 0;
}

// A step on any kind of layer, for two cells that are given by their indexes. The search goes
// from the first to the second, and `direction` points back from the second.
GWI_INLINE uint64_t gwi_any_step_cost(const gwi_steps *steps, const gwi_cell *cells, ptrdiff_t from,
                                      ptrdiff_t to, int direction, bool backward) {
    if (!steps->weights)
        return gwi_step_cost(cells[from], cells[to], direction, backward);
    if (steps->each)
        return gwi_rounded_cost(backward ? gwi_own_step_cost(steps, to, direction)
                                         : gwi_own_step_cost(steps, from, direction ^ 4),
                                steps->straight);
    return gwi_fine_step_cost(steps, steps->weights[from], steps->weights[to], direction, backward);
}

#endif
