// The size of some work, from which each strategy works out its price. Prices are in microseconds.
// They were measured on an H200 and its Xeon host, and need only be roughly right elsewhere, since
// "auto" corrects them by the times that it sees.
#ifndef GWI_SEARCH_WORKLOAD_H
#define GWI_SEARCH_WORKLOAD_H

#include "strategy.h"

// The octile distance in cells, cut short by any cost limit.
double gwi_work_distance(const gwi_setup *setup, gw_point from, gw_point to);
gwi_workload gwi_batch_workload(const gwi_batch_task *task);

// The share of the open cells between two points that have at most two moves. It is near 1 in a
// maze, which may fill only part of a map.
double gwi_corridors_between(const gwi_layer *layer, gw_point from, gw_point to);
double gwi_corridors_of(const gwi_workload *workload);

// Whether the work is in a maze, though most of the map is not.
bool gwi_is_local_maze(const gwi_workload *workload);

// How much of the map a search covers, as guessed from the census.
typedef struct gwi_extent {
    double cells;   // That A* expands.
    double length;  // Of the path, or of a flood's longest, in cells.
    double winding; // From 0 on open ground to 1 in a maze.
} gwi_extent;

gwi_extent gwi_guess_extent(const gwi_workload *workload);

// Of a field, which writes only the tiles round what it reaches. It is 0 for other work.
double gwi_cells_written(const gwi_workload *workload);

// Roughly the highest cost that a search will meet, in units.
double gwi_guess_cost(const gwi_task *task);

#endif
