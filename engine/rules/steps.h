// What steps cost on any layer, for host and device alike.
//
// On a plain layer a step costs its cell's byte times 408 or 577. A fine layer keeps a float for
// each cell too, and rounds its product with a step's length. That serves fractions, real weights,
// the mean step, equal diagonals and hexes. Searches add whole numbers either way.
#ifndef GWI_RULES_STEPS_H
#define GWI_RULES_STEPS_H

#include "moves.h"

typedef struct gwi_steps {
    const float *weights;     // Laid out as the cells are. Null on a plain layer.
    float straight, diagonal; // The lengths. They are halved if `mean`.
    bool mean;                // A step pays for both of its cells.
} gwi_steps;

// No step costs this much, so one can be added to the cost of an unreached cell.
enum { GWI_STEP_CEILING = 1 << 30 };

// The device must not fuse the two operations, or it would round otherwise than the host.
GWI_INLINE uint32_t gwi_rounded_cost(float weight, float length) {
#ifdef __CUDA_ARCH__
    return (uint32_t)(int32_t)__fadd_rn(__fmul_rn(weight, length), 0.5F);
#else
    return (uint32_t)(int32_t)(weight * length + 0.5F); // NOLINT(bugprone-incorrect-roundings)
#endif
}

GWI_INLINE uint32_t gwi_fine_step_cost(const gwi_steps *steps, float from, float to, int direction,
                                       bool backward) {
    const float length = direction & 1 ? steps->diagonal : steps->straight;
    return (backward || steps->mean ? gwi_rounded_cost(from, length) : 0) +
           (!backward || steps->mean ? gwi_rounded_cost(to, length) : 0);
}

// gwi_step_cost() on a layer of either kind, for two cells given by their indexes.
GWI_INLINE uint32_t gwi_any_step_cost(const gwi_steps *steps, const gwi_cell *cells, ptrdiff_t from,
                                      ptrdiff_t to, int direction, bool backward) {
    if (!steps->weights)
        return gwi_weight(cells[backward ? from : to]) * gwi_step_length(direction);
    return gwi_fine_step_cost(steps, steps->weights[from], steps->weights[to], direction, backward);
}

#endif
