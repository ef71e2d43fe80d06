// Everything that the library asks of a device. The build links driver_cuda.c or driver_none.c, and
// tests link an emulator. Each call leaves the thread's CUDA context, and any graph that the
// program is capturing, as they were. Failures set the message.
#ifndef GWI_DEVICE_DRIVER_H
#define GWI_DEVICE_DRIVER_H

#include "engine/core/memory.h"
#include "kernel.h"

GWI_BEGIN_C

enum { GWI_MOST_BRANCHES = 8 }; // Streams that work side by side for one search.

typedef struct gwi_gpu {
    int index;
    char name[256];
    int driver_version;
    int multiprocessors;         // Those that the engine may use.
    size_t shared_bytes;         // The most shared memory that a block can be given.
    size_t free_bytes;           // When it was opened.
    struct gwi_context *context; // The driver's own.
} gwi_gpu;

typedef struct gwi_shape {
    unsigned blocks;
    unsigned blocks_y; // The grid's second dimension. 0 means 1.
    unsigned threads;
    size_t shared_bytes; // Dynamic.
    bool resident;       // All blocks must run at once, so that they may wait for each other.
} gwi_shape;

typedef enum gwi_memory {
    GWI_ON_DEVICE,
    GWI_PINNED // On the host; kernels can also read and write it, at the same address.
} gwi_memory;

// A non-blocking stream, and the event by which others follow it.
typedef struct gwi_queue {
    const gwi_gpu *gpu;
    void *stream, *event;
} gwi_queue;

// Loads every kernel, so that no launch has to.
gw_status gwi_driver_open(gwi_allocator *allocator, const gw_engine_options *options, gwi_gpu *gpu);
void gwi_driver_close(const gwi_gpu *gpu);

// Between these two, other code that calls CUDA, such as a plugin's, finds our GPU current and is
// as harmless to a capture as we are. Leave only if entering succeeded, and do not enter twice.
typedef struct gwi_caller {
    int capture_mode;
    bool has_turn; // Whether it holds a context that takes one thread at a time.
} gwi_caller;

gw_status gwi_driver_enter(const gwi_gpu *gpu, gwi_caller *caller);
void gwi_driver_leave(const gwi_gpu *gpu, gwi_caller caller);

gw_status gwi_driver_free_bytes(const gwi_gpu *gpu, size_t *bytes);
gw_status gwi_driver_alloc(const gwi_gpu *gpu, gwi_memory kind, size_t bytes, void **block);
// No queued work may use the block. Freeing pinned memory waits for the whole device.
void gwi_driver_free(const gwi_gpu *gpu, gwi_memory kind, void *block);

gw_status gwi_driver_create_queue(const gwi_gpu *gpu, gwi_queue *queue);
void gwi_driver_destroy_queue(const gwi_queue *queue);

// Copies `rows` runs of `bytes`, between any two kinds of memory.
gw_status gwi_driver_copy(const gwi_queue *queue, void *to, size_t to_pitch, const void *from,
                          size_t from_pitch, size_t bytes, size_t rows);
gw_status gwi_driver_fill(const gwi_queue *queue, void *to, int byte, size_t bytes);

// Every kernel takes one struct by value, so one launcher serves them all.
gw_status gwi_driver_launch(const gwi_queue *queue, const gwi_kernel *kernel, gwi_shape shape,
                            const void *arguments);

// How many blocks of that shape our multiprocessors run at once.
gw_status gwi_driver_resident_blocks(const gwi_gpu *gpu, const gwi_kernel *kernel, gwi_shape shape,
                                     unsigned *blocks);

// Marks the work queued so far; makes a queue's later work wait for another's last mark.
gw_status gwi_driver_mark(const gwi_queue *queue);
gw_status gwi_driver_follow(const gwi_queue *queue, const gwi_queue *leader);

// Waiting may move the queue's mark. Polling never waits.
gw_status gwi_driver_wait(const gwi_queue *queue);
gw_status gwi_driver_poll(const gwi_queue *queue, bool *done);
// Waits for a stream of the program's. Null is the legacy stream of the GPU's primary context.
gw_status gwi_driver_wait_for_program(const gwi_gpu *gpu, void *stream);

// A draft is a graph in the making: launches, each after some of the earlier ones. It is not
// captured from a stream, since the program's own cudaDeviceSynchronize() would then fail, and
// spoil the capture. Finishing a draft frees it, whatever the status. *graph is null, or an earlier
// graph, which is rewritten if it has the same form and else freed. Freeing a graph that has
// branches waits for the whole device.
typedef struct gwi_nodes {
    void *items[GWI_MOST_BRANCHES];
    size_t count;
} gwi_nodes;

gw_status gwi_driver_begin_draft(const gwi_gpu *gpu, void **draft);
gw_status gwi_driver_draft_launch(const gwi_gpu *gpu, void *draft, const gwi_nodes *after,
                                  const gwi_kernel *kernel, gwi_shape shape, const void *arguments,
                                  void **node);
gw_status gwi_driver_finish_draft(const gwi_gpu *gpu, void *draft, void **graph);
gw_status gwi_driver_replay_graph(const gwi_queue *queue, void *graph);
void gwi_driver_free_graph(const gwi_gpu *gpu, void *graph);

GWI_END_C

#endif
