#include "guest_work.h"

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
