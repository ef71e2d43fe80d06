#include "pictures.h"

#include "canvas.h"
#include "common/edge_lines.h"
#include "common/ends.h"
#include "common/output.h"
#include "common/palette.h"

#include <math.h>
#include <stdlib.h>

enum { COST_BANDS = 24, MIN_ARROW_ZOOM = 14, MIN_OUTLINE_ZOOM = 8 };

// The most of a picture that a path may hide. In a maze, it is drawn thinner to keep to this.
static const double max_path_share = 0.1;

typedef struct scene {
    const gw_grid *grid;
    const gw_query *query;
    const gw_field *field; // Null in a picture of a path.
    double lowest, highest;
    gw_edge *edges;
    size_t edge_count;
    uint8_t shades[UINT8_MAX + 1]; // Of the grid's bytes, under the cost table.
    uint8_t heaviest;
    uint32_t terrain[UINT8_MAX + 1];
    canvas picture;
    line_drawer lines;
    double line_radius; // Of those that `lines` draws.
    double line_shift;  // They join the middles of units, which are so far from their first cells'.
} scene;

// Seven hues, for the cells that lead to each goal.
static uint32_t goal_colour(uint32_t goal) {
    static const uint32_t hues[] = {0x56b4e9, 0xe69f00, 0x009e73, 0xcc79a7,
                                    0xf0e442, 0x0072b2, 0xd55e00};
    return hues[goal % (sizeof hues / sizeof *hues)];
}

static uint32_t cell_colour(const void *context, size_t cell) {
    const scene *view = context;
    const gw_field *field = view->field;
    const uint8_t shade = view->shades[view->grid->weights[cell]];
    if (!field || isinf(field->costs[cell]))
        return view->terrain[shade];
    const double span = view->highest - view->lowest;
    const double share = span > 0 ? (field->costs[cell] - view->lowest) / span : 0;
    const uint32_t colour = field->nearest
                                ? mix_colours(view->terrain[shade],
                                              goal_colour(field->nearest[cell]), 0.3 + 0.5 * share)
                                : reached_colour(share, shade, view->heaviest);
    // Faint bands serve as contours where the cells are too small for arrows.
    const bool banded = view->picture.zoom < MIN_ARROW_ZOOM && (int)(share * COST_BANDS) % 2;
    return banded ? mix_colours(colour, COLOUR_OUTLINE, 0.12) : colour;
}

// A length that looks the same in any picture once it is fitted to a screen.
static double screen_pixel(const canvas *picture) {
    return fmax(1, fmax(picture->width, picture->height) / 1200);
}

static void add_line(void *context, spot from, spot to) {
    scene *view = context;
    const double shift = view->line_shift;
    canvas_line(&view->picture, canvas_spot(&view->picture, (spot){from.x + shift, from.y + shift}),
                canvas_spot(&view->picture, (spot){to.x + shift, to.y + shift}), view->line_radius);
}

static void choose_shades(scene *view) {
    float weights[UINT8_MAX + 1];
    weigh_bytes(view->query, weights);
    for (int byte = 0; byte <= UINT8_MAX; byte++)
        view->shades[byte] = shade_of(weights[byte], 1);
    for (size_t i = 0, count = count_cells(view->grid); i < count; i++) {
        const uint8_t shade = view->shades[view->grid->weights[i]];
        view->heaviest = shade > view->heaviest ? shade : view->heaviest;
    }
    for (int shade = 0; shade <= UINT8_MAX; shade++)
        view->terrain[shade] = terrain_colour((uint8_t)shade, view->heaviest);
}

static void outline_hexes(scene *view) {
    const lattice *cells = &view->lines.cells;
    view->line_radius = 0.5;
    for (gw_point cell = {0, 0}; cell.y < cells->height; cell.y++)
        for (cell.x = 0; cell.x < cells->width; cell.x++)
            trace_hex(&view->lines, cell);
    canvas_fill(&view->picture, COLOUR_WALL, 0.2);
}

static void draw_kind(scene *view, gw_edge_kind kind, double radius, uint32_t colour) {
    view->line_radius = radius;
    for (size_t i = 0; i < view->edge_count; i++)
        if (view->edges[i].kind == kind)
            trace_edge(&view->lines, view->edges[i]);
    canvas_fill(&view->picture, colour, 1);
}

