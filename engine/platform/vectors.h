// Vectors of whole numbers. A file chooses their kind by defining one of these before it includes
// this: GWI_USE_AVX512 or GWI_USE_AVX2. With neither it gets what every processor of the build's
// family has: SSE2, NEON, WebAssembly's, or else single lanes. Lanes have 32 bits, or 64 with
// GWI_USE_WIDE. SSE2 cannot compare those, so it then gives way to single lanes.
//
// Each kind has the same functions. Lanes must stay under half of their range.
//
//     gwi_splat, gwi_load, gwi_store   No address need be aligned.
//     gwi_load_halves                  Widens 16-bit numbers.
//     gwi_add, gwi_and, gwi_or, gwi_xor, gwi_min
//     gwi_less                         A bit for each lane where a < b.
//     gwi_times(a, factor)             Both must be under 2^15.
//     gwi_min_if(a, b, flags, bit)     The minimum where `flags` has that bit, which is under 16;
//                                      else `a`, which must be under a quarter of the range.
//     gwi_lane_before(before, a)       Each lane gets the one before it; the first, from `before`.
//     gwi_lane_after(a, after)         Each lane gets the one after it; the last, from `after`.
//     gwi_transpose(square)            Transposes GWI_LANES vectors in place.
#ifndef GWI_PLATFORM_VECTORS_H
#define GWI_PLATFORM_VECTORS_H

#include "compiler.h"

#include <stdint.h>

#ifdef GWI_USE_WIDE
typedef uint64_t gwi_lane;
#else
typedef uint32_t gwi_lane;
#endif

// Each kind defines its GWI_VECTOR_TARGET. WebAssembly's wide code is a third smaller, and only a
// tenth slower, if the compiler chooses what to inline.
#if defined(__wasm_simd128__) && defined(GWI_USE_WIDE)
#define GWI_VECTOR_INLINE static inline
#else
#define GWI_VECTOR_INLINE static GWI_ALWAYS_INLINE GWI_VECTOR_TARGET
#endif

#if defined(GWI_USE_AVX512)
#include "vectors_avx512.h"
#elif defined(GWI_USE_AVX2)
#include "vectors_avx2.h"
#elif defined(__wasm_simd128__)
#include "vectors_wasm.h"
#elif (defined(__SSE2__) || defined(_M_X64)) && !defined(GWI_USE_WIDE)
#include "vectors_sse2.h"
#elif defined(__aarch64__) || defined(_M_ARM64)
#include "vectors_neon.h"
#else
#include "vectors_scalar.h"
#endif

// For a function that uses vectors. The compiler also vectorises its plain loops with their kind.
// It must not return a vector, whose upper half GCC 12 may clear on the way out.
#define GWI_VECTOR_FUNCTION static GWI_VECTOR_TARGET

#endif
