#include "overlay.h"

#include "common/edge_lines.h"
#include "edges.h"
#include "state/edge_tools.h"
#include "state/input.h"
#include "state/layout.h"
#include "theme.h"

#include <math.h>
#include <stdlib.h>

enum { GRID_ZOOM = 8, ARROW_SPACING = 17, DOT_SPACING = 4 };

typedef struct scene {
    const canvas *surface;
    box viewport;
    const viewer *app;
    gw_rect cells; // Those in view.
} scene;

// Joins points as they come, leaving out those too close to tell apart.
typedef struct polyline {
    const scene *view;
    double width;
    colour tone;
    spot last;
} polyline;

static gw_rect cells_in_view(const viewer *app, box viewport) {
    const spot far = {viewport.x + viewport.width, viewport.y + viewport.height};
    const gw_point first = camera_cell(&app->viewpoint, viewport, (spot){viewport.x, viewport.y});
    const gw_point last = camera_cell(&app->viewpoint, viewport, far);
    const int32_t margin = is_hex(app->asked.moves); // Hexes reach into the rows beside theirs.
    const int32_t x = clamp(first.x - margin, 0, app->doc.width);
    const int32_t y = clamp(first.y - margin, 0, app->doc.height);
    return (gw_rect){x, y, clamp(last.x + 1 + margin, x, app->doc.width) - x,
                     clamp(last.y + 1 + margin, y, app->doc.height) - y};
}

static box box_of_cells(const scene *view, gw_rect cells) {
    const camera *viewpoint = &view->app->viewpoint;
    const spot pitch = lattice_pitch(viewpoint->moves);
    const spot centre = cell_centre(viewpoint->moves, (gw_point){cells.x, cells.y});
    const spot corner = camera_to_window(viewpoint, view->viewport,
                                         (spot){centre.x - pitch.x / 2, centre.y - pitch.y / 2});
    return (box){corner.x, corner.y, cells.width * pitch.x * viewpoint->zoom,
                 cells.height * pitch.y * viewpoint->zoom};
}

static line_style style_for(const scene *view, double width, colour tone) {
    return (line_style){view->surface, view->viewport, view->app, width, tone};
}

bool hovered_cell(const viewer *app, gw_point *cell) {
    const layout plan = plan_layout(app);
    const size_t pane_index = pane_at(&plan, app->mouse.at);
    if (!app->mouse.present || app->dialog != DIALOG_NONE || pane_index == SIZE_MAX)
        return false;
    *cell = camera_cell(&app->viewpoint, plan.cards[pane_index].viewport, app->mouse.at);
    return document_holds(&app->doc, *cell);
}

static void draw_grid(const scene *view) {
    const double zoom = view->app->viewpoint.zoom;
    if (zoom < GRID_ZOOM)
        return;
    const box area = box_of_cells(view, view->cells);
    const colour tone = faded(COLOUR_WALL, 0.09);
    const double hair = 1 / view->surface->scale;
    if (is_hex(view->app->asked.moves)) {
        draw_hex_outlines(style_for(view, hair, faded(COLOUR_WALL, 0.18)), view->cells);
        return;
    }
    for (int32_t x = 1; x < view->cells.width; x++)
        fill_box(view->surface, (box){area.x + x * zoom, area.y, hair, area.height}, tone);
    for (int32_t y = 1; y < view->cells.height; y++)
        fill_box(view->surface, (box){area.x, area.y + y * zoom, area.width, hair}, tone);
}

static void outline_active_tiles(const scene *view, const gw_search_view *search, int32_t side) {
    const gw_rect seen = view->cells;
    if (view->app->viewpoint.zoom * side < 6)
        return;
    for (int32_t y = seen.y - seen.y % side; y < seen.y + seen.height; y += side) {
        for (int32_t x = seen.x - seen.x % side; x < seen.x + seen.width; x += side) {
            const gw_rect tile = {x, y, clamp(search->width - x, 0, side),
                                  clamp(search->height - y, 0, side)};
            if (search->marks[cell_index((gw_point){x, y}, search->width)] & GW_MARK_ACTIVE)
                outline_box(view->surface, box_of_cells(view, tile), 1, faded(COLOUR_PATH, 0.55));
        }
    }
}

