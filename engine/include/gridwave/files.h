// Map files, generated maps and query lists. Include gridwave/gridwave.h, which includes this.
#ifndef GRIDWAVE_FILES_H
#define GRIDWAVE_FILES_H

#ifdef __cplusplus
extern "C" {
#endif

// ---- Grids: a map's weights in plain memory, as read from a file or generated

typedef struct gw_legend_entry {
    uint32_t rgb;    // 0xRRGGBB.
    uint32_t weight; // 0 is a wall.
} gw_legend_entry;

typedef enum gw_image_mode {
    GW_IMAGE_DEFAULT = 0,   // The stored weights of a PNG that we saved; else a threshold of 128.
    GW_IMAGE_THRESHOLD = 1, // A grey under `threshold` is a wall, and the rest weigh 1.
    GW_IMAGE_WEIGHTS = 2,   // Black is a wall; grey g weighs 1 + round((255-g)(max_weight-1)/254).
    GW_IMAGE_LEGEND = 3     // Each pixel takes the weight of the nearest colour in `legend`.
} gw_image_mode;

typedef enum gw_load_flags {
    GW_LOAD_INVERT = 1 << 0, // Swap light and dark. Not with a legend.
    GW_LOAD_CROP = 1 << 1    // Trim the open margin round the outermost walls.
} gw_load_flags;

typedef struct gw_load_options {
    size_t size;
    gw_image_mode mode;
    int32_t threshold; // 0 to 255.
    const gw_legend_entry *legend;
    size_t legend_count; // 1 to 256.
    int32_t max_weight;  // 1 to 255.
    uint32_t flags;      // gw_load_flags, joined with |.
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
} gw_grid;

// In these calls `engine` only lends its allocator, and may be null.

// Reads an image or a Moving AI map, told apart by content, or generates the map that a source
// such as "maze:512" or "terrain:2048:7" (KIND:SIZE[:SEED]) names.
GW_API gw_status gw_grid_load(gw_engine *engine, const char *source, const gw_load_options *options,
                              gw_grid **grid);

// The same for a file's bytes in memory.
GW_API gw_status gw_grid_decode(gw_engine *engine, const void *bytes, size_t byte_count,
                                const gw_load_options *options, gw_grid **grid);
GW_API void gw_grid_free(gw_grid *grid);

// The kinds of generated map in order; then null.
GW_API const char *gw_generator_name(size_t index);

// Writes a ".png" that reopens with its exact weights, or a Moving AI ".map", which cannot hold
// weights above 1. The file is written whole or not at all.
GW_API gw_status gw_save_weights(gw_engine *engine, const char *file, int32_t width, int32_t height,
                                 const uint8_t *weights);

// gw_grid_load(), then gw_map_create().
GW_API gw_status gw_map_load(gw_engine *engine, const char *source, const gw_load_options *options,
                             gw_map **map);

// gw_map_read(), then gw_save_weights().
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
