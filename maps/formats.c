// Tells image files apart by their first bytes, and checks their structure before stb_image sees
// them: it accepts many damaged files, and invents the pixels that they lack.
#include "formats.h"

#include "codec.h"
#include "engine/core/status.h"
#include "text.h"

#include <limits.h>
#include <stdlib.h>

// ---- PNG
//
// stb_image checks neither the checksums of its chunks nor the end of the last.

enum { PNG_SIGNATURE_SIZE = 8, CHUNK_FRAME = 12, PNG_HEADER_SIZE = 13 };

static bool is_png(gwi_bytes start) {
    return gwi_bytes_are(start, 0, "\x89PNG", 4);
}

static gw_status read_png_header(gwi_bytes header, gwi_image_info *found) {
    enum { DEPTH = 8, COLOUR_TYPE = 9, RGBA = 6 };
    if (found->sized || header.size != PNG_HEADER_SIZE)
        return gwi_fail(GW_BAD_FILE, "the PNG image is damaged: its header is wrong");
    found->width = gwi_big_endian(header, 0, 4);
    found->height = gwi_big_endian(header, 4, 4);
    found->is_deep = header.at[DEPTH] == 16;
    found->sized = true;
    GWI_TRY(gwi_check_sides((double)found->width, (double)found->height));
    // stb_image counts the unpacked bytes in an int. Interlacing adds a few to each row.
    if (header.at[DEPTH] == 16 && header.at[COLOUR_TYPE] == RGBA &&
        (8 * found->width + 4) * found->height > INT_MAX)
        return gwi_fail(GW_TOO_LARGE, "a 16-bit RGBA image must unpack to less than 2 GiB: save "
                                      "it with 8 bits or with no alpha");
    return GW_OK;
}

// Notes a chunk that is ours. Editors keep the text, but may compress it.
static bool find_extras(gwi_bytes type, gwi_bytes data, gwi_png_chunks *chunks) {
    if (gwi_bytes_are(type, 0, GWI_REAL_CHUNK, 4)) {
        chunks->real_weights = data;
        return true;
    }
    if (gwi_bytes_are(type, 0, GWI_STEP_CHUNK, 4)) {
        chunks->step_costs = data;
        return true;
    }
    const bool compressed = gwi_bytes_are(type, 0, "zTXt", 4);
    const size_t label = sizeof GWI_PNG_KEYWORD + compressed;
    if ((!compressed && !gwi_bytes_are(type, 0, "tEXt", 4)) ||
        !gwi_bytes_are(data, 0, GWI_PNG_KEYWORD "\0", label))
        return false;
    chunks->text = (gwi_bytes){data.at + label, data.size - label};
    chunks->text_is_compressed = compressed;
    return true;
}

// The chunk at `at` lies wholly in the file.
static gw_status read_chunk(gwi_bytes file, size_t at, gwi_image_info *found) {
    const gwi_bytes data = {file.at + at + 8, gwi_big_endian(file, at, 4)};
    const bool is_header = gwi_bytes_are(file, at + 4, "IHDR", 4);
    const bool is_ours = find_extras((gwi_bytes){file.at + at + 4, 4}, data, &found->extras);
    const bool is_critical = !(file.at[at + 4] & 0x20);
    if (is_header)
        GWI_TRY(read_png_header(data, found));

    // Damage to the type or the keyword would hide our text, so that is also known by how it
    // begins.
    const bool may_be_ours =
        is_ours || gwi_bytes_are(data, sizeof GWI_PNG_KEYWORD, "max-weight", 10);
    if ((is_critical || may_be_ours) &&
        (data.size > INT_MAX - 4 || gwi_png_checksum(data.at - 4, data.size + 4) !=
                                        gwi_big_endian(file, at + 8 + data.size, 4)))
        return gwi_fail(GW_BAD_FILE, "the PNG image is damaged: a checksum fails at byte %zu", at);
    if (!found->sized)
        return gwi_fail(GW_BAD_FILE, "the PNG image is damaged: its header is not first");
    if (gwi_bytes_are(file, at + 4, "IEND", 4))
        found->length = at + CHUNK_FRAME + data.size;
    return GW_OK;
}

