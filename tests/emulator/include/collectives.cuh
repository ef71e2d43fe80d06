// CUDA's block barriers and warp collectives.
#pragma once

#include "runtime.hpp"

#include <string.h>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the names are CUDA's.
static inline void __syncthreads(int line = __builtin_LINE()) {
    emulator::block_barrier(false, line);
}

static inline int __syncthreads_count(int vote, int line = __builtin_LINE()) {
    return static_cast<int>(emulator::block_barrier(vote != 0, line));
}

static inline int __syncthreads_or(int vote, int line = __builtin_LINE()) {
    return emulator::block_barrier(vote != 0, line) != 0;
}

static inline int __syncthreads_and(int vote, int line = __builtin_LINE()) {
    return emulator::block_barrier(vote == 0, line) == 0;
}

namespace emulator {

static inline unsigned lane() {
    return threadIdx.x % 32;
}

template <class T>
static inline uint64_t bits_of(T value) {
    static_assert(sizeof value <= sizeof(uint64_t));
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof value);
    return bits;
}

// Small integers are promoted, as CUDA's overloads promote them.
template <class T>
static inline auto shuffle(unsigned mask, T value, unsigned source_lane) {
    auto result = +value;
    const uint64_t bits = warp_collective(Collective::Shuffle, mask, bits_of(result), source_lane);
    memcpy(&result, &bits, sizeof result);
    return result;
}

} // namespace emulator

// Lanes never run in step here, which CUDA allows.
static inline unsigned __activemask() {
    return 1U << emulator::lane();
}

static inline void __syncwarp(unsigned mask = 0xFFFFFFFFU) {
    emulator::warp_collective(emulator::Collective::Sync, mask, 0);
}

template <class T>
static inline auto __shfl_sync(unsigned mask, T value, int source, unsigned width = 32) {
    return emulator::shuffle(mask, value, emulator::lane() / width * width + source % width);
}

template <class T>
static inline auto __shfl_up_sync(unsigned mask, T value, unsigned delta, unsigned width = 32) {
    const unsigned lane = emulator::lane();
    return emulator::shuffle(mask, value, lane % width >= delta ? lane - delta : lane);
}

template <class T>
static inline auto __shfl_down_sync(unsigned mask, T value, unsigned delta, unsigned width = 32) {
    const unsigned lane = emulator::lane();
    return emulator::shuffle(mask, value, lane % width + delta < width ? lane + delta : lane);
}

// A lane may read from an earlier group of `width`, but not from a later one.
template <class T>
static inline auto __shfl_xor_sync(unsigned mask, T value, int flipped, unsigned width = 32) {
    const unsigned lane = emulator::lane();
    const unsigned other = (lane ^ flipped) % 32;
    return emulator::shuffle(mask, value, other / width <= lane / width ? other : lane);
}

static inline unsigned __ballot_sync(unsigned mask, int vote) {
    return emulator::warp_collective(emulator::Collective::Ballot, mask, vote != 0);
}

static inline int __any_sync(unsigned mask, int vote) {
    return __ballot_sync(mask, vote) != 0;
}

static inline int __all_sync(unsigned mask, int vote) {
    return __ballot_sync(mask, vote == 0) == 0;
}

template <class T>
static inline unsigned __match_any_sync(unsigned mask, T value) {
    return emulator::warp_collective(emulator::Collective::Match, mask, emulator::bits_of(value));
}

#define EMULATOR_REDUCTION(name, kind)                                                             \
    template <class T>                                                                             \
    static inline auto name(unsigned mask, T value) {                                              \
        static_assert(sizeof value <= 4);                                                          \
        return static_cast<decltype(+value)>(                                                      \
            emulator::warp_collective(emulator::Collective::kind, mask, int64_t{value}));          \
    }

EMULATOR_REDUCTION(__reduce_add_sync, Add)
EMULATOR_REDUCTION(__reduce_min_sync, Min)
EMULATOR_REDUCTION(__reduce_max_sync, Max)
EMULATOR_REDUCTION(__reduce_and_sync, And)
EMULATOR_REDUCTION(__reduce_or_sync, Or)
EMULATOR_REDUCTION(__reduce_xor_sync, Xor)
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