static bool searches_corners(const viewer *app, const pane *this_pane) {
    const size_t strategy = panes_find_strategy(&app->panes, this_pane->strategy);
    return strategy != SIZE_MAX && app->panes.strategies[strategy]->uses_index &&
           !app->panes.strategies[strategy]->builds_fields;
}

// A search of the corner graph reaches only scattered cells, which would be lost as single pixels.
// One dot stands for all the corners in a square about its own size.
static void draw_corners(const scene *view, const gw_search_view *search, double highest_cost) {
    const viewer *app = view->app;
    const gw_rect seen = view->cells;
    const int32_t side = (int32_t)ceil(DOT_SPACING / app->viewpoint.zoom);
    if (app->viewpoint.zoom >= GRID_ZOOM)
        return;
    int32_t dotted_band[GW_MAX_SIDE] = {0}; // For each column of squares.
    for (int32_t y = seen.y; y < seen.y + seen.height; y++) {
        const size_t row = cell_index((gw_point){0, y}, search->width);
        const float *costs = search->costs + row;
        const uint8_t *marks = search->marks + row;
        for (int32_t x = seen.x; x < seen.x + seen.width; x++) {
            if (costs[x] == INFINITY || dotted_band[x / side] == 1 + y / side)
                continue;
            dotted_band[x / side] = 1 + y / side;
            const spot at =
                camera_to_window(&app->viewpoint, view->viewport, (spot){x + 0.5, y + 0.5});
            draw_disc(view->surface, at, 2.6, faded(COLOUR_WALL, 0.7));
            draw_disc(view->surface, at, 1.9,
                      marks[x] & GW_MARK_FRONTIER ? COLOUR_FRONTIER
                                                  : cost_colour(costs[x] / highest_cost));
        }
    }
}

static double path_width(const viewer *app) {
    return fmin(fmax(0.35 * app->viewpoint.zoom, 3), 10);
}

static polyline begin_polyline(const scene *view, gw_point cell, double width, colour tone) {
    return (polyline){view, width, tone, cell_spot(view->app, view->viewport, cell)};
}

static void extend_polyline(polyline *line, gw_point cell, bool is_last) {
    const scene *view = line->view;
    const spot next = cell_spot(view->app, view->viewport, cell);
    if (!is_last && fabs(next.x - line->last.x) + fabs(next.y - line->last.y) < 1.5)
        return;
    draw_line(view->surface, line->last, next, line->width, line->tone);
    line->last = next;
}

static void jump_polyline(polyline *line, gw_point from, gw_point to) {
    const scene *view = line->view;
    extend_polyline(line, from, true);
    draw_jump(style_for(view, fmax(line->width - 0.5 * path_width(view->app), 1), line->tone), from,
              to);
    line->last = cell_spot(view->app, view->viewport, to);
}

// A run of steps in one direction is no straight line on hexes, so there every cell is joined.
static void trace_path(const scene *view, const gw_path *path, double width, colour tone) {
    const bool hexes = is_hex(view->app->asked.moves);
    const gw_point *points = hexes ? path->cells : path->waypoints;
    const size_t count = hexes ? path->cell_count : path->waypoint_count;
    polyline line = begin_polyline(view, points[0], width, tone);
    for (size_t i = 1, waypoint = 1; i < count; i++) {
        if (is_reached_by_jump(path, points[i], &waypoint))
            jump_polyline(&line, points[i - 1], points[i]);
        else
            extend_polyline(&line, points[i], i + 1 == count);
    }
}

