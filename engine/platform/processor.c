#include "processor.h"

#include <sched.h>

enum { TURNS_BEFORE_YIELDING = 2048 };

gwi_vector_level gwi_best_vector_level(void) {
#ifdef GWI_X86
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        return GWI_AVX512;
    if (__builtin_cpu_supports("avx2"))
        return GWI_AVX2;
#endif
    return GWI_BASELINE;
}

void gwi_pause(unsigned *turns) {
    if (++*turns > TURNS_BEFORE_YIELDING)
        sched_yield();
#ifdef GWI_X86
    __builtin_ia32_pause();
#endif
}
