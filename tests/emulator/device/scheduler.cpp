// Whenever a thread waits or is pre-empted, any ready thread of its block may come next, and now
// and then another block. So warps drift apart as far as the kernel's barriers let them.
//
// This file is built without sanitizers: it copies shared memory with its red zones.
#include "scheduler.hpp"
#include "random.hpp"

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <sanitizer/common_interface_defs.h>

uint3 threadIdx, blockIdx, blockDim, gridDim;

extern "C" uint64_t emulator_shared_begin[], emulator_shared_end[]; // From shared.ld.

namespace emulator {

Grid grid; // NOLINT(bugprone-throwing-static-initialization,cert-err58-cpp): it is all empty.

namespace {

constexpr unsigned LONGEST_BLOCK_TURN = 4096;  // In changes of thread.
constexpr unsigned LONGEST_THREAD_TURN = 1024; // In basic blocks.
constexpr unsigned LAGGARD_DRAWS = 4;
constexpr uint64_t PRE_EMPTION_NS = 16; // A change of thread takes 1.
constexpr uint64_t WATCHDOG_NS = 250'000'000;

Fiber host;
uint64_t now_ns, launched_ns;
unsigned block_turn;
// Other host threads may be running code from a kernel file, such as a test's.
thread_local bool in_kernel;
thread_local int thread_turn;

size_t static_shared_words() {
    const auto begin = reinterpret_cast<uintptr_t>(emulator_shared_begin);
    return (reinterpret_cast<uintptr_t>(emulator_shared_end) - begin) / sizeof(uint64_t);
}

// Not memcpy(), which AddressSanitizer intercepts.
void copy_words(void *to, const void *from, size_t words) {
    asm volatile("rep movsq" : "+D"(to), "+S"(from), "+c"(words) : : "memory");
}

void enter_block(Block &next) {
    const size_t words = static_shared_words();
    static const std::vector<uint64_t> poisoned(words, POISON_WORD);
    if (grid.block && grid.block->live) {
        grid.block->static_shared.resize(words);
        copy_words(grid.block->static_shared.data(), emulator_shared_begin, words);
    }
    const auto &values = next.static_shared.empty() ? poisoned : next.static_shared;
    copy_words(emulator_shared_begin, values.data(), words);
    grid.block = &next;
    blockIdx = next.index;
}

// A fiber serves one CUDA thread after another.
[[noreturn]] void serve_threads() {
    for (;;) {
        grid.kernel.call(grid.arguments);
        leave_barriers();
        suspend(State::Exited);
    }
}

void start_block(Block &block, unsigned number) {
    if (grid.block == &block)
        grid.block = nullptr;
    block.index = {number % gridDim.x, number / gridDim.x, 0};
    block.live = blockDim.x;
    block.static_shared.clear();
    // A new vector, so that its red zone starts where this launch's bytes end.
    block.dynamic_shared = std::vector<unsigned char>(grid.shape.shared_bytes, POISON);
    while (block.threads.size() < blockDim.x)
        block.threads.push_back(
            {Fiber(serve_threads), static_cast<unsigned>(block.threads.size())});
    for (unsigned index = 0; index < blockDim.x; index++) {
        Warp &warp = block.warps[index / LANES];
        warp.live |= 1U << index % LANES;
        warp.lanes[index % LANES] = &block.threads[index];
        wake(block, block.threads[index]);
    }
}

[[noreturn]] void fail_with_census(const char *why) {
    for (const Block &block : grid.blocks) {
        const auto in = [&](State state) {
            return std::ranges::count(block.threads, state, &Thread::state);
        };
        if (block.live)
            fprintf(stderr,
                    "emulator: block (%u, %u) has %td threads ready, %td at a warp collective, "
                    "%td at __syncthreads (line %d) and %td at the grid barrier\n",
                    block.index.x, block.index.y, in(State::Ready), in(State::AtWarp),
                    in(State::AtBlock), block.barrier_line, in(State::AtGrid));
    }
    fail("%s", why);
}

// Returns false once the launch is over.
bool choose_block() {
    if (now_ns - launched_ns > WATCHDOG_NS)
        fail_with_census("the launch does not end");
    std::array<Block *, MOST_BLOCKS_AT_ONCE> runnable{};
    unsigned count = 0;
    bool live = false;
    for (unsigned slot = 0; slot < grid.slots; slot++) {
        Block &block = grid.blocks[slot];
        if (!block.live && !grid.unstarted.empty())
            start_block(block, take_any(grid.unstarted));
        live = live || block.live;
        if (!block.ready.empty())
            runnable[count++] = &block;
    }
    if (!live)
        return false;
    if (!count)
        fail_with_census("deadlock: every thread waits for another");
    Block &next = *runnable[random_below(count)];
    if (&next != grid.block)
        enter_block(next);
    block_turn = random_below(LONGEST_BLOCK_TURN);
    return true;
}

// An even chance for each thread would keep the warps nearly in step, and hide a missing barrier.
Thread *choose_thread(Block &block) {
    unsigned place = random_below(block.ready.size());
    for (unsigned draws = 0;
         draws < LAGGARD_DRAWS && block.ready[place]->index / LANES == block.laggard; draws++)
        place = random_below(block.ready.size());
    return take_at(block.ready, place);
}

Fiber &choose_fiber() {
    now_ns++;
    if ((block_turn-- == 0 || grid.block->ready.empty()) && !choose_block())
        return host;
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): choose_block() has entered one.
    grid.thread = choose_thread(*grid.block);
    threadIdx.x = grid.thread->index;
    return grid.thread->fiber;
}

void yield() {
    wake(*grid.block, *grid.thread);
    suspend(State::Ready);
}

} // namespace

