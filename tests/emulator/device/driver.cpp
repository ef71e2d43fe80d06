// engine/device/driver.h on the emulator, with the faults that tests ask for. What CUDA would
// refuse is a bug in the engine, so it aborts the test.
#include "emulator.h"
#include "engine/core/status.h"
#include "engine/device/device.h"
#include "memory.hpp"
#include "queue.hpp"
#include "random.hpp"
#include "scheduler.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <list>
#include <mutex>

using namespace emulator;

namespace {

constexpr unsigned MULTIPROCESSORS = 2;
constexpr size_t SHARED_BYTES = 48 << 10;
constexpr unsigned MOST_LAYERS = 65535;
constexpr uint64_t NEVER = UINT64_MAX;

using Lock = std::scoped_lock<std::mutex>;
using Bytes = std::vector<char>;

std::mutex device_lock;
std::list<Queue> queues;
emulator_counts counts;
uint64_t failing_allocation = NEVER, losing_call = NEVER;

__attribute__((constructor)) void seed_from_environment() {
    const char *seed = getenv("GRIDWAVE_EMULATOR_SEED"); // NOLINT(concurrency-mt-unsafe)
    random_state = seed ? strtoull(seed, nullptr, 0) : 0;
}

bool lost() {
    return counts.calls > losing_call;
}

gw_status begin_call() {
    counts.calls++;
    counts.fault_struck |= lost();
    return lost() ? gwi_fail(GW_DEVICE_LOST, "the emulated device was lost") : GW_OK;
}

gw_status begin_allocation() {
    GWI_TRY(begin_call());
    if (counts.allocations++ != failing_allocation)
        return GW_OK;
    counts.fault_struck = true;
    return gwi_fail(GW_OUT_OF_MEMORY, "the emulated device refused to give memory");
}

Queue &queue_of(const gwi_queue *queue) {
    return *static_cast<Queue *>(queue->stream);
}

// A lost device drops the work that it had not done.
Work on_device(DeviceAccess::By by, Work work) {
    return [by, work = std::move(work)] {
        if (lost())
            return;
        const DeviceAccess access(by);
        work();
    };
}

Work copying(Work work) {
    return on_device(DeviceAccess::By::Copy, std::move(work));
}

gw_status enqueue(const gwi_queue *queue, Work work) {
    GWI_TRY(begin_call());
    queue_of(queue).add(std::move(work));
    return GW_OK;
}

void copy_rows(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t bytes,
               size_t rows) {
    for (size_t row = 0; bytes && row < rows; row++)
        memcpy(static_cast<char *>(to) + row * to_pitch,
               static_cast<const char *>(from) + row * from_pitch, bytes);
}

unsigned blocks_at_once(gwi_shape shape) {
    if (shape.threads == 0 || shape.threads > MOST_THREADS || shape.shared_bytes > SHARED_BYTES)
        fail("no block can have %u threads and %zu bytes of shared memory", shape.threads,
             shape.shared_bytes);
    const bool large = shape.threads > MOST_THREADS / 2 || shape.shared_bytes > SHARED_BYTES / 2;
    return large ? MULTIPROCESSORS : MOST_BLOCKS_AT_ONCE;
}

void check_shape(gwi_shape shape) {
    const unsigned at_once = blocks_at_once(shape);
    if (shape.blocks == 0 || shape.blocks > INT32_MAX || shape.blocks_y > MOST_LAYERS)
        fail("no grid can have %u by %u blocks", shape.blocks, shape.blocks_y);
    if (shape.resident && size_t{shape.blocks} * std::max(shape.blocks_y, 1U) > at_once)
        fail("%u by %u blocks cannot be resident: %u fit", shape.blocks, shape.blocks_y, at_once);
}

Work launching(const gwi_kernel *kernel, gwi_shape shape, const void *arguments) {
    check_shape(shape);
    if (shape.threads > kernel->most_threads)
        fail("%u threads are more than the kernel's bound", shape.threads);
    const auto *first = static_cast<const char *>(arguments);
    return on_device(DeviceAccess::By::Kernel,
                     [=, copied = Bytes(first, first + kernel->argument_bytes)] {
                         const uint64_t took = run_grid(*kernel, shape, copied.data());
                         counts.launches++;
                         counts.longest_launch_ns = std::max(counts.longest_launch_ns, took);
                     });
}

} // namespace

// ---- The controls

emulator_counts emulator_count(void) {
    const Lock lock(device_lock);
    counts.device_bytes = device_bytes_in_use();
    return counts;
}

