// What is drawn on top of the shaded map: the path and its ends, a field's arrows and crowd, and
// the brush.
#ifndef VIEWER_OVERLAY_H
#define VIEWER_OVERLAY_H

#include "common/canvas.h"
#include "state/viewer.h"

// `paper` must be clipped to the viewport.
void draw_overlay(const canvas *surface, box viewport, const viewer *app, const pane *this_pane,
                  double highest_cost);

// The legend shows these too.
void draw_start(const canvas *surface, spot at, double radius, colour tone);
void draw_goal(const canvas *surface, spot at, double radius, colour tone);

// The cell of the map that the pointer is over, in whichever pane.
bool hovered_cell(const viewer *app, gw_point *cell);

#endif
