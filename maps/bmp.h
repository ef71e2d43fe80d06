// Recognises and checks BMP files.
#ifndef GWI_MAPS_BMP_H
#define GWI_MAPS_BMP_H

#include "image_format.h"

extern const gwi_format gwi_bmp;

#endif