void emulator_reset(void) {
    const Lock lock(device_lock);
    const size_t held = counts.held;
    counts = {};
    counts.held = held;
    failing_allocation = losing_call = NEVER;
}

void emulator_fail_allocation(uint64_t skipped) {
    const Lock lock(device_lock);
    failing_allocation = counts.allocations + skipped;
}

void emulator_lose_device(uint64_t skipped) {
    const Lock lock(device_lock);
    losing_call = counts.calls + skipped;
}

void emulator_seed(uint64_t seed) {
    const Lock lock(device_lock);
    random_state = seed;
}

// ---- The device

gw_status gwi_driver_open(gwi_allocator * /*allocator*/, const gw_engine_options *options,
                          gwi_gpu *gpu) {
    const int index = options->gpu_index;
    if (index != 0)
        return gwi_fail(GW_NO_DEVICE, "there is no GPU %d: the emulator has one device", index);
    const int used = options->max_multiprocessors == 1 ? 1 : MULTIPROCESSORS;
    *gpu = {index, EMULATOR_NAME, 0, used, SHARED_BYTES, 0, nullptr};
    return gwi_driver_free_bytes(gpu, &gpu->free_bytes) == GW_OK ? GW_OK : GW_NO_DEVICE;
}

void gwi_driver_close(const gwi_gpu * /*gpu*/) {}

gw_status gwi_driver_enter(const gwi_gpu * /*gpu*/, gwi_caller *caller) {
    *caller = {};
    return GW_OK;
}

void gwi_driver_leave(const gwi_gpu * /*gpu*/, gwi_caller /*caller*/) {}

// ---- Memory

gw_status gwi_driver_free_bytes(const gwi_gpu * /*gpu*/, size_t *bytes) {
    const Lock lock(device_lock);
    GWI_TRY(begin_call());
    *bytes = DEVICE_BYTES - device_bytes_in_use();
    return GW_OK;
}

gw_status gwi_driver_alloc(const gwi_gpu * /*gpu*/, gwi_memory kind, size_t bytes, void **block) {
    const Lock lock(device_lock);
    GWI_TRY(begin_allocation());
    *block = allocate(kind, bytes);
    if (!*block)
        return gwi_fail(GW_OUT_OF_MEMORY, "the emulated device has no %zu bytes of memory", bytes);
    counts.held++;
    counts.peak_device_bytes = std::max(counts.peak_device_bytes, device_bytes_in_use());
    return GW_OK;
}

// As in CUDA, only freeing pinned memory waits for the device.
void gwi_driver_free(const gwi_gpu * /*gpu*/, gwi_memory kind, void *block) {
    const Lock lock(device_lock);
    if (!block)
        return;
    for (Queue &queue : queues)
        if (kind == GWI_PINNED)
            queue.finish();
    release(kind, block);
    counts.held--;
}

// The linker's --wrap sends the engine's calls of its pool through these two.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
decltype(gwi_device_alloc) __real_gwi_device_alloc, __wrap_gwi_device_alloc;
decltype(gwi_device_free) __real_gwi_device_free, __wrap_gwi_device_free;
}

gw_status __wrap_gwi_device_alloc(gwi_device *device, gwi_memory kind, size_t bytes, void **block) {
    GWI_TRY(__real_gwi_device_alloc(device, kind, bytes, block));
    const Lock lock(device_lock);
    lend(*block, bytes);
    return GW_OK;
}

