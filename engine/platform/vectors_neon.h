// vectors.h for ARM64's NEON.
#ifndef GWI_PLATFORM_VECTORS_NEON_H
#define GWI_PLATFORM_VECTORS_NEON_H

#include <arm_neon.h>

#define GWI_VECTOR_TARGET

#ifdef GWI_USE_WIDE
typedef uint64x2_t gwi_vector;
#else
typedef uint32x4_t gwi_vector;
#endif
enum { GWI_LANES = sizeof(gwi_vector) / sizeof(gwi_lane) };

#ifdef GWI_USE_WIDE

GWI_VECTOR_INLINE gwi_vector gwi_splat(gwi_lane value) {
    return vdupq_n_u64(value);
}

GWI_VECTOR_INLINE gwi_vector gwi_load(const gwi_lane *from) {
    return vld1q_u64(from);
}

GWI_VECTOR_INLINE void gwi_store(gwi_lane *to, gwi_vector a) {
    vst1q_u64(to, a);
}

GWI_VECTOR_INLINE gwi_vector gwi_load_halves(const uint16_t *from) {
    return vsetq_lane_u64(from[1], vdupq_n_u64(from[0]), 1);
}

GWI_VECTOR_INLINE gwi_vector gwi_add(gwi_vector a, gwi_vector b) {
    return vaddq_u64(a, b);
}

GWI_VECTOR_INLINE gwi_vector gwi_and(gwi_vector a, gwi_vector b) {
    return vandq_u64(a, b);
}

GWI_VECTOR_INLINE gwi_vector gwi_or(gwi_vector a, gwi_vector b) {
    return vorrq_u64(a, b);
}

GWI_VECTOR_INLINE gwi_vector gwi_xor(gwi_vector a, gwi_vector b) {
    return veorq_u64(a, b);
}

GWI_VECTOR_INLINE gwi_vector gwi_times(gwi_vector a, int factor) {
    return vmull_n_u32(vmovn_u64(a), (uint32_t)factor);
}

GWI_VECTOR_INLINE gwi_vector gwi_min(gwi_vector a, gwi_vector b) {
    return vbslq_u64(vcltq_u64(b, a), b, a);
}

GWI_VECTOR_INLINE uint32_t gwi_less(gwi_vector a, gwi_vector b) {
    const uint64_t bits[GWI_LANES] = {1, 2};
    return (uint32_t)vaddvq_u64(vandq_u64(vcltq_u64(a, b), vld1q_u64(bits)));
}

GWI_VECTOR_INLINE gwi_vector gwi_min_if(gwi_vector a, gwi_vector b, gwi_vector flags, int bit) {
    return vbslq_u64(vandq_u64(vcltq_u64(b, a), vtstq_u64(flags, gwi_splat(1U << bit))), b, a);
}

GWI_VECTOR_INLINE gwi_vector gwi_lane_before(gwi_vector before, gwi_vector a) {
    return vextq_u64(before, a, 1);
}

GWI_VECTOR_INLINE gwi_vector gwi_lane_after(gwi_vector a, gwi_vector after) {
    return vextq_u64(a, after, 1);
}

GWI_VECTOR_INLINE void gwi_transpose(gwi_vector square[GWI_LANES]) {
    const gwi_vector first = vzip1q_u64(square[0], square[1]);
    square[1] = vzip2q_u64(square[0], square[1]);
    square[0] = first;
}

#else

GWI_VECTOR_INLINE gwi_vector gwi_splat(gwi_lane value) {
    return vdupq_n_u32(value);
}

GWI_VECTOR_INLINE gwi_vector gwi_add(gwi_vector a, gwi_vector b) {
    return vaddq_u32(a, b);
}

GWI_VECTOR_INLINE gwi_vector gwi_times(gwi_vector a, int factor) {
    return vmulq_n_u32(a, (uint32_t)factor);
}

GWI_VECTOR_INLINE gwi_vector gwi_load_halves(const uint16_t *from) {
    return vmovl_u16(vld1_u16(from));
}

GWI_VECTOR_INLINE gwi_vector gwi_min(gwi_vector a, gwi_vector b) {
    return vminq_u32(a, b);
}

GWI_VECTOR_INLINE uint32_t gwi_less(gwi_vector a, gwi_vector b) {
    const uint32_t bits[GWI_LANES] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(vcltq_u32(a, b), vld1q_u32(bits)));
}

GWI_VECTOR_INLINE gwi_vector gwi_min_if(gwi_vector a, gwi_vector b, gwi_vector flags, int bit) {
    return vminq_u32(a, vornq_u32(b, vtstq_u32(flags, gwi_splat(1U << bit))));
}

GWI_VECTOR_INLINE gwi_vector gwi_lane_before(gwi_vector before, gwi_vector a) {
    return vextq_u32(before, a, 3);
}

GWI_VECTOR_INLINE gwi_vector gwi_lane_after(gwi_vector a, gwi_vector after) {
    return vextq_u32(a, after, 1);
}

GWI_VECTOR_INLINE void gwi_transpose(gwi_vector square[GWI_LANES]) {
    const uint32x4x2_t even = vzipq_u32(square[0], square[2]),
                       odd = vzipq_u32(square[1], square[3]);
    for (int half = 0; half < 2; half++) {
        const uint32x4x2_t rows = vzipq_u32(even.val[half], odd.val[half]);
        square[2 * half] = rows.val[0];
        square[2 * half + 1] = rows.val[1];
    }
}

GWI_VECTOR_INLINE gwi_vector gwi_load(const gwi_lane *from) {
    return vld1q_u32(from);
}

GWI_VECTOR_INLINE void gwi_store(gwi_lane *to, gwi_vector a) {
    vst1q_u32(to, a);
}

GWI_VECTOR_INLINE gwi_vector gwi_and(gwi_vector a, gwi_vector b) {
    return vandq_u32(a, b);
}

GWI_VECTOR_INLINE gwi_vector gwi_or(gwi_vector a, gwi_vector b) {
    return vorrq_u32(a, b);
}

GWI_VECTOR_INLINE gwi_vector gwi_xor(gwi_vector a, gwi_vector b) {
    return veorq_u32(a, b);
}

#endif

#endif
