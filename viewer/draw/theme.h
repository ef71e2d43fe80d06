// The colours and type of everything round the map. The map's own are in common/palette.h.
#ifndef VIEWER_THEME_H
#define VIEWER_THEME_H

#include "common/palette.h"
#include "text.h"

enum {
    TONE_BACKDROP = 0x0a0d13,
    TONE_PANEL = 0x141924,

    TONE_FACE = 0x222a3a,
    TONE_HOVER = 0x303a4f,
    TONE_CHOSEN = 0x1d4755,
    TONE_ACCENT = 0x6ccfd9,
    TONE_TEXT = 0xe8ecf4,
    TONE_SOFT = 0xb7c0d1,
    TONE_DIM = 0x8792a8,
    TONE_GREYED = 0x535c70,
    TONE_ALERT = 0xf2a25c,

    COLOUR_NO_WAY = 0x9aa1b1 // A crowd's unit that is cut off or walled in.
};

static inline type_style plain_type(double size, colour tone) {
    return (type_style){.size = size, .tone = tone};
}

static inline type_style bold_type(double size, colour tone) {
    return (type_style){.size = size, .tone = tone, .bold = true};
}

static inline type_style aligned(type_style style, alignment align) {
    style.align = align;
    return style;
}

#endif
