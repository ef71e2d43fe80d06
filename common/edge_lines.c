#include "common/edge_lines.h"

#include <math.h>

static void trace_dashes(const line_drawer *drawer, spot from, spot to) {
    const int dashes = 1 + (int)(hypot(to.x - from.x, to.y - from.y) / (2.5 * drawer->dash));
    for (int i = 0; i < dashes; i++)
        drawer->draw(drawer->context, between(from, to, i / (dashes - 0.6)),
                     between(from, to, (i + 0.4) / (dashes - 0.6)));
}

static void trace_arrowhead(const line_drawer *drawer, spot from, spot tip, double length,
                            double spread) {
    const double scale = length / fmax(hypot(tip.x - from.x, tip.y - from.y), 1e-9);
    const spot run = {(tip.x - from.x) * scale, (tip.y - from.y) * scale};
    for (int side = -1; side <= 1; side += 2)
        drawer->draw(
            drawer->context, tip,
            (spot){tip.x - run.x + side * spread * run.y, tip.y - run.y - side * spread * run.x});
}

void trace_side(const line_drawer *drawer, gw_point cell, gw_point beside) {
    const gw_moves moves = drawer->cells.moves;
    const spot from = cell_centre(moves, cell);
    const spot to = cell_centre(moves, beside);
    const spot middle = between(from, to, 0.5);
    const double half = is_hex(moves) ? 0.5 / sqrt(3) : 0.5;
    const spot along = {(from.y - to.y) * half, (to.x - from.x) * half};
    drawer->draw(drawer->context, (spot){middle.x - along.x, middle.y - along.y},
                 (spot){middle.x + along.x, middle.y + along.y});
}

static void trace_chevron(const line_drawer *drawer, gw_point open_from, gw_point open_to) {
    const spot from = cell_centre(drawer->cells.moves, open_from);
    const spot to = cell_centre(drawer->cells.moves, open_to);
    trace_arrowhead(drawer, from, between(from, to, 0.59), 0.18, 1.2);
}

void trace_edge(const line_drawer *drawer, gw_edge edge) {
    const lattice *cells = &drawer->cells;
    gw_point to = edge.to;
    gw_point from = edge.from;
    if (edge.kind == GW_EDGE_LINK) {
        const spot start = cell_centre(cells->moves, from);
        const spot end = cell_centre(cells->moves, to);
        trace_dashes(drawer, start, end);
        trace_arrowhead(drawer, start, end, 1.3 * drawer->dash, 0.6);
    } else if (edge.kind == GW_EDGE_THIN_WALL) {
        if (find_side(cells, edge.from, edge.to, &to))
            trace_side(drawer, edge.from, to);
        if (!same_cell(to, edge.to) && find_side(cells, edge.to, edge.from, &from))
            trace_side(drawer, edge.to, from);
    } else {
        if (find_step(cells, edge.from, edge.to, &to))
            trace_chevron(drawer, to, edge.from);
        if (!same_cell(to, edge.to) && find_step(cells, edge.to, edge.from, &from))
            trace_chevron(drawer, edge.to, from);
    }
}

void trace_jump(const line_drawer *drawer, gw_point from, gw_point to) {
    const lattice *cells = &drawer->cells;
    const spot start = cell_centre(cells->moves, from);
    const spot end = cell_centre(cells->moves, to);
    gw_point out = to;
    gw_point in = from;
    if (!find_step(cells, from, to, &out) || !find_step(cells, to, from, &in) ||
        same_cell(out, to)) {
        trace_dashes(drawer, start, end);
        return;
    }
    drawer->draw(drawer->context, start, between(start, cell_centre(cells->moves, out), 0.5));
    drawer->draw(drawer->context, between(end, cell_centre(cells->moves, in), 0.5), end);
}

void trace_hex(const line_drawer *drawer, gw_point cell) {
    const lattice unwrapped = {drawer->cells.width, drawer->cells.height, drawer->cells.moves,
                               GW_WRAP_NONE};
    for (int i = 5; i < 9; i++) {
        gw_point beside = {cell.x + i % 3 - 1, cell.y + i / 3 - 1};
        if (lattice_holds(&unwrapped, beside) && find_side(&unwrapped, cell, beside, &beside))
            trace_side(drawer, cell, beside);
    }
}

spot field_heading(const lattice *cells, const gw_field *field, gw_point cell) {
    gw_point next = gw_field_next(field, cell);
    if (!same_cell(next, cell) &&
        field->directions[(size_t)cell.y * (size_t)field->width + (size_t)cell.x] !=
            GW_LINK_DIRECTION)
        find_step(cells, cell, next, &next);
    const spot from = cell_centre(cells->moves, cell);
    const spot to = cell_centre(cells->moves, next);
    return (spot){to.x - from.x, to.y - from.y};
}

bool is_reached_by_jump(const gw_path *path, gw_point cell, size_t *waypoint) {
    if (!path->jumps || *waypoint == path->waypoint_count ||
        !same_cell(cell, path->waypoints[*waypoint]))
        return false;
    return path->jumps[(*waypoint)++];
}
