// stb_image and stb_image_write, compiled static because games have copies of their own.
//
// stb passes no context to its allocator, asserts that some allocations succeed, and leaks when
// others fail. So the blocks that it allocates are kept in a list. A failure jumps straight out of
// stb, and the blocks that are left in the list are freed.
#include "codec.h"

#include "engine/core/status.h"
#include "engine/platform/threads.h"

#include <setjmp.h>

typedef struct link {
    GWI_ALIGNED_AS_MALLOC struct link *previous;
    struct link *next;
} link;

typedef struct stb_context {
    gwi_allocator *allocator;
    size_t largest_block; // A few bytes of a damaged PNG can inflate without end.
    // The head of a circular list of stb's blocks, each of which begins with its link.
    link blocks;
    gw_status status;
    jmp_buf escape;
    gwi_bytes file;
    gwi_image image;
    bool is_deep;
} stb_context;

// The context of the stb function that this thread is in, for the allocator to find. It is null
// between calls.
static GWI_THREAD_LOCAL stb_context *running;

static _Noreturn void abandon(gw_status status) {
    running->status = status;
    longjmp(running->escape, 1);
}

static link *unlink_block(const void *memory) {
    link *block = (link *)memory - 1;
    block->previous->next = block->next;
    block->next->previous = block->previous;
    return block;
}

static void release(void *memory) {
    if (memory)
        gwi_free(unlink_block(memory));
}

static void *reallocate(void *memory, size_t old_size, size_t size) {
    if (size > running->largest_block)
        abandon(gwi_fail(GW_BAD_FILE, "it holds more data than its size calls for"));
    // Zeroed, since stb leaves pixels unwritten where a damaged file has none.
    link *block = gwi_alloc_zeroed(running->allocator, sizeof *block + size, 1);
    if (!block)
        abandon(GW_OUT_OF_MEMORY);
    *block = (link){&running->blocks, running->blocks.next};
    block->previous->next = block->next->previous = block;
    if (memory)
        memcpy(block + 1, memory, GWI_MIN(old_size, size));
    release(memory);
    return block + 1;
}

#define ALLOCATE(size) reallocate(NULL, 0, (size_t)(size))
#define REALLOCATE(memory, old_size, size) reallocate(memory, (size_t)(old_size), (size_t)(size))
#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : abandon(gwi_fail(GW_BAD_FILE, "its data is inconsistent")))

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_BMP
#define STBI_ONLY_GIF
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_FAILURE_USERMSG
#define STBI_MAX_DIMENSIONS GW_MAX_SIDE
#define STBI_MALLOC ALLOCATE
#define STBI_REALLOC_SIZED REALLOCATE
#define STBI_FREE release
#define STBI_ASSERT REQUIRE

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_MALLOC ALLOCATE
#define STBIW_REALLOC_SIZED REALLOCATE
#define STBIW_FREE release
#define STBIW_ASSERT REQUIRE

// stb declares functions that these options leave undefined, which is reported at the file's end.
#pragma GCC diagnostic ignored "-Wunused-function"
#ifndef __clang__
// GCC cannot see that reading from memory never calls stb's unset callbacks.
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
// stb's JPEG arithmetic overflows on damaged data, which spoils only the pixels.
GWI_BEGIN_ALLOW_OVERFLOW
#include <stb_image.h>
#include <stb_image_write.h>
GWI_END_ALLOW_OVERFLOW

// Runs `work`, which returns the one allocation that is to be kept. That ends up in image.block.
static gw_status run(stb_context *context, const void *(*work)(stb_context *context)) {
    GWI_ASSERT(!running);
    context->blocks = (link){&context->blocks, &context->blocks};
    running = context;
    if (setjmp(context->escape) == 0)
        context->image.block = unlink_block(work(context));
    while (context->blocks.next != &context->blocks)
        release(context->blocks.next + 1);
    running = NULL;
    return context->status;
}

