// The tile sweeps for 64-bit costs.
#define GWI_USE_WIDE
#define GWI_SWEEPS gwi_wide_sweeps
#include "tile_sweeps_body.h"
