// From an image's pixels to weights, with a hint where the options seem not to suit the image.
#include "shades.h"

#include "border.h"
#include "colours.h"
#include "decode.h"
#include "dots.h"
#include "engine/core/base.h"
#include "engine/core/status.h"

enum { GREYS = 256, DEFAULT_THRESHOLD = 128 };

// The share of coloured or mid-grey pixels from which they seem to mean something.
static const double telling_share = 0.25;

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

static bool is_all_wall(const gwi_grid *grid) {
    for (size_t i = 0; i < gwi_grid_cells(grid); i++)
        if (grid->weights[i])
            return false;
    return true;
}

static void hint_at_extremes(gwi_grid *grid, const gwi_image *image, gw_image_mode mode) {
    if (is_all_wall(grid))
        gwi_grid_warn(grid, "every cell is a wall: %s",
                      mode == GW_IMAGE_LEGEND
                          ? "GW_IMAGE_LEGEND must list the colours of open ground too"
                          : "try GW_LOAD_INVERT, another GW_IMAGE_THRESHOLD, GW_IMAGE_WEIGHTS or "
                            "GW_IMAGE_LEGEND");
    else if (image->had_transparency && !memchr(grid->weights, 0, gwi_grid_cells(grid)) &&
             mode == GW_IMAGE_DEFAULT)
        gwi_grid_warn(grid, "no cell is a wall, as transparent pixels count as white: draw the "
                            "walls dark, or raise GW_IMAGE_THRESHOLD");
}

static void hint_at_tones(gwi_grid *grid, const gwi_tones *tones) {
    const int grey = tones->commonest_mid_grey;
    if (tones->coloured >= telling_share)
        gwi_grid_warn(
            grid,
            "%.0f%% of the image is coloured, and was read as light or dark: GW_IMAGE_LEGEND "
            "gives each colour a weight",
            100 * tones->coloured);
    else if (tones->mid_grey >= telling_share)
        gwi_grid_warn(
            grid,
            "%.0f%% of the image is mid-grey, and was read as light or dark: GW_IMAGE_WEIGHTS "
            "makes greys costs, and GW_IMAGE_THRESHOLD %d makes grey %d %s",
            100 * tones->mid_grey, grey < DEFAULT_THRESHOLD ? grey / 2 : (grey + 255) / 2, grey,
            grey < DEFAULT_THRESHOLD ? "open" : "a wall");
}

// The options with the default mode made definite.
static gw_load_options settle_mode(gw_load_options options, const gwi_image *image) {
    if (options.mode == GW_IMAGE_DEFAULT) {
        options.mode = image->stored_weight > 1 ? GW_IMAGE_WEIGHTS : GW_IMAGE_THRESHOLD;
        options.max_weight = image->stored_weight;
        options.threshold = DEFAULT_THRESHOLD;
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
    hint_at_extremes(grid, image, options->mode);
    const bool by_default = options->mode == GW_IMAGE_DEFAULT;
    if (by_default && !image->stored_weight)
        hint_at_tones(grid, &tones);
    // We save only greys, so dots in a saved map were added on purpose.
    if (by_default || options->mode == GW_IMAGE_THRESHOLD)
        GWI_TRY(gwi_find_dots(grid, image, options->flags & GW_LOAD_INVERT));
    if (!(options->flags & GW_LOAD_CROP))
        gwi_suggest_crop(grid);
    return GW_OK;
}
