// Loads a grid from a name or from bytes, choosing the reader by the content and not by the
// extension.
#include "border.h"
#include "decode.h"
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "generate.h"
#include "movingai.h"
#include "png_extras.h"
#include "pnm.h"
#include "robot_map.h"
#include "shades.h"
#include "text_grid.h"

enum { MOST_LEGEND_ENTRIES = 256 };

static gw_status check_legend(const gw_load_options *options) {
    if (!options->legend || !options->legend_count || options->legend_count > MOST_LEGEND_ENTRIES)
        return gwi_fail(GW_BAD_ARGUMENT, "a legend must list 1 to %d colours", MOST_LEGEND_ENTRIES);
    for (size_t i = 0; i < options->legend_count; i++) {
        const gw_legend_entry entry = options->legend[i];
        if (entry.rgb > 0xFFFFFF || (entry.weight > UINT8_MAX && entry.weight != UINT32_MAX))
            return gwi_fail(GW_BAD_ARGUMENT,
                            "the legend has #%06x=%u: colours end at #ffffff, and weights at 255",
                            entry.rgb, entry.weight);
        for (size_t j = 0; j < i; j++)
            if (options->legend[j].rgb == entry.rgb && options->legend[j].weight != entry.weight)
                return gwi_fail(GW_BAD_ARGUMENT, "the legend gives #%06x two weights", entry.rgb);
    }
    return GW_OK;
}

static gw_status check_range(const char *name, int32_t value, int32_t least) {
    if (value < least || value > UINT8_MAX)
        return gwi_fail(GW_BAD_ARGUMENT, "the %s must be from %d to 255, not %d", name, least,
                        value);
    return GW_OK;
}

static gw_status read_options(gw_load_options *options, const gw_load_options *given) {
    GWI_TRY(gwi_read_options(options, sizeof *options, given, "gw_load_options"));
    if (options->flags & ~(uint32_t)(GW_LOAD_INVERT | GW_LOAD_CROP | GW_LOAD_FREE_ZERO |
                                     GW_LOAD_HEIGHTS | GW_LOAD_NO_LABELS))
        return gwi_fail(GW_BAD_ARGUMENT, "unknown load flags 0x%x", options->flags);
    GWI_TRY(gwi_check_symbols(options));
    if (options->flags & GW_LOAD_INVERT &&
        (options->mode == GW_IMAGE_LEGEND || options->symbol_count))
        return gwi_fail(GW_BAD_ARGUMENT,
                        "a legend cannot be inverted: it gives each weight itself");
    switch (options->mode) {
    case GW_IMAGE_DEFAULT:
        if (options->threshold || options->max_weight || options->legend_count)
            return gwi_fail(GW_BAD_ARGUMENT, "a threshold, max_weight or legend needs its mode");
        return GW_OK;
    case GW_IMAGE_THRESHOLD:
        return check_range("threshold", options->threshold, 0);
    case GW_IMAGE_WEIGHTS:
        return check_range("heaviest weight", options->max_weight, 1);
    case GW_IMAGE_LEGEND:
        return check_legend(options);
    case GW_IMAGE_OCCUPANCY:
        return options->grey_weights
                   ? GW_OK
                   : gwi_fail(GW_BAD_ARGUMENT, "GW_IMAGE_OCCUPANCY needs grey_weights");
    }
    return gwi_fail(GW_BAD_ARGUMENT, "unknown image mode %d", (int)options->mode);
}

// A program cannot tell the tile 100 from the colour 100, so it may give one legend in both forms.
static void note_idle_options(gwi_grid *grid, const gw_load_options *options, bool reads_symbols,
                              bool inverts) {
    if (options->mode != GW_IMAGE_DEFAULT && !(options->mode == GW_IMAGE_LEGEND && reads_symbols))
        gwi_grid_warn(grid, "this map is not an image, so GW_IMAGE_THRESHOLD, GW_IMAGE_WEIGHTS and "
                            "the colours of GW_IMAGE_LEGEND change nothing");
    else if (options->flags & GW_LOAD_INVERT && !inverts)
        gwi_grid_warn(
            grid, "this map is not an image or a plain grid, so GW_LOAD_INVERT can change nothing");
    else if (options->symbol_count && !reads_symbols)
        gwi_grid_warn(grid, GWI_SYMBOLS_OPTION " changes nothing in this map");
}

