// Our surveys of PNG, JPEG, GIF, BMP and TGA files, and stb_image on the files that they let by.
#include "harness.h"

#include "codec.h"
#include "formats.h"

#include <stdlib.h>

// Or no changed PNG would get past its checksums.
static void mend_checksums(uint8_t *png, size_t size) {
    for (size_t at = 8;;) {
        const size_t length = gwi_big_endian((gwi_bytes){png, size}, at, 4);
        if (at + 12 + length > size)
            return;
        const uint32_t checksum = gwi_png_checksum(&png[at + 4], length + 4);
        at += 8 + length;
        for (int shift = 24; shift >= 0; shift -= 8)
            png[at++] = (uint8_t)(checksum >> shift);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const gwi_format *format = gwi_find_format((gwi_bytes){data, size});
    if (!format)
        return -1; // The map target's.
    uint8_t *copy = malloc(size);
    require(copy != NULL);
    memcpy(copy, data, size);
    if (strcmp(format->name, "PNG") == 0)
        mend_checksums(copy, size);
    decode(copy, size);
    free(copy);
    return 0;
}
