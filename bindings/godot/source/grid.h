// GridwaveGrid2D's state, and the part of it that mirrors AStarGrid2D's properties and points.
#ifndef GD_GRID_H
#define GD_GRID_H

#include "classes.h"
#include "points.h"

// AStarGrid2D's enumerations.
enum { GD_EUCLIDEAN, GD_MANHATTAN, GD_OCTILE, GD_CHEBYSHEV, GD_HEURISTICS };
enum { GD_ALWAYS, GD_NEVER, GD_ONE_WALKABLE, GD_NO_OBSTACLES, GD_DIAGONAL_MODES };
enum { GD_CELL_SQUARE, GD_ISOMETRIC_RIGHT, GD_ISOMETRIC_DOWN, GD_CELL_SHAPES };

// The custom data layers that tiles are read from.
enum { GD_SOLID_DATA, GD_WEIGHT_DATA, GD_TERRAIN_DATA, GD_DATA_LAYERS };

typedef struct gd_grid {
    gd_instance instance;
    gd_value region, offset, cell_size, cell_shape, tile_set; // These need an update.
    gd_value jumping_enabled, diagonal_mode, compute_heuristic, estimate_heuristic, wrap_mode;
    gd_value reproducible, solid_start_allowed;
    bool dirty;
    atomic_bool warned_of_options;
    gd_points *points; // Null while the region is empty.
    gd_variant tile_layer, data_names[GD_DATA_LAYERS];
} gd_grid;

extern const gd_method gd_point_methods[];
extern const gd_property gd_grid_properties[];
extern const gd_constant gd_grid_constants[];

void gd_begin_grid(void *grid);
void gd_end_grid(void *grid);

// Points for a region, laid out as the grid's properties or else a TileSet say. Null after an
// error.
gd_points *gd_lay_out(const gd_grid *grid, gw_rect region, const gd_variant *tile_set);

// Makes these the grid's points, which leaves it up to date.
void gd_adopt_points(gd_grid *grid, gd_points *points);

// False, after an error, unless the grid is up to date and has points.
bool gd_grid_is_ready(const gd_grid *grid);

// The same, and then gd_find_cell().
bool gd_grid_cell(const gd_grid *grid, gw_point id, gw_point *cell);

gw_moves gd_grid_moves(const gd_grid *grid);

// A script may define the two virtual methods of AStarGrid2D, whose names godot.h has. If a call
// gives no number, which Godot reports, it counts as 0.
bool gd_script_defines(const gd_grid *grid, const gd_text *method);
float gd_ask_script(const gd_grid *grid, const gd_text *method, gw_point from_id, gw_point to_id);

// False, after an error, inside such a call: a query is then using the grid's points.
bool gd_grid_is_idle(const gd_grid *grid);

// The distance across an offset, by one of AStarGrid2D's heuristics.
float gd_heuristic_distance(int64_t heuristic, int32_t dx, int32_t dy);

bool gd_check_terrain(int64_t terrain);

#endif
