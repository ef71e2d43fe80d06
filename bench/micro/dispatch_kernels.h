// The Dispatch suite's kernels. A walk evaluates the eight neighbours of one cell after another.
// As in a search, each cell starts from a cost that the cell before it found, so a method that
// does not keep the cells in order gives a wrong result.
#ifndef BENCH_MICRO_DISPATCH_KERNELS_H
#define BENCH_MICRO_DISPATCH_KERNELS_H

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { WALK_CELLS = 128, WALK_DIRECTIONS = 8, WALK_STRAIGHT = 408, WALK_DIAGONAL = 577 };

typedef struct dispatch_walk {
    int size;
    const uint8_t *weights;
    int32_t *lists;  // Eight neighbours for each cell of the map; -1 past its edge.
    uint32_t *costs; // Eight for each cell of the walk.
} dispatch_walk;

// How one cell's neighbours are launched.
typedef enum dispatch_launch {
    LAUNCH_NEW_STREAMS,   // Eight kernels, on eight streams that are made for the cell.
    LAUNCH_EIGHT_STREAMS, // Eight kernels, on streams that are there already.
    LAUNCH_EIGHT_KERNELS, // Eight kernels on one stream.
    LAUNCH_ONE_KERNEL     // One kernel for all eight, from the global lists.
} dispatch_launch;

void dispatch_make_lists(cudaStream_t stream, dispatch_walk walk);

// The whole walk in one kernel, with a call for each neighbour.
void dispatch_call(cudaStream_t stream, dispatch_walk walk, bool global_lists);

// The whole walk, launched by the device.
void dispatch_from_device(cudaStream_t stream, dispatch_walk walk, dispatch_launch launch);

// One step of the walk, launched by the host.
void dispatch_one_neighbour(cudaStream_t stream, dispatch_walk walk, int step, int direction);
void dispatch_all_neighbours(cudaStream_t stream, dispatch_walk walk, int step);

#ifdef __cplusplus
}
#endif

#endif
