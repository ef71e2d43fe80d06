#include "bytes.h"

#include "engine/core/base.h"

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
