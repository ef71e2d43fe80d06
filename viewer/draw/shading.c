#include "shading.h"

#include "theme.h"

#include <math.h>
#include <stdlib.h>

enum {
    // A ground is a level of wall times WEIGHT_LEVELS, plus a level of weight.
    WEIGHT_LEVELS = 32,
    SOLID_WALL = 7,
    GROUND_BEYOND = 255, // Between the hexes at the map's edge.
    // A tint is 0 for unreached, a level of cost from 1, or the frontier; perhaps with TINT_ACTIVE.
    COST_LEVELS = 120,
    TINT_RIM = 125,     // Unreached, beside the frontier.
    TINT_WIDENED = 126, // Reached, beside a frontier that is too thin to see.
    TINT_FRONTIER = 127,
    TINT_ACTIVE = 128,
    CONTOUR_LEVELS = 6,
    COST_SAMPLES = 160 // Along each side of the map, to find the highest cost.
};

#define NO_CELL UINT32_MAX

static colour colour_of(int ground, int tint) {
    if (ground == GROUND_BEYOND)
        return COLOUR_BEYOND;
    const uint8_t weight = (uint8_t)(1 + ground % WEIGHT_LEVELS);
    const int wall = ground / WEIGHT_LEVELS;
    const int level = tint % TINT_ACTIVE;
    colour tone = terrain_colour(weight, WEIGHT_LEVELS);
    const bool frontier = level >= TINT_WIDENED;
    if (frontier) {
        tone = COLOUR_FRONTIER;
    } else if (level == TINT_RIM) {
        tone = mix_colours(tone, COLOUR_WALL, 0.55);
    } else if (level > 0) {
        // Each band of the ramp ends a little darker, which draws contours of equal cost.
        const double band = (double)((level - 1) % CONTOUR_LEVELS) / CONTOUR_LEVELS;
        tone = reached_colour((level - 1.0) / (COST_LEVELS - 1), weight, WEIGHT_LEVELS);
        tone = mix_colours(tone, COLOUR_WALL, 0.09 * band);
    }
    if (tint & TINT_ACTIVE)
        tone = mix_colours(tone, COLOUR_ACTIVE, frontier ? 0.2 : 0.65);
    // Any wall at all darkens a pixel plainly, so that thin walls outlast zooming out.
    const double darkness = wall ? 0.25 + 0.75 * wall / SOLID_WALL : 0;
    const bool hides_frontier = frontier && wall < SOLID_WALL;
    return mix_colours(tone, COLOUR_WALL, hides_frontier ? darkness / 3 : darkness);
}

void fill_colour_table(colour_table *table) {
    for (int ground = 0; ground < 256; ground++)
        for (int tint = 0; tint < 256; tint++)
            table->colours[ground][tint] = colour_of(ground, tint);
}

void shading_free(shading *kept) {
    free(kept->columns);
    free(kept->grounds);
    free(kept->cells);
    *kept = (shading){0};
}

static bool reserve_pixels(shading *kept, gw_rect viewport) {
    const size_t pixels = (size_t)viewport.width * (size_t)viewport.height;
    if (pixels < kept->capacity)
        return true;
    shading_free(kept);
    kept->columns = malloc(2 * GW_MAX_SIDE * sizeof *kept->columns);
    kept->grounds = malloc(2 * (pixels + 1));
    kept->cells = malloc((pixels + 1) * sizeof *kept->cells);
    if (!kept->columns || !kept->grounds || !kept->cells)
        return false;
    kept->rows = kept->columns + GW_MAX_SIDE;
    kept->tints = kept->grounds + pixels + 1;
    kept->capacity = pixels + 1;
    return true;
}

// `origin` is the place on the map of the first pixel's near edge.
static void trace_footprints(footprint *prints, int32_t count, double origin, double cells_a_pixel,
                             int32_t side) {
    for (int32_t i = 0; i < count; i++) {
        const double near = origin + i * cells_a_pixel;
        const double first = near + fmin(cells_a_pixel, 1) / 2;
        prints[i].first = clamp((int)floor(first), 0, side - 1);
        prints[i].end = clamp((int)floor(first + cells_a_pixel), prints[i].first + 1, side);
    }
    // The pixels at the ends take in the map's border, whichever way they were rounded.
    if (count > 0 && origin < cells_a_pixel / 2)
        prints[0].first = 0;
    if (count > 0 && origin + (count + 0.5) * cells_a_pixel > side)
        prints[count - 1].end = side;
}

static bool repeats_row_above(const shading *kept, int32_t row) {
    return row > 0 && kept->rows[row].first == kept->rows[row - 1].first &&
           kept->rows[row].end == kept->rows[row - 1].end;
}

