// Files that are written whole or not at all: after a failure, any old file is as it was.
#ifndef COMMON_OUTPUT_H
#define COMMON_OUTPUT_H

#include "common/messages.h"

#include <stdio.h>

bool save_bytes(const char *file, const void *bytes, size_t count, problem *why);

// Saves what `print` prints. It need not check its writes.
bool save_text(const char *file, void (*print)(FILE *stream, const void *context),
               const void *context, problem *why);

// `pixels` holds 0xRRGGBB, row by row. The top byte is ignored.
bool save_png(const char *file, int32_t width, int32_t height, const uint32_t *pixels,
              problem *why);

// Whether both names lead to one file that exists.
bool same_file(const char *first, const char *second);

// Whether the name ends with an extension such as ".png", in any case.
bool has_extension(const char *file, const char *extension);

#endif
