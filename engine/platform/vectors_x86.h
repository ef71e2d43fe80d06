// The part of vectors.h that SSE2, AVX2 and AVX-512 spell alike. Each defines gwi_vector, and two
// macros that name its intrinsics: GWI_X86_WHOLE for those that see no lanes, and GWI_X86_CALL.
#ifndef GWI_PLATFORM_VECTORS_X86_H
#define GWI_PLATFORM_VECTORS_X86_H

enum { GWI_LANES = sizeof(gwi_vector) / sizeof(gwi_lane) };

GWI_VECTOR_INLINE gwi_vector gwi_load(const gwi_lane *from) {
    return GWI_X86_WHOLE(loadu)((const void *)from);
}

GWI_VECTOR_INLINE void gwi_store(gwi_lane *to, gwi_vector a) {
    GWI_X86_WHOLE(storeu)((void *)to, a);
}

GWI_VECTOR_INLINE gwi_vector gwi_and(gwi_vector a, gwi_vector b) {
    return GWI_X86_WHOLE (and)(a, b);
}

GWI_VECTOR_INLINE gwi_vector gwi_or(gwi_vector a, gwi_vector b) {
    return GWI_X86_WHOLE(or)(a, b);
}

GWI_VECTOR_INLINE gwi_vector gwi_xor(gwi_vector a, gwi_vector b) {
    return GWI_X86_WHOLE(xor)(a, b);
}

GWI_VECTOR_INLINE gwi_vector gwi_add(gwi_vector a, gwi_vector b) {
    return sizeof(gwi_lane) == 8 ? GWI_X86_CALL(add_epi64)(a, b) : GWI_X86_CALL(add_epi32)(a, b);
}

GWI_VECTOR_INLINE gwi_vector gwi_times(gwi_vector a, int factor) {
    return GWI_X86_CALL(madd_epi16)(a, GWI_X86_CALL(set1_epi32)(factor));
}

#endif
