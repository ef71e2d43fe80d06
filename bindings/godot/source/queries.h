// GridwaveGrid2D's methods that search.
#ifndef GD_QUERIES_H
#define GD_QUERIES_H

#include "classes.h"

extern const gd_method gd_query_methods[];

#endif
