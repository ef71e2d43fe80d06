// Where a path starts and ends: at the points given, else at the image's dots or the generated
// map's corners, else at the two openings in a maze's border.
#ifndef COMMON_ENDS_H
#define COMMON_ENDS_H

#include "common/messages.h"
#include "common/settings.h"

// Both return false if an end is missing, ambiguous or outside the map. `given` may be null, to
// use the grid alone. They always set query->goal to the first goal; with several, query->goals
// points into `given`.
bool choose_ends(const settings *given, const gw_grid *grid, gw_query *query, problem *why);
bool choose_goals(const settings *given, const gw_grid *grid, gw_query *query, problem *why);

// `name` is "start" or "goal".
bool check_inside(const char *name, gw_point point, const gw_grid *grid, problem *why);

#endif
