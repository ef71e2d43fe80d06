// Where a grid's points lie: their ids in Godot, their cells in the library's map, and their
// positions on the screen.
#ifndef GD_LAYOUT_H
#define GD_LAYOUT_H

#include "godot.h"

// These two have the values of TileSet's TileShape and TileLayout.
typedef enum gd_shape { GD_SQUARE, GD_ISOMETRIC, GD_HALF_OFFSET, GD_HEXAGON } gd_shape;
typedef enum gd_order {
    GD_STACKED,
    GD_STACKED_OFFSET,
    GD_STAIRS_RIGHT,
    GD_STAIRS_DOWN,
    GD_DIAMOND_RIGHT,
    GD_DIAMOND_DOWN
} gd_order;

enum { GD_DIRECTIONS = 8 }; // They run clockwise from north, as in the library.

extern const gw_point gd_offsets[GD_DIRECTIONS];

typedef struct gd_layout {
    gw_rect region;
    gd_vector offset, cell_size;
    gd_shape shape;
    gd_order order;
    bool vertical; // Columns are shifted, and not rows.
    bool centred;  // A point lies at the centre of its cell, and not at the top left.

    // These are worked out by gd_finish_layout().
    // Whether ids must be turned or sheared to make the library's neighbours the right ones. The
    // region is then no rectangle in the map, and the rest of the map is wall.
    bool skewed;
    gw_point origin;
    int32_t width, height; // Of the map.
} gd_layout;

// False, after an error, if the map would be too large.
bool gd_finish_layout(gd_layout *layout);

// Whether each id has the same cell in both, wherever that is drawn.
bool gd_same_cells(const gd_layout *a, const gd_layout *b);

static inline size_t gd_cell_count(const gd_layout *layout) {
    return (size_t)layout->width * (size_t)layout->height;
}

static inline size_t gd_cell_index(const gd_layout *layout, gw_point cell) {
    return (size_t)cell.y * (size_t)layout->width + (size_t)cell.x;
}

// The cell at an offset that is less than the map's size. False if it is off the map.
static inline bool gd_find_neighbour(const gd_layout *layout, gw_wrap wrap, gw_point from,
                                     gw_point offset, gw_point *to) {
    *to = (gw_point){from.x + offset.x, from.y + offset.y};
    to->x = wrap & GW_WRAP_X ? (to->x + layout->width) % layout->width : to->x;
    to->y = wrap & GW_WRAP_Y ? (to->y + layout->height) % layout->height : to->y;
    return to->x >= 0 && to->y >= 0 && to->x < layout->width && to->y < layout->height;
}

bool gd_is_hex(const gd_layout *layout);
gw_moves gd_hex_moves(const gd_layout *layout);

bool gd_rect_has(gw_rect rect, gw_point id);
gw_rect gd_rect_overlap(gw_rect a, gw_rect b);

gw_point gd_cell_of(const gd_layout *layout, gw_point id);
gw_point gd_id_of(const gd_layout *layout, gw_point cell);
gd_vector gd_position_of(const gd_layout *layout, gw_point id);

// Unless cells are hexes, the position of (x, y) in the map is origin + x * across + y * down.
typedef struct gd_axes {
    double origin[2], across[2], down[2];
} gd_axes;

gd_axes gd_axes_of(const gd_layout *layout);

// The id of the hex that holds a position. False if that is far beyond any region.
bool gd_hex_at(const gd_layout *layout, gd_vector position, gw_point *id);

// The cell of an id from a script. False, after an error, if it is outside the region.
bool gd_find_cell(const gd_layout *layout, gw_point id, gw_point *cell);

// The cells of an Array of ids, for free(). Null after an error.
gw_point *gd_find_cells(const gd_layout *layout, const gd_variant *ids, const char *name,
                        size_t *count);

gd_variant gd_id_array(const gd_layout *layout, const gw_point *cells, size_t count);
gd_variant gd_position_array(const gd_layout *layout, const gw_point *cells, size_t count);

// The same, and it returns the array's first element, or null if there is none.
gd_vector *gd_list_positions(const gd_layout *layout, const gw_point *cells, size_t count,
                             gd_variant *array);

#endif
