// Saving weights as a grey PNG or a Moving AI map.
#include "save.h"

#include "codec.h"
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/platform/files.h"
#include "movingai.h"
#include "png.h"
#include "text.h"

enum { PNG_HEADER_END = 33 }; // The signature and the header chunk, which must come first.

typedef struct output {
    int32_t width, height;
    const uint8_t *weights;
    int max_weight; // As in GW_IMAGE_WEIGHTS.
    gwi_bytes png;
} output;

static void put_big_endian(FILE *stream, uint32_t value) {
    for (int shift = 24; shift >= 0; shift -= 8)
        (void)fputc((int)(value >> shift & 255), stream);
}

static bool write_png(FILE *stream, void *context) {
    const output *out = context;
    static const char label[] = "tEXt" GWI_WEIGHTS_CHUNK;
    char chunk[sizeof label + 3];
    size_t length = sizeof label - 1;
    memcpy(chunk, label, length);
    length += (size_t)snprintf(&chunk[length], sizeof chunk - length, "%d", out->max_weight);
    (void)fwrite(out->png.at, 1, PNG_HEADER_END, stream);
    put_big_endian(stream, (uint32_t)(length - strlen("tEXt")));
    (void)fwrite(chunk, 1, length, stream);
    put_big_endian(stream, gwi_png_checksum((const uint8_t *)chunk, length));
    (void)fwrite(out->png.at + PNG_HEADER_END, 1, out->png.size - PNG_HEADER_END, stream);
    return true;
}

static bool write_map(FILE *stream, void *context) {
    const output *out = context;
    gwi_write_movingai(stream, out->width, out->height, out->weights);
    return true;
}

static gw_status replace(const char *file, bool (*write)(FILE *, void *), output *out) {
    const int error = gwi_replace_file(file, write, out);
    return error ? gwi_fail(GW_BAD_FILE, "%s", strerror(error)) : GW_OK;
}

// Weights up to 128 are spread over the light greys alone. They stand out from the walls, and stay
// open if an editor drops our chunk.
static gw_status save_png(gwi_heap *heap, const char *file, output *out, int heaviest) {
    out->max_weight = GWI_MIN(2 * GWI_MAX(heaviest, 1) - 1, UINT8_MAX);
    const int steps = GWI_MAX(out->max_weight - 1, 1);
    uint8_t greys[UINT8_MAX + 1] = {0};
    for (int weight = 1; weight <= heaviest; weight++)
        greys[weight] = (uint8_t)(255 - ((weight - 1) * 254 + steps / 2) / steps);

    gwi_image image = {.width = out->width, .height = out->height, .channels = 1};
    image.pixels = gwi_alloc(heap, gwi_image_pixels(&image), 1);
    if (!image.pixels)
        return GW_OUT_OF_MEMORY;
    for (size_t i = 0; i < gwi_image_pixels(&image); i++)
        image.pixels[i] = greys[out->weights[i]];
    void *block = NULL;
    gw_status status = gwi_encode_png(heap, &image, &out->png, &block);
    gwi_free(image.pixels);
    if (status == GW_OK)
        status = replace(file, write_png, out);
    gwi_free(block);
    return status;
}

static gw_status save(gwi_heap *heap, const char *file, output *out) {
    const char *dot = strrchr(file, '.');
    const gwi_text extension = gwi_text_of(dot ? dot : "");
    const gw_status sides = gwi_check_sides(out->width, out->height);
    if (sides != GW_OK)
        return sides == GW_BAD_FILE ? GW_BAD_ARGUMENT : sides;
    int heaviest = 0;
    for (size_t i = 0; i < (size_t)out->width * (size_t)out->height; i++)
        heaviest = GWI_MAX(heaviest, out->weights[i]);
    if (gwi_text_is(extension, ".png"))
        return save_png(heap, file, out, heaviest);
    if (!gwi_text_is(extension, ".map"))
        return gwi_fail(GW_BAD_ARGUMENT, "the name must end in .png or .map");
    if (heaviest > 1)
        return gwi_fail(GW_UNSUPPORTED,
                        "a .map file cannot hold weights, and this map's go up to %d: use .png",
                        heaviest);
    return replace(file, write_map, out);
}

gw_status gwi_save_weights(gwi_heap *heap, const char *file, int32_t width, int32_t height,
                           const uint8_t *weights) {
    output out = {.width = width, .height = height, .weights = weights};
    const gw_status status = save(heap, file, &out);
    return status == GW_OK ? GW_OK
                           : gwi_fail(status, "cannot write %s: %s", file, gw_error_message());
}

gw_status gw_save_weights(gw_engine *engine, const char *file, int32_t width, int32_t height,
                          const uint8_t *weights) {
    GWI_REQUIRE(file);
    GWI_REQUIRE(weights);
    return gwi_save_weights(gwi_engine_heap(engine), file, width, height, weights);
}
