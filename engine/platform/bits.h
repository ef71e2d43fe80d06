// Counts and scans of bits, for host and device alike. A scan needs at least one bit set.
#ifndef GWI_PLATFORM_BITS_H
#define GWI_PLATFORM_BITS_H

#include "compiler.h"

#include <stdint.h>
#include <string.h>

GWI_INLINE int gwi_bit_count(uint32_t bits) {
#ifdef __CUDA_ARCH__
    return __popc(bits);
#elif defined(__x86_64__) && !defined(__POPCNT__)
    // The builtin would be a call here.
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return (int)(((bits + (bits >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24);
#else
    return __builtin_popcount(bits);
#endif
}

GWI_INLINE int gwi_lowest_bit(uint32_t bits) {
#ifdef __CUDA_ARCH__
    return __ffs((int)bits) - 1;
#else
    return __builtin_ctz(bits);
#endif
}

GWI_INLINE int gwi_highest_bit(uint32_t bits) {
#ifdef __CUDA_ARCH__
    return 31 - __clz((int)bits);
#else
    return 31 - __builtin_clz(bits);
#endif
}

static inline int gwi_lowest_bit64(uint64_t bits) {
    return __builtin_ctzll(bits);
}

// Packs eight bytes that are each 0 or 1 into eight bits, the first byte lowest. The multiplication
// shifts each byte's bit into the top byte of the product.
static inline uint32_t gwi_gather_bits(const uint8_t bytes[8]) {
    const uint64_t shifts =
        __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 0x0102040810204080 : 0x8040201008040201;
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return (uint32_t)(word * shifts >> 56);
}

#endif
