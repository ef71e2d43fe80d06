#include "stream.h"

#include "device_state.h"
#include "engine/core/engine_state.h"
#include "engine/core/status.h"

// What one multiprocessor of a slow card gets through in a millisecond.
static const double CELLS_PER_MS = 1 << 18, FILLED_BYTES_PER_MS = 1 << 22;
// Shorter slices would be mostly the gaps between them.
static const double SHORTEST_SLICE_MS = 0.05;

gw_status gwi_stream_acquire(gwi_device *device, gwi_stream **stream) {
    *stream = NULL;
    if (gwi_device_lost(device))
        return gwi_fail(GW_DEVICE_LOST, "%s", gwi_device_lost(device));
    gwi_lock(&device->lock);
    gwi_stream *idle = device->idle_streams;
    if (idle)
        device->idle_streams = idle->next_idle;
    gwi_unlock(&device->lock);

    if (!idle) {
        idle = gwi_alloc_zeroed(device->allocator, 1, sizeof *idle);
        if (!idle)
            return GW_OUT_OF_MEMORY;
        const gw_status status = gwi_driver_create_queue(&device->gpu, &idle->queue);
        if (status != GW_OK) {
            gwi_free(idle);
            return gwi_device_note(device, status);
        }
    }
    *idle = (gwi_stream){
        .device = device, .queue = idle->queue, .graphs = {idle->graphs[0], idle->graphs[1]}};
    *stream = idle;
    return GW_OK;
}

void gwi_stream_release(gwi_stream *stream) {
    if (!stream)
        return;
    GWI_ASSERT(!stream->draft);
    gwi_device *device = stream->device;
    if (stream->busy)
        (void)gwi_device_note(device, gwi_driver_wait(&stream->queue));
    gwi_lock(&device->lock);
    stream->next_idle = device->idle_streams;
    device->idle_streams = stream;
    gwi_unlock(&device->lock);
}

void gwi_stream_drop_idle(gwi_device *device) {
    gwi_lock(&device->lock);
    gwi_stream *idle = device->idle_streams;
    device->idle_streams = NULL;
    gwi_unlock(&device->lock);
    while (idle) {
        gwi_stream *stream = idle;
        idle = stream->next_idle;
        for (size_t i = 0; i < GWI_COUNT(stream->graphs); i++)
            if (stream->graphs[i])
                gwi_driver_free_graph(&device->gpu, stream->graphs[i]);
        gwi_driver_destroy_queue(&stream->queue);
        gwi_free(stream);
    }
}

void gwi_stream_note(gwi_stream *stream, gw_status status) {
    stream->busy = true;
    if (status == GW_OK || stream->status != GW_OK)
        return;
    stream->status = gwi_device_note(stream->device, status);
    (void)snprintf(stream->message, sizeof stream->message, "%s", gw_error_message());
}

void gwi_stream_copy(gwi_stream *stream, void *to, const void *from, size_t bytes) {
    gwi_stream_copy_rows(stream, to, bytes, from, bytes, bytes, 1);
}

void gwi_stream_copy_rows(gwi_stream *stream, void *to, size_t to_pitch, const void *from,
                          size_t from_pitch, size_t bytes, size_t rows) {
    if (stream->status == GW_OK && bytes && rows)
        gwi_stream_note(
            stream, gwi_driver_copy(&stream->queue, to, to_pitch, from, from_pitch, bytes, rows));
}

// How many items fit in one launch: at least 1, and a multiple of `unit` unless it is all of them.
static size_t slice_of(const gwi_stream *stream, size_t items, double per_ms, size_t unit) {
    const gwi_device *device = stream->device;
    const double fit =
        GWI_MAX(device->launch_ms, SHORTEST_SLICE_MS) * per_ms * device->gpu.multiprocessors;
    return fit >= (double)items ? items : ((size_t)fit / unit + 1) * unit;
}

void gwi_stream_fill(gwi_stream *stream, void *to, int byte, size_t bytes) {
    const size_t slice = slice_of(stream, bytes, FILLED_BYTES_PER_MS, 4096);
    for (size_t done = 0; done < bytes && stream->status == GW_OK; done += slice)
        gwi_stream_note(stream, gwi_driver_fill(&stream->queue, (char *)to + done, byte,
                                                GWI_MIN(slice, bytes - done)));
}

void gwi_stream_launch(gwi_stream *stream, const gwi_kernel *kernel, gwi_shape shape,
                       const void *arguments) {
    if (stream->status != GW_OK || !shape.blocks)
        return;
    stream->launches++;
    if (!stream->draft) {
        gwi_stream_note(stream, gwi_driver_launch(&stream->queue, kernel, shape, arguments));
        return;
    }
    void *node = NULL;
    gwi_stream_note(stream,
                    gwi_driver_draft_launch(stream->queue.gpu, stream->draft, &stream->drafted,
                                            kernel, shape, arguments, &node));
    stream->drafted = (gwi_nodes){{node}, 1};
}

void gwi_stream_launch_slices(gwi_stream *stream, const gwi_kernel *kernel, gwi_shape shape,
                              size_t cells_per_block, const void *arguments,
                              uint32_t *first_block) {
    const unsigned blocks = shape.blocks;
    const double cells = (double)cells_per_block * GWI_MAX(shape.blocks_y, 1);
    const unsigned slice = (unsigned)slice_of(stream, blocks, CELLS_PER_MS / cells, 1);
    for (*first_block = 0; *first_block < blocks; *first_block += slice) {
        shape.blocks = GWI_MIN(slice, blocks - *first_block);
        gwi_stream_launch(stream, kernel, shape, arguments);
    }
}

