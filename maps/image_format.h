// What is needed of each format that stb_image decodes: a test of the file's first bytes, and a
// check of its structure that decodes nothing.
#ifndef GWI_MAPS_IMAGE_FORMAT_H
#define GWI_MAPS_IMAGE_FORMAT_H

#include "bytes.h"
#include "engine/core/memory.h"

// The chunks that we add to a PNG. They lie in the file's bytes, and are empty if it lacks them.
typedef struct gwi_png_chunks {
    gwi_bytes text; // What follows the keyword.
    bool text_is_compressed;
    gwi_bytes real_weights;
} gwi_png_chunks;

typedef struct gwi_image_info {
    int64_t width, height; // As the header claims.
    bool sized;            // The header has been reached.
    size_t length;         // Of the whole image in the file. 0 while its end has not been reached.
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
    // If not null, remakes a inspected file as stb_image needs it, in a block for gwi_free().
    gw_status (*repair)(gwi_allocator *allocator, gwi_bytes file, gwi_bytes *repaired);
} gwi_format;

#endif
