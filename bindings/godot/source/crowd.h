// GridwaveCrowd: units on a grid's points that walk to their goals, and never share a point.
#ifndef GD_CROWD_H
#define GD_CROWD_H

#include "rules.h"

extern const gd_class gd_crowd_class;

// Takes the query's arrays. The query has the rules for that map. Null after an error.
gd_variant gd_make_crowd(gd_grid *grid, gw_map *map, gd_query *query,
                         const gw_crowd_options *options);

#endif
