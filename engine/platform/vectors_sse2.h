// vectors.h for SSE2.
#ifndef GWI_PLATFORM_VECTORS_SSE2_H
#define GWI_PLATFORM_VECTORS_SSE2_H

#include <emmintrin.h>

#define GWI_VECTOR_TARGET

#define GWI_X86_CALL(name) _mm_##name
#define GWI_X86_WHOLE(name) _mm_##name##_si128
typedef __m128i gwi_vector;

#include "vectors_x86.h"

GWI_VECTOR_INLINE gwi_vector gwi_splat(gwi_lane value) {
    return _mm_set1_epi32((int)value);
}

GWI_VECTOR_INLINE gwi_vector gwi_load_halves(const uint16_t *from) {
    return _mm_unpacklo_epi16(_mm_loadl_epi64((const void *)from), _mm_setzero_si128());
}

GWI_VECTOR_INLINE gwi_vector gwi_min(gwi_vector a, gwi_vector b) {
    return gwi_xor(a, gwi_and(gwi_xor(a, b), _mm_cmpgt_epi32(a, b)));
}

GWI_VECTOR_INLINE uint32_t gwi_less(gwi_vector a, gwi_vector b) {
    return (uint32_t)_mm_movemask_ps(_mm_castsi128_ps(_mm_cmpgt_epi32(b, a)));
}

GWI_VECTOR_INLINE gwi_vector gwi_min_if(gwi_vector a, gwi_vector b, gwi_vector flags, int bit) {
    const gwi_vector bar = _mm_andnot_si128(_mm_slli_epi32(flags, 30 - bit), gwi_splat(1U << 30));
    return gwi_min(a, gwi_or(b, bar));
}

GWI_VECTOR_INLINE gwi_vector gwi_lane_before(gwi_vector before, gwi_vector a) {
    return gwi_or(_mm_slli_si128(a, 4), _mm_srli_si128(before, 12));
}

GWI_VECTOR_INLINE gwi_vector gwi_lane_after(gwi_vector a, gwi_vector after) {
    return gwi_or(_mm_srli_si128(a, 4), _mm_slli_si128(after, 12));
}

GWI_VECTOR_INLINE void gwi_transpose(gwi_vector square[GWI_LANES]) {
    const gwi_vector low_top = _mm_unpacklo_epi32(square[0], square[1]);
    const gwi_vector high_top = _mm_unpackhi_epi32(square[0], square[1]);
    const gwi_vector low_bottom = _mm_unpacklo_epi32(square[2], square[3]);
    const gwi_vector high_bottom = _mm_unpackhi_epi32(square[2], square[3]);
    square[0] = _mm_unpacklo_epi64(low_top, low_bottom);
    square[1] = _mm_unpackhi_epi64(low_top, low_bottom);
    square[2] = _mm_unpacklo_epi64(high_top, high_bottom);
    square[3] = _mm_unpackhi_epi64(high_top, high_bottom);
}

#endif
