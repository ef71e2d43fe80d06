// The segments of a JPEG file (ITU-T T.81, annex B), and the orientation that a camera notes there.
#include "jpeg.h"

#include "engine/core/status.h"
#include "grid.h"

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

static bool recognise(gwi_bytes start) {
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

static gw_status inspect(gwi_bytes file, gwi_image_info *found) {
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

const gwi_format gwi_jpeg = {
    .name = "JPEG", .lossy = true, .recognise = recognise, .inspect = inspect};
