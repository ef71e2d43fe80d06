// Gives the library's map a cost for each step, where weights cannot say what a grid charges: under
// a script's _compute_cost, under Manhattan's diagonal of 2, and once steps have been given
// lengths.
#ifndef GD_STEP_COSTS_H
#define GD_STEP_COSTS_H

#include "grid.h"
#include "options.h"

extern const gd_method gd_step_methods[];

// What AStarGrid2D would charge now for a step from a cell, open or not. It is infinite if the step
// is not allowed, and else `to` gets where it ends.
float gd_step_cost(const gd_grid *grid, gw_point from, int direction, gw_point *to);

// Takes a length for every step, as gd_step_costs has them, in place of any that were set.
void gd_adopt_lengths(gd_points *points, float *lengths);

// Tells a query how its steps are priced, and brings any step costs that it needs up to date. The
// grid's map is current. False after an error.
bool gd_price_steps(gd_grid *grid, gd_query *query);

// gw_find_path() for such a query. A script's costs may rest on things that the grid does not hear
// of, so if the answer shows that they may have changed, all are asked for and it searches again.
bool gd_find_path(gd_grid *grid, const gw_query *query, gw_path **path);

#endif
