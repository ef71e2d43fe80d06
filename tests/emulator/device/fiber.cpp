#include "fiber.hpp"

#include "runtime.hpp"

#include <sanitizer/common_interface_defs.h>
#include <sys/mman.h>

// Pushes the registers that the x86-64 ABI has a callee keep, and pops those of another stack.
extern "C" void emulator_swap_stacks(void **from, void *to);
asm(R"(
    .pushsection .text
    .globl emulator_swap_stacks
emulator_swap_stacks:
    .irp register, rbp, rbx, r12, r13, r14, r15
    push %\register
    .endr
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    .irp register, r15, r14, r13, r12, rbx, rbp
    pop %\register
    .endr
    ret
    .popsection
)");

namespace emulator {
namespace {

constexpr size_t STACK_BYTES = 128 << 10;
constexpr size_t PAGE_BYTES = 4096;
constexpr size_t SAVED_REGISTERS = 6;

Fiber *leaving, *arriving;
size_t fibers_made;

} // namespace

Fiber::Fiber(void (*entry)()) : entry_(entry), stack_bytes_(STACK_BYTES) {
    void *guard = mmap(nullptr, PAGE_BYTES + STACK_BYTES, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (guard == MAP_FAILED || mprotect(guard, PAGE_BYTES, PROT_NONE) != 0)
        fail("no memory for a thread's stack");
    char *stack = static_cast<char *>(guard) + PAGE_BYTES;
    stack_ = stack;

    // Staggered, or the tops of all stacks would compete for the same few cache lines.
    const size_t stagger = fibers_made++ * 320 % PAGE_BYTES;
    void **top = reinterpret_cast<void **>(stack + STACK_BYTES - stagger);
    top[-2] = reinterpret_cast<void *>(&start); // top[-1], null, is its return address.
    stack_pointer_ = static_cast<void *>(top - 2 - SAVED_REGISTERS);
}

void Fiber::start() {
    arriving->arrive();
    arriving->entry_();
}

// This is also how a host thread's stack becomes known.
void Fiber::arrive() {
    __sanitizer_finish_switch_fiber(fake_stack_, &leaving->stack_, &leaving->stack_bytes_);
}

void Fiber::switch_to(Fiber &next) {
    if (&next == this)
        return;
    leaving = this;
    arriving = &next;
    __sanitizer_start_switch_fiber(&fake_stack_, next.stack_, next.stack_bytes_);
    emulator_swap_stacks(&stack_pointer_, next.stack_pointer_);
    arrive();
}

} // namespace emulator
