// The formats that stb_image decodes: a test of each one's first bytes, and a check of its
// structure that decodes nothing.
#ifndef GWI_MAPS_FORMATS_H
#define GWI_MAPS_FORMATS_H

#include "png_extras.h"

typedef struct gwi_image_info {
    int64_t width, height; // As the header claims.
    bool sized;            // The header has been reached.
    size_t length;         // Of the whole image in the file. 0 while its end has not been reached.
    bool is_deep;          // It has 16 bits a sample.
    int orientation;       // As in Exif: 2 to 8 are the mirrorings and turns.
    // An alpha channel that is all zero is padding, and the image is opaque.
    bool alpha_is_padding;
    // The format calls the fourth channel unused, though some programs put alpha in it.
    bool alpha_is_unofficial;
    gwi_png_chunks extras;
} gwi_image_info;

// A format that stb_image decodes.
typedef struct gwi_format {
    const char *name;
    bool lossy; // Its compression smears colours, so dots are matched less strictly.
    bool (*recognise)(gwi_bytes start);
    // Walks the file, or as much of it as has been read. Running out of bytes is no failure.
    gw_status (*inspect)(gwi_bytes file, gwi_image_info *found);
    // If not null, remakes an inspected file as stb_image needs it, in a block for gwi_free().
    gw_status (*repair)(gwi_allocator *allocator, gwi_bytes file, gwi_bytes *repaired);
} gwi_format;

// Null if the file is in none of the formats that stb_image decodes.
const gwi_format *gwi_find_format(gwi_bytes start);

// Fails, saying what the file is, if it is of a known kind that is no map of ours.
gw_status gwi_refuse_format(gwi_bytes start);

#endif
