// The tile sweeps for AVX2.
#include "engine/platform/processor.h"

#ifdef GWI_X86
#define GWI_USE_AVX2
#define GWI_SWEEPS gwi_avx2_sweeps
#include "tile_sweeps_body.h"
#else
#include "tile_sweeps.h" // C does not allow an empty file.
#endif
