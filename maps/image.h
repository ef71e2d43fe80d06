// Images: from a file to pixels, and from pixels to a grid.
#ifndef GWI_MAPS_IMAGE_H
#define GWI_MAPS_IMAGE_H

#include "grid.h"

// The text chunk of a PNG that we saved. It ends with the max_weight that gives the weights back.
#define GWI_WEIGHTS_CHUNK "Gridwave\0max-weight="

typedef struct gwi_image {
    int32_t width, height;
    size_t channels;       // Grey, grey and alpha, RGB or RGBA. A read image has no alpha left.
    uint8_t *pixels;       // Row by row.
    void *block;           // Holds the pixels. Ends with gwi_free().
    int32_t stored_weight; // From GWI_WEIGHTS_CHUNK, or 0.
    bool had_transparency;
    bool lossy;
} gwi_image;

static inline size_t gwi_image_pixels(const gwi_image *image) {
    return (size_t)image->width * (size_t)image->height;
}

typedef struct gwi_colour {
    int red, green, blue;
} gwi_colour;

static inline gwi_colour gwi_colour_of(uint32_t rgb) {
    return (gwi_colour){(int)(rgb >> 16 & 255), (int)(rgb >> 8 & 255), (int)(rgb & 255)};
}

static inline uint32_t gwi_image_rgb(const gwi_image *image, size_t index) {
    const uint8_t *pixel = &image->pixels[index * image->channels];
    if (image->channels == 1)
        return pixel[0] * 0x010101U;
    return (uint32_t)pixel[0] << 16 | (uint32_t)pixel[1] << 8 | pixel[2];
}

// The luma of ITU-R BT.601. It is what JPEG stores, so smeared colours leave it as it was.
static inline int gwi_grey(gwi_colour colour) {
    return (299 * colour.red + 587 * colour.green + 114 * colour.blue + 500) / 1000;
}

// ---- formats.c: what a file holds, learnt without decoding it

typedef struct gwi_survey {
    int64_t width, height; // As the header claims.
    bool sized;            // The header has been reached.
    size_t length;         // Of the whole image in the file. 0 while its end has not been reached.
    int orientation;       // As in Exif: 2 to 8 are the mirrorings and turns.
    bool alpha_is_padding; // If it is all zero.
    int32_t stored_weight;
} gwi_survey;

typedef struct gwi_bytes {
    const uint8_t *at;
    size_t size;
} gwi_bytes;

// A format that stb_image decodes.
typedef struct gwi_format {
    const char *name;
    bool (*recognise)(gwi_bytes start);
    // Walks the file, or as much of it as has been read. Running out of bytes is no failure.
    gw_status (*survey)(gwi_bytes file, gwi_survey *found);
    // If not null, remakes a surveyed file as stb_image needs it, in a block for gwi_free().
    gw_status (*repair)(gwi_heap *heap, gwi_bytes file, gwi_bytes *repaired);
} gwi_format;

extern const gwi_format gwi_png, gwi_jpeg, gwi_gif, gwi_tga, gwi_bmp;

// Numbers of up to four bytes. Past the end of the file they are 0.
uint32_t gwi_big_endian(gwi_bytes file, size_t at, size_t count);
uint32_t gwi_little_endian(gwi_bytes file, size_t at, size_t count);
bool gwi_bytes_are(gwi_bytes file, size_t at, const char *bytes, size_t count);

// Null if the file is in none of them.
const gwi_format *gwi_find_format(gwi_bytes start);

// Fails, saying what the file is if that can be told.
gw_status gwi_refuse_format(gwi_bytes start);

// ---- codec.c: stb_image and stb_image_write

gw_status gwi_decode_pixels(gwi_heap *heap, gwi_bytes file, const gwi_survey *found,
                            gwi_image *image);

// `png` lies in `*block`, which ends with gwi_free().
gw_status gwi_encode_png(gwi_heap *heap, const gwi_image *image, gwi_bytes *png, void **block);
uint32_t gwi_png_checksum(const uint8_t *bytes, size_t count);

// ---- pnm.c and image.c

bool gwi_is_pnm(const gwi_source *source);
gw_status gwi_read_pnm(gwi_source *source, gwi_image *image);

// Reads an image upright and laid over white. Free its block even if this fails.
gw_status gwi_read_image(gwi_source *source, const gwi_format *format, gwi_image *image);

// ---- shades.c, dots.c and colours.c

gw_status gwi_grid_from_image(gwi_grid *grid, const gwi_image *image,
                              const gw_load_options *options);

// Finds the green and red dots, and opens their cells.
gw_status gwi_find_dots(gwi_grid *grid, const gwi_image *image, bool inverted);

// Shares of all pixels, from 0 to 1.
typedef struct gwi_tones {
    double coloured, mid_grey;
    int commonest_mid_grey;
} gwi_tones;

// Lists the image's main colours in the grid.
gw_status gwi_count_colours(gwi_grid *grid, const gwi_image *image, gwi_tones *tones);

#endif