static void draw_path(const scene *view, const gw_path *path) {
    const viewer *app = view->app;
    // A path that winds over most of the map would be a blot at full width.
    const double density = (double)path->cell_count / app->doc.width / app->doc.height;
    const double width = fmin(path_width(app), fmax(0.12 * app->viewpoint.zoom / density, 1.2));
    if (width >= 2)
        trace_path(view, path, width + 2.5, COLOUR_OUTLINE);
    trace_path(view, path, width, COLOUR_PATH);
    const bool smooth = app->panes.asked.flags & (GW_SMOOTH | GW_ANY_ANGLE);
    const size_t last = path->waypoint_count - 1;
    for (size_t i = smooth ? 1 : last; i <= last; i++) {
        const spot at = cell_spot(app, view->viewport, path->waypoints[i]);
        const double radius = i == last ? width + 2 : 0.5 * width + 1.5;
        draw_disc(view->surface, at, radius, COLOUR_PATH);
        draw_disc(view->surface, at, radius - 1.5, COLOUR_OUTLINE);
    }
}

static void draw_arrow(const canvas *surface, spot at, spot heading, double length) {
    const double half = length / 2 / hypot(heading.x, heading.y);
    const spot run = {heading.x * half, heading.y * half};
    const spot tip = {at.x + run.x, at.y + run.y};
    const spot neck = {at.x + 0.1 * run.x, at.y + 0.1 * run.y};
    const spot head[] = {tip,
                         {neck.x - 0.55 * run.y, neck.y + 0.55 * run.x},
                         {neck.x + 0.55 * run.y, neck.y - 0.55 * run.x}};
    const colour tone = faded(COLOUR_WALL, 0.6);
    draw_line(surface, (spot){at.x - run.x, at.y - run.y}, at, fmax(length / 10, 1), tone);
    fill_polygon(surface, head, COUNT(head), tone);
}

// The library's headings take hexes for squares, and are zero before a link.
static spot arrow_at(const lattice *cells, const gw_field *field, gw_point cell) {
    gw_vector heading = {(float)cell.x, (float)cell.y};
    if (is_hex(cells->moves) || gw_field_headings(field, &heading, 1, &heading) != GW_OK ||
        (heading.x == 0 && heading.y == 0))
        return field_heading(cells, field, cell);
    return (spot){heading.x, heading.y};
}

// When cells are small, only one in every `stride` each way has an arrow, so that the arrows stay
// legible.
static void draw_arrows(const scene *view, const gw_field *field) {
    const double zoom = view->app->viewpoint.zoom;
    const lattice cells = viewer_lattice(view->app);
    const int32_t stride = (int32_t)ceil(ARROW_SPACING / zoom);
    const gw_rect seen = view->cells;
    const gw_point first = {seen.x / stride * stride + stride / 2,
                            seen.y / stride * stride + stride / 2};
    for (int32_t y = first.y; y < seen.y + seen.height; y += stride) {
        for (int32_t x = first.x; x < seen.x + seen.width; x += stride) {
            const gw_point cell = {x, y};
            const spot heading = arrow_at(&cells, field, cell);
            if (heading.x != 0 || heading.y != 0)
                draw_arrow(view->surface, cell_spot(view->app, view->viewport, cell), heading,
                           fmin(0.55 * stride * zoom, 24));
        }
    }
}

static void draw_way(const scene *view, const gw_field *field, gw_point cell) {
    gw_path *way = NULL;
    if (gw_field_path(field, cell, &way) == GW_OK && way->waypoint_count > 1) {
        trace_path(view, way, path_width(view->app) + 2.5, COLOUR_OUTLINE);
        trace_path(view, way, path_width(view->app), COLOUR_PATH);
    }
    gw_path_free(way);
}

static void draw_field(const scene *view, const gw_field *field) {
    const viewer *app = view->app;
    if (app->panes.asked.mode == MODE_FIELD)
        draw_arrows(view, field);
    gw_point cell;
    if (app->mouse.drag == DRAG_NONE && hovered_cell(app, &cell))
        draw_way(view, field, cell);
}

