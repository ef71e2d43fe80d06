// Kernels that compete with the library for the GPU, as a game's or another library's would.
#ifndef BENCH_MICRO_RIVAL_H
#define BENCH_MICRO_RIVAL_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rival rival;

// Null if CUDA fails.
rival *rival_open(int gpu_index);
void rival_close(rival *own);

// Queues kernels, one after another, that each keep this share of the multiprocessors to themselves
// for that long. A share of 0 is one idle warp. Returns once the first has started.
bool rival_hold(rival *own, double share, double ms, int kernels);
bool rival_is_holding(rival *own);
// Ends them early, and waits for that.
bool rival_let_go(rival *own);

// Fills the GPU with an amount of arithmetic that goes with `rounds`, and waits for it.
bool rival_draw_frame(rival *own, unsigned rounds);

#ifdef __cplusplus
}
#endif

#endif
