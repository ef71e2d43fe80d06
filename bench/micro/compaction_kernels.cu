// Four ways to give each flagged candidate a place of its own in a list.
#include "compaction_kernels.h"

#include <cooperative_groups.h>
#include <cub/device/device_scan.cuh>

namespace {

constexpr unsigned THREADS = 256;

__device__ uint32_t candidate() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ bool flagged(const compaction_arrays &arrays) {
    return candidate() < arrays.candidates && arrays.flags[candidate()] != 0;
}

// An atomic for each candidate. The compiler would merge a warp's if it knew that they share an
// address, so the address depends on the flag, in a way that never changes it.
__global__ void by_counter(compaction_arrays arrays) {
    if (flagged(arrays))
        arrays.list[atomicAdd(arrays.count + arrays.flags[candidate()] / 2, 1)] = candidate();
}

// One atomic for all the lanes of a warp that get here together.
__device__ uint32_t add_for_warp(uint32_t *count) {
    const auto lanes = cooperative_groups::coalesced_threads();
    const uint32_t first = lanes.thread_rank() == 0 ? atomicAdd(count, lanes.size()) : 0;
    return lanes.shfl(first, 0) + lanes.thread_rank();
}

__global__ void by_warp(compaction_arrays arrays) {
    if (flagged(arrays))
        arrays.list[add_for_warp(arrays.count)] = candidate();
}

// The same on a counter in shared memory, and then one atomic for the block.
__global__ void by_block(compaction_arrays arrays) {
    __shared__ uint32_t count;
    __shared__ uint32_t first;
    if (threadIdx.x == 0)
        count = 0;
    const bool kept = flagged(arrays);
    __syncthreads();
    const uint32_t place = kept ? add_for_warp(&count) : 0;
    __syncthreads();
    if (threadIdx.x == 0)
        first = atomicAdd(arrays.count, count);
    __syncthreads();
    if (kept)
        arrays.list[first + place] = candidate();
}

// After a scan of the flags has found the places.
__global__ void scatter(compaction_arrays arrays) {
    if (flagged(arrays))
        arrays.list[arrays.places[candidate()]] = candidate();
    if (candidate() == arrays.candidates - 1)
        *arrays.count = arrays.places[candidate()] + arrays.flags[candidate()];
}

cudaError_t launch(void (*kernel)(compaction_arrays), cudaStream_t stream,
                   const compaction_arrays &arrays) {
    kernel<<<(arrays.candidates + THREADS - 1) / THREADS, THREADS, 0, stream>>>(arrays);
    return cudaGetLastError();
}

// With no scratch, this only finds the size that it needs.
cudaError_t scan(cudaStream_t stream, compaction_arrays &arrays) {
    return cub::DeviceScan::ExclusiveScan(arrays.scratch, arrays.scratch_bytes, arrays.flags,
                                          arrays.places, cuda::std::plus<uint32_t>(), 0U,
                                          static_cast<int>(arrays.candidates), stream);
}

} // namespace

cudaError_t compaction_size_scratch(compaction_arrays *arrays) {
    return scan(nullptr, *arrays);
}

cudaError_t compact_by_counter(cudaStream_t stream, compaction_arrays arrays) {
    return launch(by_counter, stream, arrays);
}

cudaError_t compact_by_warp(cudaStream_t stream, compaction_arrays arrays) {
    return launch(by_warp, stream, arrays);
}

cudaError_t compact_by_block(cudaStream_t stream, compaction_arrays arrays) {
    return launch(by_block, stream, arrays);
}

cudaError_t compact_by_scan(cudaStream_t stream, compaction_arrays arrays) {
    const cudaError_t error = scan(stream, arrays);
    return error != cudaSuccess ? error : launch(scatter, stream, arrays);
}
