// Runs one measurement of either suite: sets the device up, times it, and says how it went.
#include "micro.h"

#include "compaction.h"
#include "dispatch.h"

#include <stdio.h>

enum { LONGEST_SIDE = 16384 };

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
        trial_finish(&trial);
        for (size_t i = 0; i < trial.block_count; i++)
            cudaFree(trial.blocks[i]);
        cudaStreamDestroy(trial.stream);
    }
    if (trial.error != cudaSuccess)
        return explain(row, MICRO_FAILED, cudaGetErrorString(trial.error));
    return right ? MICRO_OK : explain(row, MICRO_WRONG, "the result differs from the host's");
}