static void draw_edges(scene *view) {
    const double thin = 0.035 * view->picture.zoom;
    const double link = fmax(thin, screen_pixel(&view->picture));
    draw_kind(view, GW_EDGE_THIN_WALL, fmax(2 * thin, 0.5), COLOUR_WALL);
    draw_kind(view, GW_EDGE_BLOCKED_STEP, fmax(thin, 0.5), COLOUR_WALL);
    draw_kind(view, GW_EDGE_LINK, 1.7 * link, COLOUR_OUTLINE); // A field may be as blue as a link.
    draw_kind(view, GW_EDGE_LINK, link, COLOUR_LINK);
}

static int draw_ground(scene *view) {
    const gw_query *query = view->query;
    canvas *picture = &view->picture;
    const lattice cells = {view->grid->width, view->grid->height, query->moves, query->wrap};
    choose_shades(view);
    if (!canvas_create(picture, &cells, cell_colour, view))
        return fail(EXIT_NO_RESOURCES, "out of memory for the picture");
    const double dash = fmax(0.25, 8 * screen_pixel(picture) * picture->shrink / picture->zoom);
    view->lines = (line_drawer){cells, dash, add_line, view};
    if (is_hex(query->moves) && picture->zoom >= MIN_OUTLINE_ZOOM)
        outline_hexes(view);
    for (size_t i = 0; i < query->occupied_count; i++)
        canvas_mark(picture, canvas_spot(picture, cell_centre(query->moves, query->occupied[i])),
                    MARK_DISC, fmax(0.36 * picture->zoom, 2), COLOUR_OCCUPIED);
    if (view->edge_count)
        draw_edges(view);
    view->line_shift = query->agent_size > 1 ? (query->agent_size - 1) / 2.0 : 0;
    return EXIT_OK;
}

static int begin_scene(scene *view, const invocation *asked) {
    view->grid = asked->grid;
    view->query = &asked->chosen.query;
    int code = read_edges(asked, &view->edges, &view->edge_count);
    if (code == EXIT_OK)
        code = draw_ground(view);
    free(view->edges);
    return code;
}

static int save_scene(scene *view, const char *file) {
    problem why;
    const bool saved =
        save_png(file, view->picture.width, view->picture.height, view->picture.pixels, &why);
    canvas_free(&view->picture);
    return saved ? EXIT_OK : fail(EXIT_BAD_INPUT, "%s", why.text);
}

// Where the middle of a unit that stands at this cell is.
static spot unit_centre(const scene *view, gw_point cell) {
    const spot centre = cell_centre(view->query->moves, cell);
    return canvas_spot(&view->picture,
                       (spot){centre.x + view->line_shift, centre.y + view->line_shift});
}

static void draw_end(scene *view, gw_point cell, mark_shape shape, uint32_t colour) {
    canvas *picture = &view->picture;
    const double radius = fmax(0.36 * picture->zoom, 10 * screen_pixel(picture));
    const spot centre = unit_centre(view, cell);
    canvas_mark(picture, centre, shape, 1.1 * radius, COLOUR_WALL);
    canvas_mark(picture, centre, shape, radius, COLOUR_OUTLINE);
    canvas_mark(picture, centre, shape, 0.8 * radius, colour);
}

// A rectangle has a small diamond in each of its cells, or along its border where cells are tiny.
static void draw_area(scene *view, gw_rect area) {
    const double radius = fmax(0.2 * view->picture.zoom, screen_pixel(&view->picture));
    for (int32_t y = 0; y < area.height; y++) {
        const bool whole_row = y == 0 || y == area.height - 1 || area.width == 1 ||
                               view->picture.zoom >= MIN_OUTLINE_ZOOM;
        for (int32_t x = 0; x < area.width; x += whole_row ? 1 : area.width - 1)
            canvas_mark(&view->picture, unit_centre(view, (gw_point){area.x + x, area.y + y}),
                        MARK_DIAMOND, radius, COLOUR_GOAL);
    }
}

static void draw_goals(scene *view) {
    for (size_t i = 0; i < count_goals(view->query); i++) {
        const gw_rect area = goal_area(view->query, i);
        if (area.width > 1 || area.height > 1)
            draw_area(view, area);
        else
            draw_end(view, (gw_point){area.x, area.y}, MARK_DIAMOND, COLOUR_GOAL);
    }
}

