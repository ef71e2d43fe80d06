// Which weights are allowed, and the whole number that stands for a cost of 1 beside them. The
// device works these out too, for maps that the host never sees.
#ifndef GWI_RULES_UNITS_H
#define GWI_RULES_UNITS_H

#include "steps.h"

#include <math.h>

#define GWI_LIGHTEST_WEIGHT 1e-20F
#define GWI_HEAVIEST_WEIGHT 1e20F

// In units. No step is as dear as the first, and no link or starting cost is dearer than the
// second. A search may fail once it meets a cost past the third, so no limit need be higher.
#define GWI_STEP_CEILING 0x1p48
#define GWI_DEAREST_JUMP 0x1p54
#define GWI_DEAREST_PATH 0x1p61

// The weights of some open cells. All are 0 if there are none.
typedef struct gwi_weight_range {
    float lightest, heaviest;
    float lightest_paid; // Of those that are not free. It is 0 if all are.
} gwi_weight_range;

GWI_INLINE float gwi_lighter_weight(float a, float b) {
    return a == 0 || (b != 0 && b < a) ? b : a;
}

GWI_INLINE gwi_weight_range gwi_join_ranges(gwi_weight_range a, gwi_weight_range b) {
    const gwi_weight_range both = {gwi_lighter_weight(a.lightest, b.lightest),
                                   a.heaviest > b.heaviest ? a.heaviest : b.heaviest,
                                   gwi_lighter_weight(a.lightest_paid, b.lightest_paid)};
    return both;
}

GWI_INLINE gwi_weight_range gwi_range_of_weight(float weight) {
    const gwi_weight_range range = {weight, weight, weight == GW_FREE ? 0 : weight};
    return range;
}

// Where no cell costs anything, any unit will do, so it is that of a weight of 1.
GWI_INLINE gwi_weight_range gwi_range_for_units(gwi_weight_range range) {
    return range.lightest_paid > 0 ? range : gwi_join_ranges(range, gwi_range_of_weight(1));
}

GWI_INLINE bool gwi_has_free_cells(gwi_weight_range range) {
    return range.lightest == GW_FREE;
}

GWI_INLINE bool gwi_range_is_allowed(gwi_weight_range range) {
    return range.lightest_paid == 0 ||
           range.heaviest <= (double)range.lightest_paid * GW_MAX_WEIGHT_RATIO;
}

// A free step must cost a few units, and beside very heavy weights those are no longer tiny: 64
// bits cannot span both. Costs that are low enough for that to matter are found again on a "zoomed"
// layer, which has finer units since it lowers every weight to this ceiling. It is 0 if the weights
// need no such layer.
GWI_INLINE float gwi_zoom_ceiling(gwi_weight_range range) {
    const float ceiling = range.lightest_paid * 0x1p17F;
    return gwi_has_free_cells(range) && range.heaviest > ceiling ? ceiling : 0;
}

// A sum of free cells' weights is told to the caller as nothing at all.
GWI_INLINE double gwi_reported_cost(double sum) {
    return sum < (double)GW_FREE * 0x1p30 ? 0 : sum;
}

enum {
    // Where costs must be rounded, the lightest step has at least this many units. Rounding then
    // moves a path's cost by under 1 part in 21,000, so the path that is found costs under 1 part
    // in 10,000 more than the best. More units would make 32-bit costs overflow sooner.
    GWI_REAL_UNITS = 10500,
    // A cost table's fractions keep to 2 parts per million, if its heaviest weight leaves space.
    GWI_TABLE_UNITS = 1 << 19,
    // Blends are rounded at every step, which then errs by under 1 part in this many.
    GWI_BLEND_UNITS = 3000
};

// A diagonal step, with a unit that has been rounded up, is under 1.7 times a straight one.
GWI_INLINE double gwi_largest_unit(float heaviest) {
    return GWI_STEP_CEILING / 1.7 / heaviest;
}

