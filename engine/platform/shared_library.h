// Shared libraries that are opened at run time.
#ifndef GWI_PLATFORM_SHARED_LIBRARY_H
#define GWI_PLATFORM_SHARED_LIBRARY_H

#ifdef _WIN32
#define GWI_CUDA_DRIVER "nvcuda.dll"
#else
#define GWI_CUDA_DRIVER "libcuda.so.1"
#endif

// Cast it to the function's own type before calling it.
typedef void (*gwi_function)(void);

// Null if the system finds no such library. It stays open until the process ends.
void *gwi_open_library(const char *name);

// Null if the library exports no such name.
gwi_function gwi_find_function(void *library, const char *name);

#endif
