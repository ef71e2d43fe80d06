// Turns an image's pixels into a grid's weights.
#ifndef GWI_MAPS_SHADES_H
#define GWI_MAPS_SHADES_H

#include "grid.h"
#include "image.h"

// The grid has the image's size. Any alpha channel is taken out of the image.
gw_status gwi_grid_from_image(gwi_grid *grid, gwi_image *image, const gw_load_options *options);

#endif
