// vectors.h for AVX2.
#ifndef GWI_PLATFORM_VECTORS_AVX2_H
#define GWI_PLATFORM_VECTORS_AVX2_H

#include <immintrin.h>

#define GWI_VECTOR_TARGET GWI_TARGET("avx2")

#define GWI_X86_CALL(name) _mm256_##name
#define GWI_X86_WHOLE(name) _mm256_##name##_si256
typedef __m256i gwi_vector;

#include "vectors_x86.h"

#ifdef GWI_USE_WIDE

// Takes `b` in the lanes where `signs` is negative.
GWI_VECTOR_INLINE gwi_vector gwi_choose_lanes(gwi_vector a, gwi_vector b, gwi_vector signs) {
    return _mm256_castpd_si256(_mm256_blendv_pd(_mm256_castsi256_pd(a), _mm256_castsi256_pd(b),
                                                _mm256_castsi256_pd(signs)));
}

GWI_VECTOR_INLINE gwi_vector gwi_splat(gwi_lane value) {
    return _mm256_set1_epi64x((long long)value);
}

GWI_VECTOR_INLINE gwi_vector gwi_load_halves(const uint16_t *from) {
    return _mm256_cvtepu16_epi64(_mm_loadl_epi64((const void *)from));
}

GWI_VECTOR_INLINE gwi_vector gwi_min(gwi_vector a, gwi_vector b) {
    return gwi_choose_lanes(a, b, _mm256_cmpgt_epi64(a, b));
}

GWI_VECTOR_INLINE uint32_t gwi_less(gwi_vector a, gwi_vector b) {
    return (uint32_t)_mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpgt_epi64(b, a)));
}

GWI_VECTOR_INLINE gwi_vector gwi_min_if(gwi_vector a, gwi_vector b, gwi_vector flags, int bit) {
    return gwi_choose_lanes(a, b,
                            gwi_and(_mm256_sub_epi64(b, a), _mm256_slli_epi64(flags, 63 - bit)));
}

GWI_VECTOR_INLINE gwi_vector gwi_lane_before(gwi_vector before, gwi_vector a) {
    return _mm256_alignr_epi8(a, _mm256_permute2x128_si256(before, a, 0x21), 8);
}

GWI_VECTOR_INLINE gwi_vector gwi_lane_after(gwi_vector a, gwi_vector after) {
    return _mm256_alignr_epi8(_mm256_permute2x128_si256(a, after, 0x21), a, 8);
}

GWI_VECTOR_INLINE void gwi_transpose(gwi_vector square[GWI_LANES]) {
    const gwi_vector even_top = _mm256_unpacklo_epi64(square[0], square[1]);
    const gwi_vector odd_top = _mm256_unpackhi_epi64(square[0], square[1]);
    const gwi_vector even_bottom = _mm256_unpacklo_epi64(square[2], square[3]);
    const gwi_vector odd_bottom = _mm256_unpackhi_epi64(square[2], square[3]);
    square[0] = _mm256_permute2x128_si256(even_top, even_bottom, 0x20);
    square[1] = _mm256_permute2x128_si256(odd_top, odd_bottom, 0x20);
    square[2] = _mm256_permute2x128_si256(even_top, even_bottom, 0x31);
    square[3] = _mm256_permute2x128_si256(odd_top, odd_bottom, 0x31);
}

#else

GWI_VECTOR_INLINE gwi_vector gwi_splat(gwi_lane value) {
    return _mm256_set1_epi32((int)value);
}

GWI_VECTOR_INLINE gwi_vector gwi_load_halves(const uint16_t *from) {
    return _mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)from));
}

GWI_VECTOR_INLINE gwi_vector gwi_min(gwi_vector a, gwi_vector b) {
    return _mm256_min_epi32(a, b);
}

GWI_VECTOR_INLINE uint32_t gwi_less(gwi_vector a, gwi_vector b) {
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(b, a)));
}

GWI_VECTOR_INLINE gwi_vector gwi_min_if(gwi_vector a, gwi_vector b, gwi_vector flags, int bit) {
    const gwi_vector bar =
        _mm256_andnot_si256(_mm256_slli_epi32(flags, 30 - bit), gwi_splat(1U << 30));
    return gwi_min(a, gwi_or(b, bar));
}

GWI_VECTOR_INLINE gwi_vector gwi_lane_before(gwi_vector before, gwi_vector a) {
    return _mm256_alignr_epi8(a, _mm256_permute2x128_si256(before, a, 0x21), 12);
}

GWI_VECTOR_INLINE gwi_vector gwi_lane_after(gwi_vector a, gwi_vector after) {
    return _mm256_alignr_epi8(_mm256_permute2x128_si256(a, after, 0x21), a, 4);
}

GWI_VECTOR_INLINE void gwi_transpose(gwi_vector square[GWI_LANES]) {
    gwi_vector pairs[GWI_LANES], quads[GWI_LANES];
    GWI_UNROLL(4)
    for (int i = 0; i < GWI_LANES; i += 2) {
        pairs[i] = _mm256_unpacklo_epi32(square[i], square[i + 1]);
        pairs[i + 1] = _mm256_unpackhi_epi32(square[i], square[i + 1]);
    }
    GWI_UNROLL(4)
    for (int i = 0; i < GWI_LANES; i += 2) {
        const int first = i / 4 * 4 + i % 4 / 2;
        quads[i] = _mm256_unpacklo_epi64(pairs[first], pairs[first + 2]);
        quads[i + 1] = _mm256_unpackhi_epi64(pairs[first], pairs[first + 2]);
    }
    GWI_UNROLL(4)
    for (int i = 0; i < 4; i++) {
        square[i] = _mm256_permute2x128_si256(quads[i], quads[i + 4], 0x20);
        square[i + 4] = _mm256_permute2x128_si256(quads[i], quads[i + 4], 0x31);
    }
}

#endif

#endif
