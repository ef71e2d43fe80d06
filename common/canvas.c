#include "common/canvas.h"

#include <math.h>

// The pixels from `first` up to, but not including, `end`.
typedef struct span {
    int32_t first, end;
} span;

static int32_t confine(double value, int32_t first, int32_t length) {
    if (value < first)
        return first;
    return value > first + length ? first + length : (int32_t)value;
}

static span columns_between(const canvas *surface, double left, double right) {
    const gw_rect clip = surface->clip;
    return (span){confine(left, clip.x, clip.width), confine(right + 1, clip.x, clip.width)};
}

static span rows_between(const canvas *surface, double top, double bottom) {
    const gw_rect clip = surface->clip;
    return (span){confine(top, clip.y, clip.height), confine(bottom + 1, clip.y, clip.height)};
}

static spot scaled(const canvas *surface, spot at) {
    return (spot){at.x * surface->scale, at.y * surface->scale};
}

static double length_of(double x, double y) {
    return sqrt(x * x + y * y);
}

// `depth` is how far the pixel's middle lies inside the shape.
static void cover_pixel(const canvas *surface, int32_t x, int32_t y, colour tone, double depth) {
    if (depth <= -0.5)
        return;
    const uint32_t share = depth < 0.5 ? (uint32_t)(depth * 256 + 128) : 256;
    if (!surface->cover) {
        blend_pixel(pixel_at(surface, x, y), tone, share);
        return;
    }
    uint8_t *cover = &surface->cover[cell_index((gw_point){x, y}, surface->width)];
    if (share > *cover)
        *cover = (uint8_t)(share - share / 256);
}

void paint_cover(const canvas *surface, colour tone) {
    const size_t count = (size_t)surface->width * (size_t)surface->height;
    for (size_t i = 0; i < count; i++)
        if (surface->cover[i])
            blend_pixel(&surface->pixels[i], tone, surface->cover[i] + 1U);
    memset(surface->cover, 0, count);
}

static void fill_span(const canvas *surface, span columns, int32_t y, colour tone) {
    uint32_t *row = pixel_at(surface, 0, y);
    if (tone >> 24)
        for (int32_t x = columns.first; x < columns.end; x++)
            blend_pixel(&row[x], tone, 256);
    else
        for (int32_t x = columns.first; x < columns.end; x++)
            row[x] = tone;
}

gw_rect pixels_of(const canvas *surface, box area) {
    const gw_rect clip = surface->clip;
    const double scale = surface->scale;
    const int32_t left = confine(area.x * scale + 0.5, clip.x, clip.width);
    const int32_t top = confine(area.y * scale + 0.5, clip.y, clip.height);
    const int32_t right = confine((area.x + area.width) * scale + 0.5, clip.x, clip.width);
    const int32_t bottom = confine((area.y + area.height) * scale + 0.5, clip.y, clip.height);
    return (gw_rect){left, top, right > left ? right - left : 0, bottom > top ? bottom - top : 0};
}

canvas clipped(const canvas *surface, box area) {
    canvas part = *surface;
    part.clip = pixels_of(surface, area);
    return part;
}

void fill_box(const canvas *surface, box area, colour tone) {
    const gw_rect rect = pixels_of(surface, area);
    for (int32_t y = rect.y; y < rect.y + rect.height; y++)
        fill_span(surface, (span){rect.x, rect.x + rect.width}, y, tone);
}

void fill_rounded(const canvas *surface, box area, double radius, colour tone) {
    const gw_rect rect = pixels_of(surface, area);
    const int32_t shorter = rect.width < rect.height ? rect.width : rect.height;
    const int32_t bend = clamp((int)lround(radius * surface->scale), 0, shorter / 2);
    for (int32_t row = 0; row < rect.height; row++) {
        const int32_t y = rect.y + row;
        const int32_t from_edge = row < rect.height - row ? row : rect.height - 1 - row;
        const int32_t corner = from_edge < bend ? bend : 0;
        for (int32_t x = 0; x < corner; x++) {
            const double depth = bend - length_of(bend - x - 0.5, bend - from_edge - 0.5);
            cover_pixel(surface, rect.x + x, y, tone, depth);
            cover_pixel(surface, rect.x + rect.width - 1 - x, y, tone, depth);
        }
        fill_span(surface, (span){rect.x + corner, rect.x + rect.width - corner}, y, tone);
    }
}

