#include "text.h"

#include "state/assets.h"

#include <math.h>
#include <stdlib.h>

#ifndef __clang_analyzer__
#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#endif
#include <stb_truetype.h>

enum {
    CACHE_BITS = 12,
    PHASES = 3, // Each glyph is drawn at thirds of a pixel, to keep the spacing even.
    ELLIPSIS = 0x2026,
    REPLACEMENT = 0xfffd
};

typedef struct glyph {
    uint64_t key; // 0 for an empty slot.
    unsigned char *cover;
    int width, height, left, top;
    double advance; // In pixels.
} glyph;

struct glyphs {
    stbtt_fontinfo fonts[2];
    glyph slots[1 << CACHE_BITS]; // A glyph that is wanted pushes out the one in its slot.
};

struct glyphs *glyphs_create(void) {
    struct glyphs *cache = calloc(1, sizeof *cache);
    if (cache) {
        stbtt_InitFont(&cache->fonts[0], regular_font, 0);
        stbtt_InitFont(&cache->fonts[1], bold_font, 0);
    }
    return cache;
}

void glyphs_destroy(struct glyphs *cache) {
    for (size_t i = 0; cache && i < COUNT(cache->slots); i++)
        stbtt_FreeBitmap(cache->slots[i].cover, NULL);
    free(cache);
}

// Takes one character off the text. What is not UTF-8, or not printable, shows as a stand-in.
static int next_character(const char **text) {
    const unsigned char lead = (unsigned char)*(*text)++;
    if (lead < 0xc0)
        return lead >= ' ' && lead < 0x7f ? lead : REPLACEMENT;
    int following = 1 + (lead >= 0xe0) + (lead >= 0xf0);
    int character = lead & (0x3f >> following);
    for (; following > 0 && (**text & 0xc0) == 0x80; following--)
        character = character << 6 | (*(*text)++ & 0x3f);
    return following ? REPLACEMENT : character;
}

static const glyph *find_glyph(const canvas *surface, type_style style, int character, int phase) {
    const float em = floorf((float)(style.size * surface->scale) * 64) / 64;
    const uint64_t key =
        (uint64_t)(em * 64) << 32 | (uint64_t)character << 3 | (uint64_t)phase << 1 | style.bold;
    glyph *slot = &surface->glyphs->slots[key * 0x9e3779b97f4a7c15U >> (64 - CACHE_BITS)];
    if (slot->key == key)
        return slot;
    const stbtt_fontinfo *font = &surface->glyphs->fonts[style.bold];
    const float scale = stbtt_ScaleForMappingEmToPixels(font, em);
    int advance = 0;
    stbtt_GetCodepointHMetrics(font, character, &advance, NULL);
    stbtt_FreeBitmap(slot->cover, NULL);
    *slot = (glyph){.key = key, .advance = (double)advance * scale};
    slot->cover =
        stbtt_GetCodepointBitmapSubpixel(font, scale, scale, (float)phase / PHASES, 0, character,
                                         &slot->width, &slot->height, &slot->left, &slot->top);
    return slot;
}

static double advance_of(const canvas *surface, type_style style, int character) {
    return find_glyph(surface, style, character, 0)->advance / surface->scale;
}

// `origin` is the character's left end, on the baseline.
static void draw_character(const canvas *surface, spot origin, type_style style, int character) {
    const double x = floor(origin.x * surface->scale);
    const glyph *shape =
        find_glyph(surface, style, character, (int)((origin.x * surface->scale - x) * PHASES));
    const int left = (int)x + shape->left;
    const int top = (int)lround(origin.y * surface->scale) + shape->top;
    const gw_rect clip = surface->clip;
    const int first = clamp(clip.x - left, 0, shape->width);
    const int end = clamp(clip.x + clip.width - left, 0, shape->width);
    const int bottom = shape->cover ? clamp(clip.y + clip.height - top, 0, shape->height) : 0;
    for (int row = clamp(clip.y - top, 0, shape->height); row < bottom; row++) {
        for (int column = first; column < end; column++) {
            // Partial cover is raised a little, since light strokes on a dark ground look thin.
            const uint32_t cover = shape->cover[row * shape->width + column];
            blend_pixel(pixel_at(surface, left + column, top + row), style.tone,
                        cover + cover * (255 - cover) / 512);
        }
    }
}

// The end of as much of the text as fits.
static const char *fit_text(const canvas *surface, type_style style, const char *text,
                            double max_width, double *width) {
    *width = 0;
    for (const char *next = text; *text; text = next) {
        const double advance = advance_of(surface, style, next_character(&next));
        if (*width + advance > max_width + 0.01)
            break;
        *width += advance;
    }
    return text;
}

static double draw_run(const canvas *surface, spot origin, type_style style, const char *text,
                       const char *end) {
    const double began = origin.x;
    while (text < end) {
        const int character = next_character(&text);
        if (surface->clip.width > 0)
            draw_character(surface, origin, style, character);
        origin.x += advance_of(surface, style, character);
    }
    return origin.x - began;
}

double text_width(const canvas *surface, type_style style, const char *text) {
    double width = 0;
    fit_text(surface, style, text, INFINITY, &width);
    return width;
}

double draw_text(const canvas *surface, box area, type_style style, const char *text) {
    double width = 0;
    const char *end = fit_text(surface, style, text, area.width, &width);
    const double ellipsis = *end ? advance_of(surface, style, ELLIPSIS) : 0;
    if (*end)
        end = fit_text(surface, style, text, area.width - ellipsis, &width);
    spot origin = {area.x + (area.width - width - ellipsis) * style.align / ALIGN_RIGHT,
                   box_centre(area).y + 0.35 * style.size};
    origin.x += draw_run(surface, origin, style, text, end);
    if (*end)
        draw_character(surface, origin, style, ELLIPSIS);
    return width + ellipsis;
}

// A line breaks at its last space, or else where it is full.
static const char *end_of_line(const canvas *surface, type_style style, const char *text,
                               double max_width) {
    double width = 0;
    const char *end = fit_text(surface, style, text, max_width, &width);
    for (const char *space = end; *end && space > text; space--)
        if (*space == ' ')
            return space;
    if (end == text)
        next_character(&end);
    return end;
}

spot draw_paragraph(const canvas *surface, box area, type_style style, const char *text) {
    const double leading = round(1.4 * style.size);
    spot size = {0, 0};
    while (*text) {
        const char *end = end_of_line(surface, style, text, area.width);
        const spot origin = {area.x, area.y + size.y + leading / 2 + 0.35 * style.size};
        size = (spot){fmax(size.x, draw_run(surface, origin, style, text, end)), size.y + leading};
        text = end + (*end == ' ');
    }
    return size;
}

spot measure_paragraph(const canvas *surface, double width, type_style style, const char *text) {
    const canvas nowhere = clipped(surface, (box){0});
    return draw_paragraph(&nowhere, (box){.width = width}, style, text);
}
