// The host's side of the Compaction suite.
#ifndef BENCH_MICRO_COMPACTION_H
#define BENCH_MICRO_COMPACTION_H

#include "trial.h"

// Null after the last method.
const char *compaction_method_name(size_t index);

// Checks the method that the job names, then times it. Returns false for a wrong result.
bool compaction_measure(micro_trial *trial);

#endif
