// Every tile shape but the square is laid like bricks, and its six orders are ways of numbering the
// same bricks. So an id is first turned into a brick: its line, and how many half bricks along that
// line it lies. The two are always both odd or both even.
#include "layout.h"

#include <math.h>
#include <stdlib.h>

// Ids within this of zero leave room for the sums below.
enum { LARGEST_ID = 1 << 28 };

const gw_point gd_offsets[GD_DIRECTIONS] = {{0, -1}, {1, -1}, {1, 0},  {1, 1},
                                            {0, 1},  {-1, 1}, {-1, 0}, {-1, -1}};

static const float LINE_SPACING[] = {
    [GD_ISOMETRIC] = 0.5F, [GD_HALF_OFFSET] = 1, [GD_HEXAGON] = 0.75F};

static gw_point swap(gw_point point) {
    return (gw_point){point.y, point.x};
}

// Shifted columns are shifted rows with x and y swapped, which also swaps right and down.
static gd_order order_as_rows(const gd_layout *layout) {
    const bool swaps = layout->vertical && layout->order >= GD_STAIRS_RIGHT;
    return swaps ? (gd_order)(layout->order ^ 1) : layout->order;
}

static gw_point brick_of(const gd_layout *layout, gw_point id) {
    const gw_point p = layout->vertical ? swap(id) : id;
    switch (order_as_rows(layout)) {
    case GD_STACKED:
        return (gw_point){2 * p.x + (p.y & 1), p.y};
    case GD_STACKED_OFFSET:
        return (gw_point){2 * p.x - (p.y & 1), p.y};
    case GD_STAIRS_RIGHT:
        return (gw_point){2 * p.x + p.y, p.y};
    case GD_STAIRS_DOWN:
        return (gw_point){p.x, 2 * p.y + p.x};
    case GD_DIAMOND_RIGHT:
        return (gw_point){p.x + p.y, p.y - p.x};
    default:
        return (gw_point){p.x - p.y, p.y + p.x};
    }
}

static gw_point id_of_brick(const gd_layout *layout, gw_point b) {
    const gw_point by_order[] = {
        [GD_STACKED] = {(b.x - (b.y & 1)) / 2, b.y},
        [GD_STACKED_OFFSET] = {(b.x + (b.y & 1)) / 2, b.y},
        [GD_STAIRS_RIGHT] = {(b.x - b.y) / 2, b.y},
        [GD_STAIRS_DOWN] = {b.x, (b.y - b.x) / 2},
        [GD_DIAMOND_RIGHT] = {(b.x - b.y) / 2, (b.x + b.y) / 2},
        [GD_DIAMOND_DOWN] = {(b.x + b.y) / 2, (b.y - b.x) / 2},
    };
    const gw_point id = by_order[order_as_rows(layout)];
    return layout->vertical ? swap(id) : id;
}

bool gd_is_hex(const gd_layout *layout) {
    return layout->shape >= GD_HALF_OFFSET;
}

// A skewed map numbers hexes as stacked rows, and isometric tiles as a diamond.
gw_point gd_cell_of(const gd_layout *layout, gw_point id) {
    if (layout->skewed) {
        const gw_point b = brick_of(layout, id);
        id = gd_is_hex(layout) ? (gw_point){(b.x - (b.y & 1)) / 2, b.y}
                               : (gw_point){(b.x + b.y) / 2, (b.y - b.x) / 2};
    }
    return (gw_point){id.x - layout->origin.x, id.y - layout->origin.y};
}

gw_point gd_id_of(const gd_layout *layout, gw_point cell) {
    const gw_point p = {cell.x + layout->origin.x, cell.y + layout->origin.y};
    if (!layout->skewed)
        return p;
    return id_of_brick(layout, gd_is_hex(layout) ? (gw_point){2 * p.x + (p.y & 1), p.y}
                                                 : (gw_point){p.x - p.y, p.y + p.x});
}

gw_moves gd_hex_moves(const gd_layout *layout) {
    const bool columns = layout->vertical && !layout->skewed;
    const bool first_is_odd = (columns ? layout->origin.x : layout->origin.y) & 1;
    const bool even = first_is_odd != (layout->order == GD_STACKED_OFFSET);
    if (columns)
        return even ? GW_MOVES_HEX_EVEN_COLUMNS : GW_MOVES_HEX_ODD_COLUMNS;
    return even ? GW_MOVES_HEX_EVEN_ROWS : GW_MOVES_HEX_ODD_ROWS;
}

