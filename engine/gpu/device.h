// An engine's GPU: pooled memory within a budget, and pooled streams.
#ifndef GWI_DEVICE_H
#define GWI_DEVICE_H

#include "gpu/driver.h"

GWI_BEGIN_C

typedef struct gwi_device gwi_device;

gw_status gwi_device_open(gwi_heap *heap, const gw_engine_options *options, gwi_device **device);
void gwi_device_close(gwi_device *device);
const gwi_gpu *gwi_device_gpu(const gwi_device *device);
void gwi_device_describe(gwi_device *device, gw_engine_info *info);

// Null, or the failure that lost the device.
const char *gwi_device_lost(gwi_device *device);

// Notes a driver call's status, since a lost device stays lost. Returns it.
gw_status gwi_device_note(gwi_device *device, gw_status status);

// Freed blocks are kept and handed out again, so a warm engine never calls CUDA for memory. They
// come uninitialised. Free one only when no queued work uses it. Null may be freed.
gw_status gwi_device_alloc(gwi_device *device, gwi_memory kind, size_t bytes, void **block);
void gwi_device_free(gwi_device *device, void *block);

// Give back the idle blocks, and the idle streams.
void gwi_device_trim(gwi_device *device);
void gwi_device_drop_streams(gwi_device *device);

// What is left of the budget, counting kept blocks as free.
size_t gwi_device_room(gwi_device *device);

// Work is queued without checks: a stream keeps its first failure, skips what follows, and reports
// it when waited for.
typedef struct gwi_stream {
    gwi_device *device;
    gwi_queue queue;
    uint64_t launches; // Since it was acquired.
    bool busy;         // Whether work has been noted since the last wait.
    gw_status status;
    char message[256];
    void *draft;       // Null, or the graph that takes its launches.
    gwi_nodes drafted; // The last of them.
    struct gwi_stream *next_idle;
} gwi_stream;

gw_status gwi_stream_acquire(gwi_device *device, gwi_stream **stream);
// Waits for any work that is left, so release a stream before freeing its memory. Takes null.
void gwi_stream_release(gwi_stream *stream);

// Keeps the status of a driver call made on the stream's queue.
void gwi_stream_note(gwi_stream *stream, gw_status status);
void gwi_stream_copy(gwi_stream *stream, void *to, const void *from, size_t bytes);
void gwi_stream_copy_rows(gwi_stream *stream, void *to, size_t to_pitch, const void *from,
                          size_t from_pitch, size_t bytes, size_t rows);
void gwi_stream_fill(gwi_stream *stream, void *to, int byte, size_t bytes);
void gwi_stream_launch(gwi_stream *stream, const void *kernel, gwi_shape shape,
                       const void *arguments);
// At least 1, also after a failure.
unsigned gwi_stream_resident_blocks(gwi_stream *stream, const void *kernel, gwi_shape shape);
gw_status gwi_stream_wait(gwi_stream *stream);

// The sides' work starts after what `home` has queued, and its work after the join waits for
// theirs. It takes over their failures and their counts of launches. Each of them, `home` too, must
// launch something in between, and they may number GWI_MOST_BRANCHES in all.
void gwi_stream_fork(gwi_stream *home, gwi_stream *const *sides, size_t count);
void gwi_stream_join(gwi_stream *home, gwi_stream *const *sides, size_t count);

// Launches between these two, here or on sides that fork and join, do not run: they become a graph.
// They may not be resident, and no other work may be queued. Free *graph unless it is null.
void gwi_stream_begin_graph(gwi_stream *stream);
void gwi_stream_end_graph(gwi_stream *stream, void **graph);

// Lays arrays out in one block. Carve once from a null base to learn `bytes`, allocate, and carve
// again from the block.
typedef struct gwi_carver {
    char *base;
    size_t bytes;
} gwi_carver;

static inline void *gwi_carve(gwi_carver *carver, size_t count, size_t size) {
    char *array = carver->base ? carver->base + carver->bytes : NULL;
    carver->bytes += (count * size + 255) / 256 * 256;
    return array;
}

GWI_END_C

#endif
