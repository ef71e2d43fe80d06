// The benchmark's Dispatch and Compaction suites. They time kernels of their own, not the library.
#ifndef BENCH_MICRO_H
#define BENCH_MICRO_H

#include "job.h"

// The suite's methods in order, such as "host/eight-kernels"; then null. Needs no GPU.
const char *micro_method_name(micro_suite suite, size_t method);

// Checks one method at one size, then times it.
micro_status micro_measure(const micro_job *job, micro_row *row);

#endif
