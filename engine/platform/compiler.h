// What C17 leaves to each compiler: linkage, inlining, alignment and hints.
#ifndef GWI_PLATFORM_COMPILER_H
#define GWI_PLATFORM_COMPILER_H

#include <stddef.h>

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

#define GWI_THREAD_LOCAL _Thread_local
#define GWI_PRAGMA(text) _Pragma(#text)

// GWI_FLATTEN inlines everything that a function calls. GWI_ALIGNED_AS_MALLOC is for a struct's
// first member. A prefetched address need not be valid, and "later" means the second level of
// cache.
#ifdef _MSC_VER
#include <intrin.h>
#define GWI_ALWAYS_INLINE __forceinline
#define GWI_FLATTEN
#define GWI_ALIGNED(bytes) __declspec(align(bytes))
#define GWI_ALIGNED_AS_MALLOC _Alignas(2 * sizeof(void *)) // Its C has no max_align_t.
#define GWI_UNROLL(times)
#ifdef _M_ARM64
#define gwi_prefetch(address) __prefetch(address)
#define gwi_prefetch_for_later(address) __prefetch(address)
#else
#define gwi_prefetch(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#define gwi_prefetch_for_later(address) _mm_prefetch((const char *)(address), _MM_HINT_T1)
#endif
#else
#define GWI_ALWAYS_INLINE inline __attribute__((always_inline))
#define GWI_FLATTEN __attribute__((flatten))
#define GWI_ALIGNED(bytes) __attribute__((aligned(bytes)))
#define GWI_ALIGNED_AS_MALLOC _Alignas(max_align_t)
#define GWI_UNROLL(times) GWI_PRAGMA(GCC unroll times)
// GCC drops every call to a function that does nothing but prefetch. The empty assembly counts as
// an effect, and so keeps them.
#define GWI_PREFETCH(address, level)                                                               \
    __extension__({                                                                                \
        __builtin_prefetch(address, 0, level);                                                     \
        __asm__ volatile("");                                                                      \
    })
#define gwi_prefetch(address) GWI_PREFETCH(address, 3)
#define gwi_prefetch_for_later(address) GWI_PREFETCH(address, 2)
#endif

// Lets one function use extensions of the processor. MSVC lets any function use them.
#if defined(__GNUC__) || defined(__clang__)
#define GWI_TARGET(extensions) __attribute__((target(extensions)))
#else
#define GWI_TARGET(extensions)
#endif

// To MinGW's GCC, plain "printf" is that of an old Windows, which lacks %zu.
#ifdef __clang__
#define GWI_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#elif defined(__GNUC__)
#define GWI_PRINTF(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))
#else
#define GWI_PRINTF(format_at, first_at)
#endif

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

#endif
