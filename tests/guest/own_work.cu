#include "own_work.h"

#include <cuda_runtime.h>

namespace {

constexpr unsigned BLOCKS = 2048, THREADS = 256, ROUNDS = 20000;

__host__ __device__ unsigned churn(unsigned value) {
    for (unsigned round = 0; round < ROUNDS; round++)
        value = (value ^ value >> 15) * 2654435761U + round;
    return value;
}

__global__ void churn_all(unsigned *values, unsigned seed) {
    const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
    values[index] = churn(seed + index);
}

__global__ void count_up(unsigned *count) {
    ++*count;
}

__global__ void dawdle_and_fill(unsigned char *array, unsigned bytes) {
    const long long began = clock64();
    while (clock64() - began < 200000000) {
    }
    memset(array, 1, bytes);
}

__global__ void trap() {
    __trap();
}

const char *replay_fault(cudaGraph_t graph, cudaStream_t stream, const unsigned *count) {
    size_t nodes = 0;
    cudaGraphExec_t ready = nullptr;
    cudaError_t error = cudaGraphGetNodes(graph, nullptr, &nodes);
    error = error ? error : cudaGraphInstantiateWithFlags(&ready, graph, 0);
    error = error ? error : cudaGraphLaunch(ready, stream);
    error = error ? error : cudaStreamSynchronize(stream);
    if (error)
        return cudaGetErrorString(error);
    cudaGraphExecDestroy(ready);
    cudaGraphDestroy(graph);
    return nodes == 2 && *count == 2 ? nullptr : "the graph is not the one that was captured";
}

} // namespace

const char *run_own_kernel(unsigned seed) {
    constexpr unsigned LAST = BLOCKS * THREADS - 1;
    unsigned *values = nullptr;
    unsigned last = 0;
    void *arguments[] = {&values, &seed};
    cudaError_t error = cudaMalloc(&values, sizeof last * (LAST + 1));
    error = error ? error : cudaLaunchKernel(churn_all, BLOCKS, THREADS, arguments);
    error = error ? error : cudaDeviceSynchronize();
    error = error ? error : cudaMemcpy(&last, values + LAST, sizeof last, cudaMemcpyDeviceToHost);
    cudaFree(values);
    if (error)
        return cudaGetErrorString(error);
    return last == churn(seed + LAST) ? nullptr : "the program's own kernel gave a wrong result";
}

const char *capture_round(int mode, void (*between)(void *context), void *context) {
    unsigned *count = nullptr;
    cudaStream_t stream = nullptr;
    cudaGraph_t graph = nullptr;
    // A stream that blocks is the harder case: any use of the default stream would spoil it too.
    cudaError_t error = cudaStreamCreate(&stream);
    error = error ? error : cudaMallocHost(&count, sizeof *count);
    error =
        error ? error : cudaStreamBeginCapture(stream, static_cast<cudaStreamCaptureMode>(mode));
    if (error)
        return cudaGetErrorString(error);
    *count = 0;
    count_up<<<1, 1, 0, stream>>>(count);
    between(context);
    count_up<<<1, 1, 0, stream>>>(count);
    error = cudaStreamEndCapture(stream, &graph);
    const char *fault = error ? cudaGetErrorString(error) : replay_fault(graph, stream, count);
    cudaFreeHost(count);
    cudaStreamDestroy(stream);
    return fault;
}

const char *fill_late(unsigned bytes, void (*use)(const void *array, void *context),
                      void *context) {
    unsigned char *array = nullptr;
    void *arguments[] = {&array, &bytes};
    cudaError_t error = cudaMalloc(&array, bytes);
    error = error ? error : cudaMemset(array, 0, bytes);
    error = error ? error : cudaDeviceSynchronize();
    error = error ? error : cudaLaunchKernel(dawdle_and_fill, 1, 1, arguments);
    if (!error)
        use(array, context);
    error = error ? error : cudaDeviceSynchronize();
    cudaFree(array);
    return error ? cudaGetErrorString(error) : nullptr;
}

const char *spoil_context(void) {
    trap<<<1, 1>>>();
    return cudaDeviceSynchronize() ? nullptr : "a trap did no harm";
}
