// From an image's pixels to weights: its main colours, the weight of each pixel, and warnings for
// an image whose options seem not to suit it.
#include "shades.h"

#include "border.h"
#include "decode.h"
#include "dots.h"
#include "engine/core/status.h"

#include <stdlib.h>

enum {
    GREYS = 256,
    DEFAULT_THRESHOLD = 128,
    ROBOT_THRESHOLD = 230 // It lies between the greys of unknown and of free space.
};

// ---- Main colours
//
// They are counted exactly, unless there are thousands, as in a photograph: then low bits are
// dropped until the count fits.

// Shares of all pixels, from 0 to 1.
typedef struct tone_shares {
    double coloured, mid_grey;
    int commonest_mid_grey;
} tone_shares;

enum {
    SLOT_BITS = 13,
    SLOTS = 1 << SLOT_BITS,
    MOST_TALLIES = SLOTS / 2, // Enough for every colour of four bits a channel.
    LEAST_CHROMA = 48,        // Below this difference between its channels, a colour is a grey.
    DARKEST_MID_GREY = 64,
    LIGHTEST_MID_GREY = 215 // It takes in 205, the "unknown" of robot maps.
};

typedef struct tally {
    uint32_t rgb, count;
} tally;

// The high bits fill the low ones, so that black and white stay as they are.
static uint32_t coarsen(uint32_t rgb, int dropped_bits) {
    const uint32_t low = ((1U << dropped_bits) - 1) * 0x010101U;
    return (rgb & ~low) | (rgb >> (8 - dropped_bits) & low);
}

static bool count_pixels(const gwi_image *image, int dropped_bits, tally *table) {
    memset(table, 0, SLOTS * sizeof *table);
    const size_t pixels = gwi_image_pixels(image);
    size_t used = 0;
    for (size_t start = 0, end = 0; start < pixels; start = end) {
        const uint32_t exact = gwi_image_rgb(image, start);
        while (end < pixels && gwi_image_rgb(image, end) == exact)
            end++;
        const uint32_t rgb = coarsen(exact, dropped_bits);
        uint32_t slot = rgb * 0x9E3779B1U >> (32 - SLOT_BITS);
        while (table[slot].count && table[slot].rgb != rgb)
            slot = (slot + 1) % SLOTS;
        used += table[slot].count == 0;
        if (used > MOST_TALLIES)
            return false;
        table[slot] = (tally){rgb, table[slot].count + (uint32_t)(end - start)};
    }
    return true;
}

static int commonest_first(const void *left, const void *right) {
    const tally *a = left;
    const tally *b = right;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return (a->rgb > b->rgb) - (a->rgb < b->rgb);
}

// Colours come commonest first.
static void add_tone(tone_shares *tones, gwi_colour colour, double share) {
    const int high = GWI_MAX(colour.red, GWI_MAX(colour.green, colour.blue));
    const int low = GWI_MIN(colour.red, GWI_MIN(colour.green, colour.blue));
    const int grey = gwi_grey(colour);
    if (high - low >= LEAST_CHROMA) {
        tones->coloured += share;
    } else if (grey >= DARKEST_MID_GREY && grey <= LIGHTEST_MID_GREY) {
        tones->commonest_mid_grey = tones->mid_grey > 0 ? tones->commonest_mid_grey : grey;
        tones->mid_grey += share;
    }
}

static gw_status count_colours(gwi_grid *grid, const gwi_image *image, tone_shares *tones) {
    tally *table = gwi_alloc(grid->allocator, SLOTS, sizeof *table);
    if (!table)
        return GW_OUT_OF_MEMORY;
    for (int dropped_bits = 0; !count_pixels(image, dropped_bits, table); dropped_bits++)
        continue;
    size_t count = 0;
    for (size_t slot = 0; slot < SLOTS; slot++)
        if (table[slot].count)
            table[count++] = table[slot];
    qsort(table, count, sizeof *table, commonest_first);
    *tones = (tone_shares){0};
    for (size_t i = 0; i < count; i++) {
        const double share = table[i].count / (double)gwi_image_pixels(image);
        add_tone(tones, gwi_colour_of(table[i].rgb), share);
        if (i < GWI_MOST_COLOURS)
            grid->colours[grid->view.colour_count++] =
                (gw_colour_share){table[i].rgb, (float)share};
    }
    gwi_free(table);
    return GW_OK;
}

// ---- Warnings, which change no weight

enum { VIVID_CHROMA = 96, DISTINCT_GREYS = 24 };

// The share of coloured or mid-grey pixels from which they seem to mean something.
static const double telling_share = 0.25;