static gw_status inspect_png(gwi_bytes file, gwi_image_info *found) {
    if (file.size >= PNG_SIGNATURE_SIZE && !gwi_bytes_are(file, 4, "\r\n\x1A\n", 4))
        return gwi_fail(GW_BAD_FILE, "the PNG image is damaged: it was copied as text");
    size_t at = PNG_SIGNATURE_SIZE;
    while (!found->length) {
        const uint64_t end = (uint64_t)at + CHUNK_FRAME + gwi_big_endian(file, at, 4);
        if (end > file.size)
            break;
        GWI_TRY(read_chunk(file, at, found));
        at = (size_t)end;
    }
    return GW_OK;
}

// ---- JPEG
//
// Its segments are those of ITU-T T.81, annex B. A camera notes the orientation in one of them.

enum {
    BASELINE_FRAME = 0xC0,
    PROGRESSIVE_FRAME = 0xC2,
    HUFFMAN_TABLES = 0xC4,
    LAST_FRAME = 0xCF,
    FIRST_RESTART = 0xD0,
    IMAGE_START = 0xD8,
    IMAGE_END = 0xD9,
    SCAN = 0xDA,
    EXIF = 0xE1,
    MARKER = 0xFF
};

static bool is_jpeg(gwi_bytes start) {
    return gwi_bytes_are(start, 0, "\xFF\xD8\xFF", 3);
}

// Exif holds a TIFF directory of 12-byte entries, in either byte order.
static void read_orientation(gwi_bytes segment, gwi_image_info *found) {
    enum { LABEL = 6, ENTRY = 12, ORIENTATION_TAG = 0x112 };
    if (!gwi_bytes_are(segment, 0, "Exif\0\0", LABEL))
        return;
    const gwi_bytes tiff = {segment.at + LABEL, segment.size - LABEL};
    uint32_t (*const number)(gwi_bytes, size_t, size_t) =
        gwi_bytes_are(tiff, 0, "II", 2) ? gwi_little_endian : gwi_big_endian;
    const size_t directory = number(tiff, 4, 4);
    const size_t end =
        GWI_MIN(directory + 2 + (size_t)ENTRY * number(tiff, directory, 2), tiff.size);
    for (size_t entry = directory + 2; entry < end; entry += ENTRY)
        if (number(tiff, entry, 2) == ORIENTATION_TAG)
            found->orientation = (int)number(tiff, entry + 8, 2);
}

// stb_image overruns its arrays on a table of more than 256 codes, or one that outruns its segment.
static gw_status check_tables(gwi_bytes segment) {
    enum { CODE_LENGTHS = 16, MOST_CODES = 256 };
    for (size_t at = 0; at < segment.size;) {
        size_t codes = 0;
        for (size_t length = 1; length <= CODE_LENGTHS; length++)
            codes += gwi_big_endian(segment, at + length, 1);
        at += 1 + CODE_LENGTHS + codes;
        if (codes > MOST_CODES || at > segment.size)
            return gwi_fail(GW_BAD_FILE, "the JPEG image is damaged: a Huffman table is too long");
    }
    return GW_OK;
}

static gw_status read_segment(int marker, gwi_bytes segment, gwi_image_info *found) {
    if (marker == EXIF)
        read_orientation(segment, found);
    if (marker == HUFFMAN_TABLES)
        return check_tables(segment);
    if (marker < BASELINE_FRAME || marker > LAST_FRAME || found->sized)
        return GW_OK;
    if (marker > PROGRESSIVE_FRAME || gwi_big_endian(segment, 0, 1) != 8)
        return gwi_fail(GW_BAD_FILE, "lossless, arithmetic-coded and 12-bit JPEG files are not "
                                     "supported: save the image as PNG");
    found->height = gwi_big_endian(segment, 1, 2);
    found->width = gwi_big_endian(segment, 3, 2);
    found->sized = true;
    return GW_OK;
}

