// The layout of a TGA file. stb_image makes up the pixels that a cut-off one lacks.
#include "tga.h"

#include "engine/core/base.h"
#include "engine/core/status.h"

// Where the header's fields are.
enum {
    NAME_LENGTH = 0,
    HAS_PALETTE = 1,
    TYPE = 2,
    PALETTE_START = 3,
    PALETTE_LENGTH = 5,
    PALETTE_BITS = 7,
    WIDTH = 12,
    HEIGHT = 14,
    PIXEL_BITS = 16,
    DESCRIPTOR = 17,
    HEADER_SIZE = 18
};

enum { INDEXED = 1, COLOUR = 2, GREY = 3, RUN_LENGTH = 8 };

static bool is_depth(int bits) {
    return bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

static bool recognise(gwi_bytes start) {
    if (start.size < HEADER_SIZE || !is_depth(start.at[PIXEL_BITS]))
        return false;
    const int type = start.at[TYPE] & ~RUN_LENGTH;
    if (start.at[HAS_PALETTE] == 1)
        return type == INDEXED && is_depth(start.at[PALETTE_BITS]);
    return start.at[HAS_PALETTE] == 0 && (type == COLOUR || type == GREY);
}

static size_t bytes_for(uint8_t bits) {
    return ((size_t)bits + 7) / 8;
}

// Where the runs end, or somewhere past the end of the file.
static uint64_t skip_runs(gwi_bytes file, size_t at, int64_t pixels, size_t pixel_size) {
    while (pixels > 0 && at < file.size) {
        const bool repeats = file.at[at] & 0x80;
        const size_t count = 1 + (size_t)(file.at[at] & 0x7F);
        at += 1 + (repeats ? 1 : GWI_MIN(count, (size_t)pixels)) * pixel_size;
        pixels -= (int64_t)count;
    }
    return pixels > 0 ? UINT64_MAX : at;
}

static gw_status inspect(gwi_bytes file, gwi_image_info *found) {
    enum { ALPHA_BITS = 0x0F, RIGHT_TO_LEFT = 0x10, MIRRORED = 2 };
    found->sized = true;
    found->width = gwi_little_endian(file, WIDTH, 2);
    found->height = gwi_little_endian(file, HEIGHT, 2);
    found->orientation = file.at[DESCRIPTOR] & RIGHT_TO_LEFT ? MIRRORED : 0;
    found->alpha_is_padding = !(file.at[DESCRIPTOR] & ALPHA_BITS);
    size_t start = HEADER_SIZE + (size_t)file.at[NAME_LENGTH];
    if (file.at[HAS_PALETTE]) {
        if (gwi_little_endian(file, PALETTE_START, 2)) // stb_image would misplace the palette.
            return gwi_fail(GW_BAD_FILE, "TGA files whose palette does not start at 0 are not "
                                         "supported: save the image as PNG");
        start += gwi_little_endian(file, PALETTE_LENGTH, 2) * bytes_for(file.at[PALETTE_BITS]);
    }
    const int64_t pixels = found->width * found->height;
    const size_t pixel_size = bytes_for(file.at[PIXEL_BITS]);
    const uint64_t end = file.at[TYPE] & RUN_LENGTH ? skip_runs(file, start, pixels, pixel_size)
                                                    : start + (uint64_t)pixels * pixel_size;
    found->length = end <= file.size ? (size_t)end : 0;
    return GW_OK;
}

const gwi_format gwi_tga = {.name = "TGA", .recognise = recognise, .inspect = inspect};
