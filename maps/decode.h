// Reads an image in any format that stb_image decodes.
#ifndef GWI_MAPS_DECODE_H
#define GWI_MAPS_DECODE_H

#include "image.h"
#include "image_format.h"

// Reads an image upright and laid over white. Free its block even if this fails.
gw_status gwi_read_image(gwi_source *source, const gwi_format *format, gwi_image *image);

#endif
