// vectors.h for any processor, with one lane to a vector.
#ifndef GWI_PLATFORM_VECTORS_SCALAR_H
#define GWI_PLATFORM_VECTORS_SCALAR_H

#define GWI_VECTOR_TARGET

enum { GWI_LANES = 1 };
typedef gwi_lane gwi_vector;

GWI_VECTOR_INLINE gwi_vector gwi_splat(gwi_lane value) {
    return value;
}

GWI_VECTOR_INLINE gwi_vector gwi_load(const gwi_lane *from) {
    return *from;
}

GWI_VECTOR_INLINE void gwi_store(gwi_lane *to, gwi_vector a) {
    *to = a;
}

GWI_VECTOR_INLINE gwi_vector gwi_load_halves(const uint16_t *from) {
    return *from;
}

GWI_VECTOR_INLINE gwi_vector gwi_add(gwi_vector a, gwi_vector b) {
    return a + b;
}

GWI_VECTOR_INLINE gwi_vector gwi_and(gwi_vector a, gwi_vector b) {
    return a & b;
}

GWI_VECTOR_INLINE gwi_vector gwi_or(gwi_vector a, gwi_vector b) {
    return a | b;
}

GWI_VECTOR_INLINE gwi_vector gwi_xor(gwi_vector a, gwi_vector b) {
    return a ^ b;
}

GWI_VECTOR_INLINE gwi_vector gwi_min(gwi_vector a, gwi_vector b) {
    return a < b ? a : b;
}

GWI_VECTOR_INLINE uint32_t gwi_less(gwi_vector a, gwi_vector b) {
    return a < b;
}

GWI_VECTOR_INLINE gwi_vector gwi_times(gwi_vector a, int factor) {
    return a * (gwi_lane)factor;
}

GWI_VECTOR_INLINE gwi_vector gwi_min_if(gwi_vector a, gwi_vector b, gwi_vector flags, int bit) {
    return gwi_min(a, b | ((flags >> bit & 1) - 1));
}

GWI_VECTOR_INLINE gwi_vector gwi_lane_before(gwi_vector before, gwi_vector a) {
    (void)a;
    return before;
}

GWI_VECTOR_INLINE gwi_vector gwi_lane_after(gwi_vector a, gwi_vector after) {
    (void)a;
    return after;
}

GWI_VECTOR_INLINE void gwi_transpose(gwi_vector square[GWI_LANES]) {
    (void)square;
}

#endif
