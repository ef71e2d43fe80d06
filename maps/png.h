// Recognises and checks PNG files.
#ifndef GWI_MAPS_PNG_H
#define GWI_MAPS_PNG_H

#include "image_format.h"

extern const gwi_format gwi_png;

#endif