// `at` is in cells, from the offset to a cell's top left.
static inline gd_vector place(const gd_layout *layout, gd_vector at) {
    const float middle = layout->centred ? 0.5F : 0;
    return (gd_vector){layout->offset.x + (at.x + middle) * layout->cell_size.x,
                       layout->offset.y + (at.y + middle) * layout->cell_size.y};
}

gd_vector gd_position_of(const gd_layout *layout, gw_point id) {
    gd_vector at = {(float)id.x, (float)id.y};
    if (layout->shape != GD_SQUARE) {
        const gw_point brick = brick_of(layout, id);
        const float along = (float)(brick.x + (layout->order == GD_STACKED_OFFSET)) / 2,
                    across = (float)brick.y * LINE_SPACING[layout->shape];
        at = layout->vertical ? (gd_vector){across, along} : (gd_vector){along, across};
    }
    return place(layout, at);
}

gd_axes gd_axes_of(const gd_layout *layout) {
    gd_layout at_zero = *layout; // Far from zero, floats would round the differences below.
    at_zero.origin = (gw_point){0, 0};
    at_zero.offset = (gd_vector){0, 0};
    const gd_vector first = gd_position_of(&at_zero, gd_id_of(&at_zero, (gw_point){0, 0})),
                    right = gd_position_of(&at_zero, gd_id_of(&at_zero, (gw_point){1, 0})),
                    below = gd_position_of(&at_zero, gd_id_of(&at_zero, (gw_point){0, 1}));
    gd_axes axes = {{(double)layout->offset.x + first.x, (double)layout->offset.y + first.y},
                    {(double)right.x - first.x, (double)right.y - first.y},
                    {(double)below.x - first.x, (double)below.y - first.y}};
    for (int i = 0; i < 2; i++)
        axes.origin[i] += layout->origin.x * axes.across[i] + layout->origin.y * axes.down[i];
    return axes;
}

// Stretched until they are regular, hexes hold the positions that are nearest to their centres.
bool gd_hex_at(const gd_layout *layout, gd_vector position, gw_point *id) {
    const double x = ((double)position.x - layout->offset.x) / layout->cell_size.x - 0.5,
                 y = ((double)position.y - layout->offset.y) / layout->cell_size.y - 0.5;
    const double halves = 2 * (layout->vertical ? y : x) - (layout->order == GD_STACKED_OFFSET),
                 lines = (layout->vertical ? x : y) / LINE_SPACING[layout->shape];
    if (!(fabs(halves) + fabs(lines) < 7.0 * LARGEST_ID))
        return false;
    const int32_t above = (int32_t)floor(lines);
    double nearest = INFINITY;
    for (int32_t line = above; line <= above + 1; line++) {
        const gw_point brick = {2 * (int32_t)floor((halves - (line & 1) + 1) / 2) + (line & 1),
                                line};
        const double along = halves - brick.x, across = lines - line;
        const double distance = along * along + 3 * across * across;
        if (distance < nearest)
            nearest = distance, *id = id_of_brick(layout, brick);
    }
    return true;
}

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t most(int64_t a, int64_t b) {
    return a > b ? a : b;
}

bool gd_finish_layout(gd_layout *layout) {
    const gw_rect region = layout->region;
    if (region.width > GW_MAX_SIDE || region.height > GW_MAX_SIDE)
        return GD_FAIL("A region of %dx%d is too large: the longest side is %d.", region.width,
                       region.height, GW_MAX_SIDE);
    if (llabs(region.x) > LARGEST_ID || llabs(region.y) > LARGEST_ID)
        return GD_FAIL("The region must start within %d of zero.", LARGEST_ID);
    layout->skewed = gd_is_hex(layout)
                         ? layout->order >= GD_STAIRS_RIGHT
                         : layout->shape == GD_ISOMETRIC && layout->order < GD_DIAMOND_RIGHT;
    layout->origin = (gw_point){0};
    layout->width = layout->height = 0;
    if (!region.width || !region.height)
        return true;
    // Each coordinate of a cell only rises or only falls along a row or a column of ids, so the
    // corners give the bounds.
    int64_t left = INT32_MAX, top = INT32_MAX, right = INT32_MIN, bottom = INT32_MIN;
    for (int corner = 0; corner < 4; corner++) {
        const gw_point cell =
            gd_cell_of(layout, (gw_point){region.x + (corner & 1) * (region.width - 1),
                                          region.y + (corner >> 1) * (region.height - 1)});
        left = least(left, cell.x), right = most(right, cell.x);
        top = least(top, cell.y), bottom = most(bottom, cell.y);
    }
    layout->origin = (gw_point){(int32_t)left, (int32_t)top};
    layout->width = (int32_t)(right - left + 1);
    layout->height = (int32_t)(bottom - top + 1);
    if (layout->width > GW_MAX_SIDE || layout->height > GW_MAX_SIDE)
        return GD_FAIL("In this tile layout the region spans %dx%d cells: the longest side is %d.",
                       layout->width, layout->height, GW_MAX_SIDE);
    return true;
}

