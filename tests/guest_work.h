// CUDA work of a program's own, which knows nothing of Gridwave.
#ifndef GRIDWAVE_GUEST_WORK_H
#define GRIDWAVE_GUEST_WORK_H

#ifdef __cplusplus
extern "C" {
#endif

// Allocates, fills the whole GPU on the default stream, waits for the device, checks the result and
// frees. Returns null, or what went wrong.
const char *run_own_kernel(unsigned seed);

#ifdef __cplusplus
}
#endif

#endif
