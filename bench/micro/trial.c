#include "trial.h"

#include "common/progress.h"

#include <assert.h>
#include <stdlib.h>

bool trial_note(micro_trial *trial, cudaError_t error) {
    if (trial->error == cudaSuccess)
        trial->error = error;
    return trial->error == cudaSuccess;
}

void *trial_allocate(micro_trial *trial, size_t bytes) {
    assert(trial->block_count < TRIAL_BLOCKS);
    void *block = NULL;
    if (trial->error != cudaSuccess || !trial_note(trial, cudaMalloc(&block, bytes)))
        return NULL;
    trial->blocks[trial->block_count++] = block;
    return block;
}

bool trial_finish(micro_trial *trial) {
    trial_note(trial, cudaGetLastError());
    return trial_note(trial, cudaStreamSynchronize(trial->stream));
}

bool trial_copy(micro_trial *trial, void *to, const void *from, size_t bytes) {
    if (trial->error == cudaSuccess)
        trial_note(trial, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, trial->stream));
    return trial_finish(trial);
}

static int compare_times(const void *a, const void *b) {
    const double first = *(const double *)a;
    const double second = *(const double *)b;
    return (first > second) - (first < second);
}

void trial_time(micro_trial *trial, void (*queue)(micro_trial *trial, void *context), void *context,
                int units) {
    const size_t runs = (size_t)trial->job->runs;
    double *times = calloc(runs, sizeof *times);
    if (!times) {
        trial_note(trial, cudaErrorMemoryAllocation);
        return;
    }
    for (size_t run = 0; run < runs && trial_finish(trial); run++) {
        const double started = now_ms();
        queue(trial, context);
        trial_finish(trial);
        times[run] = (now_ms() - started) * 1000 / units;
    }
    qsort(times, runs, sizeof *times, compare_times);
    trial->row->lowest_us = times[0];
    trial->row->median_us = (times[(runs - 1) / 2] + times[runs / 2]) / 2;
    trial->row->highest_us = times[runs - 1];
    free(times);
}