static const void *decode(stb_context *context) {
    gwi_image *image = &context->image;
    int channels = 0;
    stbi__g_failure_reason = NULL; // Some failures leave the last one's reason.
    const uint8_t *bytes = context->file.at;
    const int size = (int)context->file.size;
    if (context->is_deep)
        image->samples =
            stbi_load_16_from_memory(bytes, size, &image->width, &image->height, &channels, 0);
    else
        image->pixels =
            stbi_load_from_memory(bytes, size, &image->width, &image->height, &channels, 0);
    const char *reason = stbi_failure_reason();
    if (!image->pixels && !image->samples)
        abandon(gwi_fail(GW_BAD_FILE, "%s", reason && *reason ? reason : "its data is wrong"));
    image->channels = (size_t)channels;
    return context->is_deep ? (const void *)image->samples : image->pixels;
}

typedef struct decoding {
    stb_context *context;
    char message[GWI_MESSAGE_SIZE];
} decoding;

static void *decode_and_report(void *argument) {
    decoding *job = argument;
    if (run(job->context, decode) != GW_OK)
        (void)snprintf(job->message, sizeof job->message, "%s", gw_error_message());
    return NULL;
}

// stb decodes a GIF by recursion, up to thousands of calls deep, which the caller's stack may be
// too small for. So it gets a thread of its own, where the system has threads.
static gw_status decode_gif(stb_context *context) {
    decoding job = {.context = context};
    gwi_thread thread;
    if (!gwi_thread_start(&thread, decode_and_report, &job))
        return run(context, decode);
    gwi_thread_join(thread);
    return context->status == GW_OK ? GW_OK : gwi_fail(context->status, "%s", job.message);
}

gw_status gwi_decode_pixels(gwi_allocator *allocator, gwi_bytes file, gw_point size, bool deep,
                            gwi_image *image) {
    // The largest block that a sound file needs has eight bytes for each pixel, rounded up to whole
    // JPEG blocks, in a buffer whose size has just doubled.
    const uint64_t pixels = (uint64_t)(size.x + 32) * (uint64_t)(size.y + 32);
    const uint64_t largest = 16 * pixels + 2 * (uint64_t)file.size + (1 << 20);
    stb_context context = {.allocator = allocator,
                           .largest_block = (size_t)GWI_MIN(largest, (uint64_t)SIZE_MAX / 2),
                           .file = file,
                           .is_deep = deep};
    const bool gif = file.size >= 3 && memcmp(file.at, "GIF", 3) == 0;
    GWI_TRY(gif ? decode_gif(&context) : run(&context, decode));
    *image = context.image;
    return GW_OK;
}

static const void *encode(stb_context *context) {
    const gwi_image *image = &context->image;
    int size = 0;
    context->file.at = stbi_write_png_to_mem(image->pixels, 0, image->width, image->height,
                                             (int)image->channels, &size);
    context->file.size = (size_t)size;
    return context->file.at;
}

gw_status gwi_encode_png(gwi_allocator *allocator, const gwi_image *image, gwi_bytes *png,
                         void **block) {
    stb_context context = {.allocator = allocator, .largest_block = SIZE_MAX / 2, .image = *image};
    GWI_TRY(run(&context, encode));
    *png = context.file;
    *block = context.image.block;
    return GW_OK;
}

static const void *inflate(stb_context *context) {
    int size = 0;
    const char *bytes =
        stbi_zlib_decode_malloc((const char *)context->file.at, (int)context->file.size, &size);
    if (!bytes)
        abandon(gwi_fail(GW_BAD_FILE, "the compressed text is damaged"));
    context->file = (gwi_bytes){(const uint8_t *)bytes, (size_t)size};
    return bytes;
}

gw_status gwi_inflate(gwi_allocator *allocator, gwi_bytes packed, size_t limit, gwi_bytes *unpacked,
                      void **block) {
    stb_context context = {.allocator = allocator, .largest_block = limit, .file = packed};
    GWI_TRY(run(&context, inflate));
    *unpacked = context.file;
    *block = context.image.block;
    return GW_OK;
}

uint32_t gwi_png_checksum(const uint8_t *bytes, size_t count) {
    return stbiw__crc32((unsigned char *)bytes, (int)count);
}
