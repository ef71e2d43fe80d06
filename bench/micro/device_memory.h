// Arrays on the GPU that belong to the program, as another library's tensors would.
#ifndef BENCH_MICRO_DEVICE_MEMORY_H
#define BENCH_MICRO_DEVICE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

// Null if CUDA fails.
void *copy_to_device(int gpu_index, const void *host, size_t bytes);
bool copy_from_device(void *host, const void *device, size_t bytes);
void free_on_device(void *device);

#endif