// A place in columns and rows lies between the centres of four cells, which may be hexes.
static spot place_on_map(gw_moves moves, gw_vector place) {
    const gw_point corner = {(int32_t)floorf(place.x), (int32_t)floorf(place.y)};
    const double across = (double)place.x - corner.x, down = (double)place.y - corner.y;
    spot rows[2];
    for (int32_t i = 0; i < 2; i++)
        rows[i] = between(cell_centre(moves, (gw_point){corner.x, corner.y + i}),
                          cell_centre(moves, (gw_point){corner.x + 1, corner.y + i}), across);
    return between(rows[0], rows[1], down);
}

static void draw_army(const scene *view, double radius, colour tone) {
    const viewer *app = view->app;
    for (size_t i = 0; i < app->troops.count; i++) {
        const spot place = place_on_map(app->asked.moves, app->troops.places[i]);
        draw_disc(view->surface, agent_spot(app, view->viewport, place), radius, tone);
    }
}

static colour team_colour(size_t team) {
    static const colour goals[] = {COLOUR_GOAL, COLOUR_LINK, COLOUR_ACTIVE, COLOUR_PATH};
    return team ? goals[(team - 1) % COUNT(goals)] : COLOUR_START;
}

static void draw_crowd(const scene *view, const pane *this_pane) {
    const viewer *app = view->app;
    const double radius = fmax(0.42 * app->viewpoint.zoom, 2);
    for (size_t i = 0; i < this_pane->people.count; i++) {
        const crowd_unit *member = &this_pane->people.units[i];
        const bool jumped =
            abs(member->cell.x - member->last.x) > 1 || abs(member->cell.y - member->last.y) > 1;
        const spot at = between(cell_spot(app, view->viewport, member->cell),
                                cell_spot(app, view->viewport, member->last),
                                jumped ? 0 : this_pane->glide_left);
        draw_disc(view->surface, at, radius,
                  member->has_way ? team_colour(team_of(&app->panes.asked, i)) : COLOUR_NO_WAY);
    }
}

void draw_start(const canvas *surface, spot at, double radius, colour tone) {
    draw_disc(surface, at, radius + 3, faded(COLOUR_WALL, 0.55));
    draw_disc(surface, at, radius + 2, COLOUR_OUTLINE);
    draw_disc(surface, at, radius, tone);
}

static void draw_diamond(const canvas *surface, spot at, double reach, colour tone) {
    const spot corners[] = {
        {at.x, at.y - reach}, {at.x + reach, at.y}, {at.x, at.y + reach}, {at.x - reach, at.y}};
    fill_polygon(surface, corners, COUNT(corners), tone);
}

void draw_goal(const canvas *surface, spot at, double radius, colour tone) {
    draw_diamond(surface, at, 1.2 * radius + 4.2, faded(COLOUR_WALL, 0.55));
    draw_diamond(surface, at, 1.2 * radius + 2.8, COLOUR_OUTLINE);
    draw_diamond(surface, at, 1.2 * radius, tone);
}

static void draw_end(const scene *view, const gw_point *end, bool held) {
    const viewer *app = view->app;
    const bool is_start = end == &app->asked.start;
    gw_rect area = is_start ? (gw_rect){end->x, end->y, 1, 1}
                            : area_of_goal(&app->asked, (size_t)(end - app->asked.goals));
    area.width += app->asked.agent_size - 1;
    area.height += app->asked.agent_size - 1;
    if (!is_start && app->asked.within > 0 && area.width == 1 && area.height == 1)
        draw_ring(view->surface, cell_spot(app, view->viewport, *end),
                  app->asked.within * app->viewpoint.zoom, 1.5, COLOUR_GOAL);
    const size_t team = is_start ? 0 : 1 + (size_t)(end - app->asked.goals);
    const colour tone = team_colour(app->asked.mode == MODE_CROWD ? team : !is_start);
    if (app->asked.radius > 0)
        draw_disc(view->surface, cell_spot(app, view->viewport, *end),
                  app->asked.radius * app->viewpoint.zoom, faded(tone, 0.4));
    if (area.width > 1 || area.height > 1)
        fill_box(view->surface, box_of_cells(view, area), faded(tone, 0.6));
    const double radius = fmin(fmax(0.3 * app->viewpoint.zoom, 6.5), 16) + (held ? 2 : 0);
    (is_start ? draw_start : draw_goal)(view->surface, cell_spot(app, view->viewport, *end), radius,
                                        tone);
}

