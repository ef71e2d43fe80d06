// Runs one measurement of either suite: sets the device up, times it, and says how it went.
#include "common/progress.h"
#include "trial.h"

#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_SIDE = 16384 };

bool trial_note(micro_trial *trial, cudaError_t error) {
    if (trial->error == cudaSuccess)
        trial->error = error;
    return trial->error == cudaSuccess;
}

void *trial_allocate(micro_trial *trial, size_t bytes) {
    void *block = NULL;
    if (trial->error != cudaSuccess || !trial_note(trial, cudaMalloc(&block, bytes)))
        return NULL;
    trial->blocks[trial->block_count++] = block;
    return block;
}

static bool finish(micro_trial *trial) {
    trial_note(trial, cudaGetLastError());
    return trial_note(trial, cudaStreamSynchronize(trial->stream));
}

bool trial_copy(micro_trial *trial, void *to, const void *from, size_t bytes) {
    if (trial->error == cudaSuccess)
        trial_note(trial, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, trial->stream));
    return finish(trial);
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
    for (size_t run = 0; run < runs && finish(trial); run++) {
        const double started = now_ms();
        queue(trial, context);
        finish(trial);
        times[run] = (now_ms() - started) * 1000 / units;
    }
    qsort(times, runs, sizeof *times, compare_times);
    trial->row->lowest_us = times[0];
    trial->row->median_us = (times[(runs - 1) / 2] + times[runs / 2]) / 2;
    trial->row->highest_us = times[runs - 1];
    free(times);
}

const char *micro_method_name(micro_suite suite, size_t method) {
    return suite == MICRO_DISPATCH ? dispatch_method_name(method) : compaction_method_name(method);
}

static micro_status explain(micro_row *row, micro_status status, const char *why) {
    *row = (micro_row){0};
    snprintf(row->message, sizeof row->message, "%s", why);
    return status;
}

micro_status micro_measure(const micro_job *job, micro_row *row) {
    *row = (micro_row){0};
    if (!micro_method_name(job->suite, job->method) || job->size < 1 || job->size > LONGEST_SIDE ||
        job->runs < 1)
        return explain(row, MICRO_FAILED, "the method, size or number of runs is out of range");
    micro_trial trial = {.job = job, .row = row};
    bool right = false;
    if (trial_note(&trial, cudaSetDevice(job->gpu_index)) &&
        trial_note(&trial, cudaStreamCreateWithFlags(&trial.stream, cudaStreamNonBlocking))) {
        right =
            job->suite == MICRO_DISPATCH ? dispatch_measure(&trial) : compaction_measure(&trial);
        finish(&trial);
        for (size_t i = 0; i < trial.block_count; i++)
            cudaFree(trial.blocks[i]);
        cudaStreamDestroy(trial.stream);
    }
    if (trial.error != cudaSuccess)
        return explain(row, MICRO_FAILED, cudaGetErrorString(trial.error));
    return right ? MICRO_OK : explain(row, MICRO_WRONG, "the result differs from the host's");
}
