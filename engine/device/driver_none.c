// The driver of a build without CUDA. No GPU opens, so the other calls are never reached.
#include "driver.h"
#include "engine/core/status.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter)

static gw_status absent(void) {
    return gwi_fail(GW_NO_DEVICE, "this build of Gridwave has no CUDA");
}

gw_status gwi_driver_open(gwi_allocator *allocator, const gw_engine_options *options,
                          gwi_gpu *gpu) {
    return absent();
}

void gwi_driver_close(const gwi_gpu *gpu) {}

gw_status gwi_driver_enter(const gwi_gpu *gpu, gwi_caller *caller) {
    return absent();
}

void gwi_driver_leave(const gwi_gpu *gpu, gwi_caller caller) {}

gw_status gwi_driver_free_bytes(const gwi_gpu *gpu, size_t *bytes) {
    return absent();
}

gw_status gwi_driver_alloc(const gwi_gpu *gpu, gwi_memory kind, size_t bytes, void **block) {
    return absent();
}

void gwi_driver_free(const gwi_gpu *gpu, gwi_memory kind, void *block) {}

gw_status gwi_driver_create_queue(const gwi_gpu *gpu, gwi_queue *queue) {
    return absent();
}

void gwi_driver_destroy_queue(const gwi_queue *queue) {}

gw_status gwi_driver_copy(const gwi_queue *queue, void *to, size_t to_pitch, const void *from,
                          size_t from_pitch, size_t bytes, size_t rows) {
    return absent();
}

gw_status gwi_driver_fill(const gwi_queue *queue, void *to, int byte, size_t bytes) {
    return absent();
}

gw_status gwi_driver_launch(const gwi_queue *queue, const gwi_kernel *kernel, gwi_shape shape,
                            const void *arguments) {
    return absent();
}

gw_status gwi_driver_resident_blocks(const gwi_gpu *gpu, const gwi_kernel *kernel, gwi_shape shape,
                                     unsigned *blocks) {
    return absent();
}

gw_status gwi_driver_draft_launch(const gwi_gpu *gpu, void *draft, const gwi_nodes *after,
                                  const gwi_kernel *kernel, gwi_shape shape, const void *arguments,
                                  void **node) {
    return absent();
}

gw_status gwi_driver_wait(const gwi_queue *queue) {
    return absent();
}

gw_status gwi_driver_wait_for_program(const gwi_gpu *gpu, void *stream) {
    return absent();
}

gw_status gwi_driver_poll(const gwi_queue *queue, bool *done) {
    return absent();
}

gw_status gwi_driver_mark(const gwi_queue *queue) {
    return absent();
}

gw_status gwi_driver_follow(const gwi_queue *queue, const gwi_queue *leader) {
    return absent();
}

gw_status gwi_driver_begin_draft(const gwi_gpu *gpu, void **draft) {
    return absent();
}

gw_status gwi_driver_finish_draft(const gwi_gpu *gpu, void *draft, void **graph) {
    return absent();
}

gw_status gwi_driver_replay_graph(const gwi_queue *queue, void *graph) {
    return absent();
}

void gwi_driver_free_graph(const gwi_gpu *gpu, void *graph) {}

// NOLINTEND(misc-unused-parameters, readability-non-const-parameter)
