// Tells the formats of files apart by their first bytes.
#ifndef GWI_MAPS_FORMATS_H
#define GWI_MAPS_FORMATS_H

#include "image_format.h"

// Null if the file is in none of the formats that stb_image decodes.
const gwi_format *gwi_find_format(gwi_bytes start);

// Fails, saying what the file is, if it is of a known kind that is no map of ours.
gw_status gwi_refuse_format(gwi_bytes start);

#endif
