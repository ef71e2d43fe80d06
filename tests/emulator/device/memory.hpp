// Device and pinned memory. It comes from malloc(), so AddressSanitizer watches it. Hold the
// device's lock.
#pragma once

#include "engine/device/driver.h"

namespace emulator {

constexpr size_t DEVICE_BYTES = 512 << 20;

// Null if the device is full.
void *allocate(gwi_memory kind, size_t bytes);
void release(gwi_memory kind, void *block);
size_t device_bytes_in_use();

// Whether the address is in device or pinned memory.
bool device_reaches(const void *address);

// The engine pools blocks and carves them up, which would hide most overruns. So a block can be
// used only while it is lent, only as far as was asked, and not in the gaps between its arrays.
void lend(void *block, size_t bytes);
void take_back(void *block);
void note_array(const char *array, size_t bytes, size_t padded_bytes);

// Device memory is off limits, as it is to a real host, except while one of these exists.
class DeviceAccess {
  public:
    enum class By : uint8_t { Kernel, Copy }; // A copy or a fill may span several arrays.
    explicit DeviceAccess(By by);
    DeviceAccess(const DeviceAccess &) = delete;
    DeviceAccess &operator=(const DeviceAccess &) = delete;
    ~DeviceAccess();
};

} // namespace emulator