unsigned gwi_stream_resident_blocks(gwi_stream *stream, const gwi_kernel *kernel, gwi_shape shape) {
    unsigned blocks = 0;
    gwi_stream_note(stream, gwi_driver_resident_blocks(stream->queue.gpu, kernel, shape, &blocks));
    return GWI_MAX(blocks, 1);
}

gw_status gwi_stream_wait(gwi_stream *stream) {
    gwi_stream_note(stream, gwi_driver_wait(&stream->queue));
    stream->busy = false;
    return stream->status == GW_OK ? GW_OK : gwi_fail(stream->status, "%s", stream->message);
}

// ---- Forks, joins and graphs

void gwi_stream_fork(gwi_stream *parent, gwi_stream *const *sides, size_t count) {
    GWI_ASSERT(count < GWI_MOST_BRANCHES);
    parent->branched = true;
    if (parent->status == GW_OK && !parent->draft)
        gwi_stream_note(parent, gwi_driver_mark(&parent->queue));
    for (size_t i = 0; i < count; i++) {
        gwi_stream *side = sides[i];
        side->draft = parent->draft;
        side->drafted = parent->drafted;
        if (parent->status == GW_OK && !parent->draft)
            gwi_stream_note(parent, gwi_driver_follow(&side->queue, &parent->queue));
        side->status = parent->status;
    }
}

void gwi_stream_join(gwi_stream *parent, gwi_stream *const *sides, size_t count) {
    for (size_t i = 0; i < count; i++) {
        gwi_stream *side = sides[i];
        parent->launches += side->launches;
        side->launches = 0;
        side->draft = NULL;
        if (parent->status == GW_OK && side->status != GW_OK)
            gwi_stream_note(parent, gwi_fail(side->status, "%s", side->message));
        if (parent->status != GW_OK)
            continue;
        if (parent->draft) {
            parent->drafted.items[parent->drafted.count++] = side->drafted.items[0];
            continue;
        }
        gwi_stream_note(parent, gwi_driver_mark(&side->queue));
        gwi_stream_note(parent, gwi_driver_follow(&parent->queue, &side->queue));
    }
}

void gwi_stream_begin_graph(gwi_stream *stream) {
    stream->drafted.count = 0;
    stream->branched = false;
    if (stream->status == GW_OK)
        gwi_stream_note(stream, gwi_driver_begin_draft(stream->queue.gpu, &stream->draft));
}

void gwi_stream_end_graph(gwi_stream *stream, void **graph) {
    void **kept = &stream->graphs[stream->branched];
    if (stream->draft)
        gwi_stream_note(stream, gwi_driver_finish_draft(stream->queue.gpu, stream->draft, kept));
    stream->draft = NULL;
    *graph = stream->status == GW_OK ? *kept : NULL;
}

// ---- Large copies

// Their pinned buffer has two halves, so that the bus fills or drains one while the threads work on
// the other.

enum { HALF = 4 << 20, SMALLEST = 1 << 20, FEWEST_THREADS = 2 };

// Null if the copy is better left to CUDA.
static char *take_buffer(gw_engine *engine, size_t bytes) {
    void *buffer = NULL;
    if (bytes >= SMALLEST && engine->options.threads >= FEWEST_THREADS)
        (void)gwi_device_alloc(engine->device, GWI_PINNED, 2 * (size_t)HALF, &buffer);
    return buffer;
}

void gwi_warm_transfers(gw_engine *engine) {
    gwi_device_free(engine->device, take_buffer(engine, SMALLEST));
}

gw_status gwi_upload(gw_engine *engine, gwi_stream *stream, void *to, const void *from,
                     size_t bytes) {
    char *buffer = take_buffer(engine, bytes);
    if (!buffer)
        gwi_stream_copy(stream, to, from, bytes);
    for (size_t done = 0; buffer && done < bytes; done += HALF) {
        char *half = buffer + done / HALF % 2 * HALF;
        const size_t part = GWI_MIN(bytes - done, HALF);
        gwi_parallel_copy(engine, half, (const char *)from + done, part);
        if (done > 0)
            (void)gwi_stream_wait(stream); // The stream keeps its failure.
        gwi_stream_copy(stream, (char *)to + done, half, part);
    }
    const gw_status status = gwi_stream_wait(stream);
    gwi_device_free(engine->device, buffer);
    return status;
}

gw_status gwi_download(gw_engine *engine, gwi_stream *stream, void *to, const void *from,
                       size_t bytes) {
    char *buffer = take_buffer(engine, bytes);
    // A copy to ordinary memory would itself wait for the earlier work, and keep a core busy.
    if (!buffer && stream->busy)
        (void)gwi_stream_wait(stream); // The stream keeps its failure.
    gwi_stream_copy(stream, buffer ? buffer : to, from, buffer ? GWI_MIN(bytes, HALF) : bytes);
    if (buffer)
        gwi_pool_stand_by(engine->pool);
    gw_status status = gwi_stream_wait(stream);
    for (size_t done = 0; buffer && status == GW_OK && done < bytes; done += HALF) {
        const size_t next = done + HALF;
        if (next < bytes)
            gwi_stream_copy(stream, buffer + next / HALF % 2 * HALF, (const char *)from + next,
                            GWI_MIN(bytes - next, HALF));
        gwi_parallel_copy(engine, (char *)to + done, buffer + done / HALF % 2 * HALF,
                          GWI_MIN(bytes - done, HALF));
        status = gwi_stream_wait(stream);
    }
    gwi_device_free(engine->device, buffer);
    return status;
}
