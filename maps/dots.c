// The green start dot and the red goal dot.
//
// A dot is a small blob with a core of clear colour. Its fringe, from a soft brush or from JPEG, is
// only tinted. The fringe belongs to the blob, or it could split one dot into several or ring it
// with walls; but where it is mostly wall, it stays wall.
#include "dots.h"

#include "engine/core/geometry.h"
#include "engine/core/status.h"

#include <math.h>
#include <stdlib.h>

typedef enum hue { GREEN, RED } hue;
typedef enum tint { PLAIN, PALE, TINTED, CLEAR } tint;

// Marks of cells. The first two are shifted left by the hue.
enum { IN_BLOB = 1, IN_KEPT_BLOB = 4, IN_DOT = 16, IN_WALL_PIECE = 32 };

typedef struct finder {
    gwi_grid *grid;
    const gwi_image *image;
    bool inverted;
    hue hue;
    size_t largest_dot;
    uint8_t *marks;
    // The cells of the last flood. All of them are here only if it was no larger than a dot.
    gwi_points flooded;
    gw_rect frame; // Round the dot whose walls are being checked.
} finder;

// ---- Colours

// How far a hue's own channel must stand out from the other two.
typedef struct standard {
    int brightness, lead, others_per_cent;
} standard;

// Red has stricter limits, so that browns do not pass for it. JPEG washes the colour out of
// anything small, so lossy images are also tried with the looser limits.
static const standard clear[] = {[GREEN] = {96, 64, 60}, [RED] = {128, 80, 45}};
static const standard washed_out[] = {[GREEN] = {88, 40, 76}, [RED] = {112, 52, 66}};
static const standard tinted = {0, 40, 66};

static bool meets(standard wanted, int own, int others) {
    return own >= wanted.brightness && own - others >= wanted.lead &&
           100 * others <= wanted.others_per_cent * own;
}

static tint tint_of(gwi_colour colour, hue wanted, bool lossy) {
    const int own = wanted == GREEN ? colour.green : colour.red;
    const int opposite = wanted == GREEN ? colour.red : colour.green;
    const int others = GWI_MAX(opposite, colour.blue);
    const int lead = own - others;
    if (lead < 12)
        return PLAIN;
    // The more the other two channels differ, the nearer this is to lime, teal, orange or pink.
    const int skew = abs(opposite - colour.blue);
    const bool near = 4 * skew <= 3 * lead;
    const bool pure = 2 * skew <= lead;
    if ((near && meets(clear[wanted], own, others)) ||
        (lossy && pure && meets(washed_out[wanted], own, others)))
        return CLEAR;
    if (near && meets(tinted, own, others))
        return TINTED;
    if (gwi_grey(colour) >= 128)
        return near ? PALE : PLAIN;
    return lossy && skew <= lead ? TINTED : PLAIN;
}

static gwi_colour colour_at(const finder *find, size_t index) {
    const uint8_t *pixel = &find->image->pixels[3 * index];
    return (gwi_colour){pixel[0], pixel[1], pixel[2]};
}

static bool is_core(const finder *find, size_t index) {
    return tint_of(colour_at(find, index), find->hue, find->image->lossy) == CLEAR;
}

// A pale pixel matters only where a high threshold has made it a wall.
static bool is_blob(const finder *find, size_t index) {
    const tint found = tint_of(colour_at(find, index), find->hue, find->image->lossy);
    return found >= TINTED || (found == PALE && !find->inverted && !find->grid->weights[index]);
}

static bool is_wall(const finder *find, size_t index) {
    return !find->grid->weights[index];
}

// ---- Floods

typedef struct flood {
    gw_rect within;
    bool (*admits)(const finder *find, size_t index);
    uint8_t mark;
} flood;

static gw_point around(gw_point cell, int index) {
    return (gw_point){cell.x + index % 3 - 1, cell.y + index / 3 - 1};
}

static gw_status admit(finder *find, const flood *rule, gw_point cell) {
    if (!gwi_rect_holds(rule->within, cell))
        return GW_OK;
    const size_t index = gwi_grid_index(find->grid, cell);
    if (find->marks[index] & rule->mark || !rule->admits(find, index))
        return GW_OK;
    find->marks[index] |= rule->mark;
    return gwi_points_add(&find->flooded, cell);
}

