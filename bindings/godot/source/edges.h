// GridwaveGrid2D's methods for links, blocked steps and thin walls.
#ifndef GD_EDGES_H
#define GD_EDGES_H

#include "classes.h"

extern const gd_method gd_edge_methods[];

#endif
