// Builds the corner graph: a thread for each item of corner_build.h's steps, and the sums between.
#include "build.h"

#include "kernels/lanes.cuh"

namespace {

__device__ void build_items(const gwi_build_work &work) {
    const uint32_t item = blockIdx.x * GWI_BUILD_THREADS + threadIdx.x;
    if (item < work.items)
        gwi_build_item(&work.graph, work.step, work.first_item + item);
}

// Sums within each block.
__device__ void sum_blocks(const gwi_sum_work &sum) {
    __shared__ uint32_t warp_totals[GWI_SUM_THREADS / WARP];
    const uint32_t first = blockIdx.x * GWI_SUM_PER_BLOCK + threadIdx.x * GWI_SUM_PER_THREAD;
    uint32_t own[GWI_SUM_PER_THREAD];
    uint32_t total = 0;
    for (unsigned i = 0; i < GWI_SUM_PER_THREAD; i++) {
        own[i] = first + i < sum.count ? sum.counts[first + i] : 0;
        total += own[i];
    }
    uint32_t before = running_sum(total) - total;
    if (lane_index() == WARP - 1)
        warp_totals[threadIdx.x / WARP] = before + total;
    __syncthreads();
    for (unsigned warp = 0; warp < threadIdx.x / WARP; warp++)
        before += warp_totals[warp];
    for (unsigned i = 0; i < GWI_SUM_PER_THREAD; i++) {
        if (first + i <= sum.count)
            sum.counts[first + i] = before;
        before += own[i];
    }
    if (threadIdx.x == GWI_SUM_THREADS - 1)
        sum.totals[blockIdx.x] = before;
}

// Adds what came before each block, once the totals have been summed in their turn.
__device__ void add_totals(const gwi_sum_work &sum) {
    const uint32_t at = blockIdx.x * GWI_SUM_THREADS + threadIdx.x;
    if (at <= sum.count)
        sum.counts[at] += sum.totals[at / GWI_SUM_PER_BLOCK];
}

} // namespace

KERNEL(gwi_build_graph_items, (GWI_BUILD_THREADS), build_items)
KERNEL(gwi_sum_blocks, (GWI_SUM_THREADS), sum_blocks)
KERNEL(gwi_add_totals, (GWI_SUM_THREADS), add_totals)
