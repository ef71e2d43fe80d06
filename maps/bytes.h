// Bounds-checked reads from a file's bytes.
#ifndef GWI_MAPS_BYTES_H
#define GWI_MAPS_BYTES_H

#include "source.h"

typedef struct gwi_bytes {
    const uint8_t *at;
    size_t size;
} gwi_bytes;

// Numbers of up to four bytes. Past the end of the file they are 0.
uint32_t gwi_big_endian(gwi_bytes file, size_t at, size_t count);
uint32_t gwi_little_endian(gwi_bytes file, size_t at, size_t count);
bool gwi_bytes_are(gwi_bytes file, size_t at, const char *bytes, size_t count);

#endif
