// Smooth-edged shapes on pixels in plain memory, for the command's pictures and the viewer's
// frames. Places and sizes are in points.
#ifndef COMMON_CANVAS_H
#define COMMON_CANVAS_H

#include "common/geometry.h"

// 0xTTRRGGBB, where T is transparency: the palette's colours are opaque as they stand.
typedef uint32_t colour;

typedef struct canvas {
    uint32_t *pixels; // 0xRRGGBB, row by row.
    int32_t width, height;
    double scale;
    gw_rect clip;          // In pixels.
    struct glyphs *glyphs; // The viewer's type.
    // While this is not null, lines and round shapes paint nothing, and only note here how much of
    // each pixel they cover. paint_cover() then paints them as one, so they do not darken where
    // they overlap.
    uint8_t *cover;
} canvas;

static inline colour faded(colour tone, double opacity) {
    return tone | (uint32_t)(255 * (1 - opacity)) << 24;
}

// `cover` runs from 0 to 256.
static inline void blend_pixel(uint32_t *pixel, colour tone, uint32_t cover) {
    const uint32_t over = cover * (256 - (tone >> 24)) >> 8;
    const uint32_t under = 256 - over;
    const uint32_t red_blue = (tone & 0xff00ff) * over + (*pixel & 0xff00ff) * under;
    const uint32_t green = (tone & 0xff00) * over + (*pixel & 0xff00) * under;
    *pixel = (red_blue >> 8 & 0xff00ff) | (green >> 8 & 0xff00);
}

static inline uint32_t *pixel_at(const canvas *surface, int32_t x, int32_t y) {
    return surface->pixels + cell_index((gw_point){x, y}, surface->width);
}

// The nearest whole pixels, cut to the canvas.
gw_rect pixels_of(const canvas *surface, box area);

// The same pixels, but with nothing drawn outside `area`.
canvas clipped(const canvas *surface, box area);

void fill_box(const canvas *surface, box area, colour tone);
void fill_rounded(const canvas *surface, box area, double radius, colour tone);
void outline_box(const canvas *surface, box area, double width, colour tone);

// With round ends.
void draw_line(const canvas *surface, spot from, spot to, double width, colour tone);
void draw_disc(const canvas *surface, spot centre, double radius, colour tone);
void draw_ring(const canvas *surface, spot centre, double radius, double width, colour tone);

// Paints all that the cover holds, and empties it.
void paint_cover(const canvas *surface, colour tone);

// The corners run clockwise round a convex shape.
void fill_polygon(const canvas *surface, const spot *corners, size_t count, colour tone);

#endif
