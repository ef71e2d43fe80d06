// The tile sweeps for the vectors that every processor of the build's family has.
#define GWI_SWEEPS gwi_baseline_sweeps
#include "tile_sweeps_body.h"