static gw_status read_image(gwi_grid *grid, gwi_source *source, const gwi_format *format,
                            const gw_load_options *options, gwi_image *image) {
    if (options->symbol_count && options->mode != GW_IMAGE_LEGEND)
        return gwi_fail(
            GW_BAD_ARGUMENT,
            "this is an image, whose legend must list only colours with whole weights up "
            "to 255, such as #09785d=2");
    gwi_png_chunks extras = {0};
    const bool keeps_depth = options->mode == GW_IMAGE_WEIGHTS || options->mode == GW_IMAGE_LEGEND;
    GWI_TRY(gwi_source_status(source,
                              format ? gwi_read_image(source, format, keeps_depth, image, &extras)
                                     : gwi_read_pnm(source, keeps_depth, image)));
    GWI_TRY(gwi_grid_allocate(grid, image->width, image->height));
    const bool as_saved = options->mode == GW_IMAGE_DEFAULT && !(options->flags & GW_LOAD_INVERT);
    GWI_TRY(gwi_read_png_extras(grid, &extras, as_saved, &image->stored_weight));
    gwi_source_close(source); // The file's bytes need not be held while the weights are made.
    return grid->real_weights ? GW_OK : gwi_grid_from_image(grid, image, options);
}

static gw_status read_text(gwi_grid *grid, gwi_source *source, const gw_load_options *options) {
    bool is_movingai = false;
    if (!gwi_source_has(source, 0, "P7\n", 3)) // A PAM's header has a width and a height too.
        GWI_TRY(gwi_is_movingai(source, &is_movingai));
    if (!is_movingai)
        GWI_TRY(gwi_refuse_format((gwi_bytes){source->bytes, source->size}));
    if (grid->view.image_file)
        return gwi_fail(GW_BAD_FILE, "not a PNG, BMP, TGA, GIF, JPEG or PNM image");
    gwi_symbols *symbols = NULL;
    gw_status status = gwi_symbols_create(grid, options, is_movingai, &symbols);
    if (status == GW_OK) {
        note_idle_options(grid, options,
                          is_movingai ? symbols->lists_characters : symbols->count > 0,
                          !is_movingai);
        status = is_movingai ? gwi_read_movingai(grid, source, symbols)
                             : gwi_read_text_grid(grid, source, symbols);
    }
    gwi_free(symbols);
    return status;
}

static gw_status read_content(gwi_grid *grid, gwi_source *source, const gw_load_options *options) {
    const gwi_format *format = gwi_find_format((gwi_bytes){source->bytes, source->size});
    gwi_image image = {0};
    const gw_status status = format || gwi_is_pnm(source)
                                 ? read_image(grid, source, format, options, &image)
                                 : read_text(grid, source, options);
    gwi_free(image.block);
    gwi_free(image.sample_block);
    grid->view.frame.height = grid->view.height;
    return status == GW_OK ? gwi_grid_settle_weights(grid) : status;
}

