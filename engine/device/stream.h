// Pooled streams, and the work that is queued on them.
#ifndef GWI_DEVICE_STREAM_H
#define GWI_DEVICE_STREAM_H

#include "device.h"

GWI_BEGIN_C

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
    bool branched;     // Whether the draft has forked.
    // The last graph without branches, and the last with them. They stay with the stream in its
    // pool, to be rewritten, so that no query has to free one that has branches.
    void *graphs[2];
    struct gwi_stream *next_idle;
} gwi_stream;

gw_status gwi_stream_acquire(gwi_device *device, gwi_stream **stream);
// Waits for any work that is left, so release a stream before freeing its memory. Takes null.
void gwi_stream_release(gwi_stream *stream);
void gwi_stream_drop_idle(gwi_device *device);

// Keeps the status of a driver call made on the stream's queue.
void gwi_stream_note(gwi_stream *stream, gw_status status);
void gwi_stream_copy(gwi_stream *stream, void *to, const void *from, size_t bytes);
void gwi_stream_copy_rows(gwi_stream *stream, void *to, size_t to_pitch, const void *from,
                          size_t from_pitch, size_t bytes, size_t rows);
void gwi_stream_fill(gwi_stream *stream, void *to, int byte, size_t bytes);
void gwi_stream_launch(gwi_stream *stream, const gwi_kernel *kernel, gwi_shape shape,
                       const void *arguments);
// For a kernel that makes one simple pass over cells, and so cannot stop by the clock. Launches its
// blocks in slices that keep to the engine's bound. The kernel adds *first_block, which is one of
// its arguments, to blockIdx.x.
void gwi_stream_launch_slices(gwi_stream *stream, const gwi_kernel *kernel, gwi_shape shape,
                              size_t cells_per_block, const void *arguments, uint32_t *first_block);
// At least 1, also after a failure.
unsigned gwi_stream_resident_blocks(gwi_stream *stream, const gwi_kernel *kernel, gwi_shape shape);
gw_status gwi_stream_wait(gwi_stream *stream);

// Work on the side streams starts after what `parent` has queued, and the parent's work after the
// join waits for theirs. It takes over their failures and their counts of launches. Each of them,
// `parent` too, must launch something in between, and they may number GWI_MOST_BRANCHES in all.
void gwi_stream_fork(gwi_stream *parent, gwi_stream *const *sides, size_t count);
void gwi_stream_join(gwi_stream *parent, gwi_stream *const *sides, size_t count);

// Launches between these two, here or on sides that fork and join, do not run: they become a graph.
// They may not be resident, and no other work may be queued. *graph is null after a failure. It is
// the stream's own, and lasts until the stream makes another or is released.
void gwi_stream_begin_graph(gwi_stream *stream);
void gwi_stream_end_graph(gwi_stream *stream, void **graph);

// Large copies between the device and ordinary host memory. CUDA passes those through a pinned
// buffer on one thread, which is several times slower than the bus. These use all the threads. Both
// wait for the stream's earlier work, and for the copy.
gw_status gwi_upload(gw_engine *engine, gwi_stream *stream, void *to, const void *from,
                     size_t bytes);
gw_status gwi_download(gw_engine *engine, gwi_stream *stream, void *to, const void *from,
                       size_t bytes);

// Leaves their buffer in the device's pool, since pinning memory takes milliseconds.
void gwi_warm_transfers(gw_engine *engine);

GWI_END_C

#endif