void suspend(State state) {
    Thread &thread = *grid.thread;
    thread.state = state;
    thread.fiber.switch_to(choose_fiber());
}

uint64_t run_grid(gwi_kernel kernel, gwi_shape shape, const void *arguments) {
    grid.kernel = kernel;
    grid.arguments = arguments;
    grid.shape = shape;
    // As on a GPU that others use too, any number of blocks may have to wait for the rest to end.
    grid.slots = MOST_BLOCKS_AT_ONCE - (shape.resident ? 0 : random_below(MOST_BLOCKS_AT_ONCE));
    gridDim = {shape.blocks, std::max(shape.blocks_y, 1U), 1};
    blockDim = {shape.threads, 1, 1};
    grid.unstarted.resize(size_t{gridDim.x} * gridDim.y);
    std::iota(grid.unstarted.begin(), grid.unstarted.end(), 0U);
    launched_ns = now_ns;
    block_turn = 0;
    thread_turn = 0;
    in_kernel = true;
    host.switch_to(choose_fiber());
    in_kernel = false;
    return now_ns - launched_ns;
}

void maybe_yield() {
    if (random_below(4) == 0)
        yield();
}

void yield_block() {
    if (random_below(8) == 0)
        block_turn = 0;
    yield();
}

uint64_t clock_ns() {
    return now_ns;
}

void *dynamic_shared() {
    return grid.block->dynamic_shared.data();
}

void fail(const char *format, ...) { // NOLINT(cert-dcl50-cpp): the compiler checks the format.
    va_list arguments;
    va_start(arguments, format);
    fputs("emulator: ", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    if (in_kernel)
        fprintf(stderr, "emulator: in thread %u of block (%u, %u)\n", threadIdx.x, blockIdx.x,
                blockIdx.y);
    __sanitizer_print_stack_trace();
    abort();
}

// The compiler calls this in each basic block of a kernel (-fsanitize-coverage=trace-pc).
// Pre-empting here lets a thread spin on a word that another will write, and lets the watchdog see
// any loop. NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void __sanitizer_cov_trace_pc() {
    if (--thread_turn > 0)
        return;
    thread_turn = LONGEST_THREAD_TURN;
    if (!in_kernel)
        return;
    thread_turn = static_cast<int>(random_below(LONGEST_THREAD_TURN));
    now_ns += PRE_EMPTION_NS;
    yield();
}

} // namespace emulator
