// What the processor that we run on can do.
#ifndef GWI_PLATFORM_PROCESSOR_H
#define GWI_PLATFORM_PROCESSOR_H

// The x86 extensions that have their own code. Any other processor runs the baseline's.
typedef enum gwi_vector_level { GWI_BASELINE, GWI_AVX2, GWI_AVX512 } gwi_vector_level;

#if defined(__x86_64__) || defined(__i386__) || defined(_M_X64) || defined(_M_IX86)
#define GWI_X86
#endif

gwi_vector_level gwi_best_vector_level(void);

// For each turn of a loop that waits for another thread. `turns` starts at 0. A long wait gives up
// the processor, since the thread that it waits for may need it.
void gwi_pause(unsigned *turns);

#endif
