// The tile sweeps for AVX-512, with 64-bit costs.
#include "engine/platform/processor.h"

#ifdef GWI_X86
#define GWI_USE_AVX512
#define GWI_USE_WIDE
#define GWI_SWEEPS gwi_avx512_wide_sweeps
#include "tile_sweeps_body.h"
#else
#include "tile_sweeps.h" // C does not allow an empty file.
#endif