// The unit in which every step is a whole number, or 0 if there is none. The weights times the
// `denominator` are whole numbers, unless that is 0.
GWI_INLINE double gwi_exact_unit(gwi_weight_range range, uint32_t denominator, bool mean_step) {
    const double unit = (double)GWI_STRAIGHT * (mean_step ? 2 : 1) * denominator;
    return unit <= gwi_largest_unit(range.heaviest) ? unit : 0;
}

// Doubles an exact unit until the lightest step has the `fewest` units, if there is room.
GWI_INLINE double gwi_finer_unit(double unit, gwi_weight_range range, double fewest) {
    while (unit > 0 && unit * range.lightest < fewest &&
           2 * unit <= gwi_largest_unit(range.heaviest))
        unit *= 2;
    return unit;
}

// The unit for weights that none makes exact. It is 408 times a number of four bits times a power
// of 2. A float holds such lengths exactly, and an edit seldom changes which one is needed.
//
// A free step costs two or three units, since a path is traced by its falling costs. So beside free
// cells the units are tiny. They have a fifth bit too, so that a unit says whether there are any.
GWI_INLINE double gwi_rounded_unit(gwi_weight_range range, bool real, bool mean_step) {
    const double units = real ? GWI_REAL_UNITS * (mean_step ? 2 : 1) : GWI_TABLE_UNITS;
    const double wanted = gwi_has_free_cells(range)
                              ? fmax(0x1p30 / range.lightest_paid, 0x1p36 / range.heaviest)
                              : units / range.lightest_paid;
    const double least = fmin(wanted, gwi_largest_unit(range.heaviest));
    int exponent = 0;
    const double fraction = frexp(least / (double)GWI_STRAIGHT, &exponent);
    const double bits = ceil(fraction * 16) + (gwi_has_free_cells(range) ? 0.5 : 0);
    return (double)GWI_STRAIGHT * ldexp(bits, exponent - 4);
}

// The lengths of steps in that unit. The weights are left null.
GWI_INLINE gwi_steps gwi_steps_in(double unit, gwi_weight_range range, bool mean_step,
                                  bool equal_diagonals) {
    const double units = unit / (mean_step ? 2 : 1);
    const bool any_free = gwi_has_free_cells(range);
    const gwi_length straight = {(float)units, any_free ? 2.0F : 0.5F};
    const gwi_length diagonal = {(float)(units / (double)GWI_STRAIGHT * (double)GWI_DIAGONAL),
                                 any_free ? 3.0F : 0.5F};
    gwi_steps steps = {NULL};
    steps.straight = straight;
    steps.diagonal = equal_diagonals ? straight : diagonal;
    steps.mean = mean_step;
    return steps;
}

// A cost limit in units, or GWI_NO_COST. A path's reported cost, even when printed to six places,
// must admit that path as a limit. Its integer cost is up to 1.6 ppm higher, and more where steps
// are rounded: most of all if the weights are not `fractions` of a small denominator.
GWI_INLINE uint64_t gwi_limit_in(double unit, double max_cost, gwi_weight_range range, bool fine,
                                 bool fractions) {
    const double slack = !fine ? 1.6e-6 : fractions ? 3e-6 : 5e-5;
    const double lightest = range.lightest_paid;
    // A free step takes up to three units. At least 2,048 of those are allowed for.
    const double free_steps =
        gwi_has_free_cells(range) ? fmax(slack * lightest, 3 * 2048 / unit) : 0;
    const double cost = fmax(max_cost, 0.0) * (1 + slack) + free_steps;
    // One more unit allows for a rounded link, but only a small unit may be given away.
    const bool small_unit = fine && unit * lightest >= (double)GWI_REAL_UNITS;
    const double units = (cost + 1e-6 * fmin(lightest, 1.0)) * unit + small_unit;
    return units < GWI_DEAREST_PATH ? (uint64_t)units : GWI_NO_COST;
}

#endif
