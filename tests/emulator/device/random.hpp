// The one source of the emulator's choices. Hold the device's lock.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace emulator {

inline uint64_t random_state;

// A linear congruential generator with Knuth's constants, of which only the high bits are used.
inline unsigned random_below(std::size_t bound) {
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return static_cast<unsigned>((random_state >> 32) * bound >> 32);
}

template <class T>
T take_at(std::vector<T> &items, std::size_t index) {
    std::swap(items[index], items.back());
    const T item = items.back();
    items.pop_back();
    return item;
}

template <class T>
T take_any(std::vector<T> &items) {
    return take_at(items, random_below(items.size()));
}

} // namespace emulator
