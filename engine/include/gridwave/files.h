// Reading, generating and saving maps, and reading lists of queries. gridwave.h includes this
// header, and its opening rules hold here too.
#ifndef GRIDWAVE_FILES_H
#define GRIDWAVE_FILES_H

#ifndef GRIDWAVE_GRIDWAVE_H
#error "Include <gridwave/gridwave.h>, which includes this header."
#endif

#ifdef __cplusplus
extern "C" {
#endif

// ---- Grids: a map's weights in plain memory, as read from a file or generated

typedef struct gw_legend_entry {
    uint32_t rgb;    // 0xRRGGBB.
    uint32_t weight; // Up to 255. 0 and UINT32_MAX are walls.
} gw_legend_entry;

typedef enum gw_image_mode {
    GW_IMAGE_DEFAULT = 0,   // The stored weights of a PNG that we saved; else a threshold of 128.
    GW_IMAGE_THRESHOLD = 1, // A grey under `threshold` is a wall, and the rest weigh 1.
    GW_IMAGE_WEIGHTS = 2,   // Black is a wall; grey g weighs 1 + round((255-g)(max_weight-1)/254).
    GW_IMAGE_LEGEND = 3,    // Each pixel takes the weight of the nearest colour in `legend`.
    // As robots read their maps: the mean of a pixel's channels picks one of `grey_weights`, and a
    // pixel that is not opaque is a wall.
    GW_IMAGE_OCCUPANCY = 4
} gw_image_mode;

// What a cell of a text map weighs.
typedef struct gw_symbol {
    // A character in UTF-8, or what a cell of a CSV grid holds: a number, a word or nothing. It may
    // also be a range of numbers, such as "1-99", or "*" for all that is not listed.
    const char *text;
    float weight; // 0 and infinity are walls.
} gw_symbol;

typedef enum gw_load_flags {
    GW_LOAD_INVERT = 1 << 0, // Swap light and dark, or a grid's walls and floor. Not with a legend.
    GW_LOAD_CROP = 1 << 1,   // Trim the open margin round the outermost walls.
    // A weight of 0, in a grid or a legend, becomes GW_FREE. Other ways to write a wall stay walls.
    GW_LOAD_FREE_ZERO = 1 << 2,
    // A grid's numbers are heights, for gw_ground_steps(). Its cells weigh 1, or are walls if they
    // have none.
    GW_LOAD_HEIGHTS = 1 << 3,
    // A grid's first row or column holds cells, even if it counts 0, 1, 2 as labels do.
    GW_LOAD_NO_LABELS = 1 << 4
} gw_load_flags;

typedef struct gw_load_options {
    size_t size;
    gw_image_mode mode;
    int32_t threshold; // 0 to 255.
    const gw_legend_entry *legend;
    size_t legend_count; // 1 to 256.
    int32_t max_weight;  // 1 to 255.
    uint32_t flags;      // gw_load_flags, joined with |.

    const gw_symbol *symbols;    // A legend for text maps, whatever the mode.
    size_t symbol_count;         // At most 4096.
    const uint8_t *grey_weights; // 256 of them, for GW_IMAGE_OCCUPANCY.
} gw_load_options;

static inline gw_load_options gw_default_load_options(void) {
    gw_load_options options;
    memset(&options, 0, sizeof options);
    options.size = sizeof options;
    return options;
}

typedef struct gw_colour_share {
    uint32_t rgb;
    float share; // Of all pixels, from 0 to 1.
} gw_colour_share;

// Where the cells of a robot map or an ESRI grid lie in the world, whose y runs up the map.
typedef struct gw_frame {
    double resolution; // Metres across a cell. 0 if the map has no frame.
    double x, y;       // The bottom left corner of the bottom left cell, in metres.
    double yaw;        // Of the map's rows, anticlockwise from the x axis, in radians.
    int32_t height;    // Of the map, in cells.
} gw_frame;

typedef struct gw_grid {
    int32_t width, height;
    const uint8_t *weights; // Row by row.
    // The centres of a thresholded image's green and red dots, or a generated map's corners.
    const gw_point *starts, *goals;
    size_t start_count, goal_count;
    const gw_point *openings; // The middle of each gap in a walled border: a maze's ways in.
    size_t opening_count;
    const gw_colour_share *colours; // An image's main colours, the commonest first.
    size_t colour_count;
    const char *const *warnings; // Signs that the file was not read as its author meant.
    size_t warning_count;
    gw_point origin; // With GW_LOAD_CROP, where cell (0, 0) lies in the file's picture.

    // Null, unless the file has weights that bytes cannot hold. Walls are 0. `weights` then holds
    // these scaled so that the heaviest is 255, and no open cell is under 1.
    const float *real_weights;
    const gw_edge *edges; // In the order of gw_map_read_edges().
    size_t edge_count;

    gw_frame frame;
    const char *image_file;  // The picture that a robot map names. Null for any other map.
    const float *step_costs; // Null, or those of a saved PNG, as gw_map_edit_steps() takes them.
    const float *heights;    // With GW_LOAD_HEIGHTS, row by row. A wall's is NaN.
} gw_grid;

// In these calls `engine` only lends its allocator, and may be null.

// Reads an image, a Moving AI map, or a grid of numbers or characters, told apart by content; or a
// robot map, whose name ends in ".yaml" or ".yml". Or it generates the map that a source such as
// "maze:512" or "terrain:2048:7" (KIND:SIZE[:SEED]) names.
GW_API gw_status gw_grid_load(gw_engine *engine, const char *source, const gw_load_options *options,
                              gw_grid **grid);

// The same for a file's bytes in memory. A robot map is two files, so it needs gw_grid_load().
GW_API gw_status gw_grid_decode(gw_engine *engine, const void *bytes, size_t byte_count,
                                const gw_load_options *options, gw_grid **grid);
GW_API void gw_grid_free(gw_grid *grid);

// Convert `count` points, each an x and a y in `metres`. A point gives the cell that holds it,
// which may be outside the map, and a cell gives its centre.
GW_API gw_status gw_frame_to_cells(const gw_frame *frame, const double *metres, size_t count,
                                   gw_point *cells);
GW_API gw_status gw_frame_to_metres(const gw_frame *frame, const gw_point *cells, size_t count,
                                    double *metres);

// The kinds of generated map in order; then null.
GW_API const char *gw_generator_name(size_t index);

// Writes a ".png" or a ".csv" that reopens with its exact weights, or a Moving AI ".map", which
// cannot hold weights above 1. The file is written whole or not at all.
GW_API gw_status gw_save_weights(gw_engine *engine, const char *file, int32_t width, int32_t height,
                                 const uint8_t *weights);

// Makes a map with a grid's weights, real or not, its edges and its step costs. It needs an engine.
GW_API gw_status gw_map_from_grid(gw_engine *engine, const gw_grid *grid, gw_map **map);

// gw_grid_load(), then gw_map_from_grid().
GW_API gw_status gw_map_load(gw_engine *engine, const char *source, const gw_load_options *options,
                             gw_map **map);

// Saves a map as gw_save_weights() does. A ".png" also keeps real weights, edges and step costs,
// and a ".csv" real weights. A format that would lose anything is GW_UNSUPPORTED.
GW_API gw_status gw_map_save(gw_map *map, const char *file);

// ---- Scenarios: Moving AI .scen files, and lists of four integers a line

typedef struct gw_scenario gw_scenario;

// Opens a file, or standard input for "-", for a map of the given size.
GW_API gw_status gw_scenario_open(gw_engine *engine, const char *file, int32_t width,
                                  int32_t height, gw_scenario **scenario);

// Reads up to `capacity` queries; *count is 0 at the end. `costs` gets each listed cost: infinite
// for "unreachable", NaN for none listed. `lines` gets each line's number. Both may be null.
// The queries before a bad line are given first; every later call fails. A point outside the map
// is given as it stands.
GW_API gw_status gw_scenario_read(gw_scenario *scenario, gw_pair *pairs, double *costs,
                                  uint64_t *lines, size_t capacity, size_t *count);

// The share of the file that has been read, from 0 to 1; negative if its length is unknown.
GW_API double gw_scenario_progress(const gw_scenario *scenario);
GW_API void gw_scenario_free(gw_scenario *scenario);

#ifdef __cplusplus
}
#endif

#endif
