// A small map is enlarged by a whole factor and a huge one reduced by one, so that every picture
// can be looked at.
#include "pictures.h"

#include "common/canvas.h"
#include "common/edge_lines.h"
#include "common/ends.h"
#include "common/output.h"
#include "common/palette.h"

#include <math.h>
#include <stdlib.h>

enum { COST_BANDS = 24, MIN_ARROW_ZOOM = 14, MIN_OUTLINE_ZOOM = 8 };
enum { USUAL_SIDE = 1200, MAX_SIDE = 4096, MAX_ZOOM = 48 };

typedef enum mark_shape { MARK_DISC, MARK_DIAMOND } mark_shape;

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
    canvas picture; // Its points are pixels.
    int32_t zoom;   // Pixels across a cell.
    int32_t shrink; // Cells across a pixel. One of the two is 1.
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

static uint32_t cell_colour(const scene *view, size_t cell) {
    const gw_field *field = view->field;
    const uint8_t shade = view->shades[view->grid->weights[cell]];
    if (!field || isinf(field->costs[cell]))
        return view->terrain[shade];
    const double span = view->highest - view->lowest;
    const double share = span > 0 ? (field->costs[cell] - view->lowest) / span : 0;
    const colour tone = field->nearest
                            ? mix_colours(view->terrain[shade], goal_colour(field->nearest[cell]),
                                          0.3 + 0.5 * share)
                            : reached_colour(share, shade, view->heaviest);
    // Faint bands serve as contours where the cells are too small for arrows.
    const bool banded = view->zoom < MIN_ARROW_ZOOM && (int)(share * COST_BANDS) % 2;
    return banded ? mix_colours(tone, COLOUR_OUTLINE, 0.12) : tone;
}

// The mean over some places in a pixel: one for each of its cells, or more to smooth a hex's sides.
static uint32_t pixel_colour(const scene *view, const lattice *cells, gw_point pixel) {
    const bool hexes = is_hex(cells->moves);
    const int32_t side = hexes && view->zoom > 2 ? 2 : view->shrink;
    const double scale = (double)view->shrink / view->zoom;
    uint32_t red = 0, green = 0, blue = 0, count = 0;
    for (int32_t down = 0; down < side; down++) {
        for (int32_t across = 0; across < side; across++) {
            const spot place = {(pixel.x + (across + 0.5) / side) * scale,
                                (pixel.y + (down + 0.5) / side) * scale};
            const gw_point cell = cell_at(cells->moves, place);
            if (!hexes && !lattice_holds(cells, cell))
                continue;
            const uint32_t tone = lattice_holds(cells, cell)
                                      ? cell_colour(view, cell_index(cell, cells->width))
                                      : COLOUR_BEYOND;
            red += (tone >> 16) & 0xff;
            green += (tone >> 8) & 0xff;
            blue += tone & 0xff;
            count++;
        }
    }
    return count ? (red / count) << 16 | (green / count) << 8 | blue / count : 0;
}

static void free_picture(canvas *picture) {
    free(picture->pixels);
    free(picture->cover);
}

// Makes the picture, with each cell in its colour. False if there is no memory.
static bool paint_cells(scene *view, const lattice *cells) {
    const spot extent = lattice_extent(cells);
    const int32_t side = (int32_t)ceil(fmax(extent.x, extent.y));
    view->zoom = clamp(USUAL_SIDE / side, 1, MAX_ZOOM);
    view->shrink = (side + MAX_SIDE - 1) / MAX_SIDE;
    const int32_t width = (int32_t)ceil(extent.x * view->zoom / view->shrink);
    const int32_t height = (int32_t)ceil(extent.y * view->zoom / view->shrink);
    const size_t count = (size_t)width * (size_t)height;
    view->picture = (canvas){.pixels = malloc(count * sizeof(uint32_t)),
                             .width = width,
                             .height = height,
                             .scale = 1,
                             .clip = {0, 0, width, height},
                             .cover = calloc(count, 1)};
    if (!view->picture.pixels || !view->picture.cover) {
        free_picture(&view->picture);
        return false;
    }
    for (gw_point at = {0, 0}; at.y < height; at.y++)
        for (at.x = 0; at.x < width; at.x++)
            *pixel_at(&view->picture, at.x, at.y) = pixel_colour(view, cells, at);
    return true;
}

// Where one of the lattice's places is.
static spot in_pixels(const scene *view, spot place) {
    const double scale = (double)view->zoom / view->shrink;
    return (spot){place.x * scale, place.y * scale};
}

// The line gets its colour from the next paint_cover().
static void gather_line(const scene *view, spot from, spot to, double radius) {
    draw_line(&view->picture, from, to, 2 * radius, 0);
}

static void draw_mark(const scene *view, spot at, mark_shape shape, double radius, colour tone) {
    canvas direct = view->picture;
    direct.cover = NULL;
    const double reach = 1.25 * radius; // The diamond has about the disc's area.
    const spot diamond[] = {
        {at.x, at.y - reach}, {at.x + reach, at.y}, {at.x, at.y + reach}, {at.x - reach, at.y}};
    if (shape == MARK_DISC)
        draw_disc(&direct, at, radius, tone);
    else
        fill_polygon(&direct, diamond, COUNT(diamond), tone);
}

// A length that looks the same in any picture once it is fitted to a screen.
static double screen_pixel(const canvas *picture) {
    return fmax(1, fmax(picture->width, picture->height) / 1200);
}

