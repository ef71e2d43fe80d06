// One evaluation of a neighbour, reached by a call, by a launch from the host, or by a launch from
// the device.
#include "dispatch_kernels.h"

namespace {

constexpr unsigned LIST_THREADS = 256;

__device__ int local_neighbour(int size, int cell, int direction) {
    const int x = cell % size + (direction % 4 == 0 ? 0 : direction < 4 ? 1 : -1);
    const int y = cell / size + (direction % 4 == 2 ? 0 : direction > 2 && direction < 6 ? 1 : -1);
    return x >= 0 && y >= 0 && x < size && y < size ? y * size + x : -1;
}

// Kept out of line, so that what is timed is a real call.
__device__ __noinline__ void evaluate(dispatch_walk walk, int step, int direction,
                                      bool global_lists) {
    const int cell = step * walk.size / WALK_CELLS * (walk.size + 1);
    const int to = global_lists
                       ? walk.lists[static_cast<size_t>(cell) * WALK_DIRECTIONS + direction]
                       : local_neighbour(walk.size, cell, direction);
    const uint32_t start =
        step == 0 ? 0 : walk.costs[(step - 1) * WALK_DIRECTIONS + step % WALK_DIRECTIONS];
    const uint32_t length = direction % 2 == 0 ? WALK_STRAIGHT : WALK_DIAGONAL;
    walk.costs[step * WALK_DIRECTIONS + direction] =
        start + (to < 0 ? 0 : walk.weights[to] * length);
}

__global__ void make_lists(dispatch_walk walk, size_t entries) {
    const size_t entry = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    if (entry < entries)
        walk.lists[entry] = local_neighbour(walk.size, static_cast<int>(entry / WALK_DIRECTIONS),
                                            static_cast<int>(entry % WALK_DIRECTIONS));
}

__global__ void call_for_each(dispatch_walk walk, bool global_lists) {
    for (int step = 0; step < WALK_CELLS; step++) {
        evaluate(walk, step, static_cast<int>(threadIdx.x), global_lists);
        __syncthreads();
    }
}

__global__ void one_neighbour(dispatch_walk walk, int step, int direction) {
    evaluate(walk, step, direction, false);
}

__global__ void all_neighbours(dispatch_walk walk, int step) {
    evaluate(walk, step, static_cast<int>(threadIdx.x), true);
}

// A kernel cannot wait for those that it launches, so the next step is a tail launch, which starts
// once they have finished. A launch that fails here shows as a wrong result.
__global__ void launch_step(dispatch_walk walk, int step, dispatch_launch launch) {
    // clang parses only the host's side, where the device's own streams are not declared.
#ifdef __CUDA_ARCH__
    if (launch == LAUNCH_ONE_KERNEL) {
        all_neighbours<<<1, WALK_DIRECTIONS>>>(walk, step);
    } else {
        for (int direction = 0; direction < WALK_DIRECTIONS; direction++) {
            cudaStream_t stream =
                launch == LAUNCH_EIGHT_STREAMS ? cudaStreamFireAndForget : nullptr;
            if (launch == LAUNCH_NEW_STREAMS)
                cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
            one_neighbour<<<1, 1, 0, stream>>>(walk, step, direction);
            if (launch == LAUNCH_NEW_STREAMS)
                cudaStreamDestroy(stream);
        }
    }
    if (step + 1 < WALK_CELLS)
        launch_step<<<1, 1, 0, cudaStreamTailLaunch>>>(walk, step + 1, launch);
#endif
}

} // namespace

void dispatch_make_lists(cudaStream_t stream, dispatch_walk walk) {
    const size_t entries = static_cast<size_t>(walk.size) * walk.size * WALK_DIRECTIONS;
    const auto blocks = static_cast<unsigned>((entries + LIST_THREADS - 1) / LIST_THREADS);
    make_lists<<<blocks, LIST_THREADS, 0, stream>>>(walk, entries);
}

void dispatch_call(cudaStream_t stream, dispatch_walk walk, bool global_lists) {
    call_for_each<<<1, WALK_DIRECTIONS, 0, stream>>>(walk, global_lists);
}

void dispatch_from_device(cudaStream_t stream, dispatch_walk walk, dispatch_launch launch) {
    launch_step<<<1, 1, 0, stream>>>(walk, 0, launch);
}

void dispatch_one_neighbour(cudaStream_t stream, dispatch_walk walk, int step, int direction) {
    one_neighbour<<<1, 1, 0, stream>>>(walk, step, direction);
}

void dispatch_all_neighbours(cudaStream_t stream, dispatch_walk walk, int step) {
    all_neighbours<<<1, WALK_DIRECTIONS, 0, stream>>>(walk, step);
}