// Coded data holds stuffed bytes and restarts, and any marker may be padded.
static bool has_segment(int marker) {
    return marker != 0 && marker != MARKER && (marker < FIRST_RESTART || marker > IMAGE_START);
}

// stb_image decodes a whole frame for each scan, and makes up the data that a scan lacks.
static gw_status check_scans(int scans, const gwi_image_info *found) {
    // A block of 8x8 samples takes a bit at least, and may cover four times as many pixels.
    enum { MOST_SCANS = 100, MOST_PIXELS_A_BYTE = 8 * 64 * 4 };
    GWI_TRY(gwi_check_sides((double)found->width, (double)found->height));
    if (scans > MOST_SCANS)
        return gwi_fail(GW_TOO_LARGE, "the JPEG image has more than %d scans", MOST_SCANS);
    if (!scans || found->width * found->height > (int64_t)found->length * MOST_PIXELS_A_BYTE)
        return gwi_fail(GW_BAD_FILE, "the JPEG image is cut off: it ends before its pixels do");
    return GW_OK;
}

static gw_status inspect_jpeg(gwi_bytes file, gwi_image_info *found) {
    int scans = 0;
    for (size_t at = 2; at + 1 < file.size; at++) {
        const int marker = file.at[at + 1];
        if (file.at[at] != MARKER || !has_segment(marker))
            continue;
        if (marker == IMAGE_END) {
            found->length = at + 2;
            return check_scans(scans, found);
        }
        const size_t length = gwi_big_endian(file, at + 2, 2);
        if (at + 2 + GWI_MAX(length, (size_t)2) > file.size)
            break;
        if (length < 2)
            return gwi_fail(GW_BAD_FILE, "the JPEG image is damaged at byte %zu", at);
        GWI_TRY(read_segment(marker, (gwi_bytes){file.at + at + 4, length - 2}, found));
        scans += marker == SCAN;
        at += 1 + length;
    }
    return GW_OK;
}

// ---- GIF
//
// stb_image takes a file that is cut off for a whole one with an empty lower part.

enum { SCREEN_SIZE = 13, FRAME_SIZE = 10, EXTENSION = 0x21, GIF_FRAME = 0x2C, TRAILER = 0x3B };

static bool is_gif(gwi_bytes start) {
    return gwi_bytes_are(start, 0, "GIF87a", 6) || gwi_bytes_are(start, 0, "GIF89a", 6);
}

static size_t gif_palette_size(gwi_bytes file, size_t flags_at) {
    const uint32_t flags = gwi_little_endian(file, flags_at, 1);
    return flags & 0x80 ? (size_t)6 << (flags & 7) : 0;
}

// Data comes in pieces, each led by its length, and ends with an empty one.
static size_t skip_gif_data(gwi_bytes file, size_t at) {
    while (at < file.size && file.at[at])
        at += 1 + (size_t)file.at[at];
    return at + 1;
}

static gw_status inspect_gif(gwi_bytes file, gwi_image_info *found) {
    found->sized = file.size >= SCREEN_SIZE;
    found->width = gwi_little_endian(file, 6, 2);
    found->height = gwi_little_endian(file, 8, 2);
    size_t at = SCREEN_SIZE + gif_palette_size(file, 10);
    while (at < file.size && file.at[at] != TRAILER) {
        if (file.at[at] == EXTENSION)
            at = skip_gif_data(file, at + 2);
        else if (file.at[at] == GIF_FRAME) // One more byte gives the size of its codes.
            at = skip_gif_data(file,
                               at + FRAME_SIZE + gif_palette_size(file, at + FRAME_SIZE - 1) + 1);
        else
            return gwi_fail(GW_BAD_FILE, "the GIF image is damaged at byte %zu", at);
    }
    found->length = at < file.size ? at + 1 : 0;
    return GW_OK;
}

// ---- BMP
//
// stb_image makes up the pixels that a file lacks, and it misreads OS/2 palettes, 52- and 56-byte
// headers, and gaps before the pixels. So it is given every file with a version 4 header and a full
// palette.

