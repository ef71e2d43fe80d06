// GridwaveGround: heights and the true size of cells, from which a grid takes its steps' costs.
#ifndef GD_GROUND_H
#define GD_GROUND_H

#include "classes.h"

extern const gd_class gd_ground_class;

// The grid's load_ground.
extern const gd_method gd_ground_methods[];

#endif
