// The kernels as the build embeds them. cmake/embed-kernels.cmake writes the file that defines
// these.
#ifndef GWI_DEVICE_CUDA_IMAGES_H
#define GWI_DEVICE_CUDA_IMAGES_H

#include "kernel.h"

struct gwi_kernel {
    const char *name;
    size_t image;  // Its place in gwi_cuda_images.
    size_t number; // Its place in gwi_cuda_kernels.
};

// A fatbin for each .cu file.
extern const void *const gwi_cuda_images[];
extern const size_t gwi_cuda_image_count;

extern const gwi_kernel *const gwi_cuda_kernels[];
extern const size_t gwi_cuda_kernel_count;

#endif
