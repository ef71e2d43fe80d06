#include "canvas.h"

#include "common/palette.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

enum { USUAL_SIDE = 1200, MAX_SIDE = 4096, MAX_ZOOM = 48, PIECE_PIXELS = 8 };

// Pixels, with the right and bottom edges left out.
typedef struct box {
    int32_t left, top, right, bottom;
} box;

typedef struct cell_source {
    const lattice *cells;
    uint32_t (*colour)(const void *context, size_t cell);
    const void *context;
} cell_source;

static int32_t clamp(int32_t value, int32_t least, int32_t most) {
    if (value < least)
        return least;
    return value > most ? most : value;
}

static size_t pixel_index(const canvas *picture, int32_t x, int32_t y) {
    return (size_t)y * (size_t)picture->width + (size_t)x;
}

// The mean over the places of a pixel: one for each of its cells, or more to smooth a hex's sides.
static uint32_t pixel_colour(const canvas *picture, const cell_source *source, int32_t x,
                             int32_t y) {
    const lattice *cells = source->cells;
    const bool hexes = is_hex(cells->moves);
    const int32_t side = hexes && picture->zoom > 2 ? 2 : picture->shrink;
    const double scale = (double)picture->shrink / picture->zoom;
    uint32_t red = 0;
    uint32_t green = 0;
    uint32_t blue = 0;
    uint32_t count = 0;
    for (int32_t down = 0; down < side; down++) {
        for (int32_t across = 0; across < side; across++) {
            const spot place = {(x + (across + 0.5) / side) * scale,
                                (y + (down + 0.5) / side) * scale};
            const gw_point cell = cell_at(cells->moves, place);
            if (!hexes && !lattice_holds(cells, cell))
                continue;
            const uint32_t colour =
                lattice_holds(cells, cell)
                    ? source->colour(source->context,
                                     (size_t)cell.y * (size_t)cells->width + (size_t)cell.x)
                    : COLOUR_BEYOND;
            red += (colour >> 16) & 0xff;
            green += (colour >> 8) & 0xff;
            blue += colour & 0xff;
            count++;
        }
    }
    return count ? (red / count) << 16 | (green / count) << 8 | blue / count : 0;
}

bool canvas_create(canvas *picture, const lattice *cells,
                   uint32_t (*cell_colour)(const void *context, size_t cell), const void *context) {
    const spot extent = lattice_extent(cells);
    const int32_t side = (int32_t)ceil(fmax(extent.x, extent.y));
    const int32_t zoom = clamp(USUAL_SIDE / side, 1, MAX_ZOOM);
    const int32_t shrink = (side + MAX_SIDE - 1) / MAX_SIDE;
    assert(zoom == 1 || shrink == 1);
    *picture = (canvas){.width = (int32_t)ceil(extent.x * zoom / shrink),
                        .height = (int32_t)ceil(extent.y * zoom / shrink),
                        .zoom = zoom,
                        .shrink = shrink};
    const size_t count = pixel_index(picture, 0, picture->height);
    picture->pixels = malloc(count * sizeof *picture->pixels);
    picture->line_cover = calloc(count, 1);
    if (!picture->pixels || !picture->line_cover) {
        canvas_free(picture);
        return false;
    }
    const cell_source source = {cells, cell_colour, context};
    for (int32_t y = 0; y < picture->height; y++)
        for (int32_t x = 0; x < picture->width; x++)
            picture->pixels[pixel_index(picture, x, y)] = pixel_colour(picture, &source, x, y);
    return true;
}

void canvas_free(canvas *picture) {
    free(picture->pixels);
    free(picture->line_cover);
    *picture = (canvas){0};
}

spot canvas_spot(const canvas *picture, spot place) {
    const double scale = (double)picture->zoom / picture->shrink;
    return (spot){place.x * scale, place.y * scale};
}

static box box_around(const canvas *picture, spot a, spot b, double margin) {
    return (box){clamp((int32_t)(fmin(a.x, b.x) - margin), 0, picture->width),
                 clamp((int32_t)(fmin(a.y, b.y) - margin), 0, picture->height),
                 clamp((int32_t)(fmax(a.x, b.x) + margin) + 1, 0, picture->width),
                 clamp((int32_t)(fmax(a.y, b.y) + margin) + 1, 0, picture->height)};
}

// The share of a pixel that a shape covers, from how far inside its edge the pixel's centre lies.
static double coverage(double depth) {
    return fmin(fmax(depth + 0.5, 0), 1);
}

static void cover_segment(canvas *picture, spot from, spot to, double radius) {
    const spot along = {to.x - from.x, to.y - from.y};
    const double squared_length = fmax(along.x * along.x + along.y * along.y, 1e-9);
    const box near = box_around(picture, from, to, radius);
    for (int32_t y = near.top; y < near.bottom; y++) {
        for (int32_t x = near.left; x < near.right; x++) {
            const spot offset = {x + 0.5 - from.x, y + 0.5 - from.y};
            const double share =
                fmin(fmax((offset.x * along.x + offset.y * along.y) / squared_length, 0), 1);
            const double distance = hypot(offset.x - share * along.x, offset.y - share * along.y);
            const uint8_t cover = (uint8_t)(UINT8_MAX * coverage(radius - distance));
            uint8_t *line_cover = &picture->line_cover[pixel_index(picture, x, y)];
            *line_cover = cover > *line_cover ? cover : *line_cover;
        }
    }
}

// The line is drawn in short segments, because the box round a long slanted line is nearly all
// empty.
void canvas_line(canvas *picture, spot from, spot to, double radius) {
    const int pieces = 1 + (int)(hypot(to.x - from.x, to.y - from.y) / PIECE_PIXELS);
    const spot step = {(to.x - from.x) / pieces, (to.y - from.y) / pieces};
    for (int i = 0; i < pieces; i++) {
        const spot start = {from.x + i * step.x, from.y + i * step.y};
        cover_segment(picture, start, (spot){start.x + step.x, start.y + step.y}, radius);
    }
}

void canvas_fill(canvas *picture, uint32_t colour, double opacity) {
    for (size_t i = 0, count = pixel_index(picture, 0, picture->height); i < count; i++) {
        if (picture->line_cover[i])
            picture->pixels[i] = mix_colours(picture->pixels[i], colour,
                                             opacity * picture->line_cover[i] / UINT8_MAX);
        picture->line_cover[i] = 0;
    }
}

void canvas_mark(canvas *picture, spot centre, mark_shape shape, double radius, uint32_t colour) {
    const box near = box_around(picture, centre, centre, 2 * radius);
    for (int32_t y = near.top; y < near.bottom; y++) {
        for (int32_t x = near.left; x < near.right; x++) {
            const spot offset = {fabs(x + 0.5 - centre.x), fabs(y + 0.5 - centre.y)};
            // The diamond has about the disc's area.
            const double distance =
                shape == MARK_DISC ? hypot(offset.x, offset.y) : 0.8 * (offset.x + offset.y);
            uint32_t *pixel = &picture->pixels[pixel_index(picture, x, y)];
            *pixel = mix_colours(*pixel, colour, coverage(radius - distance));
        }
    }
}
