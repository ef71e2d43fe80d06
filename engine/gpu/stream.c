// Pooled streams that keep their first failure.
#include "gpu/device_state.h"

gw_status gwi_stream_acquire(gwi_device *device, gwi_stream **stream) {
    *stream = NULL;
    if (gwi_device_lost(device))
        return gwi_fail(GW_DEVICE_LOST, "%s", gwi_device_lost(device));
    pthread_mutex_lock(&device->lock);
    gwi_stream *idle = device->idle_streams;
    if (idle)
        device->idle_streams = idle->next_idle;
    pthread_mutex_unlock(&device->lock);

    if (!idle) {
        idle = gwi_alloc(device->heap, 1, sizeof *idle);
        if (!idle)
            return GW_OUT_OF_MEMORY;
        const gw_status status = gwi_driver_create_queue(&device->gpu, &idle->queue);
        if (status != GW_OK) {
            gwi_free(idle);
            return gwi_device_note(device, status);
        }
    }
    *idle = (gwi_stream){.device = device, .queue = idle->queue};
    *stream = idle;
    return GW_OK;
}

void gwi_stream_release(gwi_stream *stream) {
    if (!stream)
        return;
    gwi_device *device = stream->device;
    if (stream->busy)
        (void)gwi_device_note(device, gwi_driver_wait(&stream->queue));
    pthread_mutex_lock(&device->lock);
    stream->next_idle = device->idle_streams;
    device->idle_streams = stream;
    pthread_mutex_unlock(&device->lock);
}

void gwi_device_drop_streams(gwi_device *device) {
    pthread_mutex_lock(&device->lock);
    gwi_stream *idle = device->idle_streams;
    device->idle_streams = NULL;
    pthread_mutex_unlock(&device->lock);
    while (idle) {
        gwi_stream *stream = idle;
        idle = stream->next_idle;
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

void gwi_stream_fill(gwi_stream *stream, void *to, int byte, size_t bytes) {
    if (stream->status == GW_OK && bytes)
        gwi_stream_note(stream, gwi_driver_fill(&stream->queue, to, byte, bytes));
}

void gwi_stream_launch(gwi_stream *stream, const void *kernel, gwi_shape shape,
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

unsigned gwi_stream_resident_blocks(gwi_stream *stream, const void *kernel, gwi_shape shape) {
    unsigned blocks = 0;
    gwi_stream_note(stream, gwi_driver_resident_blocks(stream->queue.gpu, kernel, shape, &blocks));
    return GWI_MAX(blocks, 1);
}

gw_status gwi_stream_wait(gwi_stream *stream) {
    gwi_stream_note(stream, gwi_driver_wait(&stream->queue));
    stream->busy = false;
    return stream->status == GW_OK ? GW_OK : gwi_fail(stream->status, "%s", stream->message);
}
