#include "device_memory.h"

#include <cuda_runtime_api.h>

void *copy_to_device(int gpu_index, const void *host, size_t bytes) {
    void *device = NULL;
    if (cudaSetDevice(gpu_index) == cudaSuccess && cudaMalloc(&device, bytes) == cudaSuccess &&
        cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice) == cudaSuccess &&
        cudaDeviceSynchronize() == cudaSuccess)
        return device;
    cudaFree(device);
    return NULL;
}

bool copy_from_device(void *host, const void *device, size_t bytes) {
    return cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost) == cudaSuccess;
}

void free_on_device(void *device) {
    cudaFree(device);
}
