// vectors.h for AVX-512.
#ifndef GWI_PLATFORM_VECTORS_AVX512_H
#define GWI_PLATFORM_VECTORS_AVX512_H

#include <immintrin.h>

#define GWI_VECTOR_TARGET GWI_TARGET("avx512f,avx512bw,avx512dq,avx512vl")

#define GWI_X86_CALL(name) _mm512_##name
#define GWI_X86_WHOLE(name) _mm512_##name##_si512
typedef __m512i gwi_vector;

#include "vectors_x86.h"

// Finishes a transposition whose blocks of 128 bits, each of that many lanes, are already turned.
GWI_VECTOR_INLINE void gwi_transpose_quarters(const gwi_vector *from, gwi_vector *to, int lanes) {
    GWI_UNROLL(4)
    for (int i = 0; i < lanes; i++) {
        const gwi_vector even_top = _mm512_shuffle_i32x4(from[i], from[i + lanes], 0x88);
        const gwi_vector odd_top = _mm512_shuffle_i32x4(from[i], from[i + lanes], 0xDD);
        const gwi_vector even_bottom =
            _mm512_shuffle_i32x4(from[i + 2 * lanes], from[i + 3 * lanes], 0x88);
        const gwi_vector odd_bottom =
            _mm512_shuffle_i32x4(from[i + 2 * lanes], from[i + 3 * lanes], 0xDD);
        to[i] = _mm512_shuffle_i32x4(even_top, even_bottom, 0x88);
        to[i + lanes] = _mm512_shuffle_i32x4(odd_top, odd_bottom, 0x88);
        to[i + 2 * lanes] = _mm512_shuffle_i32x4(even_top, even_bottom, 0xDD);
        to[i + 3 * lanes] = _mm512_shuffle_i32x4(odd_top, odd_bottom, 0xDD);
    }
}

#ifdef GWI_USE_WIDE

GWI_VECTOR_INLINE gwi_vector gwi_splat(gwi_lane value) {
    return _mm512_set1_epi64((long long)value);
}

GWI_VECTOR_INLINE gwi_vector gwi_load_halves(const uint16_t *from) {
    return _mm512_cvtepu16_epi64(_mm_loadu_si128((const void *)from));
}

GWI_VECTOR_INLINE gwi_vector gwi_min(gwi_vector a, gwi_vector b) {
    return _mm512_min_epi64(a, b);
}

GWI_VECTOR_INLINE uint32_t gwi_less(gwi_vector a, gwi_vector b) {
    return _mm512_cmplt_epi64_mask(a, b);
}

GWI_VECTOR_INLINE gwi_vector gwi_min_if(gwi_vector a, gwi_vector b, gwi_vector flags, int bit) {
    return _mm512_mask_min_epi64(a, _mm512_test_epi64_mask(flags, gwi_splat(1U << bit)), a, b);
}

GWI_VECTOR_INLINE gwi_vector gwi_lane_before(gwi_vector before, gwi_vector a) {
    return _mm512_alignr_epi64(a, before, 7);
}

GWI_VECTOR_INLINE gwi_vector gwi_lane_after(gwi_vector a, gwi_vector after) {
    return _mm512_alignr_epi64(after, a, 1);
}

GWI_VECTOR_INLINE void gwi_transpose(gwi_vector square[GWI_LANES]) {
    gwi_vector pairs[GWI_LANES];
    GWI_UNROLL(4)
    for (int i = 0; i < GWI_LANES; i += 2) {
        pairs[i] = _mm512_unpacklo_epi64(square[i], square[i + 1]);
        pairs[i + 1] = _mm512_unpackhi_epi64(square[i], square[i + 1]);
    }
    gwi_transpose_quarters(pairs, square, 2);
}

#else

GWI_VECTOR_INLINE gwi_vector gwi_splat(gwi_lane value) {
    return _mm512_set1_epi32((int)value);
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
    gwi_transpose_quarters(quads, square, 4);
}

#endif

#endif
