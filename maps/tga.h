// Recognises and checks TGA files.
#ifndef GWI_MAPS_TGA_H
#define GWI_MAPS_TGA_H

#include "image_format.h"

extern const gwi_format gwi_tga;

#endif
