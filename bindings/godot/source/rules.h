// A query, and the rules that its grid gives it: the moves, the wrap and what steps cost.
#ifndef GD_RULES_H
#define GD_RULES_H

#include "grid.h"
#include "options.h"

// Gives the query the grid's rules as they are now. It returns the map, with every change in it, or
// null after an error.
gw_map *gd_apply_rules(gd_grid *grid, gd_query *made);

// The same for a query that a field or a crowd has kept since the grid had that layout, which is
// brought up to date too. Its `revision` grows if the rules have changed.
gw_map *gd_renew_rules(gd_grid *grid, gd_layout *layout, gd_query *made);

#endif
