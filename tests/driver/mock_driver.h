// A stand-in for NVIDIA's driver, with two cards that run nothing. It keeps count of what it is
// asked.
#ifndef MOCK_DRIVER_H
#define MOCK_DRIVER_H

#include <cuda.h>
#include <stdbool.h>

enum { MOCK_CARDS = 2, MOCK_MULTIPROCESSORS = 40 };

// Only one thread at a time may use the mock.
typedef struct mock_driver {
    // What it does.
    int version;
    const char *missing; // Null, or a function that it lacks.
    CUresult load_error; // Of loading kernels.
    CUresult
        work_error; // Of every launch. It must be an error, since no kernel's result would come.
    bool has_pools;

    // The thread's state.
    int contexts[8], depth; // The stack of current contexts, as their cards.
    CUstreamCaptureMode capture_mode;

    // What it has seen.
    int context_starts[MOCK_CARDS], context_users[MOCK_CARDS];
    int held;          // Blocks, streams, events, modules, pools and graphs.
    int stray_calls;   // Made with no context of the library's, or in a mode that spoils a capture.
    int waiting_calls; // Those that wait for the whole device: loading kernels and some freeing.
} mock_driver;

// Sets it up as a sound driver of the header's own version, which has seen nothing.
mock_driver *mock_driver_reset(void);

#endif
