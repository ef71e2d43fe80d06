// Generates the maps that are named KIND:SIZE[:SEED].
#ifndef GWI_MAPS_GENERATE_H
#define GWI_MAPS_GENERATE_H

#include "grid.h"

// Whether a source looks like KIND:SIZE[:SEED], rightly written or not.
bool gwi_names_generator(const char *source);
gw_status gwi_generate(gwi_grid *grid, const char *source);

#endif