// Where the fields are, in a Windows header.
enum {
    PIXELS_AT = 10,
    BMP_HEADER = 14, // It begins with its own size.
    BMP_WIDTH = 18,
    BMP_HEIGHT = 22,
    PLANES = 26,
    BITS = 28,
    COMPRESSION = 30,
    MASKS = 54
};

enum { OS2_HEADER = 12, PLAIN_HEADER = 40, ALPHA_HEADER = 56, V4_HEADER = 108, V5_HEADER = 124 };
enum { UNCOMPRESSED = 0, RUN_LENGTH_8 = 1, RUN_LENGTH_4 = 2, BIT_FIELDS = 3 };
enum { PALETTE_ENTRIES = 256 };

typedef struct bmp_layout {
    size_t header_size, pixels_at;
    int64_t width, height; // The height is negative if the top row comes first.
    uint32_t bits, compression;
} bmp_layout;

static bool is_bmp(gwi_bytes start) {
    return gwi_bytes_are(start, 0, "BM", 2) && gwi_little_endian(start, BMP_HEADER, 4) <= V5_HEADER;
}

static bmp_layout read_bmp_layout(gwi_bytes file) {
    bmp_layout bmp = {.header_size = gwi_little_endian(file, BMP_HEADER, 4),
                      .pixels_at = gwi_little_endian(file, PIXELS_AT, 4)};
    if (bmp.header_size == OS2_HEADER) {
        bmp.width = gwi_little_endian(file, BMP_WIDTH, 2);
        bmp.height = gwi_little_endian(file, BMP_WIDTH + 2, 2);
        bmp.bits = gwi_little_endian(file, BMP_WIDTH + 6, 2);
    } else {
        bmp.width = (int32_t)gwi_little_endian(file, BMP_WIDTH, 4);
        bmp.height = (int32_t)gwi_little_endian(file, BMP_HEIGHT, 4);
        bmp.bits = gwi_little_endian(file, BITS, 2);
        bmp.compression = gwi_little_endian(file, COMPRESSION, 4);
    }
    return bmp;
}

static gw_status check_bmp_kind(const bmp_layout *bmp) {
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
        bmp->pixels_at < BMP_HEADER + bmp->header_size + (bits <= 8 ? 3 : 0))
        return gwi_fail(GW_BAD_FILE, "the BMP image is damaged: its header is wrong");
    return GW_OK;
}

static gw_status inspect_bmp(gwi_bytes file, gwi_image_info *found) {
    const bmp_layout bmp = read_bmp_layout(file);
    if (file.size < (bmp.header_size == OS2_HEADER ? BMP_HEADER + OS2_HEADER : COMPRESSION + 4))
        return GW_OK;
    found->sized = true;
    found->alpha_is_unofficial = bmp.bits == 32 && bmp.compression == UNCOMPRESSED;
    found->width = bmp.width;
    found->height = llabs(bmp.height);
    GWI_TRY(gwi_check_sides((double)found->width, (double)found->height));
    GWI_TRY(check_bmp_kind(&bmp));
    const int64_t row_size = (bmp.width * bmp.bits + 31) / 32 * 4;
    const uint64_t end = bmp.pixels_at + (uint64_t)(row_size * found->height);
    found->length = end <= file.size ? (size_t)end : 0;
    return GW_OK;
}

static void put_number(uint8_t *at, uint32_t value) {
    for (int i = 0; i < 4; i++)
        at[i] = (uint8_t)(value >> 8 * i);
}

static void copy_palette(gwi_bytes file, const bmp_layout *bmp, uint8_t *palette) {
    const size_t entry_size = bmp->header_size == OS2_HEADER ? 3 : 4;
    const size_t start = BMP_HEADER + bmp->header_size;
    const size_t count = GWI_MIN((bmp->pixels_at - start) / entry_size, (size_t)PALETTE_ENTRIES);
    for (size_t i = 0; i < count; i++)
        memcpy(&palette[4 * i], &file.at[start + i * entry_size], 3);
}