static void add_line(void *context, spot from, spot to) {
    scene *view = context;
    const double shift = view->line_shift;
    gather_line(view, in_pixels(view, (spot){from.x + shift, from.y + shift}),
                in_pixels(view, (spot){to.x + shift, to.y + shift}), view->line_radius);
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
    paint_cover(&view->picture, faded(COLOUR_WALL, 0.2));
}

static void draw_kind(scene *view, gw_edge_kind kind, double radius, colour tone) {
    view->line_radius = radius;
    for (size_t i = 0; i < view->edge_count; i++)
        if (view->edges[i].kind == kind)
            trace_edge(&view->lines, view->edges[i]);
    paint_cover(&view->picture, tone);
}

static void draw_edges(scene *view) {
    const double thin = 0.035 * view->zoom;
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
    if (!paint_cells(view, &cells))
        return fail(EXIT_NO_RESOURCES, "out of memory for the picture");
    const double dash = fmax(0.25, 8 * screen_pixel(picture) * view->shrink / view->zoom);
    view->lines = (line_drawer){cells, dash, add_line, view};
    if (is_hex(query->moves) && view->zoom >= MIN_OUTLINE_ZOOM)
        outline_hexes(view);
    for (size_t i = 0; i < query->occupied_count; i++)
        draw_mark(view, in_pixels(view, cell_centre(query->moves, query->occupied[i])), MARK_DISC,
                  fmax(0.36 * view->zoom, 2), COLOUR_OCCUPIED);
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
    free_picture(&view->picture);
    return saved ? EXIT_OK : fail(EXIT_BAD_INPUT, "%s", why.text);
}

// Where the middle of a unit that stands at this cell is.
static spot unit_centre(const scene *view, gw_point cell) {
    const spot centre = cell_centre(view->query->moves, cell);
    return in_pixels(view, (spot){centre.x + view->line_shift, centre.y + view->line_shift});
}

static void draw_end(scene *view, gw_point cell, mark_shape shape, colour tone) {
    canvas *picture = &view->picture;
    const double radius = fmax(0.36 * view->zoom, 10 * screen_pixel(picture));
    const spot centre = unit_centre(view, cell);
    draw_mark(view, centre, shape, 1.1 * radius, COLOUR_WALL);
    draw_mark(view, centre, shape, radius, COLOUR_OUTLINE);
    draw_mark(view, centre, shape, 0.8 * radius, tone);
}

// A rectangle has a small diamond in each of its cells, or along its border where cells are tiny.
static void draw_area(scene *view, gw_rect area) {
    const double radius = fmax(0.2 * view->zoom, screen_pixel(&view->picture));
    for (int32_t y = 0; y < area.height; y++) {
        const bool whole_row =
            y == 0 || y == area.height - 1 || area.width == 1 || view->zoom >= MIN_OUTLINE_ZOOM;
        for (int32_t x = 0; x < area.width; x += whole_row ? 1 : area.width - 1)
            draw_mark(view, unit_centre(view, (gw_point){area.x + x, area.y + y}), MARK_DIAMOND,
                      radius, COLOUR_GOAL);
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

static double path_radius(const scene *view, const gw_path *path) {
    const canvas *picture = &view->picture;
    const double length = (double)path->cell_count * view->zoom / view->shrink;
    const double area = (double)picture->width * picture->height;
    const double wanted = fmax(0.14 * view->zoom, 2 * screen_pixel(picture));
    const double least = fmax(0.14 * view->zoom, 0.5);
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
            gather_line(view, from, to, radius);
            from = to;
        }
    }
}

static void draw_path(scene *view, const gw_path *path) {
    const double radius = path_radius(view, path);
    if (radius >= 1) {
        stroke_path(view, path, 1.7 * radius);
        paint_cover(&view->picture, faded(COLOUR_OUTLINE, 0.85));
    }
    stroke_path(view, path, radius);
    paint_cover(&view->picture, COLOUR_PATH);
    if (path->outcome == GW_PARTIAL || view->query->within > 0 || view->query->area_count)
        draw_mark(view, unit_centre(view, path->cells[path->cell_count - 1]), MARK_DISC, 2 * radius,
                  COLOUR_PATH);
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

static void stroke_arrow(const scene *view, spot centre, spot heading) {
    const double scale = 0.28 * view->zoom / hypot(heading.x, heading.y);
    const spot half = {heading.x * scale, heading.y * scale};
    const spot tip = {centre.x + half.x, centre.y + half.y};
    const double radius = 0.035 * view->zoom;
    gather_line(view, (spot){centre.x - half.x, centre.y - half.y}, tip, radius);
    for (int side = -1; side <= 1; side += 2) {
        const spot barb = {tip.x - 0.7 * half.x + side * 0.5 * half.y,
                           tip.y - 0.7 * half.y - side * 0.5 * half.x};
        gather_line(view, barb, tip, radius);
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
                stroke_arrow(view, in_pixels(view, cell_centre(cells->moves, cell)),
                             field_heading(cells, field, cell));
    paint_cover(&view->picture, links ? COLOUR_LINK : faded(COLOUR_WALL, 0.7));
}

int save_field_picture(const invocation *asked, const gw_field *field, double lowest,
                       double highest) {
    scene view = {.field = field, .lowest = lowest, .highest = highest};
    TRY(begin_scene(&view, asked));
    if (view.zoom >= MIN_ARROW_ZOOM) {
        draw_arrows(&view, false);
        draw_arrows(&view, true);
    }
    draw_goals(&view);
    return save_scene(&view, asked->output);
}
