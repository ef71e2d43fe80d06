#include "hints.h"

#include "engine/core/base.h"

#include <stdlib.h>

enum { VIVID_CHROMA = 96, DISTINCT_GREYS = 24 };

// The share of coloured or mid-grey pixels from which they seem to mean something.
static const double telling_share = 0.25;

// A colour with less of the image than this is a mark, and one with more may be that of the walls.
static const double mark_share = 0.05;

static bool is_all_wall(const gwi_grid *grid) {
    for (size_t i = 0; i < gwi_grid_cells(grid); i++)
        if (grid->weights[i])
            return false;
    return true;
}

void gwi_hint_at_extremes(gwi_grid *grid, const gwi_image *image, gw_image_mode mode) {
    if (is_all_wall(grid) && mode == GW_IMAGE_LEGEND)
        gwi_grid_warn(grid, "every cell is a wall: GW_IMAGE_LEGEND must list the colours of open "
                            "ground too");
    else if (is_all_wall(grid))
        gwi_grid_warn(grid, "every cell is a wall: try GW_LOAD_INVERT, another GW_IMAGE_THRESHOLD, "
                            "GW_IMAGE_WEIGHTS or GW_IMAGE_LEGEND");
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
            100 * tones->mid_grey, grey < GWI_DEFAULT_THRESHOLD ? grey / 2 : (grey + 255) / 2, grey,
            grey < GWI_DEFAULT_THRESHOLD ? "open" : "a wall");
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
                      "dot that is about as wide as "
                      "it is high marks an end, and GW_IMAGE_LEGEND gives each colour a weight",
                      hue, is_bar ? "bar" : "mark", colour.rgb, box.width, box.height, box.x,
                      box.y);
        return;
    }
}

void gwi_hint_at_colours(gwi_grid *grid, const gwi_image *image, const gwi_tones *tones) {
    if (!hint_at_background(grid, image))
        hint_at_tones(grid, tones);
    if (tones->coloured < telling_share)
        hint_at_marks(grid, image);
}
