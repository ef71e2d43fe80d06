// Recognises and checks GIF files.
#ifndef GWI_MAPS_GIF_H
#define GWI_MAPS_GIF_H

#include "image_format.h"

extern const gwi_format gwi_gif;

#endif
