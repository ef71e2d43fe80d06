// A stack that can be left and returned to, in a few nanoseconds and with AddressSanitizer's
// knowledge. swapcontext() would make a system call each time.
#pragma once

#include <cstddef>

namespace emulator {

class Fiber {
  public:
    // Stands for the host thread that leaves it.
    Fiber() = default;
    // `entry` never returns. The stack lasts as long as the process.
    explicit Fiber(void (*entry)());

    // Call this on the fiber that is running.
    void switch_to(Fiber &next);

  private:
    static void start();
    void arrive();

    void (*entry_)() = nullptr;
    void *stack_pointer_ = nullptr;
    const void *stack_ = nullptr;
    size_t stack_bytes_ = 0;
    void *fake_stack_ = nullptr;
};

} // namespace emulator