// Marks and counts the cells that join `seed`. Of a large flood only the front is kept.
static gw_status spread(finder *find, const flood *rule, gw_point seed, size_t *area) {
    gwi_points *cells = &find->flooded;
    cells->count = 0;
    *area = 0;
    GWI_TRY(admit(find, rule, seed));
    for (size_t next = 0; next < cells->count; ++*area) {
        const gw_point cell = cells->items[next++];
        for (int i = 0; i < 9; i++)
            GWI_TRY(admit(find, rule, around(cell, i)));
        if (*area > find->largest_dot && 2 * next > cells->count) {
            cells->count -= next;
            memmove(cells->items, &cells->items[next], cells->count * sizeof *cells->items);
            next = 0;
        }
    }
    return GW_OK;
}

static gw_rect widen(gw_rect rect, gw_point cell) {
    if (!rect.width)
        return (gw_rect){cell.x, cell.y, 1, 1};
    const gw_point low = {GWI_MIN(rect.x, cell.x), GWI_MIN(rect.y, cell.y)};
    return (gw_rect){low.x, low.y, GWI_MAX(rect.x + rect.width, cell.x + 1) - low.x,
                     GWI_MAX(rect.y + rect.height, cell.y + 1) - low.y};
}

// ---- One dot, whose cells have just been flooded

typedef struct dot {
    gw_point seed, centre;
    gw_rect bounds; // Of its core.
    int grey;       // Its core's mean.
} dot;

// The centre is a cell of the core, even if that is a ring or a cross.
static dot measure_core(const finder *find, gw_point seed) {
    dot core = {.seed = seed};
    double count = 0;
    double x = 0;
    double y = 0;
    double grey = 0;
    const gwi_points *cells = &find->flooded;
    for (size_t i = 0; i < cells->count; i++) {
        const size_t index = gwi_grid_index(find->grid, cells->items[i]);
        if (!is_core(find, index))
            continue;
        core.bounds = widen(core.bounds, cells->items[i]);
        x += cells->items[i].x;
        y += cells->items[i].y;
        grey += gwi_grey(colour_at(find, index));
        count++;
    }
    core.grey = (int)(grey / count);
    double nearest = INFINITY;
    for (size_t i = 0; i < cells->count; i++) {
        const gw_point cell = cells->items[i];
        const double distance = hypot(cell.x - x / count, cell.y - y / count);
        if (distance < nearest && is_core(find, gwi_grid_index(find->grid, cell))) {
            nearest = distance;
            core.centre = cell;
        }
    }
    return core;
}

// A dot is about as wide as it is high, which tells it from a drawn line of the same area.
static bool is_compact(gw_rect bounds) {
    return GWI_MAX(bounds.width, bounds.height) <= 3 * GWI_MIN(bounds.width, bounds.height) + 2;
}

// Returns the bounds of the cells that were opened.
static gw_rect open_cells(finder *find, const dot *found) {
    gw_rect opened = {0, 0, 0, 0};
    for (size_t i = 0; i < find->flooded.count; i++) {
        const size_t index = gwi_grid_index(find->grid, find->flooded.items[i]);
        const int grey = gwi_grey(colour_at(find, index));
        // Over a black wall, a pixel half as light as the core is half covered by the dot.
        const bool covered = !find->inverted && 2 * grey >= found->grey;
        if (covered || is_core(find, index)) {
            find->grid->weights[index] = 1;
            find->marks[index] |= IN_DOT;
            opened = widen(opened, find->flooded.items[i]);
        }
    }
    return opened;
}

// ---- Walls that a dot has cut
//
// In a frame just larger than the dot, a wall that runs under it shows as two pieces that touch the
// dot and leave the frame by their narrow ends. A wall that runs beside it lies along the frame.
// At a junction there is one of each. What the dot hides is unknown, so a doorway can look the
// same.

static bool touches_dot(const finder *find, gw_point cell) {
    for (int i = 0; i < 9; i++)
        if (gwi_rect_holds(find->frame, around(cell, i)) &&
            find->marks[gwi_grid_index(find->grid, around(cell, i))] & IN_DOT)
            return true;
    return false;
}

typedef struct wall_pieces {
    int touching, ends; // Each end is touching too.
} wall_pieces;

static void tally_piece(const finder *find, gw_rect bounds, wall_pieces *pieces) {
    bool touches = false;
    gw_rect exit = {0, 0, 0, 0};
    for (size_t i = 0; i < find->flooded.count; i++) {
        const gw_point cell = find->flooded.items[i];
        touches |= touches_dot(find, cell);
        if (!gwi_rect_holds(bounds, cell))
            exit = widen(exit, cell);
    }
    if (!touches || !exit.width)
        return;
    pieces->touching++;
    pieces->ends += GWI_MAX(exit.width, exit.height) < GWI_MIN(bounds.width, bounds.height);
}

