// AStarGrid2D's get_id_path and get_point_path, with its own ways of starting and of ending.
#ifndef GD_PLAIN_PATH_H
#define GD_PLAIN_PATH_H

#include "grid.h"

typedef gd_variant gd_array_maker(const gd_layout *layout, const gw_point *cells, size_t count);

// The grid's map is current, and `query` has its rules and both ends. Null if there is no path.
gd_variant gd_plain_path(gd_grid *grid, const gw_query *query, bool allow_partial,
                         gd_array_maker *make);

#endif
