#include "rival.h"

#include <cmath>
#include <cuda_runtime.h>

// The kernels reach it too, so it is in pinned memory.
struct rival {
    cudaStream_t stream;
    int multiprocessors, shared_bytes;
    volatile int started, stopping;
    float result;
};

namespace {

// A frame is many short kernels, as a renderer's passes are.
constexpr unsigned PASSES = 28, FRAME_THREADS = 256, FRAME_BLOCKS_EACH = 16;

__device__ unsigned long long now_ns() {
    unsigned long long now = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

// Only one block reads the host's flag, and passes it on. If all did, those reads alone would slow
// every other kernel's memory down.
__device__ volatile unsigned long long stopped_ns;

__global__ void hold(rival *own, unsigned long long ns) {
    const unsigned long long began = now_ns();
    const bool last = blockIdx.x + 1 == gridDim.x;
    if (last)
        own->started = 1;
    while (now_ns() < began + ns && stopped_ns < began) {
        if (last && own->stopping)
            stopped_ns = now_ns();
        __nanosleep(100000);
    }
}

__global__ void shade(rival *own, unsigned rounds) {
    auto value = static_cast<float>(threadIdx.x);
    for (unsigned round = 0; round < rounds; round++)
        value = value * 0.999F + 1;
    if (value < 0) // It never is, but the compiler must not drop the work.
        own->result = value;
}

} // namespace

rival *rival_open(int gpu_index) {
    rival *own = nullptr;
    if (cudaSetDevice(gpu_index) || cudaMallocHost(&own, sizeof *own))
        return nullptr;
    *own = {};
    if (cudaDeviceGetAttribute(&own->multiprocessors, cudaDevAttrMultiProcessorCount, gpu_index) ||
        cudaDeviceGetAttribute(&own->shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin,
                               gpu_index) ||
        cudaFuncSetAttribute(hold, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             own->shared_bytes) ||
        cudaStreamCreateWithFlags(&own->stream, cudaStreamNonBlocking)) {
        cudaFreeHost(own);
        return nullptr;
    }
    return own;
}

void rival_close(rival *own) {
    if (!own)
        return;
    rival_let_go(own);
    cudaStreamDestroy(own->stream);
    cudaFreeHost(own);
}

// A block that takes all the shared memory has its multiprocessor to itself.
bool rival_hold(rival *own, double share, double ms, int kernels) {
    const auto blocks = static_cast<unsigned>(std::lround(share * own->multiprocessors));
    own->started = 0;
    own->stopping = 0;
    for (int i = 0; i < kernels; i++)
        hold<<<blocks ? blocks : 1, 1, blocks ? own->shared_bytes : 0, own->stream>>>(
            own, static_cast<unsigned long long>(ms * 1e6));
    if (cudaGetLastError())
        return false;
    while (!own->started && rival_is_holding(own)) {
    }
    return own->started;
}

bool rival_is_holding(rival *own) {
    return cudaStreamQuery(own->stream) == cudaErrorNotReady;
}

bool rival_let_go(rival *own) {
    own->stopping = 1;
    return cudaStreamSynchronize(own->stream) == cudaSuccess;
}

bool rival_draw_frame(rival *own, unsigned rounds) {
    for (unsigned pass = 0; pass < PASSES; pass++)
        shade<<<own->multiprocessors * FRAME_BLOCKS_EACH, FRAME_THREADS, 0, own->stream>>>(own,
                                                                                           rounds);
    return !cudaGetLastError() && !cudaStreamSynchronize(own->stream);
}
