#include "common/output.h"

#include "common/system.h"
#include "engine/platform/files.h"

#include <errno.h>
#include <stdlib.h>
#include <strings.h>

// The analyser is kept out of stb's code, which is not ours to fix.
#ifndef __clang_analyzer__
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#endif
#include <stb_image_write.h>

enum { CHANNELS = 3 };

typedef struct text_job {
    void (*print)(FILE *stream, const void *context);
    const void *context;
} text_job;

typedef struct bytes_job {
    const void *bytes;
    size_t count;
} bytes_job;

typedef struct png_job {
    int32_t width, height;
    const uint32_t *pixels;
} png_job;

// Only encoding a PNG can fail by itself, and only for want of memory.
static bool save(const char *file, bool (*write)(FILE *, void *), void *job, problem *why) {
    const int error = gwi_replace_file(file, write, job);
    return error == 0 || set_problem(why, "cannot write %s: %s", file,
                                     strerror(error == ECANCELED ? ENOMEM : error));
}

static bool write_text(FILE *stream, void *context) {
    const text_job *job = context;
    job->print(stream, job->context);
    return true;
}

bool save_text(const char *file, void (*print)(FILE *stream, const void *context),
               const void *context, problem *why) {
    return save(file, write_text, &(text_job){print, context}, why);
}

static void print_bytes(FILE *stream, const void *context) {
    const bytes_job *job = context;
    fwrite(job->bytes, 1, job->count, stream);
}

bool save_bytes(const char *file, const void *bytes, size_t count, problem *why) {
    return save_text(file, print_bytes, &(bytes_job){bytes, count}, why);
}

static void take_encoded(void *stream, void *bytes, int count) {
    print_bytes(stream, &(bytes_job){bytes, (size_t)count});
}

static bool write_png(FILE *stream, void *context) {
    const png_job *job = context;
    const size_t count = (size_t)job->width * (size_t)job->height;
    uint8_t *rgb = malloc(count * CHANNELS);
    if (!rgb)
        return false;
    for (size_t i = 0; i < count; i++) {
        rgb[CHANNELS * i] = (uint8_t)(job->pixels[i] >> 16);
        rgb[CHANNELS * i + 1] = (uint8_t)(job->pixels[i] >> 8);
        rgb[CHANNELS * i + 2] = (uint8_t)job->pixels[i];
    }
    const bool encoded =
        stbi_write_png_to_func(take_encoded, stream, job->width, job->height, CHANNELS, rgb, 0);
    free(rgb);
    return encoded;
}

bool save_png(const char *file, int32_t width, int32_t height, const uint32_t *pixels,
              problem *why) {
    return save(file, write_png, &(png_job){width, height, pixels}, why);
}

bool same_file(const char *first, const char *second) {
    file_identity a, b;
    return identify_file(first, &a) && identify_file(second, &b) && a.volume == b.volume &&
           a.number == b.number;
}

bool has_extension(const char *file, const char *extension) {
    const char *dot = strrchr(file, '.');
    return dot && strcasecmp(dot, extension) == 0;
}
