// What C17 leaves to each compiler: linkage, inlining, alignment and hints.
#ifndef GWI_PLATFORM_COMPILER_H
#define GWI_PLATFORM_COMPILER_H

#ifdef __cplusplus
#define GWI_BEGIN_C extern "C" {
#define GWI_END_C }
#else
#define GWI_BEGIN_C
#define GWI_END_C
#endif

// For the functions in headers that the host and the device both compile.
#ifdef __CUDACC__
#define GWI_INLINE static __host__ __device__ __forceinline__
#else
#define GWI_INLINE static inline
#endif

#define GWI_ALWAYS_INLINE inline __attribute__((always_inline))
#define GWI_FLATTEN __attribute__((flatten)) // Inlines everything that the function calls.
#define GWI_ALIGNED(bytes) __attribute__((aligned(bytes)))
#define GWI_THREAD_LOCAL _Thread_local
#define GWI_PRINTF(format_index, first_index)                                                      \
    __attribute__((format(printf, format_index, first_index)))

#define GWI_PRAGMA(text) _Pragma(#text)
#define GWI_UNROLL(times) GWI_PRAGMA(GCC unroll times)

// The sanitiser ignores shifts and signed overflow in the functions defined between these two.
#ifdef __clang__
#define GWI_BEGIN_ALLOW_OVERFLOW                                                                   \
    GWI_PRAGMA(clang attribute push(                                                               \
        __attribute__((no_sanitize("shift", "signed-integer-overflow"))), apply_to = function))
#define GWI_END_ALLOW_OVERFLOW GWI_PRAGMA(clang attribute pop)
#else
#define GWI_BEGIN_ALLOW_OVERFLOW
#define GWI_END_ALLOW_OVERFLOW
#endif

// The address need not be valid.
#define gwi_prefetch(address) __builtin_prefetch(address)
#define gwi_prefetch_for_later(address) __builtin_prefetch(address, 0, 2) // Into the second level.

#endif
