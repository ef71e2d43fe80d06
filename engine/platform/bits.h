// Counts and scans of bits, for host and device alike. A scan needs at least one bit set.
#ifndef GWI_PLATFORM_BITS_H
#define GWI_PLATFORM_BITS_H

#include "compiler.h"

#include <stdint.h>
#include <string.h>

// Where the processor may lack the instruction, GCC's builtin is a call, and MSVC's a crash.
#if defined(_MSC_VER) || (defined(__x86_64__) && !defined(__POPCNT__))
#define GWI_NO_BIT_COUNT
#endif

GWI_INLINE int gwi_bit_count(uint32_t bits) {
#ifdef __CUDA_ARCH__
    return __popc(bits);
#elif defined(GWI_NO_BIT_COUNT)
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
#elif defined(_MSC_VER)
    unsigned long place = 0;
    _BitScanForward(&place, bits);
    return (int)place;
#else
    return __builtin_ctz(bits);
#endif
}

GWI_INLINE int gwi_highest_bit(uint32_t bits) {
#ifdef __CUDA_ARCH__
    return 31 - __clz((int)bits);
#elif defined(_MSC_VER)
    unsigned long place = 0;
    _BitScanReverse(&place, bits);
    return (int)place;
#else
    return 31 - __builtin_clz(bits);
#endif
}

static inline int gwi_lowest_bit64(uint64_t bits) {
#ifdef _MSC_VER
    unsigned long place = 0;
    _BitScanForward64(&place, bits);
    return (int)place;
#else
    return __builtin_ctzll(bits);
#endif
}

static inline int gwi_bit_count64(uint64_t bits) {
#ifdef GWI_NO_BIT_COUNT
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
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    const uint64_t shifts = 0x8040201008040201;
#else
    const uint64_t shifts = 0x0102040810204080;
#endif
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return (uint32_t)((word >> bit & 0x0101010101010101) * shifts >> 56);
}

#endif