bool gd_same_cells(const gd_layout *a, const gd_layout *b) {
    return memcmp(&a->region, &b->region, sizeof a->region) == 0 && a->shape == b->shape &&
           a->order == b->order && a->vertical == b->vertical;
}

// ---- Ids from and for scripts

bool gd_rect_has(gw_rect rect, gw_point id) {
    return id.x >= rect.x && id.y >= rect.y && (int64_t)id.x - rect.x < rect.width &&
           (int64_t)id.y - rect.y < rect.height;
}

gw_rect gd_rect_overlap(gw_rect a, gw_rect b) {
    const int64_t x = most(a.x, b.x), y = most(a.y, b.y);
    const int64_t width = least((int64_t)a.x + a.width, (int64_t)b.x + b.width) - x,
                  height = least((int64_t)a.y + a.height, (int64_t)b.y + b.height) - y;
    return width > 0 && height > 0
               ? (gw_rect){(int32_t)x, (int32_t)y, (int32_t)width, (int32_t)height}
               : (gw_rect){0};
}

bool gd_find_cell(const gd_layout *layout, gw_point id, gw_point *cell) {
    const gw_rect region = layout->region;
    if (!gd_rect_has(region, id))
        return GD_FAIL("Point (%d, %d) out of bounds [P: (%d, %d), S: (%d, %d)].", id.x, id.y,
                       region.x, region.y, region.width, region.height);
    *cell = gd_cell_of(layout, id);
    return true;
}

gw_point *gd_find_cells(const gd_layout *layout, const gd_variant *ids, const char *name,
                        size_t *count) {
    *count = gd_size(ids);
    gw_point *cells = gd_allocate(*count, sizeof *cells);
    for (size_t i = 0; cells && i < *count; i++) {
        gw_point id;
        if (!gd_unwrap(gd_element(ids, i), GD_TYPE(VECTOR2I), &id))
            GD_ERROR("%s[%lld] is not a Vector2i.", name, (long long)i);
        else if (gd_find_cell(layout, id, &cells[i]))
            continue;
        free(cells);
        cells = NULL;
    }
    return cells;
}

gd_variant gd_id_array(const gd_layout *layout, const gw_point *cells, size_t count) {
    gd_variant array;
    gd_variant *ids = gd_make_array(GD_TYPE(VECTOR2I), count, &array);
    for (size_t i = 0; ids && i < count; i++) {
        gw_point id = gd_id_of(layout, cells[i]);
        godot.wrap[GD_TYPE(VECTOR2I)](&ids[i], &id);
    }
    return array;
}

// Squares have a loop of their own, which the compiler does with vectors.
gd_vector *gd_list_positions(const gd_layout *layout, const gw_point *cells, size_t count,
                             gd_variant *array) {
    gd_vector *positions = gd_make_array(GD_TYPE(PACKED_VECTOR2_ARRAY), count, array);
    const gd_layout own = *layout;
    if (positions && own.shape == GD_SQUARE)
        for (size_t i = 0; i < count; i++)
            positions[i] = place(&own, (gd_vector){(float)(cells[i].x + own.origin.x),
                                                   (float)(cells[i].y + own.origin.y)});
    else if (positions)
        for (size_t i = 0; i < count; i++)
            positions[i] = gd_position_of(layout, gd_id_of(layout, cells[i]));
    return positions;
}

gd_variant gd_position_array(const gd_layout *layout, const gw_point *cells, size_t count) {
    gd_variant array;
    gd_list_positions(layout, cells, count, &array);
    return array;
}
