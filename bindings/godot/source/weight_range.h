// AStarGrid2D takes any weight from 0 up, while the library limits how far apart they may be. This
// fits the first to the second, and changes none but 0 unless they are over 1e9 to 1 apart.
#ifndef GD_WEIGHT_RANGE_H
#define GD_WEIGHT_RANGE_H

#include "gridwave/gridwave.h"

#include <math.h>

#define GD_WIDEST_RATIO 1e9F

// Of some weights, leaving out 0 and infinity.
typedef struct gd_range {
    float lightest, heaviest;
} gd_range;

#define GD_NO_RANGE ((gd_range){INFINITY, 0})

static inline float gd_clamp(float value, gd_range range) {
    return value < range.lightest   ? range.lightest
           : value > range.heaviest ? range.heaviest
                                    : value;
}

static inline void gd_widen(gd_range *range, float weight) {
    if (weight > 0 && weight < range->lightest)
        range->lightest = weight;
    if (weight > range->heaviest && weight < INFINITY)
        range->heaviest = weight;
}

// What weights are brought within. Tiny ones stand for "free" and huge ones for "avoid", so both
// give way to the ordinary ones near 1.
static inline gd_range gd_window_of(gd_range range) {
    const gd_range allowed = {1e-19F, 1e10F};
    const float needed = gd_clamp(range.heaviest / GD_WIDEST_RATIO, (gd_range){0, 1e-3F});
    const float lightest = gd_clamp(range.lightest > needed ? range.lightest : needed, allowed);
    return (gd_range){lightest, lightest * GD_WIDEST_RATIO};
}

// Whether the weights that were fitted for a range may stay, now that it has widened.
static inline bool gd_fits_as_before(gd_range before, gd_range now) {
    const gd_range old = gd_window_of(before), window = gd_window_of(now);
    return gd_clamp(before.lightest, old) == gd_clamp(before.lightest, window) &&
           gd_clamp(before.heaviest, old) == gd_clamp(before.heaviest, window);
}

// The weight to give the library.
static inline float gd_fit(gd_range window, float weight) {
    return weight == 0 ? GW_FREE : weight == INFINITY ? weight : gd_clamp(weight, window);
}

#endif
