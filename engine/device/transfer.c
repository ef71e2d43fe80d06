// The buffer has two halves, so that the bus fills or drains one while the threads work on the
// other.
#include "transfer.h"

#include "engine/core/engine_state.h"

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
