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

static inline int gwi_bit_count64(uint64_t bits) {
#if defined(__x86_64__) && !defined(__POPCNT__)
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return (int)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
#else
    return __builtin_popcountll(bits);
#endif
}

// Packs one bit of each of eight bytes into eight bits, the first byte's lowest. The multiplication
// shifts each byte's bit into the top byte of the product.
static inline uint32_t gwi_gather_bits(const uint8_t bytes[8], int bit) {
    const uint64_t shifts =
        __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 0x0102040810204080 : 0x8040201008040201;
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return (uint32_t)((word >> bit & 0x0101010101010101) * shifts >> 56);
}

#endif
