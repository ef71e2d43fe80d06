// What is drawn on top of the shaded map: the path and its ends, a field's arrows and crowd, and
// the brush.
#ifndef VIEWER_OVERLAY_H
#define VIEWER_OVERLAY_H

#include "canvas.h"
#include "state/viewer.h"

// `paper` must be clipped to the viewport.
void draw_overlay(const canvas *paper, box viewport, const viewer *app, const lane *track,
                  double highest_cost);

// The legend shows these too.
void draw_start(const canvas *paper, spot at, double radius);
void draw_goal(const canvas *paper, spot at, double radius);

// The cell of the map that the pointer is over, in whichever lane.
bool hovered_cell(const viewer *app, gw_point *cell);

#endif