// A colour with less of the image than this is a mark, and one with more may be that of the walls.
static const double mark_share = 0.05;

static void hint_at_extremes(gwi_grid *grid, const gwi_image *image, gw_image_mode mode) {
    const size_t walls = gwi_count_walls(grid, gwi_grid_rect(grid));
    if (walls == gwi_grid_cells(grid) && mode == GW_IMAGE_LEGEND)
        gwi_grid_warn(
            grid, "every cell is a wall: GW_IMAGE_LEGEND must list the colours of open ground too");
    else if (walls == gwi_grid_cells(grid))
        gwi_grid_warn(grid, "every cell is a wall: try GW_LOAD_INVERT, another GW_IMAGE_THRESHOLD, "
                            "GW_IMAGE_WEIGHTS or GW_IMAGE_LEGEND");
    else if (image->had_transparency && !walls && mode == GW_IMAGE_DEFAULT)
        gwi_grid_warn(grid, "no cell is a wall, as transparent pixels count as white: draw the "
                            "walls dark, or raise GW_IMAGE_THRESHOLD");
}

static void hint_at_tones(gwi_grid *grid, const tone_shares *tones) {
    const int grey = tones->commonest_mid_grey;
    if (tones->coloured >= telling_share)
        gwi_grid_warn(grid,
                      "%.0f%% of the image is coloured, and was read as light or dark: "
                      "GW_IMAGE_LEGEND gives each colour a weight",
                      100 * tones->coloured);
    else if (tones->mid_grey >= telling_share)
        gwi_grid_warn(
            grid,
            "%.0f%% of the image is mid-grey, and was read as light or dark: GW_IMAGE_WEIGHTS "
            "makes greys costs, and GW_IMAGE_THRESHOLD %d makes grey %d %s",
            100 * tones->mid_grey, grey < DEFAULT_THRESHOLD ? grey / 2 : (grey + 255) / 2, grey,
            grey < DEFAULT_THRESHOLD ? "open" : "a wall");
}

// A screenshot of a maze: every pixel of the border is one dark grey, and the walls are darker.
static bool hint_at_background(gwi_grid *grid, const gwi_image *image) {
    const uint32_t background = gwi_image_rgb(image, 0);
    for (gw_point at = {0, 0}; at.y < image->height; at.y++) {
        const bool whole_row = at.y == 0 || at.y == image->height - 1 || image->width == 1;
        for (at.x = 0; at.x < image->width; at.x += whole_row ? 1 : image->width - 1) {
            const size_t index = gwi_grid_index(grid, at);
            if (grid->weights[index] ||
                abs(gwi_grey(gwi_colour_of(gwi_image_rgb(image, index))) -
                    gwi_grey(gwi_colour_of(background))) >= DISTINCT_GREYS / 2)
                return false;
        }
    }
    const int grey = gwi_grey(gwi_colour_of(background));
    for (size_t i = 0; i < grid->view.colour_count && grid->colours[i].share >= mark_share; i++) {
        const int walls = gwi_grey(gwi_colour_of(grid->colours[i].rgb));
        if (walls + DISTINCT_GREYS <= grey) {
            gwi_grid_warn(
                grid,
                "the map lies on a dark background (#%06x), which was read as wall and hides any "
                "openings: GW_IMAGE_THRESHOLD %d with GW_LOAD_CROP takes it off",
                background, (walls + grey) / 2);
            return true;
        }
    }
    return false;
}

// Null for a colour that is not vivid.
static const char *name_hue(gwi_colour colour) {
    const int high = GWI_MAX(colour.red, GWI_MAX(colour.green, colour.blue));
    const int low = GWI_MIN(colour.red, GWI_MIN(colour.green, colour.blue));
    static const char *const names[] = {NULL,   "red",    "green", "yellow",
                                        "blue", "purple", "teal",  NULL};
    const int strong = low + 2 * (high - low) / 3;
    return high - low < VIVID_CHROMA ? NULL
                                     : names[(colour.red > strong) | (colour.green > strong) << 1 |
                                             (colour.blue > strong) << 2];
}

// Its width is 0 if no wall has that colour.
static gw_rect bound_walls_of(const gwi_grid *grid, const gwi_image *image, uint32_t rgb) {
    gw_point low = {image->width, image->height}, high = {-1, -1};
    for (gw_point at = {0, 0}; at.y < image->height; at.y++)
        for (at.x = 0; at.x < image->width; at.x++) {
            const size_t index = gwi_grid_index(grid, at);
            if (!grid->weights[index] && gwi_image_rgb(image, index) == rgb) {
                low = (gw_point){GWI_MIN(low.x, at.x), GWI_MIN(low.y, at.y)};
                high = (gw_point){GWI_MAX(high.x, at.x), GWI_MAX(high.y, at.y)};
            }
        }
    return (gw_rect){low.x, low.y, GWI_MAX(high.x - low.x + 1, 0), high.y - low.y + 1};
}

