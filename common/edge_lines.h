// The lines that show edges and jumps, the same in the command's pictures and in the viewer.
#ifndef COMMON_EDGE_LINES_H
#define COMMON_EDGE_LINES_H

#include "common/lattice.h"

typedef struct line_drawer {
    lattice cells;
    // Dashes and arrowheads are this long. It keeps them visible where the cells are tiny.
    double dash;
    void (*draw)(void *context, spot from, spot to); // In the lattice's places.
    void *context;
} line_drawer;

// A link is a dashed arrow, and a thin wall lies along its side. A blocked step is a chevron
// between its cells, which points the way that is still open. One whose cells do not touch has no
// lines.
void trace_edge(const line_drawer *drawer, gw_edge edge);

// A step that wraps leaves by one side and enters by the other, and a link is dashed.
void trace_jump(const line_drawer *drawer, gw_point from, gw_point to);

// The side that a cell shares with the one beside it.
void trace_side(const line_drawer *drawer, gw_point cell, gw_point beside);

// The sides that a hex shares with those after it, by y and then x.
void trace_hex(const line_drawer *drawer, gw_point cell);

// Which way a cell's next step or link points. It is 0,0 if the cell has no direction.
spot field_heading(const lattice *cells, const gw_field *field, gw_point cell);

// Call it for each of a path's cells in order, or each of its waypoints. `waypoint` starts at 0.
bool is_reached_by_jump(const gw_path *path, gw_point cell, size_t *waypoint);

#endif
