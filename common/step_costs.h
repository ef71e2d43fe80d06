// The step costs that options give a map: those of its ground, and those that files list.
#ifndef COMMON_STEP_COSTS_H
#define COMMON_STEP_COSTS_H

#include "common/lattice.h"
#include "common/messages.h"
#include "common/settings.h"

// Sets chosen->step_costs to those of every step before any file has changed one. It stays null if
// no option calls for step costs.
gw_status begin_step_costs(settings *chosen, const gw_grid *grid, problem *why);

// The cost of the step from a cell to one beside it, as find_step() gives that.
float *step_cost_of(const settings *chosen, const gw_grid *grid, gw_point from, gw_point beside);

#endif
