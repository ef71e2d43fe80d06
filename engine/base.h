// What every part of the library needs: failures, host memory and growing lists.
#ifndef GWI_BASE_H
#define GWI_BASE_H

#include "os.h"
#include "rules.h"

GWI_BEGIN_C

enum { GWI_MESSAGE_SIZE = 1024 };

// Sets this thread's message. The arguments may include the current one.
void gwi_set_message(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Sets the message and yields the status: `return gwi_fail(GW_BAD_FILE, "%s is empty", name)`.
#define gwi_fail(status, ...) (gwi_set_message(__VA_ARGS__), (gw_status)(status))

#define GWI_TRY(call)                                                                              \
    do {                                                                                           \
        const gw_status gwi_tried = (call);                                                        \
        if (gwi_tried != GW_OK)                                                                    \
            return gwi_tried;                                                                      \
    } while (0)

#define GWI_REQUIRE(argument)                                                                      \
    do {                                                                                           \
        if (!(argument))                                                                           \
            return gwi_fail(GW_BAD_ARGUMENT, "%s: %s is null", __func__, #argument);               \
    } while (0)

#define GWI_MIN(a, b) ((a) < (b) ? (a) : (b))
#define GWI_MAX(a, b) ((a) > (b) ? (a) : (b))
#define GWI_COUNT(array) (sizeof(array) / sizeof((array)[0]))

// Copies the caller's size-prefixed options, which may be null or from another release, into ours.
// Fields that the caller lacks are zero; fields that we lack must be.
gw_status gwi_read_options(void *ours, size_t our_size, const void *theirs, const char *type);

// An engine's allocator and its count of bytes. It lasts until its last block is freed.
typedef struct gwi_heap gwi_heap;

gwi_heap *gwi_heap_create(const gw_engine_options *options);
void gwi_heap_release(gwi_heap *heap);
bool gwi_heap_trim(gwi_heap *heap); // Gives back the freed blocks that it keeps. False if none.
size_t gwi_heap_bytes(gwi_heap *heap);
gwi_heap *gwi_heap_of(const void *block);
gwi_heap *gwi_engine_heap(gw_engine *engine); // Null for a null engine.
gwi_heap *gwi_map_heap(gw_map *map);

// A null heap is malloc. On failure these set the message and return null; the caller returns
// GW_OUT_OF_MEMORY. A failed resize leaves the block as it was.
void *gwi_alloc(gwi_heap *heap, size_t count, size_t size);
void *gwi_alloc_zeroed(gwi_heap *heap, size_t count, size_t size);
void *gwi_resize(gwi_heap *heap, void *block, size_t count, size_t size);
void gwi_free(const void *block);
size_t gwi_block_bytes(const void *block); // 0 for null.

// Makes room for `count` items, at least doubling. Returns the block, or null as gwi_resize does.
void *gwi_reserve(gwi_heap *heap, void *block, size_t count, size_t size);

// A growing list. It starts as {.heap = heap}, and ends with gwi_free(list.items).
typedef struct gwi_points {
    gwi_heap *heap;
    gw_point *items;
    size_t count;
} gwi_points;

// Adds `count` unwritten points and returns the first, or null.
gw_point *gwi_points_extend(gwi_points *points, size_t count);
gw_status gwi_points_add(gwi_points *points, gw_point point);

GWI_END_C

#endif
