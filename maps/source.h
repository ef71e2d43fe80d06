// The bytes of a file, a pipe or a block of memory, fetched only as a reader asks for them. So a
// huge or endless input can be refused by its first bytes.
#ifndef GWI_MAPS_SOURCE_H
#define GWI_MAPS_SOURCE_H

#include "engine/core/memory.h"

#include <stdio.h>

typedef struct gwi_source {
    gwi_allocator *allocator;
    FILE *stream;         // Null for memory.
    uint8_t *buffer;      // Null for memory.
    const uint8_t *bytes; // The window: bytes[at] to bytes[size - 1] have yet to be taken.
    size_t at, size;
    uint64_t offset;   // Of the window, in the input.
    int64_t length;    // Of the input, or -1 if that is unknown.
    bool ended;        // The window reaches the end of the input, or reading has failed.
    gw_status failure; // A failed read ends the input early: see gwi_source_status().
    int error;         // Its errno.
} gwi_source;

gwi_source gwi_source_of_memory(gwi_allocator *allocator, const void *bytes, size_t size);

// A null file is standard input. Close the source even if this fails.
gw_status gwi_source_open(gwi_source *source, gwi_allocator *allocator, const char *file);
void gwi_source_close(gwi_source *source);

// Drops the bytes that were taken, and fetches at least as many as are left. False at the end.
bool gwi_source_extend(gwi_source *source);

// Returns `status`, unless a failed read or an empty input is the real cause of the reader's
// failure, in which case it reports that.
gw_status gwi_source_status(const gwi_source *source, gw_status status);

// The next byte, or EOF.
static inline int gwi_source_peek(gwi_source *source) {
    return source->at < source->size || gwi_source_extend(source) ? source->bytes[source->at] : EOF;
}

static inline int gwi_source_take(gwi_source *source) {
    const int byte = gwi_source_peek(source);
    source->at += byte != EOF;
    return byte;
}

static inline uint64_t gwi_source_position(const gwi_source *source) {
    return source->offset + source->at;
}

// Whether these bytes lie `skip` bytes ahead, in the window.
bool gwi_source_has(const gwi_source *source, size_t skip, const char *bytes, size_t count);

// Takes these bytes if they come next, in the window.
bool gwi_source_accept(gwi_source *source, const char *bytes);

// ---- Bounds-checked reads from bytes that have been fetched

typedef struct gwi_bytes {
    const uint8_t *at;
    size_t size;
} gwi_bytes;

// Numbers of up to four bytes. Past the end of the file they are 0.
uint32_t gwi_big_endian(gwi_bytes file, size_t at, size_t count);
uint32_t gwi_little_endian(gwi_bytes file, size_t at, size_t count);
bool gwi_bytes_are(gwi_bytes file, size_t at, const char *bytes, size_t count);

#endif
