// Buttons, and what floats over the rest: tips, notices and dialogs.
#ifndef VIEWER_WIDGETS_H
#define VIEWER_WIDGETS_H

#include "common/canvas.h"
#include "state/controls.h"

// `hovered` may be null.
void draw_controls(const canvas *surface, const controls *list, const control *hovered);

// Says what a control does, or why it cannot.
void draw_control_tip(const canvas *surface, const viewer *app, const control *item);

// Gives the position, weight and cost of the cell under the pointer.
void draw_cell_tip(const canvas *surface, const viewer *app);

// Near the foot of `area`.
void draw_notice(const canvas *surface, box area, const char *text, bool is_error);

void draw_dialog(const canvas *surface, const viewer *app);

#endif
