// Reads an image in any format that stb_image decodes.
#ifndef GWI_MAPS_DECODE_H
#define GWI_MAPS_DECODE_H

#include "formats.h"
#include "image.h"

// Reads an image upright. Free its blocks even if this fails. `extras` last as long as the source.
gw_status gwi_read_image(gwi_source *source, const gwi_format *format, bool keeps_depth,
                         gwi_image *image, gwi_png_chunks *extras);

// Blends any alpha channel into the colours.
void gwi_lay_over_white(gwi_image *image);

#endif