// The source is left open on the map's image.
static gw_status read_robot_map(gwi_grid *grid, gwi_source *source, const char *name,
                                const gw_load_options *given) {
    if (given->mode != GW_IMAGE_DEFAULT || given->symbol_count ||
        given->flags & (GW_LOAD_INVERT | GW_LOAD_CROP))
        return gwi_fail(
            GW_BAD_ARGUMENT,
            "a robot map says how its image is read, so it takes no GW_IMAGE_THRESHOLD, "
            "GW_IMAGE_WEIGHTS, GW_IMAGE_LEGEND, GW_LOAD_INVERT or GW_LOAD_CROP");
    gwi_robot_map robot;
    GWI_TRY(gwi_read_robot_map(grid, source, name, &robot));
    gwi_source_close(source);
    const gw_load_options options = {.mode = GW_IMAGE_OCCUPANCY,
                                     .grey_weights = robot.grey_weights};
    gw_status status = gwi_source_open(source, grid->allocator, grid->view.image_file);
    if (status == GW_OK)
        status = read_content(grid, source, &options);
    if (status != GW_OK)
        return gwi_fail(status, "its image: %s: %s", grid->view.image_file, gw_error_message());
    if (robot.opens_unknown && gwi_grey_share(grid, GWI_UNKNOWN_GREY) > 0)
        gwi_grid_warn(grid,
                      "free_thresh opens the grey of unknown space (%d), as it does in ROS, so "
                      "paths may cross that space: "
                      "free_thresh: 0.196 keeps it closed",
                      GWI_UNKNOWN_GREY);
    return GW_OK;
}

// A file wins over a generated map of the same name.
static gw_status read_named(gwi_grid *grid, const char *name, const gw_load_options *options) {
    gwi_source source;
    gw_status status = gwi_source_open(&source, grid->allocator, name);
    if (status == GW_OK) {
        status = gwi_names_robot_map(name) ? read_robot_map(grid, &source, name, options)
                                           : read_content(grid, &source, options);
    } else if (status == GW_BAD_FILE && !source.stream && gwi_names_generator(name)) {
        note_idle_options(grid, options, false, false);
        status = gwi_generate(grid, name);
    }
    gwi_source_close(&source);
    return status == GW_OK ? GW_OK : gwi_fail(status, "%s: %s", name, gw_error_message());
}

// Reads the named source, or else the bytes.
static gw_status load(gw_engine *engine, const char *name, gwi_bytes bytes,
                      const gw_load_options *given, gw_grid **result) {
    gw_load_options options;
    GWI_TRY(read_options(&options, given));
    gwi_grid *grid = gwi_grid_create(gwi_engine_allocator(engine));
    if (!grid)
        return GW_OUT_OF_MEMORY;
    gwi_source memory = gwi_source_of_memory(grid->allocator, bytes.at, bytes.size);
    gw_status status =
        name ? read_named(grid, name, &options) : read_content(grid, &memory, &options);
    if (status == GW_OK && options.flags & GW_LOAD_HEIGHTS &&
        (!grid->heights || options.flags & GW_LOAD_INVERT))
        status =
            gwi_fail(GW_BAD_ARGUMENT,
                     "GW_LOAD_HEIGHTS needs a CSV or ESRI grid of numbers, without GW_LOAD_INVERT");
    if (status == GW_OK && options.flags & GW_LOAD_CROP)
        status = gwi_crop(grid);
    if (status == GW_OK)
        status = gwi_find_openings(grid);
    if (status == GW_OK)
        *result = &grid->view;
    else
        gw_grid_free(&grid->view);
    return status;
}

gw_status gw_grid_load(gw_engine *engine, const char *source, const gw_load_options *options,
                       gw_grid **grid) {
    GWI_REQUIRE(grid);
    *grid = NULL;
    GWI_REQUIRE(source);
    if (!*source)
        return gwi_fail(GW_BAD_FILE, "the map's name is empty");
    return load(engine, source, (gwi_bytes){0}, options, grid);
}

gw_status gw_grid_decode(gw_engine *engine, const void *bytes, size_t byte_count,
                         const gw_load_options *options, gw_grid **grid) {
    GWI_REQUIRE(grid);
    *grid = NULL;
    if (!byte_count)
        return gwi_fail(GW_BAD_FILE, "the file is empty");
    GWI_REQUIRE(bytes);
    return load(engine, NULL, (gwi_bytes){bytes, byte_count}, options, grid);
}
