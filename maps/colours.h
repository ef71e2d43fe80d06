// Counts an image's colours.
#ifndef GWI_MAPS_COLOURS_H
#define GWI_MAPS_COLOURS_H

#include "grid.h"
#include "image.h"

// Shares of all pixels, from 0 to 1.
typedef struct gwi_tones {
    double coloured, mid_grey;
    int commonest_mid_grey;
} gwi_tones;

// Lists the image's main colours in the grid.
gw_status gwi_count_colours(gwi_grid *grid, const gwi_image *image, gwi_tones *tones);

#endif
