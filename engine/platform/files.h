// Opening and replacing files. On Windows, their names are UTF-8.
#ifndef GWI_PLATFORM_FILES_H
#define GWI_PLATFORM_FILES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// Opens a file to read its bytes, or returns null and sets errno.
FILE *gwi_open_file(const char *path);

// How many bytes a stream has still to give, or -1 if it has none or cannot say, as a pipe cannot.
int64_t gwi_bytes_left(FILE *stream);

// Writes a file whole or not at all: `write` fills a new file, which then takes the old one's place
// and permissions. A device or a pipe is written directly. `write` need not check its stream, and
// returns false for a failure of its own. Returns 0, or an errno: ECANCELED for such a failure.
int gwi_replace_file(const char *path, bool (*write)(FILE *stream, void *context), void *context);

#endif
