// Recognises and checks JPEG files.
#ifndef GWI_MAPS_JPEG_H
#define GWI_MAPS_JPEG_H

#include "image_format.h"

extern const gwi_format gwi_jpeg;

#endif
