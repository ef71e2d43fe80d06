// From a file that stb_image decodes to upright pixels. The decoder sees only a file that has been
// inspected: one that is whole, and of a size that we accept.
#include "decode.h"

#include "codec.h"
#include "engine/core/status.h"
#include "grid.h"

#include <limits.h>

// A file may be this long for its pixels, plus an allowance for previews, profiles and the like.
// Our own real weights and step costs take 36 bytes a pixel.
enum { MOST_BYTES_A_PIXEL = 40, METADATA_ALLOWANCE = 64 << 20 };

static gwi_bytes window(const gwi_source *source) {
    return (gwi_bytes){source->bytes, source->size};
}

// Reads on, doubling the window, until it holds the whole image.
static gw_status inspect_file(gwi_source *source, const gwi_format *format, gwi_image_info *found) {
    do {
        *found = (gwi_image_info){0};
        GWI_TRY(format->inspect(window(source), found));
        if (found->sized || found->length)
            GWI_TRY(gwi_check_sides((double)found->width, (double)found->height));
        const int64_t pixels = found->sized ? found->width * found->height : 0;
        const int64_t limit = GWI_MIN(METADATA_ALLOWANCE + MOST_BYTES_A_PIXEL * pixels, INT_MAX);
        if ((int64_t)(found->length ? found->length : source->size) >= limit)
            return gwi_fail(GW_TOO_LARGE, "the %s file is too long for its pixels: over %d MiB",
                            format->name, (int)(limit >> 20));
    } while (!found->length && gwi_source_extend(source));
    return found->length ? GW_OK : gwi_fail(GW_BAD_FILE, "the %s image is cut off", format->name);
}

static uint8_t *alpha_at(const gwi_image *image, size_t index) {
    return &image->pixels[(index + 1) * image->channels - 1];
}

static bool alpha_is_always(const gwi_image *image, uint8_t alpha) {
    for (size_t i = 0; i < gwi_image_pixels(image); i++)
        if (*alpha_at(image, i) != alpha)
            return false;
    return true;
}

// An editor gives all transparent pixels one colour, and leaves something dark to be seen.
static bool looks_like_alpha(const gwi_image *image) {
    uint32_t hidden = UINT32_MAX;
    bool shows_dark = false;
    for (size_t i = 0; i < gwi_image_pixels(image); i++) {
        const uint32_t rgb = gwi_image_rgb(image, i);
        if (*alpha_at(image, i) == 0 && hidden != UINT32_MAX && hidden != rgb)
            return false;
        hidden = *alpha_at(image, i) == 0 ? rgb : hidden;
        shows_dark |= *alpha_at(image, i) == UINT8_MAX && gwi_grey(gwi_colour_of(rgb)) < 128;
    }
    return shows_dark && hidden != UINT32_MAX;
}

static void fill_unused_alpha(gwi_image *image, const gwi_image_info *found) {
    if (image->channels % 2)
        return;
    bool is_unused = found->alpha_is_padding && alpha_is_always(image, 0);
    if (found->alpha_is_unofficial && !alpha_is_always(image, UINT8_MAX)) {
        is_unused = !looks_like_alpha(image);
        image->alpha_guess = is_unused ? "ignored" : "read as transparency";
    }
    for (size_t i = 0; is_unused && i < gwi_image_pixels(image); i++)
        *alpha_at(image, i) = UINT8_MAX;
}

void gwi_lay_over_white(gwi_image *image) {
    if (image->channels % 2)
        return;
    const size_t colours = image->channels - 1;
    const size_t count = gwi_image_pixels(image);
    const uint8_t *from = image->pixels;
    uint8_t *to = image->pixels;
    bool transparent = false;
    for (size_t i = 0; i < count; i++, from += colours + 1) {
        const int alpha = from[colours];
        transparent |= alpha < 255;
        for (size_t channel = 0; channel < colours; channel++)
            *to++ = (uint8_t)((from[channel] * alpha + 255 * (255 - alpha) + 127) / 255);
    }
    image->channels = colours;
    image->had_transparency = transparent;
}

// Exif's orientations 5 to 8 swap the axes; the others only mirror them.
static gw_status turn_upright(gwi_allocator *allocator, gwi_image *image, int orientation) {
    if (orientation < 2 || orientation > 8)
        return GW_OK;
    const bool swaps = orientation >= 5;
    const bool mirrors_x = orientation == 2 || orientation == 3 || orientation >= 7;
    const bool mirrors_y =
        orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    gwi_image upright = *image;
    upright.width = swaps ? image->height : image->width;
    upright.height = swaps ? image->width : image->height;
    upright.block = upright.pixels = gwi_alloc(allocator, gwi_image_pixels(image), image->channels);
    if (!upright.pixels)
        return GW_OUT_OF_MEMORY;
    const uint8_t *from = image->pixels;
    for (int32_t y = 0; y < image->height; y++)
        for (int32_t x = 0; x < image->width; x++, from += image->channels) {
            const size_t column = (size_t)(mirrors_x ? image->width - 1 - x : x);
            const size_t row = (size_t)(mirrors_y ? image->height - 1 - y : y);
            const size_t width = (size_t)upright.width;
            const size_t index = swaps ? column * width + row : row * width + column;
            memcpy(&upright.pixels[index * image->channels], from, image->channels);
        }
    gwi_free(image->block);
    *image = upright;
    return GW_OK;
}

// Gives pixels of 8 bits to an image that was decoded with 16.
static gw_status narrow_samples(gwi_allocator *allocator, gwi_image *image) {
    const size_t count = gwi_image_pixels(image) * image->channels;
    image->white = UINT16_MAX;
    image->sample_block = image->block;
    image->block = image->pixels = gwi_alloc(allocator, count, 1);
    if (!image->pixels)
        return GW_OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i++)
        image->pixels[i] = (uint8_t)(image->samples[i] >> 8);
    return GW_OK;
}

gw_status gwi_read_image(gwi_source *source, const gwi_format *format, bool keeps_depth,
                         gwi_image *image, gwi_png_chunks *extras) {
    gwi_image_info found;
    GWI_TRY(inspect_file(source, format, &found));
    // The whole image is in the window, and its length fits the int that stb_image takes.
    GWI_ASSERT(found.length <= source->size && found.length < INT_MAX);
    const gwi_bytes file = {source->bytes, found.length};
    gwi_bytes repaired = {0};
    if (format->repair)
        GWI_TRY(format->repair(source->allocator, file, &repaired));
    const gw_point size = {(int32_t)found.width, (int32_t)found.height};
    const gw_status status = gwi_decode_pixels(source->allocator, repaired.at ? repaired : file,
                                               size, keeps_depth && found.is_deep, image);
    gwi_free(repaired.at);
    if (status == GW_BAD_FILE)
        return gwi_fail(status, "the %s image cannot be decoded: %s", format->name,
                        gw_error_message());
    GWI_TRY(status);
    if (image->samples)
        GWI_TRY(narrow_samples(source->allocator, image));
    image->lossy = format->lossy;
    *extras = found.extras;
    fill_unused_alpha(image, &found);
    return turn_upright(source->allocator, image, found.orientation);
}