// People mark an end in blue, or with a stroke, and it then reads as wall. What is left of a red or
// green dot's soft edge is no such mark, and nor is a colour that is spread over the map.
static void hint_at_marks(gwi_grid *grid, const gwi_image *image) {
    for (size_t i = 0; i < grid->view.colour_count; i++) {
        const gw_colour_share colour = grid->colours[i];
        const char *hue = name_hue(gwi_colour_of(colour.rgb));
        if (!hue || colour.share > mark_share ||
            (strcmp(hue, "red") == 0 && grid->view.goal_count) ||
            (strcmp(hue, "green") == 0 && grid->view.start_count))
            continue;
        const gw_rect box = bound_walls_of(grid, image, colour.rgb);
        if (!box.width ||
            (double)box.width * box.height > telling_share * (double)gwi_grid_cells(grid))
            continue;
        const bool is_bar = GWI_MAX(box.width, box.height) > 3 * GWI_MIN(box.width, box.height);
        gwi_grid_warn(grid,
                      "the %s %s (#%06x) of %dx%d at %d,%d was read as wall: only a green or red "
                      "dot that is about as wide as it is high marks an end, and GW_IMAGE_LEGEND "
                      "gives each colour a weight",
                      hue, is_bar ? "bar" : "mark", colour.rgb, box.width, box.height, box.x,
                      box.y);
        return;
    }
}

// The share of the image that has one of the greys that ROS saves, or the white that an editor
// paints over them. It is 0 unless it has both unknown and free space.
static double robot_share(const gwi_grid *grid) {
    const double unknown = gwi_grey_share(grid, GWI_UNKNOWN_GREY);
    const double open = gwi_grey_share(grid, GWI_FREE_GREY) + gwi_grey_share(grid, UINT8_MAX);
    return unknown > 0 && open > 0 ? unknown + open + gwi_grey_share(grid, 0) : 0;
}

// Warns of colours and greys that seem to mean more than light or dark. The dots have been found.
static void hint_at_colours(gwi_grid *grid, const gwi_image *image, const tone_shares *tones) {
    if (robot_share(grid) > 0.99)
        gwi_grid_warn(grid,
                      "this looks like a robot map, and its unknown space was read as open: open "
                      "its .yaml instead, or GW_IMAGE_THRESHOLD %d makes grey %d a wall",
                      ROBOT_THRESHOLD, GWI_UNKNOWN_GREY);
    else if (!hint_at_background(grid, image))
        hint_at_tones(grid, tones);
    if (tones->coloured < telling_share)
        hint_at_marks(grid, image);
}

// ---- Weights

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
static uint32_t weigh_colour(const gw_load_options *options, gwi_colour colour) {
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
    return weight;
}

static gw_status weigh_colours(gwi_grid *grid, const gwi_image *image,
                               const gw_load_options *options) {
    for (size_t i = 0; i < options->legend_count && !grid->real_weights; i++)
        if (options->flags & GW_LOAD_FREE_ZERO && options->legend[i].weight == 0)
            GWI_TRY(gwi_grid_allocate_real(grid));
    uint32_t last = UINT32_MAX, weight = 0;
    for (size_t i = 0; i < gwi_image_pixels(image); i++) {
        const uint32_t rgb = gwi_image_rgb(image, i);
        if (rgb != last)
            weight = weigh_colour(options, gwi_colour_of(rgb));
        last = rgb;
        grid->weights[i] = weight > UINT8_MAX ? 0 : (uint8_t)weight;
        if (grid->real_weights)
            grid->real_weights[i] = weight ? grid->weights[i] : GW_FREE;
    }
    return gwi_grid_settle_weights(grid);
}

// Whether 8 bits would lose some of what the samples hold.
static bool is_deep(const gwi_image *image, size_t channels) {
    for (size_t i = 0; image->samples && i < gwi_image_pixels(image) * channels; i++)
        if (image->samples[i] * 255U % image->white)
            return true;
    return false;
}

