// UTF-8 text in the built-in fonts.
#ifndef VIEWER_TEXT_H
#define VIEWER_TEXT_H

#include "common/canvas.h"

typedef enum alignment { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } alignment;

typedef struct type_style {
    double size; // The em, in points.
    colour tone;
    alignment align;
    bool bold;
} type_style;

// The fonts and the glyphs drawn so far. Null if memory runs out.
struct glyphs *glyphs_create(void);
void glyphs_destroy(struct glyphs *cache);

double text_width(const canvas *surface, type_style style, const char *text);

// One line, in the middle of the box's height. If it is too long its end gives way to an ellipsis.
// Returns the width drawn.
double draw_text(const canvas *surface, box area, type_style style, const char *text);

// Lines that fit the box's width, from its top. Returns the size that they take.
spot draw_paragraph(const canvas *surface, box area, type_style style, const char *text);
spot measure_paragraph(const canvas *surface, double width, type_style style, const char *text);

#endif