static gw_status count_wall_pieces(finder *find, gw_rect bounds, wall_pieces *pieces) {
    const gw_rect map = gwi_grid_rect(find->grid);
    const gw_point low = {GWI_MAX(bounds.x - 1, 0), GWI_MAX(bounds.y - 1, 0)};
    const gw_point high = {GWI_MIN(bounds.x + bounds.width, map.width - 1),
                           GWI_MIN(bounds.y + bounds.height, map.height - 1)};
    find->frame = widen(widen(bounds, low), high);
    const flood walls = {find->frame, is_wall, IN_WALL_PIECE};
    for (int32_t y = low.y; y <= high.y; y++)
        for (int32_t x = low.x; x <= high.x; x++) {
            size_t area = 0;
            GWI_TRY(spread(find, &walls, (gw_point){x, y}, &area));
            tally_piece(find, bounds, pieces);
        }
    return GW_OK;
}

// ---- The dots of one hue

static const char *const hue_names[] = {[GREEN] = "green", [RED] = "red"};

static gw_status open_dot(finder *find, const dot *found) {
    const flood again = {gwi_grid_rect(find->grid), is_blob, (uint8_t)(IN_KEPT_BLOB << find->hue)};
    size_t area = 0;
    GWI_TRY(spread(find, &again, found->seed, &area));
    wall_pieces pieces = {0};
    GWI_TRY(count_wall_pieces(find, open_cells(find, found), &pieces));
    if (pieces.ends >= 1 && pieces.touching >= 2)
        gwi_grid_warn(find->grid,
                      "the %s dot at %d,%d lies across a thin wall, and may open a way through it: "
                      "draw the dot smaller",
                      hue_names[find->hue], found->centre.x, found->centre.y);
    return GW_OK;
}

// Stops at one more dot than can be kept.
static gw_status list_dots(finder *find, dot *dots, size_t *count) {
    const size_t cells = gwi_grid_cells(find->grid);
    const size_t width = (size_t)find->grid->view.width;
    const flood blob = {gwi_grid_rect(find->grid), is_blob, (uint8_t)(IN_BLOB << find->hue)};
    for (size_t index = 0; index < cells && *count <= GWI_MOST_DOTS; index++) {
        if (!is_core(find, index))
            continue;
        if (!find->marks)
            find->marks = gwi_alloc_zeroed(find->grid->allocator, cells, 1);
        if (!find->marks)
            return GW_OUT_OF_MEMORY;
        if (find->marks[index] & blob.mark)
            continue;
        const gw_point seed = {(int32_t)(index % width), (int32_t)(index / width)};
        size_t area = 0;
        GWI_TRY(spread(find, &blob, seed, &area));
        if (area > find->largest_dot)
            continue;
        dots[*count] = measure_core(find, seed);
        *count += is_compact(dots[*count].bounds);
    }
    return GW_OK;
}

static gw_status find_hue(finder *find, hue wanted, gw_point *centres, size_t *centre_count) {
    dot dots[GWI_MOST_DOTS + 1];
    size_t count = 0;
    find->hue = wanted;
    GWI_TRY(list_dots(find, dots, &count));
    if (count > GWI_MOST_DOTS) {
        gwi_grid_warn(find->grid,
                      "there are over %d %s blobs, such as at %d,%d and %d,%d, so none is taken "
                      "for a dot",
                      GWI_MOST_DOTS, hue_names[wanted], dots[0].centre.x, dots[0].centre.y,
                      dots[1].centre.x, dots[1].centre.y);
        return GW_OK;
    }
    for (size_t i = 0; i < count; i++) {
        GWI_TRY(open_dot(find, &dots[i]));
        centres[(*centre_count)++] = dots[i].centre;
    }
    return GW_OK;
}

gw_status gwi_find_dots(gwi_grid *grid, const gwi_image *image, bool inverted) {
    if (image->channels == 1)
        return GW_OK;
    finder find = {.grid = grid,
                   .image = image,
                   .inverted = inverted,
                   .largest_dot = GWI_MAX(gwi_grid_cells(grid) / 20, (size_t)25),
                   .flooded = {.allocator = grid->allocator}};
    gw_status status = find_hue(&find, GREEN, grid->starts, &grid->view.start_count);
    if (status == GW_OK)
        status = find_hue(&find, RED, grid->goals, &grid->view.goal_count);
    gwi_free(find.marks);
    gwi_free(find.flooded.items);
    return status;
}
