#include "pictures.h"

#include "canvas.h"
#include "common/output.h"
#include "common/palette.h"
#include "invocation.h"

#include <math.h>

enum { COST_BANDS = 24, MIN_ARROW_ZOOM = 14 };

// The most of a picture that a path may hide. In a maze, it is drawn thinner to keep to this.
static const double max_path_share = 0.1;

typedef struct scene {
    const gw_grid *grid;
    const gw_query *query;
    const gw_field *field; // Null in a picture of a path.
    double highest;
    uint8_t heaviest;
    uint32_t terrain[UINT8_MAX + 1];
    canvas picture;
} scene;

static uint32_t cell_colour(const void *context, size_t cell) {
    const scene *view = context;
    const uint8_t weight = view->grid->weights[cell];
    if (!view->field || isinf(view->field->costs[cell]))
        return view->terrain[weight];
    const double share = view->highest > 0 ? view->field->costs[cell] / view->highest : 0;
    const uint32_t colour = reached_colour(share, weight, view->heaviest);
    // Faint bands serve as contours where the cells are too small for arrows.
    const bool banded = view->picture.zoom < MIN_ARROW_ZOOM && (int)(share * COST_BANDS) % 2;
    return banded ? mix_colours(colour, COLOUR_OUTLINE, 0.12) : colour;
}

static int begin_scene(scene *view) {
    view->heaviest = heaviest_weight(view->grid);
    for (int weight = 0; weight <= UINT8_MAX; weight++)
        view->terrain[weight] = terrain_colour((uint8_t)weight, view->heaviest);
    if (!canvas_create(&view->picture, view->grid->width, view->grid->height, cell_colour, view))
        return fail(EXIT_NO_RESOURCES, "out of memory for the picture");
    return EXIT_OK;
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
    return canvas_centre(&view->picture, cell,
                         view->query->agent_size ? view->query->agent_size : 1);
}

// A length that looks the same in any picture once it is fitted to a screen.
static double screen_pixel(const canvas *picture) {
    return fmax(1, fmax(picture->width, picture->height) / 1200);
}

static void draw_end(scene *view, gw_point cell, mark_shape shape, uint32_t colour) {
    canvas *picture = &view->picture;
    const double radius = fmax(0.36 * picture->zoom, 10 * screen_pixel(picture));
    const spot centre = unit_centre(view, cell);
    canvas_mark(picture, centre, shape, 1.1 * radius, COLOUR_WALL);
    canvas_mark(picture, centre, shape, radius, COLOUR_OUTLINE);
    canvas_mark(picture, centre, shape, 0.8 * radius, colour);
}

static void draw_goals(scene *view) {
    const gw_query *query = view->query;
    const gw_point *goals = query->goal_count ? query->goals : &query->goal;
    for (size_t i = 0; i == 0 || i < query->goal_count; i++)
        draw_end(view, goals[i], MARK_DIAMOND, COLOUR_GOAL);
}

static double path_radius(const canvas *picture, const gw_path *path) {
    const double length = (double)path->cell_count * picture->zoom / picture->shrink;
    const double area = (double)picture->width * picture->height;
    const double wanted = fmax(0.14 * picture->zoom, 2 * screen_pixel(picture));
    const double least = fmax(0.14 * picture->zoom, 0.5);
    return fmax(least, fmin(wanted, max_path_share * area / (4 * length)));
}

static void stroke_path(scene *view, const gw_path *path, double radius) {
    spot from = unit_centre(view, path->waypoints[0]);
    for (size_t i = 1; i < path->waypoint_count; i++) {
        const spot to = unit_centre(view, path->waypoints[i]);
        // Turns within one pixel of a reduced picture cannot be seen.
        if (fabs(to.x - from.x) + fabs(to.y - from.y) >= 1 || i + 1 == path->waypoint_count) {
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
    if (path->outcome == GW_PARTIAL)
        canvas_mark(&view->picture, unit_centre(view, path->cells[path->cell_count - 1]), MARK_DISC,
                    2 * radius, COLOUR_PATH);
}

int save_path_picture(const char *file, const gw_grid *grid, const gw_query *query,
                      const gw_path *path) {
    scene view = {.grid = grid, .query = query};
    TRY(begin_scene(&view));
    if (path->cell_count)
        draw_path(&view, path);
    draw_end(&view, path->cell_count ? path->cells[0] : query->start, MARK_DISC, COLOUR_START);
    draw_goals(&view);
    return save_scene(&view, file);
}

static void stroke_arrow(canvas *picture, gw_point cell, gw_point next) {
    const spot centre = canvas_centre(picture, cell, 1);
    const double scale = 0.28 * picture->zoom / hypot(next.x - cell.x, next.y - cell.y);
    const spot half = {(next.x - cell.x) * scale, (next.y - cell.y) * scale};
    const spot tip = {centre.x + half.x, centre.y + half.y};
    const double radius = 0.035 * picture->zoom;
    canvas_line(picture, (spot){centre.x - half.x, centre.y - half.y}, tip, radius);
    for (int side = -1; side <= 1; side += 2) {
        const spot barb = {tip.x - 0.7 * half.x + side * 0.5 * half.y,
                           tip.y - 0.7 * half.y - side * 0.5 * half.x};
        canvas_line(picture, barb, tip, radius);
    }
}

static void draw_arrows(canvas *picture, const gw_field *field) {
    for (gw_point cell = {0, 0}; cell.y < field->height; cell.y++) {
        for (cell.x = 0; cell.x < field->width; cell.x++) {
            const gw_point next = gw_field_next(field, cell);
            if (next.x != cell.x || next.y != cell.y)
                stroke_arrow(picture, cell, next);
        }
    }
    canvas_fill(picture, COLOUR_WALL, 0.7);
}

int save_field_picture(const char *file, const gw_grid *grid, const gw_query *query,
                       const gw_field *field, double highest) {
    scene view = {.grid = grid, .query = query, .field = field, .highest = highest};
    TRY(begin_scene(&view));
    if (view.picture.zoom >= MIN_ARROW_ZOOM)
        draw_arrows(&view.picture, field);
    draw_goals(&view);
    return save_scene(&view, file);
}
