// The layout of a BMP file. stb_image makes up the pixels that a cut-off one lacks, and it misreads
// OS/2 palettes, 52- and 56-byte headers, and gaps before the pixels. So it is given every file
// with a version 4 header and a full palette.
#include "bmp.h"

#include "engine/core/status.h"
#include "grid.h"

#include <stdlib.h>

// Where the fields are, in a Windows header.
enum {
    PIXELS_AT = 10,
    HEADER = 14, // It begins with its own size.
    WIDTH = 18,
    HEIGHT = 22,
    PLANES = 26,
    BITS = 28,
    COMPRESSION = 30,
    MASKS = 54
};

enum { OS2_HEADER = 12, PLAIN_HEADER = 40, ALPHA_HEADER = 56, V4_HEADER = 108, V5_HEADER = 124 };
enum { UNCOMPRESSED = 0, RUN_LENGTH_8 = 1, RUN_LENGTH_4 = 2, BIT_FIELDS = 3 };
enum { PALETTE_ENTRIES = 256 };

typedef struct layout {
    size_t header_size, pixels_at;
    int64_t width, height; // The height is negative if the top row comes first.
    uint32_t bits, compression;
} layout;

static bool recognise(gwi_bytes start) {
    return gwi_bytes_are(start, 0, "BM", 2) && gwi_little_endian(start, HEADER, 4) <= V5_HEADER;
}

static layout read_layout(gwi_bytes file) {
    layout bmp = {.header_size = gwi_little_endian(file, HEADER, 4),
                  .pixels_at = gwi_little_endian(file, PIXELS_AT, 4)};
    if (bmp.header_size == OS2_HEADER) {
        bmp.width = gwi_little_endian(file, WIDTH, 2);
        bmp.height = gwi_little_endian(file, WIDTH + 2, 2);
        bmp.bits = gwi_little_endian(file, WIDTH + 6, 2);
    } else {
        bmp.width = (int32_t)gwi_little_endian(file, WIDTH, 4);
        bmp.height = (int32_t)gwi_little_endian(file, HEIGHT, 4);
        bmp.bits = gwi_little_endian(file, BITS, 2);
        bmp.compression = gwi_little_endian(file, COMPRESSION, 4);
    }
    return bmp;
}

static gw_status check_kind(const layout *bmp) {
    if (bmp->compression == RUN_LENGTH_8 || bmp->compression == RUN_LENGTH_4)
        return gwi_fail(GW_BAD_FILE, "run-length BMP (RLE) files are not supported: save the "
                                     "image uncompressed, or as PNG");
    const uint32_t bits = bmp->bits;
    const bool masked = bits == 16 || bits == 32;
    const bool plain = masked || bits == 1 || bits == 4 || bits == 8 || bits == 24;
    if (!(bmp->compression == UNCOMPRESSED && plain) && !(bmp->compression == BIT_FIELDS && masked))
        return gwi_fail(GW_BAD_FILE,
                        "BMP files of %u bits with compression %u are not supported: save the "
                        "image as PNG",
                        bits, bmp->compression);
    if ((bmp->header_size != OS2_HEADER && bmp->header_size < PLAIN_HEADER) ||
        bmp->pixels_at < HEADER + bmp->header_size + (bits <= 8 ? 3 : 0))
        return gwi_fail(GW_BAD_FILE, "the BMP image is damaged: its header is wrong");
    return GW_OK;
}

static gw_status inspect(gwi_bytes file, gwi_image_info *found) {
    const layout bmp = read_layout(file);
    if (file.size < (bmp.header_size == OS2_HEADER ? HEADER + OS2_HEADER : COMPRESSION + 4))
        return GW_OK;
    found->sized = true;
    found->alpha_is_unofficial = bmp.bits == 32 && bmp.compression == UNCOMPRESSED;
    found->width = bmp.width;
    found->height = llabs(bmp.height);
    GWI_TRY(gwi_check_sides((double)found->width, (double)found->height));
    GWI_TRY(check_kind(&bmp));
    const int64_t row_size = (bmp.width * bmp.bits + 31) / 32 * 4;
    const uint64_t end = bmp.pixels_at + (uint64_t)(row_size * found->height);
    found->length = end <= file.size ? (size_t)end : 0;
    return GW_OK;
}

static void put_number(uint8_t *at, uint32_t value) {
    for (int i = 0; i < 4; i++)
        at[i] = (uint8_t)(value >> 8 * i);
}

static void copy_palette(gwi_bytes file, const layout *bmp, uint8_t *palette) {
    const size_t entry_size = bmp->header_size == OS2_HEADER ? 3 : 4;
    const size_t start = HEADER + bmp->header_size;
    const size_t count = GWI_MIN((bmp->pixels_at - start) / entry_size, (size_t)PALETTE_ENTRIES);
    for (size_t i = 0; i < count; i++)
        memcpy(&palette[4 * i], &file.at[start + i * entry_size], 3);
}

static gw_status repair(gwi_allocator *allocator, gwi_bytes file, gwi_bytes *repaired) {
    const layout bmp = read_layout(file);
    const size_t pixels_at = HEADER + V4_HEADER + (bmp.bits <= 8 ? 4 * PALETTE_ENTRIES : 0);
    const size_t pixels_size = file.size - bmp.pixels_at;
    uint8_t *copy = gwi_alloc_zeroed(allocator, pixels_at + pixels_size, 1);
    if (!copy)
        return GW_OUT_OF_MEMORY;
    memcpy(copy, file.at, PIXELS_AT);
    put_number(&copy[PIXELS_AT], (uint32_t)pixels_at);
    put_number(&copy[HEADER], V4_HEADER);
    put_number(&copy[WIDTH], (uint32_t)bmp.width);
    put_number(&copy[HEIGHT], (uint32_t)bmp.height);
    copy[PLANES] = 1;
    copy[BITS] = (uint8_t)bmp.bits;
    copy[COMPRESSION] = (uint8_t)bmp.compression;
    const size_t masks = bmp.header_size >= ALPHA_HEADER ? 4 : 3;
    for (size_t i = 0; i < masks && bmp.compression == BIT_FIELDS; i++)
        put_number(&copy[MASKS + 4 * i], gwi_little_endian(file, MASKS + 4 * i, 4));
    if (bmp.bits <= 8)
        copy_palette(file, &bmp, &copy[HEADER + V4_HEADER]);
    memcpy(&copy[pixels_at], &file.at[bmp.pixels_at], pixels_size);
    *repaired = (gwi_bytes){copy, pixels_at + pixels_size};
    return GW_OK;
}

const gwi_format gwi_bmp = {
    .name = "BMP", .recognise = recognise, .inspect = inspect, .repair = repair};
