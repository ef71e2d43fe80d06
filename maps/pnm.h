// Reads PBM, PGM and PPM images.
#ifndef GWI_MAPS_PNM_H
#define GWI_MAPS_PNM_H

#include "image.h"

bool gwi_is_pnm(const gwi_source *source);
gw_status gwi_read_pnm(gwi_source *source, bool keeps_depth, gwi_image *image);

#endif