static double path_radius(const canvas *picture, const gw_path *path) {
    const double length = (double)path->cell_count * picture->zoom / picture->shrink;
    const double area = (double)picture->width * picture->height;
    const double wanted = fmax(0.14 * picture->zoom, 2 * screen_pixel(picture));
    const double least = fmax(0.14 * picture->zoom, 0.5);
    return fmax(least, fmin(wanted, max_path_share * area / (4 * length)));
}

// A run of steps in one direction is no straight line on hexes, so there every cell is joined.
static void stroke_path(scene *view, const gw_path *path, double radius) {
    const bool hexes = is_hex(view->query->moves);
    const gw_point *points = hexes ? path->cells : path->waypoints;
    const size_t count = hexes ? path->cell_count : path->waypoint_count;
    view->line_radius = fmax(0.5 * radius, 0.5);
    spot from = unit_centre(view, points[0]);
    for (size_t i = 0, waypoint = 0; i < count; i++) {
        const spot to = unit_centre(view, points[i]);
        if (is_reached_by_jump(path, points[i], &waypoint)) {
            trace_jump(&view->lines, points[i - 1], points[i]);
            from = to;
        } else if (fabs(to.x - from.x) + fabs(to.y - from.y) >= 1 || i + 1 == count) {
            // Turns within one pixel of a reduced picture cannot be seen.
            canvas_line(&view->picture, from, to, radius);
            from = to;
        }
    }
}

static void draw_path(scene *view, const gw_path *path) {
    const double radius = path_radius(&view->picture, path);
    if (radius >= 1) {
        stroke_path(view, path, 1.7 * radius);
        canvas_fill(&view->picture, COLOUR_OUTLINE, 0.85);
    }
    stroke_path(view, path, radius);
    canvas_fill(&view->picture, COLOUR_PATH, 1);
    if (path->outcome == GW_PARTIAL || view->query->within > 0 || view->query->area_count)
        canvas_mark(&view->picture, unit_centre(view, path->cells[path->cell_count - 1]), MARK_DISC,
                    2 * radius, COLOUR_PATH);
}

int save_path_picture(const invocation *asked, const gw_path *path) {
    scene view = {0};
    TRY(begin_scene(&view, asked));
    if (path->cell_count)
        draw_path(&view, path);
    draw_end(&view, path->cell_count ? path->cells[0] : view.query->start, MARK_DISC, COLOUR_START);
    draw_goals(&view);
    return save_scene(&view, asked->output);
}

static void stroke_arrow(canvas *picture, spot centre, spot heading) {
    const double scale = 0.28 * picture->zoom / hypot(heading.x, heading.y);
    const spot half = {heading.x * scale, heading.y * scale};
    const spot tip = {centre.x + half.x, centre.y + half.y};
    const double radius = 0.035 * picture->zoom;
    canvas_line(picture, (spot){centre.x - half.x, centre.y - half.y}, tip, radius);
    for (int side = -1; side <= 1; side += 2) {
        const spot barb = {tip.x - 0.7 * half.x + side * 0.5 * half.y,
                           tip.y - 0.7 * half.y - side * 0.5 * half.x};
        canvas_line(picture, barb, tip, radius);
    }
}

// A cell whose way on is a link has a blue arrow, which points along it.
static void draw_arrows(scene *view, bool links) {
    const gw_field *field = view->field;
    const lattice *cells = &view->lines.cells;
    const uint8_t *direction = field->directions;
    for (gw_point cell = {0, 0}; cell.y < field->height; cell.y++)
        for (cell.x = 0; cell.x < field->width; cell.x++, direction++)
            if (*direction != GW_NO_DIRECTION && (*direction == GW_LINK_DIRECTION) == links)
                stroke_arrow(&view->picture,
                             canvas_spot(&view->picture, cell_centre(cells->moves, cell)),
                             field_heading(cells, field, cell));
    canvas_fill(&view->picture, links ? COLOUR_LINK : COLOUR_WALL, links ? 1 : 0.7);
}

int save_field_picture(const invocation *asked, const gw_field *field, double lowest,
                       double highest) {
    scene view = {.field = field, .lowest = lowest, .highest = highest};
    TRY(begin_scene(&view, asked));
    if (view.picture.zoom >= MIN_ARROW_ZOOM) {
        draw_arrows(&view, false);
        draw_arrows(&view, true);
    }
    draw_goals(&view);
    return save_scene(&view, asked->output);
}
