// From an image's pixels to weights.
#include "shades.h"

#include "border.h"
#include "colours.h"
#include "decode.h"
#include "dots.h"
#include "engine/core/base.h"
#include "engine/core/status.h"
#include "hints.h"

enum { GREYS = 256 };

static uint8_t weigh_grey(const gw_load_options *options, int grey) {
    if (options->flags & GW_LOAD_INVERT)
        grey = 255 - grey;
    if (options->mode == GW_IMAGE_THRESHOLD)
        return grey >= options->threshold;
    return (uint8_t)(grey ? 1 + ((255 - grey) * (options->max_weight - 1) + 127) / 254 : 0);
}

static void weigh_greys(gwi_grid *grid, const gwi_image *image, const gw_load_options *options) {
    uint8_t table[GREYS];
    for (int grey = 0; grey < GREYS; grey++)
        table[grey] = weigh_grey(options, grey);
    const size_t count = gwi_image_pixels(image);
    const uint8_t *pixel = image->pixels;
    uint8_t *weights = grid->weights;
    if (image->channels == 1)
        for (size_t i = 0; i < count; i++)
            weights[i] = table[pixel[i]];
    else
        for (size_t i = 0; i < count; i++, pixel += 3)
            weights[i] = table[gwi_grey((gwi_colour){pixel[0], pixel[1], pixel[2]})];
}

// Ties go to the first listed.
static uint8_t weigh_colour(const gw_load_options *options, gwi_colour colour) {
    uint32_t weight = 0;
    int nearest = INT32_MAX;
    for (size_t i = 0; i < options->legend_count; i++) {
        const gwi_colour listed = gwi_colour_of(options->legend[i].rgb);
        const int red = listed.red - colour.red;
        const int green = listed.green - colour.green;
        const int blue = listed.blue - colour.blue;
        const int distance = red * red + green * green + blue * blue;
        if (distance < nearest) {
            nearest = distance;
            weight = options->legend[i].weight;
        }
    }
    return (uint8_t)weight;
}

static void weigh_colours(gwi_grid *grid, const gwi_image *image, const gw_load_options *options) {
    uint32_t last = UINT32_MAX;
    uint8_t weight = 0;
    for (size_t i = 0; i < gwi_image_pixels(image); i++) {
        const uint32_t rgb = gwi_image_rgb(image, i);
        if (rgb != last)
            weight = weigh_colour(options, gwi_colour_of(rgb));
        last = rgb;
        grid->weights[i] = weight;
    }
}

// The options with the default mode made definite.
static gw_load_options settle_mode(gw_load_options options, const gwi_image *image) {
    if (options.mode == GW_IMAGE_DEFAULT) {
        options.mode = image->stored_weight > 1 ? GW_IMAGE_WEIGHTS : GW_IMAGE_THRESHOLD;
        options.max_weight = image->stored_weight;
        options.threshold = GWI_DEFAULT_THRESHOLD;
    }
    return options;
}

static void weigh_occupancy(gwi_grid *grid, const gwi_image *image,
                            const gw_load_options *options) {
    const bool has_alpha = image->channels % 2 == 0;
    const bool is_grey = image->channels < 3;
    const uint8_t *pixel = image->pixels;
    for (size_t i = 0; i < gwi_image_pixels(image); i++, pixel += image->channels) {
        const int grey = is_grey ? pixel[0] : (pixel[0] + pixel[1] + pixel[2] + 1) / 3;
        const bool is_opaque = !has_alpha || pixel[image->channels - 1] == UINT8_MAX;
        grid->weights[i] =
            is_opaque ? options->grey_weights[options->flags & GW_LOAD_INVERT ? 255 - grey : grey]
                      : 0;
    }
}

gw_status gwi_grid_from_image(gwi_grid *grid, gwi_image *image, const gw_load_options *options) {
    if (image->alpha_guess)
        gwi_grid_warn(grid,
                      "each pixel has a fourth byte that the format leaves unused, and it was %s: "
                      "save the image as PNG to be sure",
                      image->alpha_guess);
    if (options->mode == GW_IMAGE_OCCUPANCY) {
        weigh_occupancy(grid, image, options);
        return GW_OK;
    }
    gwi_lay_over_white(image);
    const gw_load_options settled = settle_mode(*options, image);
    if (settled.mode == GW_IMAGE_LEGEND)
        weigh_colours(grid, image, &settled);
    else
        weigh_greys(grid, image, &settled);

    gwi_tones tones;
    GWI_TRY(gwi_count_colours(grid, image, &tones));
    gwi_hint_at_extremes(grid, image, options->mode);
    const bool by_default = options->mode == GW_IMAGE_DEFAULT;

    // We save only greys, so dots in a saved map were added on purpose.
    if (by_default || options->mode == GW_IMAGE_THRESHOLD)
        GWI_TRY(gwi_find_dots(grid, image, options->flags & GW_LOAD_INVERT));
    if (by_default && !image->stored_weight)
        gwi_hint_at_colours(grid, image, &tones);
    if (!(options->flags & GW_LOAD_CROP))
        gwi_suggest_crop(grid);
    return GW_OK;
}
