// CUDA's atomics and fences. Threads race at these places, so each is a likely one to be switched.
#pragma once

#include "runtime.hpp"

#include <type_traits>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the names are CUDA's.

// A thread can be pre-empted anywhere, so even on one processor this must be a real exchange.
template <class T, class Change>
static inline T change_atomically(T *address, Change change) {
    emulator::maybe_yield();
    T old = *address;
    T changed = change(old);
    while (!__atomic_compare_exchange(address, &old, &changed, false, __ATOMIC_RELAXED,
                                      __ATOMIC_RELAXED))
        changed = change(old);
    return old;
}

#define EMULATOR_ATOMIC(name, result)                                                              \
    template <class T>                                                                             \
    static inline T name(T *address, std::type_identity_t<T> value) {                              \
        return change_atomically(address, [=]([[maybe_unused]] T old) -> T { return result; });    \
    }

EMULATOR_ATOMIC(atomicAdd, old + value)
EMULATOR_ATOMIC(atomicSub, old - value)
EMULATOR_ATOMIC(atomicExch, value)
EMULATOR_ATOMIC(atomicMin, value < old ? value : old)
EMULATOR_ATOMIC(atomicMax, value > old ? value : old)
EMULATOR_ATOMIC(atomicAnd, (old & value))
EMULATOR_ATOMIC(atomicOr, old | value)
EMULATOR_ATOMIC(atomicXor, old ^ value)
EMULATOR_ATOMIC(atomicInc, old >= value ? 0 : old + 1)
EMULATOR_ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1)

template <class T>
static inline T atomicCAS(T *address, std::type_identity_t<T> expected,
                          std::type_identity_t<T> value) {
    return change_atomically(address, [=](T old) { return old == expected ? value : old; });
}

static inline void __threadfence() {
    emulator::maybe_yield();
}

#define __threadfence_block __threadfence
#define __threadfence_system __threadfence
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