static footprint columns_in_view(const shading *kept) {
    return (footprint){kept->columns[0].first, kept->columns[kept->key.area.width - 1].end};
}

static uint8_t ground_of(uint32_t cells, uint32_t open, uint32_t total, float heaviest) {
    if (open == 0)
        return SOLID_WALL * WEIGHT_LEVELS;
    // The root keeps light weights apart on a map that also has very heavy ones.
    const float share = sqrtf((float)(total - open) / ((float)open * (heaviest - 1)));
    const float walled = 1 - (float)open / (float)cells;
    const int wall = open == cells ? 0 : 1 + (int)(walled * (SOLID_WALL - 1));
    return (uint8_t)(wall * WEIGHT_LEVELS + (int)(share * (WEIGHT_LEVELS - 1) + 0.5F));
}

static void find_ground_row(const shading *kept, const document *doc, int32_t row,
                            uint8_t *grounds) {
    // Sums down each column of cells first, in a loop that the compiler can vectorise.
    uint32_t open[GW_MAX_SIDE];
    uint32_t total[GW_MAX_SIDE];
    const footprint seen = columns_in_view(kept);
    const footprint down = kept->rows[row];
    memset(open + seen.first, 0, (size_t)(seen.end - seen.first) * sizeof *open);
    memset(total + seen.first, 0, (size_t)(seen.end - seen.first) * sizeof *total);
    for (int32_t y = down.first; y < down.end; y++) {
        const uint8_t *weights = doc->weights + cell_index((gw_point){0, y}, doc->width);
        for (int32_t x = seen.first; x < seen.end; x++) {
            open[x] += weights[x] != 0;
            total[x] += weights[x];
        }
    }
    const float heaviest = fmaxf(doc->heaviest, 2);
    for (int32_t column = 0; column < kept->key.area.width; column++) {
        const footprint across = kept->columns[column];
        uint32_t open_here = 0;
        uint32_t total_here = 0;
        for (int32_t x = across.first; x < across.end; x++) {
            open_here += open[x];
            total_here += total[x];
        }
        const int32_t cells = (across.end - across.first) * (down.end - down.first);
        grounds[column] = ground_of((uint32_t)cells, open_here, total_here, heaviest);
    }
}

static void find_grounds(shading *kept, const document *doc) {
    const size_t width = (size_t)kept->key.area.width;
    uint8_t *grounds = kept->grounds;
    for (int32_t row = 0; row < kept->key.area.height; row++, grounds += width) {
        if (repeats_row_above(kept, row))
            memcpy(grounds, grounds - width, width);
        else
            find_ground_row(kept, doc, row, grounds);
    }
}

// Smaller hexes are shaded by rows and columns, as squares are.
static bool shows_hexes(const shading *kept) {
    return kept->key.hexes && kept->key.cells_a_pixel < 0.5;
}

static void find_hexes(shading *kept, const lattice *cells) {
    const shading_key *key = &kept->key;
    uint32_t *index = kept->cells;
    for (int32_t y = 0; y < key->area.height; y++) {
        for (int32_t x = 0; x < key->area.width; x++) {
            const gw_point cell =
                cell_at(cells->moves, (spot){key->left + (x + 0.5) * key->cells_a_pixel,
                                             key->top + (y + 0.5) * key->cells_a_pixel});
            *index++ =
                lattice_holds(cells, cell) ? (uint32_t)cell_index(cell, cells->width) : NO_CELL;
        }
    }
}

static size_t count_pixels(const shading *kept) {
    return (size_t)kept->key.area.width * (size_t)kept->key.area.height;
}

static void find_hex_grounds(shading *kept, const document *doc) {
    uint8_t grounds[UINT8_MAX + 1];
    for (uint32_t weight = 0; weight <= doc->heaviest; weight++)
        grounds[weight] = ground_of(1, weight != 0, weight, fmaxf(doc->heaviest, 2));
    for (size_t i = 0; i < count_pixels(kept); i++)
        kept->grounds[i] =
            kept->cells[i] == NO_CELL ? GROUND_BEYOND : grounds[doc->weights[kept->cells[i]]];
}

