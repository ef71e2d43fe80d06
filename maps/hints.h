// Warnings for an image whose options seem not to suit it. They change no weight.
#ifndef GWI_MAPS_HINTS_H
#define GWI_MAPS_HINTS_H

#include "colours.h"

enum { GWI_DEFAULT_THRESHOLD = 128 };

// Of an image that is all wall, or has none.
void gwi_hint_at_extremes(gwi_grid *grid, const gwi_image *image, gw_image_mode mode);

// Of colours and greys that seem to mean more than light or dark. The dots have been found.
void gwi_hint_at_colours(gwi_grid *grid, const gwi_image *image, const gwi_tones *tones);

#endif
