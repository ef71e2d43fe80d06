// Saving a map as a grey PNG, a CSV grid or a Moving AI map.
#include "save.h"

#include "codec.h"
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/platform/files.h"
#include "movingai.h"
#include "png_extras.h"
#include "text_grid.h"

enum { PNG_HEADER_END = 33 }; // The signature and the header chunk, which must come first.

typedef struct output {
    const gw_grid *grid;
    gwi_bytes png, extras;
} output;

static bool write_png(FILE *stream, void *context) {
    const output *out = context;
    (void)fwrite(out->png.at, 1, PNG_HEADER_END, stream);
    (void)fwrite(out->extras.at, 1, out->extras.size, stream);
    (void)fwrite(out->png.at + PNG_HEADER_END, 1, out->png.size - PNG_HEADER_END, stream);
    return true;
}

static bool write_csv(FILE *stream, void *context) {
    const output *out = context;
    gwi_write_csv(stream, out->grid);
    return true;
}

static bool write_map(FILE *stream, void *context) {
    const output *out = context;
    gwi_write_movingai(stream, out->grid->width, out->grid->height, out->grid->weights);
    return true;
}

static gw_status replace(const char *file, bool (*write)(FILE *, void *), output *out) {
    const int error = gwi_replace_file(file, write, out);
    return error ? gwi_fail(GW_BAD_FILE, "%s", strerror(error)) : GW_OK;
}

// Weights up to 128 are spread over the light greys alone. They stand out from the walls, and stay
// open if an editor drops our chunk.
static gw_status save_png(gwi_allocator *allocator, const char *file, output *out, int heaviest) {
    const gw_grid *grid = out->grid;
    const int max_weight = GWI_MIN(2 * GWI_MAX(heaviest, 1) - 1, UINT8_MAX);
    const int steps = GWI_MAX(max_weight - 1, 1);
    uint8_t greys[UINT8_MAX + 1] = {0};
    for (int weight = 1; weight <= heaviest; weight++)
        greys[weight] = (uint8_t)(255 - ((weight - 1) * 254 + steps / 2) / steps);

    gwi_image image = {.width = grid->width, .height = grid->height, .channels = 1};
    image.pixels = gwi_alloc(allocator, gwi_image_pixels(&image), 1);
    if (!image.pixels)
        return GW_OUT_OF_MEMORY;
    for (size_t i = 0; i < gwi_image_pixels(&image); i++)
        image.pixels[i] = greys[grid->weights[i]];
    void *block = NULL;
    gw_status status = gwi_encode_png(allocator, &image, &out->png, &block);
    gwi_free(image.pixels);
    if (status == GW_OK)
        status = gwi_make_png_extras(allocator, grid, max_weight, &out->extras);
    if (status == GW_OK)
        status = replace(file, write_png, out);
    gwi_free(out->extras.at);
    gwi_free(block);
    return status;
}

static gw_status save(gwi_allocator *allocator, const char *file, const gw_grid *grid) {
    const char *dot = strrchr(file, '.');
    const gwi_text extension = gwi_text_of(dot ? dot : "");
    const gw_status sides = gwi_check_sides(grid->width, grid->height);
    if (sides != GW_OK)
        return sides == GW_BAD_FILE ? GW_BAD_ARGUMENT : sides;
    output out = {.grid = grid};
    int heaviest = 0;
    for (size_t i = 0; i < (size_t)grid->width * (size_t)grid->height; i++)
        heaviest = GWI_MAX(heaviest, grid->weights[i]);
    if (gwi_text_is(extension, ".png"))
        return save_png(allocator, file, &out, heaviest);
    const bool is_csv = gwi_text_is(extension, ".csv");
    if (!is_csv && !gwi_text_is(extension, ".map"))
        return gwi_fail(GW_BAD_ARGUMENT, "the name must end in .csv, .png or .map");
    if (grid->edge_count)
        return gwi_fail(
            GW_UNSUPPORTED,
            "a %s file cannot hold links, blocked steps or thin walls, and this map has "
            "%zu: use .png",
            dot, grid->edge_count);
    if (grid->step_costs)
        return gwi_fail(GW_UNSUPPORTED, "a %s file cannot hold step costs: use .png", dot);
    if (is_csv)
        return replace(file, write_csv, &out);
    if (grid->real_weights)
        return gwi_fail(GW_UNSUPPORTED, "a .map file cannot hold real weights: use .png or .csv");
    if (heaviest > 1)
        return gwi_fail(GW_UNSUPPORTED,
                        "a .map file cannot hold weights, and this map's go up to %d: use .png",
                        heaviest);
    return replace(file, write_map, &out);
}

gw_status gwi_save_grid(gwi_allocator *allocator, const char *file, const gw_grid *grid) {
    const gw_status status = save(allocator, file, grid);
    return status == GW_OK ? GW_OK
                           : gwi_fail(status, "cannot write %s: %s", file, gw_error_message());
}

gw_status gw_save_weights(gw_engine *engine, const char *file, int32_t width, int32_t height,
                          const uint8_t *weights) {
    GWI_REQUIRE(file);
    GWI_REQUIRE(weights);
    const gw_grid grid = {.width = width, .height = height, .weights = weights};
    return gwi_save_grid(gwi_engine_allocator(engine), file, &grid);
}