// The ramp ends at the path's cost where that is known, so that colours stay put as a search runs.
static double find_highest_cost(const viewer *app, const pane *this_pane) {
    const question *asked = &app->panes.asked;
    const double known = this_pane->path ? this_pane->path->cost : this_pane->timing.cost;
    if (known > 0 && isfinite(known) && !(asked->flags & GW_ALLOW_PARTIAL))
        return known;
    if (asked->mode == MODE_RANGE)
        return fmax(asked->max_cost, 1);
    const document *doc = &app->doc;
    double highest = 1;
    // Odd strides, which cannot fall only on a maze's walls.
    for (int32_t y = 0; y < doc->height; y += doc->height / COST_SAMPLES | 1) {
        for (int32_t x = 0; x < doc->width; x += doc->width / COST_SAMPLES | 1) {
            const double cost = pane_cost(this_pane, (gw_point){x, y});
            highest = cost > highest && isfinite(cost) ? cost : highest;
        }
    }
    return highest;
}

// For each column of cells, the least cost and all the marks in a row of pixels.
typedef struct squeezed_row {
    float costs[GW_MAX_SIDE];
    uint8_t marks[GW_MAX_SIDE];
} squeezed_row;

static void squeeze_row(const pane *this_pane, int32_t width, footprint seen, footprint down,
                        squeezed_row *restrict row) {
    for (int32_t x = seen.first; x < seen.end; x++) {
        row->costs[x] = INFINITY;
        row->marks[x] = 0;
    }
    for (int32_t y = down.first; y < down.end; y++) {
        const size_t start = cell_index((gw_point){0, y}, width);
        // Costs vary smoothly, so two rows stand for all: one alone might be a wall.
        const bool sampled = y < down.first + 2;
        if (this_pane->field) {
            const float *costs = this_pane->field->float_costs + start;
            for (int32_t x = seen.first; sampled && x < seen.end; x++)
                row->costs[x] = costs[x] < row->costs[x] ? costs[x] : row->costs[x];
            continue;
        }
        const float *costs = this_pane->view->costs + start;
        const uint8_t *marks = this_pane->view->marks + start;
        for (int32_t x = seen.first; sampled && x < seen.end; x++)
            row->costs[x] = costs[x] < row->costs[x] ? costs[x] : row->costs[x];
        for (int32_t x = seen.first; x < seen.end; x++)
            row->marks[x] |= marks[x];
    }
}

static uint8_t tint_of(float level, unsigned marks) {
    int tint = 1 + (int)(level < COST_LEVELS - 1 ? level : COST_LEVELS - 1);
    tint = level < INFINITY ? tint : 0;
    tint = marks & GW_MARK_FRONTIER ? TINT_FRONTIER : tint;
    return (uint8_t)(marks & GW_MARK_ACTIVE ? tint | TINT_ACTIVE : tint);
}

static void find_tint_row(const shading *kept, const squeezed_row *row, uint8_t *restrict tints) {
    const float levels_a_cost = (float)((COST_LEVELS - 1) / kept->highest_cost);
    const footprint *columns = kept->columns;
    const int32_t width = kept->key.area.width;

    for (int32_t column = 0; column < width; column++) {
        const footprint across = columns[column];
        const float left = row->costs[across.first];
        const float right = row->costs[across.end - 1];
        const float level = (left < right ? left : right) * levels_a_cost;
        unsigned marks = row->marks[across.first] | row->marks[across.end - 1];
        for (int32_t x = across.first + 1; x < across.end - 1; x++)
            marks |= row->marks[x];
        tints[column] = tint_of(level, marks);
    }
}

static void find_hex_tints(shading *kept, const pane *this_pane) {
    const float levels_a_cost = (float)((COST_LEVELS - 1) / kept->highest_cost);
    const float *costs = this_pane->field ? this_pane->field->float_costs : this_pane->view->costs;
    for (size_t i = 0; i < count_pixels(kept); i++) {
        const uint32_t cell = kept->cells[i];
        kept->tints[i] = cell == NO_CELL
                             ? 0
                             : tint_of(costs[cell] * levels_a_cost,
                                       this_pane->field ? 0 : this_pane->view->marks[cell]);
    }
}

// Yellow is faint on pale ground, so the frontier gets a dark rim.
static void set_off_frontier(const shading *kept) {
    const gw_rect area = kept->key.area;
    const bool thin = kept->key.cells_a_pixel > 0.5;
    uint8_t *end = kept->tints + cell_index((gw_point){0, area.height}, area.width);
    for (uint8_t *at = kept->tints; (at = memchr(at, TINT_FRONTIER, (size_t)(end - at))); at++) {
        const ptrdiff_t x = (at - kept->tints) % area.width;
        const ptrdiff_t y = (at - kept->tints) / area.width;
        uint8_t *beside[] = {at - (x > 0), at + (x + 1 < area.width), y > 0 ? at - area.width : at,
                             y + 1 < area.height ? at + area.width : at};
        for (size_t i = 0; i < COUNT(beside); i++) {
            if (*beside[i] == 0)
                *beside[i] = TINT_RIM;
            else if (thin && *beside[i] <= COST_LEVELS)
                *beside[i] = TINT_WIDENED;
        }
    }
}

