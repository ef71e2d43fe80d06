// vectors.h for AVX-512.
#ifndef GWI_PLATFORM_VECTORS_AVX512_H
#define GWI_PLATFORM_VECTORS_AVX512_H

#include "compiler.h"

#include <immintrin.h>
#include <stdint.h>

#define GWI_VECTOR_TARGET GWI_TARGET("avx512f,avx512bw,avx512dq,avx512vl")
#define GWI_VECTOR_INLINE static GWI_ALWAYS_INLINE GWI_VECTOR_TARGET

enum { GWI_LANES = 16 };
typedef uint32_t gwi_lane;
typedef __m512i gwi_vector;

GWI_VECTOR_INLINE gwi_vector gwi_splat(gwi_lane value) {
    return _mm512_set1_epi32((int)value);
}

GWI_VECTOR_INLINE gwi_vector gwi_load(const gwi_lane *from) {
    return _mm512_loadu_si512((const void *)from);
}

GWI_VECTOR_INLINE void gwi_store(gwi_lane *to, gwi_vector a) {
    _mm512_storeu_si512((void *)to, a);
}

GWI_VECTOR_INLINE gwi_vector gwi_add(gwi_vector a, gwi_vector b) {
    return _mm512_add_epi32(a, b);
}

GWI_VECTOR_INLINE gwi_vector gwi_and(gwi_vector a, gwi_vector b) {
    return _mm512_and_si512(a, b);
}

GWI_VECTOR_INLINE gwi_vector gwi_or(gwi_vector a, gwi_vector b) {
    return _mm512_or_si512(a, b);
}

GWI_VECTOR_INLINE gwi_vector gwi_xor(gwi_vector a, gwi_vector b) {
    return _mm512_xor_si512(a, b);
}

GWI_VECTOR_INLINE gwi_vector gwi_times(gwi_vector a, int factor) {
    return _mm512_madd_epi16(a, _mm512_set1_epi32(factor));
}

GWI_VECTOR_INLINE gwi_vector gwi_load_halves(const uint16_t *from) {
    return _mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)from));
}

GWI_VECTOR_INLINE gwi_vector gwi_min(gwi_vector a, gwi_vector b) {
    return _mm512_min_epi32(a, b);
}

GWI_VECTOR_INLINE uint32_t gwi_less(gwi_vector a, gwi_vector b) {
    return _mm512_cmplt_epi32_mask(a, b);
}

GWI_VECTOR_INLINE gwi_vector gwi_min_if(gwi_vector a, gwi_vector b, gwi_vector flags, int bit) {
    return _mm512_mask_min_epi32(a, _mm512_test_epi32_mask(flags, gwi_splat(1U << bit)), a, b);
}

GWI_VECTOR_INLINE gwi_vector gwi_lane_before(gwi_vector before, gwi_vector a) {
    return _mm512_alignr_epi32(a, before, 15);
}

GWI_VECTOR_INLINE gwi_vector gwi_lane_after(gwi_vector a, gwi_vector after) {
    return _mm512_alignr_epi32(after, a, 1);
}

GWI_VECTOR_INLINE void gwi_transpose(gwi_vector square[GWI_LANES]) {
    gwi_vector pairs[GWI_LANES], quads[GWI_LANES];
    GWI_UNROLL(8)
    for (int i = 0; i < GWI_LANES; i += 2) {
        pairs[i] = _mm512_unpacklo_epi32(square[i], square[i + 1]);
        pairs[i + 1] = _mm512_unpackhi_epi32(square[i], square[i + 1]);
    }
    GWI_UNROLL(8)
    for (int i = 0; i < GWI_LANES; i += 2) {
        const int first = i / 4 * 4 + i % 4 / 2;
        quads[i] = _mm512_unpacklo_epi64(pairs[first], pairs[first + 2]);
        quads[i + 1] = _mm512_unpackhi_epi64(pairs[first], pairs[first + 2]);
    }
    GWI_UNROLL(4)
    for (int i = 0; i < 4; i++) {
        const gwi_vector even_top = _mm512_shuffle_i32x4(quads[i], quads[i + 4], 0x88);
        const gwi_vector odd_top = _mm512_shuffle_i32x4(quads[i], quads[i + 4], 0xDD);
        const gwi_vector even_bottom = _mm512_shuffle_i32x4(quads[i + 8], quads[i + 12], 0x88);
        const gwi_vector odd_bottom = _mm512_shuffle_i32x4(quads[i + 8], quads[i + 12], 0xDD);
        square[i] = _mm512_shuffle_i32x4(even_top, even_bottom, 0x88);
        square[i + 4] = _mm512_shuffle_i32x4(odd_top, odd_bottom, 0x88);
        square[i + 8] = _mm512_shuffle_i32x4(even_top, even_bottom, 0xDD);
        square[i + 12] = _mm512_shuffle_i32x4(odd_top, odd_bottom, 0xDD);
    }
}

#endif