void __wrap_gwi_device_free(gwi_device *device, void *block) {
    if (block) {
        const Lock lock(device_lock);
        take_back(block);
    }
    __real_gwi_device_free(device, block);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

extern "C" void *emulator_layout_add(gwi_layout *layout, size_t count, size_t size) {
    const size_t before = layout->bytes;
    void *array = gwi_layout_add(layout, count, size);
    const Lock lock(device_lock);
    note_array(static_cast<char *>(array), count * size, layout->bytes - before);
    return array;
}

// ---- Queues

gw_status gwi_driver_create_queue(const gwi_gpu *gpu, gwi_queue *queue) {
    const Lock lock(device_lock);
    GWI_TRY(begin_allocation());
    *queue = {gpu, &queues.emplace_back(), nullptr};
    counts.held++;
    return GW_OK;
}

void gwi_driver_destroy_queue(const gwi_queue *queue) {
    const Lock lock(device_lock);
    queue_of(queue).finish();
    counts.held -= queues.remove_if([&](const Queue &other) { return &other == queue->stream; });
}

gw_status gwi_driver_copy(const gwi_queue *queue, void *to, size_t to_pitch, const void *from,
                          size_t from_pitch, size_t bytes, size_t rows) {
    const Lock lock(device_lock);
    if (rows > 1 && bytes > std::min(to_pitch, from_pitch))
        fail("a copy's rows are longer than their pitch");
    if (device_reaches(from))
        return enqueue(queue,
                       copying([=] { copy_rows(to, to_pitch, from, from_pitch, bytes, rows); }));
    // CUDA has read pageable memory by the time that the call returns.
    Bytes staged(bytes * rows);
    copy_rows(staged.data(), bytes, from, from_pitch, bytes, rows);
    return enqueue(queue, copying([=, staged = std::move(staged)] {
                       copy_rows(to, to_pitch, staged.data(), bytes, bytes, rows);
                   }));
}

gw_status gwi_driver_fill(const gwi_queue *queue, void *to, int byte, size_t bytes) {
    const Lock lock(device_lock);
    if (bytes && !device_reaches(to))
        fail("a fill of memory that the device cannot reach");
    return enqueue(queue, copying([=] {
                       std::fill_n(static_cast<char *>(to), bytes, static_cast<char>(byte));
                   }));
}

gw_status gwi_driver_launch(const gwi_queue *queue, const gwi_kernel *kernel, gwi_shape shape,
                            const void *arguments) {
    const Lock lock(device_lock);
    return enqueue(queue, launching(kernel, shape, arguments));
}

gw_status gwi_driver_resident_blocks(const gwi_gpu * /*gpu*/, const gwi_kernel * /*kernel*/,
                                     gwi_shape shape, unsigned *blocks) {
    const Lock lock(device_lock);
    GWI_TRY(begin_call());
    *blocks = blocks_at_once(shape);
    return GW_OK;
}

gw_status gwi_driver_mark(const gwi_queue *queue) {
    const Lock lock(device_lock);
    GWI_TRY(begin_call());
    queue_of(queue).mark();
    return GW_OK;
}

gw_status gwi_driver_follow(const gwi_queue *queue, const gwi_queue *leader) {
    const Lock lock(device_lock);
    GWI_TRY(begin_call());
    queue_of(queue).follow(queue_of(leader));
    return GW_OK;
}

gw_status gwi_driver_wait(const gwi_queue *queue) {
    const Lock lock(device_lock);
    const gw_status status = begin_call();
    queue_of(queue).finish();
    return status;
}

gw_status gwi_driver_wait_for_program(const gwi_gpu *gpu, void *stream) {
    const gwi_queue queue = {gpu, stream, nullptr};
    return gwi_driver_wait(&queue);
}

gw_status gwi_driver_poll(const gwi_queue *queue, bool *done) {
    *done = true;
    return gwi_driver_wait(queue);
}

// ---- Graphs

gw_status gwi_driver_begin_draft(const gwi_gpu * /*gpu*/, void **draft) {
    const Lock lock(device_lock);
    GWI_TRY(begin_allocation());
    *draft = new Draft;
    counts.held++;
    return GW_OK;
}

gw_status gwi_driver_draft_launch(const gwi_gpu * /*gpu*/, void *draft, const gwi_nodes *after,
                                  const gwi_kernel *kernel, gwi_shape shape, const void *arguments,
                                  void **node) {
    const Lock lock(device_lock);
    if (shape.resident)
        fail("a graph's launch cannot be resident");
    GWI_TRY(begin_call());
    *node = static_cast<Draft *>(draft)->add(launching(kernel, shape, arguments),
                                             {after->items, after->count});
    return GW_OK;
}

gw_status gwi_driver_finish_draft(const gwi_gpu * /*gpu*/, void *draft, void **graph) {
    const Lock lock(device_lock);
    const std::unique_ptr<Draft> finished(static_cast<Draft *>(draft));
    counts.held--;
    GWI_TRY(begin_allocation());
    counts.held += *graph == nullptr;
    delete static_cast<Graph *>(*graph);
    *graph = new Graph(finished->finish());
    return GW_OK;
}

// A graph may be freed while it is queued, so its work is copied.
gw_status gwi_driver_replay_graph(const gwi_queue *queue, void *graph) {
    const Lock lock(device_lock);
    GWI_TRY(begin_call());
    for (const Work &work : *static_cast<Graph *>(graph))
        queue_of(queue).add(work);
    return GW_OK;
}

void gwi_driver_free_graph(const gwi_gpu * /*gpu*/, void *graph) {
    const Lock lock(device_lock);
    counts.held -= graph != nullptr;
    delete static_cast<Graph *>(graph);
}
