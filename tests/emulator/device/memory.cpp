#include "memory.hpp"
#include "scheduler.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <sanitizer/asan_interface.h>

namespace emulator {
namespace {

constexpr size_t ALIGNMENT = 256; // As cudaMalloc() gives.
// Only this much of a block is poisoned, or hidden from the host: both take time at each use.
constexpr size_t WATCHED_BYTES = 256 << 10;

struct Allocation {
    gwi_memory kind;
    size_t bytes, lent;
    std::map<const char *, size_t> gaps;
};

std::map<const char *, Allocation> allocations;
size_t device_bytes;

Allocation *holding(const void *address) {
    const auto *byte = static_cast<const char *>(address);
    auto found = allocations.upper_bound(byte);
    if (found == allocations.begin())
        return nullptr;
    --found;
    return byte < found->first + found->second.bytes ? &found->second : nullptr;
}

Allocation &starting_at(const void *block) {
    const auto found = allocations.find(static_cast<const char *>(block));
    if (found == allocations.end())
        fail("%p is not a block of device or pinned memory", block);
    return found->second;
}

void hide(const char *block, const Allocation &allocation) {
    if (allocation.kind == GWI_ON_DEVICE)
        __asan_poison_memory_region(block, std::min(allocation.lent, WATCHED_BYTES));
}

} // namespace

void *allocate(gwi_memory kind, size_t bytes) {
    const size_t charged = kind == GWI_ON_DEVICE ? bytes : 0;
    void *block = nullptr;
    if (charged > DEVICE_BYTES - device_bytes || posix_memalign(&block, ALIGNMENT, bytes) != 0)
        return nullptr;
    device_bytes += charged;
    allocations[static_cast<char *>(block)] = {kind, bytes, 0, {}};
    lend(block, bytes);
    return block;
}

void release(gwi_memory kind, void *block) {
    const Allocation &allocation = starting_at(block);
    if (allocation.kind != kind)
        fail("device memory was freed as pinned, or pinned as device memory");
    device_bytes -= kind == GWI_ON_DEVICE ? allocation.bytes : 0;
    allocations.erase(static_cast<char *>(block));
    free(block);
}

size_t device_bytes_in_use() {
    return device_bytes;
}

bool device_reaches(const void *address) {
    return holding(address) != nullptr;
}

void lend(void *block, size_t bytes) {
    take_back(block);
    Allocation &allocation = starting_at(block);
    allocation.lent = bytes;
    __asan_unpoison_memory_region(block, bytes);
    memset(block, POISON, std::min(bytes, WATCHED_BYTES));
    hide(static_cast<char *>(block), allocation);
}

void take_back(void *block) {
    Allocation &allocation = starting_at(block);
    __asan_poison_memory_region(block, allocation.lent);
    allocation.lent = 0;
    allocation.gaps.clear();
}

void note_array(const char *array, size_t bytes, size_t padded_bytes) {
    Allocation *allocation = holding(array);
    if (!allocation || allocation->kind != GWI_ON_DEVICE)
        return;
    auto &gaps = allocation->gaps;
    gaps.erase(gaps.lower_bound(array), gaps.lower_bound(array + padded_bytes));
    if (bytes < padded_bytes)
        gaps[array + bytes] = padded_bytes - bytes;
}

DeviceAccess::DeviceAccess(By by) {
    for (const auto &[block, allocation] : allocations) {
        const size_t watched = std::min(allocation.lent, WATCHED_BYTES);
        __asan_unpoison_memory_region(block, watched);
        for (const auto &[gap, bytes] : allocation.gaps)
            if (by == By::Kernel && gap + bytes <= block + watched)
                __asan_poison_memory_region(gap, bytes);
    }
}

DeviceAccess::~DeviceAccess() {
    for (const auto &[block, allocation] : allocations)
        hide(block, allocation);
}

} // namespace emulator