static gw_status repair_bmp(gwi_allocator *allocator, gwi_bytes file, gwi_bytes *repaired) {
    const bmp_layout bmp = read_bmp_layout(file);
    const size_t pixels_at = BMP_HEADER + V4_HEADER + (bmp.bits <= 8 ? 4 * PALETTE_ENTRIES : 0);
    const size_t pixels_size = file.size - bmp.pixels_at;
    uint8_t *copy = gwi_alloc_zeroed(allocator, pixels_at + pixels_size, 1);
    if (!copy)
        return GW_OUT_OF_MEMORY;
    memcpy(copy, file.at, PIXELS_AT);
    put_number(&copy[PIXELS_AT], (uint32_t)pixels_at);
    put_number(&copy[BMP_HEADER], V4_HEADER);
    put_number(&copy[BMP_WIDTH], (uint32_t)bmp.width);
    put_number(&copy[BMP_HEIGHT], (uint32_t)bmp.height);
    copy[PLANES] = 1;
    copy[BITS] = (uint8_t)bmp.bits;
    copy[COMPRESSION] = (uint8_t)bmp.compression;
    const size_t masks = bmp.header_size >= ALPHA_HEADER ? 4 : 3;
    for (size_t i = 0; i < masks && bmp.compression == BIT_FIELDS; i++)
        put_number(&copy[MASKS + 4 * i], gwi_little_endian(file, MASKS + 4 * i, 4));
    if (bmp.bits <= 8)
        copy_palette(file, &bmp, &copy[BMP_HEADER + V4_HEADER]);
    memcpy(&copy[pixels_at], &file.at[bmp.pixels_at], pixels_size);
    *repaired = (gwi_bytes){copy, pixels_at + pixels_size};
    return GW_OK;
}

// ---- TGA
//
// stb_image makes up the pixels that a file lacks.

// Where the header's fields are.
enum {
    NAME_LENGTH = 0,
    HAS_PALETTE = 1,
    TGA_TYPE = 2,
    PALETTE_START = 3,
    PALETTE_LENGTH = 5,
    PALETTE_BITS = 7,
    TGA_WIDTH = 12,
    TGA_HEIGHT = 14,
    PIXEL_BITS = 16,
    DESCRIPTOR = 17,
    TGA_HEADER_SIZE = 18
};

enum { INDEXED = 1, COLOUR = 2, GREY = 3, RUN_LENGTH = 8 };