// As weigh_greys(), but with all the bits of each sample, and with no rounding.
static gw_status weigh_deep_greys(gwi_grid *grid, const gwi_image *image, size_t channels,
                                  const gw_load_options *options) {
    GWI_TRY(gwi_grid_allocate_real(grid));
    const double white = image->white;
    const uint16_t *sample = image->samples;
    for (size_t i = 0; i < gwi_image_pixels(image); i++, sample += channels) {
        double grey = channels < 3 ? sample[0]
                                   : (299 * sample[0] + 587 * sample[1] + 114 * sample[2]) / 1000.0;
        if (channels % 2 == 0)
            grey += (white - grey) * (white - sample[channels - 1]) / white;
        if (options->flags & GW_LOAD_INVERT)
            grey = white - grey;
        const double darkness = GWI_MIN((white - grey) / (white - 1), 1.0);
        grid->real_weights[i] = grey > 0 ? (float)(1 + darkness * (options->max_weight - 1)) : 0;
    }
    return gwi_grid_settle_weights(grid);
}

// Whether the image has only the greys that ROS saves, with unknown and free space among them.
static bool is_robot_picture(const gwi_grid *grid) {
    const size_t greys =
        2 + (size_t)(gwi_grey_share(grid, 0) > 0) + (gwi_grey_share(grid, UINT8_MAX) > 0);
    return gwi_grey_share(grid, GWI_UNKNOWN_GREY) > 0 && gwi_grey_share(grid, GWI_FREE_GREY) > 0 &&
           grid->view.colour_count == greys;
}

// The options with the default mode made definite.
static gw_load_options settle_mode(gwi_grid *grid, gw_load_options options,
                                   const gwi_image *image) {
    if (options.mode != GW_IMAGE_DEFAULT)
        return options;
    options.mode = image->stored_weight > 1 ? GW_IMAGE_WEIGHTS : GW_IMAGE_THRESHOLD;
    options.max_weight = image->stored_weight;
    options.threshold = DEFAULT_THRESHOLD;
    if (!image->stored_weight && !(options.flags & GW_LOAD_INVERT) && is_robot_picture(grid)) {
        options.threshold = ROBOT_THRESHOLD;
        gwi_grid_warn(grid,
                      "this is a robot map's picture, so its unknown space (grey %d) was read as "
                      "wall: GW_IMAGE_THRESHOLD %d opens it",
                      GWI_UNKNOWN_GREY, DEFAULT_THRESHOLD);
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
    if (options->mode == GW_IMAGE_OCCUPANCY)
        weigh_occupancy(grid, image, options);
    const size_t channels = image->channels; // The samples keep their alpha.
    gwi_lay_over_white(image);
    tone_shares tones;
    GWI_TRY(count_colours(grid, image, &tones));
    if (options->mode == GW_IMAGE_OCCUPANCY)
        return GW_OK;

    const gw_load_options settled = settle_mode(grid, *options, image);
    const bool deep = is_deep(image, channels);
    if (settled.mode == GW_IMAGE_LEGEND)
        GWI_TRY(weigh_colours(grid, image, &settled));
    else if (deep)
        GWI_TRY(weigh_deep_greys(grid, image, channels, &settled));
    else
        weigh_greys(grid, image, &settled);
    if (deep && settled.mode == GW_IMAGE_LEGEND)
        gwi_grid_warn(
            grid,
            "GW_IMAGE_LEGEND sees only the high 8 bits of each sample, and this image has more");
    if (options->flags & GW_LOAD_FREE_ZERO && settled.mode != GW_IMAGE_LEGEND &&
        !image->stored_weight)
        gwi_grid_warn(grid, "black stays a wall under GW_LOAD_FREE_ZERO: in an image, only a "
                            "colour that GW_IMAGE_LEGEND gives the weight 0 is free");
    hint_at_extremes(grid, image, options->mode);

    // We save only greys, so dots in a saved map were added on purpose.
    const bool inverted = options->flags & GW_LOAD_INVERT;
    if (options->mode == GW_IMAGE_DEFAULT || options->mode == GW_IMAGE_THRESHOLD)
        GWI_TRY(gwi_find_dots(grid, image, inverted));
    const bool is_guessed = options->mode == GW_IMAGE_DEFAULT && !image->stored_weight &&
                            settled.threshold == DEFAULT_THRESHOLD;
    if (is_guessed)
        hint_at_colours(grid, image, &tones);
    if (!(options->flags & GW_LOAD_CROP))
        gwi_suggest_crop(grid);
    if (settled.mode == GW_IMAGE_THRESHOLD && !image->stored_weight && !options->flags &&
        !grid->view.warning_count && tones.coloured < mark_share && gwi_looks_inside_out(grid))
        gwi_grid_warn(grid, "the map looks inside out, with light walls on a dark floor: dark "
                            "is read as wall, and GW_LOAD_INVERT swaps them");
    return GW_OK;
}