static void draw_pointer(const scene *view, gw_point cell) {
    const viewer *app = view->app;
    if (has_edge_tool(app))
        draw_edge_tool(style_for(view, 0, 0));
    if (app->tool == TOOL_PAN || app->tool == TOOL_GOAL || has_edge_tool(app)) {
        const box area = box_of_cells(view, (gw_rect){cell.x, cell.y, 1, 1});
        if (app->viewpoint.zoom >= GRID_ZOOM && is_hex(app->asked.moves))
            draw_ring(view->surface, box_centre(area), 0.46 * app->viewpoint.zoom, 1.5,
                      COLOUR_OUTLINE);
        else if (app->viewpoint.zoom >= GRID_ZOOM)
            outline_box(view->surface, area, 1.5, COLOUR_OUTLINE);
        return;
    }
    const box bounds = box_of_cells(view, brush_bounds(app->paint_brush.size, cell));
    const double radius = fmax(bounds.width / 2, 2);
    draw_ring(view->surface, box_centre(bounds), radius, 3, faded(COLOUR_WALL, 0.7));
    draw_ring(view->surface, box_centre(bounds), radius, 1.2, COLOUR_OUTLINE);
}

void draw_overlay(const canvas *surface, box viewport, const viewer *app, const pane *this_pane,
                  double highest_cost) {
    const scene view = {surface, viewport, app, cells_in_view(app, viewport)};
    const box map = box_of_cells(&view, (gw_rect){0, 0, app->doc.width, app->doc.height});
    if (!is_hex(app->asked.moves))
        outline_box(surface, box_inset(map, -1, -1), 1, TONE_HOVER);
    draw_grid(&view);
    for (size_t i = 0; i < app->asked.occupied_count; i++) {
        const gw_point cell = app->asked.occupied[i];
        draw_disc(surface, box_centre(box_of_cells(&view, (gw_rect){cell.x, cell.y, 1, 1})),
                  fmax(0.36 * app->viewpoint.zoom, 2), COLOUR_OCCUPIED);
    }
    draw_edges(style_for(&view, 0, 0));
    if (this_pane->view && pane_tile_side(this_pane) > 0)
        outline_active_tiles(&view, this_pane->view, pane_tile_side(this_pane));
    if (this_pane->view && searches_corners(app, this_pane))
        draw_corners(&view, this_pane->view, highest_cost);
    if (this_pane->field)
        draw_field(&view, this_pane->field);
    // All the outlines are drawn first, so that walkers that overlap share one outline.
    const double radius = fmin(fmax(0.2 * app->viewpoint.zoom, 1.8), 7);
    if (app->panes.asked.mode == MODE_FIELD && this_pane->state != PANE_FAILED) {
        draw_army(&view, radius + 1, COLOUR_OUTLINE);
        draw_army(&view, radius, COLOUR_PATH);
    }
    draw_crowd(&view, this_pane);
    if (this_pane->path && this_pane->path->waypoint_count > 0)
        draw_path(&view, this_pane->path);

    const gw_point *held = app->mouse.present ? end_under_pointer(app) : NULL;
    for (size_t i = 0; shows_goals(app) && i < app->asked.goal_count; i++)
        draw_end(&view, &app->asked.goals[i], held == &app->asked.goals[i]);
    if (shows_start(app))
        draw_end(&view, &app->asked.start, held == &app->asked.start);
    gw_point cell;
    if (!held && hovered_cell(app, &cell))
        draw_pointer(&view, cell);
}