static void find_tints(shading *kept, const viewer *app, const pane *this_pane) {
    const size_t width = (size_t)kept->key.area.width;
    uint8_t *tints = kept->tints;
    kept->pane_revision = this_pane->revision;

    if (!this_pane->view && !this_pane->field) {
        kept->highest_cost = 0;
        memset(tints, 0, width * (size_t)kept->key.area.height);
        return;
    }
    kept->highest_cost = find_highest_cost(app, this_pane);
    if (shows_hexes(kept))
        find_hex_tints(kept, this_pane);
    squeezed_row squeezed;
    for (int32_t row = 0; !shows_hexes(kept) && row < kept->key.area.height;
         row++, tints += width) {
        if (repeats_row_above(kept, row)) {
            memcpy(tints, tints - width, width);
            continue;
        }
        squeeze_row(this_pane, app->doc.width, columns_in_view(kept), kept->rows[row], &squeezed);
        find_tint_row(kept, &squeezed, tints);
    }
    set_off_frontier(kept);
}

static shading_key key_for(const canvas *surface, box viewport, const viewer *app) {
    const camera *viewpoint = &app->viewpoint;
    const spot corner = camera_to_window(viewpoint, viewport, (spot){0, 0});
    const box map = {corner.x, corner.y, viewpoint->extent.x * viewpoint->zoom,
                     viewpoint->extent.y * viewpoint->zoom};
    // A map that is one cell thin still gets a pixel.
    const box seen = {map.x, map.y, fmax(map.width, 1 / surface->scale),
                      fmax(map.height, 1 / surface->scale)};
    gw_rect area = pixels_of(surface, seen);
    area.width = clamp(area.width, 0, GW_MAX_SIDE);
    area.height = clamp(area.height, 0, GW_MAX_SIDE);
    const spot first = {area.x / surface->scale, area.y / surface->scale};
    const spot place = camera_to_map(viewpoint, viewport, first);
    return (shading_key){place.x,
                         place.y,
                         1 / (viewpoint->zoom * surface->scale),
                         area,
                         app->doc.revision,
                         is_hex(viewpoint->moves) ? viewpoint->moves : GW_MOVES_NO_CORNERS};
}

static bool same_view(const shading_key *a, const shading_key *b) {
    return a->hexes == b->hexes && a->left == b->left && a->top == b->top &&
           a->cells_a_pixel == b->cells_a_pixel && a->area.width == b->area.width &&
           a->area.height == b->area.height;
}

static void paint(const canvas *surface, const shading *kept, const colour_table *table) {
    const gw_rect area = kept->key.area;
    for (int32_t y = 0; y < area.height; y++) {
        const size_t start = cell_index((gw_point){0, y}, area.width);
        const uint8_t *grounds = kept->grounds + start;
        const uint8_t *tints = kept->tints + start;
        uint32_t *pixels = pixel_at(surface, area.x, area.y + y);
        for (int32_t x = 0; x < area.width; x++)
            pixels[x] = table->colours[grounds[x]][tints[x]];
    }
}

bool shade_map(const canvas *surface, box viewport, const viewer *app, const pane *this_pane,
               const colour_table *table, shading *kept) {
    const shading_key key = key_for(surface, viewport, app);
    if (key.area.width == 0 || key.area.height == 0)
        return true;
    if (!reserve_pixels(kept, surface->clip))
        return false;
    const bool moved = !same_view(&key, &kept->key);
    const bool edited = key.map_revision != kept->key.map_revision;
    kept->key = key;
    const lattice cells = viewer_lattice(app);
    if ((moved || edited) && shows_hexes(kept)) {
        find_hexes(kept, &cells);
        find_hex_grounds(kept, &app->doc);
    } else if (moved || edited) {
        const spot pitch = lattice_pitch(cells.moves);
        trace_footprints(kept->columns, key.area.width, key.left / pitch.x,
                         key.cells_a_pixel / pitch.x, cells.width);
        trace_footprints(kept->rows, key.area.height, key.top / pitch.y,
                         key.cells_a_pixel / pitch.y, cells.height);
        find_grounds(kept, &app->doc);
    }
    // During a slice the search cannot be read, so the last tints are kept until the pane's
    // revision changes.
    if (moved || this_pane->revision != kept->pane_revision)
        find_tints(kept, app, this_pane);
    paint(surface, kept, table);
    return true;
}
