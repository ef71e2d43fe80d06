// Finds the dots that mark an image's starts and goals.
#ifndef GWI_MAPS_DOTS_H
#define GWI_MAPS_DOTS_H

#include "grid.h"
#include "image.h"

// Finds the green and red dots, and opens their cells.
gw_status gwi_find_dots(gwi_grid *grid, const gwi_image *image, bool inverted);

#endif
