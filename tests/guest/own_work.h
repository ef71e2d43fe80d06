// What the program itself does with CUDA's runtime. Each returns null, or what went wrong.
#ifndef GUEST_OWN_WORK_H
#define GUEST_OWN_WORK_H

#ifdef __cplusplus
extern "C" {
#endif

// Allocates, runs a kernel that fills the GPU, waits for the whole device, and checks the result.
const char *run_own_kernel(unsigned seed);

// Captures a kernel, calls `between`, captures another, and checks that the graph does just those.
// The mode is a cudaStreamCaptureMode.
const char *capture_round(int mode, void (*between)(void *context), void *context);

// Makes an array of zeros on the device, and queues on the legacy stream a kernel that fills it
// with ones after some tens of milliseconds. Calls `use` with the array at once.
const char *fill_late(unsigned bytes, void (*use)(const void *array, void *context), void *context);

// Runs a kernel that traps, which spoils the context for good.
const char *spoil_context(void);

#ifdef __cplusplus
}
#endif

#endif
