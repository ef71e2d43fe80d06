// A decoded image, and the colours of its pixels.
#ifndef GWI_MAPS_IMAGE_H
#define GWI_MAPS_IMAGE_H

#include "source.h"

typedef struct gwi_image {
    int32_t width, height;
    size_t channels; // Grey, grey and alpha, RGB or RGBA.
    uint8_t *pixels; // Row by row.
    void *block;     // Holds the pixels. Ends with gwi_free().
    // Null, unless the file has more than 8 bits a sample and all of them were asked for. The
    // samples are laid out as the pixels are, and run from 0 to `white`. Their block ends with
    // gwi_free().
    uint16_t *samples;
    uint32_t white;
    void *sample_block;
    int32_t stored_weight; // The max-weight of a PNG that we saved, or 0.
    bool had_transparency;
    // Null, or the guess that was made about a channel that may be alpha.
    const char *alpha_guess;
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

#endif
