#include "edges.h"

#include "common/edge_lines.h"
#include "state/edge_tools.h"
#include "state/layout.h"
#include "theme.h"

#include <math.h>

static void draw_between_cells(void *context, spot from, spot to) {
    const line_style *style = context;
    const camera *viewpoint = &style->app->viewpoint;
    draw_line(style->surface, camera_to_window(viewpoint, style->viewport, from),
              camera_to_window(viewpoint, style->viewport, to), style->width, style->tone);
}

static void draw_between_units(void *context, spot from, spot to) {
    const line_style *style = context;
    draw_line(style->surface, agent_spot(style->app, style->viewport, from),
              agent_spot(style->app, style->viewport, to), style->width, style->tone);
}

static line_drawer drawer_for(line_style *style) {
    return (line_drawer){viewer_lattice(style->app), fmax(0.25, 7 / style->app->viewpoint.zoom),
                         draw_between_cells, style};
}

void draw_hex_outlines(line_style style, gw_rect cells) {
    const line_drawer drawer = drawer_for(&style);
    for (int32_t y = cells.y; y < cells.y + cells.height; y++)
        for (int32_t x = cells.x; x < cells.x + cells.width; x++)
            trace_hex(&drawer, (gw_point){x, y});
}

void draw_jump(line_style style, gw_point from, gw_point to) {
    line_drawer drawer = drawer_for(&style);
    drawer.draw = draw_between_units;
    trace_jump(&drawer, from, to);
}

static double edge_width(const viewer *app, gw_edge_kind kind) {
    const double zoom = app->viewpoint.zoom;
    return kind == GW_EDGE_THIN_WALL ? fmax(0.14 * zoom, 1)
                                     : fmax(0.06 * zoom, kind == GW_EDGE_LINK ? 1.8 : 1);
}

static void draw_kind(line_style style, gw_edge_kind kind, double extra_width, colour tone) {
    const line_drawer drawer = drawer_for(&style);
    const edge_set *edges = &style.app->doc.edges;
    style.width = edge_width(style.app, kind) + extra_width;
    style.tone = tone;
    for (size_t i = 0; i < edges->count; i++)
        if (edges->items[i].kind == kind)
            trace_edge(&drawer, edges->items[i]);
}

void draw_edges(line_style style) {
    draw_kind(style, GW_EDGE_THIN_WALL, 0, COLOUR_WALL);
    draw_kind(style, GW_EDGE_BLOCKED_STEP, 0, COLOUR_WALL);
    draw_kind(style, GW_EDGE_LINK, 2, COLOUR_OUTLINE); // Reached cells may be as blue as a link.
    draw_kind(style, GW_EDGE_LINK, 0, COLOUR_LINK);
}

void draw_edge_tool(line_style style) {
    const viewer *app = style.app;
    const line_drawer drawer = drawer_for(&style);
    const layout plan = plan_layout(app);
    const size_t pane_index = pane_at(&plan, app->mouse.at);
    if (pane_index == SIZE_MAX)
        return;
    const box pointed = plan.cards[pane_index].viewport;
    gw_edge edge = {app->mouse.cell, camera_cell(&app->viewpoint, pointed, app->mouse.at),
                    GW_EDGE_LINK, 0};
    if (app->tool == TOOL_LINK ? app->mouse.drag != DRAG_LINK
                               : !edge_at(app, pointed, app->mouse.at, &edge))
        return;
    style.width = edge_width(app, edge.kind) + 1;
    style.tone = COLOUR_ACTIVE;
    trace_edge(&drawer, edge);
}
