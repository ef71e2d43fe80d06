// What the fuzz targets share. They link maps/ without the engine, and stand in for its allocator.
#ifndef GRIDWAVE_FUZZ_HARNESS_H
#define GRIDWAVE_FUZZ_HARNESS_H

#include <gridwave/gridwave.h>

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool condition) {
    if (!condition)
        abort();
}

// A failure must have one line of message.
void check_failure(gw_status status);

// Checks that a grid's points and strings can be trusted, and frees it.
void check_grid(gw_grid *grid);

// Decodes a file with options that its length picks, and checks the result.
void decode(const uint8_t *data, size_t size);

#endif
