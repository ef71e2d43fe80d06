// The host's side of the Dispatch suite.
#ifndef BENCH_MICRO_DISPATCH_H
#define BENCH_MICRO_DISPATCH_H

#include "trial.h"

// Null after the last method.
const char *dispatch_method_name(size_t index);

// Checks the method that the job names, then times it. Returns false for a wrong result.
bool dispatch_measure(micro_trial *trial);

#endif
