// The Compaction suite's kernels. Each method lists the candidates whose flag is set.
#ifndef BENCH_MICRO_COMPACTION_KERNELS_H
#define BENCH_MICRO_COMPACTION_KERNELS_H

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct compaction_arrays {
    uint32_t candidates;
    const uint8_t *flags; // 0 or 1.
    uint32_t *list;
    uint32_t *count; // Zero beforehand.
    // For the scan alone:
    uint32_t *places;
    void *scratch;
    size_t scratch_bytes;
} compaction_arrays;

cudaError_t compaction_size_scratch(compaction_arrays *arrays);

cudaError_t compact_by_counter(cudaStream_t stream, compaction_arrays arrays);
cudaError_t compact_by_warp(cudaStream_t stream, compaction_arrays arrays);
cudaError_t compact_by_block(cudaStream_t stream, compaction_arrays arrays);
cudaError_t compact_by_scan(cudaStream_t stream, compaction_arrays arrays);

#ifdef __cplusplus
}
#endif

#endif
