#include "tile_sweeps.h"

#include "engine/platform/processor.h"

const gwi_tile_sweeps *gwi_narrow_sweeps(void) {
#ifdef GWI_X86
    const gwi_vector_level level = gwi_best_vector_level();
    if (level != GWI_BASELINE)
        return level == GWI_AVX512 ? &gwi_avx512_sweeps : &gwi_avx2_sweeps;
#endif
    return &gwi_baseline_sweeps;
}
