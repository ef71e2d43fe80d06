// Guesses from a layer's census at how much of the map a search covers, for strategies' prices.
#ifndef GWI_EXTENT_H
#define GWI_EXTENT_H

#include "strategy.h"

typedef struct gwi_extent {
    double cells;   // That A* expands.
    double length;  // Of the path, or of a flood's longest, in cells.
    double winding; // From 0 on open ground to 1 in a maze.
} gwi_extent;

gwi_extent gwi_guess_extent(const gwi_workload *workload);

#endif
