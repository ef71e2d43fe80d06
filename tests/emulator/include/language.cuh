// CUDA's keywords, vector types, loads and arithmetic, in plain C++.
#pragma once

#include "runtime.hpp"

#include <math.h>
#include <type_traits>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the names are CUDA's.
#define __global__
#define __device__
#define __host__
#define __grid_constant__
#define __launch_bounds__(...)
#define __constant__ const
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))
// See shared.ld for how each block comes to have its own.
#define __shared__ static

constexpr int warpSize = 32;

#define EMULATOR_VECTORS(name, T)                                                                  \
    struct alignas(2 * sizeof(T)) name##2 {                                                        \
        T x, y;                                                                                    \
    };                                                                                             \
    struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 {                                   \
        T x, y, z, w;                                                                              \
    };                                                                                             \
    static inline name##2 make_##name##2(T x, T y) {                                               \
        return {x, y};                                                                             \
    }                                                                                              \
    static inline name##4 make_##name##4(T x, T y, T z, T w) {                                     \
        return {x, y, z, w};                                                                       \
    }

EMULATOR_VECTORS(char, signed char)
EMULATOR_VECTORS(uchar, unsigned char)
EMULATOR_VECTORS(short, short)
EMULATOR_VECTORS(ushort, unsigned short)
EMULATOR_VECTORS(int, int)
EMULATOR_VECTORS(uint, unsigned)
EMULATOR_VECTORS(ulonglong, unsigned long long)
EMULATOR_VECTORS(float, float)
EMULATOR_VECTORS(double, double)

// There are no caches, so the hints mean nothing.
#define EMULATOR_LOAD(name)                                                                        \
    template <class T>                                                                             \
    static inline T name(const T *address) {                                                       \
        return *address;                                                                           \
    }
#define EMULATOR_STORE(name)                                                                       \
    template <class T>                                                                             \
    static inline void name(T *address, std::type_identity_t<T> value) {                           \
        *address = value;                                                                          \
    }

EMULATOR_LOAD(__ldg)
EMULATOR_LOAD(__ldca)
EMULATOR_LOAD(__ldcg)
EMULATOR_LOAD(__ldcs)
EMULATOR_LOAD(__ldcv)
EMULATOR_STORE(__stcg)
EMULATOR_STORE(__stcs)
EMULATOR_STORE(__stwt)

// CUDA's overloads convert mixed operands as the arithmetic operators do.
template <class A, class B, class Common = decltype(A() + B())>
static inline Common min(A a, B b) {
    return static_cast<Common>(b) < static_cast<Common>(a) ? b : a;
}

template <class A, class B, class Common = decltype(A() + B())>
static inline Common max(A a, B b) {
    return static_cast<Common>(b) > static_cast<Common>(a) ? b : a;
}

static inline int __popc(unsigned bits) {
    return __builtin_popcount(bits);
}

static inline int __popcll(unsigned long long bits) {
    return __builtin_popcountll(bits);
}

static inline int __ffs(int bits) {
    return __builtin_ffs(bits);
}

static inline int __ffsll(long long bits) {
    return __builtin_ffsll(bits);
}

static inline int __clz(int bits) {
    return bits ? __builtin_clz(bits) : 32;
}

static inline int __clzll(long long bits) {
    return bits ? __builtin_clzll(bits) : 64;
}

static inline unsigned __brev(unsigned bits) {
    unsigned reversed = 0;
    for (int bit = 0; bit < 32; bit++)
        reversed = reversed << 1 | (bits >> bit & 1);
    return reversed;
}

static inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
    return (uint64_t{high} << 32 | low) << (shift & 31) >> 32;
}

static inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
    return (uint64_t{high} << 32 | low) >> (shift & 31);
}

static inline unsigned __umulhi(unsigned a, unsigned b) {
    return uint64_t{a} * b >> 32;
}

static inline unsigned __viaddmin_u32(unsigned a, unsigned b, unsigned c) {
    return min(a + b, c);
}

static inline unsigned __vimin3_u32(unsigned a, unsigned b, unsigned c) {
    return min(min(a, b), c);
}

static inline double __dadd_rn(double a, double b) {
    return a + b;
}

static inline double __dmul_rn(double a, double b) {
    return a * b;
}

static inline float __int_as_float(int bits) {
    return __builtin_bit_cast(float, bits);
}

static inline double __longlong_as_double(long long bits) {
    return __builtin_bit_cast(double, bits);
}

static inline void __nanosleep(unsigned /*nanoseconds*/) {
    emulator::yield_block();
}

[[noreturn]] static inline void __trap() {
    emulator::fail("the kernel trapped");
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
