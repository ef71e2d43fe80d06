// The tools that place and remove links, one-way steps and thin walls.
#ifndef VIEWER_EDGE_TOOLS_H
#define VIEWER_EDGE_TOOLS_H

#include "viewer.h"

bool has_edge_tool(const viewer *app);

// The thin wall or blocked step that a click at this place in the window would add or remove: the
// one at the nearest side. False if no cell lies across that side.
bool edge_at(const viewer *app, box viewport, spot at, gw_edge *edge);

// These take the pointer's place from the viewer. A drag goes there from `before`.
void press_edge_tool(viewer *app, box viewport);
void drag_sides(viewer *app, box viewport, spot before);
void release_link(viewer *app, box viewport);

#endif
