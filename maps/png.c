// The chunks of a PNG file. stb_image checks neither their checksums nor the end of the last.
#include "png.h"

#include "codec.h"
#include "engine/core/status.h"
#include "grid.h"
#include "png_extras.h"

#include <limits.h>

enum { SIGNATURE_SIZE = 8, CHUNK_FRAME = 12, HEADER_SIZE = 13 };

static bool recognise(gwi_bytes start) {
    return gwi_bytes_are(start, 0, "\x89PNG", 4);
}

static gw_status read_header(gwi_bytes header, gwi_image_info *found) {
    enum { DEPTH = 8, COLOUR_TYPE = 9, RGBA = 6 };
    if (found->sized || header.size != HEADER_SIZE)
        return gwi_fail(GW_BAD_FILE, "the PNG image is damaged: its header is wrong");
    found->width = gwi_big_endian(header, 0, 4);
    found->height = gwi_big_endian(header, 4, 4);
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
        GWI_TRY(read_header(data, found));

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

static gw_status inspect(gwi_bytes file, gwi_image_info *found) {
    if (file.size >= SIGNATURE_SIZE && !gwi_bytes_are(file, 4, "\r\n\x1A\n", 4))
        return gwi_fail(GW_BAD_FILE, "the PNG image is damaged: it was copied as text");
    size_t at = SIGNATURE_SIZE;
    while (!found->length) {
        const uint64_t end = (uint64_t)at + CHUNK_FRAME + gwi_big_endian(file, at, 4);
        if (end > file.size)
            break;
        GWI_TRY(read_chunk(file, at, found));
        at = (size_t)end;
    }
    return GW_OK;
}

const gwi_format gwi_png = {.name = "PNG", .recognise = recognise, .inspect = inspect};
