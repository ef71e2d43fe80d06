// The emulator itself: sound kernels get CUDA's results, and each kind of unsound one is caught.
#include "emulator.h"
#include "engine/device/stream.h"
#include "kernels/common.cuh"

#include <check.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

namespace {

constexpr unsigned THREADS = 64;
constexpr unsigned BLOCKS = 4;

struct Words {
    unsigned *first, *second; // THREADS of each, zeroed, carved from one block on the device.
};

struct Rig {
    gwi_device *device;
    gwi_stream *stream;
    Words words;
};

// Statics of a kernel file are shared memory, so the rig lives on the stack.
Rig make_rig() {
    Rig rig{};
    const gw_engine_options options = gw_default_engine_options();
    ck_assert(gwi_device_open(nullptr, &options, &rig.device) == GW_OK);
    ck_assert(gwi_stream_acquire(rig.device, &rig.stream) == GW_OK);
    void *block = nullptr;
    ck_assert(gwi_device_alloc(rig.device, GWI_ON_DEVICE, 1000, &block) == GW_OK);
    gwi_layout layout = {static_cast<char *>(block), 0};
    rig.words.first =
        static_cast<unsigned *>(gwi_layout_add(&layout, THREADS + 1, sizeof(unsigned)));
    rig.words.second = static_cast<unsigned *>(gwi_layout_add(&layout, THREADS, sizeof(unsigned)));
    gwi_stream_fill(rig.stream, block, 0, layout.bytes);
    return rig;
}

// Returns the first word, and frees the rig.
unsigned finish(const Rig &rig) {
    unsigned word = 0;
    gwi_stream_copy(rig.stream, &word, rig.words.first, sizeof word);
    ck_assert(gwi_stream_wait(rig.stream) == GW_OK);
    gwi_stream_release(rig.stream);
    gwi_device_free(rig.device, rig.words.first);
    gwi_stream_drop_idle(rig.device);
    gwi_device_close(rig.device);
    ck_assert_uint_eq(emulator_count().held, 0);
    return word;
}

// The arguments carry the function that a test wants to run, so one kernel serves them all.
struct Call {
    void (*function)(Words);
    Words words;
};

constexpr gwi_kernel CALL = {[](const void *arguments) {
                                 const auto *call = static_cast<const Call *>(arguments);
                                 call->function(call->words);
                             },
                             sizeof(Call), THREADS};

void launch(gwi_stream *stream, void (*function)(Words), gwi_shape shape, Words words) {
    const Call call = {function, words};
    gwi_stream_launch(stream, &CALL, shape, &call);
}

unsigned run(void (*kernel)(Words), unsigned blocks = 1) {
    const Rig rig = make_rig();
    launch(rig.stream, kernel, {blocks, 1, THREADS, sizeof(unsigned), true}, rig.words);
    return finish(rig);
}

// Leaves the line of a failed expectation in the first word.
#define EXPECT(condition) ((condition) ? 0U : atomicExch(words.first, __LINE__))

__global__ void use_collectives(Words words) {
    const unsigned lane = threadIdx.x % WARP;
    EXPECT(__shfl_sync(ALL_LANES, lane, 11, 8) == lane / 8 * 8 + 3);
    EXPECT(__shfl_up_sync(ALL_LANES, lane, 2, 16) == (lane % 16 < 2 ? lane : lane - 2));
    EXPECT(__shfl_down_sync(ALL_LANES, lane * 0.5, 1) == min(lane + 1, 31U) * 0.5);
    EXPECT(__shfl_xor_sync(ALL_LANES, lane, 16, 16) == lane % 16);
    EXPECT(__ballot_sync(ALL_LANES, lane % 2) == 0xAAAAAAAA);
    EXPECT(__any_sync(ALL_LANES, lane == 9) && !__all_sync(ALL_LANES, lane != 9));
    EXPECT(__match_any_sync(ALL_LANES, lane / 8) == 0xFFU << lane / 8 * 8);
    EXPECT(__reduce_min_sync(ALL_LANES, 5 - static_cast<int>(lane)) == -26);
    EXPECT(__reduce_add_sync(lane < 4 ? 0xFU : ~0xFU, lane) == (lane < 4 ? 6 : 490));
    EXPECT(warp_min(Wide{100} - lane) == 69);
    EXPECT(__syncthreads_count(lane < 3) == 6);
    EXPECT(__syncthreads_or(threadIdx.x == 40));
    EXPECT(!__syncthreads_and(threadIdx.x != 40));
    if (lane >= 4)
        return;
    EXPECT(__ballot_sync(ALL_LANES, 1) == 0xF);
    EXPECT(__syncthreads_count(1) == 8);
}

// The blocks take turns by spinning, which ends only if they really run together.
__global__ void relay(Words words) {
    __shared__ unsigned mine;
    if (threadIdx.x == 0) {
        EXPECT(mine >= BLOCKS); // Poisoned, and neither zeroed nor another block's.
        mine = *dynamic_shared<unsigned>() = blockIdx.x;
        for (unsigned turn = blockIdx.x; turn < 5 * BLOCKS; turn += BLOCKS) {
            while (load_fresh(words.second) != turn) {
            }
            atomicAdd(words.second, 1);
        }
    }
    grid_barrier();
    EXPECT(*words.second == 5 * BLOCKS);
    EXPECT(mine == blockIdx.x && *dynamic_shared<unsigned>() == blockIdx.x);
}

template <bool BARRIER>
__global__ void read_previous_thread(Words words) {
    __shared__ unsigned values[THREADS];
    values[threadIdx.x] = threadIdx.x;
    if (BARRIER)
        __syncthreads();
    EXPECT(threadIdx.x == 0 || values[threadIdx.x - 1] == threadIdx.x - 1);
}

__global__ void add_layers(Words words) {
    atomicAdd(words.second, blockIdx.y + 1);
}

__global__ void publish(Words words) {
    *words.first = *words.second;
}

__global__ void overrun_array(Words words) {
    words.first[threadIdx.x + 2] = 1;
}

__global__ void overrun_shared(Words words) {
    __shared__ unsigned values[THREADS];
    *words.first = load_fresh(&values[0] + threadIdx.x + 1);
}

__global__ void overrun_dynamic_shared(Words /*words*/) {
    dynamic_shared<unsigned>()[1] = 1;
}

__global__ void split_barrier(Words /*words*/) {
    if (threadIdx.x < WARP) // NOLINT(bugprone-branch-clone)
        __syncthreads();
    else
        __syncthreads();
}

__global__ void split_warp(Words /*words*/) {
    if (threadIdx.x % 2)
        __syncwarp();
    __syncthreads();
}

constexpr void (*OVERRUNS[])(Words) = {overrun_array, overrun_shared, overrun_dynamic_shared};
constexpr void (*SPLITS[])(Words) = {split_barrier, split_warp};

// The reports that these tests provoke would look like failures in the log.
void silence() {
    ck_assert(freopen("/dev/null", "w", stderr));
}

START_TEST(collectives_give_cudas_results) {
    ck_assert_uint_eq(run(use_collectives), 0);
}

START_TEST(resident_blocks_interleave_with_their_own_shared_memory) {
    ck_assert_uint_eq(run(relay, BLOCKS), 0);
}

START_TEST(a_missing_barrier_shows) {
    ck_assert_uint_eq(run(read_previous_thread<true>), 0);
    ck_assert_uint_ne(run(read_previous_thread<false>), 0);
}

START_TEST(a_graph_over_two_queues_runs_in_order_and_only_when_replayed) {
    const Rig rig = make_rig();
    gwi_stream *side = nullptr;
    ck_assert(gwi_stream_acquire(rig.device, &side) == GW_OK);
    const gwi_queue *queue = &rig.stream->queue;
    void *graph = nullptr;
    gwi_stream_begin_graph(rig.stream);
    gwi_stream_fork(rig.stream, &side, 1);
    launch(side, add_layers, {5, 3, 2, 0, false}, rig.words);
    launch(rig.stream, add_layers, {5, 3, 2, 0, false}, rig.words);
    gwi_stream_join(rig.stream, &side, 1);
    launch(rig.stream, publish, {1, 1, 1, 0, false}, rig.words);
    gwi_stream_end_graph(rig.stream, &graph);
    ck_assert(!gwi_driver_replay_graph(queue, graph) && !gwi_driver_replay_graph(queue, graph));
    gwi_stream_release(side);
    ck_assert_uint_eq(finish(rig), 2 * 2 * 5 * (1 + 2 + 3) * 2);
}

START_TEST(an_overrun_is_caught) {
    silence();
    run(OVERRUNS[_i]);
}

START_TEST(the_host_cannot_read_device_memory) {
    silence();
    ck_assert_uint_eq(load_fresh(make_rig().words.first), 0);
}

START_TEST(a_divergent_barrier_is_caught) {
    silence();
    run(SPLITS[_i]);
}

} // namespace

int main() {
    TCase *tests = tcase_create("emulator");
    tcase_set_timeout(tests, 60);
    tcase_add_test(tests, collectives_give_cudas_results);
    tcase_add_test(tests, resident_blocks_interleave_with_their_own_shared_memory);
    tcase_add_test(tests, a_missing_barrier_shows);
    tcase_add_test(tests, a_graph_over_two_queues_runs_in_order_and_only_when_replayed);
    tcase_add_loop_exit_test(tests, an_overrun_is_caught, 1, 0, GWI_COUNT(OVERRUNS));
    tcase_add_exit_test(tests, the_host_cannot_read_device_memory, 1);
    tcase_add_loop_test_raise_signal(tests, a_divergent_barrier_is_caught, SIGABRT, 0,
                                     GWI_COUNT(SPLITS));
    Suite *suite = suite_create("emulator");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
