// A grid while it is being made by a reader or a generator.
#ifndef GWI_MAPS_GRID_H
#define GWI_MAPS_GRID_H

#include "engine/core/geometry.h"
#include "engine/rules/moves.h"
#include "source.h"

enum {
    // An image with more blobs than this of one colour is taken to have no dots of that colour.
    GWI_MOST_DOTS = 16,
    GWI_MOST_COLOURS = 16,
    GWI_MOST_WARNINGS = 8,
    GWI_WARNING_SIZE = 256
};

// The greys that ROS's map saver writes, besides black for occupied space.
enum { GWI_UNKNOWN_GREY = 205, GWI_FREE_GREY = 254 };

typedef struct gwi_grid {
    // This is the first member, so that a pointer to the public gw_grid is also a pointer to this
    // struct. It holds the sizes and counts.
    gw_grid view;
    gwi_allocator *allocator;
    uint8_t *weights;
    float *real_weights; // Null while bytes can hold every weight.
    float *step_costs, *heights;
    gw_edge *edges;
    gw_point starts[GWI_MOST_DOTS], goals[GWI_MOST_DOTS];
    gw_colour_share colours[GWI_MOST_COLOURS];
    const char *warnings[GWI_MOST_WARNINGS];
    char warning_text[GWI_MOST_WARNINGS][GWI_WARNING_SIZE];
} gwi_grid;

// Null if out of memory.
gwi_grid *gwi_grid_create(gwi_allocator *allocator);

// Whether a map may have these sides. They are doubles, since a file may claim any number.
gw_status gwi_check_sides(double width, double height);

// Checks the sides, and gives the grid unwritten weights.
gw_status gwi_grid_allocate(gwi_grid *grid, double width, double height);

// Gives unwritten real weights to a grid that has its size.
gw_status gwi_grid_allocate_real(gwi_grid *grid);

// The same for step costs.
gw_status gwi_grid_allocate_steps(gwi_grid *grid);

// Adds a row under the others, to a grid that has its width. Walls are 0.
gw_status gwi_grid_add_row(gwi_grid *grid, const float *weights);

// Checks the range of any real weights, and sets the bytes from them.
gw_status gwi_grid_settle_weights(gwi_grid *grid);

// Adds a warning, unless the grid has as many as it can hold. One that suggests an option names its
// constant, such as GW_LOAD_CROP, so that a program can put its own word for the option in its
// place.
void gwi_grid_warn(gwi_grid *grid, const char *format, ...) GWI_PRINTF(2, 3);

size_t gwi_count_walls(const gwi_grid *grid, gw_rect rect);

// The share of an image that has exactly this grey, or 0 if that is not among its main colours.
double gwi_grey_share(const gwi_grid *grid, uint32_t grey);

static inline size_t gwi_grid_cells(const gwi_grid *grid) {
    return (size_t)grid->view.width * (size_t)grid->view.height;
}

static inline size_t gwi_grid_index(const gwi_grid *grid, gw_point cell) {
    GWI_ASSERT(cell.x >= 0 && cell.x < grid->view.width && cell.y >= 0 &&
               cell.y < grid->view.height);
    return (size_t)cell.y * (size_t)grid->view.width + (size_t)cell.x;
}

static inline gw_rect gwi_grid_rect(const gwi_grid *grid) {
    return (gw_rect){0, 0, grid->view.width, grid->view.height};
}

#endif
