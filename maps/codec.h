// Decodes and encodes pixels with stb, in memory from the engine's allocator.
#ifndef GWI_MAPS_CODEC_H
#define GWI_MAPS_CODEC_H

#include "image.h"

// `size` is the one that the file's header claims. With `deep`, the image gets 16-bit samples in
// place of its pixels.
gw_status gwi_decode_pixels(gwi_allocator *allocator, gwi_bytes file, gw_point size, bool deep,
                            gwi_image *image);

// `png` lies in `*block`, which ends with gwi_free().
gw_status gwi_encode_png(gwi_allocator *allocator, const gwi_image *image, gwi_bytes *png,
                         void **block);
// Unpacks zlib's data, in the same way, unless that takes a block of over `limit` bytes.
gw_status gwi_inflate(gwi_allocator *allocator, gwi_bytes packed, size_t limit, gwi_bytes *unpacked,
                      void **block);

uint32_t gwi_png_checksum(const uint8_t *bytes, size_t count);

#endif
