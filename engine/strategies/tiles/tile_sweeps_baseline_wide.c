// The tile sweeps for any processor of the build's family, with 64-bit costs.
#define GWI_USE_WIDE
#define GWI_SWEEPS gwi_baseline_wide_sweeps
#include "tile_sweeps_body.h"
