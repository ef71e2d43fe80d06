#include "edge_tools.h"

#include <math.h>

enum { MOST_SAMPLES = 1 << 16 };

// A drag takes a side only from this near its middle, so that it passes by those that it meets end
// on.
static const double grip = 0.3;

typedef struct side {
    gw_edge edge;
    spot heading;    // From the pointer's cell to the one across the side.
    double distance; // From the pointer to the side's middle, in cells.
} side;

bool has_edge_tool(const viewer *app) {
    return app->tool == TOOL_LINK || app->tool == TOOL_ONE_WAY || app->tool == TOOL_THIN_WALL;
}

static bool find_nearest_side(const viewer *app, spot place, side *nearest) {
    const lattice cells = viewer_lattice(app);
    const gw_point cell = cell_at(cells.moves, place);
    const spot centre = cell_centre(cells.moves, cell);
    const gw_edge_kind kind =
        app->tool == TOOL_THIN_WALL ? GW_EDGE_THIN_WALL : GW_EDGE_BLOCKED_STEP;
    *nearest = (side){.distance = INFINITY};
    for (int i = 0; i < 9; i++) {
        const gw_point near = {cell.x + i % 3 - 1, cell.y + i / 3 - 1};
        const spot other = cell_centre(cells.moves, near);
        const spot heading = {other.x - centre.x, other.y - centre.y};
        const double distance =
            hypot(centre.x + heading.x / 2 - place.x, centre.y + heading.y / 2 - place.y);
        // The step that is blocked is the one back, so that the way goes on through the side.
        if (fabs(hypot(heading.x, heading.y) - 1) < 0.1 && distance < nearest->distance)
            *nearest = (side){{wrapped_cell(&cells, near), cell, kind, 0}, heading, distance};
    }
    return lattice_holds(&cells, cell) && lattice_holds(&cells, nearest->edge.from) &&
           !same_cell(nearest->edge.from, cell);
}

static gw_edge reversed(gw_edge edge) {
    return (gw_edge){edge.to, edge.from, edge.kind, edge.cost};
}

bool edge_at(const viewer *app, box viewport, spot at, gw_edge *edge) {
    side nearest;
    const bool found =
        find_nearest_side(app, camera_to_map(&app->viewpoint, viewport, at), &nearest);
    const bool is_reversed = edge_set_find(&app->doc.edges, reversed(nearest.edge));
    *edge = is_reversed ? reversed(nearest.edge) : nearest.edge;
    return found;
}

static void set_edge(viewer *app, gw_edge edge, bool present) {
    const uint64_t revision = app->doc.revision;
    if (!viewer_loading(app) && !document_set_edge(&app->doc, edge, present))
        viewer_tell(app, true, "Out of memory for the history of edits.");
    app->stale = app->stale || app->doc.revision != revision;
}

// Where the rule has diagonal steps, they would lead round a step that is blocked alone.
static void set_side(viewer *app, gw_edge edge, bool present) {
    const lattice cells = viewer_lattice(app);
    gw_point beside = edge.to;
    if (!present && !edge_set_find(&app->doc.edges, edge))
        return;
    set_edge(app, edge, present);
    if (edge.kind != GW_EDGE_BLOCKED_STEP || is_hex(cells.moves) ||
        (present && cells.moves == GW_MOVES_FOUR))
        return;
    find_side(&cells, edge.from, edge.to, &beside);
    for (int sign = -1; sign <= 1; sign += 2) {
        edge.to = wrapped_cell(&cells, (gw_point){beside.x + sign * (beside.y - edge.from.y),
                                                  beside.y + sign * (beside.x - edge.from.x)});
        if (lattice_holds(&cells, edge.to))
            set_edge(app, edge, present);
    }
}

static void take_side(viewer *app, const side *taken) {
    const pointer *mouse = &app->mouse;
    const double agreement =
        taken->heading.x * mouse->heading.x + taken->heading.y * mouse->heading.y;
    if (!mouse->adds) {
        set_side(app, taken->edge, false);
        set_side(app, reversed(taken->edge), false);
    } else if (app->tool == TOOL_THIN_WALL) {
        set_side(app, taken->edge, true);
    } else if (fabs(agreement) > 0.1) {
        // A ledge faces one way all along, on whichever side of it the pointer strays.
        set_side(app, agreement > 0 ? taken->edge : reversed(taken->edge), true);
    }
}

void press_edge_tool(viewer *app, box viewport) {
    pointer *mouse = &app->mouse;
    const edge_set *edges = &app->doc.edges;
    side nearest;
    if (app->tool == TOOL_LINK) {
        mouse->cell = camera_cell(&app->viewpoint, viewport, mouse->at);
        mouse->drag = document_holds(&app->doc, mouse->cell) ? DRAG_LINK : DRAG_NONE;
    } else if (find_nearest_side(app, camera_to_map(&app->viewpoint, viewport, mouse->at),
                                 &nearest)) {
        mouse->drag = DRAG_SIDES;
        mouse->adds =
            !edge_set_find(edges, nearest.edge) && !edge_set_find(edges, reversed(nearest.edge));
        mouse->heading = nearest.heading;
        take_side(app, &nearest);
    }
}

void drag_sides(viewer *app, box viewport, spot before) {
    const spot from = camera_to_map(&app->viewpoint, viewport, before);
    const spot to = camera_to_map(&app->viewpoint, viewport, app->mouse.at);
    const int samples = 1 + (int)fmin(2 * hypot(to.x - from.x, to.y - from.y) / grip, MOST_SAMPLES);
    for (int i = 1; i <= samples; i++) {
        const spot place = {from.x + (to.x - from.x) * i / samples,
                            from.y + (to.y - from.y) * i / samples};
        side nearest;
        if (find_nearest_side(app, place, &nearest) && nearest.distance < grip)
            take_side(app, &nearest);
    }
}

void release_link(viewer *app, box viewport) {
    const edge_set *edges = &app->doc.edges;
    const gw_point from = app->mouse.cell;
    const gw_point to = camera_cell(&app->viewpoint, viewport, app->mouse.at);
    if (!same_cell(from, to)) {
        if (document_holds(&app->doc, to))
            set_edge(app, (gw_edge){from, to, GW_EDGE_LINK, (float)app->link_cost}, true);
        return;
    }
    // Removing an edge moves the last into its place, so they are taken from the end.
    for (size_t i = edges->count; i-- > 0;) {
        const gw_edge edge = edges->items[i];
        if (edge.kind == GW_EDGE_LINK && (same_cell(edge.from, from) || same_cell(edge.to, from)))
            set_edge(app, edge, false);
    }
}
