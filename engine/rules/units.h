// Which weights are allowed, and the whole number that stands for a cost of 1 beside them. The
// device works these out too, for maps that the host never sees.
#ifndef GWI_RULES_UNITS_H
#define GWI_RULES_UNITS_H

#include "steps.h"

#include <math.h>

#define GWI_LIGHTEST_WEIGHT 1e-20F
#define GWI_HEAVIEST_WEIGHT 1e20F

// No path costs this many units, so larger limits and deltas change nothing.
#define GWI_DEAREST_PATH 0x1p61

enum {
    // Where costs must be rounded, the lightest step has at least this many units. Rounding then
    // moves a path's cost by under 1 part in 21,000, so the path that is found costs under 1 part
    // in 10,000 more than the best. More units would make 32-bit costs overflow sooner.
    GWI_REAL_UNITS = 10500,
    // A cost table's fractions keep to 2 parts per million, if its heaviest weight leaves space.
    GWI_TABLE_UNITS = 1 << 19
};

// A diagonal step, with a unit that has been rounded up, is under 1.6 times a straight one.
GWI_INLINE double gwi_largest_unit(float heaviest) {
    return (double)GWI_STEP_CEILING / 1.6 / heaviest;
}

// The unit for weights that none makes exact. It is 408 times a number of four bits times a power
// of 2. A float holds such lengths exactly, and an edit seldom changes which one is needed.
GWI_INLINE double gwi_rounded_unit(bool real, bool mean_step, float lightest, float heaviest) {
    const double units = real ? GWI_REAL_UNITS * (mean_step ? 2 : 1) : GWI_TABLE_UNITS;
    const double least = fmin(units / lightest, gwi_largest_unit(heaviest));
    int exponent = 0;
    const double fraction = frexp(least / (double)GWI_STRAIGHT, &exponent);
    return (double)GWI_STRAIGHT * ldexp(ceil(fraction * 16), exponent - 4);
}

// The lengths of steps in that unit. The weights are left null.
GWI_INLINE gwi_steps gwi_steps_in(double unit, bool mean_step, bool equal_diagonals) {
    const double straight = unit / (mean_step ? 2 : 1);
    const double diagonal = straight / (double)GWI_STRAIGHT * (double)GWI_DIAGONAL;
    const gwi_steps steps = {NULL, (float)straight, (float)(equal_diagonals ? straight : diagonal),
                             mean_step};
    return steps;
}

// A cost limit in units, or GWI_NO_COST. A path's reported cost, even when printed to six places,
// must admit that path as a limit. Its integer cost is up to 1.6 ppm higher, and more where steps
// are rounded: most of all if the weights are not `fractions` of a small denominator.
GWI_INLINE uint64_t gwi_limit_in(double unit, double max_cost, float lightest, bool fine,
                                 bool fractions) {
    const double slack = !fine ? 1.6e-6 : fractions ? 3e-6 : 5e-5;
    const double cost = fmax(max_cost, 0.0) * (1 + slack);
    // One more unit allows for a rounded link, but only a small unit may be given away.
    const bool small_unit = fine && unit * lightest >= (double)GWI_REAL_UNITS;
    const double units = (cost + 1e-6 * fmin((double)lightest, 1.0)) * unit + small_unit;
    return units < GWI_DEAREST_PATH ? (uint64_t)units : GWI_NO_COST;
}

#endif