void outline_box(const canvas *surface, box area, double width, colour tone) {
    fill_box(surface, cut_top(&area, width), tone);
    fill_box(surface, cut_bottom(&area, width), tone);
    fill_box(surface, cut_left(&area, width), tone);
    fill_box(surface, cut_right(&area, width), tone);
}

static double within_unit(double share) {
    if (share < 0)
        return 0;
    return share > 1 ? 1 : share;
}

void draw_line(const canvas *surface, spot from, spot to, double width, colour tone) {
    const spot top = scaled(surface, from.y < to.y ? from : to);
    const spot bottom = scaled(surface, from.y < to.y ? to : from);
    const spot run = {bottom.x - top.x, bottom.y - top.y};
    const double radius = width * surface->scale / 2;
    const double reach = radius + 0.5;
    const double inverse = 1 / (run.x * run.x + run.y * run.y + 1e-9);
    const span rows = rows_between(surface, top.y - reach, bottom.y + reach);
    for (int32_t y = rows.first; y < rows.end; y++) {
        // Only the stretch of the line that is within reach of this row can touch it.
        const double down = y + 0.5 - top.y;
        const double enters = top.x + run.x * within_unit((down - reach) / (run.y + 1e-9));
        const double leaves = top.x + run.x * within_unit((down + reach) / (run.y + 1e-9));
        const span columns = run.x > 0 ? columns_between(surface, enters - reach, leaves + reach)
                                       : columns_between(surface, leaves - reach, enters + reach);
        for (int32_t x = columns.first; x < columns.end; x++) {
            const double across = x + 0.5 - top.x;
            const double along = within_unit((across * run.x + down * run.y) * inverse);
            cover_pixel(surface, x, y, tone,
                        radius - length_of(across - along * run.x, down - along * run.y));
        }
    }
}

void draw_disc(const canvas *surface, spot centre, double radius, colour tone) {
    draw_line(surface, centre, centre, 2 * radius, tone);
}

void draw_ring(const canvas *surface, spot centre, double radius, double width, colour tone) {
    const spot middle = scaled(surface, centre);
    const double reach = (radius + width) * surface->scale + 1;
    const span rows = rows_between(surface, middle.y - reach, middle.y + reach);
    const span columns = columns_between(surface, middle.x - reach, middle.x + reach);
    for (int32_t y = rows.first; y < rows.end; y++) {
        for (int32_t x = columns.first; x < columns.end; x++) {
            const double distance = length_of(x + 0.5 - middle.x, y + 0.5 - middle.y);
            cover_pixel(surface, x, y, tone,
                        width * surface->scale / 2 - fabs(distance - radius * surface->scale));
        }
    }
}

static double polygon_depth(const spot *corners, size_t count, spot at) {
    double depth = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const spot from = corners[i];
        const spot edge = {corners[(i + 1) % count].x - from.x,
                           corners[(i + 1) % count].y - from.y};
        depth = fmin(depth, (edge.x * (at.y - from.y) - edge.y * (at.x - from.x)) /
                                length_of(edge.x, edge.y));
    }
    return depth;
}

void fill_polygon(const canvas *surface, const spot *corners, size_t count, colour tone) {
    const double scale = surface->scale;
    spot least = corners[0];
    spot most = corners[0];
    for (size_t i = 1; i < count; i++) {
        least = (spot){fmin(least.x, corners[i].x), fmin(least.y, corners[i].y)};
        most = (spot){fmax(most.x, corners[i].x), fmax(most.y, corners[i].y)};
    }
    const span rows = rows_between(surface, least.y * scale, most.y * scale);
    const span columns = columns_between(surface, least.x * scale, most.x * scale);
    for (int32_t y = rows.first; y < rows.end; y++) {
        for (int32_t x = columns.first; x < columns.end; x++) {
            const spot at = {(x + 0.5) / scale, (y + 0.5) / scale};
            cover_pixel(surface, x, y, tone, scale * polygon_depth(corners, count, at));
        }
    }
}
