// Draws what lies between cells: the map's edges, the outlines of hexes, and a path's jumps.
#ifndef VIEWER_EDGES_H
#define VIEWER_EDGES_H

#include "common/canvas.h"
#include "state/viewer.h"

typedef struct line_style {
    const canvas *surface;
    box viewport;
    const viewer *app;
    double width;
    colour tone;
} line_style;

void draw_hex_outlines(line_style style, gw_rect cells);
void draw_jump(line_style style, gw_point from, gw_point to);

// These choose their own widths and colours. The second shows what the edge tool would do.
void draw_edges(line_style style);
void draw_edge_tool(line_style style);

#endif
