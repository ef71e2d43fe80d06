// vectors.h for WebAssembly's 128-bit vectors.
#ifndef GWI_PLATFORM_VECTORS_WASM_H
#define GWI_PLATFORM_VECTORS_WASM_H

#include <wasm_simd128.h>

#define GWI_VECTOR_TARGET

typedef v128_t gwi_vector;
enum { GWI_LANES = sizeof(gwi_vector) / sizeof(gwi_lane) };

GWI_VECTOR_INLINE gwi_vector gwi_load(const gwi_lane *from) {
    return wasm_v128_load(from);
}

GWI_VECTOR_INLINE void gwi_store(gwi_lane *to, gwi_vector a) {
    wasm_v128_store(to, a);
}

GWI_VECTOR_INLINE gwi_vector gwi_and(gwi_vector a, gwi_vector b) {
    return wasm_v128_and(a, b);
}

GWI_VECTOR_INLINE gwi_vector gwi_or(gwi_vector a, gwi_vector b) {
    return wasm_v128_or(a, b);
}

GWI_VECTOR_INLINE gwi_vector gwi_xor(gwi_vector a, gwi_vector b) {
    return wasm_v128_xor(a, b);
}

#ifdef GWI_USE_WIDE

GWI_VECTOR_INLINE gwi_vector gwi_splat(gwi_lane value) {
    return wasm_u64x2_splat(value);
}

GWI_VECTOR_INLINE gwi_vector gwi_load_halves(const uint16_t *from) {
    return wasm_u64x2_extend_low_u32x4(wasm_u32x4_extend_low_u16x8(wasm_v128_load32_zero(from)));
}

GWI_VECTOR_INLINE gwi_vector gwi_add(gwi_vector a, gwi_vector b) {
    return wasm_i64x2_add(a, b);
}

GWI_VECTOR_INLINE gwi_vector gwi_min(gwi_vector a, gwi_vector b) {
    return wasm_v128_bitselect(b, a, wasm_i64x2_gt(a, b));
}

GWI_VECTOR_INLINE uint32_t gwi_less(gwi_vector a, gwi_vector b) {
    return wasm_i64x2_bitmask(wasm_i64x2_gt(b, a));
}

GWI_VECTOR_INLINE gwi_vector gwi_min_if(gwi_vector a, gwi_vector b, gwi_vector flags, int bit) {
    const gwi_vector bar =
        wasm_v128_andnot(gwi_splat(1ULL << 62), wasm_i64x2_shl(flags, (uint32_t)(62 - bit)));
    return gwi_min(a, gwi_or(b, bar));
}

GWI_VECTOR_INLINE gwi_vector gwi_lane_before(gwi_vector before, gwi_vector a) {
    return wasm_i64x2_shuffle(before, a, 1, 2);
}

GWI_VECTOR_INLINE gwi_vector gwi_lane_after(gwi_vector a, gwi_vector after) {
    return wasm_i64x2_shuffle(a, after, 1, 2);
}

GWI_VECTOR_INLINE void gwi_transpose(gwi_vector square[GWI_LANES]) {
    const gwi_vector first = wasm_i64x2_shuffle(square[0], square[1], 0, 2);
    square[1] = wasm_i64x2_shuffle(square[0], square[1], 1, 3);
    square[0] = first;
}

#else

GWI_VECTOR_INLINE gwi_vector gwi_splat(gwi_lane value) {
    return wasm_u32x4_splat(value);
}

GWI_VECTOR_INLINE gwi_vector gwi_load_halves(const uint16_t *from) {
    return wasm_u32x4_load16x4(from);
}

GWI_VECTOR_INLINE gwi_vector gwi_add(gwi_vector a, gwi_vector b) {
    return wasm_i32x4_add(a, b);
}

GWI_VECTOR_INLINE gwi_vector gwi_min(gwi_vector a, gwi_vector b) {
    return wasm_u32x4_min(a, b);
}

GWI_VECTOR_INLINE uint32_t gwi_less(gwi_vector a, gwi_vector b) {
    return wasm_i32x4_bitmask(wasm_i32x4_gt(b, a));
}

GWI_VECTOR_INLINE gwi_vector gwi_min_if(gwi_vector a, gwi_vector b, gwi_vector flags, int bit) {
    const gwi_vector bar =
        wasm_v128_andnot(gwi_splat(1U << 30), wasm_i32x4_shl(flags, (uint32_t)(30 - bit)));
    return gwi_min(a, gwi_or(b, bar));
}

GWI_VECTOR_INLINE gwi_vector gwi_lane_before(gwi_vector before, gwi_vector a) {
    return wasm_i32x4_shuffle(before, a, 3, 4, 5, 6);
}

GWI_VECTOR_INLINE gwi_vector gwi_lane_after(gwi_vector a, gwi_vector after) {
    return wasm_i32x4_shuffle(a, after, 1, 2, 3, 4);
}

GWI_VECTOR_INLINE void gwi_transpose(gwi_vector square[GWI_LANES]) {
    const gwi_vector low_top = wasm_i32x4_shuffle(square[0], square[1], 0, 4, 1, 5);
    const gwi_vector high_top = wasm_i32x4_shuffle(square[0], square[1], 2, 6, 3, 7);
    const gwi_vector low_bottom = wasm_i32x4_shuffle(square[2], square[3], 0, 4, 1, 5);
    const gwi_vector high_bottom = wasm_i32x4_shuffle(square[2], square[3], 2, 6, 3, 7);
    square[0] = wasm_i64x2_shuffle(low_top, low_bottom, 0, 2);
    square[1] = wasm_i64x2_shuffle(low_top, low_bottom, 1, 3);
    square[2] = wasm_i64x2_shuffle(high_top, high_bottom, 0, 2);
    square[3] = wasm_i64x2_shuffle(high_top, high_bottom, 1, 3);
}

#endif

// Only the lowest 16 bits of each lane of either are set, so this serves lanes of both sizes.
GWI_VECTOR_INLINE gwi_vector gwi_times(gwi_vector a, int factor) {
    return wasm_i32x4_dot_i16x8(a, wasm_i32x4_splat(factor));
}

#endif
