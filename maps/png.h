// Recognises and checks PNG files.
#ifndef GWI_MAPS_PNG_H
#define GWI_MAPS_PNG_H

#include "image_format.h"

// The text chunk of a PNG that we saved. It ends with the max_weight that gives the weights back.
#define GWI_WEIGHTS_CHUNK "Gridwave\0max-weight="

extern const gwi_format gwi_png;

#endif
