// Where a path starts and ends: at the points given, else at the image's dots or the generated
// map's corners, else at the two openings in a maze's border.
#ifndef COMMON_ENDS_H
#define COMMON_ENDS_H

#include "common/messages.h"
#include "common/settings.h"

// Both return false if an end is missing or ambiguous. `given` has been through read_places(), or
// is null to use the grid alone. They always set query->goal to the first goal; with several, or a
// rectangle, the query points into `given`.
bool choose_ends(const settings *given, const gw_grid *grid, gw_query *query, problem *why);
bool choose_goals(const settings *given, const gw_grid *grid, gw_query *query, problem *why);

// A query's goals, however it lists them.
size_t count_goals(const gw_query *query);
gw_rect goal_area(const gw_query *query, size_t index);

#endif
