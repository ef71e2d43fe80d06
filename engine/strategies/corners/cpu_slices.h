// A stepped search on the CPU. Every part of it keeps to the caller's budget: making the graph,
// clearing the workspace, connecting, searching and tracing.
#ifndef GWI_CORNERS_CPU_SLICES_H
#define GWI_CORNERS_CPU_SLICES_H

#include "cpu_search.h"

// Gives a search that has its task, but no index, its `slices`.
gw_status gwi_begin_corner_slices(gwi_corner_search *search);
gw_status gwi_run_corner_slice(gwi_corner_search *search, gwi_budget budget, bool *done);

// Puts the path that was found in an empty list.
void gwi_take_sliced_path(gwi_corner_search *search, gwi_points *waypoints);
void gwi_end_corner_slices(gwi_corner_search *search); // Takes a search that has none.

#endif
