// Builds the corner graph: a thread for each item of corner_build.h's steps, and the sums between.
#include "build.h"

#include "kernels/lanes.cuh"

namespace {

constexpr unsigned BUILD_THREADS = 128;
constexpr unsigned SUM_THREADS = 256;
constexpr unsigned SUM_PER_THREAD = 8;
constexpr unsigned SUM_PER_BLOCK = SUM_THREADS * SUM_PER_THREAD;

struct Step {
    gwi_corner_graph graph;
    gwi_build_step step;
    uint32_t first_item, items;
};

__global__ void __launch_bounds__(BUILD_THREADS) build_items(const Step work) {
    const uint32_t item = blockIdx.x * BUILD_THREADS + threadIdx.x;
    if (item < work.items)
        gwi_build_item(&work.graph, work.step, work.first_item + item);
}

struct Sum {
    uint32_t *counts;
    uint32_t count;   // The entry after them, for the total, counts as a 0.
    uint32_t *totals; // One for each block.
};

// Sums within each block.
__global__ void __launch_bounds__(SUM_THREADS) sum_blocks(const Sum sum) {
    __shared__ uint32_t warp_totals[SUM_THREADS / WARP];
    const uint32_t first = blockIdx.x * SUM_PER_BLOCK + threadIdx.x * SUM_PER_THREAD;
    uint32_t own[SUM_PER_THREAD];
    uint32_t total = 0;
    for (unsigned i = 0; i < SUM_PER_THREAD; i++) {
        own[i] = first + i < sum.count ? sum.counts[first + i] : 0;
        total += own[i];
    }
    uint32_t before = running_sum(total) - total;
    if (lane_index() == WARP - 1)
        warp_totals[threadIdx.x / WARP] = before + total;
    __syncthreads();
    for (unsigned warp = 0; warp < threadIdx.x / WARP; warp++)
        before += warp_totals[warp];
    for (unsigned i = 0; i < SUM_PER_THREAD; i++) {
        if (first + i <= sum.count)
            sum.counts[first + i] = before;
        before += own[i];
    }
    if (threadIdx.x == SUM_THREADS - 1)
        sum.totals[blockIdx.x] = before;
}

// Adds what came before each block, once the totals have been summed in their turn.
__global__ void __launch_bounds__(SUM_THREADS) add_totals(const Sum sum) {
    const uint32_t at = blockIdx.x * SUM_THREADS + threadIdx.x;
    if (at <= sum.count)
        sum.counts[at] += sum.totals[at / SUM_PER_BLOCK];
}

} // namespace

void gwi_launch_build_step(gwi_stream *stream, const gwi_corner_graph *graph, gwi_build_step step,
                           uint32_t first_item, uint32_t items) {
    launch(stream, build_items,
           {.blocks = blocks_for(items, BUILD_THREADS), .threads = BUILD_THREADS},
           Step{*graph, step, first_item, items});
}

size_t gwi_sum_scratch_words(uint32_t count) {
    const unsigned blocks = blocks_for(count + 1, SUM_PER_BLOCK);
    return blocks == 1 ? 1 : blocks + 1 + gwi_sum_scratch_words(blocks);
}

void gwi_launch_sum(gwi_stream *stream, uint32_t *counts, uint32_t count, uint32_t *scratch) {
    const Sum sum = {counts, count, scratch};
    const unsigned blocks = blocks_for(count + 1, SUM_PER_BLOCK);
    launch(stream, sum_blocks, {.blocks = blocks, .threads = SUM_THREADS}, sum);
    if (blocks == 1)
        return;
    gwi_launch_sum(stream, scratch, blocks, scratch + blocks + 1);
    launch(stream, add_totals,
           {.blocks = blocks_for(count + 1, SUM_THREADS), .threads = SUM_THREADS}, sum);
}
