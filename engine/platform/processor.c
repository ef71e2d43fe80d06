#include "processor.h"

#include "atomics.h"
#include "compiler.h"
#include "threads.h"

#ifdef GWI_X86
#include <immintrin.h>
#endif

enum { TURNS_BEFORE_YIELDING = 2048 };

// GCC's and clang's own test of the processor needs their runtime, and where Zig links its stand-in
// for that, a slow memset comes with it.
#ifdef GWI_X86
#ifdef _MSC_VER
#include <intrin.h>
#define identify(leaf, answer) __cpuidex((int *)(answer), leaf, 0)
#else
#include <cpuid.h>
#define identify(leaf, a) __cpuid_count(leaf, 0, (a)[0], (a)[1], (a)[2], (a)[3])
#endif

static bool has_all(uint64_t bits, uint64_t wanted) {
    return (bits & wanted) == wanted;
}

// The processor must have the instructions, and the system must save their registers.
GWI_TARGET("xsave") static gwi_vector_level ask_processor(void) {
    const uint32_t osxsave = 1U << 27, avx2 = 1U << 5;
    const uint32_t avx512 = 1U << 16 | 1U << 17 | 1U << 30 | 1U << 31; // F, DQ, BW and VL.
    const uint32_t avx_registers = 0x06, avx512_registers = 0xE6;
    uint32_t highest[4], basic[4], extended[4];
    identify(0, highest);
    identify(1, basic);
    if (highest[0] < 7 || !has_all(basic[2], osxsave))
        return GWI_BASELINE;
    identify(7, extended);
    const uint64_t saved = (uint64_t)_xgetbv(0);
    if (has_all(extended[1], avx512) && has_all(saved, avx512_registers))
        return GWI_AVX512;
    if (has_all(extended[1], avx2) && has_all(saved, avx_registers))
        return GWI_AVX2;
    return GWI_BASELINE;
}

// Under a hypervisor, each question takes microseconds.
gwi_vector_level gwi_best_vector_level(void) {
    static atomic_int known; // The level plus one, or 0.
    if (!atomic_load(&known))
        atomic_store(&known, (int)ask_processor() + 1);
    return (gwi_vector_level)(atomic_load(&known) - 1);
}
#else
gwi_vector_level gwi_best_vector_level(void) {
    return GWI_BASELINE;
}
#endif

void gwi_pause(unsigned *turns) {
    if (++*turns > TURNS_BEFORE_YIELDING)
        gwi_thread_yield();
#ifdef GWI_X86
    _mm_pause();
#endif
}
