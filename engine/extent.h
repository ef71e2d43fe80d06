// Describes work, and guesses from a layer's census how much of the map it covers, for prices.
#ifndef GWI_EXTENT_H
#define GWI_EXTENT_H

#include "strategy.h"

typedef struct gwi_extent {
    double cells;   // That A* expands.
    double length;  // Of the path, or of a flood's longest, in cells.
    double winding; // From 0 on open ground to 1 in a maze.
} gwi_extent;

// The octile distance in cells, as a workload wants it.
double gwi_work_distance(const gwi_call *call, gw_point from, gw_point to);

gwi_workload gwi_batch_workload(const gwi_batch_task *task);
gwi_extent gwi_guess_extent(const gwi_workload *workload);

#endif
