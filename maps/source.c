#include "source.h"

#include "engine/core/status.h"
#include "engine/platform/files.h"

#include <errno.h>

enum { SMALLEST_WINDOW = 1 << 16 };

gwi_source gwi_source_of_memory(gwi_allocator *allocator, const void *bytes, size_t size) {
    return (gwi_source){.allocator = allocator,
                        .bytes = bytes,
                        .size = size,
                        .length = (int64_t)size,
                        .ended = true};
}

gw_status gwi_source_open(gwi_source *source, gwi_allocator *allocator, const char *file) {
    *source = (gwi_source){.allocator = allocator, .stream = file ? gwi_open_file(file) : stdin};
    if (!source->stream)
        return gwi_fail(GW_BAD_FILE, "%s", strerror(errno));
    source->length = gwi_bytes_left(source->stream);
    (void)gwi_source_extend(source);
    return gwi_source_status(source, GW_OK);
}

void gwi_source_close(gwi_source *source) {
    if (source->stream && source->stream != stdin)
        (void)fclose(source->stream);
    gwi_free(source->buffer);
    *source = (gwi_source){.ended = true};
}

static bool grow_buffer(gwi_source *source, size_t kept) {
    size_t wanted = GWI_MAX(2 * kept, (size_t)SMALLEST_WINDOW);
    // One byte more than the file holds is enough to meet its end.
    const int64_t left = source->length - (int64_t)source->offset;
    if (kept >= SMALLEST_WINDOW && left >= (int64_t)kept)
        wanted = GWI_MIN(wanted, (size_t)left + 1);
    if (source->buffer && wanted <= gwi_block_bytes(source->buffer))
        return true;
    uint8_t *buffer = gwi_resize(source->allocator, source->buffer, wanted, 1);
    if (buffer)
        source->bytes = source->buffer = buffer;
    return buffer != NULL;
}

bool gwi_source_extend(gwi_source *source) {
    GWI_ASSERT(source->at <= source->size);
    if (source->ended || !source->stream)
        return false;
    const size_t kept = source->size - source->at;
    if (source->at)
        memmove(source->buffer, source->buffer + source->at, kept);
    source->offset += source->at;
    source->at = 0;
    source->size = kept;
    if (!grow_buffer(source, kept)) {
        source->failure = GW_OUT_OF_MEMORY;
        source->ended = true;
        return false;
    }
    const size_t free_bytes = gwi_block_bytes(source->buffer) - kept;
    const size_t got = fread(source->buffer + kept, 1, free_bytes, source->stream);
    if (ferror(source->stream)) {
        source->failure = GW_BAD_FILE;
        source->error = errno;
    }
    source->size += got;
    source->ended = got < free_bytes;
    return got > 0;
}

gw_status gwi_source_status(const gwi_source *source, gw_status status) {
    if (source->failure == GW_OUT_OF_MEMORY)
        return gwi_fail(GW_OUT_OF_MEMORY, "out of memory to read the file");
    if (source->failure != GW_OK)
        return gwi_fail(source->failure, "%s", strerror(source->error));
    if (source->offset + source->size == 0)
        return gwi_fail(GW_BAD_FILE, "the file is empty");
    return status;
}

bool gwi_source_has(const gwi_source *source, size_t skip, const char *bytes, size_t count) {
    GWI_ASSERT(source->at <= source->size);
    return source->size - source->at >= skip + count &&
           memcmp(source->bytes + source->at + skip, bytes, count) == 0;
}

bool gwi_source_accept(gwi_source *source, const char *bytes) {
    const bool found = gwi_source_has(source, 0, bytes, strlen(bytes));
    source->at += found ? strlen(bytes) : 0;
    return found;
}

// A file may give any offset, so `at + count` could wrap round where size_t has 32 bits.
static bool holds(gwi_bytes file, size_t at, size_t count) {
    return at <= file.size && count <= file.size - at;
}

uint32_t gwi_big_endian(gwi_bytes file, size_t at, size_t count) {
    GWI_ASSERT(count <= sizeof(uint32_t));
    uint32_t value = 0;
    for (size_t i = 0; i < count && holds(file, at, count); i++)
        value = value << 8 | file.at[at + i];
    return value;
}

uint32_t gwi_little_endian(gwi_bytes file, size_t at, size_t count) {
    GWI_ASSERT(count <= sizeof(uint32_t));
    uint32_t value = 0;
    for (size_t i = 0; i < count && holds(file, at, count); i++)
        value |= (uint32_t)file.at[at + i] << 8 * i;
    return value;
}

bool gwi_bytes_are(gwi_bytes file, size_t at, const char *bytes, size_t count) {
    return holds(file, at, count) && memcmp(file.at + at, bytes, count) == 0;
}
