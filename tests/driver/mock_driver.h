// A stand-in for NVIDIA's driver, with two cards that run nothing. It keeps count of what it is
// asked.
#ifndef MOCK_DRIVER_H
#define MOCK_DRIVER_H

#include <cuda.h>
#include <stdatomic.h>
#include <stdbool.h>

enum { MOCK_CARDS = 2, MOCK_GREEN = MOCK_CARDS, MOCK_MULTIPROCESSORS = 40 };

typedef struct mock_thread {
    int contexts[8], depth; // The stack of current contexts, as their cards or MOCK_GREEN.
    CUstreamCaptureMode capture_mode;
} mock_thread;

// Any thread may call the driver, but only one at a time may make an engine or change a setting.
typedef struct mock_driver {
    // What it does.
    int version;
    const char *missing; // Null, or a function that it lacks.
    CUresult load_error; // Of loading kernels.
    // Of every launch. It must be an error, since no kernel's result would come.
    CUresult work_error;
    bool has_pools;
    bool busy;                   // No stream is ever found idle, so every wait must sleep.
    void (*during_launch)(void); // May be null.

    // What it has seen. The green context's users follow the cards'.
    int context_starts[MOCK_CARDS], context_users[MOCK_CARDS + 1];
    atomic_int held; // Blocks, streams, events, modules, pools and graphs.
    // Made with no context of the library's, or in a mode that spoils a capture; or an event that
    // marks a stream of another context.
    atomic_int stray_calls;
    atomic_int
        waiting_calls; // Those that wait for the whole device: loading kernels and some freeing.
    atomic_int launches[MOCK_CARDS + 1], sleeps[MOCK_CARDS + 1],
        legacy_marks[MOCK_CARDS + 1];        // By context.
    atomic_int green_threads, green_clashes; // Those that it is current to; and times that was two.
} mock_driver;

mock_thread *mock_driver_thread(void); // The calling thread's state.

// Sets it up as a sound driver of the header's own version, which has seen nothing.
mock_driver *mock_driver_reset(void);

#endif