static bool is_tga_depth(int bits) {
    return bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

static bool is_tga(gwi_bytes start) {
    if (start.size < TGA_HEADER_SIZE || !is_tga_depth(start.at[PIXEL_BITS]))
        return false;
    const int type = start.at[TGA_TYPE] & ~RUN_LENGTH;
    if (start.at[HAS_PALETTE] == 1)
        return type == INDEXED && is_tga_depth(start.at[PALETTE_BITS]);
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

static gw_status inspect_tga(gwi_bytes file, gwi_image_info *found) {
    enum { ALPHA_BITS = 0x0F, RIGHT_TO_LEFT = 0x10, MIRRORED = 2 };
    found->sized = true;
    found->width = gwi_little_endian(file, TGA_WIDTH, 2);
    found->height = gwi_little_endian(file, TGA_HEIGHT, 2);
    found->orientation = file.at[DESCRIPTOR] & RIGHT_TO_LEFT ? MIRRORED : 0;
    found->alpha_is_padding = !(file.at[DESCRIPTOR] & ALPHA_BITS);
    size_t start = TGA_HEADER_SIZE + (size_t)file.at[NAME_LENGTH];
    if (file.at[HAS_PALETTE]) {
        if (gwi_little_endian(file, PALETTE_START, 2)) // stb_image would misplace the palette.
            return gwi_fail(GW_BAD_FILE, "TGA files whose palette does not start at 0 are not "
                                         "supported: save the image as PNG");
        start += gwi_little_endian(file, PALETTE_LENGTH, 2) * bytes_for(file.at[PALETTE_BITS]);
    }
    const int64_t pixels = found->width * found->height;
    const size_t pixel_size = bytes_for(file.at[PIXEL_BITS]);
    const uint64_t end = file.at[TGA_TYPE] & RUN_LENGTH ? skip_runs(file, start, pixels, pixel_size)
                                                        : start + (uint64_t)pixels * pixel_size;
    found->length = end <= file.size ? (size_t)end : 0;
    return GW_OK;
}

// ---- Telling files apart

const gwi_format *gwi_find_format(gwi_bytes start) {
    static const gwi_format formats[] = {
        {.name = "PNG", .recognise = is_png, .inspect = inspect_png},
        {.name = "JPEG", .recognise = is_jpeg, .inspect = inspect_jpeg, .lossy = true},
        {.name = "GIF", .recognise = is_gif, .inspect = inspect_gif},
        {.name = "BMP", .recognise = is_bmp, .inspect = inspect_bmp, .repair = repair_bmp},
        {.name = "TGA",
         .recognise = is_tga,
         .inspect = inspect_tga}}; // It comes last, as it has no signature.
    for (size_t i = 0; i < GWI_COUNT(formats); i++)
        if (formats[i].recognise(start))
            return &formats[i];
    return NULL;
}

#define SIGNATURE(offset, bytes, name) {(offset), (bytes), sizeof(bytes) - 1, (name)}

static const struct signature {
    size_t offset;
    const char *bytes;
    size_t count;
    const char *name;
} foreign_formats[] = {
    SIGNATURE(8, "WEBP", "WebP"),
    SIGNATURE(0, "II*\0", "TIFF"),
    SIGNATURE(0, "MM\0*", "TIFF"),
    SIGNATURE(0, "II+\0", "TIFF"),
    SIGNATURE(0, "MM\0+", "TIFF"),
    SIGNATURE(4, "ftypavi", "AVIF"),
    SIGNATURE(4, "ftyphei", "HEIC"),
    SIGNATURE(4, "ftypmif1", "HEIC"),
    SIGNATURE(0, "8BPS", "Photoshop (PSD)"),
    SIGNATURE(0, "gimp xcf", "GIMP (XCF)"),
    SIGNATURE(0, "%PDF", "PDF"),
    SIGNATURE(0, "P7\n", "PAM"),
    SIGNATURE(0, "/* XPM */", "XPM"),
};

static bool mentions_svg(gwi_bytes start) {
    enum { REACH = 4096 }; // Past an XML declaration, a doctype and an editor's comment.
    for (size_t at = 0; at < REACH; at++)
        if (gwi_bytes_are(start, at, "<svg", 4))
            return true;
    return false;
}

static const char *name_foreign_format(gwi_bytes start) {
    for (size_t i = 0; i < GWI_COUNT(foreign_formats); i++) {
        const struct signature *format = &foreign_formats[i];
        if (gwi_bytes_are(start, format->offset, format->bytes, format->count))
            return format->name;
    }
    return mentions_svg(start) ? "SVG" : NULL;
}

// Files that are often given in place of the map.
static const char *explain_mistake(gwi_text text) {
    if (gwi_text_begins(text, "version https://git-lfs"))
        return "this is a Git LFS pointer: fetch the file itself";
    if (gwi_text_begins(text, "version "))
        return "this is a scenario, not a map";
    if (gwi_text_begins(text, "image:"))
        return "this is a robot map's YAML description, which opens only from a file whose name "
               "ends in .yaml or .yml";
    if (gwi_text_begins(text, "\x1F\x8B") || gwi_text_begins(text, "pk\3\4"))
        return "this is a gzip or zip archive: unpack it first";
    return NULL;
}

gw_status gwi_refuse_format(gwi_bytes start) {
    const char *name = name_foreign_format(start);
    if (name)
        return gwi_fail(GW_BAD_FILE, "%s files are not supported: save the image as PNG", name);
    const char *mistake = explain_mistake((gwi_text){(const char *)start.at, start.size});
    return mistake ? gwi_fail(GW_BAD_FILE, "%s", mistake) : GW_OK;
}
