// The blocks of a GIF file. stb_image takes a cut-off one for a whole one with an empty lower part.
#include "gif.h"

#include "engine/core/status.h"

enum { SCREEN_SIZE = 13, FRAME_SIZE = 10, EXTENSION = 0x21, FRAME = 0x2C, TRAILER = 0x3B };

static bool recognise(gwi_bytes start) {
    return gwi_bytes_are(start, 0, "GIF87a", 6) || gwi_bytes_are(start, 0, "GIF89a", 6);
}

static size_t palette_size(gwi_bytes file, size_t flags_at) {
    const uint32_t flags = gwi_little_endian(file, flags_at, 1);
    return flags & 0x80 ? (size_t)6 << (flags & 7) : 0;
}

// Data comes in pieces, each led by its length, and ends with an empty one.
static size_t skip_data(gwi_bytes file, size_t at) {
    while (at < file.size && file.at[at])
        at += 1 + (size_t)file.at[at];
    return at + 1;
}

static gw_status inspect(gwi_bytes file, gwi_image_info *found) {
    found->sized = file.size >= SCREEN_SIZE;
    found->width = gwi_little_endian(file, 6, 2);
    found->height = gwi_little_endian(file, 8, 2);
    size_t at = SCREEN_SIZE + palette_size(file, 10);
    while (at < file.size && file.at[at] != TRAILER) {
        if (file.at[at] == EXTENSION)
            at = skip_data(file, at + 2);
        else if (file.at[at] == FRAME) // One more byte gives the size of its codes.
            at = skip_data(file, at + FRAME_SIZE + palette_size(file, at + FRAME_SIZE - 1) + 1);
        else
            return gwi_fail(GW_BAD_FILE, "the GIF image is damaged at byte %zu", at);
    }
    found->length = at < file.size ? at + 1 : 0;
    return GW_OK;
}

const gwi_format gwi_gif = {.name = "GIF", .recognise = recognise, .inspect = inspect};
